import { describe, expect, test } from 'vitest';
import { bindStorage, dispatch, runCompute } from '../support/compute';
import { buildCompute, buildProgram, drawFullScreen, FULL_SCREEN_VERTEX } from '../support/context';
import { makeBuffer, openContext, readBuffer } from '../support/context';

const GUARD = 0x5a5a5a5a;
const WILD = [-1, -2, -5, -17, 1000, 65536, 2 ** 28 - 1, 2 ** 28 + 2 ** 20, 2 ** 31 - 1, -(2 ** 30) - 99];
const TYPES = { uint: 1, uvec2: 2, uvec4: 4 };
/** The same in all lanes, rising by one, and unrelated: each takes its own path to memory. */
const INDICES = { first: () => 0, 'first + i': (i) => i, 'first + (i ^ 5)': (i) => i ^ 5 };
const CASES = Object.keys(TYPES).flatMap((type) => Object.keys(INDICES).map((index) => [type, index]));

/** Binds 16 elements in the middle of a buffer that is otherwise full of GUARD. */
function bindGuarded(gl, target: number, words: number) {
  const contents = new Uint32Array(192).fill(GUARD);
  for (let word = 0; word < 16 * words; word++) contents[64 + word] = word + 1;
  const buffer = makeBuffer(gl, target, contents);
  gl.bindBufferRange(target, 0, buffer, 256, 64 * words);
  return { buffer, contents };
}

const withIndex = (declarations: string, statement: string) => `layout(local_size_x = 8) in;
  layout(location = 0) uniform int first;
  ${declarations}
  void main() { int i = int(gl_LocalInvocationID.x); ${statement} }`;

/** Byte offsets wrap at 32 bits. */
const elementAt = (index: number, words: number) => (Math.imul(index, 4 * words) >>> 0) / (4 * words);

describe.each(CASES)('%s[%s] in a storage block', (type, index) => {
  const words = TYPES[type];
  const block = `layout(std430, binding = 0) buffer Data { ${type} data[]; };`;

  test('reads zero outside the bound range', () => {
    const gl = openContext();
    const results = `layout(std430, binding = 1) buffer Out { ${type} results[]; };`;
    buildCompute(gl, withIndex(block + results, `results[i] = data[${index}];`));
    bindGuarded(gl, gl.SHADER_STORAGE_BUFFER, words);
    const output = bindStorage(gl, 1, 32 * words);
    for (const first of [0, 9, 14, 16, ...WILD]) {
      gl.uniform1i(0, first);
      dispatch(gl, 1);
      const expected = Array.from({ length: 8 * words }, (_, at) => {
        const element = elementAt(first + INDICES[index](Math.floor(at / words)), words);
        return element < 16 ? element * words + (at % words) + 1 : 0;
      });
      expect(readBuffer(gl, output, Uint32Array), `from ${first}`).toEqual(expected);
    }
  });

  test('drops stores and atomics outside the bound range', () => {
    const gl = openContext();
    const firstWord = words > 1 ? '.x' : '';
    const statement = `data[${index}] = ${type}(7u); atomicMax(data[${index}]${firstWord}, 9u);`;
    buildCompute(gl, withIndex(block, statement));
    for (const first of [0, 9, 14, 16, ...WILD]) {
      const { buffer, contents } = bindGuarded(gl, gl.SHADER_STORAGE_BUFFER, words);
      gl.uniform1i(0, first);
      dispatch(gl, 1);
      for (let i = 0; i < 8; i++) {
        const element = elementAt(first + INDICES[index](i), words);
        if (element < 16) contents.fill(7, 64 + element * words, 64 + (element + 1) * words)[64 + element * words] = 9;
      }
      expect(readBuffer(gl, buffer, Uint32Array), `from ${first}`).toEqual([...contents]);
    }
  });
});

