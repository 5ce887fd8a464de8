/** Uniforms and blocks belong to the whole program, so the stages that declare one must agree about it. */
import type { Layout } from '../qualifiers';
import { LinkError, type CombinedStage, type Global } from '../shader';
import { containsType, innermostElement, sameType, type StructType, type Type } from '../types';
import { STAGE_BITS } from './reflection';

export interface SharedGlobal {
  /** Of the declarations, one with the largest array size. */
  global: Global;
  readonly declarations: Global[];
  /** What any declaration states. */
  layout: Layout;
  initialValue: Int32Array | null;
  /** The `STAGE_BITS` of the stages whose code reaches it. */
  stages: number;
}

function nounOf({ block, storage }: Global): string {
  return block ? `${storage === 'buffer' ? 'storage' : 'uniform'} block` : 'uniform';
}

function differ(global: Global, what: string): never {
  throw new LinkError(`the stages declare the ${nounOf(global)} '${global.name}' with different ${what}`);
}

/** An array whose size was only implied takes the size that another stage needs. */
function growsTo(smaller: Global, larger: Type): boolean {
  const { type } = smaller;
  if (!smaller.implicitlySized || type.kind !== 'array' || larger.kind !== 'array') return false;
  return type.length <= larger.length && sameType(type.element, larger.element);
}

const hasMatrix = (type: Type): boolean => containsType(type, (part) => part.kind === 'numeric' && part.columns > 1);

/** For types that are otherwise the same. */
function checkMembers(global: Global, a: Type, b: Type, comparePrecision: boolean, es: boolean): void {
  const [first, second] = [innermostElement(a), innermostElement(b)];
  if (first.kind !== 'struct') return;
  first.members.forEach(({ name, type, qualifiers }, i) => {
    const other = (second as StructType).members[i];
    const [layout, otherLayout] = [qualifiers.layout, other.qualifiers.layout];
    if (comparePrecision && qualifiers.precision !== other.qualifiers.precision) {
      differ(global, `precisions for '${name}'`);
    }
    if (layout.offset !== otherLayout.offset || layout.align !== otherLayout.align) {
      differ(global, `offsets or alignments for '${name}'`);
    }
    // GLSL ES 3.00, 4.3.7: the order must match even where it has no effect.
    const orderCounts = es || hasMatrix(type);
    if (orderCounts && layout.rowMajor !== otherLayout.rowMajor) differ(global, `matrix orders for '${name}'`);
    checkMembers(global, type, other.type, comparePrecision, es);
  });
}

function merge(shared: SharedGlobal, next: Global, stage: CombinedStage, webgl: boolean): void {
  const { global, initialValue } = shared;
  if (growsTo(global, next.type)) shared.global = next;
  else if (!sameType(global.type, next.type) && !growsTo(next, global.type)) {
    const sameName = global.type.name === next.type.name;
    differ(global, sameName ? 'members' : `types: ${global.type.name} and ${next.type.name}`);
  }
  if (global.block && (global.block.instanceName === null) !== (next.block!.instanceName === null)) {
    differ(global, 'forms: only one has an instance name');
  }

  const precisionCounts = global.block ? webgl : stage.version >= 300 || (global.used && next.used);
  const comparePrecision = stage.es && precisionCounts;
  const precisions = [global.qualifiers.precision, next.qualifiers.precision];
  if (comparePrecision && precisions[0] !== precisions[1]) differ(global, `precisions: ${precisions.join(' and ')}`);
  checkMembers(global, global.type, next.type, comparePrecision, stage.es);

  const stated = next.qualifiers.layout;
  for (const key of ['location', 'binding', 'offset', 'packing', 'format'] as const) {
    const [a, b] = [shared.layout[key], stated[key]];
    if (a !== undefined && b !== undefined && a !== b) differ(global, `values of ${key}: ${a} and ${b}`);
    if (a === undefined) shared.layout = { ...shared.layout, [key]: b };
  }
  if (initialValue && next.initialValue?.some((word, i) => word !== initialValue[i])) differ(global, 'initial values');
  shared.initialValue ??= next.initialValue;
}

/** The members of a block with no instance name are in the same scope as plain uniforms. */
function checkNamesAreUnique(all: readonly SharedGlobal[]): void {
  const owners = new Map<string, Global>();
  for (const { global } of all) {
    if (global.block?.instanceName) continue;
    const names = global.block ? (global.type as StructType).members.map(({ name }) => name) : [global.name];
    for (const name of names) {
      const owner = owners.get(name);
      if (owner) {
        const places = [owner, global].map((place) =>
          place.block ? `in the block '${place.name}'` : 'outside blocks',
        );
        throw new LinkError(`'${name}' is declared both ${places.join(' and ')}`);
      }
      owners.set(name, global);
    }
  }
}

export function shareGlobals(stages: readonly CombinedStage[], webgl: boolean): SharedGlobal[] {
  const byName = new Map<string, SharedGlobal>();
  for (const stage of stages) {
    for (const global of stage.globals) {
      if (global.storage !== 'uniform' && global.storage !== 'buffer') continue;
      const key = `${nounOf(global)} ${global.name}`;
      let shared = byName.get(key);
      if (shared) merge(shared, global, stage, webgl);
      else {
        const { initialValue, qualifiers } = global;
        byName.set(key, (shared = { global, declarations: [], layout: qualifiers.layout, initialValue, stages: 0 }));
      }
      shared.declarations.push(global);
      if (stage.reachable.has(global)) shared.stages |= STAGE_BITS[stage.stage];
    }
  }
  const all = [...byName.values()];
  checkNamesAreUnique(all);
  return all;
}
