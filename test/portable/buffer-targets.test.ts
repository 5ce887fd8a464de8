// Each of the fifteen buffer targets, by what it does to bytes or pixels.
import { expect, test } from 'vitest';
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
import { bindNewVertexArray, feed, GREEN, painter, sketch } from '../support/drawing';

const paintWith = (gl, declarations: string, statements: string) =>
  buildProgram(gl, FULL_SCREEN_VERTEX, `${declarations} out vec4 colour; void main() { ${statements} }`);

/** A row of four pixels, with one vertex for each. */
function row() {
  const gl = openContext({ width: 4, height: 1 });
  buildProgram(
    gl,
    'in float x; void main() { gl_Position = vec4((x + 0.5) / 2.0 - 1.0, 0.0, 0.0, 1.0); }',
    'out vec4 colour; void main() { colour = vec4(1.0); }',
  );
  bindNewVertexArray(gl);
  feed(gl, 0, 1, [0, 1, 2, 3]);
  gl.clear(gl.COLOR_BUFFER_BIT);
  return { gl, lit: () => sketch(gl, 4, 1)[0] };
}

test('ARRAY_BUFFER holds vertices', () => {
  const { gl, lit } = row();
  gl.bufferSubData(gl.ARRAY_BUFFER, 0, Float32Array.of(2));
  gl.drawArrays(gl.POINTS, 0, 2);
  expect(lit()).toBe('.##.');
});

test('ELEMENT_ARRAY_BUFFER chooses vertices', () => {
  const { gl, lit } = row();
  makeBuffer(gl, gl.ELEMENT_ARRAY_BUFFER, Uint16Array.of(3, 0));
  gl.drawElements(gl.POINTS, 2, gl.UNSIGNED_SHORT, 0);
  expect(lit()).toBe('#..#');
});

test('DRAW_INDIRECT_BUFFER holds draws', () => {
  const { gl, lit } = row();
  makeBuffer(gl, gl.DRAW_INDIRECT_BUFFER, Uint32Array.of(2, 1, 2, 0));
  gl.drawArraysIndirect(gl.POINTS, 0);
  expect(lit()).toBe('..##');
});

test('PARAMETER_BUFFER counts draws', () => {
  const { gl, lit } = row();
  makeBuffer(gl, gl.DRAW_INDIRECT_BUFFER, Uint32Array.of(1, 1, 3, 0, 1, 1, 1, 0, 1, 1, 0, 0));
  makeBuffer(gl, gl.PARAMETER_BUFFER, Uint32Array.of(2));
  gl.multiDrawArraysIndirectCount(gl.POINTS, 0, 0, 3, 0);
  expect(lit()).toBe('.#.#');
});

test.each(['COPY_READ_BUFFER', 'COPY_WRITE_BUFFER'])('%s is one end of a copy', (name) => {
  const gl = openContext();
  const [bound, other] = [
    makeBuffer(gl, gl[name], Uint8Array.of(1, 2, 3)),
    makeBuffer(gl, gl.ARRAY_BUFFER, Uint8Array.of(4, 5, 6)),
  ];
  if (name === 'COPY_READ_BUFFER') gl.copyBufferSubData(gl[name], gl.ARRAY_BUFFER, 1, 0, 2);
  else gl.copyBufferSubData(gl.ARRAY_BUFFER, gl[name], 1, 0, 2);
  const expected = name === 'COPY_READ_BUFFER' ? [1, 2, 3, 2, 3, 6] : [5, 6, 3, 4, 5, 6];
  expect([...readBuffer(gl, bound), ...readBuffer(gl, other)]).toEqual(expected);
});

test('UNIFORM_BUFFER feeds a block', () => {
  const gl = openContext();
  paintWith(gl, 'layout(std140, binding = 2) uniform Paint { float unused; vec4 paint; };', 'colour = paint;');
  gl.bindBufferBase(gl.UNIFORM_BUFFER, 2, makeBuffer(gl, gl.UNIFORM_BUFFER, Float32Array.of(1, 1, 1, 1, 0, 1, 0, 1)));
  drawFullScreen(gl);
  expectPixel(gl, 5, 5, GREEN);
});

test('SHADER_STORAGE_BUFFER is read and written by shaders', () => {
  const gl = openContext();
  buildCompute(
    gl,
    `
    layout(local_size_x = 3) in; layout(std430, binding = 1) buffer Numbers { int numbers[]; };
    void main() { numbers[gl_LocalInvocationIndex] *= numbers.length(); }`,
  );
  const buffer = makeBuffer(gl, gl.SHADER_STORAGE_BUFFER, Int32Array.of(1, 2, 3, 4));
  gl.bindBufferBase(gl.SHADER_STORAGE_BUFFER, 1, buffer);
  gl.dispatchCompute(1, 1, 1);
  gl.memoryBarrier(gl.BUFFER_UPDATE_BARRIER_BIT);
  expect(readBuffer(gl, buffer, Int32Array)).toEqual([4, 8, 12, 4]);
});

