/**
 * The vector instructions. In each block they mean what WebAssembly's of the same names do. None is fused or
 * approximate, since the results of those differ between CPUs.
 */
import {
  binary,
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
} from './instructions';
import type { Effect, Expression, F32, Floats, I32, Integers, Mask, Meaning, Operand, V128, ValueType } from './ir';
import { i32, selector } from './scalar';

type Unary<From, To> = (operand: From | number) => To;
type Binary<From, To> = (left: From | number, right: From | number) => To;
/** It gives bits, since shifts also make floats and masks. */
type Shift = (value: Integers, count: Operand<'i32'>) => V128;
type Merge = (yes: Operand<'v128'>, no: Operand<'v128'>, mask: Operand<'v128'>) => V128;
type Alike<Value> = V128 & Meaning<Value>;
type Choice = <Value extends V128>(yes: Value | number, no: NoInfer<Alike<Value>> | number, mask: Mask) => Alike<Value>;
/** Two of a kind give that kind, and any other pair gives bits. */
type Joined<Left, Right> = [Meaning<Left>, Meaning<Right>] extends [Meaning<Right>, Meaning<Left>]
  ? 'holds' extends keyof Left & keyof Right
    ? Alike<Left>
    : V128
  : V128;
type Shuffle = <Low extends V128, High extends V128>(
  low: Low,
  high: High,
  lanes: readonly number[],
) => Joined<Low, High>;

type Gather = (addresses: readonly I32[], offset?: number) => V128;
type StoreLane = (address: Operand<'i32'>, offset: number, value: V128, lane: number) => Effect;

const unaries = <From extends V128, To extends V128>(shape: Shape<'v128'>): ((name: string) => Unary<From, To>) =>
  unary(shape, 'v128') as never;
const binaries = <From extends V128, To extends V128>(shape: Shape<'v128'>): ((name: string) => Binary<From, To>) =>
  binary(shape, 'v128') as never;

/** The same bits, taken for another kind. */
export const asFloats = (value: V128): Floats => value;
export const asIntegers = (value: V128): Integers => value;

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
function shuffle(laneBytes: number): Shuffle {
  return ((low: V128, high: V128, lanes: readonly number[]): V128 => {
    const bytes: number[] = [];
    for (let byte = 0; byte < 16; byte++) bytes.push(lanes[(byte / laneBytes) | 0] * laneBytes + (byte % laneBytes));
    return node('v128', SHUFFLE, [low, high], 0, bytes);
  }) as Shuffle;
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
  /** `bitselect` picks each bit. `choose` picks whole lanes, and is the quicker. */
  bitselect: merge('v128.bitselect'),
  choose: merge('v128.choose') as Choice,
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
  ...named('i8x16', ['popcnt'], unaries<Integers, Integers>(SHAPES.i8x16)),
  ...named('i8x16', ['swizzle'], binaries(SHAPES.i8x16)),
  ...named('i8x16', ['eq', 'subSatU', 'minU'], binaries<Integers, Integers>(SHAPES.i8x16)),
  ...named('i8x16', ['narrowS'], binaries<Integers, Integers>(SHAPES.i16x8)),
  ...named('i8x16', ['bitmask'], summary),
};

export const i16x8 = {
  const: SHAPES.i16x8.constant,
  shuffle: shuffle(2),
  ...named('i16x8', ['splat'], unary(SHAPES.i32, 'v128')),
  ...named('i16x8', ['extractLaneS'], extract('i32')),
  ...named('i16x8', ['extaddPairwiseU', 'extendLowU'], unaries<Integers, Integers>(SHAPES.i8x16)),
  ...named('i16x8', ['eq', 'add', 'sub', 'mul', 'minS', 'maxS'], binaries<Integers, Integers>(SHAPES.i16x8)),
  ...named('i16x8', ['shl', 'shrU'], shift),
  ...named('i16x8', ['bitmask'], summary),
};

