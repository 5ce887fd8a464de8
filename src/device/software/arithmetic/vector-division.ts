/** Integer division of vectors, which no processor has. Dividing by 0 gives all ones, as quotient and as remainder. */
import { f32x4, type Floats, type FunctionBuilder, i32x4, roundToInt, v128, type Integers } from '../../../kernel';

/** Multiplies by a rounded-up reciprocal of 33 bits, whose top bit is added apart (Granlund and Montgomery, 1994). */
function quotientByConstant(f: FunctionBuilder, dividend: Integers, divisor: number): Integers {
  const bits = 32 - Math.clz32(divisor - 1);
  if (divisor === 2 ** bits) return i32x4.shrU(dividend, bits);
  const reciprocal = Number((BigInt(2 ** bits - divisor) << 32n) / BigInt(divisor)) + 1;
  const high = f.let(i32x4.mulHighU(dividend, f.let(i32x4.const(reciprocal))));
  return i32x4.shrU(i32x4.add(high, i32x4.shrU(i32x4.sub(dividend, high), 1)), bits - 1);
}

/** More than the four roundings of a guess can make up for, so that no guess is too large. */
const JUST_BELOW_ONE = 1 - 2 ** -21;

/** A guess in floats is right to 20 bits. A second, for what is left, falls short by 1 at most. */
function quotientByLanes(f: FunctionBuilder, dividend: Integers, divisor: Integers): Integers {
  const reciprocal = f.let(f32x4.div(JUST_BELOW_ONE, f32x4.convertI32U(divisor)));
  const guess = (value: Integers): Floats => f32x4.mul(f32x4.convertI32U(value), reciprocal);
  const first = f.let(i32x4.truncSatF32U(guess(dividend)));
  const left = f.let(i32x4.sub(dividend, i32x4.mul(first, divisor)));
  const second = f.let(roundToInt(f32x4.floor(guess(left))));
  return i32x4.sub(i32x4.add(first, second), i32x4.geU(i32x4.sub(left, i32x4.mul(second, divisor)), divisor));
}

/** The operands are cheap to evaluate again. */
export function divide(
  f: FunctionBuilder,
  operator: 'sdiv' | 'srem' | 'udiv' | 'urem',
  dividend: Integers,
  divisor: Integers | number,
): Integers {
  if (divisor === 0) return v128.ones;
  const isSigned = operator[0] === 's';
  const magnitude = (value: Integers): Integers => (isSigned ? f.let(i32x4.abs(value)) : value);
  let result =
    typeof divisor === 'number'
      ? quotientByConstant(f, magnitude(dividend), isSigned ? Math.abs(divisor | 0) : divisor >>> 0)
      : quotientByLanes(f, magnitude(dividend), magnitude(divisor));
  if (isSigned) {
    const negative = f.let(i32x4.shrS(v128.xor(dividend, divisor), 31));
    result = i32x4.sub(v128.xor(result, negative), negative);
  }
  if (operator.endsWith('rem')) result = i32x4.sub(dividend, i32x4.mul(result, divisor));
  return typeof divisor === 'number' ? result : v128.or(result, i32x4.eq(divisor, 0));
}
