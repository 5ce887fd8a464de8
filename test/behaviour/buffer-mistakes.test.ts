// Mistakes that crash or mislead on other implementations.
import { runInNewContext } from 'node:vm';
import { describe, expect, test } from 'vitest';
import { expectGLError, makeBuffer, openContext, readBuffer } from '../support/context';
import { bindNewVertexArray, feed, recorder } from '../support/drawing';

function listen(gl): string[] {
  const heard: string[] = [];
  gl.debugMessageCallback((_source, _type, _id, _severity, message) => heard.push(message));
  return heard;
}

describe('draws', () => {
  test('an element buffer replaced by a shorter one is named', () => {
    const gl = openContext();
    const record = recorder(gl, 'vec4(value)');
    feed(gl, 0, 1, [1, 2, 3]);
    makeBuffer(gl, gl.ELEMENT_ARRAY_BUFFER, Uint16Array.of(0, 1, 2));
    const short = makeBuffer(gl, gl.ELEMENT_ARRAY_BUFFER, Uint16Array.of(0));
    gl.objectLabel(gl.BUFFER, short, 'outline');
    const draw = () => record(() => gl.drawElements(gl.POINTS, 3, gl.UNSIGNED_SHORT, 0));
    expectGLError(gl, gl.INVALID_OPERATION, draw, `buffer ${short} ("outline")`);
  });

  test('vertices past their buffer read as zeros, and a message names the attribute and the buffer', () => {
    const gl = openContext();
    const record = recorder(gl, 'vec4(value)');
    const buffer = feed(gl, 0, 1, [1, 2, 3]);
    makeBuffer(gl, gl.COPY_READ_BUFFER, new Float32Array(64).fill(9));
    gl.objectLabel(gl.BUFFER, buffer, 'heights');
    const heard = listen(gl);
    expect(record(() => gl.drawArrays(gl.POINTS, 0, 6)).map(([x]) => x)).toEqual([1, 2, 3, 0, 0, 0]);
    expect(heard).toContainEqual(
      expect.stringMatching(/Attribute 0 .* needs 24 bytes of buffer \d+ \("heights"\), which has 12/),
    );
  });

  test('a mapped buffer stops draws until it is unmapped, from whichever context', () => {
    const gl = openContext();
    const other = openContext({ share: gl });
    const record = recorder(gl, 'vec4(value)');
    const buffer = feed(gl, 0, 1, [1]);
    const draw = () => record(() => gl.drawArrays(gl.POINTS, 0, 1))[0][0];
    expect(draw()).toBe(1);
    other.mapNamedBuffer(buffer, gl.WRITE_ONLY, Float32Array)[0] = 2;
    expectGLError(gl, gl.INVALID_OPERATION, draw, /mapped/);
    other.unmapNamedBuffer(buffer);
    gl.waitSync(other.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0), 0, gl.TIMEOUT_IGNORED);
    expect(draw()).toBe(2);
  });
});

