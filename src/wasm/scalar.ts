/** WebAssembly's scalar instructions, under their own names in camel case. */
import { unsigned } from './encoding';
import {
  binary,
  codeOf,
  type Effect,
  type Expression,
  type I32,
  load,
  type Operand,
  series,
  type Shape,
  SHAPES,
  store,
  unary,
  type ValueType,
} from './values';

const INTEGER_COMPARISONS = ['eq', 'ne', 'ltS', 'ltU', 'gtS', 'gtU', 'leS', 'leU', 'geS', 'geU'] as const;
const INTEGER_UNARY = ['clz', 'ctz', 'popcnt'] as const;
const INTEGER_ARITHMETIC = ['add', 'sub', 'mul', 'divS', 'divU', 'remS', 'remU'] as const;
const INTEGER_BINARY = [...INTEGER_ARITHMETIC, 'and', 'or', 'xor', 'shl', 'shrS', 'shrU', 'rotl', 'rotr'] as const;
const FLOAT_COMPARISONS = ['eq', 'ne', 'lt', 'gt', 'le', 'ge'] as const;
const FLOAT_UNARY = ['abs', 'neg', 'ceil', 'floor', 'trunc', 'nearest', 'sqrt'] as const;
const FLOAT_BINARY = ['add', 'sub', 'mul', 'div', 'min', 'max', 'copysign'] as const;

type Select<Type extends ValueType> = (condition: I32, yes: Operand<Type>, no: Operand<Type>) => Expression<Type>;

/** Both operands are evaluated, before the condition. */
export function selector<Type extends ValueType>(shape: Shape<Type>): Select<Type> {
  return (condition, yes, no) => ({
    type: shape.type,
    code: [codeOf(shape, yes), codeOf(shape, no), condition.code, 0x1b],
  });
}

const select32 = selector(SHAPES.i32);
const compare32 = series(0x46, INTEGER_COMPARISONS, (opcode) => binary(SHAPES.i32, 'i32', opcode));
const expression32 = (operand: Operand<'i32'>): I32 => ({ type: 'i32', code: codeOf(SHAPES.i32, operand) });

export const i32 = {
  const: SHAPES.i32.constant,
  of: expression32,
  select: select32,
  eqz: unary(SHAPES.i32, 'i32', 0x45),
  ...compare32,
  ...series(0x67, INTEGER_UNARY, (opcode) => unary(SHAPES.i32, 'i32', opcode)),
  ...series(0x6a, INTEGER_BINARY, (opcode) => binary(SHAPES.i32, 'i32', opcode)),
  // These four evaluate each operand twice.
  minS: (a: Operand<'i32'>, b: Operand<'i32'>): I32 => select32(compare32.ltS(a, b), a, b),
  maxS: (a: Operand<'i32'>, b: Operand<'i32'>): I32 => select32(compare32.gtS(a, b), a, b),
  minU: (a: Operand<'i32'>, b: Operand<'i32'>): I32 => select32(compare32.ltU(a, b), a, b),
  maxU: (a: Operand<'i32'>, b: Operand<'i32'>): I32 => select32(compare32.gtU(a, b), a, b),
  wrapI64: unary(SHAPES.i64, 'i32', 0xa7),
  ...series(0, ['truncSatF32S', 'truncSatF32U'], (opcode) => unary(SHAPES.f32, 'i32', [0xfc, opcode])),
  ...series(2, ['truncSatF64S', 'truncSatF64U'], (opcode) => unary(SHAPES.f64, 'i32', [0xfc, opcode])),
  load: load('i32', 0x28),
  ...series(0x2c, ['load8S', 'load8U', 'load16S', 'load16U'], (opcode) => load('i32', opcode)),
  store: store(SHAPES.i32, 0x36),
  store16: store(SHAPES.i32, 0x3b),
};

