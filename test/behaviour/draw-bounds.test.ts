// Where OpenGL leaves a draw undefined, it is rejected or stays inside its own buffers.
import { describe, expect, test } from 'vitest';
import {
  buildCompute,
  buildProgram,
  expectGLError,
  expectPixel,
  makeBuffer,
  openContext,
  target,
} from '../support/context';
import { feed, GREEN, painter, recorder } from '../support/drawing';

/** The vertex buffer holds 1, 2 and 3, between buffers that are full of other numbers. */
function setUp(options = {}) {
  const gl = openContext(options);
  const record = recorder(gl, 'vec4(value)');
  const fence = () => makeBuffer(gl, gl.COPY_READ_BUFFER, new Float32Array(4096).fill(666));
  fence();
  gl.objectLabel(gl.BUFFER, feed(gl, 0, 1, [1, 2, 3]), 'corners');
  fence();
  const messages: string[] = [];
  gl.debugMessageCallback(
    (_source, type, _id, _severity, text) => type === gl.DEBUG_TYPE_UNDEFINED_BEHAVIOR && messages.push(text),
  );
  return { gl, messages, values: (draw: () => void) => record(draw).map(([value]) => value) };
}

/** A driver may wrap a vertex's address at 4 GB, and so find the buffer's own numbers. */
const FAR = target === 'software' ? 0 : expect.toBeOneOf([0, 1, 2, 3]);

describe('vertices past their buffer read as zeros', () => {
  test('in an array draw, with a message that names the attribute and the buffer', () => {
    const { gl, values, messages } = setUp();
    expect(values(() => gl.drawArrays(gl.POINTS, 0, 3))).toEqual([1, 2, 3]);
    expect(messages).toEqual([]);
    expect(values(() => gl.drawArrays(gl.POINTS, 0, 6))).toEqual([1, 2, 3, 0, 0, 0]);
    expect(messages).toEqual([expect.stringMatching(/Attribute 0 .* 24 bytes .*"corners"/)]);
    expect(values(() => gl.drawArrays(gl.POINTS, 2 ** 30, 2))).toEqual([FAR, FAR]);
  });

  test('by any index or base vertex', () => {
    const { gl, values } = setUp();
    makeBuffer(gl, gl.ELEMENT_ARRAY_BUFFER, Uint32Array.of(1, 3, 17, 2 ** 30, 2 ** 31, 2 ** 32 - 2));
    expect(values(() => gl.drawElements(gl.POINTS, 6, gl.UNSIGNED_INT, 0))).toEqual([2, 0, 0, FAR, FAR, FAR]);
    expect(values(() => gl.drawElementsBaseVertex(gl.POINTS, 2, gl.UNSIGNED_INT, 0, -3))).toEqual([0, 1]);
  });

  test('by any instance', () => {
    const { gl, values, messages } = setUp();
    gl.vertexAttribDivisor(0, 1);
    expect(values(() => gl.drawArraysInstancedBaseInstance(gl.POINTS, 0, 1, 3, 2))).toEqual([3, 0, 0]);
    expect(values(() => gl.drawArraysInstancedBaseInstance(gl.POINTS, 0, 1, 1, 2 ** 30))).toEqual([FAR]);
    makeBuffer(gl, gl.ELEMENT_ARRAY_BUFFER, Uint8Array.of(0));
    expect(values(() => gl.drawElementsInstanced(gl.POINTS, 1, gl.UNSIGNED_BYTE, 0, 4))).toEqual([1, 2, 3, 0]);
    expect(messages).toHaveLength(3);
  });

  test('by any offset, and after the buffer shrinks', () => {
    const { gl, values } = setUp();
    const draw = () => gl.drawArrays(gl.POINTS, 0, 2);
    gl.bufferData(gl.ARRAY_BUFFER, Float32Array.of(5), gl.STATIC_DRAW);
    expect(values(draw)).toEqual([5, 0]);
    for (const offset of [64, 2 ** 32, 2 ** 40]) {
      gl.vertexAttribPointer(0, 1, gl.FLOAT, false, 0, offset);
      expect(values(draw), `offset ${offset}`).toEqual([0, 0]);
    }
  });

  test('in indirect commands', () => {
    const { gl, values } = setUp();
    makeBuffer(gl, gl.DRAW_INDIRECT_BUFFER, Uint32Array.of(3, 1, 2, 0, 2, 1, 2 ** 30, 2 ** 32 - 1));
    expect(values(() => gl.multiDrawArraysIndirect(gl.POINTS, 0, 2, 0))).toEqual([3, 0, 0, FAR, FAR]);
  });
});

