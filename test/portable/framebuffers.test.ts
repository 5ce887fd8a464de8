import { describe, expect, test } from 'vitest';
import {
  buildProgram,
  drawFullScreen,
  expectGLError,
  expectPixel,
  FULL_SCREEN_VERTEX,
  makeBuffer,
  openContext,
  readBuffer,
  readPixel,
} from '../support/context';
import {
  bindNewFramebuffer,
  bindNewTexture,
  BLUE,
  clearTo,
  counting,
  drawSampled,
  GREEN,
  RED,
  solid,
  storedTexture,
  texels,
} from '../support/images';

describe('clearing', () => {
  test('it heeds the scissor box and the write mask', () => {
    const gl = openContext();
    gl.clearColor(1, 0, 0, 1);
    gl.clear(gl.COLOR_BUFFER_BIT);
    gl.enable(gl.SCISSOR_TEST);
    gl.scissor(3, 3, 1, 1);
    gl.colorMask(false, true, false, false);
    gl.clearColor(0, 7, 1, 0);
    gl.clear(gl.COLOR_BUFFER_BIT);
    expectPixel(gl, 2, 3, RED);
    expectPixel(gl, 3, 3, [255, 255, 0, 255]);
  });

  test('integer, depth and stencil buffers read back what they were cleared to', () => {
    const gl = openContext();
    bindNewFramebuffer(gl, 2, [
      [gl.COLOR_ATTACHMENT0, gl.RG32I],
      [gl.DEPTH_STENCIL_ATTACHMENT, gl.DEPTH32F_STENCIL8],
    ]);
    gl.clearBufferiv(gl.COLOR, 0, [-5, 2 ** 31 - 1, 0, 0]);
    gl.clearBufferfi(gl.DEPTH_STENCIL, 0, 0.25, 0x1a5);
    const read = (format, type, into) => (gl.readPixels(1, 1, 1, 1, format, type, into), [...into]);
    expect(read(gl.RG_INTEGER, gl.INT, new Int32Array(2))).toEqual([-5, 2 ** 31 - 1]);
    expect(read(gl.DEPTH_COMPONENT, gl.FLOAT, new Float32Array(1))).toEqual([0.25]);
    expect(read(gl.STENCIL_INDEX, gl.UNSIGNED_BYTE, new Uint8Array(1))).toEqual([0xa5]);
  });

  test('it reaches every layer of a layered attachment, and one of a single layer', () => {
    const gl = openContext();
    const [texture] = gl.createTextures(gl.TEXTURE_2D_ARRAY, 1);
    gl.textureStorage3D(texture, 1, gl.RGBA8, 1, 1, 3);
    const framebuffer = bindNewFramebuffer(gl, 1, []);
    gl.namedFramebufferTexture(framebuffer, gl.COLOR_ATTACHMENT0, texture, 0);
    gl.clearNamedFramebufferfv(framebuffer, gl.COLOR, 0, [1, 0, 0, 1]);
    gl.framebufferTextureLayer(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, texture, 0, 1);
    gl.clearBufferfv(gl.COLOR, 0, [0, 1, 0, 1]);
    expect(texels(gl, texture, 0, 3)).toEqual([...RED, ...GREEN, ...RED]);
  });
});

