/** Takes a variable apart as reflection does: into scalars, vectors, matrices, opaque values, and arrays of those. */
import { layoutType, type SizedLayout } from '../memory-layout';
import type { Type } from '../types';
import type { LeafType } from './reflection';

export interface Leaf {
  /** An array's ends in `[0]`. */
  readonly name: string;
  readonly type: LeafType;
  readonly isArray: boolean;
  readonly arraySize: number;
  /** In bytes from the start of the variable. */
  readonly offset: number;
  readonly arrayStride: number;
  /** Of one element. */
  readonly layout: SizedLayout;
  /** The member indices that lead to it, joined by dots. */
  readonly path: string;
}

export function leavesOf(variableName: string, variableType: Type, variableLayout?: SizedLayout): Leaf[] {
  const leaves: Leaf[] = [];

  function visit(name: string, type: Type, layout: SizedLayout, offset: number, path: string): void {
    if (type.kind === 'struct') {
      type.members.forEach((member, i) => {
        const place = layout.members[i];
        visit(
          `${name}.${member.name}`,
          member.type,
          place.layout,
          offset + place.offset,
          path ? `${path}.${i}` : `${i}`,
        );
      });
    } else if (type.kind !== 'array') {
      leaves.push({ name, type, isArray: false, arraySize: 1, offset, arrayStride: 0, layout, path });
    } else if (type.element.kind === 'array' || type.element.kind === 'struct') {
      for (let i = 0; i < Math.max(type.length, 1); i++) {
        visit(`${name}[${i}]`, type.element, layout.element!, offset + i * layout.stride, path);
      }
    } else {
      const elements = { isArray: true, arraySize: type.length, arrayStride: layout.stride };
      leaves.push({ name: `${name}[0]`, type: type.element, ...elements, offset, layout: layout.element!, path });
    }
  }

  visit(variableName, variableType, variableLayout ?? layoutType(variableType, 'tight'), 0, '');
  return leaves;
}

/** The length that `leavesOf` would give. */
export function leafCount(type: Type): number {
  if (type.kind === 'struct') return type.members.reduce((sum, member) => sum + leafCount(member.type), 0);
  const isTakenApart = type.kind === 'array' && (type.element.kind === 'array' || type.element.kind === 'struct');
  return isTakenApart ? Math.max(type.length, 1) * leafCount(type.element) : 1;
}

/** `[0][0]`, `[0][1]` and so on in flat order, or one empty string for what is no array. */
export function subscriptsOf(type: Type): string[] {
  if (type.kind !== 'array') return [''];
  const inner = subscriptsOf(type.element);
  return Array.from({ length: type.length }, (_, i) => inner.map((rest) => `[${i}]${rest}`)).flat();
}

/** How many parts of a type count, where `weigh` gives the count for each leaf type. */
export function countIn(type: Type, weigh: (leaf: LeafType) => number): number {
  if (type.kind === 'array') return type.length * countIn(type.element, weigh);
  if (type.kind === 'struct') return type.members.reduce((sum, member) => sum + countIn(member.type, weigh), 0);
  return weigh(type);
}
