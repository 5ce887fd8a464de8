import { describe, expect, test } from 'vitest';
import {
  bindStorage,
  dispatch,
  HISTOGRAM,
  MATRIX_PRODUCT,
  PREFIX_SUM,
  REDUCTION,
  runCompute,
} from '../support/compute';
import { buildCompute, makeBuffer, openContext, readBuffer } from '../support/context';

const range = (length: number, of = (index: number) => index) => Array.from({ length }, (_, index) => of(index));
const scrambled = (length: number) => Uint32Array.from(range(length, (index) => Math.imul(index, 0x9e3779b1) >>> 20));
const sum = (values: Iterable<number>) => [...values].reduce((total, value) => total + value, 0);

test.each([
  [1, 1, 1],
  [3, 2, 2],
  [8, 3, 1],
  [4, 4, 64],
])('every invocation of a %i×%i×%i work group runs once and knows its ids', (x, y, z) => {
  const groups = [3, 2, 2];
  const [width, height, depth] = [x, y, z].map((size, axis) => size * groups[axis]);
  const source = `layout(local_size_x = ${x}, local_size_y = ${y}, local_size_z = ${z}) in;
    void main() {
      uvec3 id = gl_GlobalInvocationID, size = gl_NumWorkGroups * gl_WorkGroupSize;
      data[id.x + size.x * (id.y + size.y * id.z)] += 1u + gl_LocalInvocationIndex;
    }`;
  const expected = range(width * height * depth, (at) => {
    const id = [at % width, Math.floor(at / width) % height, Math.floor(at / (width * height))];
    return 1 + (id[0] % x) + x * ((id[1] % y) + y * (id[2] % z));
  });
  expect(runCompute(openContext(), source, new Uint32Array(expected.length), groups)).toEqual(expected);
});

describe('barriers', () => {
  test('in a loop: a reduction', () => {
    const gl = openContext();
    const values = scrambled(256 * 40 - 3);
    buildCompute(gl, REDUCTION);
    bindStorage(gl, 0, values);
    const sums = bindStorage(gl, 1, 4 * 40);
    dispatch(gl, 40);
    const expected = range(40, (group) => sum(values.subarray(256 * group, 256 * (group + 1))));
    expect(readBuffer(gl, sums, Uint32Array)).toEqual(expected);
  });

  test('with a value carried across them: a prefix sum', () => {
    const gl = openContext();
    const values = scrambled(512);
    buildCompute(gl, PREFIX_SUM);
    bindStorage(gl, 0, values);
    const sums = bindStorage(gl, 1, values.byteLength);
    bindStorage(gl, 2, 8);
    dispatch(gl, 2);
    expect(readBuffer(gl, sums, Uint32Array)).toEqual(range(512, (at) => sum(values.subarray(at & 256, at + 1))));
  });

  test('in a loop that a uniform bounds: a matrix product', () => {
    const gl = openContext();
    const side = 48;
    const [left, right] = [7, 11].map((period) => Float32Array.from(range(side * side, (at) => (at % period) - 3)));
    buildCompute(gl, MATRIX_PRODUCT);
    gl.uniform1ui(0, side);
    bindStorage(gl, 0, left);
    bindStorage(gl, 1, right);
    const product = bindStorage(gl, 2, left.byteLength);
    dispatch(gl, side / 16, side / 16);
    const cell = (at: number) => sum(range(side, (k) => left[at - (at % side) + k] * right[k * side + (at % side)]));
    expect(readBuffer(gl, product, Float32Array)).toEqual(range(side * side, cell));
  });

  test('in nested loops and branches that differ between work groups, with a private array', () => {
    const source = `layout(local_size_x = 6) in;
      shared uint ring[6];
      uint rotate(uint value) {
        ring[gl_LocalInvocationIndex] = value;
        barrier();
        uint next = ring[(gl_LocalInvocationIndex + 1u) % 6u];
        barrier();
        return next;
      }
      void main() {
        uint kept[20], value = data[gl_GlobalInvocationID.x], group = gl_WorkGroupID.x;
        for (uint i = 0u; i < 20u; i++) kept[(i + value) % 20u] = i;
        for (uint i = 0u; i < group; i++) {
          if (i == 1u) continue;
          for (uint j = 0u; j <= i; j++) value = rotate(value);
        }
        data[gl_GlobalInvocationID.x] = 100u * value + kept[group];
      }`;
    const turns = [0, 1, 1, 4];
    const expected = range(24, (at) => {
      const group = Math.floor(at / 6);
      return 100 * (6 * group + ((at + turns[group]) % 6)) + ((group - at + 40) % 20);
    });
    expect(runCompute(openContext(), source, Uint32Array.from(range(24)), [4])).toEqual(expected);
  });
});

