import { createCanvas } from 'anygl/webgl';
import { expect, test } from 'vitest';
import { makeBuffer, openContext } from '../support/context';
import { bindNewVertexArray, feed } from '../support/drawing';

test('inspect gives plain data for every buffer and vertex array', () => {
  const gl = openContext();
  bindNewVertexArray(gl);
  const vertices = feed(gl, 2, 3, [1, 2, 3]);
  gl.objectLabel(gl.BUFFER, vertices, 'vertices');
  const [block] = gl.createBuffers(1);
  gl.namedBufferStorage(block, 256, gl.MAP_READ_BIT);
  gl.bindBufferBase(gl.UNIFORM_BUFFER, 1, block);
  gl.mapNamedBufferRange(block, 4, 8, gl.MAP_READ_BIT);
  const snapshot = gl.inspect();
  expect(JSON.parse(JSON.stringify(snapshot))).toEqual(snapshot);
  expect(snapshot).toMatchObject({
    buffers: [
      {
        name: vertices,
        label: 'vertices',
        size: 12,
        usage: 'STATIC_DRAW',
        flags: null,
        mapping: null,
        bytesSent: 12,
        waits: 0,
        holders: ['ARRAY_BUFFER', 'binding 2 of vertex array 1'],
      },
      {
        usage: null,
        flags: ['MAP_READ_BIT'],
        mapping: { offset: 4, length: 8, access: ['MAP_READ_BIT'] },
        holders: ['UNIFORM_BUFFER', 'UNIFORM_BUFFER 1'],
      },
    ],
    vertexArrays: [
      {
        bound: true,
        elementBuffer: null,
        attributes: [{ index: 2, enabled: true, size: 3, type: 'FLOAT', buffer: vertices, stride: 12 }],
      },
    ],
    totals: { buffers: 2, bufferBytes: 268, mappedBuffers: 1, bytesSent: 12, vertexArrays: 1 },
  });
});

test('a deleted buffer is listed until its last holder lets go', () => {
  const gl = openContext();
  const other = openContext({ share: gl });
  const buffer = makeBuffer(gl, gl.ARRAY_BUFFER, 16);
  const [texture] = gl.createTextures(gl.TEXTURE_BUFFER, 1);
  gl.textureBuffer(texture, gl.R8, buffer);
  other.bindBuffer(gl.COPY_READ_BUFFER, buffer);
  gl.deleteBuffers([buffer]);
  expect(gl.inspect().buffers).toMatchObject([
    { deleted: true, holders: ['COPY_READ_BUFFER in another context', `texture ${texture}`] },
  ]);
  gl.deleteTextures([texture]);
  other.destroy();
  expect(gl.inspect().totals).toMatchObject({ buffers: 0, bufferBytes: 0, textures: 0 });
});

test('a WebGL context has it too', () => {
  const gl = createCanvas(1, 1).getContext('webgl2');
  const buffer = gl.createBuffer();
  gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
  gl.bufferData(gl.ARRAY_BUFFER, new Uint8Array(8), gl.STREAM_DRAW);
  expect(gl.inspect().buffers).toMatchObject([{ size: 8, usage: 'STREAM_DRAW', bytesSent: 8 }]);
  gl.deleteBuffer(buffer);
  expect(gl.inspect().totals.buffers).toBe(0);
});
