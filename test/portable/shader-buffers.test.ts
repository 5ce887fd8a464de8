import { describe, expect, test } from 'vitest';
import {
  buildCompute,
  buildProgram,
  drawFullScreen,
  expectPixel,
  FULL_SCREEN_VERTEX,
  makeBuffer,
  openContext,
  readBuffer,
} from '../support/context';

function bind(gl, target: number, index: number, dataOrSize: ArrayBufferView | number): number {
  const buffer = makeBuffer(gl, target, dataOrSize);
  gl.bindBufferBase(target, index, buffer);
  return buffer;
}

function dispatch(gl, groups = 1): void {
  gl.dispatchCompute(groups, 1, 1);
  gl.memoryBarrier(gl.ALL_BARRIER_BITS);
}

/** Each float holds its own byte offset. */
const offsets = (bytes: number) => Float32Array.from({ length: bytes / 4 }, (_, i) => 4 * i);

const MEMBERS = 'float a; vec3 b; float c; float d[2]; mat2x3 e; layout(row_major) mat2x3 f; S g[2]; vec2 h;';
const READS = ['a', 'b.x', 'c', 'd[1]', 'e[1][2]', 'f[1][2]', 'g[1].y.y', 'h.y'];

describe('layout', () => {
  test.each([
    ['std140', 'uniform', [0, 16, 28, 48, 88, 132, 172, 180]],
    ['std140', 'buffer', [0, 16, 28, 48, 88, 132, 172, 180]],
    ['std430', 'buffer', [0, 16, 28, 36, 72, 100, 132, 140]],
  ])('%s %s', (packing, storage, expected) => {
    const gl = openContext();
    buildCompute(
      gl,
      `layout(local_size_x = 1) in; struct S { float x; vec2 y; };
      layout(${packing}, binding = 1) ${storage} Source { ${MEMBERS} };
      layout(std430, binding = 0) buffer Result { float result[]; };
      void main() { ${READS.map((read, i) => `result[${i}] = ${read};`).join(' ')} }`,
    );
    const result = bind(gl, gl.SHADER_STORAGE_BUFFER, 0, 4 * READS.length);
    bind(gl, storage === 'uniform' ? gl.UNIFORM_BUFFER : gl.SHADER_STORAGE_BUFFER, 1, offsets(256));
    dispatch(gl);
    expect(readBuffer(gl, result, Float32Array)).toEqual(expected);
  });

  test.each(['shared', 'packed'])('a %s block is where reflection says', (packing) => {
    const gl = openContext();
    const program = buildProgram(
      gl,
      FULL_SCREEN_VERTEX,
      `layout(${packing}) uniform B { float red; vec2 rest[2]; };
      out vec4 colour; void main() { colour = vec4(red, rest[1], 1); }`,
    );
    const indices = gl.getUniformIndices(program, ['red', 'rest']);
    const [red, rest] = gl.getActiveUniforms(program, indices, gl.UNIFORM_OFFSET);
    const [, stride] = gl.getActiveUniforms(program, indices, gl.UNIFORM_ARRAY_STRIDE);
    const data = new Float32Array(gl.getActiveUniformBlockParameter(program, 0, gl.UNIFORM_BLOCK_DATA_SIZE) / 4);
    data[red / 4] = 0.2;
    data.set([0.4, 0.6], (rest + stride) / 4);
    bind(gl, gl.UNIFORM_BUFFER, 0, data);
    drawFullScreen(gl);
    expectPixel(gl, 3, 3, [51, 102, 153, 255]);
  });

  test('stated offsets and alignments', () => {
    const gl = openContext();
    buildCompute(
      gl,
      `layout(local_size_x = 1) in;
      layout(std430) buffer B { layout(offset = 8) uint a; layout(align = 16) uint b; uint c; layout(offset = 28, align = 8) uint d; };
      void main() { a = 1; b = 2; c = 3; d = 4; }`,
    );
    const buffer = bind(gl, gl.SHADER_STORAGE_BUFFER, 0, new Uint32Array(12));
    dispatch(gl);
    expect(readBuffer(gl, buffer, Uint32Array)).toEqual([0, 0, 1, 0, 2, 3, 0, 0, 4, 0, 0, 0]);
  });
});

