/** Interface blocks. */
import { LIMITS } from '../../limits';
import { perVertexBlock, perVertexMembers } from '../built-ins/variables';
import { ENHANCED_LAYOUTS, NEVER, since, STORAGE_BLOCKS } from '../language';
import { layoutBlock } from '../memory-layout';
import type * as Syntax from '../parse/syntax';
import { type Layout, MemoryQualifier, type Qualifiers } from '../qualifiers';
import { SHADER_LIMITS } from '../shader-limits';
import { fail } from '../source';
import { Variable } from '../tree';
import { Holds, holds } from '../type-traits';
import { elementCount, type Member, type StructType, type Type, UNSIZED } from '../types';
import { asCompileError, type Checker } from './checker';
import { checkBinding, checkFeedback, checkInputOrOutput, VARYING_LOCATIONS, XFB_TOPICS } from './interface-rules';
import { UNIFORM_BLOCKS } from './layout-items';
import { agree, redeclarationOf, updateBuiltIn } from './redeclarations';
import { definesStructure, makeStructure, precisionOf, resolveType, withDimensions } from './type-specifiers';
import { readQualifiers, type Topic, type WrittenQualifiers } from './written-qualifiers';

type BlockStorage = 'in' | 'out' | 'uniform' | 'buffer';

const VARYING_BLOCKS = since(150, NEVER);

/** One declarator within a block. */
interface WrittenMember {
  readonly name: string;
  readonly type: Type;
  readonly written: WrittenQualifiers;
  readonly qualifiers: Qualifiers;
  readonly at: number;
}

export function declareBlock(checker: Checker, syntax: Syntax.Block): void {
  const { name, instance, at } = syntax;
  const written = readQualifiers(checker, syntax.qualifiers);
  if (!checker.scopes.atGlobalScope) fail(at, 'a block can be declared only at global scope');
  const storage = blockStorage(checker, written, at);
  const qualifiers = blockQualifiers(checker, storage, written, at);
  const declared = readMembers(checker, syntax, storage, qualifiers);
  if (name === 'gl_PerVertex' || name === 'gl_PerFragment')
    return redeclareBlock(checker, syntax, storage, qualifiers, declared);

  checker.checkNewName(name, at);
  if (checker.blockNames.has(`${storage} ${name}`)) fail(at, `there is already a block '${name}' of this kind`);
  if (checker.scopes.find(name)) fail(at, `'${name}' is already declared in this scope`);
  checker.blockNames.add(`${storage} ${name}`).add(name);

  const isVarying = storage === 'in' || storage === 'out';
  const members = declared.map((member, i) =>
    isVarying
      ? varyingMember(checker, storage, qualifiers, member)
      : bufferMember(checker, storage, qualifiers, member, i === declared.length - 1),
  );
  const struct = makeStructure(checker, name, members, at);
  const type = withDimensions(checker, struct, instance?.dimensions ?? [], at);
  if (type.kind === 'array' && type.element.kind === 'array' && lacksDimension(type.element)) {
    fail(at, 'only the first dimension of an array may lack a size');
  }
  const implicitlySized = type.kind === 'array' && type.length === UNSIZED;
  if (checker.language.es && type.kind === 'array' && (implicitlySized || type.element.kind === 'array')) {
    fail(at, `in ${checker.language.name} an array of blocks has one dimension, with a size`);
  }
  if (implicitlySized && !isVarying && checker.language.version < 430)
    fail(at, `an array of '${storage}' blocks needs a size`);
  if (isVarying) checkVaryingBlock(checker, qualifiers.layout, struct, type, at);
  else checkBufferBlock(storage, qualifiers.layout, struct, type, at);

  const variable = new Variable(name, type, storage, qualifiers);
  variable.block = { instanceName: instance?.name ?? null };
  variable.isGlobal = true;
  variable.implicitlySized = implicitlySized;
  checker.globals.push(variable);
  if (instance) checker.declare(instance.name, { kind: 'variable', variable }, instance.at);
  else declared.forEach((each, member) => checker.declare(each.name, { kind: 'member', variable, member }, each.at));
}

function lacksDimension(type: Type): boolean {
  return type.kind === 'array' && (type.length === UNSIZED || lacksDimension(type.element));
}

