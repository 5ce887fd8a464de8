/** A stage's inputs and outputs, with blocks taken apart into their members. */
import type { Qualifiers } from '../qualifiers';
import { LinkError, type CombinedStage, type Global } from '../shader';
import { innermostElement, type NumericType, type StructType, type Type } from '../types';
import { countIn, leavesOf, subscriptsOf } from './leaves';
import { STAGE_BITS, variableResource, type VariableResource } from './reflection';

/** Far above what any stage can pass on, so that an unused variable need not fit the real limits. */
const MOST_COMPONENTS = 2 ** 14;

export interface InterfaceVariable {
  /** As transform feedback names it: `colour`, `Block.colour`, `Block[1].colour`. */
  readonly name: string;
  /** What matches it by name in another stage. */
  readonly key: string;
  readonly type: Type;
  readonly qualifiers: Qualifiers;
  readonly global: Global;
  /** Its first scalar, in the global's flat order. */
  readonly first: number;
  /** -1 for none. */
  readonly location: number;
  readonly component: number;
  /** 1 for the second colour of dual-source blending. */
  readonly colourIndex: number;
}

export function locationCount(type: Type): number {
  return countIn(type, (leaf) => (leaf as NumericType).columns);
}

function blockMembers(global: Global): InterfaceVariable[] {
  const { members } = innermostElement(global.type) as StructType;
  let first = 0;
  let next = global.qualifiers.layout.location ?? -1;
  return subscriptsOf(global.type).flatMap((subscript, element) =>
    members.map(({ name, type, qualifiers }) => {
      const key = `${global.name}${subscript}.${name}`;
      const location = (element === 0 ? qualifiers.layout.location : undefined) ?? next;
      const place = { first, location, component: qualifiers.layout.component ?? 0, colourIndex: 0 };
      first += type.components;
      if (location >= 0) next = location + locationCount(type);
      return { name: global.block!.instanceName === null ? name : key, key, type, qualifiers, global, ...place };
    }),
  );
}

export function variablesOf(global: Global): InterfaceVariable[] {
  const { name, type, qualifiers } = global;
  if (global.block) return blockMembers(global);
  const { location = -1, component = 0, index = 0 } = qualifiers.layout;
  return [{ name, key: name, type, qualifiers, global, first: 0, location, component, colourIndex: index }];
}

export function interfaceOf(stage: CombinedStage, storage: 'in' | 'out'): InterfaceVariable[] {
  const globals = stage.globals.filter((global) => global.storage === storage);
  const components = globals.reduce((sum, { type }) => sum + type.components, 0);
  if (components > MOST_COMPONENTS) {
    throw new LinkError(
      `the ${stage.stage} shader declares ${components} ${storage}put components; the limit is ${MOST_COMPONENTS}`,
    );
  }
  return globals.flatMap(variablesOf);
}

export interface PlacedScalar {
  readonly type: NumericType;
  /** 4 × location + component, if the variable has a location. */
  readonly position: number;
}

/** In flat order. */
export function scalarsOf(variable: InterfaceVariable): PlacedScalar[] {
  const scalars: PlacedScalar[] = [];
  let position = 4 * variable.location + variable.component;
  for (const leaf of leavesOf(variable.name, variable.type)) {
    const type = leaf.type as NumericType;
    for (let vector = 0; vector < leaf.arraySize * type.columns; vector++, position += 4) {
      for (let row = 0; row < type.rows; row++) scalars.push({ type, position: position + row });
    }
  }
  return scalars;
}

/** Variables may share a location only in different components, and only if they are stored and interpolated alike. */
export function checkLocations(variables: readonly InterfaceVariable[], limit: number, noun: string): void {
  const owners = new Map<number, InterfaceVariable>();
  const kinds = new Map<number, [kind: string, name: string]>();
  for (const variable of variables) {
    const { name, location, qualifiers } = variable;
    if (location < 0) continue;
    checkFits(variable, limit, noun);
    for (const { type, position } of scalarsOf(variable)) {
      const at = position >> 2;
      const owner = owners.get(position);
      if (owner) throw new LinkError(`the ${noun}s '${owner.name}' and '${name}' overlap at location ${at}`);
      owners.set(position, variable);
      const kind = [type.scalar === 'float', qualifiers.interpolation ?? 'smooth', qualifiers.sampling].join();
      const [otherKind, other] = kinds.get(at) ?? [kind, name];
      if (otherKind !== kind) {
        throw new LinkError(`'${other}' and '${name}' share location ${at}, but differ in type or interpolation`);
      }
      kinds.set(at, [kind, name]);
    }
  }
}

export function checkFits({ name, type, location }: InterfaceVariable, limit: number, noun: string): void {
  const last = location + locationCount(type) - 1;
  if (last >= limit) throw new LinkError(`the ${noun} '${name}' reaches location ${last}; the highest is ${limit - 1}`);
}

export function reflectInterface(stage: CombinedStage, variables: readonly InterfaceVariable[]): VariableResource[] {
  return variables.flatMap(({ name, type, global, location, component, colourIndex }) => {
    const isColour = stage.stage === 'fragment' && global.storage === 'out' && !global.builtIn;
    let next = location;
    return leavesOf(name, type).map((leaf) => {
      const place = { location: location < 0 || global.builtIn ? -1 : next, component };
      next += leaf.arraySize * locationCount(leaf.type);
      return variableResource(leaf, STAGE_BITS[stage.stage], { ...place, colourIndex: isColour ? colourIndex : -1 });
    });
  });
}
