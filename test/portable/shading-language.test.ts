// What GLSL programs compute. Each runs as a compute shader, and reports through `emit`.
import { describe, expect, test } from 'vitest';
import { buildCompute, makeBuffer, openContext, readBuffer } from '../support/context';

/** `zero`, `one` and `two` are read from a buffer, so that no compiler can fold what uses them. */
function run(body: string, globals = '', View = Float32Array): number[] {
  const gl = openContext();
  buildCompute(
    gl,
    `layout(local_size_x = 1) in;
    layout(std430, binding = 0) buffer Results { int zero, one, two, count; uint results[]; };
    void emit(float x) { results[count++] = floatBitsToUint(x); }
    void emit(vec2 v) { emit(v.x); emit(v.y); }
    void emit(vec3 v) { emit(v.xy); emit(v.z); }
    void emit(vec4 v) { emit(v.xy); emit(v.zw); }
    void emitBits(uint x) { results[count++] = x; }
    ${globals}
    void main() { ${body} }`,
  );
  const words = new Int32Array(128);
  words.set([0, 1, 2]);
  const buffer = makeBuffer(gl, gl.SHADER_STORAGE_BUFFER, words);
  gl.bindBufferBase(gl.SHADER_STORAGE_BUFFER, 0, buffer);
  gl.dispatchCompute(1, 1, 1);
  gl.memoryBarrier(gl.BUFFER_UPDATE_BARRIER_BIT);
  const count = readBuffer(gl, buffer, Int32Array)[3];
  return readBuffer(gl, buffer, View).slice(4, 4 + count);
}

describe('expressions', () => {
  test('precedence and integer arithmetic', () => {
    expect(
      run(
        'emit(one + two * 3 << one); emit(-7 / two); emit(7 % two); emit(one | two ^ 3 & 6); emit(-8 >> one); emit(uint(-one) >> 30);',
      ),
    ).toEqual([14, -3, 1, 1, -4, 3]);
  });

  test('&&, || and ?: evaluate only what they need', () => {
    expect(
      run('int n = 0; zero > 0 && ++n > 0; one > 0 || ++n > 0; emit(n); emit(one > 0 ? n += 2 : n += 4); emit(n);'),
    ).toEqual([0, 2, 2]);
  });

  test('the target of a compound assignment is evaluated once', () => {
    expect(
      run('int i = zero; float a[3] = float[](1, 2, 3); a[i++] += 10; a[i++]++; emit(vec4(a[0], a[1], a[2], i));'),
    ).toEqual([11, 3, 3, 2]);
  });

  test('selections can be assigned, nested and indexed', () => {
    expect(
      run('vec4 v = vec4(1, 2, 3, 4); v.wx = v.xw; v.zyx.xz *= two; v.wzy[two] = 9; emit(v); emit(v.zx[one]);'),
    ).toEqual([8, 9, 6, 1, 8]);
  });

  test('constructors', () => {
    const body = `mat3 m = mat3(mat2(two, 3, 4, 5)); emit(m[1]); emit(m[2]); emit(mat2(two)[1]);
      emit(vec3(ivec2(-1.7 * one, true), bool(0.5 * one))); emit(vec2(m));`;
    expect(run(body)).toEqual([4, 5, 0, 0, 0, 1, 0, 2, -1, 1, 1, 2, 3]);
  });

  test('products of matrices that are not square', () => {
    const body = `mat2x3 m = mat2x3(one, 2, 3, 4, 5, 6); emit(m * vec2(1, 10)); emit(vec3(1, 10, 100) * m);
      emit((transpose(m) * m)[1]); emit(outerProduct(vec3(1, 2, 3), vec2(one, two))[1]);`;
    expect(run(body)).toEqual([41, 52, 63, 321, 654, 32, 77, 2, 4, 6]);
  });

  test('structures and arrays compare and copy whole', () => {
    const body = `S a = S(one, vec2[](vec2(1), vec2(2))), b = a; emit(float(a == b));
      b.v[one].y = 3; emit(float(a == b)); emit((one > 0 ? b : a).v[1]);`;
    expect(run(body, 'struct S { int i; vec2 v[2]; };')).toEqual([1, 0, 2, 3]);
  });
});

describe('arrays indexed at run time', () => {
  test.each([3, 40])('of %i structures', (length) => {
    const body = `S a[${length}][2];
      for (int i = zero; i < a.length(); i++) a[i][one] = S(i % 2 == 0, mat2(i), int[](i, -i));
      a[two][one].m[one][zero] = 7;
      emit(a[two][1].m[1]); emit(a[one][1].n[one]); emit(float(a[two][one].even));`;
    expect(run(body, 'struct S { bool even; mat2 m; int n[2]; };')).toEqual([7, 2, -1, 1]);
  });

  test('a constant table of mixed members', () => {
    const table =
      'struct S { int i; vec2 v; }; const S table[] = { { 1, vec2(2, 3) }, { 4, { 5, 6 } }, S(7, vec2(8)) };';
    expect(run('emit(table[one].v); emit(table[two].i); emit(table[zero].v[one]);', table)).toEqual([5, 6, 7, 3]);
  });

  test('the result of a call', () => {
    expect(
      run('emit(three()[two]); emit(three().length());', 'int[3] three() { return int[](one, 5, two * 4); }'),
    ).toEqual([8, 3]);
  });

  test('a run-time array has the length that its buffer allows', () => {
    expect(run('emit(results.length());')).toEqual([124]);
  });
});