test("an indirect command's indices stay in the element buffer", () => {
  const { gl, values } = setUp();
  makeBuffer(gl, gl.ELEMENT_ARRAY_BUFFER, Uint32Array.of(1, 1));
  makeBuffer(gl, gl.COPY_READ_BUFFER, new Uint32Array(4096).fill(2));
  makeBuffer(
    gl,
    gl.DRAW_INDIRECT_BUFFER,
    Uint32Array.of(200, 1, 1, 0, 0, 3, 1, 2 ** 30 + 20, 0, 0, 3, 1, 2 ** 32 - 1, 0, 0),
  );
  // Missing indices may be dropped, or read as 0.
  const seen = values(() => gl.multiDrawElementsIndirect(gl.POINTS, gl.UNSIGNED_INT, 0, 3, 0));
  expect(seen.filter((value) => value > 2)).toEqual([]);
});

test('indices must lie in an element buffer, aligned', () => {
  const { gl } = setUp();
  const draw = (count: number, offset: number) => () => gl.drawElements(gl.POINTS, count, gl.UNSIGNED_SHORT, offset);
  expectGLError(gl, gl.INVALID_OPERATION, draw(1, 0), /vertex array 1 has no element buffer/);
  makeBuffer(gl, gl.ELEMENT_ARRAY_BUFFER, new Uint16Array(3));
  draw(3, 0)();
  gl.objectLabel(gl.BUFFER, makeBuffer(gl, gl.ELEMENT_ARRAY_BUFFER, new Uint16Array(1)), 'other');
  expectGLError(gl, gl.INVALID_OPERATION, draw(3, 0), /need 6 bytes, but the element buffer, .*"other".* has 2/);
  expectGLError(gl, gl.INVALID_OPERATION, draw(1, 2 ** 32));
  expectGLError(gl, gl.INVALID_OPERATION, draw(0, 1), /multiple/);
  expectGLError(gl, gl.INVALID_OPERATION, () => gl.drawArrays(gl.POINTS, 2 ** 31 - 1, 2));
});

test('a draw from a mapped buffer is rejected until it is unmapped', () => {
  const { gl, values } = setUp();
  gl.drawArrays(gl.POINTS, 0, 1);
  gl.mapBuffer(gl.ARRAY_BUFFER, gl.READ_WRITE, Float32Array)[0] = 7;
  expectGLError(gl, gl.INVALID_OPERATION, () => gl.drawArrays(gl.POINTS, 0, 1), /"corners".* mapped/);
  gl.unmapBuffer(gl.ARRAY_BUFFER);
  expect(values(() => gl.drawArrays(gl.POINTS, 0, 1))).toEqual([7]);
});

test('geometry that is not finite is harmless', () => {
  const gl = openContext();
  const { clipSpace, cover } = painter(gl);
  const odd = [NaN, Infinity, -Infinity, 3e38, -3e38, 1e-40, 0, 1];
  const coordinates = Array.from({ length: 4 * 600 }, (_, i) => odd[(Math.imul(i, 0x9e3779b1) >>> 13) % odd.length]);
  gl.pointSize(Infinity);
  gl.lineWidth(1e9);
  for (const mode of [gl.POINTS, gl.LINE_STRIP, gl.TRIANGLE_STRIP]) clipSpace(mode, coordinates);
  cover(GREEN);
  expectPixel(gl, 8, 8, GREEN);
});

