/** BPTC's blocks of half floats, also called BC6H. They give RGBA16F texels, of two words each. */
import { Bits, type Decoder } from './block';
import { PARTITIONS, readWeights } from './bptc-partitions';

/** By mode: what the bits after it are, in order. `g2:0-3` is bits 0 to 3 of the green of end point 2. */
const LAYOUTS: Record<number, string> = {
  0: `g2:4 b2:4 b3:4 r0:0-9 g0:0-9 b0:0-9 r1:0-4 g3:4 g2:0-3 g1:0-4 b3:0 g3:0-3 b1:0-4 b3:1 b2:0-3 r2:0-4 b3:2
    r3:0-4 b3:3`,
  1: `g2:5 g3:4 g3:5 r0:0-6 b3:0 b3:1 b2:4 g0:0-6 b2:5 b3:2 g2:4 b0:0-6 b3:3 b3:5 b3:4 r1:0-5 g2:0-3 g1:0-5 g3:0-3
    b1:0-5 b2:0-3 r2:0-5 r3:0-5`,
  2: `r0:0-9 g0:0-9 b0:0-9 r1:0-4 r0:10 g2:0-3 g1:0-3 g0:10 b3:0 g3:0-3 b1:0-3 b0:10 b3:1 b2:0-3 r2:0-4 b3:2
    r3:0-4 b3:3`,
  6: `r0:0-9 g0:0-9 b0:0-9 r1:0-3 r0:10 g3:4 g2:0-3 g1:0-4 g0:10 g3:0-3 b1:0-3 b0:10 b3:1 b2:0-3 r2:0-3 b3:0 b3:2
    r3:0-3 g2:4 b3:3`,
  10: `r0:0-9 g0:0-9 b0:0-9 r1:0-3 r0:10 b2:4 g2:0-3 g1:0-3 g0:10 b3:0 g3:0-3 b1:0-4 b0:10 b2:0-3 r2:0-3 b3:1 b3:2
    r3:0-3 b3:4 b3:3`,
  14: `r0:0-8 b2:4 g0:0-8 g2:4 b0:0-8 b3:4 r1:0-4 g3:4 g2:0-3 g1:0-4 b3:0 g3:0-3 b1:0-4 b3:1 b2:0-3 r2:0-4 b3:2
    r3:0-4 b3:3`,
  18: `r0:0-7 g3:4 b2:4 g0:0-7 b3:2 g2:4 b0:0-7 b3:3 b3:4 r1:0-5 g2:0-3 g1:0-4 b3:0 g3:0-3 b1:0-4 b3:1 b2:0-3
    r2:0-5 r3:0-5`,
  22: `r0:0-7 b3:0 b2:4 g0:0-7 g2:5 g2:4 b0:0-7 g3:5 b3:4 r1:0-4 g3:4 g2:0-3 g1:0-5 g3:0-3 b1:0-4 b3:1 b2:0-3
    r2:0-4 b3:2 r3:0-4 b3:3`,
  26: `r0:0-7 b3:1 b2:4 g0:0-7 b2:5 g2:4 b0:0-7 b3:5 b3:4 r1:0-4 g3:4 g2:0-3 g1:0-4 b3:0 g3:0-3 b1:0-5 b2:0-3
    r2:0-4 b3:2 r3:0-4 b3:3`,
  30: `r0:0-5 g3:4 b3:0 b3:1 b2:4 g0:0-5 g2:5 b2:5 b3:2 g2:4 b0:0-5 g3:5 b3:3 b3:5 b3:4 r1:0-5 g2:0-3 g1:0-5 g3:0-3
    b1:0-5 b2:0-3 r2:0-5 r3:0-5`,
  3: `r0:0-9 g0:0-9 b0:0-9 r1:0-9 g1:0-9 b1:0-9`,
  7: `r0:0-9 g0:0-9 b0:0-9 r1:0-8 r0:10 g1:0-8 g0:10 b1:0-8 b0:10`,
  11: `r0:0-9 g0:0-9 b0:0-9 r1:0-7 r0:11-10 g1:0-7 g0:11-10 b1:0-7 b0:11-10`,
  15: `r0:0-9 g0:0-9 b0:0-9 r1:0-3 r0:15-10 g1:0-3 g0:15-10 b1:0-3 b0:15-10`,
};

