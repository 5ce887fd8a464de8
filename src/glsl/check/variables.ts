/** Declarations of variables, global and local. */
import { DESKTOP_420, GLSL_120, GLSL_130, NEVER, since } from '../language';
import type * as Syntax from '../parse/syntax';
import { NO_QUALIFIERS, type Precision, type Qualifiers } from '../qualifiers';
import type { GlobalStorage } from '../shader';
import { SHADER_LIMITS } from '../shader-limits';
import { fail } from '../source';
import { type Expression, NOT_CONSTANT, READS_INPUTS, type Statement, Variable } from '../tree';
import { Holds, holds } from '../type-traits';
import { type Type, UNSIZED } from '../types';
import { checkVariableSize } from './access';
import type { Checker } from './checker';
import { checkInitializer, sizedLike } from './constructors';
import { convertTo } from './conversions';
import { checkInputOrOutput, checkUniform, placeCounter } from './interface-rules';
import { redeclareBuiltIn, resizeArray } from './redeclarations';
import { precisionOf, resolveType, withDimensions } from './type-specifiers';
import { readQualifiers, type WrittenQualifiers } from './written-qualifiers';

const UNIFORM_INITIALISERS = since(120, NEVER);

function storageOf({ language, scopes }: Checker, written: WrittenQualifiers): GlobalStorage {
  const { storage } = written;
  if (storage === null) return 'private';
  const { at } = written.words.get('storage')!;
  if (!scopes.atGlobalScope) fail(at, `'${storage}' cannot be applied to a local variable`);
  switch (storage) {
    case 'inout':
      return fail(at, "'inout' is only for parameters");
    case 'attribute':
      return language.stage === 'vertex' ? 'in' : fail(at, "'attribute' is only for vertex shaders");
    case 'varying':
      return language.stage === 'vertex' ? 'out' : 'in';
    case 'shared':
      return language.stage === 'compute' ? storage : fail(at, "'shared' is only for compute shaders");
    case 'in':
    case 'out':
      language.require(GLOBAL_IN_OUT, at, `'${storage}' at global scope`);
  }
  return storage;
}

const GLOBAL_IN_OUT = {
  ...GLSL_130,
  extensions: [
    'GL_ARB_explicit_attrib_location',
    'GL_ARB_separate_shader_objects',
    'GL_ARB_fragment_coord_conventions',
  ],
};

/** Adds to `out` the statements that create and initialise the variables. */
export function declareVariables(checker: Checker, syntax: Syntax.Variables, out: Statement[]): void {
  const written = readQualifiers(checker, syntax.qualifiers);
  const storage = storageOf(checker, written);
  const base = resolveType(checker, syntax.type);
  if (syntax.declarators.length === 0) return declareNothing(checker, written, base, syntax.at);
  const precision = precisionOf(checker, base, written.precision, syntax.type.at);
  for (const declarator of syntax.declarators) {
    const { name, at } = declarator;
    const type = withDimensions(checker, base, declarator.dimensions, at);
    if (type.kind === 'void') fail(at, `'${name}' cannot be 'void'`);
    if (name.startsWith('gl_') && checker.scopes.atGlobalScope && !declarator.initializer) {
      redeclareBuiltIn(checker, name, type, storage, written, at);
      continue;
    }
    const variable = new Variable(name, type, storage, qualifiersOf(checker, written, storage, type, precision, at));
    variable.isGlobal = checker.scopes.atGlobalScope;
    variable.readOnly = written.has('const');
    variable.at = at;
    declareVariable(checker, variable, declarator, out);
  }
}

/** As in `struct S { … };` or `layout(binding = 0, offset = 8) uniform atomic_uint;`. */
function declareNothing(checker: Checker, written: WrittenQualifiers, type: Type, at: number): void {
  if (written.precision) precisionOf(checker, type, written.precision, at);
  if (checker.language.es && holds(type) & Holds.unsizedArray) fail(at, `'${type.name}' needs a size`);
  if (type.kind === 'counter') placeCounter(checker, written.layout, 0, at);
  else
    written.permit(['const', 'storage', 'precision', 'invariant', 'interpolation', 'sampling'], 'an empty declaration');
}

