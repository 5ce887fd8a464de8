import { describe, expect, test } from 'vitest';
import {
  buildProgram,
  drawFullScreen,
  FULL_SCREEN_VERTEX,
  makeBuffer,
  openContext,
  readBuffer,
  readPixel,
  target as device,
} from '../support/context';
import { inFours, makeTexture, mismatches, randomNumbers } from '../support/lookups';

type Pixels = [format: string, type: string, data: ArrayBufferView];

/** Uploads one row and reads it back in another form. */
function convert(gl, internalFormat: string, width: number, [format, type, data]: Pixels, to: Pixels): number[] {
  const [texture] = gl.createTextures(gl.TEXTURE_2D, 1);
  gl.textureStorage2D(texture, 1, gl[internalFormat], width, 1);
  gl.textureSubImage2D(texture, 0, 0, 0, width, 1, gl[format], gl[type], data);
  gl.getTextureImage(texture, 0, gl[to[0]], gl[to[1]], to[2]);
  return [...(to[2] as Uint8Array)];
}

function readLevel(gl, texture: number, level: number, texels: number): number[][] {
  const pixels = new Float32Array(4 * texels);
  gl.getTextureImage(texture, level, gl.RGBA, gl.FLOAT, pixels);
  return inFours(pixels);
}

test('every finite half float converts exactly, both ways', () => {
  const gl = openContext();
  const halves = Uint16Array.from({ length: 2 * 0x7c00 }, (_, at) => (at >> 1) | ((at & 1) << 15));
  const floats = Float32Array.from(halves, (bits) => {
    const exponent = (bits >> 10) & 31;
    return (bits >> 15 ? -1 : 1) * ((bits & 1023) + (exponent ? 1024 : 0)) * 2 ** (Math.max(exponent, 1) - 25);
  });
  const width = halves.length / 4;
  const widened = convert(gl, 'RGBA16F', width, ['RGBA', 'HALF_FLOAT', halves], ['RGBA', 'FLOAT', floats.map(() => 0)]);
  expect(widened.findIndex((value, at) => value !== floats[at])).toBe(-1);
  const narrowed = convert(
    gl,
    'RGBA16F',
    width,
    ['RGBA', 'FLOAT', floats],
    ['RGBA', 'HALF_FLOAT', halves.map(() => 0)],
  );
  expect(narrowed.findIndex((value, at) => value !== halves[at])).toBe(-1);
});

test.each([
  ['R8', [-1, 0.2, 0.499, 7], [0, 0.2, 127 / 255, 1]],
  ['R8_SNORM', [-3, -0.25, 0, 1], [-1, -32 / 127, 0, 1]],
  ['R16', [0, 0.2, 1, 2], [0, 0.2, 1, 1]],
  ['R16F', [Infinity, -Infinity, 1e-9, 65504], [Infinity, -Infinity, 0, 65504]],
  ['R11F_G11F_B10F', [-1, 1.5, 1e9, Infinity], [0, 1.5, 65024, Infinity]],
  ['RGB9_E5', [-1, 1.999, 1e9, 0.375], [0, 2, 65408, 0.375]],
])('%s clamps and rounds %j', (format, given, expected) => {
  const found = convert(
    openContext(),
    format,
    4,
    ['RED', 'FLOAT', Float32Array.from(given)],
    ['RED', 'FLOAT', new Float32Array(4)],
  );
  // Some drivers still read signed bytes as (2c + 1) / 255.
  const slack = format === 'R8_SNORM' && device !== 'software' ? 1 / 127 : 0;
  const near = found.map((value, at) => (Math.abs(value - expected[at]) < slack ? expected[at] : value));
  expect(near.map((value) => value.toPrecision(5))).toEqual(expected.map((value) => value.toPrecision(5)));
});

