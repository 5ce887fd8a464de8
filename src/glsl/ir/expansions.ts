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
/** Few enough bits that its multiples are exact. */
const PI_HIGH = 3.140625;
const SQRT_HALF_BITS = 0x3f3504f3;

// Minimax fits, lowest power first. Each is good to about 2⁻²³, and atan to 2⁻²⁰.
const SINE = [-0.166666592, 0.00833305652, -0.000198088454, 0.00000260401901];
const COSINE = [1, -0.499999319, 0.0416639771, -0.0013855826, 0.0000231919458];
const EXP2 = [1, 0.693151312, 0.240164443, 0.0557999375, 0.00901699632, 0.0018671461];
const LOG2 = [2.88539042, 0.961588149, 0.595788666];
const ATAN = [1, -0.333284916, 0.198978673, -0.13544545, 0.0848403415, -0.0377960175, 0.00810610694];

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

/** Evaluates a function that changes sign every π, given its form on ±π/2. */
function periodic<T>(op: Apply<T>, x: T, nearZero: (rest: T, square: T) => T): T {
  const biased = op('fadd', op('fmul', x, 1 / Math.PI), ROUNDING_BIAS);
  const turns = op('fsub', biased, ROUNDING_BIAS);
  const rest = op('fsub', op('fsub', x, op('fmul', turns, PI_HIGH)), op('fmul', turns, Math.PI - PI_HIGH));
  const value = flipSign(op, nearZero(rest, op('fmul', rest, rest)), op('shl', op('floatToBits', biased), 31));
  return op('fmin', op('fmax', value, -1), 1);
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
  const slope = op('fdiv', op('fmin', op('fmin', height, width), LARGEST_FLOAT), longer);
  const octant = op('fmul', slope, polynomial(op, op('fmul', slope, slope), ATAN));
  const quadrant = op('fselect', steep, op('fsub', Math.PI / 2, octant), octant);
  const half = op('fselect', op('flt', x, 0), op('fsub', Math.PI, quadrant), quadrant);
  return op('fselect', op('flt', y, 0), op('fneg', half), half);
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
  sin: <T>(op: Apply<T>, x: T): T =>
    periodic(op, x, (rest, square) =>
      op('fadd', op('fmul', op('fmul', rest, square), polynomial(op, square, SINE)), rest),
    ),
  cos: <T>(op: Apply<T>, x: T): T => periodic(op, x, (_, square) => polynomial(op, square, COSINE)),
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
