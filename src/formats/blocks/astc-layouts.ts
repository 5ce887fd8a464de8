/** What many ASTC blocks of one size share: grids of weights, and patterns of partitions. */
import { type Range, sequenceBits, WEIGHT_RANGES } from './astc-integers';

/** What a block's lowest 11 bits say. */
export interface Grid {
  readonly range: Range;
  /** 2 where one channel has weights of its own, which alternate with the others'. */
  readonly planes: number;
  readonly weights: number;
  readonly bits: number;
  readonly columns: number;
  /** Five numbers for each texel: its first weight, and the 16ths that it takes of the four around. Null if each has one. */
  readonly infill: Uint8Array | null;
}

function gridSize(mode: number): [columns: number, rows: number] | null {
  const [a, b] = [(mode >> 5) & 3, (mode >> 7) & 3];
  const form = (mode >> 2) & 3;
  if ((mode & 3) !== 0) {
    if (form < 2) return [b + 4 + 4 * form, a + 2];
    if (form === 2) return [a + 2, b + 8];
    return b < 2 ? [a + 2, b + 6] : [b, a + 2];
  }
  if (form === 0) return null;
  if (b < 2) return b === 0 ? [12, a + 2] : [a + 2, 12];
  if (b === 2) return [a + 6, (mode >> 9) + 6];
  return a === 0 ? [6, 10] : a === 1 ? [10, 6] : null;
}

function infillOf(width: number, height: number, columns: number, rows: number): Uint8Array {
  const inSixteenths = (texel: number, texels: number, points: number): number =>
    (Math.floor((1024 + (texels >> 1)) / (texels - 1)) * texel * (points - 1) + 32) >> 6;
  const infill = new Uint8Array(5 * width * height);
  for (let texel = 0; texel < width * height; texel++) {
    const [x, y] = [inSixteenths(texel % width, width, columns), inSixteenths(Math.floor(texel / width), height, rows)];
    const [across, up] = [x & 15, y & 15];
    const both = (across * up + 8) >> 4;
    infill.set([(x >> 4) + (y >> 4) * columns, 16 - across - up + both, across - both, up - both, both], 5 * texel);
  }
  return infill;
}

/** Null for an illegal mode. */
export function gridOf(mode: number, width: number, height: number): Grid | null {
  const size = gridSize(mode);
  if (!size) return null;
  const [columns, rows] = size;
  // In one form the two highest bits are part of the size.
  const flags = (mode & 0x183) === 0x100 ? 0 : mode >> 9;
  const precision = 2 * (mode & 3 || (mode >> 2) & 3) + ((mode >> 4) & 1);
  const range = WEIGHT_RANGES[precision - 2 + 6 * (flags & 1)];
  const planes = 1 + (flags >> 1);
  const weights = columns * rows * planes;
  const bits = sequenceBits(range, weights);
  if (weights > 64 || bits < 24 || bits > 96 || columns > width || rows > height) return null;
  const infill = columns === width && rows === height ? null : infillOf(width, height, columns, rows);
  return { range, planes, weights, bits, columns, infill };
}

function hash(seed: number): number {
  let value = seed ^ (seed >>> 15);
  value = Math.imul(value, 0xeede0891);
  value ^= value >>> 5;
  value = Math.imul(value, 0x10001);
  value ^= value >>> 7;
  value ^= value >>> 3;
  value ^= value << 6;
  return value ^ (value >>> 17);
}

/** For each texel, twice its partition: the one whose sawtooth, of a slope that the seed gives, is highest there. */
export function patternOf(seed: number, partitions: number, width: number, height: number): Uint8Array {
  const random = hash(seed + 1024 * (partitions - 1));
  const shifts = [partitions === 3 ? 6 : 5, seed & 2 ? 4 : 5];
  const slope = (partition: number, axis: number): number =>
    ((((random >>> (8 * partition + 4 * axis)) & 15) ** 2) >> shifts[axis ^ (seed & 1)]) *
    (width * height < 31 ? 2 : 1);
  const pattern = new Uint8Array(width * height);
  const highest = new Uint8Array(width * height);
  for (let partition = 0; partition < partitions; partition++) {
    const [across, up, start] = [slope(partition, 0), slope(partition, 1), random >>> (14 - 4 * partition)];
    for (let y = 0, texel = 0; y < height; y++) {
      for (let x = 0; x < width; x++, texel++) {
        const value = (across * x + up * y + start) & 63;
        if (value <= highest[texel]) continue;
        highest[texel] = value;
        pattern[texel] = 2 * partition;
      }
    }
  }
  return pattern;
}