export const i64 = {
  const: SHAPES.i64.constant,
  select: selector(SHAPES.i64),
  eqz: unary(SHAPES.i64, 'i32', 0x50),
  ...series(0x51, INTEGER_COMPARISONS, (opcode) => binary(SHAPES.i64, 'i32', opcode)),
  ...series(0x79, INTEGER_UNARY, (opcode) => unary(SHAPES.i64, 'i64', opcode)),
  ...series(0x7c, INTEGER_BINARY, (opcode) => binary(SHAPES.i64, 'i64', opcode)),
  ...series(0xac, ['extendI32S', 'extendI32U'], (opcode) => unary(SHAPES.i32, 'i64', opcode)),
  load: load('i64', 0x29),
  store: store(SHAPES.i64, 0x37),
};

export const f32 = {
  const: SHAPES.f32.constant,
  select: selector(SHAPES.f32),
  ...series(0x5b, FLOAT_COMPARISONS, (opcode) => binary(SHAPES.f32, 'i32', opcode)),
  ...series(0x8b, FLOAT_UNARY, (opcode) => unary(SHAPES.f32, 'f32', opcode)),
  ...series(0x92, FLOAT_BINARY, (opcode) => binary(SHAPES.f32, 'f32', opcode)),
  ...series(0xb2, ['convertI32S', 'convertI32U'], (opcode) => unary(SHAPES.i32, 'f32', opcode)),
  demoteF64: unary(SHAPES.f64, 'f32', 0xb6),
  load: load('f32', 0x2a),
  store: store(SHAPES.f32, 0x38),
};

export const f64 = {
  const: SHAPES.f64.constant,
  select: selector(SHAPES.f64),
  ...series(0x61, FLOAT_COMPARISONS, (opcode) => binary(SHAPES.f64, 'i32', opcode)),
  ...series(0x99, FLOAT_UNARY, (opcode) => unary(SHAPES.f64, 'f64', opcode)),
  ...series(0xa0, FLOAT_BINARY, (opcode) => binary(SHAPES.f64, 'f64', opcode)),
  ...series(0xb7, ['convertI32S', 'convertI32U'], (opcode) => unary(SHAPES.i32, 'f64', opcode)),
  load: load('f64', 0x2b),
  store: store(SHAPES.f64, 0x39),
};

type Modify<Type extends ValueType> = (
  address: Operand<'i32'>,
  offset: number,
  ...operands: Operand<Type>[]
) => Expression<Type>;

function modify<Type extends ValueType>(shape: Shape<Type>, opcode: number, alignment: number): Modify<Type> {
  return (address, offset, ...operands) => ({
    type: shape.type,
    code: [
      codeOf(SHAPES.i32, address),
      operands.map((operand) => codeOf(shape, operand)),
      [0xfe, opcode, alignment, unsigned(offset)],
    ],
  });
}

/** Addresses must be aligned. Each modification gives the old value; `compareExchange` takes expected, then new. */
export const atomic = {
  load: load('i32', [0xfe, 0x10], 2),
  store: store(SHAPES.i32, [0xfe, 0x17], 2),
  add: modify(SHAPES.i32, 0x1e, 2),
  add64: modify(SHAPES.i64, 0x1f, 3),
  sub: modify(SHAPES.i32, 0x25, 2),
  and: modify(SHAPES.i32, 0x2c, 2),
  or: modify(SHAPES.i32, 0x33, 2),
  xor: modify(SHAPES.i32, 0x3a, 2),
  exchange: modify(SHAPES.i32, 0x41, 2),
  compareExchange: modify(SHAPES.i32, 0x48, 2),
  fence: { type: 'effect', code: [0xfe, 0x03, 0] } as Effect,
};

const bulk = (operands: Operand<'i32'>[], opcode: number[]): Effect => ({
  type: 'effect',
  code: [operands.map((operand) => codeOf(SHAPES.i32, operand)), opcode],
});

/** Each is a call out of generated code: fast for kilobytes, slow for a few bytes. */
export const memory = {
  copy: (to: Operand<'i32'>, from: Operand<'i32'>, bytes: Operand<'i32'>): Effect =>
    bulk([to, from, bytes], [0xfc, 0x0a, 0, 0]),
  fill: (to: Operand<'i32'>, byte: Operand<'i32'>, bytes: Operand<'i32'>): Effect =>
    bulk([to, byte, bytes], [0xfc, 0x0b, 0]),
};
