/** Declarations that change something declared before: built-ins, unsized arrays, and the defaults of a stage. */
import { LEGACY_LIMITS, LIMITS } from '../../limits';
import { explainMissingVariable, perVertexBlock, perVertexMembers } from '../built-ins/variables';
import { GLSL_130, NEVER, since } from '../language';
import type * as Syntax from '../parse/syntax';
import type { GlobalStorage } from '../shader';
import { fail } from '../source';
import { type Variable, WHOLE } from '../tree';
import { identicalType, type Type, UNSIZED } from '../types';
import type { Checker } from './checker';
import { canBeInvariant, checkFeedback, XFB_TOPICS } from './interface-rules';
import { CONSERVATIVE_DEPTH, UNIFORM_BLOCKS } from './layout-items';
import { readQualifiers, type Topic, type WrittenQualifiers } from './written-qualifiers';

const COLOUR_VARYING = /^gl_(Front|Back|)(Secondary)?Color$/;

/** The most elements that an unsized built-in array may be given. */
export function builtInArrayLimit({ name }: Variable): number | undefined {
  if (name === 'gl_TexCoord') return LEGACY_LIMITS.textureCoordinates;
  return name === 'gl_ClipDistance' || name === 'gl_CullDistance' ? LIMITS.clipDistances : undefined;
}

/** Gives an unsized array its size; false if this is not a declaration of that kind. */
export function resizeArray(variable: Variable, type: Type, at: number): boolean {
  const { name, type: earlier } = variable;
  if (earlier.kind !== 'array' || earlier.length !== UNSIZED || variable.block) return false;
  if (type.kind !== 'array' || !identicalType(type.element, earlier.element)) return false;
  if (type.length === UNSIZED) return true;
  const highest = variable.highestIndices?.get(WHOLE) ?? -1;
  if (type.length <= highest)
    fail(at, `'${name}' cannot have ${type.length} elements: index ${highest} is already used`);
  const limit = builtInArrayLimit(variable) ?? Infinity;
  if (type.length > limit) fail(at, `'${name}' cannot have more than ${limit} elements`);
  variable.type = type;
  variable.implicitlySized = false;
  return true;
}

export const redeclarationOf = (name: string): string => `the redeclaration of ${name}`;

/** All declarations of a topic must say the same, in this unit and in the others of its stage. */
export function agree(checker: Checker, topic: string, value: string, at: number): void {
  if ((checker.agreements.get(topic) ?? value) !== value) fail(at, `${topic} differs from an earlier declaration`);
  checker.agreements.set(topic, value);
}

/** Takes the type and qualifiers of a redeclaration, alone or in a block, whose storage has been checked. */
export function updateBuiltIn(
  checker: Checker,
  variable: Variable,
  type: Type,
  written: WrittenQualifiers,
  at: number,
): void {
  if (!resizeArray(variable, type, at) && !identicalType(type, variable.type)) {
    fail(at, `'${variable.name}' is '${variable.type.name}', and cannot be redeclared as '${type.name}'`);
  }
  const qualifiers = written.resolved(variable.qualifiers.precision);
  const { layout } = qualifiers;
  checkFeedback(checker, layout, type, at);
  variable.qualifiers = {
    ...qualifiers,
    invariant: qualifiers.invariant || variable.qualifiers.invariant,
    layout: layout.xfbOffset === undefined ? layout : { xfbBuffer: checker.defaultXfbBuffer, ...layout },
  };
}

export function redeclareBuiltIn(
  checker: Checker,
  name: string,
  type: Type,
  storage: GlobalStorage,
  written: WrittenQualifiers,
  at: number,
): void {
  const { language } = checker;
  const variable =
    checker.builtIn(name) ?? fail(at, `'${name}' cannot be declared: names that start with 'gl_' are reserved`);
  const expected = variable.storage === 'system' ? 'in' : variable.storage;
  if (checker.blockNames.has(perVertexBlock(language)) && perVertexMembers(language).includes(name)) {
    fail(at, `'${name}' cannot be redeclared, since its block has been`);
  }
  checker.redeclared.add(name);
  if (storage !== expected) {
    fail(at, `'${name}' cannot be redeclared with another storage qualifier`);
  }
  const topics: Topic[] = ['storage', 'precision'];
  if (name === 'gl_FragCoord' || name === 'gl_FragDepth') {
    const isDepth = name === 'gl_FragDepth';
    language.require(
      isDepth ? CONSERVATIVE_DEPTH : since(150, NEVER, 'ARB_fragment_coord_conventions'),
      at,
      `redeclaring '${name}'`,
    );
    topics.push(...(isDepth ? (['depth'] as const) : (['originUpperLeft', 'pixelCentreInteger'] as const)));
    const topic = redeclarationOf(name);
    if (variable.used && !checker.agreements.has(topic)) fail(at, `'${name}' must be redeclared before it is used`);
    const { depth = '', originUpperLeft = false, pixelCentreInteger = false } = written.layout;
    agree(checker, topic, `${depth} ${originUpperLeft} ${pixelCentreInteger}`, at);
    if (!isDepth) Object.assign(checker.layout, { originUpperLeft, pixelCentreInteger });
  } else if (COLOUR_VARYING.test(name) && (language.stage === 'fragment' || expected === 'out')) {
    language.require(GLSL_130, at, `redeclaring '${name}'`);
    topics.push('interpolation', 'sampling', 'invariant');
  } else if (builtInArrayLimit(variable) !== undefined) {
    if (variable.type.kind === 'array' && variable.type.length !== UNSIZED) fail(at, `'${name}' already has a size`);
    topics.push('interpolation', 'sampling', 'invariant', ...XFB_TOPICS);
  } else if (
    (name === 'gl_Position' || name === 'gl_PointSize') &&
    language.has(since(410, NEVER, 'ARB_separate_shader_objects'))
  ) {
    if (variable.used) fail(at, `'${name}' must be redeclared before it is used`);
    topics.push('invariant', 'precise', ...XFB_TOPICS);
  } else if (name !== 'gl_SampleMask' && name !== 'gl_SampleMaskIn') {
    fail(at, `'${name}' cannot be redeclared`);
  }
  const sized =
    type.kind === 'array' && type.length === UNSIZED && name.startsWith('gl_SampleMask') ? variable.type : type;
  updateBuiltIn(checker, variable, sized, written.permit(topics, `'${name}'`), at);
}

