/** GLSL's operators on flat lists of scalars. */
import { Builder } from './ir/builder';
import { type Operator, OPERATORS, type ScalarType, type Value } from './ir/ir';
import type { ArithmeticOperator, BinaryOperator } from './parse/operators';
import type { NumberClass } from './program-code';
import { LinkError } from './shader';
import { SHADER_LIMITS } from './shader-limits';
import type { NumericType, ScalarKind, Type } from './types';

/** A value of any type, in flat order. */
export type Scalars = readonly Value[];

export const irType = (scalar: ScalarKind): ScalarType => (scalar === 'uint' ? 'int' : scalar);

/** The type of each scalar, in flat order. */
export function scalarTypes(type: Type, out: ScalarType[] = []): ScalarType[] {
  if (type.kind === 'numeric') for (let i = 0; i < type.components; i++) out.push(irType(type.scalar));
  else if (type.kind === 'array') for (let i = 0; i < type.length; i++) scalarTypes(type.element, out);
  else if (type.kind === 'struct') for (const member of type.members) scalarTypes(member.type, out);
  return out;
}

/** A scalar stands for each component of a longer operand. */
export const componentOf = (operand: Scalars, index: number): Value => operand[operand.length === 1 ? 0 : index];

const ARITHMETIC: Record<ArithmeticOperator, Partial<Record<ScalarKind, Operator>>> = {
  '+': { float: 'fadd', int: 'iadd', uint: 'iadd' },
  '-': { float: 'fsub', int: 'isub', uint: 'isub' },
  '*': { float: 'fmul', int: 'imul', uint: 'imul' },
  '/': { float: 'fdiv', int: 'sdiv', uint: 'udiv' },
  '%': { int: 'srem', uint: 'urem' },
  '<<': { int: 'shl', uint: 'shl' },
  '>>': { int: 'sshr', uint: 'ushr' },
  '&': { int: 'iand', uint: 'iand' },
  '|': { int: 'ior', uint: 'ior' },
  '^': { int: 'ixor', uint: 'ixor' },
};
const LESS: Record<NumberClass, Operator> = { float: 'flt', int: 'slt', uint: 'ult' };
const LESS_OR_EQUAL: Record<NumberClass, Operator> = { float: 'fle', int: 'sle', uint: 'ule' };
const NOT_EQUAL: Record<ScalarType, Operator> = { float: 'fne', int: 'ine', bool: 'xor' };

export class Emitter {
  readonly builder = new Builder();
  private scalars = 0;

  /** Like the builder's, but a number stands for a constant of the type that the operator wants. */
  op(operator: Operator, ...operands: (Value | number)[]): Value {
    const { builder } = this;
    for (let i = 0; i < operands.length; i++) {
      const operand = operands[i];
      if (typeof operand !== 'number') continue;
      operands[i] = OPERATORS[operator][i + 1] === 'float' ? builder.float(operand) : builder.int(operand);
    }
    return builder.op(operator, ...(operands as Value[]));
  }

  /** Counts work that need not leave any node behind, such as copying an array. */
  spend(scalars: number): void {
    this.scalars += scalars;
    if (Math.max(this.scalars, 4 * this.builder.size) > SHADER_LIMITS.inlinedScalars) {
      throw new LinkError(
        `the shader computes or copies more scalars than the limit of ${SHADER_LIMITS.inlinedScalars}`,
      );
    }
  }

  constants(type: Type, bits: readonly number[]): Scalars {
    const { builder } = this;
    if (type.kind === 'numeric') return bits.map((each) => builder.constant(irType(type.scalar), each));
    return scalarTypes(type).map((scalar, i) => builder.constant(scalar, bits[i]));
  }

  zeros(type: Type): Scalars {
    return scalarTypes(type).map((scalar) => this.builder.zero(scalar));
  }

  convert(value: Value, from: ScalarKind, to: ScalarKind): Value {
    if (irType(from) === irType(to)) return value;
    if (to === 'bool') return this.op(NOT_EQUAL[value.type], value, 0);
    if (from === 'bool') return this.op(to === 'float' ? 'fselect' : 'iselect', value, 1, 0);
    if (to === 'float') return this.op(from === 'int' ? 'signedToFloat' : 'unsignedToFloat', value);
    return this.op(to === 'int' ? 'floatToSigned' : 'floatToUnsigned', value);
  }

