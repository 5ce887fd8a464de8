// Random shaders whose results GLSL defines exactly, so that every correct implementation gives the same words.
import { buildCompute, buildProgram, drawFullScreen, FULL_SCREEN_VERTEX, makeBuffer, readBuffer } from './helpers';

export interface GeneratedShader {
  stage: 'compute' | 'vertex' | 'fragment';
  source: string;
  /** Invocations in a work group. */
  groupSize: number;
}

interface Scope {
  depth: number;
  /** Loop counters, and locals that may be assigned. */
  counters: string[];
  locals: string[];
  /** Counters that every invocation agrees on. */
  common: string[];
  /** Whether all invocations get here together, and must go on doing so. */
  together: boolean;
  inLoop: boolean;
  leave: string;
}

const GROUPS = 3;
const SIDE = 6;
const SOURCE_WORDS = 256;
const WORK_GROUP_SHAPES = ['8,1,1', '4,3,1', '5,1,1', '3,2,2', '1,1,1', '16,2,1'];

class Generator {
  private names = 0;
  private functions = 0;
  private statements = 0;

  constructor(
    private seed: number,
    private readonly stage: GeneratedShader['stage'],
  ) {}

  below(limit: number): number {
    this.seed = (this.seed + 0x9e3779b9) | 0;
    const mixed = Math.imul(this.seed ^ (this.seed >>> 16), 0x85ebca6b);
    return ((Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35) >>> 8) % limit) | 0;
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)];
  }

  private literal(): string {
    return `${this.pick([0, 1, 2, 3, 4, 7, 8, 31, 255, 0x80000000, 0xffffffff, this.below(100000)])}u`;
  }

  /** The same in every invocation. */
  private common(scope: Scope): string {
    const leaf = () => this.pick([`u[${this.below(4)}]`, `block.words[${this.below(4)}].y`, ...scope.common]);
    return this.below(2) ? leaf() : `(${leaf()} ${this.pick(['+', '*', '^', '-'])} ${leaf()})`;
  }

  private target(scope: Scope): string {
    return this.pick([
      () => `g${this.below(4)}`,
      () => this.pick(['g0', ...scope.locals]),
      () => this.pick(['g1', ...scope.locals]),
      () => `v.${this.pick([...'xyzw'])}`,
      () => `v[${this.number(scope, 1)} & 3u]`,
      () => `table[${this.below(2) ? this.number(scope, 1) : this.common(scope)} % LENGTH]`,
      () => `fixedTable[${this.pick(['2u', ...scope.counters])} % LENGTH]`,
    ])();
  }

  /** A whole number below 256. */
  private float(scope: Scope, depth: number): string {
    return `float(${this.number(scope, depth)} & 255u)`;
  }

  private number(scope: Scope, depth: number): string {
    if (depth <= 0) {
      const named = [`g${this.below(4)}`, 'id', 'v.y', ...scope.locals, ...scope.counters];
      return this.pick([
        () => this.literal(),
        () => this.common(scope),
        () => this.pick(named),
        () => this.pick(named),
      ])();
    }
    const x = () => this.number(scope, depth - 1 - this.below(2));
    const f = () => this.float(scope, depth - 1);
    const index = () => this.pick([x, () => this.common(scope), () => 'id'])();
    const divisor = () => (this.below(2) ? `(${x()} & 63u) + 1u` : this.pick(['1u', '3u', '4u', '10u', '16u']));
    return this.pick([
      () => `(${x()} ${this.pick(['+', '-', '*', '&', '|', '^'])} ${x()})`,
      () => `(${x()} ${this.pick(['+', '-', '*', '^'])} ${x()})`,
      () => `(${x()} ${this.pick(['<<', '>>'])} (${x()} & 31u))`,
      () => `uint(int(${x()}) >> (${x()} & 31u))`,
      () => `(${x()} ${this.pick(['/', '%'])} (${divisor()}))`,
      () => `uint((int(${x()} & 4095u) - 2000) / int(${divisor()}))`,
      () => `${this.pick(['min', 'max'])}(${x()}, ${x()})`,
      () => `uint(${this.pick(['min', 'max'])}(int(${x()}), int(${x()})))`,
      () => `uint(${this.pick(['bitCount', 'findLSB', 'findMSB'])}(${x()}))`,
      () => `(${this.condition(scope, depth - 1)} ? ${x()} : ${x()})`,
      () => `uint(${this.condition(scope, depth - 1)})`,
      () => `uint(int(${f()} * ${f()} - ${f()}))`,
      () => `floatBitsToUint(${this.pick(['floor', 'ceil', 'fract'])}(max(${f()}, ${f()}) / 8.0))`,
      () => `source[(${index()} & 63u) + ${this.below(5)}u]`,
      () => `source[id * ${this.pick([1, 2])}u + ${this.below(8)}u]`,
      () => `sum(block.words[${index()} & 7u])`,
      () => `u[${index()} & 3u]`,
      () => `PRIMES[${index()} % 17u]`,
      () => this.target({ ...scope, depth: 0 }),
    ])();
  }

  private condition(scope: Scope, depth: number): string {
    const x = () => this.number(scope, depth);
    const relation = this.pick(['<', '<=', '==', '!=', '>', '>=']);
    if (depth > 0 && this.below(4) === 0) {
      const [left, right] = [0, 1].map(() => this.condition(scope, depth - 1));
      return `(${left} ${this.pick(['&&', '||', '^^', '&& !'])} ${right})`;
    }
    return this.pick([
      () => `((${x()} & 3u) ${relation} ${1 + this.below(2)}u)`,
      () => `(id % ${2 + this.below(5)}u ${relation} 1u)`,
      () => `(int(${x()}) ${relation} int(${x()}))`,
      () => `(${this.float(scope, depth)} ${relation} ${this.float(scope, depth)})`,
      () => this.commonCondition(scope),
    ])();
  }

  private commonCondition(scope: Scope): string {
    return `((${this.common(scope)} & 3u) ${this.pick(['<', '>=', '!='])} 2u)`;
  }

  private loop(scope: Scope, together: boolean): string {
    const counter = `i${this.names++}`;
    const bounds = [`${1 + this.below(4)}u`, `(${this.common(scope)} & 3u)`];
    if (!together) bounds.push(`(${this.number(scope, 1)} & 3u)`);
    const bound = this.pick(bounds);
    const body = this.body({
      ...scope,
      counters: [...scope.counters, counter],
      common: [...scope.common, counter],
      together,
      inLoop: true,
    });
    return this.pick([
      `for (uint ${counter} = 0u; ${counter} < ${bound}; ${counter}++) ${body}`,
      `{ uint ${counter} = 0u; while (${counter}++ < ${bound}) ${body} g2 += ${counter}; }`,
      `{ uint ${counter} = 0u; do ${body} while (++${counter} < ${bound}); }`,
    ]);
  }

  private statement(scope: Scope): string {
    const inner = { ...scope, depth: scope.depth - 1 };
    const apart = scope.together ? { ...inner, together: false, inLoop: false, leave: '' } : inner;
    const x = () => this.number(scope, 2);
    const assign = () => `${this.target(scope)} ${this.pick(['=', '+=', '^='])} ${x()};`;
    const declare = () => {
      const text = `uint t${this.names} = ${this.below(2) ? x() : this.common(scope)};`;
      scope.locals.push(`t${this.names++}`);
      return text;
    };
    // Seldom read, so that many of their stores are dead on some paths and not on others.
    const overwrite = () => `w${this.below(2)} = ${this.pick([this.literal(), this.common(scope), 'id', 'w0'])};`;
    const choices = [assign, assign, declare, overwrite, overwrite];
    const exits = [scope.leave, ...(scope.inLoop ? ['break;', 'continue;'] : [])].filter(Boolean);
    if (exits.length > 0) {
      const condition = () => (scope.together ? this.commonCondition(scope) : this.condition(scope, 1));
      choices.push(() => `if ${condition()} { ${this.pick([assign, overwrite, () => ''])()} ${this.pick(exits)} }`);
    }
    if (this.functions > 0) choices.push(() => `{ uint r = f${this.below(this.functions)}(${x()}, v.w); g3 ^= r; }`);
    if (this.stage === 'compute') choices.push(() => `results[id].extra.${this.pick(['x', 'y'])} += ${x()};`);
    if (scope.together) {
      const exchange = () =>
        `exchange[gl_LocalInvocationIndex] = ${x()}; barrier(); ` +
        `g${this.below(4)} += exchange[(gl_LocalInvocationIndex + (${x()} & 15u)) % SIZE]; barrier();`;
      choices.push(exchange, exchange);
    }
    if (scope.depth > 0 && this.statements++ < 40) {
      const otherwise = (branch: Scope) => (this.below(2) ? ` else ${this.body(branch)}` : '');
      const cases = () => [0, 1, 3].map((n) => `case ${n}u: ${this.body(apart)} ${this.below(3) ? 'break;' : ''}`);
      choices.push(
        () => `if ${this.condition(scope, 1)} ${this.body(apart)}${otherwise(apart)}`,
        () => `if ${this.commonCondition(scope)} ${this.body(inner)}${otherwise(inner)}`,
        () => this.loop(apart, false),
        () => this.loop(inner, scope.together),
        () => `switch (${x()} & 3u) { ${cases().join('\n')} default: ${assign()} }`,
      );
    }
    return this.pick(choices)();
  }

  private body(outer: Scope, length = 1 + this.below(3)): string {
    const scope = { ...outer, locals: [...outer.locals] };
    const statements = Array.from({ length }, () => this.statement(scope));
    const used = scope.locals.slice(outer.locals.length).map((local) => `g1 += ${local};`);
    return `{\n${[...statements, ...used].join('\n')}\n}`;
  }

  /** Declares `uvec4 run(uint invocation)`. */
  code(together: boolean): string {
    const scope = { depth: 2, counters: [], locals: [], common: [], together: false, inLoop: false, leave: '' };
    const functions = [0, 1].map((index) => {
      const body = this.body({ ...scope, locals: ['p', 'q'], leave: 'return p + 1u;' }, 3);
      this.functions++;
      return `uint f${index}(uint p, inout uint q) { ${body} return p ^ q; }`;
    });
    const leave = this.stage === 'fragment' && this.below(3) === 0 ? 'discard;' : 'return;';
    return `
uniform uint u[4];
layout(std140, binding = 0) uniform Block { uvec4 words[8]; } block;
layout(std430, binding = 1) readonly buffer Source { uint source[]; };
const uint PRIMES[17] = uint[](2u, 3u, 5u, 7u, 11u, 13u, 17u, 19u, 23u, 29u, 31u, 37u, 41u, 43u, 47u, 53u, 59u);
const uint LENGTH = ${this.pick([3, 18])}u;
uint id, g0, g1, g2, g3, w0, w1, table[LENGTH], fixedTable[LENGTH];
uvec4 v;
uint sum(uvec4 parts) { return parts.x + 3u * parts.y + 5u * parts.z + 7u * parts.w; }
${functions.join('\n')}
void work() ${this.body({ ...scope, depth: 3, together, leave: together ? '' : leave }, 6)}
uvec4 run(uint invocation) {
  id = invocation; g0 = source[id]; g1 = id * 7u; g2 = u[1]; g3 = w0 = w1 = 5u; v = uvec4(1u, id, u[0], g0);
  for (int i = 0; i < int(LENGTH); i++) table[i] = fixedTable[i] = id + uint(i);
  work();
  for (int i = 0; i < int(LENGTH); i++) g3 = g3 * 31u + table[i] + 3u * fixedTable[i];
  return uvec4(g0 + w0, g1 + w1, g2 + sum(v), g3);
}`;
  }
}

