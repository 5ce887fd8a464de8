import { createCanvas, createImageBitmap, Image, ImageData, loadImage } from 'anygl/webgl';
import { describe, expect, test } from 'vitest';
import { texelsOf } from '../support/canvases';
import {
  exifOf,
  imageFile,
  join,
  meanError,
  pixelsOf,
  pngOf,
  profiledJPEG,
  profiledPNG,
  profiledWebP,
  PROFILES,
  ramp,
  rampPNG,
  rampWithAlpha,
  SAVED_FILES,
  turnedJPEG,
  withSegments,
  words,
} from '../support/image-files';

const gl = createCanvas(1, 1).getContext('webgl2');
const decoded = async (file: Buffer) => texelsOf(gl, await loadImage(file));

async function expectPicture(file: Buffer, at: typeof ramp, tolerance: number, [width, height] = [24, 16]) {
  const image = await loadImage(file);
  expect([image.width, image.height]).toEqual([width, height]);
  expect(meanError(texelsOf(gl, image).flat(), pixelsOf(width, height, at).flat())).toBeLessThanOrEqual(tolerance);
}

const greyOf = (level: number) => [level, level, level, 255];
const luma = (x: number, y: number) => [0.299, 0.587, 0.114].reduce((sum, part, at) => sum + part * ramp(x, y)[at], 0);
const CLEAR = [0, 0, 0, 0];

describe('files that real tools saved', () => {
  test.each([
    ...['420.jpg', '440.jpg', 'progressive.jpg', 'rgb.jpg', 'ycck.jpg', 'lossy.webp'].map((name) => [name, ramp, 1.5]),
    ...['lossy.avif', '10-bit.avif', 'animated.avif'].map((name) => [name, ramp, 1.5]),
    ...['plain.gif', 'interlaced.gif', 'palette.png'].map((name) => [name, ramp, 2]),
    ['grey.jpg', (x, y) => greyOf(luma(x, y)), 1],
  ])('%s shows its picture', (name, at, tolerance) => expectPicture(imageFile(name), at, tolerance));

  test.each([
    ['16-bit.png', 0],
    ['lossless.webp', 0],
    ['alpha.webp', 1.5],
    ['alpha.avif', 1.5],
  ])('%s keeps the colour under zero alpha', (name, error) => expectPicture(imageFile(name), rampWithAlpha, error));

  test('an animation shows its first frame, where that lies on the canvas', async () => {
    const placed = (at: typeof ramp) => (x: number, y: number) =>
      x < 2 || x >= 26 || y < 4 ? CLEAR : at(x - 2, y - 4);
    await expectPicture(imageFile('animated.webp'), placed(rampWithAlpha), 1.5, [28, 20]);
    await expectPicture(
      imageFile('animated.gif'),
      placed((x, y) => (x < 16 ? CLEAR : ramp(x, y))),
      1,
      [28, 20],
    );
  });

  test.each(SAVED_FILES)(
    '%s is refused when cut short, and loads again when whole, with bytes after it',
    async (name) => {
      const file = imageFile(name);
      const whole = await decoded(file);
      for (const length of [20, 40, Math.floor(file.length / 3)]) {
        await expect(loadImage(file.subarray(0, length))).rejects.toThrow(/file is cut short/);
      }
      expect(await decoded(join(file, 'appended by some tool'))).toEqual(whole);
    },
  );
});