interface Mode {
  /** Three numbers for each run of bits: the end point times 3 plus the channel, the lowest bit, and the count. */
  readonly runs: Uint8Array;
  /** How many bits each channel of each end point has. */
  readonly widths: Uint8Array;
}

function parseMode(layout: string): Mode {
  const runs: number[] = [];
  const widths = new Uint8Array(layout.includes('r2') ? 12 : 6);
  for (const [, letter, point, from, to = from] of layout.matchAll(/([rgb])(\d):(\d+)(?:-(\d+))?/g)) {
    const [value, first, last] = [3 * Number(point) + 'rgb'.indexOf(letter), Number(from), Number(to)];
    if (first <= last) runs.push(value, first, last - first + 1);
    else for (let bit = first; bit >= last; bit--) runs.push(value, bit, 1);
    widths[value] += Math.abs(last - first) + 1;
  }
  return { runs: Uint8Array.from(runs), widths };
}

/** Null for the reserved modes. */
const MODES = Array.from({ length: 32 }, (_, mode) => (mode in LAYOUTS ? parseMode(LAYOUTS[mode]) : null));

const ALPHA_OF_ONE = 0x3c00 << 16;

const bits = new Bits();
const ends = new Int32Array(12);
const weights = new Uint8Array(16);

const signExtended = (value: number, width: number): number => (value << -width) >> -width;

/** Stretches a number of `width` bits, besides any sign, to `full` bits. */
function stretched(size: number, width: number, full: number): number {
  if (width >= 15 || size === 0) return size;
  return size >= (1 << width) - 1 ? (1 << full) - 1 : ((2 * size + 1) << (full - 1)) >> width;
}

function readEnds({ runs, widths }: Mode, signed: boolean): void {
  for (let index = 0; index < widths.length; index++) ends[index] = 0;
  for (let run = 0; run < runs.length; run += 3) ends[runs[run]] |= bits.take(runs[run + 2]) << runs[run + 1];
  const width = widths[0];
  // End points that have fewer bits than the first are steps from it, so it is changed last.
  for (let index = widths.length - 1; index >= 0; index--) {
    const value = widths[index] < width ? ends[index % 3] + signExtended(ends[index], widths[index]) : ends[index];
    const number = signExtended(value, width);
    if (!signed) ends[index] = stretched(value & ~(-1 << width), width, 16);
    else ends[index] = number < 0 ? -stretched(-number, width - 1, 15) : stretched(number, width - 1, 15);
  }
}

/** The whole range is scaled to that of the finite half floats, whose bits the result is. */
function halfAt(index: number, weight: number, signed: boolean): number {
  const value = (ends[index] * (64 - weight) + ends[index + 3] * weight + 32) >> 6;
  if (!signed) return (value * 31) >> 6;
  return ((Math.abs(value) * 31) >> 5) | ((value >> 31) & 0x8000);
}

export function bptcFloat(signed: boolean): Decoder {
  return (blocks, at, texels, to, pitch) => {
    bits.load(blocks, at);
    const mode = MODES[bits.take(bits.at(0, 2) < 2 ? 2 : 5)];
    if (mode) readEnds(mode, signed);
    else ends.fill(0);
    const isHalved = mode !== null && mode.widths.length > 6;
    const partitions = PARTITIONS[isHalved ? 1 : 0];
    const start = isHalved ? 16 * bits.take(5) : 0;
    readWeights(bits, isHalved ? 3 : 4, partitions, start, weights);
    for (let texel = 0; texel < 16; texel++) {
      const red = 3 * (partitions[start + texel] & 2);
      const weight = weights[texel];
      const word = to + (texel >> 2) * pitch + 2 * (texel & 3);
      texels[word] = halfAt(red, weight, signed) | (halfAt(red + 1, weight, signed) << 16);
      texels[word + 1] = halfAt(red + 2, weight, signed) | ALPHA_OF_ONE;
    }
  };
}
