import { PNG } from 'pngjs';
import { describe, expect, test } from 'vitest';
import { expectGLError, openContext } from '../support/context';
import { bindNewTexture, clearTo, drawSampled, GREEN, RED, storedTexture } from '../support/images';

describe('PNG output', () => {
  function redOverGreen() {
    const gl = openContext({ width: 1, height: 3 });
    clearTo(gl, 1, 0, 0, 1);
    gl.enable(gl.SCISSOR_TEST);
    gl.scissor(0, 0, 1, 1);
    clearTo(gl, 0, 1, 0, 1);
    gl.disable(gl.SCISSOR_TEST);
    return gl;
  }
  const decoded = (file: Uint8Array) => [...PNG.sync.read(Buffer.from(file)).data];

  test('it has the top row first, whatever is bound or set', () => {
    const gl = redOverGreen();
    gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffers(1)[0]);
    gl.bindBuffer(gl.PIXEL_PACK_BUFFER, gl.createBuffers(1)[0]);
    gl.pixelStorei(gl.PACK_SKIP_ROWS, 5);
    expect(decoded(gl.toPNG())).toEqual([...RED, ...RED, ...GREEN]);
  });

  test('the async form shows the picture as it was at the call', async () => {
    const gl = redOverGreen();
    const file = gl.toPNGAsync();
    clearTo(gl, 0, 0, 0, 0);
    expect(decoded(await file)).toEqual([...RED, ...RED, ...GREEN]);
  });
});

test('an array that is too small is refused, and nothing is written', () => {
  const gl = openContext();
  const bytes = new Uint8Array(12).fill(7);
  expectGLError(
    gl,
    gl.INVALID_OPERATION,
    () => gl.readPixels(0, 0, 2, 2, gl.RGBA, gl.UNSIGNED_BYTE, bytes),
    /16 bytes.*12/,
  );
  expect(new Set(bytes)).toEqual(new Set([7]));
  const upload = () => gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGB8, 2, 2, 0, gl.RGB, gl.UNSIGNED_BYTE, bytes);
  expectGLError(gl, gl.INVALID_OPERATION, upload, /alignment of 4 need 14 bytes/);
});

test('what compressed textures cannot do is named', () => {
  const gl = openContext();
  const texture = bindNewTexture(gl);
  const compress = () =>
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.COMPRESSED_RGB8_ETC2, 4, 4, 0, gl.RGB, gl.FLOAT, new Float32Array(48));
  expectGLError(gl, gl.INVALID_OPERATION, compress, /only compressed blocks/);
  gl.textureStorage2D(texture, 1, gl.COMPRESSED_RED_RGTC1, 4, 4);
  const [name] = gl.genTextures(1);
  const view = () => gl.textureView(name, gl.TEXTURE_2D, texture, gl.COMPRESSED_SIGNED_RED_RGTC1, 0, 1, 0, 1);
  expectGLError(gl, gl.INVALID_OPERATION, view, /leaves out views that change the sign/);
});

test('conversions that are left out are named', () => {
  const gl = openContext({ profile: 'compatibility' });
  const bytes = new Uint8Array(4);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.LUMINANCE, 1, 1, 0, gl.RGBA, gl.UNSIGNED_BYTE, Uint8Array.of(9, 8, 7, 6));
  expectGLError(
    gl,
    gl.INVALID_OPERATION,
    () => gl.readPixels(0, 0, 1, 1, gl.LUMINANCE, gl.UNSIGNED_BYTE, bytes),
    /leaves out/,
  );
  expectGLError(
    gl,
    gl.INVALID_OPERATION,
    () => gl.getTexImage(gl.TEXTURE_2D, 0, gl.RGBA, gl.UNSIGNED_BYTE, bytes),
    /leaves out/,
  );
  gl.getTexImage(gl.TEXTURE_2D, 0, gl.LUMINANCE, gl.UNSIGNED_BYTE, bytes);
  expect([...bytes]).toEqual([9, 0, 0, 0]);
});

test('an incomplete texture gets a debug message that says why', () => {
  const gl = openContext();
  const messages: string[] = [];
  gl.enable(gl.DEBUG_OUTPUT);
  gl.debugMessageCallback((_source, _type, _id, _severity, text) => messages.push(text));
  gl.objectLabel(gl.TEXTURE, bindNewTexture(gl), 'bricks');
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, 2, 2, 0, gl.RGBA, gl.UNSIGNED_BYTE, null);
  drawSampled(gl, 'sampler2D', 'texture(t, uv)');
  expect(messages.join()).toMatch(/"bricks".*incomplete.*needs mipmaps/);
});

test('a sampler of the wrong class is refused, as in WebGL', () => {
  const gl = openContext();
  gl.bindTextureUnit(0, storedTexture(gl, gl.RGBA8, 1, 1));
  expectGLError(gl, gl.INVALID_OPERATION, () => drawSampled(gl, 'isampler2D', 'vec4(texture(t, uv))'), /holds float/);
  expectGLError(
    gl,
    gl.INVALID_OPERATION,
    () => drawSampled(gl, 'sampler2DShadow', 'vec4(texture(t, uv.xyx))'),
    /shadow/,
  );
});
