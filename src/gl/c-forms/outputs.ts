/** Writes results through C's output pointers, converted as in OpenGL 4.6, section 2.2.2. */
import * as GL from '../../constants.generated';
import { byteLengthOf, bytesOf, viewTypeOf } from '../../platform/views';
import { checkCount, checkList, checkView, INT32_MAX } from '../arguments';
import { describeValue, invalidEnum, invalidValue } from '../errors';
import { isNull } from './inputs';

/** Stands for one of C's output pointers: a typed array that is long enough, or a plain array, which grows. */
export interface Output {
  readonly length: number;
  [index: number]: number | bigint;
}

interface NumberType {
  /** The typed arrays that lose nothing of it; null for all. */
  readonly views: readonly string[] | null;
  convert(value: number): number;
}

const WIDE_VIEWS = ['BigInt64Array', 'BigUint64Array', 'Float64Array'];
const WORD_VIEWS = ['Int32Array', 'Uint32Array', ...WIDE_VIEWS];
const FLOAT_VIEWS = ['Float32Array', 'Float64Array'];

const nearestIn = (value: number, low: number, high: number): number =>
  Math.min(Math.max(Math.sign(value) * Math.round(Math.abs(value)), low), high) || 0;

const TYPES = {
  boolean: { views: null, convert: (value) => Number(value !== 0) },
  int: { views: WORD_VIEWS, convert: (value) => nearestIn(value, -INT32_MAX - 1, INT32_MAX) },
  uint: { views: WORD_VIEWS, convert: (value) => nearestIn(value, 0, 2 ** 32 - 1) },
  int64: { views: WIDE_VIEWS, convert: (value) => nearestIn(value, -Number.MAX_SAFE_INTEGER, Number.MAX_SAFE_INTEGER) },
  float: { views: FLOAT_VIEWS, convert: Math.fround },
  double: { views: FLOAT_VIEWS, convert: (value) => value },
} satisfies Record<string, NumberType>;

export type CType = keyof typeof TYPES;

/** Asked for as integers, these are scaled so that 1 is the largest. */
const NORMALISED: readonly unknown[] = [
  GL.COLOR_CLEAR_VALUE,
  GL.BLEND_COLOR,
  GL.DEPTH_CLEAR_VALUE,
  GL.DEPTH_RANGE,
  GL.TEXTURE_BORDER_COLOR,
  GL.CURRENT_COLOR,
  GL.CURRENT_SECONDARY_COLOR,
  GL.CURRENT_NORMAL,
  GL.CURRENT_RASTER_COLOR,
  GL.CURRENT_RASTER_SECONDARY_COLOR,
  GL.FOG_COLOR,
  GL.LIGHT_MODEL_AMBIENT,
  GL.ALPHA_TEST_REF,
  GL.TEXTURE_ENV_COLOR,
  GL.AMBIENT,
  GL.DIFFUSE,
  GL.SPECULAR,
  GL.EMISSION,
];

export function numbersOf(result: unknown): number[] {
  if (typeof result === 'string') invalidEnum('this parameter is a string: use getString');
  return [result].flat().map(Number);
}

export function scaledForIntegers(values: number[], pname: unknown): number[] {
  return NORMALISED.includes(pname) ? values.map((value) => Math.min(Math.max(value, -1), 1) * INT32_MAX) : values;
}

export function checkOutput(output: Output, type: CType, count: number): void {
  checkList(output, 'the output');
  if (!ArrayBuffer.isView(output)) return;
  const { views } = TYPES[type];
  const view = viewTypeOf(output);
  if (views && !views.includes(view)) {
    invalidValue(`the output is a ${view}, and must be a plain array or one of ${views.join(', ')}`);
  }
  if (output.length < count) invalidValue(`the output needs room for ${count} values, and has ${output.length}`);
}

export function store(output: Output, type: CType, values: readonly number[]): void {
  checkOutput(output, type, values.length);
  const holdsBigInts = ArrayBuffer.isView(output) && viewTypeOf(output).startsWith('Big');
  for (const [at, value] of values.entries()) {
    const converted = TYPES[type].convert(value);
    output[at] = holdsBigInts ? BigInt(converted) : converted;
  }
}

/** An output of one integer, which C lets the caller decline with NULL. Checks it now, and gives what writes it. */
export function optionalInteger(output: Output | null): (value: number) => void {
  if (isNull(output)) return () => {};
  checkOutput(output, 'int', 1);
  return (value) => store(output, 'int', [value]);
}

/** Gives what writes up to `most` integers, and how many they were. */
export function integersOutput(most: number, length: Output | null, output: Output): (result: unknown) => void {
  checkCount(most, 'the count');
  const storeLength = optionalInteger(length);
  return (result) => {
    const values = numbersOf(result).slice(0, most);
    if (values.length > 0) store(output, 'int', values);
    storeLength(values.length);
  };
}

/** Gives what writes a string as UTF-8 with a zero after it, in `bufSize` bytes at most, and its length. */
export function textOutput(
  bufSize: number,
  length: Output | null,
  output: ArrayBufferView | null,
): (text: string) => void {
  checkCount(bufSize, 'bufSize');
  const storeLength = optionalInteger(length);
  const encoder = new TextEncoder();
  // OpenGL 4.6, section 20.9: with nowhere to write, the whole length is given.
  if (isNull(output)) return (text) => storeLength(encoder.encode(text).length);
  checkView(output, 'the output for the text');
  if (byteLengthOf(output) < bufSize) {
    invalidValue(`bufSize is ${describeValue(bufSize)}, and the output has ${byteLengthOf(output)} bytes`);
  }
  return (text) => {
    if (bufSize === 0) return storeLength(0);
    const [bytes, encoded] = [bytesOf(output), encoder.encode(text).subarray(0, bufSize - 1)];
    bytes.set(encoded);
    bytes[encoded.length] = 0;
    storeLength(encoded.length);
  };
}