describe('JPEG', () => {
  test('without Huffman tables, as webcams write it, uses the standard ones', async () => {
    const file = imageFile('standard-tables.jpg');
    const [tables, scan] = ['\xff\xc4', '\xff\xda'].map((marker) => file.indexOf(marker, 0, 'latin1'));
    expect(await decoded(join(file.subarray(0, tables), file.subarray(scan)))).toEqual(await decoded(file));
  });

  test('in RGB is known by the names of its components when it has no segment of Adobe’s', async () => {
    const file = imageFile('rgb.jpg');
    expect(file.toString('latin1', 6, 11)).toBe('Adobe');
    await expectPicture(join(file.subarray(0, 2), file.subarray(18)), ramp, 1);
  });

  test('may not have scans without end', async () => {
    const file = imageFile('progressive.jpg');
    const last = file.subarray(file.lastIndexOf('\xff\xda', -1, 'latin1'), -2);
    const repeated = join(file.subarray(0, -2), ...Array(100).fill(last), '\xff\xd9');
    await expect(loadImage(repeated)).rejects.toThrow(/110 scans, and the limit is 100/);
  });

  test('may hold stray bytes and a thumbnail, but must hold all its pixels', async () => {
    const file = imageFile('420.jpg');
    const stray = join(file.subarray(0, 20), [0, 0, 0xff], file.subarray(20));
    expect(await decoded(withSegments(stray, 0xed, imageFile('grey.jpg')))).toEqual(await decoded(file));
    await expect(loadImage(join(file.subarray(0, -30), '\xff\xd9'))).rejects.toThrow(/damaged.*premature end/);
    await expect(loadImage(join(stray.subarray(0, -30), '\xff\xd9'))).rejects.toThrow(/damaged.*premature end/);
  });
});

describe('PNG', () => {
  test.each([
    [0, [0, 1, 2, 3, 4, 5, 6, 0, 7, 8, 9, 10, 11, 12]],
    [1, [0, 1, 2, 3, 0, 4, 5, 6, 0, 7, 8, 9, 10, 11, 12]],
  ])(
    'with interlacing %d keeps a keyed colour, and may have a surplus row but not lack one',
    async (interlace, rows) => {
      const texels = await decoded(pngOf({ interlace }, [...rows, ...Array(7).fill(0)], { tRNS: [0, 4, 0, 5, 0, 6] }));
      expect(texels.join(' ')).toBe('1,2,3,255 4,5,6,0 7,8,9,255 10,11,12,255');
      await expect(loadImage(pngOf({ interlace }, rows.slice(0, -1)))).rejects.toThrow(/damaged.*pixels need/);
      await expect(loadImage(pngOf({ interlace }, Buffer.alloc(2e6)))).rejects.toThrow(/damaged.*far more than/);
    },
  );

  test.each([
    [0, 1, [0b0100_0000], {}, '0,0,0,255 255,255,255,255'],
    [0, 2, [0b0110_0000], { tRNS: [0, 2] }, '85,85,85,255 170,170,170,0'],
    [0, 4, [0x1e], {}, '17,17,17,255 238,238,238,255'],
    [0, 16, [9, 9, 9, 10], { tRNS: [9, 10] }, '9,9,9,255 9,9,9,0'],
    [3, 2, [0b0100_0000], { PLTE: [1, 2, 3, 4, 5, 6], tRNS: [7] }, '4,5,6,255 1,2,3,7'],
    [4, 8, [1, 2, 3, 0], {}, '1,1,1,2 3,3,3,0'],
  ])('of colour type %d and %d bits is widened', async (colourType, depth, row, chunks, expected) => {
    expect((await decoded(pngOf({ height: 1, colourType, depth }, [0, ...row], chunks))).join(' ')).toBe(expected);
  });

  test('undoes every filter', async () => {
    const rows = [1, 10, 20, 2, 1, 2, 3, 5, 250, 4, 3, 4];
    const texels = await decoded(pngOf({ height: 4, colourType: 0 }, rows));
    expect(texels.map(([grey]) => grey)).toEqual([10, 30, 11, 32, 10, 15, 13, 19]);
  });

  test('with a wrong checksum is refused only if the chunk is needed', async () => {
    const spoilt = (file: Buffer, type: string) => join(file.with(file.indexOf(type) + 5, 0x55));
    await expectPicture(spoilt(rampPNG({ gAMA: words(1e5) }), 'gAMA'), rampWithAlpha, 0);
    await expect(loadImage(spoilt(rampPNG(), 'IDAT'))).rejects.toThrow(/IDAT chunk fails its checksum/);
  });
});

