/** What the linker hands to a device: optimised IR, and the slots that it refers to. No names are left. */
import type { Format } from '../formats/format';
import type { TextureShape } from '../formats/shape';
import type { Shader, Stage } from './ir/ir';

export type NumberClass = 'float' | 'int' | 'uint';

/** One scalar that the fragment shader reads. Flat slots come after all the others. */
export interface VaryingSlot {
  readonly interpolation: 'smooth' | 'noperspective' | 'flat';
  readonly sampling: 'centre' | 'centroid' | 'sample';
}

/** A uniform block, a storage block, or one binding's atomic counters. Each element of a block array has a slot. */
export interface BufferSlot {
  readonly kind: 'uniform' | 'storage' | 'counter';
  /** Without the elements of an unsized array. */
  readonly minimumBytes: number;
  readonly written: boolean;
}

export interface SamplerSlot {
  readonly shape: TextureShape;
  readonly numberClass: NumberClass;
  readonly shadow: boolean;
}

export interface ImageSlot {
  readonly shape: TextureShape;
  readonly numberClass: NumberClass;
  /** Null for a write-only image that declares none. */
  readonly format: Format | null;
  readonly written: boolean;
}

export interface FeedbackLayout {
  /** Bytes per vertex in each buffer; 0 for one that is not used. */
  readonly strides: readonly number[];
  /** Where each `feedback` output, one 32-bit word, goes within its vertex. */
  readonly captures: readonly { readonly buffer: number; readonly offset: number }[];
}

export interface ProgramCode {
  readonly vertex: Shader | null;
  readonly fragment: Shader | null;
  readonly compute: Shader | null;

  /** By location; null where the vertex shader reads nothing. */
  readonly attributes: readonly (NumberClass | null)[];
  readonly varyings: readonly VaryingSlot[];
  /** By draw buffer; null where the fragment shader writes nothing. */
  readonly colours: readonly (NumberClass | null)[];
  readonly feedback: FeedbackLayout | null;

  /** The size of the default block, a multiple of 16. */
  readonly uniformBytes: number;
  readonly buffers: readonly BufferSlot[];
  readonly samplers: readonly SamplerSlot[];
  readonly images: readonly ImageSlot[];

  /** The stages that use `precise`. The IR does not say where, so none of their arithmetic may be fused or reordered. */
  readonly preciseStages: readonly Stage[];
  readonly earlyFragmentTests: boolean;
  /** The fragment shader reads `gl_SampleID`, `gl_SamplePosition` or a `sample` input. */
  readonly perSample: boolean;
  readonly workGroupSize: readonly [number, number, number];
  readonly sharedBytes: number;
}