test.each([
  ['BGRA', 'UNSIGNED_BYTE', Uint8Array.of(1, 2, 3, 4), [3, 2, 1, 4]],
  ['RGB', 'UNSIGNED_BYTE', Uint8Array.of(1, 2, 3), [1, 2, 3, 255]],
  ['GREEN', 'UNSIGNED_SHORT', Uint16Array.of(0x8080), [0, 128, 0, 255]],
  ['RGB', 'UNSIGNED_SHORT_5_6_5', Uint16Array.of(0xf800 | (21 << 5)), [255, 85, 0, 255]],
  ['RGBA', 'UNSIGNED_SHORT_4_4_4_4', Uint16Array.of(0x1234), [17, 34, 51, 68]],
  ['BGRA', 'UNSIGNED_SHORT_1_5_5_5_REV', Uint16Array.of(0x801f), [0, 0, 255, 255]],
  ['RGBA', 'UNSIGNED_INT_8_8_8_8', Uint32Array.of(0x01020304), [1, 2, 3, 4]],
  ['RGBA', 'UNSIGNED_INT_2_10_10_10_REV', Uint32Array.of(0x400003ff), [255, 0, 0, 85]],
  ['RG', 'UNSIGNED_INT', Uint32Array.of(0xffffffff, 0x33333333), [255, 51, 0, 255]],
  ['RG', 'BYTE', Int8Array.of(127, -5), [255, 0, 0, 255]],
])('%s as %s arrives in RGBA8', (format, type, data, expected) => {
  expect(
    convert(openContext(), 'RGBA8', 1, [format, type, data], ['RGBA', 'UNSIGNED_BYTE', new Uint8Array(4)]),
  ).toEqual(expected);
});

test('integers are clamped to their destination', () => {
  const gl = openContext();
  const given: Pixels = ['RED_INTEGER', 'INT', Int32Array.of(-70000, -5, 300, 70000)];
  expect(convert(gl, 'R16I', 4, given, ['RED_INTEGER', 'INT', new Int32Array(4)])).toEqual([-32768, -5, 300, 32767]);
  expect(convert(gl, 'R32I', 4, given, ['RED_INTEGER', 'UNSIGNED_BYTE', new Uint8Array(4)])).toEqual([0, 0, 255, 255]);
});

test('depth and stencil keep every bit', () => {
  const gl = openContext();
  const packed = Uint32Array.of(0x00000107, 0x7fffff80, 0x80000001, 0xc0ffee42, 0xffffffff);
  const given: Pixels = ['DEPTH_STENCIL', 'UNSIGNED_INT_24_8', packed];
  const read = (...to: Pixels) => convert(gl, 'DEPTH24_STENCIL8', 5, given, to);
  expect(read('DEPTH_STENCIL', 'UNSIGNED_INT_24_8', new Uint32Array(5))).toEqual([...packed]);
  expect(read('STENCIL_INDEX', 'UNSIGNED_BYTE', new Uint8Array(5))).toEqual([7, 0x80, 1, 0x42, 0xff]);
  expect(read('DEPTH_COMPONENT', 'FLOAT', new Float32Array(5))[3]).toBeCloseTo(0xc0ffee / 0xffffff, 6);
});

test.each([1, 2, 3, 5, 7, 300])('rows of %d RGB pixels leave the padding between them alone', (width) => {
  const gl = openContext();
  const height = 200;
  const pitch = Math.ceil((width * 3) / 8) * 8;
  const random = randomNumbers(width);
  const bytes = Uint8Array.from({ length: pitch * height }, (_, at) => (at % pitch < width * 3 ? random() * 256 : 99));
  const [texture] = gl.createTextures(gl.TEXTURE_2D, 1);
  gl.textureStorage2D(texture, 1, gl.RGBA16, width, height);
  gl.pixelStorei(gl.UNPACK_ALIGNMENT, 8);
  gl.pixelStorei(gl.PACK_ALIGNMENT, 8);
  gl.textureSubImage2D(texture, 0, 0, 0, width, height, gl.RGB, gl.UNSIGNED_BYTE, bytes);
  const read = bytes.map(() => 99);
  gl.getTextureImage(texture, 0, gl.RGB, gl.UNSIGNED_BYTE, read);
  expect(Buffer.compare(read, bytes)).toBe(0);
  const buffer = makeBuffer(
    gl,
    gl.PIXEL_PACK_BUFFER,
    bytes.map(() => 99),
  );
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.getTexImage(gl.TEXTURE_2D, 0, gl.RGB, gl.UNSIGNED_BYTE, 0);
  expect(Buffer.compare(Uint8Array.from(readBuffer(gl, buffer)), bytes)).toBe(0);
});