test.each([
  ['420.jpg', '\xff\xc0', 5, [0xff, 0xf0, 0xff, 0xf0]],
  ['lossless.webp', 'VP8L', 9, [0xff, 0xff, 0xff, 0x0f]],
  ['animated.webp', 'VP8X', 12, [0, 0, 1, 0, 0, 1]],
  ['lossy.avif', 'ispe', 8, words(20000, 20000)],
  ['plain.gif', 'GIF', 6, [0xff, 0xff, 0xff, 0xff]],
  ['palette.png', 'IHDR', 4, words(20000, 20000)],
])('%s is refused by a size in its header', async (name, mark, offset, size) => {
  const file = imageFile(name);
  file.set(size, file.indexOf(mark, 0, 'latin1') + offset);
  await expect(loadImage(file)).rejects.toThrow(/it is \d{5}×\d{5}, and the limit is [\d,]+ pixels/);
});

describe('orientation', () => {
  const SHOWN = [
    (x, y) => [x, y],
    (x, y) => [23 - x, y],
    (x, y) => [23 - x, 15 - y],
    (x, y) => [x, 15 - y],
    (x, y) => [y, x],
    (x, y) => [y, 15 - x],
    (x, y) => [23 - y, 15 - x],
    (x, y) => [23 - y, x],
  ];
  const turned = (at: typeof ramp, orientation: number) => (x, y) => at(...SHOWN[orientation - 1](x, y));

  test.each([1, 2, 3, 4, 5, 6, 7, 8])('%d in Exif turns JPEG and PNG upright', async (orientation) => {
    const size = orientation > 4 ? [16, 24] : [24, 16];
    await expectPicture(turnedJPEG(orientation), turned(ramp, orientation), 1, size);
    await expectPicture(rampPNG({ eXIf: exifOf(orientation) }), turned(rampWithAlpha, orientation), 0, size);
  });

  test('in AVIF is a crop, a turn and a mirror', async () => {
    await expectPicture(imageFile('padded.avif'), ramp, 1, [20, 12]);
    await expectPicture(imageFile('turned.avif'), turned(ramp, 8), 1, [16, 24]);
    await expectPicture(imageFile('mirrored.avif'), turned(ramp, 7), 1, [16, 24]);
  });
});

describe('colour', () => {
  const encode = (light: number) => 255 * (1.055 * light ** (1 / 2.4) - 0.055);
  const linear = (at: typeof ramp) => (x, y) => at(x, y).map((value, nth) => (nth < 3 ? encode(value / 255) : value));
  const swapped = (at: typeof ramp) => (x, y) => [1, 0, 2, 3].map((channel) => at(x, y)[channel]);
  const SWAPPED_PRIMARIES = words(31270, 32900, 30000, 60000, 64000, 33000, 15000, 6000);
  const cyanAsGrey = (x, y) => {
    const lightness = 100 - 80 * (1 - ramp(x, y)[0] / 255);
    return greyOf(encode(((lightness + 16) / 116) ** 3));
  };

  test.each([
    ['gAMA', rampPNG({ gAMA: words(1e5) }), linear(rampWithAlpha), 0.3],
    ['cHRM', rampPNG({ gAMA: words(1e5), cHRM: SWAPPED_PRIMARIES }), swapped(linear(rampWithAlpha)), 0.3],
    ['cICP', rampPNG({ cICP: [1, 8, 0, 1], sRGB: [0] }), linear(rampWithAlpha), 0.3],
    ['a profile in PNG', profiledPNG(PROFILES.linear), linear(rampWithAlpha), 0.3],
    ['a profile in WebP', profiledWebP(PROFILES.swapped), swapped(rampWithAlpha), 0.3],
    ['a profile in JPEG', profiledJPEG('rgb.jpg', PROFILES.swapped), swapped(ramp), 1],
    ['a profile for grey', profiledJPEG('grey.jpg', PROFILES.linearGrey), linear((x, y) => greyOf(luma(x, y))), 1],
    ['a profile for CMYK', profiledJPEG('ycck.jpg', PROFILES.cyanAsGrey), cyanAsGrey, 1],
    ['the codes of AVIF', imageFile('linear.avif'), linear(ramp), 1],
  ])('is converted by %s', (_, file, at, tolerance) => expectPicture(file, at, tolerance));

  test.each([
    ['a gamma of 1/2.2', rampPNG({ gAMA: words(45455) })],
    ['an sRGB chunk', rampPNG({ sRGB: [0], gAMA: words(1e5) })],
    ['a profile of sRGB', profiledPNG(PROFILES.srgb)],
    ['a profile for other channels', profiledPNG(PROFILES.linearGrey)],
    ['a broken profile', profiledPNG(PROFILES.linear.subarray(0, 150))],
  ])('keeps every byte with %s', (_, file) => expectPicture(file, rampWithAlpha, 0));

  test('is converted or not as each upload or bitmap asks', async () => {
    const [file, stored] = [rampPNG({ gAMA: words(1e5) }), pixelsOf(24, 16, rampWithAlpha)];
    const image = await loadImage(file);
    const converted = texelsOf(gl, image);
    const bitmap = (source, colorSpaceConversion) =>
      createImageBitmap(source, { premultiplyAlpha: 'none', colorSpaceConversion });
    expect(converted).not.toEqual(stored);
    for (const source of [image, new Blob([file])]) expect(texelsOf(gl, await bitmap(source, 'none'))).toEqual(stored);
    const plain = createCanvas(1, 1).getContext('webgl');
    plain.pixelStorei(plain.UNPACK_COLORSPACE_CONVERSION_WEBGL, plain.NONE);
    expect(texelsOf(plain, image)).toEqual(stored);
    expect(texelsOf(plain, await bitmap(image, 'default'))).toEqual(converted);
  });
});