export function requalify(checker: Checker, syntax: Syntax.Requalification): void {
  const { language, scopes } = checker;
  const written = readQualifiers(checker, syntax.qualifiers);
  const isGlobal = scopes.atGlobalScope;
  if (syntax.names.length === 0) {
    if (!isGlobal) fail(syntax.at, 'defaults can be set only at global scope');
    return setDefaults(checker, written, syntax.at);
  }
  const [first] = syntax.names;
  if (scopes.find(first.name)?.kind === 'structure' && syntax.names.length === 1) return;
  if (!written.has('invariant') && !written.has('precise')) fail(first.at, `'${first.name}' needs a type`);
  written.permit(isGlobal ? ['invariant', 'precise'] : ['precise'], 'a variable that is already declared');
  for (const { name, dimensions, initializer, at } of syntax.names) {
    if (dimensions.length > 0 || initializer) fail(at, `'${name}' needs a type`);
    const meaning = scopes.find(name);
    const variable =
      meaning?.kind === 'variable' || meaning?.kind === 'member' ? meaning.variable : checker.builtIn(name);
    if (!variable)
      fail(at, name.startsWith('gl_') ? explainMissingVariable(name, language) : `'${name}' is not declared`);
    if (variable.used) fail(at, `'${name}' cannot be qualified after it is used`);
    if (!isGlobal && !scopes.findInInnermost(name)) fail(at, `'${name}' can be qualified only in its own scope`);
    if (!written.has('invariant')) continue;
    const storage = variable.storage === 'system' && name !== 'gl_FrontFacing' ? 'in' : variable.storage;
    if ((storage !== 'in' && storage !== 'out') || !canBeInvariant(language, storage))
      fail(at, `'${name}' cannot be invariant`);
    variable.qualifiers = { ...variable.qualifiers, invariant: true };
  }
}

function setDefaults(checker: Checker, written: WrittenQualifiers, at: number): void {
  const { language } = checker;
  const { storage, layout } = written;
  const what = `the defaults for '${storage}' in a ${language.stage} shader`;
  if (storage === 'uniform' || storage === 'buffer') {
    language.require(UNIFORM_BLOCKS, at, 'a default layout');
    written.permit(['storage', 'packing', 'rowMajor'], what);
    if (storage === 'uniform' && layout.packing === 'std430') fail(at, 'std430 is only for storage blocks');
    Object.assign(checker.blockDefaults[storage], layout);
  } else if (storage === 'out' && language.stage === 'vertex' && written.has('layout')) {
    written.permit(['storage', 'xfbBuffer', 'xfbStride'], what);
    checkFeedback(checker, layout, null, at);
    checker.defaultXfbBuffer = layout.xfbBuffer ?? checker.defaultXfbBuffer;
  } else if (storage === 'in' && language.stage === 'fragment' && written.has('layout')) {
    written.permit(['storage', 'earlyFragmentTests'], what);
    checker.layout.earlyFragmentTests = true;
  } else if (storage === 'in' && language.stage === 'compute' && written.has('layout')) {
    written.permit(['storage', 'localSizeX', 'localSizeY', 'localSizeZ'], what);
    setWorkGroupSize(checker, [layout.localSizeX ?? 1, layout.localSizeY ?? 1, layout.localSizeZ ?? 1], at);
  } else {
    fail(at, 'this declaration has no type and no name');
  }
}

function setWorkGroupSize(checker: Checker, size: [number, number, number], at: number): void {
  size.forEach((count, axis) => {
    const limit = LIMITS.workGroupSize[axis];
    if (count < 1 || count > limit) fail(at, `local_size_${'xyz'[axis]} must be from 1 to ${limit}, not ${count}`);
  });
  const invocations = size[0] * size[1] * size[2];
  if (invocations > LIMITS.workGroupInvocations) {
    fail(at, `a work group of ${invocations} invocations is past the limit of ${LIMITS.workGroupInvocations}`);
  }
  agree(checker, 'the work group size', size.join(), at);
  checker.layout.workGroupSize = size;
}
