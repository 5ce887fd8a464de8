import { type Code, rawBytes, signed, unsigned } from './encoding';

export type ValueType = 'i32' | 'i64' | 'f32' | 'f64' | 'v128';

export const TYPE_CODES: Record<ValueType, number> = { i32: 0x7f, i64: 0x7e, f32: 0x7d, f64: 0x7c, v128: 0x7b };

/** An expression. It is evaluated where it is used, each time it is used: `FunctionBuilder.let` evaluates it once. */
export interface Expression<Type extends ValueType = ValueType> {
  readonly type: Type;
  readonly code: Code;
}

export type I32 = Expression<'i32'>;
export type I64 = Expression<'i64'>;
export type F32 = Expression<'f32'>;
export type F64 = Expression<'f64'>;
export type V128 = Expression<'v128'>;

/** A number stands for a constant of the instruction's own type, in every lane. */
export type Operand<Type extends ValueType> = Expression<Type> | number;

/** Code that leaves nothing on the stack, for `FunctionBuilder.do`. */
export interface Effect {
  readonly type: 'effect';
  readonly code: Code;
}

/** How an instruction reads its operands. */
export interface Shape<Type extends ValueType> {
  readonly type: Type;
  constant(value: number): Expression<Type>;
}

export const simd = (opcode: number): Code => [0xfd, unsigned(opcode)];

export const vectorConstant = (lanes: ArrayBufferView): V128 => ({ type: 'v128', code: [simd(0x0c), rawBytes(lanes)] });

const scalarShape = <Type extends ValueType>(type: Type, encode: (value: number) => Code): Shape<Type> => ({
  type,
  constant: (value) => ({ type, code: encode(value) }),
});

const laneShape = (Lanes: new (bytes: ArrayBuffer) => { fill(value: number): ArrayBufferView }): Shape<'v128'> => ({
  type: 'v128',
  constant: (value) => vectorConstant(new Lanes(new ArrayBuffer(16)).fill(value)),
});

export const SHAPES = {
  i32: scalarShape('i32', (value) => [0x41, signed(value | 0)]),
  i64: scalarShape('i64', (value) => [0x42, signed(value)]),
  f32: scalarShape('f32', (value) => [0x43, rawBytes(Float32Array.of(value))]),
  f64: scalarShape('f64', (value) => [0x44, rawBytes(Float64Array.of(value))]),
  i8x16: laneShape(Int8Array),
  i16x8: laneShape(Int16Array),
  i32x4: laneShape(Int32Array),
  f32x4: laneShape(Float32Array),
  f64x2: laneShape(Float64Array),
};

export function codeOf<Type extends ValueType>(shape: Shape<Type>, operand: Operand<Type>): Code {
  return (typeof operand === 'number' ? shape.constant(operand) : operand).code;
}

export type Unary<From extends ValueType, To extends ValueType> = (operand: Operand<From>) => Expression<To>;
export type Binary<From extends ValueType, To extends ValueType> = (
  left: Operand<From>,
  right: Operand<From>,
) => Expression<To>;
export type Load<To extends ValueType> = (address: Operand<'i32'>, offset?: number) => Expression<To>;
export type Store<From extends ValueType> = (address: Operand<'i32'>, offset: number, value: Operand<From>) => Effect;

export function unary<From extends ValueType, To extends ValueType>(
  shape: Shape<From>,
  type: To,
  opcode: Code,
): Unary<From, To> {
  return (operand) => ({ type, code: [codeOf(shape, operand), opcode] });
}

export function binary<From extends ValueType, To extends ValueType>(
  shape: Shape<From>,
  type: To,
  opcode: Code,
): Binary<From, To> {
  return (left, right) => ({ type, code: [codeOf(shape, left), codeOf(shape, right), opcode] });
}

/** `alignment` is a power of two's exponent; only atomics need theirs. */
export function load<To extends ValueType>(type: To, opcode: Code, alignment = 0): Load<To> {
  return (address, offset = 0) => ({ type, code: [codeOf(SHAPES.i32, address), opcode, alignment, unsigned(offset)] });
}

export function store<From extends ValueType>(shape: Shape<From>, opcode: Code, alignment = 0): Store<From> {
  return (address, offset, value) => ({
    type: 'effect',
    code: [codeOf(SHAPES.i32, address), codeOf(shape, value), opcode, alignment, unsigned(offset)],
  });
}

/** Builds instructions whose opcodes follow one another. An empty name skips an opcode. */
export function series<const Name extends string, Instruction>(
  first: number,
  names: readonly Name[],
  build: (opcode: number) => Instruction,
): Record<Exclude<Name, ''>, Instruction> {
  const entries = names.map((name, index) => [name, build(first + index)]).filter(([name]) => name !== '');
  return Object.fromEntries(entries);
}