describe('attachments', () => {
  test('the status follows the attached images', () => {
    const gl = openContext();
    const status = () => gl.checkFramebufferStatus(gl.FRAMEBUFFER);
    const define = (internal, format) => gl.texImage2D(gl.TEXTURE_2D, 0, internal, 2, 2, 0, format, gl.FLOAT, null);
    bindNewFramebuffer(gl, 2, []);
    expect(status()).toBe(gl.FRAMEBUFFER_INCOMPLETE_MISSING_ATTACHMENT);
    const texture = bindNewTexture(gl);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
    expectGLError(
      gl,
      gl.INVALID_FRAMEBUFFER_OPERATION,
      () => gl.clear(gl.COLOR_BUFFER_BIT),
      /COLOR_ATTACHMENT0 has no image/,
    );
    define(gl.RGBA16F, gl.RGBA);
    expect(status()).toBe(gl.FRAMEBUFFER_COMPLETE);
    define(gl.DEPTH_COMPONENT16, gl.DEPTH_COMPONENT);
    expect(status()).toBe(gl.FRAMEBUFFER_INCOMPLETE_ATTACHMENT);
    gl.deleteTextures([texture]);
    expect(status()).toBe(gl.FRAMEBUFFER_INCOMPLETE_MISSING_ATTACHMENT);
  });

  test('draw buffers route the outputs, and the read buffer picks one', () => {
    const gl = openContext();
    bindNewFramebuffer(gl, 16, [
      [gl.COLOR_ATTACHMENT0, gl.RGBA8],
      [gl.COLOR_ATTACHMENT3, gl.RGB565],
    ]);
    gl.drawBuffers([gl.COLOR_ATTACHMENT3, gl.COLOR_ATTACHMENT0]);
    buildProgram(
      gl,
      FULL_SCREEN_VERTEX,
      'out vec4 c[2]; void main() { c[0] = vec4(0, 1, 0, 0); c[1] = vec4(0, 0, 1, 1); }',
    );
    drawFullScreen(gl);
    expectPixel(gl, 5, 5, BLUE);
    gl.readBuffer(gl.COLOR_ATTACHMENT3);
    expectPixel(gl, 5, 5, GREEN);
    expect(
      gl.getFramebufferAttachmentParameter(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT3, gl.FRAMEBUFFER_ATTACHMENT_GREEN_SIZE),
    ).toBe(6);
  });

  test('one level of a mutable texture is drawn from another', () => {
    const gl = openContext();
    const texture = bindNewTexture(gl);
    for (const level of [0, 1])
      gl.texImage2D(
        gl.TEXTURE_2D,
        level,
        gl.RGBA8,
        2 >> level,
        2 >> level,
        0,
        gl.RGBA,
        gl.UNSIGNED_BYTE,
        solid(RED, 4),
      );
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
    bindNewFramebuffer(gl, 1, []);
    gl.framebufferTexture(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, texture, 1);
    drawSampled(gl, 'sampler2D', 'texture(t, uv).grba');
    expect(texels(gl, texture, 1, 1)).toEqual(GREEN);
  });

  test('a deleted texture lives on in a framebuffer that was not bound', () => {
    const gl = openContext();
    const texture = storedTexture(gl, gl.RGBA8, 1, 1);
    gl.clearTexImage(texture, 0, gl.RGBA, gl.UNSIGNED_BYTE, solid(GREEN, 1));
    const [framebuffer] = gl.createFramebuffers(1);
    gl.namedFramebufferTexture(framebuffer, gl.COLOR_ATTACHMENT0, texture, 0);
    gl.deleteTextures([texture]);
    gl.bindFramebuffer(gl.READ_FRAMEBUFFER, framebuffer);
    expectPixel(gl, 0, 0, GREEN);
  });
});

describe('blits', () => {
  test('they scale and mirror', () => {
    const gl = openContext();
    const texture = storedTexture(gl, gl.RGBA8, 2, 1);
    gl.textureSubImage2D(texture, 0, 0, 0, 2, 1, gl.RGBA, gl.UNSIGNED_BYTE, Uint8Array.of(...RED, ...GREEN));
    const [source] = gl.createFramebuffers(1);
    gl.namedFramebufferTexture(source, gl.COLOR_ATTACHMENT0, texture, 0);
    gl.blitNamedFramebuffer(source, 0, 0, 0, 2, 1, 16, 0, 0, 16, gl.COLOR_BUFFER_BIT, gl.NEAREST);
    expectPixel(gl, 7, 9, GREEN);
    expectPixel(gl, 8, 9, RED);
  });

  test('they resolve a multisampled edge, which cannot be read directly', () => {
    const gl = openContext();
    const drawn = bindNewFramebuffer(gl, 16, [[gl.COLOR_ATTACHMENT0, gl.RGBA8]], 4);
    expect(gl.getParameter(gl.SAMPLES)).toBe(4);
    gl.clear(gl.COLOR_BUFFER_BIT);
    const lowerLeft = 'void main() { gl_Position = vec4(gl_VertexID == 1 ? 1 : -1, gl_VertexID == 2 ? 1 : -1, 0, 1); }';
    buildProgram(gl, lowerLeft, 'out vec4 c; void main() { c = vec4(1); }');
    drawFullScreen(gl);
    expectGLError(gl, gl.INVALID_OPERATION, () => readPixel(gl), /blitFramebuffer/);
    expectGLError(gl, gl.INVALID_OPERATION, () =>
      gl.blitNamedFramebuffer(drawn, 0, 0, 0, 16, 16, 0, 0, 8, 8, gl.COLOR_BUFFER_BIT, gl.NEAREST),
    );
    gl.blitNamedFramebuffer(drawn, 0, 0, 0, 16, 16, 0, 0, 16, 16, gl.COLOR_BUFFER_BIT, gl.NEAREST);
    gl.bindFramebuffer(gl.FRAMEBUFFER, 0);
    expectPixel(gl, 7, 8, [128, 128, 128, 128]);
  });

  test('a multisample texture is cleared and fetched by sample', () => {
    const gl = openContext();
    const texture = bindNewTexture(gl, gl.TEXTURE_2D_MULTISAMPLE);
    gl.texStorage2DMultisample(gl.TEXTURE_2D_MULTISAMPLE, 4, gl.RGBA8, 2, 2, true);
    gl.clearTexImage(texture, 0, gl.RGBA, gl.UNSIGNED_BYTE, solid(GREEN, 1));
    drawSampled(gl, 'sampler2DMS', 'texelFetch(t, ivec2(1), 3)');
    expectPixel(gl, 0, 0, GREEN);
  });
});

