/**
 * The vector instructions. In each block they mean what WebAssembly's of the same names do. None is fused or
 * approximate, since the results of those differ between CPUs.
 */
import {
  binary,
  type Binary,
  expressionOf,
  laneConstants,
  load,
  named,
  node,
  operation,
  type Shape,
  SHAPES,
  store,
  unary,
  type Unary,
} from './instructions';
import type { Effect, Expression, I32, Operand, V128, ValueType } from './ir';
import { i32, selector } from './scalar';

type Shift = (value: V128, count: Operand<'i32'>) => V128;
type Merge = (yes: Operand<'v128'>, no: Operand<'v128'>, mask: Operand<'v128'>) => V128;
type Gather = (addresses: readonly I32[], offset?: number) => V128;
type StoreLane = (address: Operand<'i32'>, offset: number, value: V128, lane: number) => Effect;

const unaries = (shape: Shape<'v128'>): ((name: string) => Unary<'v128', 'v128'>) => unary(shape, 'v128');
const binaries = (shape: Shape<'v128'>): ((name: string) => Binary<'v128', 'v128'>) => binary(shape, 'v128');

function shift(name: string): Shift {
  const made = operation(name, 'v128', 'i32');
  return (value, count) => node('v128', made, [value, i32.of(count)]);
}

function merge(name: string): Merge {
  const made = operation(name, 'v128', 'v128', 'v128');
  return (...operands) =>
    node(
      'v128',
      made,
      operands.map((operand) => expressionOf(SHAPES.v128, operand)),
    );
}

/** These look at all the blocks, and give one answer. */
function summary(name: string): (value: V128) => I32 {
  const made = operation(name, 'v128');
  return (value) => node('i32', made, [value], 0, [], 1);
}

function extract<Type extends ValueType>(
  type: Type,
): (name: string) => (value: V128, lane: number) => Expression<Type> {
  return (name) => {
    const made = operation(name, 'v128');
    return (value, lane) => node(type, made, [value], lane);
  };
}

function fromScalars(name: string, count: number): Gather {
  const made = operation(name, ...Array<'i32'>(count).fill('i32'));
  return (operands, offset = 0) => node('v128', made, operands, offset);
}

function storeLane(name: string): StoreLane {
  const made = operation(name, 'i32', 'v128');
  return (address, offset, value, lane) => node('effect', made, [i32.of(address), value], offset, [lane]);
}

const SHUFFLE = operation('i8x16.shuffle', 'v128', 'v128');

/** Lanes are numbered through a block of `low` and on through the same block of `high`. */
function shuffle(laneBytes: number): (low: V128, high: V128, lanes: readonly number[]) => V128 {
  return (low, high, lanes) => {
    const bytes: number[] = [];
    for (let byte = 0; byte < 16; byte++) bytes.push(lanes[(byte / laneBytes) | 0] * laneBytes + (byte % laneBytes));
    return node('v128', SHUFFLE, [low, high], 0, bytes);
  };
}

const OF_BLOCK = operation('v128.ofBlock', 'v128');

/** Numbers here are 32-bit lanes. */
export const v128 = {
  zero: SHAPES.v128.constant(0),
  ones: SHAPES.v128.constant(-1),
  /** What one block has, for all of them. */
  ofBlock: (value: V128, block: number): V128 =>
    value.blocks === 1 ? value : node('v128', OF_BLOCK, [value], block, [], 1),
  /** Picks a whole block by a scalar condition. */
  select: selector(SHAPES.v128),
  ...named('v128', ['not'], unaries(SHAPES.v128)),
  /** `andnot(a, b)` is `a & ~b`. */
  ...named('v128', ['and', 'andnot', 'or', 'xor'], binaries(SHAPES.v128)),
  /** `choose` is the quicker, and needs a mask whose every lane is all ones or all zeros. */
  ...named('v128', ['bitselect', 'choose'], merge),
  ...named('v128', ['anyTrue'], summary),
  /** Each block loads from its own address. */
  ...named('v128', ['load', 'load8x8U', 'load16x4U', 'load32Splat', 'load64Splat'], load('v128')),
  /** One word from each of four addresses. */
  gather32: fromScalars('v128.gather32', 4),
  /** Eight bytes from each of two addresses. */
  gather64: fromScalars('v128.gather64', 2),
  ...named('v128', ['store'], store(SHAPES.v128)),
  ...named('v128', ['store8Lane', 'store16Lane', 'store32Lane', 'store64Lane'], storeLane),
};