export function generateShader(seed: number, groupShapes = WORK_GROUP_SHAPES): GeneratedShader {
  const stage = (['compute', 'compute', 'vertex', 'fragment'] as const)[seed % 4];
  const generator = new Generator(Math.imul(seed, 0x2c1b3c6d), stage);
  const [x, y, z] = generator.pick(groupShapes).split(',').map(Number);
  const code = generator.code(seed % 4 === 1);
  const sources = {
    compute: `layout(local_size_x = ${x}, local_size_y = ${y}, local_size_z = ${z}) in;
const uint SIZE = ${x * y * z}u;
shared uint exchange[SIZE];
struct Result { uvec4 words; uvec4 extra; };
layout(std430, binding = 0) buffer Results { Result results[]; };${code}
void main() { uint at = gl_WorkGroupID.x * SIZE + gl_LocalInvocationIndex; uvec4 r = run(at); results[at].words = r; }`,
    vertex: `flat out uvec4 result;${code}\nvoid main() { result = run(uint(gl_VertexID)); gl_Position = vec4(0.0); }`,
    fragment: `out uvec4 result;${code}
void main() { result = run(uint(gl_FragCoord.y) * ${SIDE}u + uint(gl_FragCoord.x)); }`,
  };
  return { stage, source: sources[stage], groupSize: x * y * z };
}

