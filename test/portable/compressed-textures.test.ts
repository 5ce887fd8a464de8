import { expect, test } from 'vitest';
import {
  buildProgram,
  drawFullScreen,
  expectGLError,
  FULL_SCREEN_VERTEX,
  makeBuffer,
  openContext,
  readBuffer,
} from '../support/context';
import { bindNew, evaluate } from '../support/texture-reading';

const bytes = (hex: string) => Uint8Array.from(Buffer.from(hex.replaceAll(' ', ''), 'hex'));

/** DXT1 blocks of one colour each, whose red is 8 times the number or a little more. */
const redBlocks = (...reds: number[]) => Uint8Array.from(reds.flatMap((red) => [0, red << 3, 0, 0, 0, 0, 0, 0]));
const redsOf = (blocks: ArrayLike<number>) =>
  Array.from({ length: blocks.length / 8 }, (_, index) => blocks[8 * index + 1] >> 3);

function readBlocks(gl, texture: number, length: number, level = 0): Uint8Array {
  const blocks = new Uint8Array(length);
  gl.getCompressedTextureImage(texture, level, blocks);
  return blocks;
}

const redsAt = (gl, sampler: string, ...positions: string[]) =>
  evaluate(
    gl,
    `uniform ${sampler} t;`,
    positions.map((position) => `round(31.0 * ${position}.x)`),
  ).flat();

// Each block's first two texels, worked out from the specifications.
test.each([
  ['RGB_S3TC_DXT1_EXT', '00f8 1f00 08000000', [1, 0, 0, 1], [0.67, 0, 0.33, 1]],
  ['RGBA_S3TC_DXT1_EXT', '1f00 00f8 0e000000', [0.5, 0, 0.5, 1], [0, 0, 0, 0]],
  ['RGBA_S3TC_DXT3_EXT', 'f3000000 00000000 1f00 00f8 0e000000', [0.33, 0, 0.67, 0.2], [0.67, 0, 0.33, 1]],
  ['RGBA_S3TC_DXT5_EXT', '00ff 3a0000000000 e007 0000 00000000', [0, 1, 0, 0.2], [0, 1, 0, 1]],
  ['SRGB_S3TC_DXT1_EXT', '00f8 1f00 08000000', [1, 0, 0, 1], [0.4, 0, 0.09, 1]],
  ['RED_RGTC1', 'ff00 0b0000000000', [0.71, 0, 0, 1], [0, 0, 0, 1]],
  ['SIGNED_RG_RGTC2', '7f81 080000000000 0040 3e0000000000', [1, -1, 0, 1], [-1, 1, 0, 1]],
  ['RGBA_BPTC_UNORM', 'c03f00f00700feff f100000000000000', [1, 0, 0, 1], [0, 1, 0, 1]],
  ['RGB_BPTC_UNSIGNED_FLOAT', 'e33d000000e03d00 f000000000000000', [1, 0, 0, 1], [0, 1, 0, 1]],
  ['RGB8_ETC2', 'ff0088 e0 00100010', [1, 0.18, 0.72, 1], [0.28, 0, 0, 1]],
  ['RGB8_PUNCHTHROUGH_ALPHA1_ETC2', 'f80000 00 00100000', [1, 0, 0, 1], [0, 0, 0, 0]],
  ['RGBA8_ETC2_EAC', '8020 600e00000000 ff0000 00 00000000', [1, 0.01, 0.01, 0.38], [1, 0.01, 0.01, 0.61]],
  ['SIGNED_R11_EAC', 'c020 600e00000000', [-0.74, 0, 0, 1], [-0.28, 0, 0, 1]],
  ['RGBA_ASTC_6x5_KHR', 'fcfdffffffffffff ffff 0080 0000 ffff', [1, 0.5, 0, 1], [1, 0.5, 0, 1]],
  ['RGBA_ASTC_4x4_KHR', '4200 00fe01000000 00000000000000b0', [0.33, 0.33, 0.33, 1], [1, 1, 1, 1]],
  ['RGBA_ASTC_12x12_KHR', '0000000000000000 0000000000000000', [1, 0, 1, 1], [1, 0, 1, 1]],
])('a block of %s', (name, hex, ...texels) => {
  const gl = openContext();
  const block = bytes(hex);
  const texture = bindNew(gl, gl.TEXTURE_2D);
  gl.compressedTexImage2D(gl.TEXTURE_2D, 0, gl[`COMPRESSED_${name}`], 4, 4, 0, block.length, block);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
  const seen = evaluate(gl, 'uniform sampler2D t;', [
    'texelFetch(t, ivec2(0), 0)',
    'texelFetch(t, ivec2(1, 0), 0)',
  ]).flat();
  const expected = texels.flat();
  expect(seen.map((value, at) => (Math.abs(value - expected[at]) < 0.011 ? expected[at] : value))).toEqual(expected);
  expect(readBlocks(gl, texture, block.length)).toEqual(block);
});

