/** Constructors and initialiser lists. */
import { DESKTOP_420, GLSL_120, type Language, since } from '../language';
import type { Initializer } from '../parse/syntax';
import { fail } from '../source';
import { type Expression, traitsOf } from '../tree';
import { Holds, holds } from '../type-traits';
import { arrayType, isScalar, type NumericType, partCount, partType, type Type, UNSIZED } from '../types';
import { checkReadable } from './access';
import type { Checker } from './checker';
import { convertTo } from './conversions';
import { checkValue } from './expressions';

const MATRIX_FROM_MATRIX = since(120, 100);

/** Fills in the sizes that `declared` leaves open, from a value's type. */
export function sizedLike(declared: Type, given: Type): Type {
  if (declared.kind !== 'array' || given.kind !== 'array') return declared;
  return arrayType(
    sizedLike(declared.element, given.element),
    declared.length === UNSIZED ? given.length : declared.length,
  );
}

export function construct(checker: Checker, type: Type, args: readonly Expression[], at: number): Expression {
  const { language } = checker;
  if (holds(type) & (Holds.opaque | Holds.void)) fail(at, `'${type.name}' has no constructor`);
  if (args.length === 0) fail(at, `the constructor of '${type.name}' needs arguments`);
  if (type.kind !== 'numeric') {
    if (type.kind === 'array') language.require(GLSL_120, at, 'an array constructor');
    return aggregate(checker, type, args, at);
  }
  checkNumericArguments(language, type, args, at);
  return { kind: 'construct', type, traits: traitsOf(args), at, args };
}

function checkNumericArguments(language: Language, type: NumericType, args: readonly Expression[], at: number): void {
  let components = 0;
  for (const arg of args) {
    if (arg.type.kind !== 'numeric') fail(arg.at, `'${type.name}' cannot be made from '${arg.type.name}'`);
    if (components >= type.components) fail(arg.at, `the constructor of '${type.name}' has too many arguments`);
    if (type.columns > 1 && arg.type.columns > 1) {
      language.require(MATRIX_FROM_MATRIX, at, 'making a matrix from a matrix');
      if (args.length > 1) fail(arg.at, 'a matrix that makes a matrix must be the only argument');
      return;
    }
    components += arg.type.components;
  }
  if (components < type.components && components > 1) {
    fail(at, `'${type.name}' needs ${type.components} components, not ${components}`);
  }
}

/** Makes a value from exactly one value for each of its parts. */
function aggregate(checker: Checker, declared: Type, parts: readonly Expression[], at: number): Expression {
  const type = declared.kind === 'array' ? sizedLike(declared, arrayType(parts[0].type, parts.length)) : declared;
  if (parts.length !== partCount(type)) fail(at, `'${type.name}' needs ${partCount(type)} values, not ${parts.length}`);
  const args = parts.map((part, i) => convertTo(checker.language, part, partType(type, i), 'this value'));
  return checkReadable(checker, { kind: 'construct', type, traits: traitsOf(args), at, args });
}

/** The result is not yet converted to `type`, which may still lack its sizes. */
export function checkInitializer(checker: Checker, type: Type, syntax: Initializer): Expression {
  if (syntax.kind !== 'list') return checkValue(checker, syntax);
  checker.language.require(DESKTOP_420, syntax.at, 'an initialiser list');
  if (isScalar(type)) fail(syntax.at, `'${type.name}' cannot be made from a list`);
  const parts = syntax.items.map((item, i) => checkInitializer(checker, partType(type, i), item));
  return aggregate(checker, type, parts, syntax.at);
}
