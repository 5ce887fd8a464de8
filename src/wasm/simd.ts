/** WebAssembly's 128-bit instructions. The relaxed ones are absent, since their results differ between CPUs. */
import { unsigned } from './encoding';
import { selector } from './scalar';
import {
  binary,
  type Binary,
  codeOf,
  type Effect,
  type Expression,
  load,
  type Operand,
  series,
  type Shape,
  SHAPES,
  simd,
  store,
  unary,
  type Unary,
  type V128,
  type ValueType,
  vectorConstant,
} from './values';

type Lanes = Shape<'v128'>;
type Unaries<Name extends string> = Record<Exclude<Name, ''>, Unary<'v128', 'v128'>>;
type Binaries<Name extends string> = Record<Exclude<Name, ''>, Binary<'v128', 'v128'>>;
type Shift = (value: V128, count: Operand<'i32'>) => V128;
type Extract<Type extends ValueType> = (value: V128, lane: number) => Expression<Type>;
type Replace<Type extends ValueType> = (value: V128, lane: number, replacement: Operand<Type>) => V128;
type LoadLane = (address: Operand<'i32'>, offset: number, into: V128, lane: number) => V128;
type StoreLane = (address: Operand<'i32'>, offset: number, value: V128, lane: number) => Effect;

const unaries = <const Name extends string>(shape: Lanes, first: number, names: readonly Name[]): Unaries<Name> =>
  series(first, names, (opcode) => unary(shape, 'v128', simd(opcode)));

const binaries = <const Name extends string>(shape: Lanes, first: number, names: readonly Name[]): Binaries<Name> =>
  series(first, names, (opcode) => binary(shape, 'v128', simd(opcode)));

const shifts = (first: number): Record<'shl' | 'shrS' | 'shrU', Shift> =>
  series(first, ['shl', 'shrS', 'shrU'], (opcode): Shift => {
    return (value, count) => ({ type: 'v128', code: [value.code, codeOf(SHAPES.i32, count), simd(opcode)] });
  });

const tests = (first: number): Record<'allTrue' | 'bitmask', Unary<'v128', 'i32'>> =>
  series(first, ['allTrue', 'bitmask'], (opcode) => unary(SHAPES.i32x4, 'i32', simd(opcode)));

function extract<Type extends ValueType>(type: Type, opcode: number): Extract<Type> {
  return (value, lane) => ({ type, code: [value.code, simd(opcode), lane] });
}

function replace<Type extends ValueType>(shape: Shape<Type>, opcode: number): Replace<Type> {
  return (value, lane, by) => ({ type: 'v128', code: [value.code, codeOf(shape, by), simd(opcode), lane] });
}

/** Lanes are numbered through `low` and on through `high`. */
function shuffle(laneBytes: number): (low: V128, high: V128, lanes: readonly number[]) => V128 {
  return (low, high, lanes) => {
    const bytes = lanes.map((lane) => Array.from({ length: laneBytes }, (_, byte) => lane * laneBytes + byte));
    return { type: 'v128', code: [low.code, high.code, simd(0x0d), bytes] };
  };
}

function laneAccess<Type>(type: Type, opcode: number): (...operands: Parameters<LoadLane>) => Tagged<Type> {
  return (address, offset, value, lane) => ({
    type,
    code: [codeOf(SHAPES.i32, address), value.code, simd(opcode), 0, unsigned(offset), lane],
  });
}
type Tagged<Type> = { readonly type: Type; readonly code: Effect['code'] };

