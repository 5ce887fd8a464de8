/** How the linker tells lowering where each global lives. Lowering asks only about those that it meets. */
import type { Builder } from '../ir/builder';
import type { Memory, Output, Shader, Value } from '../ir/ir';
import type { Global } from '../shader';

/** The byte layout of one type. A scalar takes 4 bytes, and a bool is an int that is true unless it is 0. */
export interface MemoryLayout {
  /** Between an array's elements, or a matrix's columns (its rows, if `rowMajor`); otherwise unused. */
  readonly stride: number;
  readonly rowMajor: boolean;
  /** Of an array. */
  readonly element: MemoryLayout | null;
  /** Of a structure or block, one for each member, opaque ones too. Offsets count from the structure's start. */
  readonly members: readonly { readonly offset: number; readonly layout: MemoryLayout }[];
}

export interface MemoryPlace {
  /** For an array of blocks, `count` consecutive slots in flat order, and a null `index`. */
  readonly memory: Memory;
  readonly offset: number;
  /** For an array of blocks, that of one block. */
  readonly layout: MemoryLayout;
}

export interface Placement {
  /** A uniform that is not only samplers and images, a uniform or storage block, or atomic counters. */
  memory(global: Global): MemoryPlace;

  /**
   * The first sampler or image slot of the opaque member that these member indices lead to (none, for a plain
   * sampler or an array of them). Its instances, through all arrays on the way, have consecutive slots in flat order.
   */
  opaqueSlot(global: Global, memberPath: readonly number[]): number;

  /** The scalars of an `in` global, in flat order. Called once for each reachable one, before any other code. */
  input(builder: Builder, global: Global): readonly Value[];

  /**
   * All the stage's outputs, built-in ones included. Called once, after `main`, in the outermost body; `valuesOf`
   * gives the final scalars of an `out` global in flat order.
   */
  outputs(builder: Builder, valuesOf: (global: Global) => readonly Value[]): Output[];
}

export interface LoweredStage {
  /** Not yet optimised. */
  readonly shader: Shader;
  /** Lowering lays out `shared` variables itself. */
  readonly sharedBytes: number;
}