export const i8x16 = {
  lanes: laneConstants(Int8Array),
  shuffle: shuffle(1),
  ...named('i8x16', ['splat'], unary(SHAPES.i32, 'v128')),
  ...named('i8x16', ['popcnt'], unaries(SHAPES.i8x16)),
  ...named('i8x16', ['swizzle', 'eq', 'subSatU', 'minU'], binaries(SHAPES.i8x16)),
  ...named('i8x16', ['narrowS'], binaries(SHAPES.i16x8)),
  ...named('i8x16', ['bitmask'], summary),
};

export const i16x8 = {
  const: SHAPES.i16x8.constant,
  shuffle: shuffle(2),
  ...named('i16x8', ['splat'], unary(SHAPES.i32, 'v128')),
  ...named('i16x8', ['extractLaneS'], extract('i32')),
  ...named('i16x8', ['extaddPairwiseU', 'extendLowU'], unaries(SHAPES.i8x16)),
  ...named('i16x8', ['eq', 'add', 'sub', 'mul', 'minS', 'maxS'], binaries(SHAPES.i16x8)),
  ...named('i16x8', ['shl', 'shrU'], shift),
  ...named('i16x8', ['bitmask'], summary),
};

export const i32x4 = {
  const: SHAPES.i32x4.constant,
  /** Four values for each block. */
  lanes: laneConstants(Int32Array),
  of: fromScalars('i32x4.of', 4) as (lanes: readonly I32[]) => V128,
  shuffle: shuffle(4),
  ...named('i32x4', ['splat'], unary(SHAPES.i32, 'v128')),
  ...named('i32x4', ['extractLane'], extract('i32')),
  ...named('i32x4', ['abs', 'neg'], unaries(SHAPES.i32x4)),
  ...named('i32x4', ['extaddPairwiseU', 'extendLowU'], unaries(SHAPES.i16x8)),
  ...named('i32x4', ['truncSatF32S', 'truncSatF32U'], unaries(SHAPES.f32x4)),
  ...named('i32x4', ['eq', 'ne', 'ltS', 'ltU', 'gtS', 'leS', 'leU', 'geU'], binaries(SHAPES.i32x4)),
  ...named('i32x4', ['add', 'sub', 'mul', 'minS', 'minU', 'maxS', 'maxU'], binaries(SHAPES.i32x4)),
  /** The upper words of the products, and shifts by each lane's own count, modulo 32. */
  ...named('i32x4', ['mulHighS', 'mulHighU', 'shlLanes', 'shrSLanes', 'shrULanes'], binaries(SHAPES.i32x4)),
  ...named('i32x4', ['dot'], binaries(SHAPES.i16x8)),
  ...named('i32x4', ['shl', 'shrS', 'shrU'], shift),
  /** `bitmask` has a bit for each lane of each block of its operand. */
  ...named('i32x4', ['allTrue', 'bitmask'], summary),
};

export const i64x2 = { shuffle: shuffle(8) };

export const f32x4 = {
  const: SHAPES.f32x4.constant,
  lanes: laneConstants(Float32Array),
  ...named('f32x4', ['splat'], unary(SHAPES.f32, 'v128')),
  ...named('f32x4', ['extractLane'], extract('f32')),
  ...named('f32x4', ['abs', 'neg', 'sqrt', 'ceil', 'floor', 'trunc', 'nearest'], unaries(SHAPES.f32x4)),
  ...named('f32x4', ['convertI32S', 'convertI32U'], unaries(SHAPES.i32x4)),
  ...named('f32x4', ['demoteF64'], unaries(SHAPES.f64x2)),
  ...named('f32x4', ['eq', 'ne', 'lt', 'gt', 'le', 'ge'], binaries(SHAPES.f32x4)),
  /** `pmin` and `pmax` give their first operand when either is NaN. */
  ...named('f32x4', ['add', 'sub', 'mul', 'div', 'pmin', 'pmax'], binaries(SHAPES.f32x4)),
};

export const f64x2 = {
  lanes: laneConstants(Float64Array),
  ...named('f64x2', ['splat'], unary(SHAPES.f64, 'v128')),
  ...named('f64x2', ['floor'], unaries(SHAPES.f64x2)),
  ...named('f64x2', ['convertLowI32S'], unaries(SHAPES.i32x4)),
  ...named('f64x2', ['add', 'sub', 'mul', 'pmin', 'pmax'], binaries(SHAPES.f64x2)),
};
