/** Types as declarations write them: names, structure definitions, array sizes and precisions. */
import { builtInStructure } from '../built-ins/legacy-state';
import { GLSL_120, since } from '../language';
import { explainWord, keywords } from '../parse/keywords';
import type * as Syntax from '../parse/syntax';
import { NO_QUALIFIERS, type Precision } from '../qualifiers';
import { SHADER_LIMITS } from '../shader-limits';
import { fail } from '../source';
import { Holds, holds, structTraits } from '../type-traits';
import {
  arrayType,
  FLOAT,
  innermostElement,
  INT,
  isOpaque,
  type Member,
  type StructType,
  structType,
  type Type,
  UNSIZED,
} from '../types';
import type { Checker } from './checker';
import { checkValue } from './expressions';
import { readQualifiers } from './written-qualifiers';

const ARRAYS_OF_ARRAYS = since(430, 310, 'ARB_arrays_of_arrays');
const WEBGL_STRUCTURE_DEPTH = 4;

export function resolveType(checker: Checker, { base, dimensions, at }: Syntax.TypeSpecifier): Type {
  const { language } = checker;
  if (dimensions.length > 0 && (language.webgl || !language.es))
    language.require(GLSL_120, at, 'an array size after a type');
  const element =
    typeof base === 'string'
      ? findStructure(checker, base, at)
      : base.kind === 'structure'
        ? defineStructure(checker, base)
        : base;
  return withDimensions(checker, element, dimensions, at);
}

function findStructure(checker: Checker, name: string, at: number): Type {
  const meaning = checker.scopes.find(name);
  if (meaning?.kind === 'structure') return meaning.type;
  const builtIn =
    name === 'gl_DepthRangeParameters' || checker.language.compatibility ? builtInStructure(name) : undefined;
  return builtIn ?? fail(at, keywords().has(name) ? explainWord(name, checker.language) : `'${name}' is not a type`);
}

function checkSize(type: Type, at: number): void {
  if (type.components > SHADER_LIMITS.typeScalars) {
    fail(at, `'${type.name}' is past the limit of ${SHADER_LIMITS.typeScalars} scalars in one type`);
  }
}

export function withDimensions(checker: Checker, element: Type, dimensions: Syntax.Dimensions, at: number): Type {
  if (dimensions.length === 0) return element;
  if (element.kind === 'void') fail(at, "there are no arrays of 'void'");
  let count = dimensions.length;
  for (let inner: Type = element; inner.kind === 'array'; inner = inner.element) count++;
  if (count > 1) checker.language.require(ARRAYS_OF_ARRAYS, at, 'an array of arrays');
  if (count > SHADER_LIMITS.arrayDimensions)
    fail(at, `an array is past the limit of ${SHADER_LIMITS.arrayDimensions} dimensions`);
  return dimensions.reduceRight((inner: Type, size) => {
    if (size?.kind === 'sequence' && checker.language.has(GLSL_120))
      fail(size.at, "the size of an array cannot use ','");
    const length = size ? checker.foldInteger(checkValue(checker, size), 'the size of an array') : UNSIZED;
    if (size && length <= 0) fail(size.at, `the size of an array must be above 0, not ${length}`);
    if (length > SHADER_LIMITS.typeScalars)
      fail(at, `an array is past the limit of ${SHADER_LIMITS.typeScalars} elements`);
    const type = arrayType(inner, length);
    checkSize(type, at);
    return type;
  }, element);
}

/** For structures and blocks alike. */
export function makeStructure(checker: Checker, name: string, members: readonly Member[], at: number): StructType {
  if (name.length > SHADER_LIMITS.typeNameLength)
    fail(at, `this name is longer than the limit of ${SHADER_LIMITS.typeNameLength} characters`);
  const type = structType(name, members);
  const traits = structTraits(type);
  const repeated = members.find((member, i) => traits.indices.get(member.name) !== i);
  if (repeated) fail(at, `'${name}' has two members named '${repeated.name}'`);
  if (traits.members > SHADER_LIMITS.structureMembers) {
    fail(at, `'${name}' is past the limit of ${SHADER_LIMITS.structureMembers} members, counting nested ones`);
  }
  if (traits.depth > SHADER_LIMITS.structureDepth) {
    fail(at, `'${name}' nests structures deeper than the limit of ${SHADER_LIMITS.structureDepth}`);
  }
  if (traits.holds & Holds.void) fail(at, `a member of '${name}' is 'void'`);
  for (const member of members) checker.checkNewName(member.name, at);
  checkSize(type, at);
  return type;
}