test('UNIFORM_BUFFER: colours come from ranges, block bindings and later writes', () => {
  const gl = openContext();
  const program = buildProgram(
    gl,
    FULL_SCREEN_VERTEX,
    `layout(std140, binding = 3) uniform Tint { vec4 value; } tints[2];
    uniform int which; out vec4 colour; void main() { colour = tints[which].value; }`,
  );
  const step = gl.getParameter(gl.UNIFORM_BUFFER_OFFSET_ALIGNMENT);
  const buffer = makeBuffer(gl, gl.UNIFORM_BUFFER, 3 * step);
  [3, 4, 9].forEach((binding, i) => {
    gl.bufferSubData(
      gl.UNIFORM_BUFFER,
      i * step,
      Float32Array.from([0, 1, 2, 3], (c) => Number(c === i || c === 3)),
    );
    gl.bindBufferRange(gl.UNIFORM_BUFFER, binding, buffer, i * step, 16);
  });
  const changes = [
    () => {},
    () => gl.uniform1i(gl.getUniformLocation(program, 'which'), 1),
    () => gl.uniformBlockBinding(program, gl.getUniformBlockIndex(program, 'Tint[1]'), 9),
    () => gl.bufferSubData(gl.UNIFORM_BUFFER, 2 * step, Float32Array.of(1)),
  ];
  changes.forEach((change, x) => {
    change();
    gl.viewport(x, 0, 1, 1);
    drawFullScreen(gl);
  });
  [
    [255, 0, 0],
    [0, 255, 0],
    [0, 0, 255],
    [255, 0, 255],
  ].forEach((colour, x) => expectPixel(gl, x, 0, [...colour, 255]));
});

describe('SHADER_STORAGE_BUFFER', () => {
  test('an unsized array follows the bound range', () => {
    const gl = openContext();
    const program = buildCompute(
      gl,
      `layout(local_size_x = 1) in; layout(std430) buffer B { uint count; uvec2 items[]; };
      void main() { count = items.length(); items[items.length() - 1] = uvec2(7, 8); }`,
    );
    const buffer = makeBuffer(gl, gl.SHADER_STORAGE_BUFFER, new Uint32Array(10));
    gl.shaderStorageBlockBinding(program, 0, 5);
    gl.bindBufferRange(gl.SHADER_STORAGE_BUFFER, 5, buffer, 0, 28);
    dispatch(gl);
    expect(readBuffer(gl, buffer, Uint32Array)).toEqual([2, 0, 0, 0, 7, 8, 0, 0, 0, 0]);
  });

  test('fragments write it, and atomics lose nothing', () => {
    const gl = openContext();
    buildProgram(
      gl,
      FULL_SCREEN_VERTEX,
      `layout(std430) buffer B { uint sum; uint highest; uint rows[16]; };
      void main() { uvec2 p = uvec2(gl_FragCoord); atomicAdd(sum, p.x); atomicMax(highest, p.x * p.y); atomicOr(rows[p.y], 1u << p.x); }`,
    );
    const buffer = bind(gl, gl.SHADER_STORAGE_BUFFER, 0, new Uint32Array(18));
    drawFullScreen(gl);
    gl.memoryBarrier(gl.BUFFER_UPDATE_BARRIER_BIT);
    expect(readBuffer(gl, buffer, Uint32Array)).toEqual([16 * 120, 225, ...Array(16).fill(0xffff)]);
  });
});

test('ATOMIC_COUNTER_BUFFER: counters count at their bindings and offsets, and give each value once', () => {
  const gl = openContext();
  buildCompute(
    gl,
    `layout(local_size_x = 10) in;
    layout(binding = 0, offset = 4) uniform atomic_uint next; layout(binding = 0) uniform atomic_uint pair[2];
    layout(binding = 2) uniform atomic_uint down; layout(std430) buffer B { uint seen[]; };
    void main() { seen[atomicCounterIncrement(next)]++; atomicCounterIncrement(pair[1]); atomicCounterDecrement(down); }`,
  );
  const first = bind(gl, gl.ATOMIC_COUNTER_BUFFER, 0, Uint32Array.of(5, 0, 6, 7));
  const second = bind(gl, gl.ATOMIC_COUNTER_BUFFER, 2, Uint32Array.of(100));
  const seen = bind(gl, gl.SHADER_STORAGE_BUFFER, 0, new Uint32Array(30));
  dispatch(gl, 3);
  expect([first, second, seen].map((buffer) => readBuffer(gl, buffer, Uint32Array))).toEqual([
    [5, 30, 6, 37],
    [70],
    Array(30).fill(1),
  ]);
});
