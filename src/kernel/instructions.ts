/** Makes the functions that build each instruction's node. */
import { BLOCK_BYTES, BLOCK_LANES, MOST_BLOCKS } from './ir';
import type { Effect, Expression, Node, Offset, Operand, Operation, PointerType, V128, ValueType } from './ir';

const NONE: readonly never[] = [];

/** It has as many blocks as its widest operand. */
export function node<Type extends ValueType | 'effect'>(
  type: Type,
  operation: Operation,
  operands: readonly Expression[],
  immediate = 0,
  list: readonly number[] = NONE,
  blocks = widestOf(operands),
): Node<Type> {
  return { type, operation, operands, immediate, list, blocks };
}

export function widestOf(operands: readonly Expression[]): number {
  let blocks = 1;
  for (let index = 0; index < operands.length; index++)
    if (operands[index].blocks > blocks) blocks = operands[index].blocks;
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

/** Where lanes of any type are read as words. */
const lanesBuffer = new ArrayBuffer(MOST_BLOCKS * BLOCK_BYTES);
const laneWords = new Int32Array(lanesBuffer);

type LaneArray = new (buffer: ArrayBuffer) => Int8Array | Int16Array | Int32Array | Float32Array | Float64Array;

/** Makes constants from a value for each lane of each block. */
export function laneConstants(Lanes: LaneArray): (...values: number[]) => V128 {
  const lanes = new Lanes(lanesBuffer);
  return (...values) => {
    lanes.set(values);
    const words: number[] = [];
    for (let word = 0; 4 * word < values.length * lanes.BYTES_PER_ELEMENT; word++) words.push(laneWords[word]);
    return node('v128', VECTOR_CONSTANT, NONE, 0, words, words.length / BLOCK_LANES);
  };
}

function scalarShape<Type extends ValueType>(type: Type): Shape<Type> {
  const constant = operation(`${type}.const`);
  return {
    name: type,
    type,
    constant: (value) => node(type, constant, NONE, type === 'i32' ? value | 0 : value, NONE, 1),
  };
}

function laneShape(name: string, Lanes: LaneArray, count: number): Shape<'v128'> {
  const lanes = new Lanes(lanesBuffer);
  const constant = (value: number): V128 => {
    lanes.fill(value, 0, count);
    return node('v128', VECTOR_CONSTANT, NONE, 0, [laneWords[0], laneWords[1], laneWords[2], laneWords[3]], 1);
  };
  return { name, type: 'v128', constant };
}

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
export type Load<To extends ValueType> = <Field>(
  address: Operand<PointerType<Field>>,
  offset?: Offset<NoInfer<Field>>,
) => Expression<To>;
export type Store<From extends ValueType> = <Field>(
  address: Operand<PointerType<Field>>,
  offset: Offset<NoInfer<Field>>,
  value: Operand<From>,
) => Effect;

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
    // Most nodes are made here, so it calls no helper.
    return (left, right) => {
      if (typeof left === 'number') left = shape.constant(left);
      if (typeof right === 'number') right = shape.constant(right);
      const blocks = left.blocks > right.blocks ? left.blocks : right.blocks;
      return { type, operation: made, operands: [left, right], immediate: 0, list: NONE, blocks };
    };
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