describe('generated mipmaps', () => {
  const ramp = (x, y, z) => [x / 15, y / 15, z / 15, 1];

  test.each([
    ['RGBA8', 'TEXTURE_2D', [10, 6], [5, 3, 1]],
    ['RGBA16F', 'TEXTURE_2D', [10, 6], [5, 3, 1]],
    ['RGBA32F', 'TEXTURE_2D', [7, 1], [3, 1, 1]],
    ['RGBA8', 'TEXTURE_3D', [4, 4, 4], [2, 2, 2]],
    ['RGBA8', 'TEXTURE_2D_ARRAY', [4, 4, 3], [2, 2, 3]],
  ])('of a ramp in %s %s %j are the ramp', (format, target, size, small) => {
    const gl = openContext();
    const shape = { target: gl[target], format: gl[format], size, levels: 2 };
    const texture = makeTexture(gl, shape, (x, y, z, level) => (level ? [1, 1, 1, 0] : ramp(x, y, z)));
    gl.generateTextureMipmap(texture);
    const [width, height, depth] = small;
    const expected = Array.from({ length: width * height * depth }, (_, at) => {
      const position = [at % width, Math.floor(at / width) % height, Math.floor(at / width / height)];
      const [x, y, z] = position.map((index, axis) => ((index + 0.5) * (size[axis] ?? 1)) / small[axis] - 0.5);
      return ramp(x, y, z);
    });
    expect(mismatches(readLevel(gl, texture, 1, expected.length), expected, 0.006)).toEqual([]);
  });

  test('of sRGB average light, and keep every flat colour', () => {
    const gl = openContext();
    const texel = (x, y) => [(x >> 1) / 255, y, 0, y];
    const texture = makeTexture(gl, { format: gl.SRGB8_ALPHA8, size: [512, 2], levels: 2 }, texel);
    gl.generateTextureMipmap(texture);
    const expected = Array.from({ length: 256 }, (_, x) => [x / 255, 188 / 255, 0, 0.5]);
    expect(mismatches(readLevel(gl, texture, 1, 256), expected, (device === 'software' ? 1.1 : 4) / 255)).toEqual([]);
  });
});

describe('blits', () => {
  function blit(from: number[], to: number[], filter: string, format = 'RGBA32F'): number[] {
    const gl = openContext();
    const textures = [
      makeTexture(gl, { size: [4, 1] }, (x) => [x / 5, 0, 0, 1]),
      makeTexture(gl, { size: [7, 1], format: gl[format] }, () => [1, 0, 0, 1]),
    ];
    const framebuffers = gl.createFramebuffers(2);
    textures.forEach((texture, at) => gl.namedFramebufferTexture(framebuffers[at], gl.COLOR_ATTACHMENT0, texture, 0));
    gl.blitNamedFramebuffer(
      ...framebuffers,
      from[0],
      0,
      from[1],
      1,
      to[0],
      0,
      to[1],
      1,
      gl.COLOR_BUFFER_BIT,
      gl[filter],
    );
    return readLevel(gl, textures[1], 0, 7).map(([red]) => Math.round(red * 20) / 4);
  }

  test.each([
    [[0, 4], [1, 5], 'NEAREST', [5, 0, 1, 2, 3, 5, 5]],
    [[4, 0], [1, 5], 'LINEAR', [5, 3, 2, 1, 0, 5, 5]],
    [[0, 4], [0, 8], 'NEAREST', [0, 0, 1, 1, 2, 2, 3]],
    [[0, 4], [0, 8], 'LINEAR', [0, 0.25, 0.75, 1.25, 1.75, 2.25, 2.75]],
    [[0, 4], [2, 0], 'LINEAR', [2.5, 0.5, 5, 5, 5, 5, 5]],
    [[-2, 5], [0, 7], 'NEAREST', [5, 5, 0, 1, 2, 3, 5]],
  ])('from %j to %j by %s', (from, to, filter, expected) => {
    expect(blit(from, to, filter)).toEqual(expected);
    expect(blit(from, to, filter, 'RGBA8')).toEqual(expected);
  });
});

