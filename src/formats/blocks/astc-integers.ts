/** ASTC's sequences of integers, whose range is a power of two, or three or five times one. */
import type { Bits } from './block';

export interface Range {
  /** Each integer is one digit in this base, which is 1, 3 or 5, above some plain bits. */
  readonly base: number;
  readonly bits: number;
  /** What each integer stands for: a colour's byte, or a weight in 64ths. */
  readonly values: Uint8Array;
}

/** Five digits in base 3 from 8 bits. Each digit gets 3 bits of the result. */
function unpackTrits(code: number): number {
  const topIsFull = ((code >> 2) & 7) === 7;
  const rest = topIsFull ? ((code >> 5) << 2) | (code & 3) : code & 31;
  const fourth = (code >> 5) & 3;
  const top = topIsFull ? [2, 2] : fourth === 3 ? [code >> 7, 2] : [fourth, code >> 7];
  const [low, middle, high] = [rest & 3, (rest >> 2) & 3, rest >> 4];
  const bottom = low === 3 ? [Math.min(middle, 2), high, 2] : middle === 3 ? [low, 2, 2] : [low, middle, high];
  return [...bottom, ...top].reduceRight((packed, digit) => (packed << 3) | digit);
}

/** Three digits in base 5 from 7 bits. */
function unpackQuints(code: number): number {
  const [middle, high] = [(code >> 3) & 3, code >> 5];
  const topIsFull = (code & 6) === 6;
  if (topIsFull && high === 0) return 4 | (4 << 3) | ((code & 1 ? 4 : middle) << 6);
  const low = topIsFull ? ((3 - high) << 1) | (code & 1) : code & 7;
  return (low === 5 ? middle | (4 << 3) : low | (middle << 3)) | ((topIsFull ? 4 : high) << 6);
}

/** A group of digits shares one code, of which `pieces` bits follow each integer's plain bits. */
const TRITS = { pieces: [2, 2, 1, 2, 1], digits: Uint16Array.from({ length: 256 }, (_, code) => unpackTrits(code)) };
const QUINTS = { pieces: [3, 2, 2], digits: Uint16Array.from({ length: 128 }, (_, code) => unpackQuints(code)) };

export const sequenceBits = ({ base, bits }: Range, count: number): number =>
  count * bits + (base === 1 ? 0 : Math.ceil(base === 3 ? (8 * count) / 5 : (7 * count) / 3));

/** Reads `count` integers from the current position, and gives their values. */
export function readSequence(source: Bits, { base, bits, values }: Range, count: number, into: Uint8Array): void {
  if (base === 1) {
    for (let index = 0; index < count; index++) into[index] = values[source.take(bits)];
    return;
  }
  const { pieces, digits } = base === 3 ? TRITS : QUINTS;
  for (let first = 0; first < count; first += pieces.length) {
    const size = Math.min(pieces.length, count - first);
    let code = 0;
    for (let index = 0, shift = 0; index < size; shift += pieces[index++]) {
      const both = source.take(bits + pieces[index]);
      into[first + index] = both & ~(-1 << bits);
      code |= (both >> bits) << shift;
    }
    for (let index = 0, group = digits[code]; index < size; index++, group >>= 3) {
      into[first + index] = values[((group & 7) << bits) | into[first + index]];
    }
  }
}

/**
 * The tables of unquantisation, by the number of integers: what a digit is multiplied by, and where the plain bits go,
 * of which `b` is the second lowest.
 */
type Scalings = Record<number, readonly [factor: number, pattern: string]>;

const COLOUR_SCALINGS: Scalings = {
  6: [204, '0'],
  10: [113, '0'],
  12: [93, 'b000b0bb0'],
  20: [54, 'b0000bb00'],
  24: [44, 'cb000cbcb'],
  40: [26, 'cb0000cbc'],
  48: [22, 'dcb000dcb'],
  80: [13, 'dcb0000dc'],
  96: [11, 'edcb000ed'],
  160: [6, 'edcb0000e'],
  192: [5, 'fedcb000f'],
};
const WEIGHT_SCALINGS: Scalings = {
  6: [50, '0'],
  10: [28, '0'],
  12: [23, 'b000b0b'],
  20: [13, 'b0000b0'],
  24: [11, 'cb000cb'],
};

/** Stretches an integer over `width` bits. */
function unquantise(integer: number, base: number, bits: number, width: number, scalings: Scalings): number {
  if (base === 1) return parseInt(integer.toString(2).padStart(bits, '0').repeat(width).slice(0, width), 2);
  if (bits === 0) return Math.round((integer * (2 ** width - 1)) / (base - 1));
  const [factor, pattern] = scalings[base << bits];
  const spread = parseInt(
    pattern.replace(/[b-f]/g, (letter) => `${(integer >> 'abcdef'.indexOf(letter)) & 1}`),
    2,
  );
  // The lowest bit mirrors the value into the upper half.
  const lower = ((integer >> bits) * factor + spread) >> 2;
  return integer & 1 ? 2 ** width - 1 - lower : lower;
}

function rangeOf(size: number, valueOf: (integer: number, base: number, bits: number) => number): Range {
  const base = size % 3 === 0 ? 3 : size % 5 === 0 ? 5 : 1;
  const bits = Math.log2(size / base);
  return { base, bits, values: Uint8Array.from({ length: size }, (_, integer) => valueOf(integer, base, bits)) };
}

export const WEIGHT_RANGES = [2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 24, 32].map((size) =>
  rangeOf(size, (integer, base, bits) => {
    const weight = unquantise(integer, base, bits, 6, WEIGHT_SCALINGS);
    return weight > 32 ? weight + 1 : weight;
  }),
);

const COLOUR_RANGES = [256, 192, 160, 128, 96, 80, 64, 48, 40, 32, 24, 20, 16, 12, 10, 8, 6].map((size) =>
  rangeOf(size, (integer, base, bits) => unquantise(integer, base, bits, 8, COLOUR_SCALINGS)),
);

export const MOST_COLOUR_INTEGERS = 18;

const fitting = new Array<Range | null | undefined>(128 * (MOST_COLOUR_INTEGERS + 1)).fill(undefined);

/** The largest range in which `count` integers fit `room` bits; null if none does. */
export function colourRange(count: number, room: number): Range | null {
  if (count > MOST_COLOUR_INTEGERS || room < 0) return null;
  return (fitting[128 * count + room] ??= largestFitting(count, room));
}

const largestFitting = (count: number, room: number): Range | null =>
  COLOUR_RANGES.find((range) => sequenceBits(range, count) <= room) ?? null;
