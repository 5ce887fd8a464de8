/** Numbers that arrive packed in an argument, and not in a buffer. */
import * as GL from '../../constants.generated';
import { enumName, invalidEnum } from '../errors';

export const normalise = (value: number, largest: number): number => Math.max(-1, value / largest);

/** Five bits of exponent, and no sign. */
export function smallFloat(bits: number, mantissaBits: number): number {
  const exponent = (bits >>> mantissaBits) & 31;
  const fraction = (bits & ((1 << mantissaBits) - 1)) / (1 << mantissaBits);
  if (exponent === 31) return fraction === 0 ? Infinity : NaN;
  return ((exponent === 0 ? fraction * 2 : fraction + 1) * 2 ** exponent) / 32768;
}

export function unpack(type: number, normalized: boolean, value: number, count: number): number[] {
  if (type === GL.UNSIGNED_INT_10F_11F_11F_REV && count < 4) {
    return [smallFloat(value, 6), smallFloat(value >>> 11, 6), smallFloat(value >>> 22, 5)];
  }
  const signed = type === GL.INT_2_10_10_10_REV;
  if (!signed && type !== GL.UNSIGNED_INT_2_10_10_10_REV)
    invalidEnum(`${enumName(type)} is not a packed type for this call`);
  return [10, 10, 10, 2].map((bits, i) => {
    const atTop = value << (32 - bits - i * 10);
    const field = signed ? atTop >> (32 - bits) : atTop >>> (32 - bits);
    return normalized ? normalise(field, (1 << (signed ? bits - 1 : bits)) - 1) : field;
  });
}
