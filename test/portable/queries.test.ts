import { expect, test } from 'vitest';
import { expectGLError, expectPixel, makeBuffer, openContext, readBuffer } from '../support/context';
import { EMPTY, GREEN, painter, RED, WHITE } from '../support/drawing';

function setUp(options = {}) {
  const gl = openContext();
  function run(target: number, work: () => void) {
    const [query] = gl.genQueries(1);
    gl.beginQuery(target, query);
    work();
    gl.endQuery(target);
    return query;
  }
  const count = (target: number, work: () => void) => gl.getQueryParameter(run(target, work), gl.QUERY_RESULT);
  return { gl, run, count, ...painter(gl, options) };
}

test('samples are counted after discard, the scissor and the depth test, and clears are not', () => {
  const { gl, cover, count } = setUp({ fragmentExtra: 'if (gl_FragCoord.x < 1.0) discard;' });
  gl.enable(gl.DEPTH_TEST);
  gl.enable(gl.SCISSOR_TEST);
  gl.scissor(0, 0, 5, 3);
  const samples = count(gl.SAMPLES_PASSED, () => {
    gl.clear(gl.DEPTH_BUFFER_BIT | gl.COLOR_BUFFER_BIT);
    for (const z of [0, 0.5, -0.5]) cover(WHITE, z);
  });
  expect(samples).toBe(24);
  expect(count(gl.ANY_SAMPLES_PASSED, () => cover(WHITE, 0.9))).toBe(0);
  expect(count(gl.ANY_SAMPLES_PASSED, () => cover(WHITE, -0.9))).toBe(1);
});

test('samples are counted when nothing is written', () => {
  const { gl, cover, count } = setUp();
  gl.colorMask(false, false, false, false);
  expect(count(gl.SAMPLES_PASSED, cover)).toBe(256);
});

test('generated primitives include those that are culled', () => {
  const { gl, clipSpace, count } = setUp();
  expect(count(gl.PRIMITIVES_GENERATED, () => clipSpace(gl.TRIANGLE_STRIP, Array(4 * 7).fill(1)))).toBe(5);
  expect(count(gl.PRIMITIVES_GENERATED, () => gl.drawArraysInstanced(gl.LINES, 0, 5, 3))).toBe(6);
});

test('a query starts from zero each time, and polling it ends', () => {
  const { gl, cover, run } = setUp();
  const query = run(gl.SAMPLES_PASSED, () => (cover(), cover()));
  gl.beginQuery(gl.SAMPLES_PASSED, query);
  expect(gl.getQuery(gl.SAMPLES_PASSED, gl.CURRENT_QUERY)).toBe(query);
  cover();
  gl.endQuery(gl.SAMPLES_PASSED);
  while (!gl.getQueryParameter(query, gl.QUERY_RESULT_AVAILABLE));
  expect(gl.getQueryParameter(query, gl.QUERY_RESULT)).toBe(256);
});

test('timestamps run forward, and enclose the elapsed time', () => {
  const { gl, cover, count } = setUp();
  const [before, after] = gl.genQueries(2);
  gl.queryCounter(before, gl.TIMESTAMP);
  const elapsed = count(gl.TIME_ELAPSED, cover);
  gl.queryCounter(after, gl.TIMESTAMP);
  const span = gl.getQueryParameter(after, gl.QUERY_RESULT) - gl.getQueryParameter(before, gl.QUERY_RESULT);
  expect(span).toBeGreaterThan(0);
  expect(span).toBeGreaterThanOrEqual(elapsed);
});

test('results go to a buffer in each width', () => {
  const { gl, cover, run } = setUp();
  const query = run(gl.SAMPLES_PASSED, cover);
  const buffer = makeBuffer(gl, gl.QUERY_BUFFER, new Uint32Array(6).fill(7));
  gl.getQueryObjectui64v(query, gl.QUERY_RESULT, 0);
  gl.getQueryObjectuiv(query, gl.QUERY_RESULT_AVAILABLE, 8);
  gl.getQueryBufferObjectiv(query, buffer, gl.QUERY_TARGET, 16);
  expect(readBuffer(gl, buffer, Uint32Array)).toEqual([256, 0, 1, 7, gl.SAMPLES_PASSED, 7]);
  expectGLError(gl, gl.INVALID_OPERATION, () => gl.getQueryBufferObjectui64v(query, buffer, gl.QUERY_RESULT, 20));
});

test.each([
  ['QUERY_WAIT', true, GREEN],
  ['QUERY_WAIT', false, EMPTY],
  ['QUERY_WAIT_INVERTED', true, EMPTY],
  ['QUERY_BY_REGION_WAIT_INVERTED', false, GREEN],
])('conditional rendering by %s, when samples passed is %s', (mode, passes, expected) => {
  const { gl, cover, run } = setUp();
  const query = run(gl.SAMPLES_PASSED, () => passes && cover(EMPTY));
  gl.beginConditionalRender(query, gl[mode]);
  gl.clearColor(0, 1, 0, 1);
  gl.clear(gl.COLOR_BUFFER_BIT);
  cover(GREEN);
  gl.endConditionalRender();
  expectPixel(gl, 0, 0, expected);
  cover(RED);
  expectPixel(gl, 0, 0, RED);
});

test('the rules of query objects', () => {
  const { gl } = setUp();
  const [first, second] = gl.genQueries(2);
  expect(gl.isQuery(first)).toBe(false);
  expectGLError(gl, gl.INVALID_OPERATION, () => gl.getQueryParameter(first, gl.QUERY_RESULT));
  expectGLError(gl, gl.INVALID_OPERATION, () => gl.beginQuery(gl.SAMPLES_PASSED, 99));
  expectGLError(gl, gl.INVALID_OPERATION, () => gl.endQuery(gl.SAMPLES_PASSED));
  expectGLError(gl, gl.INVALID_ENUM, () => gl.beginQuery(gl.TIMESTAMP, first));
  gl.beginQuery(gl.SAMPLES_PASSED, first);
  expect(gl.isQuery(first)).toBe(true);
  expectGLError(gl, gl.INVALID_OPERATION, () => gl.beginQuery(gl.ANY_SAMPLES_PASSED, second));
  expectGLError(gl, gl.INVALID_OPERATION, () => gl.getQueryParameter(first, gl.QUERY_RESULT), /still active/);
  gl.endQuery(gl.SAMPLES_PASSED);
  expectGLError(gl, gl.INVALID_OPERATION, () => gl.beginQuery(gl.TIME_ELAPSED, first));
  expectGLError(gl, gl.INVALID_OPERATION, () => gl.endConditionalRender());
  gl.beginQuery(gl.SAMPLES_PASSED, first);
  gl.deleteQueries([first]);
  expect([gl.isQuery(first), gl.getQuery(gl.SAMPLES_PASSED, gl.CURRENT_QUERY)]).toEqual([false, 0]);
});