function blockStorage({ language }: Checker, { storage }: WrittenQualifiers, at: number): BlockStorage {
  if (storage === 'uniform') language.require(UNIFORM_BLOCKS, at, 'a uniform block');
  else if (storage === 'buffer') language.require(STORAGE_BLOCKS, at, 'a storage block');
  else if (storage === 'in' || storage === 'out') {
    language.require(VARYING_BLOCKS, at, `an '${storage}' block`);
    if (language.stage !== (storage === 'in' ? 'fragment' : 'vertex')) {
      fail(at, `a ${language.stage} shader cannot have an '${storage}' block`);
    }
  } else fail(at, 'a block must be uniform, buffer, in or out');
  return storage;
}

function blockQualifiers(checker: Checker, storage: BlockStorage, written: WrittenQualifiers, at: number): Qualifiers {
  const qualifiers = written.resolved(null);
  const { layout } = qualifiers;
  const what = `a${storage === 'in' || storage === 'out' ? 'n' : ''} '${storage}' block`;
  if (storage === 'in' || storage === 'out') {
    written.permit(['storage', 'location', ...(storage === 'out' ? XFB_TOPICS : [])], what);
    if (written.has('location')) checker.language.require(VARYING_LOCATIONS, at, 'a location on a block');
    return storage === 'in'
      ? qualifiers
      : { ...qualifiers, layout: { xfbBuffer: checker.defaultXfbBuffer, ...layout } };
  }
  const topics: Topic[] = ['storage', 'packing', 'rowMajor', 'binding', 'align'];
  written.permit(storage === 'buffer' ? [...topics, 'memory'] : topics, what);
  if (storage === 'uniform' && layout.packing === 'std430') fail(at, 'std430 is only for storage blocks');
  const defaults = checker.language.webgl
    ? { ...checker.blockDefaults[storage], packing: 'std140' as const }
    : checker.blockDefaults[storage];
  return { ...qualifiers, layout: { ...defaults, ...layout } };
}

function readMembers(
  checker: Checker,
  syntax: Syntax.Block,
  storage: BlockStorage,
  block: Qualifiers,
): WrittenMember[] {
  return syntax.members.flatMap(({ qualifiers: words, type: specifier, declarators, at }) => {
    const written = readQualifiers(checker, words);
    if ((written.storage ?? storage) !== storage) fail(at, `a member of this block cannot be '${written.storage}'`);
    if (definesStructure(specifier)) fail(at, 'a structure cannot be defined inside a block');
    const { xfbBuffer = block.layout.xfbBuffer } = written.layout;
    if (storage === 'out' && xfbBuffer !== block.layout.xfbBuffer) {
      fail(at, `xfb_buffer ${xfbBuffer} differs from its block's, ${block.layout.xfbBuffer}`);
    }
    const base = resolveType(checker, specifier);
    const qualifiers = written.resolved(precisionOf(checker, base, written.precision, at));
    return declarators.map(({ name, dimensions, initializer, at: nameAt }) => {
      const type = withDimensions(checker, base, dimensions, nameAt);
      if (initializer) fail(nameAt, 'a member cannot have an initialiser');
      if (holds(type) & Holds.opaque) fail(nameAt, `a block cannot hold '${type.name}'`);
      if (type.kind === 'array' && holds(type.element) & Holds.unsizedArray) {
        fail(nameAt, 'only the first dimension of an array may lack a size');
      }
      return { name, type, written, qualifiers, at: nameAt };
    });
  });
}

function varyingMember(checker: Checker, storage: 'in' | 'out', block: Qualifiers, member: WrittenMember): Member {
  const { name, type, written, at } = member;
  if (written.has('location')) checker.language.require(ENHANCED_LAYOUTS, at, 'a location on a member');
  const { xfbBuffer, location } = block.layout;
  const layout = storage === 'out' ? { xfbBuffer, ...member.qualifiers.layout } : member.qualifiers.layout;
  checkInputOrOutput(checker, storage, written, { ...member.qualifiers, layout: { location, ...layout } }, type, at);
  return { name, type, qualifiers: { ...member.qualifiers, layout } };
}

function checkVaryingBlock(checker: Checker, layout: Layout, struct: StructType, type: Type, at: number): void {
  const located = struct.members.filter((member) => member.qualifiers.layout.location !== undefined).length;
  if (type.kind === 'array' && located > 0) fail(at, 'the members of an array of blocks cannot have locations');
  if (layout.location === undefined && located > 0 && located < struct.members.length) {
    fail(at, 'in a block without a location, either all members have one or none has');
  }
  if (type.components > SHADER_LIMITS.variableScalars) {
    fail(at, `'${struct.name}' is past the limit of ${SHADER_LIMITS.variableScalars} scalars in one variable`);
  }
  checkFeedback(checker, layout, type, at);
}