const INTEGER_COMPARISONS = ['eq', 'ne', 'ltS', 'ltU', 'gtS', 'gtU', 'leS', 'leU', 'geS', 'geU'] as const;
const FLOAT_COMPARISONS = ['eq', 'ne', 'lt', 'gt', 'le', 'ge'] as const;
/** `pmin` and `pmax` are one machine instruction, and give their first operand when either is NaN. */
const FLOAT_BINARY = ['add', 'sub', 'mul', 'div', 'min', 'max', 'pmin', 'pmax'] as const;
const SATURATING = ['add', 'addSatS', 'addSatU', 'sub', 'subSatS', 'subSatU'] as const;
const EXTREMES = ['minS', 'minU', 'maxS', 'maxU'] as const;
const EXTENSIONS = ['extendLowS', 'extendHighS', 'extendLowU', 'extendHighU'] as const;
const WIDE_PRODUCTS = ['extmulLowS', 'extmulHighS', 'extmulLowU', 'extmulHighU'] as const;
const WIDENING_LOADS = ['load8x8S', 'load8x8U', 'load16x4S', 'load16x4U', 'load32x2S', 'load32x2U'] as const;
const SPLAT_LOADS = ['load8Splat', 'load16Splat', 'load32Splat', 'load64Splat'] as const;

/** Numbers here are 32-bit lanes. */
export const v128 = {
  zero: SHAPES.i32x4.constant(0),
  ones: SHAPES.i32x4.constant(-1),
  /** Picks a whole vector by a scalar condition. */
  select: selector(SHAPES.i32x4),
  ...unaries(SHAPES.i32x4, 0x4d, ['not']),
  /** `andnot(a, b)` is `a & ~b`. */
  ...binaries(SHAPES.i32x4, 0x4e, ['and', 'andnot', 'or', 'xor']),
  bitselect: (yes: Operand<'v128'>, no: Operand<'v128'>, mask: Operand<'v128'>): V128 => ({
    type: 'v128',
    code: [[yes, no, mask].map((operand) => codeOf(SHAPES.i32x4, operand)), simd(0x52)],
  }),
  anyTrue: unary(SHAPES.i32x4, 'i32', simd(0x53)),
  ...series(0x00, ['load', ...WIDENING_LOADS, ...SPLAT_LOADS], (opcode) => load('v128', simd(opcode))),
  ...series(0x5c, ['load32Zero', 'load64Zero'], (opcode) => load('v128', simd(opcode))),
  store: store(SHAPES.i32x4, simd(0x0b)),
  ...series(0x54, ['load8Lane', 'load16Lane', 'load32Lane', 'load64Lane'], (opcode): LoadLane =>
    laneAccess('v128' as const, opcode),
  ),
  ...series(0x58, ['store8Lane', 'store16Lane', 'store32Lane', 'store64Lane'], (opcode): StoreLane =>
    laneAccess('effect' as const, opcode),
  ),
};

export const i8x16 = {
  const: SHAPES.i8x16.constant,
  lanes: (...values: number[]): V128 => vectorConstant(Int8Array.from(values)),
  splat: unary(SHAPES.i32, 'v128', simd(0x0f)),
  shuffle: shuffle(1),
  extractLaneU: extract('i32', 0x16),
  ...binaries(SHAPES.i8x16, 0x0e, ['swizzle']),
  ...binaries(SHAPES.i8x16, 0x23, INTEGER_COMPARISONS),
  ...unaries(SHAPES.i8x16, 0x60, ['abs', 'neg', 'popcnt']),
  ...tests(0x63),
  ...binaries(SHAPES.i16x8, 0x65, ['narrowS', 'narrowU']),
  ...shifts(0x6b),
  ...binaries(SHAPES.i8x16, 0x6e, [...SATURATING, '', '', ...EXTREMES, '', 'avgrU']),
};

export const i16x8 = {
  const: SHAPES.i16x8.constant,
  lanes: (...values: number[]): V128 => vectorConstant(Int16Array.from(values)),
  splat: unary(SHAPES.i32, 'v128', simd(0x10)),
  shuffle: shuffle(2),
  extractLaneS: extract('i32', 0x18),
  extractLaneU: extract('i32', 0x19),
  ...binaries(SHAPES.i16x8, 0x2d, INTEGER_COMPARISONS),
  ...unaries(SHAPES.i8x16, 0x7c, ['extaddPairwiseS', 'extaddPairwiseU']),
  ...unaries(SHAPES.i16x8, 0x80, ['abs', 'neg']),
  ...binaries(SHAPES.i16x8, 0x82, ['q15mulrSatS']),
  ...tests(0x83),
  ...binaries(SHAPES.i32x4, 0x85, ['narrowS', 'narrowU']),
  ...unaries(SHAPES.i8x16, 0x87, EXTENSIONS),
  ...shifts(0x8b),
  ...binaries(SHAPES.i16x8, 0x8e, [...SATURATING, '', 'mul', ...EXTREMES, '', 'avgrU']),
  ...binaries(SHAPES.i8x16, 0x9c, WIDE_PRODUCTS),
};

