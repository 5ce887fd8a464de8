/** Names, and the operators that select a part of a value; and who may read or write those parts. */
import { explainMissingVariable } from '../built-ins/variables';
import { DESKTOP_420, GLSL_120, GPU_SHADER_5, STORAGE_BLOCKS } from '../language';
import { MemoryQualifier } from '../qualifiers';
import { SHADER_LIMITS } from '../shader-limits';
import { fail } from '../source';
import {
  type Expression,
  HAS_EFFECTS,
  isAccess,
  NOT_CONSTANT,
  NOT_LOOP_CONSTANT,
  READS_INPUTS,
  rootVariable,
  type Variable,
  VARIES,
  WHOLE,
} from '../tree';
import { Holds, holds, structTraits } from '../type-traits';
import {
  type ArrayType,
  INT,
  numericType,
  type NumericType,
  partCount,
  partType,
  type StructType,
  UINT,
  UNSIZED,
} from '../types';
import { type Checker, constant } from './checker';
import { builtInArrayLimit } from './redeclarations';

export function checkVariableSize({ name, type }: Variable, at: number): void {
  const limit = SHADER_LIMITS.variableScalars;
  if (type.components > limit)
    fail(at, `'${name}' has ${type.components} scalars, past the limit of ${limit} in one variable`);
}

export function variableReference(checker: Checker, variable: Variable, at: number): Expression {
  const { type, storage } = variable;
  variable.used = true;
  if (storage === 'private' && checker.openLengths === 0) checkVariableSize(variable, at);
  if (variable.constant) return constant(type, variable.constant, at);
  if (variable.isGlobal) checker.current.globals.add(variable);
  const inputs = storage === 'private' || storage === 'uniform' ? 0 : READS_INPUTS;
  return { kind: 'variable', type, traits: variable.loopIndex ? NOT_CONSTANT : VARIES | inputs, at, variable };
}

export function nameReference(checker: Checker, name: string, at: number): Expression {
  const meaning = checker.scopes.find(name);
  if (meaning?.kind === 'variable') return variableReference(checker, meaning.variable, at);
  if (meaning?.kind === 'member') return member(variableReference(checker, meaning.variable, at), meaning.member, at);
  if (meaning) fail(at, `'${name}' is a ${meaning.kind}, not a variable`);
  if (!name.startsWith('gl_')) fail(at, `'${name}' is not declared`);
  const variable = checker.builtIn(name) ?? fail(at, explainMissingVariable(name, checker.language));
  variable.at ||= at;
  if (name !== 'gl_WorkGroupSize') return variableReference(checker, variable, at);
  return constant(variable.type, checker.layout.workGroupSize ?? fail(at, `'${name}' is used before local_size_x`), at);
}

function member(base: Expression, index: number, at: number): Expression {
  const { type } = (base.type as StructType).members[index];
  return { kind: 'member', type, traits: base.traits, at, base, member: index };
}

export function field(checker: Checker, base: Expression, name: string, at: number): Expression {
  const { type } = base;
  if (type.kind === 'struct') {
    return member(base, structTraits(type).indices.get(name) ?? fail(at, `'${type.name}' has no member '${name}'`), at);
  }
  if (type.kind !== 'numeric' || type.columns > 1) fail(at, `'${type.name}' has no member '${name}'`);
  if (type.rows === 1) checker.language.require(DESKTOP_420, at, 'selecting components of a scalar');
  const components = swizzleComponents(type, name, at);
  return {
    kind: 'swizzle',
    type: numericType(type.scalar, components.length),
    traits: base.traits,
    at,
    base,
    components,
  };
}

function swizzleComponents(type: NumericType, name: string, at: number): number[] {
  const letters = 'xyzw'.includes(name[0]) ? 'xyzw' : 'rgba'.includes(name[0]) ? 'rgba' : 'stpq';
  const components: number[] = [];
  for (let i = 0; i < name.length; i++) {
    const component = letters.indexOf(name[i]);
    if (component < 0 || component >= type.rows || i > 3) fail(at, `'${type.name}' has no components '${name}'`);
    components.push(component);
  }
  return components;
}

