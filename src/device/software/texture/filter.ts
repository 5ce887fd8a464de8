/** Turns loaded texels into numbers. */
import * as GL from '../../../constants.generated';
import type { Channel } from '../../../formats';
import { f32x4, type FunctionBuilder, i16x8, i32x4, i8x16, v128, type V128 } from '../../../kernel';
import { decodeChannel, srgbToLinear } from '../texel';
import { shiftLeft, unsignedBits } from '../texel/decode';
import { EXPONENT } from '../texel/small-floats';
import { srgbAboveToe, TOE_END, TOE_SLOPE } from '../texel/srgb';
import type { Footprint, Sampling, Words } from './footprint';
import { SUBTEXELS } from './levels';
import type { SamplerKey } from './sampler-key';

export const lerp = (a: V128, b: V128, t: V128): V128 => f32x4.add(a, f32x4.mul(f32x4.sub(b, a), t));

export const fractionToFloat = (subtexels: V128): V128 => f32x4.mul(f32x4.convertI32S(subtexels), 1 / SUBTEXELS);

const isSrgb = ({ format }: SamplerKey, channel: Channel): boolean => format.srgb && channel !== format.colour[3];

/** `weight` in the lanes that pass, and 0 in the rest. `reference` is in the channel's own encoding. */
function weightIfPassing(compare: number, channel: Channel, reference: V128, words: Words, weight: V128): V128 {
  const depth = unsignedBits(channel, words);
  const float = channel.kind === 'float';
  const when = (test: V128): V128 => v128.and(weight, test);
  const unless = (test: V128): V128 => v128.andnot(weight, test);
  switch (compare) {
    case GL.LESS:
      return when((float ? f32x4.lt : i32x4.ltS)(reference, depth));
    case GL.LEQUAL:
      return float ? when(f32x4.le(reference, depth)) : unless(i32x4.gtS(reference, depth));
    case GL.GREATER:
      return when((float ? f32x4.gt : i32x4.gtS)(reference, depth));
    case GL.GEQUAL:
      return float ? when(f32x4.ge(reference, depth)) : unless(i32x4.ltS(reference, depth));
    case GL.EQUAL:
      return when((float ? f32x4 : i32x4).eq(reference, depth));
    case GL.NOTEQUAL:
      return unless((float ? f32x4 : i32x4).eq(reference, depth));
    default:
      return compare === GL.ALWAYS ? weight : v128.zero;
  }
}

/** One texel's channel as the shader sees it. */
export function texelValue({ f, key }: Sampling, channel: Channel, reference: V128 | null, words: Words): V128 {
  if (reference) return weightIfPassing(key.compare, channel, reference, words, f32x4.const(1));
  const value = decodeChannel(f, channel, words);
  return isSrgb(key, channel) ? srgbToLinear(f, value) : value;
}

function once<Result>(build: () => Result): () => Result {
  let built: Result | undefined;
  return () => (built ??= build());
}

const WEIGHT_ONE = 2 ** 14;

/** Filters bytes by dot products of 16-bit pairs: left and right texels with their weights. */
function byteFilter(f: FunctionBuilder, { texels, fractions: [across, up] }: Footprint): (channel: Channel) => V128 {
  const weights = once(() => {
    const share = (whole: V128, right: V128): V128 => i32x4.add(i32x4.sub(whole, right), i32x4.shl(right, 16));
    const upper = f.let(share(i32x4.shl(up, 6), f.let(i32x4.shrU(i16x8.mul(across, up), 2))));
    return [f.let(i16x8.sub(share(i32x4.const(WEIGHT_ONE), f.let(i32x4.shl(across, 6))), upper)), upper];
  });
  const halves = [0, 1].map((half) =>
    once(() =>
      [0, 2].map((row) => {
        const [left, right] = [shiftLeft(texels[row][0], -16 * half), shiftLeft(texels[row + 1][0], 16 - 16 * half)];
        return f.let(i16x8.shuffle(left, right, [0, 9, 2, 11, 4, 13, 6, 15]));
      }),
    ),
  );
  return ({ offset }) => {
    const [lower, upper] = halves[offset >> 4]().map((pair, row) =>
      i32x4.dot(offset & 8 ? i16x8.shrU(pair, 8) : v128.and(pair, 0x00ff00ff), weights()[row]),
    );
    return f32x4.mul(f32x4.convertI32S(i32x4.add(lower, upper)), 1 / 255 / WEIGHT_ONE);
  };
}

