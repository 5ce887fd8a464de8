// Draws and state that OpenGL accepts and WebGL does not.
import { createCanvas } from 'anygl/webgl';
import { expect, onTestFinished, test, vi } from 'vitest';
import { buildProgram } from '../support/context';

function setUp(output = 'out vec4 colour; void main() { colour = vec4(1.0); }') {
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  const gl = createCanvas(4, 4).getContext('webgl2', { stencil: true, antialias: false })!;
  buildProgram(
    gl,
    '#version 300 es\nout float id; void main() { id = float(gl_VertexID); gl_PointSize = 1.0; gl_Position = vec4(0.2, 0.2, 0.0, 1.0); }',
    `#version 300 es\nprecision highp float; ${output}`,
    { varyings: ['id'] },
  );
  const errorOf = (action: () => void) => (action(), gl.getError());
  return { gl, errorOf, drawError: (count = 1) => errorOf(() => gl.drawArrays(gl.POINTS, 0, count)) };
}

test('the stencil faces must agree while the test is on', () => {
  const { gl, drawError } = setUp();
  gl.stencilFuncSeparate(gl.BACK, gl.ALWAYS, 1, 0xff);
  expect(drawError()).toBe(gl.NO_ERROR);
  gl.enable(gl.STENCIL_TEST);
  expect(drawError()).toBe(gl.INVALID_OPERATION);
  gl.stencilFuncSeparate(gl.FRONT, gl.NEVER, 1, 0xfff);
  expect(drawError()).toBe(gl.NO_ERROR);
});

test.each(['out ivec4 colour; void main() { colour = ivec4(1); }', 'void main() {}'])(
  'a draw buffer needs an output of its class, unless it is masked: %s',
  (output) => {
    const { gl, drawError } = setUp(output);
    expect(drawError()).toBe(gl.INVALID_OPERATION);
    gl.colorMask(false, false, false, false);
    expect(drawError()).toBe(gl.NO_ERROR);
  },
);

test('mixed constant factors, and a reversed depth range', () => {
  const { gl, errorOf } = setUp();
  expect(errorOf(() => gl.blendFunc(gl.CONSTANT_COLOR, gl.CONSTANT_ALPHA))).toBe(gl.INVALID_OPERATION);
  expect(errorOf(() => gl.depthRange(1, 0))).toBe(gl.INVALID_OPERATION);
});

test('a capture takes only array draws that fit', () => {
  const { gl, errorOf, drawError } = setUp();
  gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, 4, gl.STATIC_DRAW);
  gl.bindBufferBase(gl.TRANSFORM_FEEDBACK_BUFFER, 0, gl.createBuffer());
  gl.bufferData(gl.TRANSFORM_FEEDBACK_BUFFER, 12, gl.STATIC_READ);
  gl.beginTransformFeedback(gl.POINTS);
  expect(errorOf(() => gl.drawElements(gl.POINTS, 1, gl.UNSIGNED_BYTE, 0))).toBe(gl.INVALID_OPERATION);
  expect([2, 2, 1, 1].map(drawError)).toEqual([gl.NO_ERROR, gl.INVALID_OPERATION, gl.NO_ERROR, gl.INVALID_OPERATION]);
});

test("a query's result appears only in a later task", async () => {
  const { gl, drawError } = setUp();
  const query = gl.createQuery()!;
  gl.beginQuery(gl.ANY_SAMPLES_PASSED, query);
  drawError();
  gl.endQuery(gl.ANY_SAMPLES_PASSED);
  gl.finish();
  expect(gl.getQueryParameter(query, gl.QUERY_RESULT_AVAILABLE)).toBe(false);
  await expect.poll(() => gl.getQueryParameter(query, gl.QUERY_RESULT_AVAILABLE)).toBe(true);
  expect(gl.getQueryParameter(query, gl.QUERY_RESULT)).toBe(1);
});
