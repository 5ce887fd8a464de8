/** The scalar instructions. They mean what WebAssembly's of the same names do. */
import { binary, expressionOf, load, named, node, operation, type Shape, SHAPES, store, unary } from './instructions';
import type { Effect, Expression, I32, Operand, ValueType } from './ir';

type Select<Type extends ValueType> = (condition: I32, yes: Operand<Type>, no: Operand<Type>) => Expression<Type>;

/** Both operands are evaluated, before the condition. */
export function selector<Type extends ValueType>(shape: Shape<Type>): Select<Type> {
  const select = operation(`${shape.name}.select`, shape.type, shape.type, 'i32');
  return (condition, yes, no) =>
    node(shape.type, select, [expressionOf(shape, yes), expressionOf(shape, no), condition]);
}

const select32 = selector(SHAPES.i32);
const binary32 = binary(SHAPES.i32, 'i32');
const compare32 = named('i32', ['eq', 'ne', 'ltS', 'ltU', 'gtS', 'gtU', 'leS', 'leU', 'geS', 'geU'], binary32);
const expression32 = (operand: Operand<'i32'>): I32 => expressionOf(SHAPES.i32, operand);
const PER_BLOCK = operation('i32.perBlock');
const OF_BLOCK = operation('i32.ofBlock', 'i32');

export const i32 = {
  const: SHAPES.i32.constant,
  of: expression32,
  /** A value for each block, from as many that do not differ between blocks. */
  perBlock: (values: readonly Operand<'i32'>[]): I32 =>
    values.length === 1
      ? expression32(values[0])
      : node('i32', PER_BLOCK, values.map(expression32), 0, [], values.length),
  /** What one block has, for all of them. */
  ofBlock: (value: I32, block: number): I32 =>
    value.blocks === 1 ? value : node('i32', OF_BLOCK, [value], block, [], 1),
  select: select32,
  ...compare32,
  ...named('i32', ['eqz', 'ctz', 'popcnt'], unary(SHAPES.i32, 'i32')),
  ...named('i32', ['add', 'sub', 'mul', 'divS', 'divU', 'remS', 'remU'], binary32),
  ...named('i32', ['and', 'or', 'xor', 'shl', 'shrS', 'shrU'], binary32),
  // These four evaluate each operand twice.
  minS: (a: Operand<'i32'>, b: Operand<'i32'>): I32 => select32(compare32.ltS(a, b), a, b),
  maxS: (a: Operand<'i32'>, b: Operand<'i32'>): I32 => select32(compare32.gtS(a, b), a, b),
  minU: (a: Operand<'i32'>, b: Operand<'i32'>): I32 => select32(compare32.ltU(a, b), a, b),
  maxU: (a: Operand<'i32'>, b: Operand<'i32'>): I32 => select32(compare32.gtU(a, b), a, b),
  ...named('i32', ['wrapI64'], unary(SHAPES.i64, 'i32')),
  ...named('i32', ['load', 'load8U', 'load16U'], load('i32')),
  ...named('i32', ['store', 'store16'], store(SHAPES.i32)),
};

export const i64 = {
  select: selector(SHAPES.i64),
  ...named('i64', ['ltU'], binary(SHAPES.i64, 'i32')),
  ...named('i64', ['add', 'mul', 'divU', 'remU'], binary(SHAPES.i64, 'i64')),
  ...named('i64', ['extendI32U'], unary(SHAPES.i32, 'i64')),
  ...named('i64', ['load'], load('i64')),
  ...named('i64', ['store'], store(SHAPES.i64)),
};

export const f32 = {
  const: SHAPES.f32.constant,
  select: selector(SHAPES.f32),
  ...named('f32', ['gt', 'ge'], binary(SHAPES.f32, 'i32')),
  ...named('f32', ['abs', 'neg'], unary(SHAPES.f32, 'f32')),
  ...named('f32', ['add', 'sub', 'mul', 'div', 'max'], binary(SHAPES.f32, 'f32')),
  ...named('f32', ['convertI32S'], unary(SHAPES.i32, 'f32')),
  ...named('f32', ['load'], load('f32')),
};

export const f64 = {
  select: selector(SHAPES.f64),
  ...named('f64', ['eq', 'ge'], binary(SHAPES.f64, 'i32')),
  ...named('f64', ['add', 'sub', 'mul', 'div', 'copysign'], binary(SHAPES.f64, 'f64')),
  ...named('f64', ['convertI32S'], unary(SHAPES.i32, 'f64')),
};

type Modify<Type extends ValueType> = (
  address: Operand<'i32'>,
  offset: number,
  ...operands: Operand<Type>[]
) => Expression<Type>;

function modify<Type extends ValueType>(shape: Shape<Type>, count: number): (name: string) => Modify<Type> {
  return (name) => {
    const made = operation(name, 'i32', ...Array<Type>(count).fill(shape.type));
    return (address, offset, ...operands) =>
      node(shape.type, made, [expression32(address), ...operands.map((each) => expressionOf(shape, each))], offset);
  };
}

/** Addresses must be aligned. Each modification gives the old value; `compareExchange` takes expected, then new. */
export const atomic = {
  ...named('atomic', ['load'], load('i32')),
  ...named('atomic', ['add', 'exchange'], modify(SHAPES.i32, 1)),
  ...named('atomic', ['add64'], modify(SHAPES.i64, 1)),
  ...named('atomic', ['compareExchange'], modify(SHAPES.i32, 2)),
  fence: node('effect', operation('atomic.fence'), []) as Effect,
};

type Bulk = (to: Operand<'i32'>, source: Operand<'i32'>, bytes: Operand<'i32'>) => Effect;

/** Fast for kilobytes, slow for a few bytes. The source of `copy` is an address, and that of `fill` a byte. */
export const memory = named('memory', ['copy', 'fill'], (name): Bulk => {
  const made = operation(name, 'i32', 'i32', 'i32');
  return (...operands) => node('effect', made, operands.map(expression32));
});
