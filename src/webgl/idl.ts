/**
 * WebIDL's conversions. The cheap ones are written in place: `x >>> 0` for unsigned integers and enums, `x | 0` for
 * signed ones, `+x` for floats, `!!x` for booleans and `${x}` for strings.
 */
import { describeValue, invalidValue } from '../gl/errors';
import { bufferOf, byteLengthOf, viewTypeOf } from '../platform/views';

export function refuseType(value: unknown, wanted: string): never {
  throw new TypeError(`Expected ${wanted}, and got ${describeValue(value)}`);
}

/** `long long`. */
export function toLong(value: unknown): number {
  const number = +(value as number);
  // Keeps the usual value an integer for V8, which would otherwise box it at the next call.
  if ((number | 0) === number) return number | 0;
  return Number.isFinite(number) ? Math.trunc(number) + 0 : 0;
}

function toSequence<Item>(value: unknown, convert: (item: never) => Item): Item[] {
  if (typeof value !== 'object' || value === null || !(Symbol.iterator in value)) refuseType(value, 'a sequence');
  return Array.from(value as Iterable<never>, (item) => convert(item));
}

export const toEnums = (value: unknown): number[] => toSequence(value, (item: number) => item >>> 0);
export const toStrings = (value: unknown): string[] => toSequence(value, (item: string) => `${item}`);

/** A `Float32List` or its integer kin. Typed arrays, and arrays of numbers, pass without a copy. */
export function toList(value: unknown): ArrayLike<number> {
  if (ArrayBuffer.isView(value) && 'length' in value) return value as Float32Array;
  if (Array.isArray(value)) {
    let index = 0;
    while (index < value.length && typeof value[index] === 'number') index++;
    if (index === value.length) return value as number[];
  }
  return toSequence(value, (item: number) => +item);
}

function checkPart(size: number, offset: number, length: number): void {
  if (offset < 0 || offset + length > size) {
    invalidValue(`the offset ${offset} and the length ${length} run past the array's ${size} elements`);
  }
}

/** A length of 0 is the rest. */
export function partOfList(value: unknown, offset: number, length: number): ArrayLike<number> {
  const list = toList(value);
  if (offset === 0 && length === 0) return list;
  const start = toLong(offset);
  const count = length >>> 0;
  checkPart(list.length, start, count);
  const end = count === 0 ? list.length : start + count;
  return Array.isArray(list) ? list.slice(start, end) : (list as Float32Array).subarray(start, end);
}

export function toView(value: unknown): ArrayBufferView {
  return ArrayBuffer.isView(value) ? value : refuseType(value, 'a typed array or a DataView');
}

export const toViewOrNull = (value: unknown): ArrayBufferView | null => (value == null ? null : toView(value));

/** Buffers from any realm pass. */
export function isArrayBuffer(value: unknown): value is ArrayBuffer {
  return /^\[object (Shared)?ArrayBuffer]$/.test(Object.prototype.toString.call(value));
}

export function toBufferSource(value: unknown): ArrayBufferView {
  if (ArrayBuffer.isView(value)) return value;
  if (!isArrayBuffer(value)) refuseType(value, 'an ArrayBuffer, a typed array or a DataView');
  // No view can be made of a detached buffer.
  return value.byteLength === 0 ? new Uint8Array(0) : new Uint8Array(value);
}

/** Counted in the view's elements, and of its type. A length of 0 is the rest. */
export function partOfView(value: unknown, offset: number, length: number): ArrayBufferView {
  const view = toView(value);
  const start = toLong(offset);
  const count = length >>> 0;
  if (start === 0 && count === 0) return view;
  const size = 'length' in view ? (view.length as number) : byteLengthOf(view);
  checkPart(size, start, count);
  const end = count === 0 ? size : start + count;
  if (viewTypeOf(view) !== 'DataView') return (view as Uint8Array).subarray(start, end);
  return new DataView(bufferOf(view), view.byteOffset + start, end - start);
}

/** Proof that a constructor is called by anygl: scripts cannot make these objects, as in a browser. */
export const INTERNAL = Symbol('anygl');

export function checkInternal(proof: unknown): void {
  if (proof !== INTERNAL) throw new TypeError('Illegal constructor');
}

/** Gives a class what a WebIDL interface has: its name, whatever a bundler does, its tag, and enumerable members. */
export function asInterface<Class extends Function>(name: string, constructor: Class): Class {
  const { prototype } = constructor;
  for (const member of Object.getOwnPropertyNames(prototype)) {
    if (member !== 'constructor') Object.defineProperty(prototype, member, { enumerable: true });
  }
  Object.defineProperty(prototype, Symbol.toStringTag, { value: name, configurable: true });
  return Object.defineProperty(constructor, 'name', { value: name });
}

export function defineConstants(target: object, constants: Readonly<Record<string, number>>): void {
  for (const [name, value] of Object.entries(constants))
    Object.defineProperty(target, name, { value, enumerable: true });
}