/** They sum to exactly `total`, a power of two. */
function floatWeights(f: FunctionBuilder, fractions: readonly V128[], total: number): V128[] {
  const across = f.let(fractionToFloat(fractions[0]));
  const upper = f.let(f32x4.mul(f32x4.convertI32S(fractions[1]), total / SUBTEXELS));
  return [f.let(f32x4.sub(total, upper)), upper].flatMap((row) => {
    const right = f.let(f32x4.mul(row, across));
    return [f.let(f32x4.sub(row, right)), right];
  });
}

/** The bits of a small float moved into a float's places are 2¹¹² too small, which the weights make up for. */
const SMALL_FLOAT_SCALE = 2 ** 112;

/** Infinity comes out as 65536 and a NaN as more, so a weight of 0 still leaves them out. */
function unscaledSmallFloat({ kind, offset, bits }: Channel, words: Words): V128 {
  const word = words[offset >> 5];
  // The dot product extends the lower half's sign and shifts it, in one instruction.
  if (kind === 'float')
    return v128.and(offset & 16 ? i32x4.shrS(word, 3) : i32x4.dot(word, i32x4.const(1 << 13)), 0x8fffe000);
  return v128.and(shiftLeft(word, 28 - bits - offset), (2 ** bits - 1) << (28 - bits));
}

/** Gives back an infinity or a NaN that was read at its texel's centre, where shaders test for them. */
const restoreNonFinite = (value: V128): V128 =>
  v128.or(value, v128.and(f32x4.ge(v128.and(value, 0x7fffffff), 65536), EXPONENT));

const sumOfFour = ([a, b, c, d]: readonly V128[]): V128 => f32x4.add(f32x4.add(a, b), f32x4.add(c, d));

export function filterFootprint(
  { f, key }: Sampling,
  channels: readonly Channel[],
  reference: V128 | null,
  footprint: Footprint,
): V128[] {
  const { texels, fractions } = footprint;
  const filterByte = byteFilter(f, footprint);
  const weights = once(() => floatWeights(f, fractions, 1));
  const largeWeights = once(() => floatWeights(f, fractions, SMALL_FLOAT_SCALE));
  const steps = once(() => fractions.map((fraction) => f.let(fractionToFloat(fraction))));
  const weigh = (by: readonly V128[], value: (words: Words) => V128): V128 =>
    sumOfFour(texels.map((words, tap) => f32x4.mul(value(words), by[tap])));

  const filter = (channel: Channel): V128 => {
    const { kind, bits } = channel;
    if (reference) {
      return sumOfFour(
        texels.map((words, tap) => weightIfPassing(key.compare, channel, reference, words, weights()[tap])),
      );
    }
    if (isSrgb(key, channel)) {
      const curve = weigh(weights(), ([word]) =>
        srgbAboveToe(f, unsignedBits(channel, [i8x16.subSatU(word, TOE_END)])),
      );
      return f32x4.add(curve, f32x4.mul(filterByte(channel), TOE_SLOPE));
    }
    if (kind === 'unorm' && bits === 8) return filterByte(channel);
    if (kind === 'ufloat' || (kind === 'float' && bits === 16)) {
      const sum = weigh(largeWeights(), (words) => unscaledSmallFloat(channel, words));
      // Or a texel that has no weight would decide the sign of a zero.
      return restoreNonFinite(f.let(kind === 'float' ? f32x4.add(sum, v128.zero) : sum));
    }
    const [a, b, c, d] = texels.map((words) => f.let(decodeChannel(f, channel, words)));
    const [across, up] = steps();
    return lerp(f.let(lerp(a, b, across)), lerp(c, d, across), up);
  };
  return channels.map((channel) => f.let(filter(channel)));
}