export const i32x4 = {
  const: SHAPES.i32x4.constant as (value: number) => Integers,
  /** Four values for each block. */
  lanes: laneConstants(Int32Array),
  of: fromScalars('i32x4.of', 4) as (lanes: readonly I32[]) => V128,
  shuffle: shuffle(4),
  ...named('i32x4', ['splat'], unary(SHAPES.i32, 'v128')),
  ...named('i32x4', ['extractLane'], extract('i32')),
  ...named('i32x4', ['abs', 'neg'], unaries<Integers, Integers>(SHAPES.i32x4)),
  ...named('i32x4', ['extaddPairwiseU', 'extendLowU'], unaries<Integers, Integers>(SHAPES.i16x8)),
  ...named('i32x4', ['truncSatF32S', 'truncSatF32U'], unaries<Floats, Integers>(SHAPES.f32x4)),
  ...named('i32x4', ['eq', 'ne', 'ltS', 'ltU', 'gtS', 'leS', 'leU', 'geU'], binaries<Integers, Mask>(SHAPES.i32x4)),
  ...named('i32x4', ['add', 'mul', 'minS', 'minU', 'maxS', 'maxU'], binaries<Integers, Integers>(SHAPES.i32x4)),
  /** It takes floats too: a float's bits, less those of the bias that rounded it, are its value as an integer. */
  ...named('i32x4', ['sub'], binaries<V128, Integers>(SHAPES.i32x4)),
  /** The upper words of the products, and shifts by each lane's own count, modulo 32. */
  ...named(
    'i32x4',
    ['mulHighS', 'mulHighU', 'shlLanes', 'shrSLanes', 'shrULanes'],
    binaries<Integers, Integers>(SHAPES.i32x4),
  ),
  ...named('i32x4', ['dot'], binaries<Integers, Integers>(SHAPES.i16x8)),
  ...named('i32x4', ['shl', 'shrS', 'shrU'], shift),
  /** `bitmask` has a bit for each lane of each block of its operand. */
  ...named('i32x4', ['allTrue', 'bitmask'], summary),
};

export const i64x2 = { shuffle: shuffle(8) };

export const f32x4 = {
  const: SHAPES.f32x4.constant as (value: number) => Floats,
  lanes: laneConstants(Float32Array) as (...values: number[]) => Floats,
  ...named('f32x4', ['splat'], unary(SHAPES.f32, 'v128') as (name: string) => Unary<F32, Floats>),
  ...named('f32x4', ['extractLane'], extract('f32')),
  ...named('f32x4', ['abs', 'neg', 'sqrt', 'ceil', 'floor', 'trunc', 'nearest'], unaries<Floats, Floats>(SHAPES.f32x4)),
  ...named('f32x4', ['convertI32S', 'convertI32U'], unaries<Integers, Floats>(SHAPES.i32x4)),
  ...named('f32x4', ['demoteF64'], unaries<Floats, Floats>(SHAPES.f64x2)),
  ...named('f32x4', ['eq', 'ne', 'lt', 'gt', 'le', 'ge'], binaries<Floats, Mask>(SHAPES.f32x4)),
  /** `pmin` and `pmax` give their first operand when either is NaN. */
  ...named('f32x4', ['add', 'sub', 'mul', 'div', 'pmin', 'pmax'], binaries<Floats, Floats>(SHAPES.f32x4)),
};

export const f64x2 = {
  lanes: laneConstants(Float64Array),
  ...named('f64x2', ['splat'], unary(SHAPES.f64, 'v128')),
  ...named('f64x2', ['floor'], unaries<Floats, Floats>(SHAPES.f64x2)),
  ...named('f64x2', ['convertLowI32S'], unaries<Integers, Floats>(SHAPES.i32x4)),
  ...named('f64x2', ['add', 'sub', 'mul', 'pmin', 'pmax'], binaries<Floats, Floats>(SHAPES.f64x2)),
};
