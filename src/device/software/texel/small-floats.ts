/** Floats with five exponent bits: halves, the unsigned 11- and 10-bit ones, and RGB9_E5. */
import { asFloats, asIntegers, clampFloat, f32x4, i32x4, roundToInt, v128 } from '../../../kernel';
import type { Floats, FunctionBuilder, Integers } from '../../../kernel';

export const EXPONENT = 0x7f800000;
const SIGN = 0x80000000;
const SMALLEST_NORMAL = 113 << 23;

/** `bits` has the exponent at bit 23, the mantissa below it, and nothing else. */
export function expandMagnitude(f: FunctionBuilder, bits: Integers): Floats {
  const magnitude = f.let(bits);
  // Rebiasing by addition keeps denormals, which some CPUs multiply slowly, out of the arithmetic.
  const normal = asFloats(f.let(i32x4.add(magnitude, 112 << 23)));
  const finite = f32x4.pmin(normal, f32x4.sub(f32x4.add(normal, normal), 2 ** -14));
  return v128.or(finite, v128.and(i32x4.gtS(magnitude, 0x0f7fffff), EXPONENT));
}

/** The half is in the upper 16 bits of each lane; the lower ones are ignored. */
export function upperHalfToFloat(f: FunctionBuilder, half: Integers): Floats {
  const bits = f.let(half);
  return v128.or(expandMagnitude(f, v128.and(i32x4.shrU(bits, 3), 0x0fffe000)), v128.and(bits, SIGN));
}

/** Rounds to even. `magnitude` is at most 65536, which gives infinity. */
function shrinkMagnitude(f: FunctionBuilder, magnitude: Floats, mantissaBits: number): Integers {
  const dropped = 23 - mantissaBits;
  const value = f.let(magnitude);
  const exponent = f.let(i32x4.maxS(v128.and(value, EXPONENT), SMALLEST_NORMAL));
  // Adding a power of two that is this much larger rounds away the dropped bits.
  const rounder = f.let(i32x4.add(exponent, dropped << 23));
  const mantissa = i32x4.sub(f32x4.add(value, asFloats(rounder)), rounder);
  return i32x4.add(mantissa, i32x4.shrU(i32x4.sub(exponent, SMALLEST_NORMAL), dropped));
}

export function floatToHalf(f: FunctionBuilder, float: Floats): Integers {
  const value = f.let(float);
  const magnitude = f.let(v128.and(value, ~SIGN));
  const shrunk = shrinkMagnitude(f, asFloats(i32x4.minS(magnitude, 0x47800000)), 10);
  const signed = v128.or(shrunk, i32x4.shrU(v128.xor(value, magnitude), 16));
  return v128.choose(0x7e00, signed, i32x4.gtS(magnitude, EXPONENT));
}

/** Negative numbers give 0, and finite ones stay finite. */
export function floatToUnsignedFloat(f: FunctionBuilder, float: Floats, mantissaBits: number): Integers {
  const value = f.let(float);
  const largest = 65536 - 2 ** (15 - mantissaBits);
  const finite = shrinkMagnitude(f, clampFloat(value, 0, largest), mantissaBits);
  // Infinity is the largest finite code plus one.
  const bits = i32x4.sub(finite, i32x4.eq(asIntegers(value), EXPONENT));
  return v128.or(bits, v128.and(f32x4.ne(value, value), 0x3f << (mantissaBits - 1)));
}

/** What the mantissas of an RGB9_E5 word are multiplied by. */
export function sharedScale(word: Integers): Floats {
  return i32x4.shl(i32x4.add(i32x4.shrU(word, 27), 127 - 24), 23);
}

export function floatsToSharedExponent(f: FunctionBuilder, rgb: readonly Floats[]): Integers {
  const clamped = rgb.map((value) => f.let(clampFloat(value, 0, 65408)));
  const largest = clamped.map(asIntegers).reduce((a, b) => i32x4.maxS(a, b), i32x4.const(111 << 23));
  // Half of the last mantissa bit carries into the exponent when the largest would round up to 512.
  const exponent = f.let(i32x4.sub(i32x4.shrU(i32x4.add(largest, 1 << 14), 23), 111));
  const scale = f.let(i32x4.shl(i32x4.sub(127 + 24, exponent), 23));
  const mantissas = clamped.map((value) => roundToInt(f32x4.floor(f32x4.add(f32x4.mul(value, scale), 0.5))));
  return mantissas.reduce((word, value, index) => v128.or(word, i32x4.shl(value, 9 * index)), i32x4.shl(exponent, 27));
}
