// Image files of every kind: those that make.sh saved, and others put together here.
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { crc32, deflateSync } from 'node:zlib';

export const imageFile = (name: string) => readFileSync(path.join(import.meta.dirname, name));

export const SAVED_FILES = readdirSync(import.meta.dirname).filter((name) => !/\.(ts|sh)$/.test(name));

/** The picture that make.sh saves, 24×16. */
export const ramp = (x: number, y: number) => [40 + 7 * x, 60 + 8 * y, 200 - 3 * x - 4 * y, 255];
export const rampWithAlpha = (x: number, y: number) => ramp(x, y).with(3, [0, 102, 255][x >> 3]);

export const pixelsOf = (width: number, height: number, at: (x: number, y: number) => number[]) =>
  Array.from({ length: width * height }, (_, nth) => at(nth % width, Math.floor(nth / width)));

export function meanError(actual: ArrayLike<number>, expected: ArrayLike<number>): number {
  if (actual.length !== expected.length) return Infinity;
  return Array.from(actual).reduce((sum, value, at) => sum + Math.abs(value - expected[at]), 0) / actual.length;
}

type Bytes = string | ArrayLike<number>;

export const join = (...parts: Bytes[]) =>
  Buffer.concat(parts.map((part) => (typeof part === 'string' ? Buffer.from(part, 'latin1') : Uint8Array.from(part))));

/** Big-endian, of 32 bits. */
export const words = (...values: number[]) =>
  values.flatMap((value) => [24, 16, 8, 0].map((by) => (value >> by) & 255));

/** `rows` are filtered. */
export function pngOf(
  { width = 2, height = 2, depth = 8, colourType = 2, interlace = 0 },
  rows: Bytes,
  before: Record<string, Bytes> = {},
) {
  const IHDR = [...words(width, height), depth, colourType, 0, 0, interlace];
  const chunks = Object.entries({ IHDR, ...before, IDAT: deflateSync(join(rows)), IEND: [] });
  const framed = chunks.map(([type, data]) => join(words(data.length), type, data, words(crc32(join(type, data)))));
  return join('\x89PNG\r\n\x1a\n', ...framed);
}

export function rampPNG(before: Record<string, Bytes> = {}) {
  const rows = Array.from({ length: 16 }, (_, y) => [0, ...pixelsOf(24, 1, (x) => rampWithAlpha(x, y)).flat()]);
  return pngOf({ width: 24, height: 16, colourType: 6 }, rows.flat(), before);
}

export const withSegments = (jpeg: Buffer, marker: number, ...contents: Bytes[]) =>
  join(
    jpeg.subarray(0, 2),
    ...contents.map((data) => join([0xff, marker], words(data.length + 2).slice(2), data)),
    jpeg.subarray(2),
  );

export const exifOf = (orientation: number) =>
  join('MM\0*', words(8), [0, 1], words(0x1120003, 1, orientation << 16, 0));

export const turnedJPEG = (orientation: number) =>
  withSegments(imageFile('rgb.jpg'), 0xe1, join('Exif\0\0', exifOf(orientation)));

const fixed = (...values: number[]) => words(...values.map((value) => Math.round(value * 0x10000)));
const D50 = [0.9642, 1, 0.8249];

function profileOf(kind: string, tags: Record<string, Buffer>) {
  let end = 132 + 12 * Object.keys(tags).length;
  const table = Object.entries(tags).map(([name, { length }]) => join(name, words((end += length) - length, length)));
  const header = join(words(end, 0, 0x2100000), kind, words(0, 0, 0), 'acsp', Array(28).fill(0), fixed(...D50));
  return join(header, Array(48).fill(0), words(table.length), ...table, ...Object.values(tags));
}

const xyz = (...values: number[]) => join('XYZ ', words(0), fixed(...values));
const LINEAR_CURVE = join('curv', words(0, 0));
const SRGB_CURVE = join('para', words(0, 3 << 16), fixed(2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045));
const [RED, GREEN, BLUE] = [xyz(0.4361, 0.2225, 0.0139), xyz(0.3851, 0.7169, 0.0971), xyz(0.1431, 0.0606, 0.7141)];

const rgbProfile = (rXYZ: Buffer, gXYZ: Buffer, curve: Buffer) =>
  profileOf('mntrRGB XYZ ', { rXYZ, gXYZ, bXYZ: BLUE, rTRC: curve, gTRC: curve, bTRC: curve, wtpt: xyz(...D50) });

/** A table of 2×2×2×2 points whose lightness, in Lab, falls from 100 to 20 with cyan, and heeds no other ink. */
function cyanTable() {
  const same = (count: number) => Array.from({ length: 256 * count }, (_, at) => at & 255);
  const points = Array.from({ length: 16 }, (_, at) => [at < 8 ? 255 : 51, 128, 128]).flat();
  return join('mft1', words(0), [4, 3, 2, 0], fixed(1, 0, 0, 0, 1, 0, 0, 0, 1), same(4), points, same(3));
}

export const PROFILES = {
  srgb: rgbProfile(RED, GREEN, SRGB_CURVE),
  linear: rgbProfile(RED, GREEN, LINEAR_CURVE),
  /** Red and green change places. */
  swapped: rgbProfile(GREEN, RED, SRGB_CURVE),
  linearGrey: profileOf('mntrGRAYXYZ ', { kTRC: LINEAR_CURVE, wtpt: xyz(...D50) }),
  cyanAsGrey: profileOf('prtrCMYKLab ', { A2B0: cyanTable(), wtpt: xyz(...D50) }),
};

/** The profile goes in two segments, the second first. */
export const profiledJPEG = (name: string, profile: Buffer) =>
  withSegments(
    imageFile(name),
    0xe2,
    join('ICC_PROFILE\0\x02\x02', profile.subarray(100)),
    join('ICC_PROFILE\0\x01\x02', profile.subarray(0, 100)),
  );

export const profiledPNG = (profile: Buffer) => rampPNG({ iCCP: join('name\0\0', deflateSync(profile)) });

export function profiledWebP(profile: Buffer) {
  const sized = (data: Buffer) => join(words(data.length).toReversed(), data);
  const header = join([0x30, 0, 0, 0, 23, 0, 0, 15, 0, 0]);
  const still = imageFile('lossless.webp').subarray(12);
  return join('RIFF', sized(join('WEBPVP8X', sized(header), 'ICCP', sized(profile), still)));
}
