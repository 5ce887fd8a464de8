/** C passes a pointer and a size. These cut an array, a view or a string down to that size. */
import { bufferOf, byteLengthOf, bytesOf, viewTypeOf } from '../../platform/views';
import { checkCount, checkInt, checkList, checkSize, checkString, checkView } from '../arguments';
import { invalidValue } from '../errors';
import type { Pixels } from '../pixels/transfer';

/** C programs write NULL both ways. */
export const isNull = (pointer: unknown): pointer is null | 0 => pointer === null || pointer === 0;

/** The first `count` elements, of `width` values each. */
export function firstOf<Value>(list: ArrayLike<Value> | null, count: number, width = 1): ArrayLike<Value> {
  checkCount(count, 'the count');
  if (count === 0 && isNull(list)) return [];
  checkList(list!, 'the list');
  const { length } = list!;
  const needed = count * width;
  if (length < needed) invalidValue(`a count of ${count} needs ${needed} values, and the list has ${length}`);
  return length === needed ? list! : Array.prototype.slice.call(list, 0, needed);
}

/** A multi-bind call's names and the lists that go with them. No names means to unbind, and the rest is then not read. */
export function bindingLists(
  count: number,
  names: ArrayLike<number> | null,
  ...others: (ArrayLike<number> | null)[]
): unknown[] {
  checkCount(count, 'the count');
  return isNull(names) ? [count] : [names, ...others].map((list) => firstOf(list, count));
}

export function firstBytes(data: ArrayBufferView | null, size: number): ArrayBufferView {
  checkSize(size, 'the size');
  if (size === 0 && isNull(data)) return new Uint8Array(0);
  checkView(data, 'the data');
  const length = byteLengthOf(data);
  if (length < size) invalidValue(`the size is ${size} bytes, and the data has ${length}`);
  return length === size ? data : bytesOf(data).subarray(0, size);
}

export function dataOrSize(data: ArrayBufferView | null, size: number): ArrayBufferView | number {
  checkSize(size, 'the size');
  return isNull(data) ? size : firstBytes(data, size);
}

/** No more of a destination for pixels than `bufSize` bytes, in its own type. An offset into a buffer stays as it is. */
export function atMost(pixels: Pixels, bufSize: number): Pixels {
  checkCount(bufSize, 'bufSize');
  if (!ArrayBuffer.isView(pixels) || byteLengthOf(pixels) <= bufSize) return pixels;
  const View = globalThis[viewTypeOf(pixels) as 'Uint8Array'];
  return new View(bufferOf(pixels), pixels.byteOffset, Math.floor(bufSize / (View.BYTES_PER_ELEMENT ?? 1)));
}

/**
 * A negative length means all of it. Lengths count as `string.length` does. That is never more than the bytes that C
 * counts, so either measure of a whole string keeps it whole.
 */
export function firstCharacters(text: string, length: number): string {
  checkString(text, 'the text');
  checkInt(length, 'the length');
  return length < 0 ? text : text.slice(0, length);
}

/** One string stands for C's `&source`. */
export function firstStrings(
  strings: string | readonly string[],
  count: number,
  lengths: ArrayLike<number> | null,
): string[] {
  const limits = isNull(lengths) ? null : firstOf(lengths, count);
  const texts = firstOf(typeof strings === 'string' ? [strings] : strings, count);
  return Array.from(texts, (text, at) => firstCharacters(text, limits?.[at] ?? -1));
}