describe('atomics', () => {
  test('a histogram in shared memory and a buffer loses no count', () => {
    const gl = openContext();
    const values = scrambled(100_000);
    buildCompute(gl, HISTOGRAM);
    bindStorage(gl, 0, values);
    const counts = bindStorage(gl, 1, 1024);
    dispatch(gl, 37);
    const expected = range(256, () => 0);
    for (const value of values) expected[value & 255]++;
    expect(readBuffer(gl, counts, Uint32Array)).toEqual(expected);
  });

  test('an addition gives each invocation that takes part its own old value', () => {
    const source = `layout(local_size_x = 10) in;
      void main() {
        uint id = gl_GlobalInvocationID.x;
        if (id % 3u == 0u) data[1u + atomicAdd(data[0], 1u)] = id;
      }`;
    const [count, ...ids] = runCompute(openContext(), source, new Uint32Array(1001), [300]);
    expect(count).toBe(1000);
    expect(ids.toSorted((a, b) => a - b)).toEqual(range(1000, (index) => 3 * index));
  });

  test.each(['data', 'cells'])('every operator, on %s', (memory) => {
    const source = `layout(local_size_x = 30) in;
      shared int cells[8];
      void main() {
        int i = int(gl_LocalInvocationIndex);
        if (i < 8) cells[i] = data[i];
        barrier();
        atomicMin(M[0], i - 7);
        atomicMax(M[1], i - 70);
        atomicAnd(M[2], ~(1 << i));
        atomicOr(M[3], 1 << (i & 6));
        atomicXor(M[4], i);
        atomicAdd(M[5], atomicExchange(M[6], 2));
        for (int seen = 0, assumed = -1; seen != assumed; ) {
          assumed = seen;
          seen = atomicCompSwap(M[7], assumed, assumed + i);
        }
        memoryBarrier();
        barrier();
        if (i < 8) data[i] = M[i];
      }`.replaceAll('M[', `${memory}[`);
    const after = runCompute(openContext(), source, Int32Array.of(5, -100, -1, 0, 0, 0, 9, 0));
    expect(after).toEqual([-7, -41, 3 << 30, 0b1010101, 1, 9 + 2 * 29, 2, 435]);
  });
});

test('an indirect dispatch takes counts that the buffer holds, or that an earlier dispatch wrote', () => {
  const gl = openContext();
  const commands = makeBuffer(gl, gl.DISPATCH_INDIRECT_BUFFER, Uint32Array.of(9, 2, 3, 1, 0, 0, 0, 4, 0, 4));
  const counter = buildCompute(
    gl,
    `layout(local_size_x = 2) in;
    layout(std430, binding = 1) buffer Out { uint invocations; uint volume; };
    void main() { atomicAdd(invocations, 1u); volume = gl_NumWorkGroups.x * gl_NumWorkGroups.y * gl_NumWorkGroups.z; }`,
  );
  const result = bindStorage(gl, 1, 8);
  gl.dispatchComputeIndirect(4);
  gl.dispatchComputeIndirect(28);
  gl.memoryBarrier(gl.ALL_BARRIER_BITS);
  expect(readBuffer(gl, result, Uint32Array)).toEqual([12, 6]);

  buildCompute(
    gl,
    `layout(local_size_x = 3) in;
    layout(std430, binding = 0) buffer Commands { uint words[]; };
    void main() { if (gl_WorkGroupID.x == 9999u) words[4u + gl_LocalInvocationIndex] = 5u + gl_LocalInvocationIndex; }`,
  );
  gl.bindBufferBase(gl.SHADER_STORAGE_BUFFER, 0, commands);
  dispatch(gl, 10000);
  gl.useProgram(counter);
  gl.dispatchComputeIndirect(16);
  gl.memoryBarrier(gl.ALL_BARRIER_BITS);
  expect(readBuffer(gl, result, Uint32Array)).toEqual([12 + 2 * 210, 210]);
});

test.each([
  ['float', 1, 1],
  ['vec2', 2, 2],
  ['vec3', 3, 4],
  ['vec4', 4, 4],
  ['mat2x4', 8, 8],
])('some lanes copy elements of %s, in order and out of it', (type, words, stride) => {
  const gl = openContext();
  buildCompute(
    gl,
    `layout(local_size_x = 16) in;
    layout(std430, binding = 0) readonly buffer From { ${type} from[]; };
    layout(std430, binding = 1) buffer To { ${type} to[]; };
    void main() {
      uint i = gl_LocalInvocationID.x;
      if (i != 6u) { to[i] = from[15u - i]; to[31u - i] = from[i]; }
    }`,
  );
  bindStorage(gl, 0, Float32Array.from(range(16 * stride, (at) => at + 1)));
  const to = bindStorage(gl, 1, 4 * 32 * stride);
  dispatch(gl, 1);
  const expected = range(32 * stride, (at) => {
    const [element, word] = [Math.floor(at / stride), at % stride];
    return element === 6 || element === 25 || word >= words ? 0 : (15 - (element % 16)) * stride + word + 1;
  });
  expect(readBuffer(gl, to, Float32Array)).toEqual(expected);
});
