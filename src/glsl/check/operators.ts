/** The types that operators take and give. */
import { GLSL_120, GLSL_130, type Language } from '../language';
import type { ArithmeticOperator, BinaryOperator, LogicalOperator, UnaryOperator } from '../parse/operators';
import { fail } from '../source';
import type { Expression } from '../tree';
import { Holds, holds } from '../type-traits';
import { BOOL, identicalType, numericType, type NumericType, type Type } from '../types';
import { unify } from './conversions';

export const isNumber = (type: Type): type is NumericType => type.kind === 'numeric' && type.scalar !== 'bool';
const isInteger = (type: Type): type is NumericType => isNumber(type) && type.scalar !== 'float';

function productType(a: NumericType, b: NumericType): NumericType | null {
  if (a.columns === 1) return a.rows === b.rows ? numericType('float', b.columns) : null;
  return a.columns === b.rows ? numericType('float', a.rows, b.columns) : null;
}

function arithmeticType(operator: ArithmeticOperator, a: Type, b: Type): Type | null {
  if (!isNumber(a) || !isNumber(b)) return null;
  if (operator === '<<' || operator === '>>') {
    return isInteger(a) && isInteger(b) && (b.rows === 1 || b.rows === a.rows) ? a : null;
  }
  if (a.scalar !== b.scalar || (a.scalar === 'float' && !'+-*/'.includes(operator))) return null;
  if (a.components === 1) return b;
  if (b.components === 1) return a;
  if (operator === '*' && (a.columns > 1 || b.columns > 1)) return productType(a, b);
  return a === b ? a : null;
}

/** For the operators that take whole structures and arrays: `=`, `==`, `!=` and `?:`. */
export function checkCopyable(language: Language, type: Type, at: number, operator: string): void {
  if (type.kind === 'numeric') return;
  const parts = holds(type);
  if (parts & (Holds.opaque | Holds.void)) fail(at, `'${operator}' cannot be applied to '${type.name}'`);
  if (type.kind === 'array' || (language.es && parts & Holds.array)) {
    language.require(GLSL_120, at, `'${operator}' on arrays`);
  }
}

function resultType(
  language: Language,
  operator: BinaryOperator | LogicalOperator,
  a: Type,
  b: Type,
  at: number,
): Type | null {
  switch (operator) {
    case '&&':
    case '||':
    case '^^':
      return a === BOOL && b === BOOL ? BOOL : null;
    case '==':
    case '!=':
      checkCopyable(language, a, at, operator);
      return identicalType(a, b) ? BOOL : null;
    case '<':
    case '>':
    case '<=':
    case '>=':
      return a === b && isNumber(a) && a.components === 1 ? BOOL : null;
    case '+':
    case '-':
    case '*':
    case '/':
      return arithmeticType(operator, a, b);
    default:
      language.require(GLSL_130, at, `'${operator}'`);
      return arithmeticType(operator, a, b);
  }
}

export function binary(
  language: Language,
  operator: BinaryOperator | LogicalOperator,
  first: Expression,
  second: Expression,
  at: number,
): Extract<Expression, { kind: 'binary' | 'logical' }> {
  const [left, right] = operator === '<<' || operator === '>>' ? [first, second] : unify(language, first, second);
  const type = resultType(language, operator, left.type, right.type, at);
  if (!type) fail(at, `'${operator}' cannot be applied to '${first.type.name}' and '${second.type.name}'`);
  const traits = left.traits | right.traits;
  if (operator === '&&' || operator === '||') return { kind: 'logical', type, traits, at, operator, left, right };
  return { kind: 'binary', type, traits, at, operator, left, right };
}

export function unary(language: Language, operator: UnaryOperator, operand: Expression, at: number): Expression {
  const { type, traits } = operand;
  if (operator === '~') language.require(GLSL_130, at, "'~'");
  const fits = operator === '!' ? type === BOOL : operator === '~' ? isInteger(type) : isNumber(type);
  if (!fits) fail(at, `'${operator}' cannot be applied to '${type.name}'`);
  if (operator === '+') return { kind: 'construct', type, traits, at, args: [operand] };
  return { kind: 'unary', type, traits, at, operator, operand };
}
