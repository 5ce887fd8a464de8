/** Idioms on lanes and blocks. */
import type { FunctionBuilder } from './function-builder';
import { node, operation } from './instructions';
import type { Effect, Floats, I32, Integers, Local, Mask, V128 } from './ir';
import { i32 } from './scalar';
import { f32x4, i32x4, i64x2, v128 } from './vector';

/** The lanes of one block. */
export const LANES = [0, 1, 2, 3] as const;

const LOAD_BLOCKS = operation('v128.loadBlocks', 'i32');
const STORE_BLOCKS = operation('v128.storeBlocks', 'i32', 'v128');

/** A vector whose blocks lie one after another. */
export function loadVector(f: FunctionBuilder, address: I32, offset = 0): V128 {
  return node('v128', LOAD_BLOCKS, [address], offset, [], f.blocks);
}

export function storeVector(f: FunctionBuilder, address: I32, offset: number, value: V128): void {
  f.do(node('effect', STORE_BLOCKS, [address, value], offset, [], f.blocks));
}

/** Where the blocks store to one place, the first of them then has its way. */
export const lastBlockFirst = (store: Effect): Effect => ({ ...store, lastBlockFirst: true });

/** 0 in the first lane, and `step` more in each one after it, through all the blocks. */
export const laneSteps = (f: FunctionBuilder, step: number): Integers =>
  i32x4.lanes(...Array.from({ length: f.lanes }, (_, lane) => lane * step));

/** `first` in the first block, and `step` more in each one after it, but never past `last`. */
export function blockSteps(f: FunctionBuilder, first: I32, step: number, last?: I32): I32 {
  const steps = Array.from({ length: f.blocks }, (_, block) => {
    if (block === 0) return first;
    const stepped = i32.add(first, block * step);
    return last ? i32.minU(stepped, last) : stepped;
  });
  return f.blocks === 1 ? first : f.let(i32.perBlock(steps));
}

/** The same value with all its blocks, for an operation that counts them. */
export const inEveryBlock = (f: FunctionBuilder, value: V128): V128 => (value.blocks < f.blocks ? f.let(value) : value);

/** A bit for each lane whose sign is set. */
export const laneBits = (f: FunctionBuilder, value: V128): I32 => i32x4.bitmask(inEveryBlock(f, value));

/** Writes code for each block in turn, in which vectors have one block. */
export function eachBlock<Result>(f: FunctionBuilder, body: (block: number) => Result): Result[] {
  return Array.from({ length: f.blocks }, (_, block) => f.widened(1, () => body(block)));
}

/** The bits that a scalar has in all of its blocks. */
export function inAllBlocks(value: I32): I32 {
  const each = Array.from({ length: value.blocks }, (_, block) => i32.ofBlock(value, block));
  return each.reduce((a, b) => i32.and(a, b));
}

export const firstLane = (value: V128): I32 => i32.ofBlock(i32x4.extractLane(value, 0), 0);

export function broadcast(value: V128, lane: number): V128 {
  return i32x4.shuffle(value, value, [lane, lane, lane, lane]);
}

/** Gives each lane what `combine` makes of all the lanes of its block. */
export function acrossBlock(f: FunctionBuilder, value: V128, combine: (a: V128, b: V128) => V128): V128 {
  const held = f.let(value);
  const halves = f.let(combine(held, i32x4.shuffle(held, held, [2, 3, 0, 1])));
  return f.let(combine(halves, i32x4.shuffle(halves, halves, [1, 0, 3, 2])));
}

/** The greatest of all the lanes, unsigned. */
export function greatestLane(f: FunctionBuilder, value: Integers): I32 {
  const ofBlocks = f.let(i32x4.extractLane(acrossBlock(f, value, i32x4.maxU), 0));
  const greatest = f.let(i32.ofBlock(ofBlocks, 0));
  for (let block = 1; block < f.blocks; block++) f.set(greatest, i32.maxU(greatest, i32.ofBlock(ofBlocks, block)));
  return greatest;
}

/** A mask of the blocks in which any bit is set. */
export const blocksWithAny = (f: FunctionBuilder, value: V128): Mask =>
  f.let(i32x4.ne(acrossBlock(f, value, v128.or), 0));

/** The vectors of whichever branch runs. */
export function chooseBranch(
  f: FunctionBuilder,
  condition: I32,
  whenTrue: () => V128[],
  whenFalse: () => V128[],
): V128[] {
  const results: Local<'v128'>[] = [];
  const keep = (values: V128[]): void =>
    values.forEach((value, index) => f.set((results[index] ??= f.local('v128')), value));
  f.if(
    condition,
    () => keep(whenTrue()),
    () => keep(whenFalse()),
  );
  return results;
}

/** NaN gives `low`. */
export function clampFloat(value: Floats | number, low: Floats | number, high: Floats | number): Floats {
  return f32x4.pmin(high, f32x4.pmax(low, value));
}

const ROUNDING_BIAS = 1.5 * 2 ** 23;
const ROUNDING_BIAS_BITS = 0x4b400000;

/** Rounds floats within ±2²² to the nearest integer, in two instructions where a saturating conversion takes seven. */
export function roundToInt(value: Floats): Integers {
  return i32x4.sub(f32x4.add(value, ROUNDING_BIAS), ROUNDING_BIAS_BITS);
}

/** Swaps the rows and columns of four vectors, in each block. */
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

/** The four lanes of each block, as scalars. */
export function laneAddresses(f: FunctionBuilder, addresses: Integers): Local<'i32'>[] {
  const all = f.let(addresses);
  return LANES.map((lane) => f.let(i32x4.extractLane(all, lane)));
}
