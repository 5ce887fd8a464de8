/**
 * The transcendental operators in terms of basic ones. Constant folding and the software device both evaluate these, so
 * a result has the same bits whether it is folded or not, on every CPU and every Node version.
 */
import type { Operator } from './ir';

export type ExpandedOperator = keyof typeof EXPANSIONS;
export type BasicOperator = Exclude<Operator, ExpandedOperator>;

/** Applies a basic operator. A number is a constant of the operand's type; `floatToBits` may keep a NaN's bits. */
export type Apply<T> = (operator: BasicOperator, ...operands: (T | number)[]) => T;

/** Adding this rounds a small float to an integer, which is left in the low bits of the sum. */
const ROUNDING_BIAS = 1.5 * 2 ** 23;
const LARGEST_FLOAT = 3.4028235e38;
const SIGN = 1 << 31;
/**
 * These add up to π. The first two have five bits each, so their multiples are exact for angles up to a million. The
 * first three make the float nearest to π, so `sin(PI)` and `cos(PI / 2.0)` are tiny, but not 0, and have the right sign.
 */
const PI_PARTS = [25 / 8, 17 / 1024, -37 / 2 ** 22, Math.PI - Math.fround(Math.PI)];
const ONE_BITS = 0x3f800000;
const SQRT_HALF_BITS = 0x3f3504f3;

// Minimax fits, lowest power first. Each is good to about 2⁻²³, and atan to 2⁻²⁰.
// The sine's is nudged to reach 1 wherever the true value rounds to 1, and atan's to give exactly π/4 at 1.
const SINE = [-0.166666493, 0.0083328709, -0.000197983478, 0.00000258643627];
const EXP2 = [1, 0.693151312, 0.240164443, 0.0557999375, 0.00901699632, 0.0018671461];
const LOG2 = [2.88539042, 0.961588149, 0.595788666];
const ATAN = [1, -0.333249956, 0.198565632, -0.133746579, 0.0816758946, -0.0350596868, 0.00721288612];

function polynomial<T>(op: Apply<T>, x: T, coefficients: readonly number[]): T {
  let sum: T | number = coefficients[coefficients.length - 1];
  for (let power = coefficients.length - 2; power >= 0; power--) {
    sum = op('fadd', op('fmul', x, sum), coefficients[power]);
  }
  return sum as T;
}

function flipSign<T>(op: Apply<T>, x: T, signBit: T): T {
  return op('bitsToFloat', op('ixor', op('floatToBits', x), signBit));
}

/** The sine of `x - halfTurns * π`, which must lie within about ±π/2; negated if the lowest bit of `parity` is set. */
function sineOfRest<T>(op: Apply<T>, x: T, halfTurns: T, parity: T): T {
  const rest = PI_PARTS.reduce((left, part) => op('fsub', left, op('fmul', halfTurns, part)), x);
  const square = op('fmul', rest, rest);
  const sine = op('fadd', op('fmul', op('fmul', rest, square), polynomial(op, square, SINE)), rest);
  const value = flipSign(op, sine, op('shl', op('floatToBits', parity), 31));
  return op('fmin', op('fmax', value, -1), 1);
}

function sin<T>(op: Apply<T>, x: T): T {
  const biased = op('fadd', op('fmul', x, 1 / Math.PI), ROUNDING_BIAS);
  return sineOfRest(op, x, op('fsub', biased, ROUNDING_BIAS), biased);
}

/** Measured from its own nearest zero, since a cosine's polynomial has no precision left where it nears 0. */
function cos<T>(op: Apply<T>, x: T): T {
  const whole = op('floor', op('fmul', x, 1 / Math.PI));
  return sineOfRest(op, x, op('fadd', whole, 0.5), op('fadd', whole, ROUNDING_BIAS + 1));
}

function exp2<T>(op: Apply<T>, x: T): T {
  const clamped = op('fmin', op('fmax', x, -127), 128);
  const whole = op('floor', clamped);
  const scale = op('bitsToFloat', op('shl', op('floatToBits', op('fadd', whole, ROUNDING_BIAS + 127)), 23));
  return op('fmul', polynomial(op, op('fsub', clamped, whole), EXP2), scale);
}

function log2OfPositive<T>(op: Apply<T>, x: T): T {
  const bits = op('floatToBits', x);
  const exponent = op('sshr', op('isub', bits, SQRT_HALF_BITS), 23);
  const mantissa = op('bitsToFloat', op('isub', bits, op('shl', exponent, 23)));
  const ratio = op('fdiv', op('fsub', mantissa, 1), op('fadd', mantissa, 1));
  const fraction = op('fmul', ratio, polynomial(op, op('fmul', ratio, ratio), LOG2));
  return op('fadd', fraction, op('signedToFloat', exponent));
}

