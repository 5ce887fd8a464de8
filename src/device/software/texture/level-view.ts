/** How sampling code reads a `Level` record, whether the lanes of a block share one or not. */
import type { TextureShape } from '../../../formats';
import { broadcast, f32x4, i32, i32x4, laneAddresses, roundToInt, v128 } from '../../../kernel';
import type { FunctionBuilder, I32, V128 } from '../../../kernel';
import { LIMITS } from '../../../limits';
import { gatherElements } from '../texel';
import { Level, SUBTEXELS } from './levels';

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

export interface LevelTraits {
  /** Whether the layers halve too. */
  readonly hasDepth: boolean;
  /** Whether the lanes of each block share a level. */
  readonly inQuads?: boolean;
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

/**
 * Every lane's level must exist. Only where its texels lie is loaded, lane by lane or, if `inQuads`, for each block's
 * first lane. Its size is quicker to work out from the first level's, which `writeLevelTable` must agree with.
 */
export function levelsByLane(
  f: FunctionBuilder,
  table: I32,
  levels: V128,
  { hasDepth, inQuads }: LevelTraits,
): LevelView {
  const first = sharedLevel(f, table);
  const numbers = f.let(levels);
  const entries = f.let(i32x4.add(i32x4.splat(table), times(numbers, Level.BYTES)));
  const ofQuads = inQuads && f.let(v128.load(f.let(i32x4.extractLane(entries, 0)), Level.ADDRESS));
  const addresses = ofQuads ? [] : laneAddresses(f, entries);
  const [address, rowBytes] = ofQuads
    ? [0, 1].map((word) => broadcast(ofQuads, word))
    : gatherElements(f, 8, addresses);
  const halving = f.let(i32x4.shl(i32x4.sub(127, numbers), 23));
  const sizes = [0, 1, 2].map((axis) => {
    const whole = first.field(Level.FLOAT_SIZE, axis);
    return axis === 2 && !hasDepth ? whole : f.let(f32x4.pmax(1, f32x4.floor(f32x4.mul(whole, halving))));
  });
  const fields: Record<number, (size: V128) => V128> = {
    [Level.ADDRESS]: () => address,
    [Level.ROW_BYTES]: () => rowBytes,
    [Level.LAYER_BYTES]: () => (ofQuads ? broadcast(ofQuads, 2) : v128.gather32(addresses, Level.LAYER_BYTES)),
    [Level.SIZE]: roundToInt,
    [Level.FLOAT_SIZE]: (size) => size,
    [Level.SCALE]: (size) => f32x4.mul(size, SUBTEXELS),
    [Level.LAST_CENTRE]: (size) => f32x4.sub(f32x4.mul(size, SUBTEXELS), SUBTEXELS / 2),
    [Level.INTERIOR]: (size) => i32x4.sub(times(roundToInt(size), SUBTEXELS), SUBTEXELS + 1),
  };
  return { field: (offset, axis = 0) => fields[offset](sizes[axis]), word: () => null };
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

/** A level counts each face and each sample's plane as a layer, and a shader does not. */
export function sizeInShader(level: LevelView, { cube, multisampled }: TextureShape): V128[] {
  const [width, height, planes] = [0, 1, 2].map((axis) => level.field(Level.SIZE, axis));
  if (!cube && !multisampled) return [width, height, planes];
  return [width, height, roundToInt(f32x4.div(f32x4.convertI32S(planes), cube ? 6 : LIMITS.samples))];
}

/** From x, y, the layer if there is one, and the sample, to x, y and the plane. */
export const inSamplePlane = ([x, y, ...rest]: readonly V128[]): V128[] => [
  x,
  y,
  rest.reduce((layer, sample) => i32x4.add(times(layer, LIMITS.samples), sample)),
];