function checkExplicitLayout(block: Layout, { offset, align }: Layout, at: number): void {
  if (offset === undefined && align === undefined) return;
  if (block.packing !== 'std140' && block.packing !== 'std430') fail(at, "'offset' and 'align' need std140 or std430");
  if (align !== undefined && (align === 0 || align & (align - 1)))
    fail(at, `'align' must be a power of 2, not ${align}`);
}

function bufferMember(
  checker: Checker,
  storage: BlockStorage,
  block: Qualifiers,
  member: WrittenMember,
  isLast: boolean,
): Member {
  const { language } = checker;
  const { name, type, written, qualifiers, at } = member;
  const topics: Topic[] = ['storage', 'precision', 'precise', 'rowMajor', 'offset', 'align'];
  written.permit(storage === 'buffer' ? [...topics, 'memory'] : topics, `a member of a '${storage}' block`);
  if (written.has('offset')) language.require(ENHANCED_LAYOUTS, at, 'an offset on a member');
  checkExplicitLayout(block.layout, qualifiers.layout, at);
  if (language.es && holds(type) & Holds.unsizedArray && !(storage === 'buffer' && isLast)) {
    fail(at, `'${name}' needs a size: only the last member of a storage block may lack one`);
  }
  const memory = qualifiers.memory | block.memory;
  if (memory & MemoryQualifier.writeonly) checker.hasWriteOnlyBuffers = true;
  return {
    name,
    type,
    qualifiers: { ...qualifiers, memory, layout: { rowMajor: block.layout.rowMajor, ...qualifiers.layout } },
  };
}

function checkBufferBlock(storage: BlockStorage, layout: Layout, struct: StructType, type: Type, at: number): void {
  const bindings = storage === 'uniform' ? LIMITS.uniformBufferBindings : LIMITS.storageBufferBindings;
  checkBinding(
    layout,
    elementCount(type),
    bindings,
    `${storage === 'uniform' ? 'uniform' : 'storage'} buffer bindings`,
    at,
  );
  checkExplicitLayout(layout, layout, at);
  if (struct.members.some((member) => member.qualifiers.layout.offset !== undefined)) {
    asCompileError(at, () => layoutBlock(struct, layout.packing!, layout.align));
  }
}

/** The members stay separate variables; those that the block leaves out can no longer be named. */
function redeclareBlock(
  checker: Checker,
  { name, instance, at }: Syntax.Block,
  storage: BlockStorage,
  block: Qualifiers,
  members: readonly WrittenMember[],
): void {
  if (name !== perVertexBlock(checker.language) || storage === 'uniform' || storage === 'buffer')
    fail(at, `there is no '${storage}' block '${name}' to redeclare`);
  if (instance) fail(instance.at, `'${name}' cannot have an instance name here`);
  if (checker.blockNames.has(name)) fail(at, `'${name}' is already redeclared`);
  checker.blockNames.add(name);
  const remaining = new Set(perVertexMembers(checker.language));
  const early = [...remaining].find((member) => checker.builtIns.get(member)?.used || checker.redeclared.has(member));
  if (early) fail(at, `'${name}' must be redeclared before '${early}' is used or redeclared`);
  checkFeedback(checker, block.layout, null, at);

  let nextOffset = block.layout.xfbOffset;
  for (const member of members) {
    const variable = remaining.delete(member.name) && checker.builtIn(member.name);
    if (!variable) fail(member.at, `'${member.name}' is not a member of '${name}'`);
    const topics: Topic[] = [
      'storage',
      'precision',
      'precise',
      'invariant',
      'interpolation',
      'sampling',
      ...XFB_TOPICS,
    ];
    updateBuiltIn(checker, variable, member.type, member.written.permit(topics, `'${member.name}'`), member.at);
    const xfbOffset = member.written.layout.xfbOffset ?? nextOffset;
    if (xfbOffset === undefined) continue;
    variable.qualifiers = { ...variable.qualifiers, layout: { xfbBuffer: block.layout.xfbBuffer, xfbOffset } };
    if (nextOffset !== undefined) nextOffset = xfbOffset + 4 * member.type.components;
  }
  for (const omitted of remaining) checker.builtIns.set(omitted, null);
  agree(checker, redeclarationOf(name), members.map((member) => member.name).join(), at);
}