describe('functions', () => {
  test('arguments are copied in and out', () => {
    const functions = `int g = 1;
      void f(int a, inout int b, out int c) { g = 10; b += a; a = 0; c = g + b; }`;
    expect(run('int x = two; float y; f(g, x, y); emit(vec3(g, x, y));', functions)).toEqual([10, 3, 13]);
  });

  test('a call can be an argument of the same function', () => {
    const sum = 'float sum(float a[20], float b) { a[one] += b; return a[one]; }';
    expect(run('float a[20]; a[one] = 1; emit(sum(a, sum(a, two))); emit(a[1]);', sum)).toEqual([4, 1]);
  });

  test('return leaves loops and switches', () => {
    const find =
      'int find(int n) { for (int i = 0; i < 9; i++) switch (i * i - n) { case 0: return i; default: continue; } return -1; }';
    expect(run('emit(find(8 + one)); emit(find(8 + two));', find)).toEqual([3, -1]);
  });

  test('the closest overload is called', () => {
    const overloads =
      'int f(float a, float b) { return 1; } int f(float a, int b) { return 2; } int f(uint a, uint b) { return 3; }';
    expect(run('emit(vec3(f(1.0, 1u), f(1.0, 1), f(1u, 1u)));', overloads)).toEqual([1, 2, 3]);
  });
});

describe('statements', () => {
  test('continue runs the step of a for and the test of a do', () => {
    const body = `for (int i = zero; i < 4; i++) { if (i == one) continue; emit(i); }
      int n = zero; do { if (n < 5) continue; emit(99); } while (++n < two); emit(n);`;
    expect(run(body)).toEqual([0, 2, 3, 2]);
  });

  test('cases fall through, around a default in the middle', () => {
    const body =
      'for (int i = zero; i < 4; i++) switch (i) { case 0: emit(1); default: emit(2); case 2: emit(3); break; case 3: emit(4); }';
    expect(run(body)).toEqual([1, 2, 3, 2, 3, 3, 4]);
  });

  test('a name is visible only after its initialiser', () => {
    expect(run('int x = two; { int x = x * 3; emit(x); } emit(x);')).toEqual([6, 2]);
  });
});

describe('built-in functions give the same at compile time and at run time', () => {
  /** `#` marks the operand that is hidden from the compiler in the second evaluation. */
  const twice = (call: string, type: string, emit: string) =>
    `const ${type} folded = ${call.replace('#', '')}; ${emit}(folded); ${emit}(${call.replace('#', `${type}(one) * `)});`;

  test.each([
    ['tan(#0.5)', Math.tan(0.5)],
    ['atan(#-1.0, -2.0)', Math.atan2(-1, -2)],
    ['sinh(#1.5)', Math.sinh(1.5)],
    ['tanh(#30.0)', 1],
    ['asinh(#-2.0)', Math.asinh(-2)],
    ['acosh(#2.0)', Math.acosh(2)],
    ['atanh(#0.5)', Math.atanh(0.5)],
    ['log(exp(#2.0))', 2],
    ['mod(#-1.0, 3.0)', 2],
    ['roundEven(#2.5)', 2],
    ['smoothstep(1.0, 3.0, #1.5)', 0.15625],
    ['ldexp(#3.0, -2)', 0.75],
    ['distance(#vec2(1, 1), vec2(4, 5))', 5],
    ['cross(#vec3(1, 2, 3), vec3(4, 5, 6)).y', 6],
    ['refract(#vec2(0.6, -0.8), vec2(0, 1), 0.5).y', -Math.sqrt(0.91)],
    ['determinant(#mat4(2, 0, 1, 3, 1, 1, 0, 2, 0, 3, 1, 1, 4, 1, 2, 0))', -32],
    ['inverse(#mat3(1, 2, 3, 0, 1, 4, 5, 6, 0))[0][1]', 18],
    ['unpackSnorm4x8(packSnorm4x8(#vec4(0, -1, 0, 0))).y', -1],
  ])('%s', (call, expected) => {
    expect(run(twice(call, 'float', 'emit'))).toEqual([expect.closeTo(expected, 3), expect.closeTo(expected, 3)]);
  });

  test.each([
    ['bitfieldExtract(#0xabcdu, 4, 8)', 0xbc],
    ['uint(bitfieldExtract(int(#0xf0u), 4, 4))', 0xffffffff],
    ['bitfieldInsert(#0xffffu, 0x12u, 4, 8)', 0xf12f],
    ['bitfieldInsert(#1u, 6u, 0, 32)', 6],
    ['bitfieldReverse(#6u)', 0x60000000],
    ['uint(findMSB(int(#0xffffff00u)))', 7],
    ['uint(findLSB(#0u))', 0xffffffff],
    ['packHalf2x16(#vec2(1, -2))', 0xc0003c00],
    ['packUnorm4x8(#vec4(1, 0, 0.2, 7))', 0xff3300ff],
  ])('%s', (call, expected) => {
    expect(run(twice(call, 'uint', 'emitBits'), '', Uint32Array)).toEqual([expected, expected]);
  });

  test('those with outputs', () => {
    const body = `float whole; int exponent; uint high, low;
      emit(modf(-2.25 * one, whole)); emit(whole); emit(frexp(12.0 * one, exponent)); emit(exponent);
      emit(uaddCarry(0xffffffffu, uint(two), high)); emit(high); umulExtended(0x80000001u, uint(two * 3), high, low); emit(vec2(high, low));`;
    expect(run(body)).toEqual([-0.25, -2, 0.75, 4, 1, 1, 3, 6]);
  });
});
