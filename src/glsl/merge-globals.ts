/** Makes one global of those that several units of a stage declare, and sizes the arrays that have no size yet. */
import type { Qualifiers } from './qualifiers';
import { type CompiledShader, LinkError } from './shader';
import { Variable, WHOLE } from './tree';
import { Holds, holds } from './type-traits';
import { arrayType, sameType, structType, type Type, UNSIZED } from './types';

export function mergeGlobals(units: readonly CompiledShader[]): Map<Variable, Variable> {
  const groups = new Map<string, Variable[]>();
  for (const variable of units.flatMap(({ code }) => code.variables)) {
    const key = variable.block ? `${variable.storage} ${variable.name}` : variable.name;
    const group = groups.get(key) ?? [];
    groups.set(key, group);
    group.push(variable);
  }
  const merged = new Map<Variable, Variable>();
  for (const group of groups.values()) {
    const isFinal = group.length === 1 && !(holds(group[0].type) & Holds.unsizedArray);
    const result = isFinal ? group[0] : merge(group);
    for (const variable of group) merged.set(variable, result);
  }
  if (units.length > 1) checkInitialisers(units, merged);
  return merged;
}

function differs({ name }: Variable, what: string): LinkError {
  return new LinkError(`'${name}' is declared with different ${what} in two shaders of one stage`);
}

/** A compiled unit never changes, so the result is a new variable. */
function merge(group: readonly Variable[]): Variable {
  const [first] = group;
  const result = Object.assign(new Variable(first.name, first.type, first.storage), first);
  result.highestIndices = new Map();
  for (const other of group) {
    if (other.storage !== first.storage || other.readOnly !== first.readOnly) throw differs(first, 'storage');
    const type = commonType(result.type, other.type);
    if (!type) throw differs(first, `types, '${result.type.name}' and '${other.type.name}',`);
    result.type = type;
    result.qualifiers = mergeQualifiers(first, result.qualifiers, other.qualifiers);
    if (!instanceNamesMatch(first, other)) throw differs(first, 'instance names');
    if (result.initialValue && other.initialValue && result.initialValue.join() !== other.initialValue.join()) {
      throw differs(first, 'initial values');
    }
    result.initialValue ??= other.initialValue;
    result.used ||= other.used;
    result.written ||= other.written;
    result.indexedAtRunTime ||= other.indexedAtRunTime;
    result.implicitlySized &&= other.implicitlySized;
    for (const [key, index] of other.highestIndices ?? []) {
      result.highestIndices.set(key, Math.max(index, result.highestIndices.get(key) ?? 0));
    }
  }
  result.type = withImpliedSizes(result, result.type, WHOLE);
  return result;
}

function instanceNamesMatch({ block: a, storage }: Variable, { block: b }: Variable): boolean {
  if (!a || !b) return true;
  const mayDiffer = storage === 'uniform' || storage === 'buffer';
  return mayDiffer ? (a.instanceName === null) === (b.instanceName === null) : a.instanceName === b.instanceName;
}

/** The type that two declarations describe, where either may have left out a size. */
function commonType(a: Type, b: Type): Type | null {
  if (a.kind === 'array' && b.kind === 'array') {
    const element = commonType(a.element, b.element);
    const agree = a.length === b.length || a.length === UNSIZED || b.length === UNSIZED;
    return element && agree ? arrayType(element, Math.max(a.length, b.length)) : null;
  }
  if (!sameType(a, b)) return null;
  const sameQualifiers =
    a.kind !== 'struct' ||
    b.kind !== 'struct' ||
    a.members.every(
      ({ qualifiers }, i) => describeQualifiers(qualifiers) === describeQualifiers(b.members[i].qualifiers),
    );
  return sameQualifiers ? a : null;
}

function describeQualifiers({ layout, interpolation, sampling, memory }: Qualifiers): string {
  return JSON.stringify([
    Object.entries(layout).toSorted(([a], [b]) => a.localeCompare(b)),
    interpolation ?? 'smooth',
    sampling,
    memory,
  ]);
}

/** What only one unit states in a layout holds for all. */
function mergeQualifiers(variable: Variable, a: Qualifiers, b: Qualifiers): Qualifiers {
  const merged = { ...a, layout: { ...b.layout, ...a.layout } };
  if (variable.builtIn)
    return { ...merged, interpolation: a.interpolation ?? b.interpolation, invariant: a.invariant || b.invariant };
  const reversed = { ...b, layout: { ...a.layout, ...b.layout } };
  if (describeQualifiers(merged) !== describeQualifiers(reversed) || a.invariant !== b.invariant)
    throw differs(variable, 'qualifiers');
  return merged;
}

/** `key` finds the highest index of this array in the variable's table. */
export function withImpliedSizes(variable: Variable, type: Type, key: number): Type {
  if (type.kind === 'array') {
    const needed = (variable.highestIndices?.get(key) ?? 0) + 1;
    if (type.length !== UNSIZED && needed > type.length) {
      throw new LinkError(
        `one shader uses index ${needed - 1} of '${variable.name}', which another declares as '${type.name}'`,
      );
    }
    const element = key === WHOLE && variable.block ? withSizedMembers(variable, type.element) : type.element;
    return arrayType(element, type.length === UNSIZED ? needed : type.length);
  }
  return key === WHOLE && variable.block ? withSizedMembers(variable, type) : type;
}

function withSizedMembers(variable: Variable, type: Type): Type {
  if (type.kind === 'array') return arrayType(withSizedMembers(variable, type.element), type.length);
  if (type.kind !== 'struct') return type;
  const runTimeSized = variable.storage === 'buffer' ? type.members.length - 1 : -1;
  const members = type.members.map((member, i) => {
    if (i === runTimeSized) return member;
    if (
      runTimeSized >= 0 &&
      holds(member.type) & Holds.unsizedArray &&
      !Number.isFinite(variable.highestIndices?.get(i))
    ) {
      throw new LinkError(`'${member.name}' needs a size, since it is not the last member of '${type.name}'`);
    }
    return { ...member, type: withImpliedSizes(variable, member.type, i) };
  });
  return structType(type.name, members);
}

function checkInitialisers(units: readonly CompiledShader[], merged: ReadonlyMap<Variable, Variable>): void {
  const allConstant = new Map<Variable, boolean>();
  for (const statement of units.flatMap(({ code }) => code.initialisers.body!)) {
    if (statement.kind !== 'declare') continue;
    const variable = merged.get(statement.variable)!;
    const isConstant = statement.value?.kind === 'constant';
    if (allConstant.has(variable) && !(isConstant && allConstant.get(variable))) {
      throw new LinkError(`'${variable.name}' has several initialisers, and they are not all constant`);
    }
    allConstant.set(variable, isConstant);
  }
}