function runFragment(gl): number[] {
  const [framebuffer] = gl.createFramebuffers(1);
  const [renderbuffer] = gl.createRenderbuffers(1);
  gl.namedRenderbufferStorage(renderbuffer, gl.RGBA32UI, SIDE, SIDE);
  gl.namedFramebufferRenderbuffer(framebuffer, gl.COLOR_ATTACHMENT0, gl.RENDERBUFFER, renderbuffer);
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  gl.viewport(0, 0, SIDE, SIDE);
  gl.clearBufferuiv(gl.COLOR, 0, new Uint32Array(4));
  drawFullScreen(gl);
  const words = new Uint32Array(4 * SIDE * SIDE);
  gl.readPixels(0, 0, SIDE, SIDE, gl.RGBA_INTEGER, gl.UNSIGNED_INT, words);
  gl.deleteFramebuffers([framebuffer]);
  gl.deleteRenderbuffers([renderbuffer]);
  return [...words];
}

export function runGeneratedShader(gl, { stage, source, groupSize }: GeneratedShader): number[] {
  const program = {
    compute: () => buildCompute(gl, source),
    vertex: () => buildProgram(gl, source, null, { varyings: ['result'] }),
    fragment: () => buildProgram(gl, FULL_SCREEN_VERTEX, source),
  }[stage]();
  const words = Uint32Array.from({ length: SOURCE_WORDS }, (_, index) => Math.imul(index + 1, 0x9e3779b1) >>> 3);
  const input = makeBuffer(gl, gl.UNIFORM_BUFFER, words);
  const output = makeBuffer(gl, gl.COPY_WRITE_BUFFER, new Uint32Array(8 * GROUPS * groupSize));
  gl.bindBufferBase(gl.UNIFORM_BUFFER, 0, input);
  gl.bindBufferBase(gl.SHADER_STORAGE_BUFFER, 1, input);
  gl.uniform1uiv(gl.getUniformLocation(program, 'u'), Uint32Array.of(3, 6, 1001, 0xfffffff0));
  if (!gl.getParameter(gl.VERTEX_ARRAY_BINDING)) gl.bindVertexArray(gl.genVertexArrays(1)[0]);

  if (stage === 'compute') {
    gl.bindBufferBase(gl.SHADER_STORAGE_BUFFER, 0, output);
    gl.dispatchCompute(GROUPS, 1, 1);
    gl.memoryBarrier(gl.ALL_BARRIER_BITS);
  } else if (stage === 'vertex') {
    gl.bindBufferBase(gl.TRANSFORM_FEEDBACK_BUFFER, 0, output);
    gl.enable(gl.RASTERIZER_DISCARD);
    gl.beginTransformFeedback(gl.POINTS);
    gl.drawArrays(gl.POINTS, 0, GROUPS * groupSize);
    gl.endTransformFeedback();
    gl.disable(gl.RASTERIZER_DISCARD);
  }
  const results = stage === 'fragment' ? runFragment(gl) : readBuffer(gl, output, Uint32Array);
  gl.deleteBuffers([input, output]);
  gl.deleteProgram(program);
  return results;
}

/** The seeds to try: `ANYGL_SHADER_SEEDS=first-last` asks for a longer run. */
export function shaderSeeds(usualCount: number): number[] {
  const [first, last] = process.env.ANYGL_SHADER_SEEDS?.split('-').map(Number) ?? [0, usualCount - 1];
  return Array.from({ length: last - first + 1 }, (_, index) => first + index);
}