  /** For an implicit conversion, or none. */
  convertAll(values: Scalars, from: Type, to: Type): Scalars {
    if (from === to || from.kind !== 'numeric' || to.kind !== 'numeric') return values;
    return values.map((value) => this.convert(value, from.scalar, to.scalar));
  }

  construct(type: Type, types: readonly Type[], args: readonly Scalars[]): Scalars {
    const values: Value[] = [];
    for (let i = 0; i < args.length; i++) {
      for (const value of this.convertAll(args[i], types[i], type)) values.push(value);
    }
    if (type.kind !== 'numeric') return values;
    const { rows, columns, components } = type;
    const first = types[0] as NumericType;
    if (columns > 1 && (values.length === 1 || first.columns > 1)) {
      const diagonal = values.length === 1 ? values[0] : this.builder.float(1);
      return Array.from({ length: components }, (_, i) => {
        const [column, row] = [Math.floor(i / rows), i % rows];
        if (column < first.columns && row < first.rows) return values[column * first.rows + row];
        return column === row ? diagonal : this.builder.zero('float');
      });
    }
    while (values.length < components) values.push(values[0]);
    values.length = components;
    return values;
  }

  dot(a: Scalars, b: Scalars): Value {
    const { builder } = this;
    let sum = builder.op('fmul', a[0], b[0]);
    for (let i = 1; i < a.length; i++) sum = builder.op('fadd', sum, builder.op('fmul', a[i], b[i]));
    return sum;
  }

  compare(operator: '<' | '>' | '<=' | '>=' | '==' | '!=', scalar: ScalarKind, a: Value, b: Value): Value {
    const { builder } = this;
    if (operator === '!=') return builder.op(NOT_EQUAL[a.type], a, b);
    if (operator === '==') {
      return a.type === 'bool'
        ? builder.op('not', builder.op('xor', a, b))
        : builder.op(a.type === 'int' ? 'ieq' : 'feq', a, b);
    }
    const test = (operator.length === 1 ? LESS : LESS_OR_EQUAL)[scalar as NumberClass];
    return operator[0] === '<' ? builder.op(test, a, b) : builder.op(test, b, a);
  }

  reduce(operator: Operator, values: Scalars): Value {
    return values.reduce((sum, value) => this.builder.op(operator, sum, value));
  }

  binary(operator: BinaryOperator, leftType: Type, a: Scalars, rightType: Type, b: Scalars): Scalars {
    const left = leftType as NumericType;
    const right = rightType as NumericType;
    switch (operator) {
      case '==':
      case '!=':
      case '<':
      case '>':
      case '<=':
      case '>=': {
        const tests = a.map((value, i) => this.compare(operator, left.scalar, value, b[i]));
        return [this.reduce(operator === '==' ? 'and' : 'or', tests)];
      }
      case '^^':
        return [this.builder.op('xor', a[0], b[0])];
    }
    if (operator === '*' && a.length > 1 && b.length > 1 && (left.columns > 1 || right.columns > 1)) {
      return this.matrixProduct(a, left.columns > 1 ? left.rows : 1, b, right.rows);
    }
    const scalarOperator = ARITHMETIC[operator][left.scalar]!;
    return (a.length > 1 ? a : b).map((_, i) => this.builder.op(scalarOperator, componentOf(a, i), componentOf(b, i)));
  }

  /** `a` has `rows` rows, and `b` has `inner`. */
  private matrixProduct(a: Scalars, rows: number, b: Scalars, inner: number): Scalars {
    const product: Value[] = [];
    for (let start = 0; start < b.length; start += inner) {
      const column = b.slice(start, start + inner);
      for (let row = 0; row < rows; row++)
        product.push(
          this.dot(
            column.map((_, k) => a[k * rows + row]),
            column,
          ),
        );
    }
    return product;
  }
}
