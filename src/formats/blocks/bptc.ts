/** BPTC's blocks of bytes, also called BC7. */
import { Bits, type Decoder, fillBlock, mix, OPAQUE, toByte } from './block';
import { PARTITIONS, readWeights } from './bptc-partitions';

/** But for `subsets`, each is a number of bits. */
const MODES = [
  [3, 4, 0, 0, 4, 0, 1, 0, 3, 0],
  [2, 6, 0, 0, 6, 0, 0, 1, 3, 0],
  [3, 6, 0, 0, 5, 0, 0, 0, 2, 0],
  [2, 6, 0, 0, 7, 0, 1, 0, 2, 0],
  [1, 0, 2, 1, 5, 6, 0, 0, 2, 3],
  [1, 0, 2, 0, 7, 8, 0, 0, 2, 2],
  [1, 0, 0, 0, 7, 7, 1, 0, 4, 0],
  [2, 6, 0, 0, 5, 5, 1, 0, 2, 0],
].map(([subsets, pattern, rotation, selector, colour, alpha, ownLowest, sharedLowest, index, secondIndex]) => ({
  subsets,
  pattern,
  rotation,
  selector,
  colour,
  alpha,
  ownLowest,
  sharedLowest,
  index,
  secondIndex,
}));

const bits = new Bits();
const ends = new Int32Array(6);
const firstWeights = new Uint8Array(16);
const secondWeights = new Uint8Array(16);

/** The block has all the reds, then the greens, blues and alphas, and then perhaps a lowest bit for all four channels. */
function readEnds({ subsets, colour, alpha, ownLowest, sharedLowest }: (typeof MODES)[number]): void {
  const count = 2 * subsets;
  const start = bits.position;
  const extra = ownLowest + sharedLowest;
  const lowestBits = start + count * (3 * colour + alpha);
  for (let end = 0; end < count; end++) {
    const lowest = bits.at(lowestBits + (end >> sharedLowest), extra);
    let texel = alpha === 0 ? OPAQUE : 0;
    for (let channel = 0; channel < (alpha === 0 ? 3 : 4); channel++) {
      const width = channel === 3 ? alpha : colour;
      const value = bits.at(start + channel * count * colour + end * width, width);
      texel |= toByte((value << extra) | lowest, width + extra) << (8 * channel);
    }
    ends[end] = texel;
  }
  bits.position = lowestBits + count * ownLowest + subsets * sharedLowest;
}

function swapWithAlpha(texel: number, shift: number): number {
  const difference = ((texel >> shift) ^ (texel >> 24)) & 255;
  return texel ^ (difference << shift) ^ (difference << 24);
}

export const bptc: Decoder = (blocks, at, texels, to, pitch) => {
  bits.load(blocks, at);
  const marker = bits.at(0, 8);
  if (marker === 0) return fillBlock(0, 4, 4, texels, to, pitch);
  bits.position = 32 - Math.clz32(marker & -marker);
  const mode = MODES[bits.position - 1];
  const partitions = PARTITIONS[mode.subsets - 1];
  const start = 16 * bits.take(mode.pattern);
  const rotation = bits.take(mode.rotation);
  const swapsWeights = bits.take(mode.selector) === 1;
  readEnds(mode);
  readWeights(bits, mode.index, partitions, start, firstWeights);
  if (mode.secondIndex === 0) {
    for (let texel = 0; texel < 16; texel++) {
      const end = partitions[start + texel] & 6;
      texels[to + (texel >> 2) * pitch + (texel & 3)] = mix(ends[end], ends[end + 1], firstWeights[texel]);
    }
    return;
  }
  // Alpha has weights of its own, and a rotation then puts it in the place of another channel.
  readWeights(bits, mode.secondIndex, partitions, start, secondWeights);
  const ofColour = swapsWeights ? secondWeights : firstWeights;
  const ofAlpha = swapsWeights ? firstWeights : secondWeights;
  const shift = (8 * rotation + 24) & 31;
  const first = swapWithAlpha(ends[0], shift);
  const second = swapWithAlpha(ends[1], shift);
  const alone = 255 << shift;
  for (let texel = 0; texel < 16; texel++) {
    texels[to + (texel >> 2) * pitch + (texel & 3)] =
      (mix(first, second, ofColour[texel]) & ~alone) | (mix(first, second, ofAlpha[texel]) & alone);
  }
};