function defineStructure(checker: Checker, syntax: Syntax.Structure): StructType {
  const { language } = checker;
  const members = syntax.members.flatMap(({ qualifiers, type: specifier, declarators, at }) => {
    const written = readQualifiers(checker, qualifiers).permit(['precision'], 'a member of a structure');
    if (definesStructure(specifier) && language.version !== 110)
      fail(at, 'a structure cannot be defined inside another');
    const base = resolveType(checker, specifier);
    const precision = precisionOf(checker, base, written.precision, at);
    return declarators.map(({ name, dimensions, initializer, at: nameAt }): Member => {
      const type = withDimensions(checker, base, dimensions, nameAt);
      if (initializer) fail(nameAt, 'a member cannot have an initialiser');
      if (holds(type) & Holds.unsizedArray) fail(nameAt, `the member '${name}' needs a size`);
      if (holds(type) & Holds.counter) fail(nameAt, 'a structure cannot hold an atomic counter');
      return { name, type, qualifiers: { ...NO_QUALIFIERS, precision } };
    });
  });
  const type = makeStructure(checker, syntax.name ?? '(unnamed)', members, syntax.at);
  if (language.webgl && structTraits(type).depth > WEBGL_STRUCTURE_DEPTH) {
    fail(syntax.at, `'${type.name}' nests structures deeper than WebGL's limit of ${WEBGL_STRUCTURE_DEPTH}`);
  }
  if (syntax.name !== null) checker.declare(syntax.name, { kind: 'structure', type }, syntax.at);
  return type;
}

export function definesStructure({ base }: Syntax.TypeSpecifier): boolean {
  return typeof base !== 'string' && base.kind === 'structure';
}

/** The type whose default precision serves this one, if it can have a precision at all. */
function precisionClass(type: Type): Type | null {
  const element = innermostElement(type);
  if (element.kind !== 'numeric') return isOpaque(element) ? element : null;
  return element.scalar === 'bool' ? null : element.scalar === 'float' ? FLOAT : INT;
}

function initialPrecision({ language }: Checker, type: Type): Precision | null {
  const inFragment = language.stage === 'fragment';
  if (type === FLOAT) return inFragment ? null : 'highp';
  if (type === INT) return inFragment ? 'mediump' : 'highp';
  if (type.kind === 'counter') return 'highp';
  return type.name === 'sampler2D' || type.name === 'samplerCube' ? 'lowp' : null;
}

/** Checks a written precision against its type, and in GLSL ES applies the default. */
export function precisionOf(checker: Checker, type: Type, written: Precision | null, at: number): Precision | null {
  const served = precisionClass(type);
  if (written && !served) fail(at, `'${type.name}' cannot have a precision`);
  if (!served || !checker.language.es) return null;
  if (served.kind === 'counter' && written && written !== 'highp') fail(at, 'an atomic counter must be highp');
  if (written) return written;
  const stated = checker.scopes.find(`precision ${served.name}`);
  if (stated?.kind === 'precision') return stated.precision;
  return (
    initialPrecision(checker, served) ??
    fail(at, `'${type.name}' has no precision: write one, or declare 'precision highp ${served.name};' first`)
  );
}

export function declareDefaultPrecision(checker: Checker, syntax: Syntax.PrecisionDefault): void {
  const { precision } = readQualifiers(checker, syntax.qualifiers).permit(['precision'], 'a precision statement');
  if (!precision) fail(syntax.at, "expected lowp, mediump or highp after 'precision'");
  const type = resolveType(checker, syntax.type);
  if (precisionClass(type) !== type) fail(syntax.type.at, `'${type.name}' cannot have a default precision`);
  precisionOf(checker, type, precision, syntax.at);
  checker.scopes.set(`precision ${type.name}`, { kind: 'precision', precision });
}