test('levels given one by one make a chain, and keep their blocks', () => {
  const gl = openContext();
  const format = gl.COMPRESSED_RGB_S3TC_DXT1_EXT;
  const texture = bindNew(gl, gl.TEXTURE_2D);
  gl.compressedTexImage2D(gl.TEXTURE_2D, 0, format, 6, 5, 0, 32, redBlocks(1, 2, 3, 4));
  gl.compressedTexImage2D(gl.TEXTURE_2D, 1, format, 3, 2, 0, 8, redBlocks(5));
  gl.compressedTexImage2D(gl.TEXTURE_2D, 2, format, 1, 1, 0, 8, redBlocks(6));
  gl.compressedTexSubImage2D(gl.TEXTURE_2D, 0, 4, 0, 2, 5, format, 16, redBlocks(7, 8));
  const lookups = ['texelFetch(t, ivec2(3, 4), 0)', 'texelFetch(t, ivec2(5, 4), 0)', 'textureLod(t, vec2(0), 2.0)'];
  expect(redsAt(gl, 'sampler2D', ...lookups)).toEqual([3, 8, 6]);
  const read = new Uint8Array(32);
  gl.getCompressedTexImage(gl.TEXTURE_2D, 0, read);
  expect(redsOf(read)).toEqual([1, 7, 3, 8]);
  expect(redsOf(readBlocks(gl, texture, 8, 1))).toEqual([5]);
  const names = [gl.TEXTURE_COMPRESSED, gl.TEXTURE_COMPRESSED_IMAGE_SIZE, gl.TEXTURE_INTERNAL_FORMAT];
  expect(names.map((name) => gl.getTexLevelParameter(gl.TEXTURE_2D, 0, name))).toEqual([1, 32, format]);
  expect(gl.getParameter(gl.COMPRESSED_TEXTURE_FORMATS)).toContain(format);
});

test('blocks come from and go to pixel buffers, layer by layer', () => {
  const gl = openContext();
  const format = gl.COMPRESSED_RGB_S3TC_DXT1_EXT;
  const target = gl.TEXTURE_2D_ARRAY;
  const texture = bindNew(gl, target);
  makeBuffer(gl, gl.PIXEL_UNPACK_BUFFER, redBlocks(0, 1, 2, 3, 4, 5, 6, 7));
  gl.compressedTexImage3D(target, 0, format, 8, 4, 3, 0, 48, 8);
  gl.compressedTexSubImage3D(target, 0, 4, 0, 2, 4, 4, 1, format, 8, 56);
  expectGLError(gl, gl.INVALID_OPERATION, () => gl.compressedTexSubImage3D(target, 0, 4, 0, 2, 4, 4, 1, format, 8, 60));
  const buffer = makeBuffer(gl, gl.PIXEL_PACK_BUFFER, redBlocks(9, 9, 9, 9));
  gl.getCompressedTextureSubImage(texture, 0, 4, 0, 1, 4, 4, 2, 8);
  expect(redsOf(readBuffer(gl, buffer))).toEqual([9, 4, 7, 9]);
});

test("a named cube map's faces are layers", () => {
  const gl = openContext();
  const format = gl.COMPRESSED_RGB_S3TC_DXT1_EXT;
  const texture = bindNew(gl, gl.TEXTURE_CUBE_MAP);
  gl.textureStorage2D(texture, 1, format, 4, 4);
  gl.compressedTextureSubImage3D(texture, 0, 0, 0, 0, 4, 4, 6, format, 48, redBlocks(1, 2, 3, 4, 5, 6));
  expect(redsAt(gl, 'samplerCube', 'texture(t, vec3(0, -1, 0))')).toEqual([4]);
  expect(redsOf(readBlocks(gl, texture, 48))).toEqual([1, 2, 3, 4, 5, 6]);
});

