import { describe, expect, test } from 'vitest';
import {
  buildProgram,
  drawFullScreen,
  FULL_SCREEN_VERTEX,
  expectGLError,
  expectPixel,
  makeBuffer,
  openContext,
} from '../support/context';
import { bindNewVertexArray, feed, GREEN, painter, recorder } from '../support/drawing';

const TENS = [0, 10, 20, 30, 40, 50, 60, 70];

/** Each vertex is recorded as its value, its instanced value, its gl_VertexID and its gl_InstanceID. */
function setUp(expression = 'vec4(value, each, gl_VertexID, gl_InstanceID)') {
  const gl = openContext();
  const record = recorder(gl, expression, 'layout(location = 1) in float each;');
  feed(gl, 0, 1, TENS);
  feed(gl, 1, 1, [100, 200, 300, 400]);
  gl.vertexAttribDivisor(1, 1);
  const values = (draw, primitive?) => record(draw, primitive).map(([value]) => value);
  return { gl, record, values };
}

describe('direct draws', () => {
  test('an array draw starts at its first vertex', () => {
    const { gl, record } = setUp();
    expect(record(() => gl.drawArrays(gl.POINTS, 2, 2))).toEqual([
      [20, 100, 2, 0],
      [30, 100, 3, 0],
    ]);
  });

  test('the base instance moves instanced attributes, and not gl_InstanceID', () => {
    const { gl, record } = setUp();
    expect(record(() => gl.drawArraysInstancedBaseInstance(gl.POINTS, 1, 1, 2, 2))).toEqual([
      [10, 300, 1, 0],
      [10, 400, 1, 1],
    ]);
  });

  test('a divisor divides the instance, and not the base instance', () => {
    const { gl, record } = setUp();
    gl.vertexAttribDivisor(1, 2);
    const seen = record(() => gl.drawArraysInstancedBaseInstance(gl.POINTS, 0, 1, 5, 1));
    expect(seen.map(([, each]) => each)).toEqual([200, 200, 300, 300, 400]);
  });

  test.each([
    ['UNSIGNED_BYTE', Uint8Array],
    ['UNSIGNED_SHORT', Uint16Array],
    ['UNSIGNED_INT', Uint32Array],
  ])('%s indices are read from an offset', (type, View) => {
    const { gl, values } = setUp();
    makeBuffer(gl, gl.ELEMENT_ARRAY_BUFFER, View.of(0, 7, 3, 3, 1));
    expect(values(() => gl.drawElements(gl.POINTS, 4, gl[type], View.BYTES_PER_ELEMENT))).toEqual([70, 30, 30, 10]);
    expect(values(() => gl.drawRangeElements(gl.POINTS, 0, 7, 2, gl[type], 0))).toEqual([0, 70]);
  });

  test('the base vertex, which may be negative, is added to indices and to gl_VertexID', () => {
    const { gl, record } = setUp();
    makeBuffer(gl, gl.ELEMENT_ARRAY_BUFFER, Uint16Array.of(5, 3));
    expect(record(() => gl.drawElementsBaseVertex(gl.POINTS, 2, gl.UNSIGNED_SHORT, 0, -3))).toEqual([
      [20, 100, 2, 0],
      [0, 100, 0, 0],
    ]);
    expect(
      record(() => gl.drawElementsInstancedBaseVertexBaseInstance(gl.POINTS, 1, gl.UNSIGNED_SHORT, 0, 2, 1, 1)),
    ).toEqual([
      [60, 200, 6, 0],
      [60, 300, 6, 1],
    ]);
  });

  test('multi draws number their draws', () => {
    const { gl, record } = setUp('vec4(value, gl_DrawID, gl_BaseVertex, gl_BaseInstance)');
    expect(record(() => gl.multiDrawArrays(gl.POINTS, [4, 1], [1, 2]))).toEqual([
      [40, 0, 0, 0],
      [10, 1, 0, 0],
      [20, 1, 0, 0],
    ]);
    makeBuffer(gl, gl.ELEMENT_ARRAY_BUFFER, Uint16Array.of(1, 2, 3));
    expect(record(() => gl.multiDrawElementsBaseVertex(gl.POINTS, [1, 1], gl.UNSIGNED_SHORT, [4, 0], [2, 3]))).toEqual([
      [50, 0, 2, 0],
      [40, 1, 3, 0],
    ]);
  });

  test.each([
    ['LINES', 'LINES', [0, 10, 20, 30]],
    ['LINE_STRIP', 'LINES', [0, 10, 10, 20, 20, 30, 30, 40]],
    ['LINE_LOOP', 'LINES', [0, 10, 10, 20, 20, 30, 30, 40, 40, 0]],
    ['TRIANGLES', 'TRIANGLES', [0, 10, 20]],
    ['TRIANGLE_STRIP', 'TRIANGLES', [0, 10, 20, 20, 10, 30, 20, 30, 40]],
    ['TRIANGLE_FAN', 'TRIANGLES', [0, 10, 20, 0, 20, 30, 0, 30, 40]],
  ])('five vertices as %s', (mode, primitive, expected) => {
    const { gl, values } = setUp();
    expect(values(() => gl.drawArrays(gl[mode], 0, 5), gl[primitive])).toEqual(expected);
  });
});