describe('client memory', () => {
  function withClientArray(view: ArrayBufferView) {
    const made = setUp({ profile: 'compatibility' });
    const { gl } = made;
    gl.bindVertexArray(0);
    gl.bindBuffer(gl.ARRAY_BUFFER, 0);
    gl.enableVertexAttribArray(0);
    gl.vertexAttribPointer(0, 1, gl.FLOAT, false, 0, view);
    return made;
  }

  test('vertices past the view read as zeros, with a message', () => {
    const { gl, values, messages } = withClientArray(Float32Array.of(666, 1, 2, 666).subarray(1, 3));
    expect(values(() => gl.drawArrays(gl.POINTS, 1, 3))).toEqual([2, 0, 0]);
    expect(messages).toEqual([expect.stringMatching(/Attribute 0 needs 16 bytes of client memory, and has 8/)]);
    expect(values(() => gl.drawElements(gl.POINTS, 3, gl.UNSIGNED_INT, Uint32Array.of(0, 2, 2 ** 31)))).toEqual([
      1,
      0,
      FAR,
    ]);
  });

  test('a view that has been detached since is empty', () => {
    const view = Float32Array.of(1, 2);
    const { gl, values } = withClientArray(view);
    expect(values(() => gl.drawArrays(gl.POINTS, 0, 2))).toEqual([1, 2]);
    structuredClone(view.buffer, { transfer: [view.buffer] });
    expect(values(() => gl.drawArrays(gl.POINTS, 0, 2))).toEqual([0, 0]);
  });

  test('indices past their view are rejected, as are draws whose range is unknown', () => {
    const { gl } = withClientArray(new Float32Array(4));
    expectGLError(
      gl,
      gl.INVALID_OPERATION,
      () => gl.drawElements(gl.POINTS, 3, gl.UNSIGNED_SHORT, new Uint16Array(2)),
      /need 6 bytes/,
    );
    makeBuffer(gl, gl.DRAW_INDIRECT_BUFFER, new Uint32Array(4));
    expectGLError(gl, gl.INVALID_OPERATION, () => gl.drawArraysIndirect(gl.POINTS, 0), /client memory/);
  });
});

test('a draw with no vertex shader, or with an array of the wrong class, sends a debug message', () => {
  const { gl, messages } = setUp();
  gl.useProgram(0);
  gl.drawArrays(gl.POINTS, 0, 1);
  buildProgram(gl, 'layout(location = 0) in int n; void main() { gl_Position = vec4(n); }', 'void main() {}');
  gl.drawArrays(gl.POINTS, 0, 1);
  expect(messages).toEqual([
    expect.stringMatching(/no program with a vertex shader/),
    expect.stringMatching(/attribute 0 as int, but its array is float/),
  ]);
});

test.runIf(target === 'software')('an indirect draw that waits for its commands says so', () => {
  const { gl } = setUp({ threads: 1 });
  const [drawing, messages] = [gl.getParameter(gl.CURRENT_PROGRAM), [] as string[]];
  const listen = (_source, _type, _id, _severity, text) => messages.push(text);
  gl.debugMessageCallback(listen);
  expect(gl.getPointer(gl.DEBUG_CALLBACK_FUNCTION)).toBe(listen);
  gl.bindBufferBase(gl.SHADER_STORAGE_BUFFER, 0, makeBuffer(gl, gl.DRAW_INDIRECT_BUFFER, 16));
  buildCompute(gl, 'layout(local_size_x = 64) in; buffer B { uint count; }; void main() { count = 1u; }');
  gl.dispatchCompute(10000, 1, 1);
  gl.useProgram(drawing);
  gl.drawArraysIndirect(gl.POINTS, 0);
  expect(messages).toEqual([expect.stringMatching(/indirect draw had to wait/)]);
});