test('the pixel store state counts once it describes the blocks', () => {
  const gl = openContext();
  const format = gl.COMPRESSED_RGB_S3TC_DXT1_EXT;
  const texture = bindNew(gl, gl.TEXTURE_2D);
  const state = { ROW_LENGTH: 12, SKIP_PIXELS: 4, SKIP_ROWS: 4, COMPRESSED_BLOCK_WIDTH: 4, COMPRESSED_BLOCK_HEIGHT: 4 };
  for (const [name, value] of Object.entries(state))
    for (const side of ['UNPACK', 'PACK']) gl.pixelStorei(gl[`${side}_${name}`], value);
  gl.pixelStorei(gl.UNPACK_COMPRESSED_BLOCK_SIZE, 8);
  gl.compressedTexImage2D(gl.TEXTURE_2D, 0, format, 4, 8, 0, 16, redBlocks(0, 1, 2, 3, 4, 5, 6, 7, 8));
  expect(redsOf(readBlocks(gl, texture, 16))).toEqual([4, 7]);
  gl.pixelStorei(gl.PACK_COMPRESSED_BLOCK_SIZE, 8);
  expect(redsOf(readBlocks(gl, texture, 72))).toEqual([0, 0, 0, 0, 4, 0, 0, 7, 0]);
});

test('blocks are copied to and from texels of their size, and seen through a view', () => {
  const gl = openContext();
  const [plain, compressed, other] = gl.createTextures(gl.TEXTURE_2D, 3);
  const copy = (from: number, x: number, to: number, toX: number, width: number, height: number) =>
    gl.copyImageSubData(from, gl.TEXTURE_2D, 0, x, 0, 0, to, gl.TEXTURE_2D, 0, toX, 0, 0, width, height, 1);
  gl.textureStorage2D(plain, 1, gl.RG32UI, 3, 1);
  gl.textureSubImage2D(plain, 0, 0, 0, 3, 1, gl.RG_INTEGER, gl.UNSIGNED_INT, redBlocks(1, 2, 3));
  gl.textureStorage2D(compressed, 1, gl.COMPRESSED_RGB_S3TC_DXT1_EXT, 8, 4);
  gl.textureStorage2D(other, 1, gl.COMPRESSED_SRGB_S3TC_DXT1_EXT, 8, 4);
  const [view] = gl.genTextures(1);
  gl.textureView(view, gl.TEXTURE_2D, other, gl.COMPRESSED_RGB_S3TC_DXT1_EXT, 0, 1, 0, 1);
  copy(plain, 1, compressed, 0, 2, 1);
  copy(compressed, 0, other, 0, 8, 4);
  copy(other, 4, plain, 0, 4, 4);
  gl.bindTextureUnit(0, view);
  expect(redsAt(gl, 'sampler2D', 'texelFetch(t, ivec2(7, 3), 0)')).toEqual([3]);
  expect(redsOf(readBlocks(gl, view, 16))).toEqual([2, 3]);
  const texels = new Uint8Array(24);
  gl.getTextureImage(plain, 0, gl.RG_INTEGER, gl.UNSIGNED_INT, texels);
  expect(redsOf(texels)).toEqual([3, 2, 3]);
  expectGLError(gl, gl.INVALID_VALUE, () => copy(compressed, 2, other, 0, 4, 4));
});

test.each([
  ['RGB_S3TC_DXT1_EXT', 3],
  ['RGBA_S3TC_DXT1_EXT', 3],
  ['RGBA_S3TC_DXT3_EXT', 4],
  ['RGBA_S3TC_DXT5_EXT', 4],
  ['RED_RGTC1', 1],
  ['SIGNED_RG_RGTC2', 2],
  ['RGBA_BPTC_UNORM', 4],
  ['RGB_BPTC_SIGNED_FLOAT', 3],
  ['RGB_BPTC_UNSIGNED_FLOAT', 3],
])('plain pixels are compressed to %s, mipmaps too', (name, channels) => {
  const gl = openContext();
  const format = gl[`COMPRESSED_${name}`];
  const colourAt = (x: number) => [0.2 + x / 30, 0.7 - x / 40, 0.4, 0.9 - x / 50];
  const pixels = Float32Array.from(Array.from({ length: 14 * 6 }, (_, i) => colourAt(i % 14)).flat());
  const texture = bindNew(gl, gl.TEXTURE_2D);
  gl.texImage2D(gl.TEXTURE_2D, 0, format, 14, 6, 0, gl.RGBA, gl.FLOAT, pixels);
  gl.generateMipmap(gl.TEXTURE_2D);
  for (const level of [0, 1]) {
    const blocks = readBlocks(
      gl,
      texture,
      gl.getTextureLevelParameter(texture, level, gl.TEXTURE_COMPRESSED_IMAGE_SIZE),
      level,
    );
    const [width, height] = [14 >> level, 6 >> level];
    bindNew(gl, gl.TEXTURE_2D);
    gl.compressedTexImage2D(gl.TEXTURE_2D, 0, format, width, height, 0, blocks.length, blocks);
    const texels = new Float32Array(4 * width * height);
    gl.getTexImage(gl.TEXTURE_2D, 0, gl.RGBA, gl.FLOAT, texels);
    const errors = texels.map((value, at) =>
      at % 4 < channels ? value - colourAt(((at >> 2) % width) * 2 ** level + level / 2)[at % 4] : 0,
    );
    expect(Math.max(...errors.map(Math.abs))).toBeLessThan(0.08);
  }
});

