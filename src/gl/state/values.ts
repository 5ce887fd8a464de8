/** C's implicit conversions, for the arguments of state commands. */
import { checkNumber, checkRange } from '../arguments';
import { describeValue, invalidValue } from '../errors';

export function toFloat(value: number, what: string): number {
  checkNumber(value, what);
  return Math.fround(value);
}

/** C programs pass TRUE and FALSE, which are numbers. */
export function toBoolean(value: boolean | number, what: string): boolean {
  if (typeof value !== 'boolean' && typeof value !== 'number') {
    invalidValue(`${what} must be a boolean, and is ${describeValue(value)}`);
  }
  return Boolean(value);
}

/** JavaScript's `~` gives negative numbers, so both signs are taken. */
export function toMask(value: number, what: string): number {
  checkRange(value, -(2 ** 31), 2 ** 32 - 1, what);
  return value >>> 0;
}

/** NaN gives `low`. */
export function clamp(value: number, low: number, high: number): number {
  return value > low ? Math.min(value, high) : low;
}