export function element(checker: Checker, base: Expression, written: Expression, at: number): Expression {
  const whole = base.type;
  if (whole.kind !== 'array' && (whole.kind !== 'numeric' || whole.components === 1)) {
    fail(at, `'${whole.name}' cannot be indexed`);
  }
  if (written.type !== INT && written.type !== UINT)
    fail(at, `an index must be an integer, not '${written.type.name}'`);
  const type = partType(whole, 0);
  const length = partCount(whole);

  const index = written.traits & NOT_CONSTANT ? written : checker.fold(written);
  if (index.kind === 'constant') {
    const value = checker.foldInteger(index, 'an index');
    if (value < 0 || (value >= length && length !== UNSIZED)) fail(at, `index ${value} is outside '${whole.name}'`);
    if (length === UNSIZED) noteHighestIndex(base, value, at);
    if (checker.language.webgl) checkFragDataIndex(checker, base, value, at);
  } else {
    if (checker.language.webgl && checker.language.es100) checkLoopConstantIndex(checker, base, index);
    if (whole.kind === 'array') checkRunTimeIndex(checker, base, whole, at);
  }
  return { kind: 'index', type, traits: base.traits | index.traits, at, base, index };
}

/** Whether this unsized array takes its length from the buffer that is bound. */
function endsStorageBlock(array: Expression): boolean {
  if (array.kind !== 'member' || rootVariable(array)?.storage !== 'buffer') return false;
  return array.member === (array.base.type as StructType).members.length - 1;
}

function noteHighestIndex(array: Expression, index: number, at: number): void {
  if (endsStorageBlock(array)) return;
  const variable = rootVariable(array)!;
  const scalars = (array.type as ArrayType).element.components;
  const limit = builtInArrayLimit(variable) ?? Math.floor(SHADER_LIMITS.variableScalars / (scalars || 1));
  if (index >= limit) fail(at, `index ${index} makes '${variable.name}' longer than the limit of ${limit}`);
  raiseHighestIndex(variable, array.kind === 'member' ? array.member : WHOLE, index);
}

function raiseHighestIndex(variable: Variable, key: number, index: number): void {
  variable.highestIndices ??= new Map();
  variable.highestIndices.set(key, Math.max(index, variable.highestIndices.get(key) ?? 0));
}

function checkFragDataIndex({ language }: Checker, base: Expression, index: number, at: number): void {
  if (index === 0 || rootVariable(base)?.name !== 'gl_FragData' || base.kind !== 'variable') return;
  if (!language.extensions.has('GL_EXT_draw_buffers')) fail(at, `gl_FragData[${index}] needs GL_EXT_draw_buffers`);
}

/** Appendix A of GLSL ES 1.00, which WebGL makes binding. */
function checkLoopConstantIndex({ language }: Checker, base: Expression, index: Expression): void {
  if (!(index.traits & NOT_LOOP_CONSTANT)) return;
  const isUniform = rootVariable(base)?.storage === 'uniform' && !(holds(base.type) & Holds.opaque);
  if (language.stage === 'vertex' && isUniform) return;
  fail(index.at, 'in WebGL 1 shaders this index may be made only of constants and loop indices');
}

function checkRunTimeIndex({ language }: Checker, array: Expression, type: ArrayType, at: number): void {
  const variable = rootVariable(array);
  if (!variable) return;
  variable.indexedAtRunTime = true;
  if (type.length === UNSIZED && !endsStorageBlock(array)) {
    if (variable.storage === 'buffer' && array.kind === 'member') raiseHighestIndex(variable, array.member, Infinity);
    else fail(at, `an array of '${variable.name}' needs a declared size before an index that is not constant`);
  }
  const parts = holds(type);
  const { storage } = variable;
  if (isWholeBlock(array) && (storage === 'uniform' || (storage === 'buffer' && language.es))) {
    language.require(GPU_SHADER_5, at, 'indexing an array of blocks with a variable');
  } else if (parts & Holds.sampler && language.version >= 130 && (language.es || !(parts & Holds.struct))) {
    language.require(GPU_SHADER_5, at, 'indexing an array of samplers with a variable');
  } else if (language.es && parts & Holds.image) {
    fail(at, `in ${language.name} an array of images needs a constant index`);
  } else if (language.es && language.stage === 'fragment' && storage === 'out' && variable.name !== 'gl_SampleMask') {
    if (!language.es100 || language.options.api === 'webgl2') fail(at, `'${variable.name}' needs a constant index`);
  }
}

