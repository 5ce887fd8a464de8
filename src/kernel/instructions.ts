/** Makes the functions that build each instruction's node. */
import type { Effect, Expression, Node, Operand, Operation, V128, ValueType } from './ir';

const NONE: readonly never[] = [];

/** It has as many blocks as its widest operand. */
export function node<Type extends ValueType | 'effect'>(
  type: Type,
  operation: Operation,
  operands: readonly Expression[],
  immediate = 0,
  list: ArrayLike<number> = NONE,
  blocks = widestOf(operands),
): Node<Type> {
  return { type, operation, operands, immediate, list, blocks };
}

export function widestOf(operands: readonly Expression[]): number {
  let blocks = 1;
  for (let index = 0; index < operands.length; index++) blocks = Math.max(blocks, operands[index].blocks);
  return blocks;
}

export const operation = (name: string, ...operands: ValueType[]): Operation => ({ name, operands });

/** How an instruction reads its operands. */
export interface Shape<Type extends ValueType> {
  readonly name: string;
  readonly type: Type;
  constant(value: number): Expression<Type>;
}

const VECTOR_CONSTANT = operation('v128.const');

export function vectorConstant(lanes: ArrayBufferView): V128 {
  const words = new Int32Array(lanes.buffer);
  return node('v128', VECTOR_CONSTANT, NONE, 0, words, words.length / 4);
}

function scalarShape<Type extends ValueType>(type: Type): Shape<Type> {
  const constant = operation(`${type}.const`);
  return { name: type, type, constant: (value) => node(type, constant, NONE, type === 'i32' ? value | 0 : value) };
}

type LaneArray = new (length: number) => { fill(value: number): ArrayBufferView };

const laneShape = (name: string, Lanes: LaneArray, count: number): Shape<'v128'> => ({
  name,
  type: 'v128',
  constant: (value) => vectorConstant(new Lanes(count).fill(value)),
});

export const SHAPES = {
  i32: scalarShape('i32'),
  i64: scalarShape('i64'),
  f32: scalarShape('f32'),
  f64: scalarShape('f64'),
  v128: laneShape('v128', Int32Array, 4),
  i8x16: laneShape('i8x16', Int8Array, 16),
  i16x8: laneShape('i16x8', Int16Array, 8),
  i32x4: laneShape('i32x4', Int32Array, 4),
  f32x4: laneShape('f32x4', Float32Array, 4),
  f64x2: laneShape('f64x2', Float64Array, 2),
};

export function expressionOf<Type extends ValueType>(shape: Shape<Type>, operand: Operand<Type>): Expression<Type> {
  return typeof operand === 'number' ? shape.constant(operand) : operand;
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
): (name: string) => Unary<From, To> {
  return (name) => {
    const made = operation(name, shape.type);
    return (operand) => node(type, made, [expressionOf(shape, operand)]);
  };
}

export function binary<From extends ValueType, To extends ValueType>(
  shape: Shape<From>,
  type: To,
): (name: string) => Binary<From, To> {
  return (name) => {
    const made = operation(name, shape.type, shape.type);
    return (left, right) => node(type, made, [expressionOf(shape, left), expressionOf(shape, right)]);
  };
}

export function load<To extends ValueType>(type: To): (name: string) => Load<To> {
  return (name) => {
    const made = operation(name, 'i32');
    return (address, offset = 0) => node(type, made, [expressionOf(SHAPES.i32, address)], offset);
  };
}

export function store<From extends ValueType>(shape: Shape<From>): (name: string) => Store<From> {
  return (name) => {
    const made = operation(name, 'i32', shape.type);
    return (address, offset, value) =>
      node('effect', made, [expressionOf(SHAPES.i32, address), expressionOf(shape, value)], offset);
  };
}

/** Builds a group's instructions that are alike but for their names. */
export function named<const Name extends string, Instruction>(
  group: string,
  names: readonly Name[],
  build: (name: string) => Instruction,
): Record<Name, Instruction> {
  const instructions = {} as Record<Name, Instruction>;
  for (const name of names) instructions[name] = build(`${group}.${name}`);
  return instructions;
}