function framebufferOf(gl, format: number, attachment: number, samples: number): number {
  const [[framebuffer], [renderbuffer]] = [gl.createFramebuffers(1), gl.createRenderbuffers(1)];
  gl.namedRenderbufferStorageMultisample(renderbuffer, samples, format, 5, 3);
  gl.namedFramebufferRenderbuffer(framebuffer, attachment, gl.RENDERBUFFER, renderbuffer);
  gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, framebuffer);
  return framebuffer;
}

test.each([
  ['RGBA8', 0.25],
  ['RGBA16F', 0.25],
  ['RGB10_A2', 0.25],
  ['SRGB8_ALPHA8', 0.537],
])('a resolve of %s averages the samples', (format, expected) => {
  const gl = openContext();
  gl.enable(gl.FRAMEBUFFER_SRGB);
  const [resolved, multisampled] = [0, 4].map((samples) =>
    framebufferOf(gl, gl[format], gl.COLOR_ATTACHMENT0, samples),
  );
  gl.clear(gl.COLOR_BUFFER_BIT);
  buildProgram(
    gl,
    FULL_SCREEN_VERTEX,
    'out vec4 c; void main() { c = vec4(1); gl_SampleMask[0] = gl_FragCoord.x < 4.0 ? 15 : 4; }',
  );
  drawFullScreen(gl);
  gl.blitNamedFramebuffer(multisampled, resolved, 0, 0, 5, 3, 0, 0, 5, 3, gl.COLOR_BUFFER_BIT, gl.NEAREST);
  gl.bindFramebuffer(gl.READ_FRAMEBUFFER, resolved);
  expect(readPixel(gl, 3, 2)[0]).toBe(255);
  expect(readPixel(gl, 4, 2)[0] / 255).toBeCloseTo(expected, 2);
});

test.each(['DEPTH24_STENCIL8', 'DEPTH32F_STENCIL8'])('a blit of depth alone leaves the stencil of %s', (format) => {
  const gl = openContext();
  const [from, to] = [
    [0.25, 1],
    [0.75, 2],
  ].map(([depth, stencil]) => {
    const framebuffer = framebufferOf(gl, gl[format], gl.DEPTH_STENCIL_ATTACHMENT, 0);
    gl.clearBufferfi(gl.DEPTH_STENCIL, 0, depth, stencil);
    return framebuffer;
  });
  gl.blitNamedFramebuffer(from, to, 0, 0, 5, 3, 0, 3, 5, 0, gl.DEPTH_BUFFER_BIT, gl.NEAREST);
  gl.bindFramebuffer(gl.READ_FRAMEBUFFER, to);
  const row = new Uint32Array(5);
  gl.readPixels(0, 1, 5, 1, gl.DEPTH_STENCIL, gl.UNSIGNED_INT_24_8, row);
  expect([...row].map((texel) => [Math.round(texel / 2 ** 30), texel & 255])).toEqual(Array.from(row, () => [1, 2]));
});

test('an upload changes neither earlier draws nor the rest of the texture', () => {
  const gl = openContext();
  const texture = makeTexture(gl, { size: [2, 1] }, () => [1, 0, 0, 1], { MAG_FILTER: gl.NEAREST });
  buildProgram(
    gl,
    FULL_SCREEN_VERTEX,
    'uniform sampler2D t; in vec2 uv; out vec4 c; void main() { c = texture(t, uv); }',
  );
  drawFullScreen(gl);
  gl.textureSubImage2D(texture, 0, 1, 0, 1, 1, gl.RGB, gl.UNSIGNED_BYTE, Uint8Array.of(0, 255, 0));
  gl.viewport(0, 8, 16, 8);
  drawFullScreen(gl);
  expect([readPixel(gl, 12, 2), readPixel(gl, 2, 12), readPixel(gl, 12, 12)].map(([, green]) => green)).toEqual([
    0, 0, 255,
  ]);
});
