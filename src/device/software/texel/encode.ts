/** From numbers to bits, four elements at a time. Values are clamped and rounded to nearest; NaNs become canonical. */
import type { Channel, Format } from '../../../formats';
import { asIntegers, clampFloat, f32x4, i32x4, v128 } from '../../../kernel';
import type { Floats, FunctionBuilder, Integers, V128 } from '../../../kernel';
import { shiftLeft } from './decode';
import { floatsToSharedExponent, floatToHalf, floatToUnsignedFloat } from './small-floats';

/** Adding this to a smaller float leaves the nearest integer in the low bits, under a top byte of 0x4b. */
const ROUNDER = 2 ** 23;
const ROUNDER_BITS = 0x4b000000;

export const wordCount = (format: Format): number => Math.ceil(format.bytes / 4);

function encodeUnorm(f: FunctionBuilder, value: Floats, bits: number, shift: number): Integers {
  const scaled = f32x4.mul(clampFloat(value, 0, 1), 2 ** bits - 1);
  if (bits === 32) return i32x4.truncSatF32U(scaled);
  if (bits < 24) {
    const rounded = asIntegers(f32x4.add(scaled, ROUNDER));
    return shiftLeft(shift < 8 ? v128.xor(rounded, ROUNDER_BITS) : rounded, shift);
  }
  // Floats from 2²³ to 2²⁴ are integers already, and count up with their bits.
  const whole = f.let(scaled);
  const [low, high] = [f32x4.add(f32x4.pmin(whole, ROUNDER), ROUNDER), f32x4.pmax(whole, ROUNDER)].map(asIntegers);
  const sum = i32x4.add(low, high);
  return shiftLeft(i32x4.sub(sum, 2 * ROUNDER_BITS), shift);
}

function encodeSnorm(f: FunctionBuilder, value: Floats, bits: number): Integers {
  const held = f.let(value);
  const scaled = f32x4.mul(clampFloat(v128.and(held, f32x4.eq(held, held)), -1, 1), 2 ** (bits - 1) - 1);
  if (bits === 32) return i32x4.maxS(i32x4.truncSatF32S(scaled), 1 - 2 ** 31);
  return v128.and(f32x4.add(scaled, 1.5 * ROUNDER), 2 ** bits - 1);
}

function canonical(f: FunctionBuilder, value: Floats): V128 {
  const held = f.let(value);
  return v128.choose(held, 0x7fc00000, f32x4.eq(held, held));
}

/** The channel's bits at their place in their word, with zeros around them. */
export function encodeChannel(f: FunctionBuilder, { kind, offset, bits }: Channel, value: V128): Integers {
  const shift = offset & 31;
  const largest = 2 ** bits - 1;
  switch (kind) {
    case 'unorm':
      return encodeUnorm(f, value, bits, shift);
    case 'snorm':
      return shiftLeft(encodeSnorm(f, value, bits), shift);
    case 'uint':
      return bits === 32 ? value : shiftLeft(i32x4.minU(value, largest), shift);
    case 'sint':
      if (bits === 32) return value;
      return shiftLeft(v128.and(i32x4.maxS(i32x4.minS(value, largest >> 1), ~(largest >> 1)), largest), shift);
    case 'float':
      return bits === 32 ? canonical(f, value) : shiftLeft(floatToHalf(f, value), shift);
    case 'ufloat':
      return shiftLeft(floatToUnsignedFloat(f, value, bits - 5), shift);
    default:
      throw new Error(`A lone ${kind} channel cannot be encoded.`);
  }
}

/** Joins channels that are already in place into the words of an element. Padding is zero. */
export function joinChannels(f: FunctionBuilder, format: Format, parts: ReadonlyMap<Channel, V128>): V128[] {
  return Array.from({ length: wordCount(format) }, (_, index) => {
    const inWord = [...parts].filter(([channel]) => channel.offset >> 5 === index).map(([, bits]) => bits);
    return inWord.length === 0 ? v128.zero : f.let(inWord.reduce((a, b) => v128.or(a, b)));
  });
}

/** The words of four elements, from values in the format's number class. Luminance takes red. */
export function encodeColour(f: FunctionBuilder, format: Format, rgba: readonly V128[]): V128[] {
  if (format.colour[0]?.kind === 'shared-exponent') return [f.let(floatsToSharedExponent(f, rgba.slice(0, 3)))];
  const parts = new Map<Channel, V128>();
  for (const [component, channel] of format.colour.entries()) {
    if (channel && !parts.has(channel)) parts.set(channel, encodeChannel(f, channel, rgba[component]));
  }
  return joinChannels(f, format, parts);
}

/** Clamps to 0–1, floats too, so that results compare as signed integers. */
export function encodeDepth(f: FunctionBuilder, channel: Channel, depth: Floats): V128 {
  return f.let(channel.kind === 'float' ? clampFloat(depth, 0, 1) : encodeChannel(f, channel, depth));
}
