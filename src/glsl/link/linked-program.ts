/** What goes into a link, and what comes out. */
import type { Stage } from '../ir/ir';
import type { MemoryPlace } from '../lower/placement';
import type { BufferSlot, FeedbackLayout, ImageSlot, SamplerSlot } from '../program-code';
import type { CombinedStage, CompiledShader, Global } from '../shader';
import type { InterfaceVariable } from './interface';
import type { Reflection } from './reflection';

export type Stages = Readonly<Partial<Record<Stage, CombinedStage>>>;

export interface ColourBinding {
  readonly location: number;
  readonly index: number;
}

export interface LinkRequest {
  readonly units: readonly CompiledShader[];
  readonly webgl: boolean;
  readonly separable: boolean;
  readonly attributeBindings: ReadonlyMap<string, number>;
  readonly colourBindings: ReadonlyMap<string, ColourBinding>;
  readonly feedbackVaryings: readonly string[];
  readonly separateFeedback: boolean;
}

/** Where a program's uniforms, blocks and opaque values live. Slots and offsets count from 0 in each program. */
export interface Storage {
  readonly places: ReadonlyMap<Global, MemoryPlace>;
  /** For each global, by the member path that leads to samplers or images. */
  readonly opaqueSlots: ReadonlyMap<Global, ReadonlyMap<string, { kind: 'sampler' | 'image'; first: number }>>;
  /** The default block as linked. Its length is a multiple of 4. */
  readonly initialWords: Int32Array;
  /** By slot, each with the binding point or unit that it starts with. */
  readonly buffers: readonly Named<Omit<BufferSlot, 'written'>>[];
  readonly samplers: readonly Named<SamplerSlot>[];
  readonly images: readonly Named<Omit<ImageSlot, 'written'>>[];
}

export type Named<Slot> = Slot & { readonly name: string; readonly binding: number };

/** One scalar of an output; a null global is a built-in that the shader never names. */
export interface Scalar {
  readonly global: Global | null;
  readonly index: number;
}

export interface Feedback {
  readonly layout: FeedbackLayout;
  /** What each of the layout's captures holds. */
  readonly sources: readonly Scalar[];
}

/** Everything about a program but its code, which `generateCode` makes from the stages of one program or of two. */
export interface LinkedProgram {
  readonly stages: Stages;
  readonly separable: boolean;
  readonly storage: Storage;
  /** The active ones, legacy built-ins included, each with its location. */
  readonly attributes: readonly InterfaceVariable[];
  /** The fragment shader's own outputs, each with its location. */
  readonly colours: readonly InterfaceVariable[];
  readonly feedback: Feedback | null;
  readonly separateFeedback: boolean;
  readonly reflection: Reflection;
}
