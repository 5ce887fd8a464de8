/** Idioms on four 32-bit lanes that WebAssembly has no single instruction for. */
import type { FunctionBuilder, Local } from './function-builder';
import { f32x4, i32x4, i64x2, v128 } from './simd';
import type { I32, Operand, V128 } from './values';

export const LANES = [0, 1, 2, 3] as const;

export function broadcast(value: V128, lane: number): V128 {
  return i32x4.shuffle(value, value, [lane, lane, lane, lane]);
}

/** NaN gives `low`. */
export function clampFloat(value: Operand<'v128'>, low: Operand<'v128'>, high: Operand<'v128'>): V128 {
  return f32x4.pmin(high, f32x4.pmax(low, value));
}

const ROUNDING_BIAS = 1.5 * 2 ** 23;
const ROUNDING_BIAS_BITS = 0x4b400000;

/** Rounds floats within ±2²² to the nearest integer, in two instructions where a saturating conversion takes seven. */
export function roundToInt(value: V128): V128 {
  return i32x4.sub(f32x4.add(value, ROUNDING_BIAS), ROUNDING_BIAS_BITS);
}

/** Swaps the rows and columns of four vectors. */
export function transpose(f: FunctionBuilder, rows: readonly V128[]): Local<'v128'>[] {
  const [a, b, c, d] = rows.map((row) => f.let(row));
  const pairs = [
    [0, 4, 1, 5],
    [2, 6, 3, 7],
  ].map((lanes) => [f.let(i32x4.shuffle(a, b, lanes)), f.let(i32x4.shuffle(c, d, lanes))]);
  return pairs.flatMap(([upper, lower]) => [
    f.let(i64x2.shuffle(upper, lower, [0, 2])),
    f.let(i64x2.shuffle(upper, lower, [1, 3])),
  ]);
}

export function laneAddresses(f: FunctionBuilder, addresses: V128): Local<'i32'>[] {
  const all = f.let(addresses);
  return LANES.map((lane) => f.let(i32x4.extractLane(all, lane)));
}

/** One word from each of four addresses. */
export function gather(addresses: readonly I32[], offset = 0): V128 {
  let words = v128.load32Zero(addresses[0], offset);
  for (let lane = 1; lane < 4; lane++) words = v128.load32Lane(addresses[lane], offset, words, lane);
  return words;
}