test('a source without pixels is an INVALID_VALUE, and leaves the texture as it was', async () => {
  const closed = await createImageBitmap(new ImageData(1, 1));
  closed.close();
  const broken = Object.assign(new Image(), { src: 'data:,nonsense' });
  await expect(broken.decode()).rejects.toThrow(/cannot be loaded/);
  const loading = Object.assign(new Image(), { src: rampPNG() });
  gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, new ImageData(1, 1));
  for (const source of [closed, broken, loading, new Image(), createCanvas(0, 1)]) {
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, source);
    expect(gl.getError()).toBe(gl.INVALID_VALUE);
    gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, gl.RGBA, gl.UNSIGNED_BYTE, source);
    expect(gl.getError()).toBe(gl.INVALID_VALUE);
  }
  gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, gl.RGBA, gl.UNSIGNED_BYTE, new ImageData(1, 1));
  expect(gl.getError()).toBe(gl.NO_ERROR);
});

describe('a bitmap', () => {
  const dataOf = (width: number, height: number, at: typeof ramp) =>
    new ImageData(Uint8ClampedArray.from(pixelsOf(width, height, at).flat()), width);

  test.each(['medium', 'high'])('that shrinks in %s quality averages fine stripes', async (resizeQuality) => {
    const stripes = dataOf(128, 128, (x) => greyOf(x % 4 === 0 ? 255 : 0));
    for (const premultiplyAlpha of ['default', 'none']) {
      const bitmap = await createImageBitmap(stripes, { resizeWidth: 11, resizeQuality, premultiplyAlpha });
      for (const [red] of texelsOf(gl, bitmap)) expect(Math.abs(red - 64)).toBeLessThanOrEqual(1);
    }
  });

  test('takes no colour from transparent pixels when it is resized', async () => {
    const source = dataOf(2, 1, (x) => (x ? [255, 0, 0, 0] : [0, 200, 0, 255]));
    expect(texelsOf(gl, await createImageBitmap(source, { resizeWidth: 1 }))).toEqual([[0, 100, 0, 128]]);
  });

  test('does not change with its source', async () => {
    const source = dataOf(1, 1, ramp);
    const bitmap = await createImageBitmap(source, { premultiplyAlpha: 'none' });
    source.data.fill(0);
    expect(texelsOf(gl, bitmap)).toEqual([ramp(0, 0)]);
  });

  test('is refused with the errors of a browser', async () => {
    const source = new ImageData(1, 1);
    await expect(createImageBitmap(source, { resizeQuality: 'best' })).rejects.toThrow(/resizeQuality must be one of/);
    await expect(createImageBitmap(source, { resizeWidth: 0 })).rejects.toMatchObject({ name: 'InvalidStateError' });
    await expect(createImageBitmap(new Blob(['BM']))).rejects.toMatchObject({ name: 'InvalidStateError' });
  });
});