test('the framebuffer is copied to a compressed texture, with its holes', () => {
  const gl = openContext();
  buildProgram(gl, FULL_SCREEN_VERTEX, 'out vec4 c; void main() { c = vec4(0, 1, 0, gl_FragCoord.x > 1.0); }');
  drawFullScreen(gl);
  bindNew(gl, gl.TEXTURE_2D);
  gl.copyTexImage2D(gl.TEXTURE_2D, 0, gl.COMPRESSED_RGBA_S3TC_DXT1_EXT, 0, 0, 4, 4, 0);
  const texels = new Uint8Array(64);
  gl.getTexImage(gl.TEXTURE_2D, 0, gl.RGBA, gl.UNSIGNED_BYTE, texels);
  expect([...texels.subarray(0, 8)]).toEqual([0, 0, 0, 0, 0, 255, 0, 255]);
});

test('sizes, offsets, formats and kinds must suit the blocks', () => {
  const gl = openContext();
  const [format, block] = [gl.COMPRESSED_RED_RGTC1, new Uint8Array(32)];
  const texture = bindNew(gl, gl.TEXTURE_2D);
  expectGLError(
    gl,
    gl.INVALID_VALUE,
    () => gl.compressedTexImage2D(gl.TEXTURE_2D, 0, format, 8, 8, 0, 24, block),
    /take 32 bytes/,
  );
  expectGLError(gl, gl.INVALID_ENUM, () =>
    gl.compressedTexImage2D(gl.TEXTURE_2D, 0, gl.COMPRESSED_RED, 8, 8, 0, 32, block),
  );
  expectGLError(gl, gl.INVALID_ENUM, () =>
    gl.compressedTexImage2D(gl.TEXTURE_RECTANGLE, 0, format, 8, 8, 0, 32, block),
  );
  expectGLError(gl, gl.INVALID_ENUM, () => gl.compressedTexImage1D(gl.TEXTURE_1D, 0, format, 4, 0, 8, block));
  expectGLError(gl, gl.INVALID_OPERATION, () =>
    gl.compressedTexImage3D(gl.TEXTURE_3D, 0, gl.COMPRESSED_RGB8_ETC2, 4, 4, 1, 0, 8, block),
  );
  gl.compressedTexImage3D(gl.TEXTURE_3D, 0, gl.COMPRESSED_RGBA_BPTC_UNORM, 4, 4, 2, 0, 32, block);
  gl.texStorage2D(gl.TEXTURE_2D, 1, format, 8, 8);
  const update = (x: number, width: number, given: number) => () =>
    gl.compressedTextureSubImage2D(texture, 0, x, 0, width, 4, given, 8, block);
  expectGLError(gl, gl.INVALID_OPERATION, update(2, 4, format), /whole blocks/);
  expectGLError(gl, gl.INVALID_OPERATION, update(0, 3, format));
  expectGLError(gl, gl.INVALID_OPERATION, update(0, 4, gl.COMPRESSED_SIGNED_RED_RGTC1));
  expectGLError(gl, gl.INVALID_OPERATION, () => readBlocks(gl, texture, 31));
  expectGLError(gl, gl.INVALID_OPERATION, () => gl.clearTexImage(texture, 0, gl.RED, gl.FLOAT, null));
  gl.bindFramebuffer(gl.FRAMEBUFFER, gl.genFramebuffers(1)[0]);
  gl.framebufferTexture(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, texture, 0);
  expect(gl.checkFramebufferStatus(gl.FRAMEBUFFER)).not.toBe(gl.FRAMEBUFFER_COMPLETE);
});
