/** What a declaration says besides its type and name. */
import type { VaryingSlot } from './program-code';

export type Precision = 'lowp' | 'mediump' | 'highp';

export type Packing = 'shared' | 'packed' | 'std140' | 'std430';

/** Only what the source states, or takes from a default such as `layout(std140) uniform;`. */
export interface Layout {
  readonly location?: number;
  readonly component?: number;
  readonly index?: number;
  readonly binding?: number;
  /** Of a block member. An atomic counter always has one, explicit or implied. */
  readonly offset?: number;
  readonly align?: number;
  /** Every uniform and storage block has one. */
  readonly packing?: Packing;
  /** Every member of a uniform or storage block has one, and it holds for all matrices within that member. */
  readonly rowMajor?: boolean;
  readonly xfbBuffer?: number;
  readonly xfbOffset?: number;
  readonly xfbStride?: number;
  /** An image's format as GLSL spells it: `rgba32f`. */
  readonly format?: string;
}

/** Bits of `Qualifiers.memory`. */
export const MemoryQualifier = { coherent: 1, volatile: 2, restrict: 4, readonly: 8, writeonly: 16 } as const;

export interface Qualifiers {
  readonly layout: Layout;
  /** Null when none is written, which means smooth. */
  readonly interpolation: VaryingSlot['interpolation'] | null;
  readonly sampling: VaryingSlot['sampling'];
  readonly invariant: boolean;
  /** With the default applied, in GLSL ES; null in desktop GLSL and for types that have none. */
  readonly precision: Precision | null;
  readonly memory: number;
}

export const NO_QUALIFIERS: Qualifiers = {
  layout: {},
  interpolation: null,
  sampling: 'centre',
  invariant: false,
  precision: null,
  memory: 0,
};
