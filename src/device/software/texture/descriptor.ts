/** What a shader finds in a sampler slot, and how it calls the functions named there. */
import type { TextureAccess } from '../../../glsl/ir/ir';
import type { SamplerSlot } from '../../../glsl/program-code';
import { type I32, signature, type Signature } from '../../../kernel';
import { record } from '../layout/record';

const GATHERS = ['gather0', 'gather1', 'gather2', 'gather3'] as const;
const FILTERED = ['sample', 'bias', 'lod', 'gradient'] as const;
const WITH_OFFSETS = [...FILTERED, ...GATHERS] as const;

export type LookupKind = (typeof WITH_OFFSETS)[number] | 'fetch' | 'queryLod';

/** One way of reading a texture, which has a function of its own. The caller adds the offsets of a `fetch`. */
export interface Lookup {
  readonly kind: LookupKind;
  readonly offsets: boolean;
  /** For many quads, whose operands and results are in memory. */
  readonly batched: boolean;
}

export const LOOKUPS: readonly Lookup[] = [
  ...WITH_OFFSETS.flatMap((kind) => [false, true].map((offsets) => ({ kind, offsets, batched: false }))),
  ...FILTERED.flatMap((kind) => [false, true].map((offsets) => ({ kind, offsets, batched: true }))),
  { kind: 'fetch', offsets: false, batched: false },
  { kind: 'queryLod', offsets: false, batched: false },
];

/** `TABLE` is the base level's `Level` record. `LAST_LEVEL` to `BIAS` are in 256ths of a level. `BORDER` is a texel. */
export const Descriptor = record({
  TABLE: 1,
  LEVELS: 1,
  SAMPLES: 1,
  LAST_LEVEL: 1,
  MIN_LOD: 1,
  MAX_LOD: 1,
  BIAS: 1,
  /** A float. */
  ANISOTROPY: 1,
  BORDER: 4,
  BUFFER_ADDRESS: 1,
  BUFFER_TEXELS: 1,
  FUNCTIONS: LOOKUPS.length,
});

/** A sampler slot in its stored shape, with a bit for each colour component that the program reads from it. */
export interface SlotUse extends SamplerSlot {
  readonly components: number;
}

/** The position in `LOOKUPS`; -1 for the queries that need no function. */
export function lookupIndex({ mode, level, offsets, gatherComponent }: TextureAccess, batched = false): number {
  const kind = mode === 'gather' ? GATHERS[gatherComponent] : mode === 'sample' && level ? 'bias' : mode;
  const offset = offsets.length > 0 && mode !== 'fetch';
  return LOOKUPS.findIndex((lookup) => lookup.kind === kind && lookup.offsets === offset && lookup.batched === batched);
}

export const gatheredComponent = ({ kind }: Lookup): number => (GATHERS as readonly string[]).indexOf(kind);

export interface Operands<Item> {
  readonly coordinates: readonly Item[];
  readonly level: readonly Item[];
  readonly reference: readonly Item[];
  readonly gradients: readonly Item[];
  readonly offsets: readonly Item[];
}

/** How many vectors of each sort follow the descriptor's address, in the order of the fields and of `operandsOf`. */
export function operandCounts(
  { shape, shadow }: SamplerSlot,
  { kind, offsets }: Lookup,
): [keyof Operands<never>, number][] {
  const { axes } = shape;
  return [
    ['coordinates', kind === 'queryLod' ? axes : shape.coordinates],
    ['level', kind === 'bias' || kind === 'lod' || kind === 'fetch' ? 1 : 0],
    ['reference', shadow && kind !== 'queryLod' && kind !== 'fetch' ? 1 : 0],
    ['gradients', kind === 'gradient' ? 2 * axes : 0],
    ['offsets', offsets ? axes : 0],
  ];
}

/** The components that the function returns, in order. */
export function returnedComponents(use: SlotUse, lookup: Lookup): number[] {
  const mask = lookup.kind === 'queryLod' ? 3 : gatheredComponent(lookup) >= 0 ? 15 : use.components;
  return [0, 1, 2, 3].filter((component) => (mask >> component) & 1);
}

/**
 * What a batched function takes after the descriptor. The quads' first operands lie side by side between `from` and `to`,
 * a whole number of vectors, and each further operand is `pitch` bytes on. The four components take their places.
 * `carried` is room for `TwoPasses`.
 */
export interface BatchedOperands {
  readonly from: I32;
  readonly to: I32;
  readonly pitch: I32;
  readonly carried: I32;
}

export const BATCHED_SIGNATURE = signature(['i32', 'i32', 'i32', 'i32', 'i32']);

export const vectors = (count: number): 'v128'[] => Array.from({ length: count }, () => 'v128');

/** Of a function for one vector, which takes the descriptor first. */
export const lookupSignature = (
  operands: number,
  results: number,
): Signature<readonly ['i32', ...'v128'[]], 'v128'[]> => signature(['i32', ...vectors(operands)], vectors(results));
