/** Facts about what a type holds, worked out once for each structure. */
import { innermostElement, type StructType, type Type, UNSIZED } from './types';

export const Holds = {
  float: 1,
  int: 2,
  uint: 2,
  bool: 4,
  sampler: 8,
  image: 16,
  counter: 32,
  opaque: 8 | 16 | 32,
  matrix: 64,
  array: 128,
  unsizedArray: 256,
  struct: 512,
  void: 1024,
} as const;

export interface StructTraits {
  /** Of the members alone. */
  readonly holds: number;
  readonly depth: number;
  /** Counting those of nested structures. */
  readonly members: number;
  readonly indices: ReadonlyMap<string, number>;
  /** Where each member starts in flat order. */
  readonly starts: readonly number[];
}

const known = new WeakMap<StructType, StructTraits>();

export function structTraits(type: StructType): StructTraits {
  const earlier = known.get(type);
  if (earlier) return earlier;
  const traits = { holds: 0, depth: 1, members: 0, indices: new Map<string, number>(), starts: [] as number[] };
  let start = 0;
  for (const member of type.members) {
    traits.indices.set(member.name, traits.starts.length);
    traits.starts.push(start);
    start += member.type.components;
    traits.holds |= holds(member.type);
    traits.members++;
    const element = innermostElement(member.type);
    if (element.kind !== 'struct') continue;
    traits.depth = Math.max(traits.depth, structTraits(element).depth + 1);
    traits.members += structTraits(element).members;
  }
  known.set(type, traits);
  return traits;
}

/** The bits of `Holds` for the type and all its parts. */
export function holds(type: Type): number {
  switch (type.kind) {
    case 'numeric':
      return Holds[type.scalar] | (type.columns > 1 ? Holds.matrix : 0);
    case 'array':
      return Holds.array | (type.length === UNSIZED ? Holds.unsizedArray : 0) | holds(type.element);
    case 'struct':
      return Holds.struct | structTraits(type).holds;
    default:
      return Holds[type.kind];
  }
}