describe('storage', () => {
  test('new storage reads as zeros, whatever was there before', () => {
    const gl = openContext();
    for (const usage of [gl.STATIC_DRAW, gl.STREAM_DRAW]) {
      gl.deleteBuffers([makeBuffer(gl, gl.ARRAY_BUFFER, new Uint8Array(300).fill(7), usage)]);
      const buffer = makeBuffer(gl, gl.ARRAY_BUFFER, 300, usage);
      for (const offset of [0, 100]) {
        gl.bufferSubData(gl.ARRAY_BUFFER, offset, Uint8Array.of(1));
        expect(readBuffer(gl, buffer)).toEqual(Array.from({ length: 300 }, (_, i) => Number(i === offset)));
        gl.bufferSubData(gl.ARRAY_BUFFER, 0, new Uint8Array(300).fill(7));
        gl.bufferData(gl.ARRAY_BUFFER, 300, usage);
      }
    }
  });

  test('too large a size is OUT_OF_MEMORY, and leaves the contents and the mapping', () => {
    const gl = openContext();
    const buffer = makeBuffer(gl, gl.ARRAY_BUFFER, Uint8Array.of(1, 2));
    const view = gl.mapBuffer(gl.ARRAY_BUFFER, gl.READ_WRITE);
    expectGLError(gl, gl.OUT_OF_MEMORY, () => gl.bufferData(gl.ARRAY_BUFFER, 2 ** 40, gl.STATIC_DRAW), /at most/);
    view[1] = 3;
    gl.unmapBuffer(gl.ARRAY_BUFFER);
    expect(readBuffer(gl, buffer)).toEqual([1, 3]);
  });

  test('views of any type and realm are bytes, and detached ones are empty', () => {
    const gl = openContext();
    const buffer = makeBuffer(gl, gl.ARRAY_BUFFER, 6);
    gl.bufferSubData(gl.ARRAY_BUFFER, 0, runInNewContext('Uint16Array.of(9, 0x0201).subarray(1)'));
    gl.bufferSubData(gl.ARRAY_BUFFER, 2, new DataView(Uint8Array.of(9, 3, 4, 9).buffer, 1, 2));
    gl.bufferSubData(gl.ARRAY_BUFFER, 4, Buffer.from([5, 6]));
    const gone = new ArrayBuffer(4);
    const detached = [new Float32Array(gone), new DataView(gone)];
    structuredClone(gone, { transfer: [gone] });
    for (const view of detached) gl.bufferSubData(gl.ARRAY_BUFFER, 0, view);
    expect(readBuffer(gl, buffer)).toEqual([1, 2, 3, 4, 5, 6]);
  });

  test('a value that C could not have passed is an error, and changes nothing', () => {
    const gl = openContext({ errors: 'record' });
    bindNewVertexArray(gl);
    const buffer = feed(gl, 0, 1, [1, 2]);
    const data = Float32Array.of(7);
    const calls = {
      bufferData: [gl.ARRAY_BUFFER, data, gl.STATIC_DRAW],
      namedBufferStorage: [buffer, data, 0],
      bufferSubData: [gl.ARRAY_BUFFER, 0, data],
      getNamedBufferSubData: [buffer, 0, data],
      copyNamedBufferSubData: [buffer, buffer, 0, 4, 4],
      clearBufferSubData: [gl.ARRAY_BUFFER, gl.R32F, 0, 4, gl.RED, gl.FLOAT, data],
      invalidateBufferSubData: [buffer, 0, 4],
      mapBufferRange: [gl.ARRAY_BUFFER, 0, 4, gl.MAP_READ_BIT, Float32Array],
      bindBuffer: [gl.ARRAY_BUFFER, 0],
      bindBufferRange: [gl.UNIFORM_BUFFER, 0, buffer, 0, 4],
      bindBuffersRange: [gl.UNIFORM_BUFFER, 0, [buffer], [0], [4]],
      deleteBuffers: [[buffer]],
      bindVertexArray: [0],
      bindVertexBuffer: [0, buffer, 4, 4],
      vertexAttribIPointer: [0, 1, gl.INT, 4, 4],
      vertexAttribDivisor: [0, 1],
      enableVertexAttribArray: [1],
      clientWaitSync: [gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0), 0, 0],
    };
    const before = JSON.stringify(gl.inspect());
    for (const [call, args] of Object.entries(calls)) {
      for (const position of args.keys()) {
        for (const bad of [NaN, -1, '0', '1', {}, Symbol('bad'), () => 0, -1n, true]) {
          gl[call](...args.with(position, bad));
          expect(gl.getError(), `${call}, argument ${position}: ${String(bad)}`).not.toBe(gl.NO_ERROR);
        }
      }
    }
    expect(JSON.stringify(gl.inspect())).toBe(before);
    expect(readBuffer(gl, buffer, Float32Array)).toEqual([1, 2]);
  });

  test('64-bit shader inputs are refused by name', () => {
    const gl = openContext();
    bindNewVertexArray(gl);
    expectGLError(gl, gl.INVALID_OPERATION, () => gl.vertexAttribLPointer(0, 1, gl.DOUBLE, 0, 0), /64-bit/);
  });

  test('a debug callback that makes a faulty call is not called again for it', () => {
    const gl = openContext({ errors: 'record' });
    const users: unknown[] = [];
    gl.debugMessageCallback((...message) => {
      users.push(message[5]);
      gl.bindBuffer(0, 0);
    }, 'mine');
    gl.bindBuffer(0, 0);
    expect(users).toEqual(['mine']);
  });
});

test('an array in the wrong place is called what it is', () => {
  const gl = openContext();
  expect(() => gl.bindBuffer(gl.ARRAY_BUFFER, gl.genBuffers(1))).toThrow(/is a plain array/);
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.genBuffers(1)[0]);
  expect(() => gl.bufferData(gl.ARRAY_BUFFER, 4, new Float32Array(1))).toThrow(/a typed array/);
});