test.each([
  ['the default block', 'uniform uint table[5];', ''],
  ['a uniform block', 'layout(std140, binding = 0) uniform Block { uint table[4]; };', ''],
  ['shared memory', 'shared uint table[5];', 'table[first + i] = 3u; barrier();'],
  ['a private array', 'uint table[40];', 'table[first + i] = 3u;'],
  ['a private array across a barrier', 'uint table[40];', 'table[first + i] = 3u; barrier();'],
  ['a constant array', `const uint table[20] = uint[](${Array(20).fill('3u')});`, ''],
])('an index outside %s finds nothing from elsewhere', (_, declaration, store) => {
  const gl = openContext({ threads: 1 });
  const litter = `layout(local_size_x = 64) in; shared uint all[8192];
    void main() {
      uint own[300];
      for (uint i = 0u; i < 8192u; i++) all[i] = own[i % 300u] = data[0];
      data[1] = all[data[1]] + own[data[1]];
    }`;
  runCompute(gl, litter, Uint32Array.of(GUARD, 0));
  const results = 'layout(std430, binding = 1) buffer Out { uint results[]; };';
  const load = 'results[i] = table[first + i] | table[first] | table[first - i * i];';
  buildCompute(gl, withIndex(declaration + results, store + load));
  bindGuarded(gl, gl.UNIFORM_BUFFER, 1);
  const output = bindStorage(gl, 1, 32);
  for (const first of [3, 39, ...WILD]) {
    gl.uniform1i(0, first);
    dispatch(gl, 1);
    for (const word of readBuffer(gl, output, Uint32Array)) expect(word & GUARD, `from ${first}`).not.toBe(GUARD);
  }
});

test('an index outside an array of blocks stays among them', () => {
  const gl = openContext();
  const blocks = `layout(std430, binding = 0) buffer Data { uint count; } blocks[2];
    layout(std430, binding = 2) buffer Other { uint other; };`;
  buildCompute(gl, withIndex(blocks, 'atomicAdd(blocks[first].count, 1u + other);'));
  const buffers = [0, 1, 2].map((binding) => bindStorage(gl, binding, 4));
  for (const first of [0, 2, ...WILD]) {
    gl.uniform1i(0, first);
    dispatch(gl, 1);
  }
  expect(buffers.flatMap((buffer) => readBuffer(gl, buffer, Uint32Array))).toEqual([8, 8 * (WILD.length + 1), 0]);
});

test('vertex and fragment shaders are held to the range too, and helper fragments store nothing', () => {
  const gl = openContext({ width: 3, height: 3 });
  const block = 'layout(std430, binding = 0) buffer Data { uint data[]; };';
  const vertex =
    block + FULL_SCREEN_VERTEX.replace('uv =', 'data[15 + gl_VertexID] = 70u; data[-1 - gl_VertexID] = 0u; uv =');
  const fragment = `${block} out vec4 colour;
    void main() {
      colour = vec4(dFdx(gl_FragCoord.x * gl_FragCoord.y));
      atomicAdd(data[0], 1u);
      data[int(gl_FragCoord.x) * 40 - 20 + 36 * int(gl_FragCoord.y)] = data[99];
    }`;
  buildProgram(gl, vertex, fragment);
  const { buffer, contents } = bindGuarded(gl, gl.SHADER_STORAGE_BUFFER, 1);
  drawFullScreen(gl);
  gl.memoryBarrier(gl.ALL_BARRIER_BITS);
  contents[64] += 9;
  contents[64 + 15] = 70;
  expect(readBuffer(gl, buffer, Uint32Array)).toEqual([...contents]);
});

test('an indirect dispatch with a count past the limit does nothing', () => {
  const gl = openContext();
  const source = 'layout(local_size_x = 1) in; void main() { atomicAdd(data[0], 1u); }';
  runCompute(gl, source, new Uint32Array(1));
  const counter = bindStorage(gl, 0, 4);
  makeBuffer(gl, gl.DISPATCH_INDIRECT_BUFFER, Uint32Array.of(65536, 1, 1, 2 ** 32 - 1, 2 ** 32 - 1, 2 ** 31, 3, 1, 1));
  for (const offset of [0, 4, 8, 12, 24]) gl.dispatchComputeIndirect(offset);
  expect(readBuffer(gl, counter, Uint32Array)).toEqual([3]);
});

test('invocations that return before a barrier do not hold up the others', () => {
  const source = `layout(local_size_x = 8) in; shared uint total;
    void main() {
      uint i = gl_LocalInvocationIndex;
      if (i == 0u || i > 2u) return;
      for (uint round = 0u; round < data[0]; round++) { atomicAdd(total, i + round); barrier(); }
      data[i] = total;
    }`;
  expect(runCompute(openContext(), source, Uint32Array.of(3, 0, 0, 0))).toEqual([3, 15, 15, 0]);
});