function log2<T>(op: Apply<T>, x: T): T {
  // Infinite when x is, and otherwise too low to matter.
  const overflow = op('fsub', x, LARGEST_FLOAT);
  const outside = op('fselect', op('feq', x, 0), -Infinity, NaN);
  return op('fselect', op('flt', 0, x), op('fmax', log2OfPositive(op, x), overflow), outside);
}

function atan2<T>(op: Apply<T>, y: T | number, x: T | number): T {
  const [height, width] = [op('fabs', y), op('fabs', x)];
  const steep = op('flt', width, height);
  const longer = op('fmax', op('fmax', height, width), 1e-37);
  // `fmax` and `fmin` pass on a NaN only from their first operand, so each side comes first once.
  const slope = op('fdiv', op('fmin', op('fmin', width, height), LARGEST_FLOAT), longer);
  const octant = op('fmul', slope, polynomial(op, op('fmul', slope, slope), ATAN));
  const quadrant = op('fselect', steep, op('fsub', Math.PI / 2, octant), octant);
  const half = op('fselect', op('flt', x, 0), op('fsub', Math.PI, quadrant), quadrant);
  // -0 counts as negative. A product, unlike a flipped bit, keeps a NaN canonical.
  return op('fmul', half, op('bitsToFloat', op('ior', op('iand', op('floatToBits', y), SIGN), ONE_BITS)));
}

/** The other leg of a right triangle whose hypotenuse is 1. */
function otherLeg<T>(op: Apply<T>, x: T): T {
  return op('sqrt', op('fmul', op('fsub', 1, x), op('fadd', x, 1)));
}

function floatToHalfBits<T>(op: Apply<T>, x: T): T {
  const magnitude = op('fabs', x);
  const bits = op('floatToBits', magnitude);
  const tieToEven = op('iand', op('ushr', bits, 13), 1);
  const normal = op('smin', op('ushr', op('iadd', op('iadd', bits, 0xfff - (112 << 23)), tieToEven), 13), 0x7c00);
  // A float's last place at 0.5 is a subnormal half's.
  const subnormal = op('isub', op('floatToBits', op('fadd', magnitude, 0.5)), 0x3f000000);
  const unsigned = op('iselect', op('flt', magnitude, 1 / 16384), subnormal, normal);
  const sign = op('ushr', op('iand', op('floatToBits', x), SIGN), 16);
  return op('iselect', op('feq', x, x), op('ior', unsigned, sign), 0x7e00);
}

function halfBitsToFloat<T>(op: Apply<T>, half: T): T {
  const magnitude = op('iand', half, 0x7fff);
  const rebias = op('iselect', op('slt', magnitude, 0x7c00), 112 << 23, 224 << 23);
  const normal = op('bitsToFloat', op('iadd', op('shl', magnitude, 13), rebias));
  const subnormal = op('fmul', op('signedToFloat', magnitude), 1 / (1 << 24));
  const value = op('fselect', op('slt', magnitude, 0x400), subnormal, normal);
  return flipSign(op, value, op('shl', op('iand', half, 0x8000), 16));
}

const EXPANSIONS = {
  inverseSqrt: <T>(op: Apply<T>, x: T): T => op('fdiv', 1, op('sqrt', x)),
  sin,
  cos,
  exp2,
  log2,
  // GLSL leaves a negative base undefined.
  pow: <T>(op: Apply<T>, x: T, y: T): T =>
    op('fselect', op('flt', 0, x), exp2(op, op('fmul', log2OfPositive(op, x), y)), 0),
  atan2: <T>(op: Apply<T>, y: T, x: T): T => atan2(op, y, x),
  atan: <T>(op: Apply<T>, x: T): T => atan2(op, x, 1),
  asin: <T>(op: Apply<T>, x: T): T => atan2(op, x, otherLeg(op, x)),
  acos: <T>(op: Apply<T>, x: T): T => atan2(op, otherLeg(op, x), x),
  floatToHalfBits,
  halfBitsToFloat,
};

export function isExpanded(operator: Operator): operator is ExpandedOperator {
  return operator in EXPANSIONS;
}

export function expand<T>(op: Apply<T>, operator: ExpandedOperator, operands: readonly T[]): T {
  return EXPANSIONS[operator](op, operands[0], operands[1]);
}