describe('primitive restart', () => {
  test('a chosen index is compared before the base vertex is added', () => {
    const { gl, values } = setUp();
    makeBuffer(gl, gl.ELEMENT_ARRAY_BUFFER, Uint16Array.of(0, 1, 2, 3, 4, 5));
    gl.enable(gl.PRIMITIVE_RESTART);
    gl.primitiveRestartIndex(2);
    expect(values(() => gl.drawElementsBaseVertex(gl.LINE_STRIP, 6, gl.UNSIGNED_SHORT, 0, 1), gl.LINES)).toEqual([
      10, 20, 40, 50, 50, 60,
    ]);
    expect(values(() => gl.drawArrays(gl.POINTS, 1, 3))).toEqual([10, 20, 30]);
  });

  test.each([
    ['UNSIGNED_BYTE', Uint8Array],
    ['UNSIGNED_SHORT', Uint16Array],
    ['UNSIGNED_INT', Uint32Array],
  ])('the fixed index is the largest %s, and closes each loop', (type, View) => {
    const { gl, values } = setUp();
    makeBuffer(gl, gl.ELEMENT_ARRAY_BUFFER, View.of(0, 1, 2, -1, 4, 5, 6));
    gl.enable(gl.PRIMITIVE_RESTART_FIXED_INDEX);
    expect(values(() => gl.drawElements(gl.LINE_LOOP, 7, gl[type], 0), gl.LINES)).toEqual([
      0, 10, 10, 20, 20, 0, 40, 50, 50, 60, 60, 40,
    ]);
  });

  test('it drops an unfinished triangle', () => {
    const { gl, values } = setUp();
    makeBuffer(gl, gl.ELEMENT_ARRAY_BUFFER, Uint8Array.of(0, 1, 255, 2, 3, 4, 5));
    gl.enable(gl.PRIMITIVE_RESTART_FIXED_INDEX);
    expect(values(() => gl.drawElements(gl.TRIANGLES, 7, gl.UNSIGNED_BYTE, 0), gl.TRIANGLES)).toEqual([20, 30, 40]);
  });
});

describe('indirect draws', () => {
  const PARAMETERS = 'vec4(value, each, gl_DrawID, gl_BaseInstance)';

  test('array commands are read at an offset, with a stride', () => {
    const { gl, record } = setUp(PARAMETERS);
    makeBuffer(gl, gl.DRAW_INDIRECT_BUFFER, Uint32Array.of(9, 1, 1, 3, 0, 9, 1, 2, 5, 1));
    expect(record(() => gl.drawArraysIndirect(gl.POINTS, 4))).toEqual([[30, 100, 0, 0]]);
    expect(record(() => gl.multiDrawArraysIndirect(gl.POINTS, 4, 2, 20))).toEqual([
      [30, 100, 0, 0],
      [50, 200, 1, 1],
      [50, 300, 1, 1],
    ]);
  });

  test('the first index of an indexed command counts indices', () => {
    const { gl, record } = setUp(PARAMETERS);
    makeBuffer(gl, gl.ELEMENT_ARRAY_BUFFER, Uint16Array.of(7, 6, 5, 4));
    makeBuffer(gl, gl.DRAW_INDIRECT_BUFFER, Int32Array.of(2, 1, 2, -1, 3));
    expect(record(() => gl.drawElementsIndirect(gl.POINTS, gl.UNSIGNED_SHORT, 0))).toEqual([
      [40, 400, 0, 3],
      [30, 400, 0, 3],
    ]);
  });

  test('the parameter buffer gives the count, up to the most that was asked for', () => {
    const { gl, values } = setUp(PARAMETERS);
    makeBuffer(gl, gl.DRAW_INDIRECT_BUFFER, Uint32Array.of(1, 1, 1, 0, 1, 1, 2, 0, 1, 1, 3, 0));
    makeBuffer(gl, gl.PARAMETER_BUFFER, Uint32Array.of(1, 50));
    expect(values(() => gl.multiDrawArraysIndirectCount(gl.POINTS, 0, 0, 3, 0))).toEqual([10]);
    expect(values(() => gl.multiDrawArraysIndirectCount(gl.POINTS, 0, 4, 2, 0))).toEqual([10, 20]);
  });

  test('commands must be aligned, and lie in a bound buffer', () => {
    const { gl } = setUp();
    expectGLError(gl, gl.INVALID_OPERATION, () => gl.drawArraysIndirect(gl.POINTS, 0), /DRAW_INDIRECT_BUFFER/);
    makeBuffer(gl, gl.DRAW_INDIRECT_BUFFER, new Uint32Array(8));
    expectGLError(gl, gl.INVALID_VALUE, () => gl.drawArraysIndirect(gl.POINTS, 2));
    expectGLError(gl, gl.INVALID_VALUE, () => gl.multiDrawArraysIndirect(gl.POINTS, 0, 1, 18));
    expectGLError(gl, gl.INVALID_OPERATION, () => gl.drawArraysIndirect(gl.POINTS, 20), /has only 32/);
    expectGLError(gl, gl.INVALID_OPERATION, () => gl.multiDrawArraysIndirect(gl.POINTS, 0, 3, 0));
    expectGLError(
      gl,
      gl.INVALID_OPERATION,
      () => gl.drawElementsIndirect(gl.POINTS, gl.UNSIGNED_INT, 0),
      /no element buffer/,
    );
    expectGLError(
      gl,
      gl.INVALID_OPERATION,
      () => gl.multiDrawArraysIndirectCount(gl.POINTS, 0, 0, 1, 0),
      /PARAMETER_BUFFER/,
    );
  });
});

