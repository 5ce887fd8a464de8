// The extensions for compressed textures and for reading stencil.
import { createCanvas } from 'anygl/webgl';
import { expect, onTestFinished, test, vi } from 'vitest';
import { buildProgram, FULL_SCREEN_VERTEX, readPixel } from '../support/context';

function setUp(sampler = 'sampler2D', scale = '1.0') {
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  const gl = createCanvas(1, 1).getContext('webgl2', { antialias: false })!;
  buildProgram(
    gl,
    `#version 300 es\n${FULL_SCREEN_VERTEX}`,
    `#version 300 es
    uniform highp ${sampler} t; out highp vec4 colour; void main() { colour = vec4(texture(t, vec2(0))) / ${scale}; }`,
  );
  gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
  for (const filter of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER])
    gl.texParameteri(gl.TEXTURE_2D, filter, gl.NEAREST);
  const errorOf = (action: () => void) => (action(), gl.getError());
  return { gl, errorOf, sample: () => (gl.drawArrays(gl.TRIANGLES, 0, 3), readPixel(gl)) };
}

test.each([
  ['WEBGL_compressed_texture_s3tc', 'COMPRESSED_RGB_S3TC_DXT1_EXT', 4, '00f8000000000000', [255, 0, 0, 255]],
  ['WEBGL_compressed_texture_s3tc_srgb', 'COMPRESSED_SRGB_S3TC_DXT1_EXT', 4, '0080000000000000', [59, 0, 0, 255]],
  [
    'EXT_texture_compression_rgtc',
    'COMPRESSED_RED_GREEN_RGTC2_EXT',
    4,
    '10000000000000002000000000000000',
    [16, 32, 0, 255],
  ],
  [
    'EXT_texture_compression_bptc',
    'COMPRESSED_RGB_BPTC_UNSIGNED_FLOAT_EXT',
    4,
    'e33d000000e03d00f000000000000000',
    [255, 0, 0, 255],
  ],
  ['WEBGL_compressed_texture_etc1', 'COMPRESSED_RGB_ETC1_WEBGL', 1, 'ff00880000000000', [255, 2, 138, 255]],
  ['WEBGL_compressed_texture_etc', 'COMPRESSED_RGB8_ETC2', 10, 'ff00880000000000', [255, 2, 138, 255]],
  [
    'WEBGL_compressed_texture_astc',
    'COMPRESSED_RGBA_ASTC_8x6_KHR',
    28,
    'fcfdffffffffffffffff00800000ffff',
    [255, 128, 0, 255],
  ],
])('%s gives its formats, once it is enabled', (extension, constant, formats, hex, colour) => {
  const format = setUp().gl.getExtension(extension)[constant];
  const { gl, errorOf, sample } = setUp();
  const upload = () => gl.compressedTexImage2D(gl.TEXTURE_2D, 0, format, 4, 4, 0, Buffer.from(hex, 'hex'));
  expect(errorOf(upload)).toBe(gl.INVALID_ENUM);
  gl.getExtension(extension);
  expect(errorOf(upload)).toBe(gl.NO_ERROR);
  expect(sample()).toEqual(colour);
  expect(gl.getParameter(gl.COMPRESSED_TEXTURE_FORMATS)).toHaveLength(formats);
});

test('blocks come from part of an array, or from a buffer, and never from plain pixels', () => {
  const { gl, errorOf, sample } = setUp();
  const format = gl.getExtension('WEBGL_compressed_texture_s3tc')!.COMPRESSED_RGB_S3TC_DXT1_EXT;
  const redThenBlue = Uint16Array.of(0xf800, 0, 0, 0, 0x1f, 0, 0, 0);
  expect(errorOf(() => gl.texStorage2D(gl.TEXTURE_2D, 1, format, 6, 4))).toBe(gl.INVALID_OPERATION);
  gl.texStorage2D(gl.TEXTURE_2D, 2, format, 4, 4);
  const update = (...data) => gl.compressedTexSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 4, 4, format, ...data);
  expect(errorOf(() => update(redThenBlue))).toBe(gl.INVALID_VALUE);
  update(redThenBlue, 4);
  expect(sample()).toEqual([0, 0, 255, 255]);
  const plain = () => gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 4, 4, gl.RGB, gl.UNSIGNED_BYTE, new Uint8Array(48));
  expect(errorOf(plain)).toBe(gl.INVALID_OPERATION);
  expect(errorOf(() => gl.generateMipmap(gl.TEXTURE_2D))).toBe(gl.INVALID_OPERATION);
  gl.bindBuffer(gl.PIXEL_UNPACK_BUFFER, gl.createBuffer());
  gl.bufferData(gl.PIXEL_UNPACK_BUFFER, redThenBlue, gl.STATIC_DRAW);
  update(8, 0);
  expect(sample()).toEqual([255, 0, 0, 255]);
});

test('WEBGL_stencil_texturing reads the stencil of a depth and stencil texture', () => {
  const { gl, errorOf, sample } = setUp('usampler2D', '255.0');
  gl.texImage2D(
    gl.TEXTURE_2D,
    0,
    gl.DEPTH24_STENCIL8,
    1,
    1,
    0,
    gl.DEPTH_STENCIL,
    gl.UNSIGNED_INT_24_8,
    Uint32Array.of(42),
  );
  expect(errorOf(sample)).toBe(gl.INVALID_OPERATION);
  const extension = gl.getExtension('WEBGL_stencil_texturing');
  gl.texParameteri(gl.TEXTURE_2D, extension.DEPTH_STENCIL_TEXTURE_MODE_WEBGL, extension.STENCIL_INDEX_WEBGL);
  expect(sample()).toEqual([42, 0, 0, 1]);
});
