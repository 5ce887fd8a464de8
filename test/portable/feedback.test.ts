import { expect, test } from 'vitest';
import { buildProgram, expectGLError, makeBuffer, openContext, readBuffer } from '../support/context';
import { bindNewVertexArray } from '../support/drawing';

const COUNTING = `
  flat out int one; flat out ivec2 two;
  void main() { one = gl_VertexID + 1; two = ivec2(10, 100) * one; gl_Position = vec4(0.0); }`;

function setUp(varyings: string[] | undefined, { separate = false, source = COUNTING } = {}) {
  const gl = openContext();
  const program = buildProgram(gl, source, null, { varyings, bufferMode: separate ? gl.SEPARATE_ATTRIBS : undefined });
  bindNewVertexArray(gl);
  gl.enable(gl.RASTERIZER_DISCARD);
  /** Binds a buffer of nines, and gives its reader. */
  function attach(index: number, words: number, range?: [number, number]) {
    const buffer = makeBuffer(gl, gl.TRANSFORM_FEEDBACK_BUFFER, new Int32Array(words).fill(9));
    if (range) gl.bindBufferRange(gl.TRANSFORM_FEEDBACK_BUFFER, index, buffer, ...range);
    else gl.bindBufferBase(gl.TRANSFORM_FEEDBACK_BUFFER, index, buffer);
    return () => readBuffer(gl, buffer, Int32Array);
  }
  function capture(mode: number, count: number) {
    gl.beginTransformFeedback(mode);
    gl.drawArrays(mode, 0, count);
    gl.endTransformFeedback();
  }
  return { gl, program, attach, capture };
}

test('interleaved outputs, with skipped components and a second buffer', () => {
  const { gl, attach, capture } = setUp(['one', 'gl_SkipComponents1', 'gl_NextBuffer', 'two']);
  const [first, second] = [attach(0, 5), attach(1, 5)];
  capture(gl.POINTS, 2);
  expect([first(), second()]).toEqual([
    [1, 9, 2, 9, 9],
    [10, 100, 20, 200, 9],
  ]);
});

test('separate outputs, into ranges', () => {
  const { gl, attach, capture } = setUp(['two', 'one'], { separate: true });
  const [first, second] = [attach(0, 6, [4, 16]), attach(1, 4, [8, 8])];
  capture(gl.POINTS, 2);
  expect([first(), second()]).toEqual([
    [9, 10, 100, 20, 200, 9],
    [9, 9, 1, 2],
  ]);
});

test('layout qualifiers place the outputs', () => {
  const source = `
    layout(xfb_buffer = 1, xfb_stride = 12, xfb_offset = 4) flat out int one;
    void main() { one = gl_VertexID + 1; gl_Position = vec4(0.0); }`;
  const { gl, attach, capture } = setUp(undefined, { source });
  const read = attach(1, 6);
  capture(gl.POINTS, 2);
  expect(read()).toEqual([9, 1, 9, 9, 2, 9]);
});

test('only whole primitives that fit are written, and the queries tell both counts', () => {
  const { gl, attach, capture } = setUp(['one']);
  const read = attach(0, 8);
  const targets = [gl.TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, gl.PRIMITIVES_GENERATED];
  const queries = gl.genQueries(2);
  for (const [i, target] of targets.entries()) gl.beginQuery(target, queries[i]);
  capture(gl.TRIANGLES, 12);
  for (const target of targets) gl.endQuery(target);
  expect(read()).toEqual([1, 2, 3, 4, 5, 6, 9, 9]);
  expect(queries.map((query) => gl.getQueryParameter(query, gl.QUERY_RESULT))).toEqual([2, 4]);
});

test('each object keeps its place while it is paused', () => {
  const { gl, attach } = setUp(['one']);
  const objects = gl.genTransformFeedbacks(2);
  const readers = objects.map((object, i) => {
    gl.bindTransformFeedback(gl.TRANSFORM_FEEDBACK, object);
    const read = attach(0, 3);
    gl.beginTransformFeedback(gl.POINTS);
    gl.drawArrays(gl.POINTS, i, 1);
    gl.pauseTransformFeedback();
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    return read;
  });
  for (const [i, object] of objects.entries()) {
    gl.bindTransformFeedback(gl.TRANSFORM_FEEDBACK, object);
    expect(gl.getParameter(gl.TRANSFORM_FEEDBACK_PAUSED)).toBe(true);
    gl.resumeTransformFeedback();
    gl.drawArrays(gl.POINTS, 4 + i, 1);
    gl.endTransformFeedback();
  }
  expect(readers.map((read) => read())).toEqual([
    [1, 5, 9],
    [2, 6, 9],
  ]);
});

