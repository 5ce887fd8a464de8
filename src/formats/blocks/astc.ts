/** ASTC's flat blocks of low dynamic range, decoded to 8 bits. */
import { ERROR_COLOUR, integersOf, readEnds } from './astc-ends';
import { colourRange, MOST_COLOUR_INTEGERS, readSequence } from './astc-integers';
import { type Grid, gridOf, patternOf } from './astc-layouts';
import { Bits, type Decoder, EVEN_BYTES, fillBlock, mix, weighEven } from './block';

const MOST_TEXELS = 144;

const bits = new Bits();
const backwards = new Bits();
const modes = new Uint8Array(4);
const integers = new Uint8Array(MOST_COLOUR_INTEGERS);
const ends = new Int32Array(8);
/** With room for the neighbours of the last row, which count for nothing. */
const gridWeights = new Uint8Array(128);
const texelWeights = new Uint8Array(2 * MOST_TEXELS);
const ONE_PARTITION = new Uint8Array(MOST_TEXELS);

/** Without sRGB, each end's byte is repeated to 16 bits, and the result is the upper half of their mixture. */
function mixWidened(first: number, second: number, weight: number): number {
  const even = weighEven(first, second, weight);
  const odd = weighEven(first >> 8, second >> 8, weight);
  return (
    (((even + (((even + 0x00200020) >> 8) & EVEN_BYTES)) >> 6) & EVEN_BYTES) |
    (((odd + (((odd + 0x00200020) >> 8) & EVEN_BYTES)) << 2) & ~EVEN_BYTES)
  );
}

function reversed(word: number): number {
  word = ((word >>> 1) & 0x55555555) | ((word & 0x55555555) << 1);
  word = ((word >>> 2) & 0x33333333) | ((word & 0x33333333) << 2);
  return ((word >>> 4) & 0x0f0f0f0f) | ((word & 0x0f0f0f0f) << 4);
}

/** A "void extent" block has one colour, and may say how far around that colour goes on. */
function constantColour(): number {
  const hasNoExtent = bits.at(12, 26) === 2 ** 26 - 1 && bits.at(38, 26) === 2 ** 26 - 1;
  const isOrdered = bits.at(12, 13) < bits.at(25, 13) && bits.at(38, 13) < bits.at(51, 13);
  if (bits.at(9, 3) !== 6 || !(hasNoExtent || isOrdered)) return ERROR_COLOUR;
  return bits.at(72, 8) | (bits.at(88, 8) << 8) | (bits.at(104, 8) << 16) | (bits.at(120, 8) << 24);
}

/** Fills `modes`, and moves on to the colours. Bits that do not fit lie below `top`; returns where they start. */
function readModes(partitions: number, top: number): number {
  bits.position = partitions === 1 ? 13 : 23;
  const lowerClass = partitions === 1 ? -1 : bits.take(2) - 1;
  const first = bits.take(4);
  const further = lowerClass < 0 ? 0 : 3 * partitions - 4;
  const all = first | (bits.at(top - further, further) << 4);
  for (let index = 0; index < partitions; index++) {
    modes[index] =
      lowerClass < 0 ? first : 4 * (lowerClass + ((all >> index) & 1)) + ((all >> (partitions + 2 * index)) & 3);
  }
  return top - further;
}

/** Fills `ends` from the bits up to `top`, unless they are too few. */
function readColours(partitions: number, top: number): boolean {
  let count = 0;
  for (let index = 0; index < partitions; index++) count += integersOf(modes[index]);
  const range = colourRange(count, top - bits.position);
  if (!range) return false;
  readSequence(bits, range, count, integers);
  for (let index = 0, at = 0; index < partitions; at += integersOf(modes[index++])) {
    readEnds(modes[index], integers, at, ends, 2 * index);
  }
  return true;
}

/** Weights run down from the block's highest bit. The result has one for each plane of each texel. */
function readWeights(blocks: DataView, at: number, { range, weights, planes, columns, infill }: Grid): Uint8Array {
  for (let word = 0; word < 3; word++) backwards.words[word] = reversed(blocks.getInt32(at + 12 - 4 * word));
  backwards.position = 0;
  readSequence(backwards, range, weights, gridWeights);
  if (!infill) return gridWeights;
  const up = columns * planes;
  for (let entry = 0, to = 0; entry < infill.length; entry += 5) {
    for (let plane = 0, from = infill[entry] * planes; plane < planes; plane++, from++) {
      const lower = gridWeights[from] * infill[entry + 1] + gridWeights[from + planes] * infill[entry + 2];
      const upper = gridWeights[from + up] * infill[entry + 3] + gridWeights[from + up + planes] * infill[entry + 4];
      texelWeights[to++] = (lower + upper + 8) >> 4;
    }
  }
  return texelWeights;
}

const between = (end: number, weight: number, srgb: boolean): number =>
  srgb ? mix(ends[end], ends[end + 1], weight) : mixWidened(ends[end], ends[end + 1], weight);

/** The commonest kind of block, with one pair of ends. */
function paintLine(
  weights: Uint8Array,
  srgb: boolean,
  width: number,
  height: number,
  texels: Int32Array,
  to: number,
  pitch: number,
): void {
  const first = ends[0];
  const second = ends[1];
  for (let y = 0, texel = 0; y < height; y++, to += pitch) {
    if (srgb) for (let x = 0; x < width; x++) texels[to + x] = mix(first, second, weights[texel++]);
    else for (let x = 0; x < width; x++) texels[to + x] = mixWidened(first, second, weights[texel++]);
  }
}

export function astc(width: number, height: number, srgb: boolean): Decoder {
  const grids = new Array<Grid | null | undefined>(2048).fill(undefined);
  const patterns = new Array<Uint8Array | undefined>(4096).fill(undefined);
  return (blocks, at, texels, to, pitch) => {
    bits.load(blocks, at);
    const mode = bits.at(0, 11);
    if ((mode & 0x1ff) === 0x1fc) return fillBlock(constantColour(), width, height, texels, to, pitch);
    const grid = (grids[mode] ??= gridOf(mode, width, height));
    const partitions = bits.at(11, 2) + 1;
    if (!grid || partitions + grid.planes > 5) return fillBlock(ERROR_COLOUR, width, height, texels, to, pitch);
    const hasTwoPlanes = grid.planes === 2;
    const top = readModes(partitions, 128 - grid.bits) - (hasTwoPlanes ? 2 : 0);
    if (!readColours(partitions, top)) return fillBlock(ERROR_COLOUR, width, height, texels, to, pitch);

    const weights = readWeights(blocks, at, grid);
    const pattern =
      partitions === 1
        ? ONE_PARTITION
        : (patterns[bits.at(11, 12)] ??= patternOf(bits.at(13, 10), partitions, width, height));
    if (partitions === 1 && !hasTwoPlanes) return paintLine(weights, srgb, width, height, texels, to, pitch);
    const alone = 255 << (8 * bits.at(top, 2));
    for (let y = 0, texel = 0; y < height; y++, to += pitch) {
      for (let x = 0; x < width; x++, texel++) {
        const end = pattern[texel];
        texels[to + x] = hasTwoPlanes
          ? (between(end, weights[2 * texel], srgb) & ~alone) | (between(end, weights[2 * texel + 1], srgb) & alone)
          : between(end, weights[texel], srgb);
      }
    }
  };
}
