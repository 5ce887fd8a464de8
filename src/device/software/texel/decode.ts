/** From bits to numbers, four elements at a time: `words[i]` holds the i-th 32-bit word of each. */
import type { Channel, Format } from '../../../formats';
import { f32x4, type FunctionBuilder, i32x4, i64x2, v128, type V128 } from '../../../kernel';
import { expandMagnitude, sharedScale, upperHalfToFloat } from './small-floats';

export const shiftLeft = (value: V128, count: number): V128 => {
  if (count === 0) return value;
  return count > 0 ? i32x4.shl(value, count) : i32x4.shrU(value, -count);
};

/** The channel's bits as an unsigned integer. */
export function unsignedBits({ offset, bits }: Channel, words: readonly V128[]): V128 {
  const low = shiftLeft(words[offset >> 5], -(offset & 31));
  return (offset & 31) + bits === 32 ? low : v128.and(low, 2 ** bits - 1);
}

const topAligned = ({ offset, bits }: Channel, words: readonly V128[]): V128 =>
  shiftLeft(words[offset >> 5], 32 - bits - (offset & 31));

function signedBits(channel: Channel, words: readonly V128[]): V128 {
  return channel.bits === 32 ? words[channel.offset >> 5] : i32x4.shrS(topAligned(channel, words), 32 - channel.bits);
}

const unsignedToFloat = (value: V128, bits: number): V128 =>
  bits === 32 ? f32x4.convertI32U(value) : f32x4.convertI32S(value);

/** Multiplies by the reciprocal where that gives exactly 1 for `largest` and loses nothing that rounding restores. */
function normalise(value: V128, largest: number): V128 {
  const exact = largest < 65536 && Math.fround(largest * Math.fround(1 / largest)) === 1;
  return exact ? f32x4.mul(value, 1 / largest) : f32x4.div(value, largest);
}

function doubleToFloat(low: V128, high: V128): V128 {
  const pair = (lanes: number[]): V128 => f32x4.demoteF64(i32x4.shuffle(low, high, lanes));
  return i64x2.shuffle(pair([0, 4, 1, 5]), pair([2, 6, 3, 7]), [0, 2]);
}

/** Floats, or integers for the kinds `uint` and `sint`. */
export function decodeChannel(f: FunctionBuilder, channel: Channel, words: readonly V128[]): V128 {
  const { bits, offset } = channel;
  const word = words[offset >> 5];
  switch (channel.kind) {
    case 'unorm':
      return normalise(unsignedToFloat(unsignedBits(channel, words), bits), 2 ** bits - 1);
    case 'snorm':
      return f32x4.pmax(normalise(f32x4.convertI32S(signedBits(channel, words)), 2 ** (bits - 1) - 1), -1);
    case 'uint':
      return unsignedBits(channel, words);
    case 'sint':
      return signedBits(channel, words);
    case 'uscaled':
      return unsignedToFloat(unsignedBits(channel, words), bits);
    case 'sscaled':
      return f32x4.convertI32S(signedBits(channel, words));
    case 'fixed':
      return f32x4.mul(f32x4.convertI32S(word), 2 ** -16);
    case 'float':
      if (bits === 64) return doubleToFloat(word, words[(offset >> 5) + 1]);
      return bits === 32 ? word : upperHalfToFloat(f, topAligned(channel, words));
    case 'ufloat':
      return expandMagnitude(f, v128.and(shiftLeft(word, 28 - bits - offset), (2 ** bits - 1) << (28 - bits)));
    case 'shared-exponent':
      return f32x4.mul(f32x4.convertI32S(unsignedBits(channel, words)), sharedScale(word));
  }
}

/** What a component reads as when the format lacks it. */
export function absentComponent(format: Format, component: number): V128 {
  if (component < 3) return v128.zero;
  return format.numberClass === 'float' ? f32x4.const(1) : i32x4.const(1);
}

/** Red, green, blue and alpha in the format's number class, still sRGB-encoded. Bits past the element are ignored. */
export function decodeColour(f: FunctionBuilder, format: Format, words: readonly V128[]): V128[] {
  const held = words.map((word) => f.let(word));
  const decoded = new Map<Channel, V128>();
  return format.colour.map((channel, component) => {
    if (!channel) return absentComponent(format, component);
    if (!decoded.has(channel)) decoded.set(channel, f.let(decodeChannel(f, channel, held)));
    return decoded.get(channel)!;
  });
}
