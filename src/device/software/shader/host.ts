/** What the kernel around a shader gives it. */
import type { Interpolate, Memory, SystemInput } from '../../../glsl/ir/ir';
import type { I32, V128 } from '../../../kernel';
import type { Pointer } from '../layout/pointers';
import { record } from '../layout/record';

export interface ShaderHost {
  /** From `SoftwareProgram.writeUniforms`. */
  readonly uniforms: I32;
  /** From `SoftwareProgram.writeResources`. */
  readonly resources: I32;
  /** The thread's scratch, of which the shader takes what `SHADER` lays out. */
  readonly scratch: Pointer<'scratch'>;
  /** Called as late as it can be, and may emit statements. */
  input(slot: number): V128;
  interpolate(slot: number, at: Interpolate['at'], operands: V128[]): V128;
  /** Bools are lane masks. An int whose lanes follow from the first may be given as that one. */
  system(name: SystemInput, component: number): V128 | I32;
  /** Locates shared memory, and the memories that phases add. */
  fixedMemory?(memory: Memory): FixedMemory;
}

export interface FixedMemory {
  readonly base: I32;
  readonly size: number;
  /** In a frame, the bytes from one value to the next. */
  readonly pitch?: number;
}

/** The resources start with one of these for each buffer slot; texture descriptors follow. Sizes are whole words. */
export const BUFFER = record({ address: 1, size: 1 });

export const descriptorsOffset = (bufferSlots: number): number => 16 * Math.ceil((bufferSlots * BUFFER.BYTES) / 16);
