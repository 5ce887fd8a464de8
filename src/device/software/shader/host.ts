/** What the kernel around a shader gives it. */
import type { Interpolate, Memory, SystemInput } from '../../../glsl/ir/ir';
import { LIMITS } from '../../../limits';
import type { I32, V128 } from '../../../wasm';
import { record } from '../runtime';

export interface ShaderHost {
  /** From `SoftwareProgram.writeUniforms`. */
  readonly uniforms: I32;
  /** From `SoftwareProgram.writeResources`. */
  readonly resources: I32;
  /** The thread's scratch, of which the shader takes `SHADER_SCRATCH_BYTES`. */
  readonly scratch: I32;
  /** Asked for at the start of each run. */
  fuel(): I32;
  /** Called as late as it can be, and may emit statements. `turn` is 1 for the second vector of a pair, else 0. */
  input(slot: number, turn: number): V128;
  interpolate(slot: number, at: Interpolate['at'], operands: V128[], turn: number): V128;
  /** Bools are lane masks. An int whose lanes follow from the first may be given as that one. */
  system(name: SystemInput, component: number, turn: number): V128 | I32;
  /** Locates shared memory, and the memories that phases add. */
  fixedMemory?(memory: Memory, turn: number): FixedMemory;
}

export interface FixedMemory {
  readonly base: I32;
  readonly size: number;
}

/** By one shader or phase, and by all the phases of a kernel together. */
export const MOST_HOISTED_VALUES = { each: 2048, all: 16384 } as const;
/** Scalars in the arrays that one shader indexes at run time. */
export const MOST_ARRAY_ELEMENTS = 3 * 2 ** 16 - 2 ** 10;

export const SCRATCH = record({
  /** The runtime's words, of which the first is for a `Failure`. */
  failure: 4,
  /** Takes the stores of lanes that must not store. */
  sink: 4,
  /** Four vectors that are then read lane by lane. */
  lanes: 16,
  hoisted: MOST_HOISTED_VALUES.all,
  /** Copies of uniform buffers that are shorter than their blocks. */
  padded: (LIMITS.uniformBlocksPerStage * LIMITS.uniformBlockBytes) / 4,
  arrays: 4 * MOST_ARRAY_ELEMENTS,
});

export const SHADER_SCRATCH_BYTES = SCRATCH.BYTES;

/** The resources start with one of these for each buffer slot; texture descriptors follow. Sizes are whole words. */
export const BUFFER = record({ address: 1, size: 1 });

export const descriptorsOffset = (bufferSlots: number): number => 16 * Math.ceil((bufferSlots * BUFFER.BYTES) / 16);