test('drawTransformFeedback draws as many vertices as were captured', () => {
  const { gl, attach, capture } = setUp(['one']);
  const [object] = gl.createTransformFeedbacks(1);
  expectGLError(gl, gl.INVALID_OPERATION, () => gl.drawTransformFeedback(gl.POINTS, object));
  gl.bindTransformFeedback(gl.TRANSFORM_FEEDBACK, object);
  attach(0, 8);
  capture(gl.POINTS, 3);
  const captured = gl.getParameter(gl.TRANSFORM_FEEDBACK_BUFFER_BINDING);
  gl.bindTransformFeedback(gl.TRANSFORM_FEEDBACK, 0);
  const source = 'in int before; flat out int after; void main() { after = -before; gl_Position = vec4(0.0); }';
  buildProgram(gl, source, null, { varyings: ['after'] });
  gl.bindBuffer(gl.ARRAY_BUFFER, captured);
  gl.enableVertexAttribArray(0);
  gl.vertexAttribIPointer(0, 1, gl.INT, 0, 0);
  const read = attach(0, 7);
  gl.beginTransformFeedback(gl.POINTS);
  gl.drawTransformFeedbackInstanced(gl.POINTS, object, 2);
  gl.endTransformFeedback();
  expect(read()).toEqual([-1, -2, -3, -1, -2, -3, 9]);
});

test('named calls attach buffers without binding', () => {
  const { gl, capture } = setUp(['one']);
  const [object] = gl.createTransformFeedbacks(1);
  const buffer = makeBuffer(gl, gl.ARRAY_BUFFER, new Int32Array(3));
  gl.transformFeedbackBufferRange(object, 0, buffer, 4, 8);
  expect(gl.getTransformFeedbackIndexedParameter(object, gl.TRANSFORM_FEEDBACK_BUFFER_START, 0)).toBe(4);
  expect(gl.getParameter(gl.TRANSFORM_FEEDBACK_BUFFER_BINDING)).toBe(0);
  gl.bindTransformFeedback(gl.TRANSFORM_FEEDBACK, object);
  capture(gl.POINTS, 5);
  expect(readBuffer(gl, buffer, Int32Array)).toEqual([0, 1, 2]);
});

test('what is forbidden before and during a capture', () => {
  const { gl, program, attach } = setUp(['one']);
  const [object] = gl.genTransformFeedbacks(1);
  const forbid = (action: () => void, message?: RegExp) => expectGLError(gl, gl.INVALID_OPERATION, action, message);
  gl.bindTransformFeedback(gl.TRANSFORM_FEEDBACK, object);
  forbid(() => gl.beginTransformFeedback(gl.POINTS), /no buffer/);
  forbid(() => gl.endTransformFeedback());
  attach(0, 4);
  expectGLError(gl, gl.INVALID_ENUM, () => gl.beginTransformFeedback(gl.LINE_STRIP));
  gl.beginTransformFeedback(gl.LINES);
  forbid(() => gl.beginTransformFeedback(gl.LINES));
  forbid(() => gl.drawArrays(gl.POINTS, 0, 1), /capturing LINES/);
  forbid(() => gl.resumeTransformFeedback());
  forbid(() => gl.bindTransformFeedback(gl.TRANSFORM_FEEDBACK, 0));
  forbid(() => gl.bindBufferBase(gl.TRANSFORM_FEEDBACK_BUFFER, 0, 0));
  forbid(() => gl.deleteTransformFeedbacks([object]));
  forbid(() => gl.useProgram(0));
  forbid(() => gl.linkProgram(program));
  gl.endTransformFeedback();
  gl.deleteTransformFeedbacks([object]);
  expect(gl.getParameter(gl.TRANSFORM_FEEDBACK_BINDING)).toBe(0);
});