export function lengthOf({ language }: Checker, base: Expression, at: number): Expression {
  const { type } = base;
  language.require(GLSL_120, at, 'length()');
  if (type.kind === 'array' && type.length === UNSIZED) {
    language.require(STORAGE_BLOCKS, at, 'length() of an array without a declared size');
    return { kind: 'length', type: INT, traits: base.traits | VARIES, at, base };
  }
  if (type.kind !== 'array') {
    if (type.kind !== 'numeric' || type.components === 1) fail(at, `'${type.name}' has no length()`);
    language.require({ ...DESKTOP_420, es: 310 }, at, 'length() of a vector or matrix');
  }
  const length = constant(INT, [partCount(type)], at);
  if (!(base.traits & HAS_EFFECTS)) return length;
  return { kind: 'sequence', type: INT, traits: base.traits, at, items: [base, length] };
}

/** The memory qualifiers of the variable, and of each member on the way to this part of it. */
export function memoryQualifiersOf(expression: Expression): number {
  if (expression.kind === 'variable') return expression.variable.qualifiers.memory;
  if (!isAccess(expression)) return 0;
  const { base } = expression;
  const own = expression.kind === 'member' ? (base.type as StructType).members[expression.member].qualifiers.memory : 0;
  return own | memoryQualifiersOf(base);
}

/** A block, or an array of blocks, as opposed to a member. */
function isWholeBlock(expression: Expression): boolean {
  while (expression.kind === 'index') expression = expression.base;
  return expression.kind === 'variable' && expression.variable.block !== null;
}

export function checkNotBlock(expression: Expression): Expression {
  if (isWholeBlock(expression)) fail(expression.at, 'a block is not a value: select one of its members');
  return expression;
}

function checkWholeValue(expression: Expression): void {
  const { type, at } = expression;
  if (type.kind === 'numeric') return;
  checkNotBlock(expression);
  if (holds(type) & Holds.unsizedArray) fail(at, `'${type.name}' cannot be used as a whole before it has a size`);
  if (type.components > SHADER_LIMITS.variableScalars) {
    fail(at, `'${type.name}' is past the limit of ${SHADER_LIMITS.variableScalars} scalars in one value`);
  }
}

export function checkReadable(checker: Checker, expression: Expression): Expression {
  checkWholeValue(expression);
  if (checker.hasWriteOnlyBuffers && memoryQualifiersOf(expression) & MemoryQualifier.writeonly) {
    const variable = rootVariable(expression)!;
    if (variable.storage === 'buffer') fail(expression.at, `this part of '${variable.name}' is writeonly`);
  }
  return expression;
}

const READ_ONLY_STORAGE: Partial<Record<Variable['storage'], string>> = {
  in: 'an input',
  system: 'an input',
  uniform: 'a uniform',
};

/** Checks that the expression can be assigned to, and notes that it is. */
export function markWritten(target: Expression, at: number): void {
  for (let part = target; isAccess(part); part = part.base) {
    if (part.kind === 'swizzle' && new Set(part.components).size < part.components.length) {
      fail(at, 'cannot assign to a selection that repeats a component');
    }
  }
  const variable = rootVariable(target);
  if (!variable)
    fail(at, `cannot assign to ${target.traits & NOT_CONSTANT ? 'a value that is no variable' : 'a constant'}`);
  const refuse = (what: string): never => fail(at, `cannot assign to '${variable.name}', which is ${what}`);
  const storage = READ_ONLY_STORAGE[variable.storage];
  if (storage) refuse(storage);
  if (variable.readOnly) refuse('const');
  if (variable.loopIndex) refuse('the index of a loop in a WebGL 1 shader');
  if (variable.storage === 'buffer' && memoryQualifiersOf(target) & MemoryQualifier.readonly) refuse('readonly');
  if (holds(target.type) & Holds.opaque) refuse('opaque');
  checkWholeValue(target);
  variable.written = true;
}