function qualifiersOf(
  checker: Checker,
  written: WrittenQualifiers,
  storage: GlobalStorage,
  type: Type,
  precision: Precision | null,
  at: number,
): Qualifiers {
  if (storage !== 'uniform' && holds(type) & Holds.opaque)
    fail(at, `'${type.name}' is only for uniforms and parameters`);
  if (storage === 'buffer') fail(at, "'buffer' is only for blocks");
  if (storage === 'uniform')
    return { ...written.resolved(precision), layout: checkUniform(checker, written, type, at) };
  if (storage !== 'in' && storage !== 'out') {
    written.permit([storage === 'shared' ? 'storage' : 'const', 'precision', 'precise'], 'this variable');
    return NO_QUALIFIERS;
  }
  const qualifiers = written.resolved(precision);
  checkInputOrOutput(checker, storage, written, qualifiers, type, at);
  const { layout } = qualifiers;
  return {
    ...qualifiers,
    layout: layout.xfbOffset === undefined ? layout : { xfbBuffer: checker.defaultXfbBuffer, ...layout },
  };
}

function declareVariable(checker: Checker, variable: Variable, syntax: Syntax.Declarator, out: Statement[]): void {
  const { name, at, initializer } = syntax;
  if (variable.readOnly && !initializer) fail(at, `the constant '${name}' needs an initialiser`);
  const value = initializer && initialise(checker, variable, initializer, at);
  const { type } = variable;
  if (type.kind === 'array' && holds(type) & Holds.unsizedArray) {
    if (checker.language.es || holds(type.element) & (Holds.unsizedArray | Holds.counter))
      fail(at, `'${name}' needs a size`);
    variable.implicitlySized = type.length === UNSIZED;
  }
  // One that is only asked for its `length()` takes no room, so a private variable is checked where it is used.
  if (variable.storage !== 'private' || value) checkVariableSize(variable, at);
  const isTooLarge = type.components > SHADER_LIMITS.variableScalars;

  const earlier = checker.scopes.findInInnermost(name);
  const mayResize = earlier?.kind === 'variable' && earlier.variable.storage === variable.storage && !variable.readOnly;
  if (mayResize && resizeArray(earlier.variable, type, at)) {
    earlier.variable.initialValue = variable.initialValue;
    if (value && variable.storage === 'private') out.push({ kind: 'declare', variable: earlier.variable, value });
    return;
  }
  // In GLSL 1.10, functions and variables have separate names.
  if (earlier?.kind === 'function' && checker.language.version === 110)
    checker.scopes.set(name, { kind: 'variable', variable });
  else checker.declare(name, { kind: 'variable', variable }, at);
  if (variable.isGlobal) checker.globals.push(variable);
  if (variable.storage === 'private' && !variable.constant && !isTooLarge && (value || !variable.isGlobal)) {
    out.push({ kind: 'declare', variable, value });
  }
}

/** Gives the variable the sizes that it left open, and its value if that is needed at compile time. */
function initialise(checker: Checker, variable: Variable, syntax: Syntax.Initializer, at: number): Expression {
  const { language } = checker;
  const { name, storage } = variable;
  if (storage === 'uniform') language.require(UNIFORM_INITIALISERS, at, 'an initialiser on a uniform');
  else if (storage !== 'private') fail(at, `'${name}' cannot have an initialiser`);
  const parts = holds(variable.type);
  if (parts & Holds.opaque) fail(at, `'${variable.type.name}' cannot have an initialiser`);
  if (variable.type.kind === 'array' || (language.es && parts & Holds.array)) {
    language.require(GLSL_120, at, 'an initialiser on an array');
  }

  const given = checkInitializer(checker, variable.type, syntax);
  variable.type = sizedLike(variable.type, given.type);
  const value = convertTo(language, given, variable.type, `the initialiser of '${name}'`);
  if (value.traits & NOT_CONSTANT) {
    if (needsConstant(checker, variable, value))
      fail(value.at, `the initialiser of '${name}' must be a constant expression`);
    return value;
  }
  if (!variable.readOnly && !variable.isGlobal) return value;
  const folded = checker.fold(value);
  if (variable.readOnly) variable.constant = folded.bits;
  if (variable.isGlobal) variable.initialValue = Int32Array.from(checker.evaluate(folded));
  return folded;
}

function needsConstant({ language }: Checker, { storage, readOnly, isGlobal }: Variable, value: Expression): boolean {
  if (storage === 'uniform') return true;
  if (readOnly) return isGlobal || !language.has(DESKTOP_420);
  if (!isGlobal || !language.es) return false;
  // Browsers let WebGL 1 shaders initialise globals from uniforms and other globals.
  return !(language.webgl && language.es100) || (value.traits & READS_INPUTS) !== 0;
}