const COUNTER = 'layout(binding = 0, offset = 4) uniform atomic_uint counter;';

function bindCounter(gl) {
  const buffer = makeBuffer(gl, gl.ATOMIC_COUNTER_BUFFER, Uint32Array.of(7, 1000));
  gl.bindBufferBase(gl.ATOMIC_COUNTER_BUFFER, 0, buffer);
  return () => (gl.memoryBarrier(gl.BUFFER_UPDATE_BARRIER_BIT), readBuffer(gl, buffer, Uint32Array));
}

test('ATOMIC_COUNTER_BUFFER counts fragments', () => {
  const gl = openContext({ width: 5, height: 3 });
  paintWith(gl, COUNTER, 'colour = vec4(atomicCounterIncrement(counter));');
  const read = bindCounter(gl);
  drawFullScreen(gl);
  expect(read()).toEqual([7, 1015]);
});

test('DISPATCH_INDIRECT_BUFFER sizes a dispatch', () => {
  const gl = openContext();
  buildCompute(gl, `layout(local_size_x = 5) in; ${COUNTER} void main() { atomicCounterIncrement(counter); }`);
  const read = bindCounter(gl);
  makeBuffer(gl, gl.DISPATCH_INDIRECT_BUFFER, Uint32Array.of(99, 2, 3, 4));
  gl.dispatchComputeIndirect(4);
  expect(read()).toEqual([7, 1120]);
});

test('TRANSFORM_FEEDBACK_BUFFER takes vertices', () => {
  const gl = openContext();
  buildProgram(gl, FULL_SCREEN_VERTEX, null, { varyings: ['uv'] });
  const buffer = makeBuffer(gl, gl.TRANSFORM_FEEDBACK_BUFFER, 24);
  gl.bindBufferBase(gl.TRANSFORM_FEEDBACK_BUFFER, 0, buffer);
  gl.beginTransformFeedback(gl.TRIANGLES);
  drawFullScreen(gl);
  gl.endTransformFeedback();
  expect(readBuffer(gl, buffer, Float32Array)).toEqual([0, 0, 2, 0, 0, 2]);
});

test('QUERY_BUFFER takes results', () => {
  const gl = openContext({ width: 5, height: 3 });
  const [query] = gl.genQueries(1);
  const { cover } = painter(gl);
  gl.beginQuery(gl.SAMPLES_PASSED, query);
  cover();
  gl.endQuery(gl.SAMPLES_PASSED);
  const buffer = makeBuffer(gl, gl.QUERY_BUFFER, new Uint32Array(2));
  gl.getQueryObjectuiv(query, gl.QUERY_RESULT, 4);
  expect(readBuffer(gl, buffer, Uint32Array)).toEqual([0, 15]);
});

test('PIXEL_PACK_BUFFER takes pixels', () => {
  const gl = openContext();
  painter(gl).cover([1, 2, 3, 4]);
  const buffer = makeBuffer(gl, gl.PIXEL_PACK_BUFFER, new Uint8Array(8));
  gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, 4);
  expect(readBuffer(gl, buffer)).toEqual([0, 0, 0, 0, 1, 2, 3, 4]);
});

test('PIXEL_UNPACK_BUFFER fills a texture', () => {
  const gl = openContext();
  paintWith(gl, 'uniform sampler2D image;', 'colour = texelFetch(image, ivec2(0), 0);');
  makeBuffer(gl, gl.PIXEL_UNPACK_BUFFER, Uint8Array.of(9, 9, 9, 9, ...GREEN));
  gl.bindTexture(gl.TEXTURE_2D, gl.genTextures(1)[0]);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, 1, 1, 0, gl.RGBA, gl.UNSIGNED_BYTE, 4);
  drawFullScreen(gl);
  expectPixel(gl, 5, 5, GREEN);
});

test('TEXTURE_BUFFER is read as texels', () => {
  const gl = openContext();
  paintWith(gl, 'uniform samplerBuffer texels;', 'colour = texelFetch(texels, 1);');
  const buffer = makeBuffer(gl, gl.TEXTURE_BUFFER, new Uint8Array(8));
  gl.bindTexture(gl.TEXTURE_BUFFER, gl.genTextures(1)[0]);
  gl.texBuffer(gl.TEXTURE_BUFFER, gl.RGBA8, buffer);
  gl.bufferSubData(gl.TEXTURE_BUFFER, 4, Uint8Array.from(GREEN));
  drawFullScreen(gl);
  expectPixel(gl, 5, 5, GREEN);
});
