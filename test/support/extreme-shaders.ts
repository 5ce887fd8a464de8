// Shaders that would take a naive compiler hours, gigabytes or its whole stack, each with the refusal that it gets.
const lines = (count: number, line: (i: number) => string): string =>
  Array.from({ length: count }, (_, i) => line(i)).join('\n');
const main = (body: string): string => `uniform float u; uniform int n; out float o;\nvoid main() { ${body} }`;

export const PAST_A_LIMIT: Record<string, [source: () => string, message: string]> = {
  'a huge source': [() => ' '.repeat(2 ** 22), 'characters, past the limit'],
  'many tokens': [() => main(';'.repeat(4e6)), 'tokens'],
  'macros that double': [
    () => `#define A0 x\n${lines(60, (i) => `#define A${i + 1} A${i} A${i}`)}\nA60`,
    'macro expansion',
  ],
  'empty macros that double': [
    () => `#define A0\n${lines(60, (i) => `#define A${i + 1} A${i} A${i}`)}\nA60`,
    'macro expansion',
  ],
  'macros that double in a condition': [
    () => `#define A0 1\n${lines(60, (i) => `#define A${i + 1} A${i}+A${i}`)}\n#if A60\n#endif`,
    'macro expansion',
  ],
  'arguments that double': [() => `#define D(x) x x\n${'D('.repeat(60)}1${')'.repeat(60)}`, 'macro expansion'],
  'a name that doubles': [
    () => `#define J(x) x ## x\n#define D(x) J(x)\n${'D('.repeat(60)}a${')'.repeat(60)}`,
    'macro expansion',
  ],
  'nested macro calls': [() => `#define F(x) x\n${'F('.repeat(400)}1${')'.repeat(400)}`, 'macro calls nest'],
  'brackets in a condition': [() => `#if ${'('.repeat(1e5)}`, 'nests deeper'],
  brackets: [() => main('('.repeat(1e5)), 'nests deeper'],
  indices: [() => main('a['.repeat(1e5)), 'nests deeper'],
  braces: [() => main('{'.repeat(1e5)), 'nests deeper'],
  'prefix operators': [() => main('!'.repeat(1e5)), 'nests deeper'],
  assignments: [() => main('o = '.repeat(1e5)), 'nests deeper'],
  'else if': [() => main('if (true); else '.repeat(1e4)), 'nests deeper'],
  'initialiser lists': [() => `float a[] = ${'{'.repeat(1e5)}`, 'nests deeper'],
  'structure definitions': [() => 'struct {'.repeat(1e5), 'nests deeper'],
  'a long sum': [() => main(`o = u${' + u'.repeat(1e5)};`), 'expression is deeper'],
  'a long chain of selections': [() => main(`o = u${'.x'.repeat(1e5)};`), 'expression is deeper'],
  'calls that double': [
    () => `void f0() {}\n${lines(2000, (i) => `void f${i + 1}() { f${i}(); f${i}(); }`)}${main('f2000();')}`,
    'statements and expressions',
  ],
  'a long chain of calls': [
    () => `void f0() {}\n${lines(2e4, (i) => `void f${i + 1}() { f${i}(); }`)}${main('f20000();')}`,
    'nests deeper',
  ],
  'nested calls in nested loops': [
    () =>
      `void f0() {}\n${lines(99, (i) => `void f${i + 1}() { ${'for (;;) '.repeat(99)} f${i}(); }`)}${main('f99();')}`,
    'nests deeper',
  ],
  'a huge array': [() => main('float a[1000000]; a[0] = 1.0;'), 'in one variable'],
  'a huge implied size': [() => main('float a[]; a[1000000];'), 'longer than the limit'],
  'a huge block': [() => 'buffer B { vec4 a[100000][100000]; };', 'in one type'],
  'a huge value': [() => `buffer B { float a[1000000], b[1000000]; };${main('a = b;')}`, 'in one value'],
  'many dimensions': [() => `float a${'[1]'.repeat(1e4)};`, 'dimensions'],
  'many arrays': [() => main(lines(100, (i) => `float a${i}[60000]; a${i}[n] = u;`)), 'scalars in all'],
  'copies of a large array': [
    () => main(`float a[60000], b[60000]; ${'a = b; b = a;'.repeat(1000)}`),
    'statements and expressions',
  ],
  'copies of a large constant': [
    () => `const int a[] = {${'1,'.repeat(3e4)}};\n${lines(1e4, (i) => `const bool b${i} = a == a;`)}`,
    'more scalars',
  ],
  'uniforms that start as a large constant': [
    () => `const int a[] = {${'1,'.repeat(3e4)}};\n${lines(1e4, (i) => `uniform int b${i}[] = a;`)}`,
    'more scalars',
  ],
  'a long number': [() => '1'.repeat(4e6), 'token is longer'],
  'structures that double': [
    () => `struct S0 { int a; };\n${lines(30, (i) => `struct S${i + 1} { S${i} a, b; };`)}`,
    'members',
  ],
  'deep structures': [
    () => `struct S0 { int a; };\n${lines(1000, (i) => `struct S${i + 1} { S${i} a; };`)}`,
    'nests structures',
  ],
  'many overloads': [() => lines(1e4, (i) => `void f(int a[${i + 1}]) {}`), 'overloads'],
};

/** Each grows in one direction, and is accepted at any size up to 10,000. */
export const GROWING: Record<string, (size: number) => string> = {
  statements: (size) => main(lines(size, (i) => `o = o * u + ${i}.0;`)),
  variables: (size) => main(lines(size, (i) => `float a${i} = u + o; o *= a${i};`)),
  branches: (size) => main(lines(size, (i) => `if (u > ${i}.0) o = sin(o);`)),
  loops: (size) => main(lines(size, () => 'for (int i = 0; i < n; i++) o += u;')),
  cases: (size) => main(`switch (n) { default: ${lines(size, (i) => `case ${i}: o += ${i}.0; break;`)} }`),
  returns: (size) => main(lines(size, (i) => `if (n == ${i}) return; o += u;`)),
  functions: (size) =>
    lines(size, (i) => `float f${i}(float x) { return x * ${i}.0; }`) + main(lines(size, (i) => `o += f${i}(u);`)),
  macros: (size) => `#define A0 u\n${lines(size, (i) => `#define A${i + 1} A${i}`)}\n${main(`o = A${size};`)}`,
  conditionals: (size) => `${lines(size, () => '#if 1\n#line 1')}\n${main('')}\n${lines(size, () => '#endif')}`,
  'reads of a table': (size) =>
    `const float t[] = {${'1.0,'.repeat(size)}};\n${main(lines(size, (i) => `o += t[n + ${i}];`))}`,
};
