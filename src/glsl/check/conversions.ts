/** Implicit conversions. */
import { GPU_SHADER_5, type Language } from '../language';
import { fail } from '../source';
import type { Expression } from '../tree';
import { identicalType, numericType, type NumericType, type ScalarKind, type Type } from '../types';

export function scalarConverts(language: Language, from: ScalarKind, to: ScalarKind): boolean {
  if (language.es || language.version < 120) return false;
  if (to === 'float') return from === 'int' || from === 'uint';
  return from === 'int' && to === 'uint' && language.has(GPU_SHADER_5);
}

/** Whether a value of one type can stand where a different type is needed. */
export function converts(language: Language, from: Type, to: Type): boolean {
  if (from.kind !== 'numeric' || to.kind !== 'numeric') return false;
  return from.rows === to.rows && from.columns === to.columns && scalarConverts(language, from.scalar, to.scalar);
}

/** For a conversion that is known to be legal. */
export function converted(expression: Expression, type: Type): Expression {
  if (type.kind !== 'numeric' || expression.type === type) return expression;
  return { kind: 'construct', type, traits: expression.traits, at: expression.at, args: [expression] };
}

/** `what` is the subject of "… must be 'vec3'". */
export function convertTo(language: Language, expression: Expression, type: Type, what: string): Expression {
  if (identicalType(expression.type, type)) return expression;
  if (converts(language, expression.type, type)) return converted(expression, type);
  return fail(expression.at, `${what} must be '${type.name}', not '${expression.type.name}'`);
}

/** Gives two numeric operands the same kind of scalar, where a conversion allows it. */
export function unify(language: Language, left: Expression, right: Expression): [Expression, Expression] {
  const a = left.type;
  const b = right.type;
  if (a.kind === 'numeric' && b.kind === 'numeric' && a.scalar !== b.scalar) {
    if (scalarConverts(language, a.scalar, b.scalar)) return [converted(left, withScalar(a, b.scalar)), right];
    if (scalarConverts(language, b.scalar, a.scalar)) return [left, converted(right, withScalar(b, a.scalar))];
  }
  return [left, right];
}

function withScalar(type: NumericType, scalar: ScalarKind): NumericType {
  return numericType(scalar, type.rows, type.columns);
}