describe('pixel transfer', () => {
  test('PIXEL_UNPACK_BUFFER feeds a texture by the pixel store state', () => {
    const gl = openContext();
    const texture = bindNewTexture(gl);
    makeBuffer(gl, gl.PIXEL_UNPACK_BUFFER, counting(64));
    gl.pixelStorei(gl.UNPACK_ROW_LENGTH, 3);
    gl.pixelStorei(gl.UNPACK_SKIP_PIXELS, 1);
    gl.pixelStorei(gl.UNPACK_SKIP_ROWS, 1);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGB8, 1, 2, 0, gl.RGB, gl.UNSIGNED_BYTE, 10);
    expect(texels(gl, texture, 0, 2)).toEqual([25, 26, 27, 255, 37, 38, 39, 255]);
    expectGLError(gl, gl.INVALID_OPERATION, () =>
      gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 1, 2, gl.RGB, gl.UNSIGNED_BYTE, 35),
    );
  });

  test('PIXEL_PACK_BUFFER gets the picture as it was, and keeps its padding', () => {
    const gl = openContext();
    const buffer = makeBuffer(gl, gl.PIXEL_PACK_BUFFER, new Uint8Array(10).fill(9), gl.STREAM_READ);
    clearTo(gl, 1, 0.2, 0, 1);
    gl.readPixels(0, 0, 1, 2, gl.BGR, gl.UNSIGNED_BYTE, 2);
    clearTo(gl, 0, 0, 0, 0);
    expect(readBuffer(gl, buffer, Uint8Array)).toEqual([9, 9, 0, 51, 255, 9, 0, 51, 255, 9]);
    gl.mapBuffer(gl.PIXEL_PACK_BUFFER, gl.READ_ONLY);
    expectGLError(gl, gl.INVALID_OPERATION, () => gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, 0));
  });

  test('pixels outside the framebuffer are left as they were', () => {
    const gl = openContext();
    clearTo(gl, 0, 1, 0, 1);
    const bytes = solid(BLUE, 4);
    gl.readPixels(-1, 15, 2, 2, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
    expect([...bytes]).toEqual([...BLUE, ...GREEN, ...BLUE, ...BLUE]);
  });
});

test('each mistake has its error', () => {
  const gl = openContext();
  const texture = storedTexture(gl, gl.RGBA8, 4, 4);
  expectGLError(gl, gl.INVALID_OPERATION, () =>
    gl.framebufferTexture(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, texture, 0),
  );
  expectGLError(gl, gl.INVALID_OPERATION, () => gl.drawBuffer(gl.COLOR_ATTACHMENT0));
  const own = bindNewFramebuffer(gl, 4, [[gl.COLOR_ATTACHMENT0, gl.R8UI]]);
  const bytes = new Uint8Array(64);
  const mistakes: [number, () => unknown][] = [
    [gl.INVALID_VALUE, () => gl.clear(1)],
    [gl.INVALID_ENUM, () => gl.clearBufferuiv(gl.DEPTH, 0, [0, 0, 0, 0])],
    [gl.INVALID_VALUE, () => gl.clearBufferfv(gl.DEPTH, 1, [0])],
    [gl.INVALID_OPERATION, () => gl.drawBuffers([gl.COLOR_ATTACHMENT0, gl.COLOR_ATTACHMENT0])],
    [gl.INVALID_OPERATION, () => gl.readBuffer(gl.BACK)],
    [gl.INVALID_OPERATION, () => gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, bytes)],
    [gl.INVALID_OPERATION, () => gl.readPixels(0, 0, 1, 1, gl.DEPTH_COMPONENT, gl.FLOAT, bytes)],
    [
      gl.INVALID_OPERATION,
      () => gl.blitNamedFramebuffer(own, 0, 0, 0, 1, 1, 0, 0, 1, 1, gl.COLOR_BUFFER_BIT, gl.NEAREST),
    ],
    [gl.INVALID_OPERATION, () => gl.framebufferTextureLayer(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT1, texture, 0, 0)],
    [gl.INVALID_OPERATION, () => gl.renderbufferStorage(gl.RENDERBUFFER, gl.RGBA8, 1, 1)],
    [gl.INVALID_ENUM, () => gl.invalidateFramebuffer(gl.FRAMEBUFFER, [gl.COLOR])],
    [gl.INVALID_VALUE, () => gl.pixelStorei(gl.PACK_ALIGNMENT, 3)],
  ];
  for (const [code, mistake] of mistakes) expectGLError(gl, code, mistake);
});
