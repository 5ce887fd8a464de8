/** Checks for what C's types would have guaranteed. A value that C could not have passed is INVALID_VALUE. */
import { describeValue, invalidValue } from './errors';

export const INT32_MAX = 2 ** 31 - 1;
const UINT32_MAX = 2 ** 32 - 1;
/** One call cannot then exhaust the JavaScript heap, which would end the process. */
const MOST_NAMES = 2 ** 18;
const LONGEST_LIST = 2 ** 24;

export function checkRange(value: number, low: number, high: number, what: string): void {
  if (!(Number.isInteger(value) && value >= low && value <= high)) {
    invalidValue(`${what} must be a whole number from ${low} to ${high}, and is ${describeValue(value)}`);
  }
}

/** A byte offset or length. */
export function checkSize(value: number, what: string): void {
  if (!(Number.isSafeInteger(value) && value >= 0)) {
    invalidValue(`${what} must be a whole number, 0 or more, and is ${describeValue(value)}`);
  }
}

export function checkCount(value: number, what: string): void {
  checkRange(value, 0, INT32_MAX, what);
}

export function checkInt(value: number, what: string): void {
  checkRange(value, -INT32_MAX - 1, INT32_MAX, what);
}

export function checkUint(value: number, what: string): void {
  checkRange(value, 0, UINT32_MAX, what);
}

export function checkIndex(value: number, limit: number, what: string): void {
  checkRange(value, 0, limit - 1, what);
}

export function checkNumber(value: number, what: string): void {
  if (typeof value !== 'number') invalidValue(`${what} must be a number, and is ${describeValue(value)}`);
}

export function checkString(value: string, what: string): void {
  if (typeof value !== 'string') invalidValue(`${what} must be a string, and is ${describeValue(value)}`);
}

/** Views from any realm pass. */
export function checkView(value: ArrayBufferView | null | undefined, what: string): asserts value is ArrayBufferView {
  if (!ArrayBuffer.isView(value)) {
    invalidValue(`${what} must be a typed array or a DataView, and is ${describeValue(value)}`);
  }
}

function isDetached(list: ArrayLike<unknown>): boolean {
  try {
    (list as Uint8Array).at(0);
    return false;
  } catch {
    return true;
  }
}

/** An array or a typed array. */
export function checkList(value: ArrayLike<unknown>, what: string): void {
  if (!Array.isArray(value) && !(ArrayBuffer.isView(value) && 'length' in value)) {
    invalidValue(`${what} must be an array, and is ${describeValue(value)}`);
  }
  if (value.length === 0 && isDetached(value)) invalidValue(`${what} is a view whose memory has been detached`);
  if (value.length > LONGEST_LIST) invalidValue(`${what} may have ${LONGEST_LIST} elements, and has ${value.length}`);
}

/** A list of which the first `count` are read. */
export function checkValues(values: ArrayLike<unknown>, count: number): void {
  checkList(values, 'the values');
  if (values.length < count) invalidValue(`${count} values are needed, and there are ${values.length}`);
}

/** The body of every `gen…` and `create…` call that takes a count. */
export function makeNames(count: number, make: () => number): number[] {
  checkRange(count, 0, MOST_NAMES, 'the count');
  return Array.from({ length: count }, make);
}

/** C programs pass TRUE and FALSE, which are numbers. */
export type GLboolean = boolean | number;
