/** The sRGB curves as minimax polynomials, within a hundredth of an 8-bit step. Both map 0 to 0 and 1 to 1. */
import { clampFloat, f32x4, type Floats, type FunctionBuilder, v128, type Integers } from '../../../kernel';

const DECODING = [0.000872912077, 0.0344481685, 0.498818628, 0.768142571, -0.531960365, 0.313216627, -0.0835385404];
/** In the fourth root of the linear value. */
const ENCODING = [-0.0648004141, 0.197809491, 1.11755762, -0.329044575, 0.0784778738];

const ABOVE_TOE = [-0.000008576, 0.00000952992468, 3.06594572e-8, -2.7258867e-11];

export const TOE_SLOPE = 1 / 12.92;
/** The last byte on the straight part of the curve. */
export const TOE_END = 10;

function polynomial(x: Floats, coefficients: readonly number[]): Floats {
  return coefficients.map(f32x4.const).reduceRight((sum, coefficient) => f32x4.add(f32x4.mul(sum, x), coefficient));
}

/** For a value within 0–1. */
export function srgbToLinear(f: FunctionBuilder, encoded: Floats): Floats {
  const x = f.let(encoded);
  return f.let(v128.choose(f32x4.mul(x, TOE_SLOPE), polynomial(x, DECODING), f32x4.le(x, 0.04045)));
}

/**
 * For filters, which convert four texels a sample. A byte's linear value is a line, which can be applied after
 * filtering, plus this curve of how far the byte is past `TOE_END`. The sum is within a fifteenth of a step.
 */
export function srgbAboveToe(f: FunctionBuilder, excess: Integers): Floats {
  const x = f.let(f32x4.convertI32S(excess));
  return f32x4.mul(polynomial(x, ABOVE_TOE), x);
}

/** Clamps to 0–1 first. */
export function linearToSrgb(f: FunctionBuilder, linear: Floats): Floats {
  const x = f.let(clampFloat(linear, 0, 1));
  const root = f.let(f32x4.sqrt(f32x4.sqrt(x)));
  return f.let(v128.choose(f32x4.mul(x, 12.92), polynomial(root, ENCODING), f32x4.le(x, 0.0031308)));
}

/** Converts red, green and blue, and leaves alpha. */
export function mapRgb(f: FunctionBuilder, rgba: readonly Floats[], convert: typeof srgbToLinear): Floats[] {
  return rgba.map((value, component) => (component < 3 ? convert(f, value) : value));
}