export const i32x4 = {
  const: SHAPES.i32x4.constant,
  lanes: (...values: number[]): V128 => vectorConstant(Int32Array.from(values)),
  splat: unary(SHAPES.i32, 'v128', simd(0x11)),
  shuffle: shuffle(4),
  extractLane: extract('i32', 0x1b),
  replaceLane: replace(SHAPES.i32, 0x1c),
  ...binaries(SHAPES.i32x4, 0x37, INTEGER_COMPARISONS),
  ...unaries(SHAPES.i16x8, 0x7e, ['extaddPairwiseS', 'extaddPairwiseU']),
  ...unaries(SHAPES.i32x4, 0xa0, ['abs', 'neg']),
  ...tests(0xa3),
  ...unaries(SHAPES.i16x8, 0xa7, EXTENSIONS),
  ...shifts(0xab),
  ...binaries(SHAPES.i32x4, 0xae, ['add', '', '', 'sub', '', '', '', 'mul', ...EXTREMES]),
  ...binaries(SHAPES.i16x8, 0xba, ['dot', '', ...WIDE_PRODUCTS]),
  ...unaries(SHAPES.f32x4, 0xf8, ['truncSatF32S', 'truncSatF32U']),
  ...unaries(SHAPES.f64x2, 0xfc, ['truncSatF64S', 'truncSatF64U']),
};

export const i64x2 = {
  splat: unary(SHAPES.i64, 'v128', simd(0x12)),
  shuffle: shuffle(8),
  extractLane: extract('i64', 0x1d),
  ...unaries(SHAPES.i32x4, 0xc7, EXTENSIONS),
  ...shifts(0xcb),
  ...binaries(SHAPES.i32x4, 0xdc, WIDE_PRODUCTS),
};

export const f32x4 = {
  const: SHAPES.f32x4.constant,
  lanes: (...values: number[]): V128 => vectorConstant(Float32Array.from(values)),
  splat: unary(SHAPES.f32, 'v128', simd(0x13)),
  extractLane: extract('f32', 0x1f),
  replaceLane: replace(SHAPES.f32, 0x20),
  ...binaries(SHAPES.f32x4, 0x41, FLOAT_COMPARISONS),
  ...unaries(SHAPES.f64x2, 0x5e, ['demoteF64']),
  ...unaries(SHAPES.f32x4, 0x67, ['ceil', 'floor', 'trunc', 'nearest']),
  ...unaries(SHAPES.f32x4, 0xe0, ['abs', 'neg', '', 'sqrt']),
  ...binaries(SHAPES.f32x4, 0xe4, FLOAT_BINARY),
  ...unaries(SHAPES.i32x4, 0xfa, ['convertI32S', 'convertI32U']),
};

export const f64x2 = {
  const: SHAPES.f64x2.constant,
  lanes: (...values: number[]): V128 => vectorConstant(Float64Array.from(values)),
  splat: unary(SHAPES.f64, 'v128', simd(0x14)),
  extractLane: extract('f64', 0x21),
  ...binaries(SHAPES.f64x2, 0x47, FLOAT_COMPARISONS),
  ...unaries(SHAPES.f32x4, 0x5f, ['promoteLowF32']),
  ...unaries(SHAPES.f64x2, 0x74, ['ceil', 'floor']),
  ...unaries(SHAPES.f64x2, 0xec, ['abs', 'neg', '', 'sqrt']),
  ...binaries(SHAPES.f64x2, 0xf0, FLOAT_BINARY),
  ...unaries(SHAPES.i32x4, 0xfe, ['convertLowI32S', 'convertLowI32U']),
};
