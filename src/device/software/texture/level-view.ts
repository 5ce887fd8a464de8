/** How sampling code reads a `Level` record, whether the lanes of a block share one or not. */
import { type FunctionBuilder, i32, type I32, i32x4, laneAddresses, v128, type V128 } from '../../../kernel';
import { Level } from './levels';

export interface LevelView {
  field(offset: number, axis?: number): V128;
  /** The field as a scalar, if all the lanes of all blocks share it. */
  word(offset: number): I32 | null;
}

export function sharedLevel(f: FunctionBuilder, address: I32): LevelView {
  const entry = f.let(address);
  return {
    field: (offset, axis = 0) => v128.load32Splat(entry, offset + 4 * axis),
    word: (offset) => (entry.blocks === 1 ? i32.load(entry, offset) : null),
  };
}

const PREDICTED_LEVELS = 6;

/**
 * The record of the first lane's level. Neighbouring quads mostly share a level, so finding it by branches lets the CPU
 * guess it, and load texels while the level is still being computed.
 */
export function predictEntry(f: FunctionBuilder, table: I32, levels: V128): I32 {
  const entry = f.let(table);
  const level = f.let(i32x4.extractLane(levels, 0));
  f.block((found) => {
    for (let guess = 0; guess < PREDICTED_LEVELS; guess++) {
      f.branchIf(found, i32.eq(level, guess));
      f.increase(entry, Level.BYTES);
    }
    f.increase(entry, i32.mul(i32.sub(level, PREDICTED_LEVELS), Level.BYTES));
  });
  return entry;
}

/** Of each block's first lane, whose level must exist. */
export function levelsByBlock(f: FunctionBuilder, table: I32, levels: V128): LevelView {
  return sharedLevel(f, i32x4.extractLane(i32x4.add(i32x4.splat(table), times(levels, Level.BYTES)), 0));
}

/** Every lane's level must exist. */
export function levelsByLane(f: FunctionBuilder, table: I32, levels: V128): LevelView {
  const entries = laneAddresses(f, i32x4.add(i32x4.splat(table), times(levels, Level.BYTES)));
  return {
    field: (offset, axis = 0) => v128.gather32(entries, offset + 4 * axis),
    word: () => null,
  };
}

export function times(value: V128, factor: number): V128 {
  const shift = Math.log2(factor);
  return shift === 0 ? value : Number.isInteger(shift) ? i32x4.shl(value, shift) : i32x4.mul(value, factor);
}

/** From integer x and y and, if the texture has them, the layer. */
export function texelAddress(level: LevelView, bytes: number, [x, y, layer]: readonly (V128 | undefined)[]): V128 {
  let address = i32x4.add(level.field(Level.ADDRESS), times(x!, bytes));
  if (y) address = i32x4.add(address, i32x4.mul(y, level.field(Level.ROW_BYTES)));
  return layer ? i32x4.add(address, i32x4.mul(layer, level.field(Level.LAYER_BYTES))) : address;
}

/** The lanes where 0 ≤ value < size. */
export const isBelow = (value: V128, size: V128): V128 => v128.andnot(i32x4.gtS(size, value), i32x4.shrS(value, 31));

export function isInside(level: LevelView, coordinates: readonly V128[]): V128 {
  return coordinates
    .map((value, axis) => isBelow(value, level.field(Level.SIZE, axis)))
    .reduce((a, b) => v128.and(a, b));
}