describe('rejected draws', () => {
  test('bad arguments', () => {
    const { gl } = setUp();
    makeBuffer(gl, gl.ELEMENT_ARRAY_BUFFER, new Uint16Array(4));
    expectGLError(gl, gl.INVALID_ENUM, () => gl.drawArrays(99, 0, 1));
    expectGLError(gl, gl.INVALID_ENUM, () => gl.drawArrays(gl.QUADS, 0, 4), /compatibility/);
    expectGLError(gl, gl.INVALID_VALUE, () => gl.drawArrays(gl.POINTS, 0, -1));
    expectGLError(gl, gl.INVALID_VALUE, () => gl.drawArraysInstanced(gl.POINTS, 0, 1, -1));
    expectGLError(gl, gl.INVALID_ENUM, () => gl.drawElements(gl.POINTS, 1, gl.FLOAT, 0));
    expectGLError(gl, gl.INVALID_VALUE, () => gl.drawRangeElements(gl.POINTS, 2, 1, 1, gl.UNSIGNED_SHORT, 0));
  });

  test('a multi draw with one bad count draws nothing', () => {
    const { gl, values } = setUp();
    expect(
      values(() => expectGLError(gl, gl.INVALID_VALUE, () => gl.multiDrawArrays(gl.POINTS, [0, 0], [1, -1]))),
    ).toEqual([]);
  });

  test('the core profile needs a vertex array', () => {
    const { gl } = setUp();
    gl.bindVertexArray(0);
    expectGLError(gl, gl.INVALID_OPERATION, () => gl.drawArrays(gl.POINTS, 0, 1));
  });

  test('an incomplete framebuffer stops draws until it is unbound', () => {
    const gl = openContext();
    const { cover } = painter(gl);
    gl.bindFramebuffer(gl.FRAMEBUFFER, gl.genFramebuffers(1)[0]);
    expectGLError(gl, gl.INVALID_FRAMEBUFFER_OPERATION, cover);
    expectGLError(gl, gl.INVALID_FRAMEBUFFER_OPERATION, cover);
    gl.bindFramebuffer(gl.FRAMEBUFFER, 0);
    cover(GREEN);
    expectPixel(gl, 0, 0, GREEN);
  });

  test('a dispatch needs a compute shader', () => {
    const gl = openContext();
    bindNewVertexArray(gl);
    buildProgram(gl, 'void main() { gl_Position = vec4(0.0); }', null);
    expectGLError(gl, gl.INVALID_OPERATION, () => gl.dispatchCompute(1, 1, 1));
  });
});

test('after textureBarrier, a draw reads what the last one wrote to its own target', () => {
  const gl = openContext();
  const [[texture], [framebuffer]] = [gl.createTextures(gl.TEXTURE_2D, 1), gl.createFramebuffers(1)];
  gl.textureStorage2D(texture, 1, gl.RGBA8, 16, 16);
  gl.namedFramebufferTexture(framebuffer, gl.COLOR_ATTACHMENT0, texture, 0);
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  gl.bindTextureUnit(0, texture);
  gl.clear(gl.COLOR_BUFFER_BIT);
  buildProgram(
    gl,
    FULL_SCREEN_VERTEX,
    `uniform sampler2D own; out vec4 colour;
     void main() { colour = 2.0 * texelFetch(own, ivec2(gl_FragCoord.xy), 0) + vec4(1, 2, 3, 4) / 255.0; }`,
  );
  for (let pass = 0; pass < 4; pass++) {
    gl.textureBarrier();
    drawFullScreen(gl);
  }
  expectPixel(gl, 5, 9, [15, 30, 45, 60], 0);
});
