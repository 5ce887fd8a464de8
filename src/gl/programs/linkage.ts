import type { Device } from '../../device/device';
import type { UniformValues } from '../../device/state';
import { buildProgram } from '../../glsl/cache/build';
import type { LinkedProgram, LinkRequest } from '../../glsl/link/linked-program';
import type { VariableResource } from '../../glsl/link/reflection';
import { Executable } from './executable';
import { shapeOf } from './uniform-shape';

/** What one uniform location refers to. */
export interface UniformPlace {
  readonly uniform: VariableResource;
  readonly shape: number;
  /** The word in the default block, or the sampler or image slot. */
  readonly start: number;
  /** This element and those after it. */
  readonly elements: number;
}

function placesOf(uniforms: readonly VariableResource[]): (UniformPlace | undefined)[] {
  const located = uniforms.filter(({ location }) => location >= 0);
  const length = located.reduce((end, { location, arraySize }) => Math.max(end, location + arraySize), 0);
  const places = Array.from<UniformPlace | undefined>({ length });
  for (const uniform of located) {
    const { type, location, arraySize, storage } = uniform;
    const shape = shapeOf(type);
    for (let i = 0; i < arraySize; i++) {
      places[location + i] = { uniform, shape, start: storage + i * type.components, elements: arraySize - i };
    }
  }
  return places;
}

/** Words that can be written as floats too. */
export class UniformBlock implements UniformValues {
  readonly floats: Float32Array;
  version = 0;

  constructor(readonly words: Int32Array) {
    this.floats = new Float32Array(words.buffer, words.byteOffset, words.length);
  }
}

let linkageCount = 0;

/** One successful link of a program, and the values that have been set since. */
export class Linkage {
  readonly id = linkageCount++;
  readonly linked: LinkedProgram;
  readonly uniforms: UniformBlock;
  /** By location. */
  readonly places: readonly (UniformPlace | undefined)[];
  // By slot.
  readonly bufferBindings: Int32Array;
  readonly samplerUnits: Int32Array;
  readonly imageUnits: Int32Array;
  /** Null if there is only a fragment stage, which cannot run until it is joined to a vertex stage. */
  readonly executable: Executable | null;
  /** Those that `joinStages` made with this as a part. */
  readonly joins = new Map<string, Executable>();

  /** Throws a `LinkError` if the units do not link. */
  constructor(device: Device, request: LinkRequest) {
    const { linked, generated } = buildProgram(request);
    this.linked = linked;
    const { stages, storage } = linked;
    this.uniforms = new UniformBlock(storage.initialWords.slice());
    this.places = placesOf(linked.reflection.uniforms);
    this.bufferBindings = Int32Array.from(storage.buffers, ({ binding }) => binding);
    this.samplerUnits = Int32Array.from(storage.samplers, ({ binding }) => binding);
    this.imageUnits = Int32Array.from(storage.images, ({ binding }) => binding);
    this.executable = stages.vertex || stages.compute ? new Executable(device, generated, [this], this.uniforms) : null;
  }

  destroy(): void {
    this.executable?.release();
    for (const [key, joined] of this.joins) {
      for (const part of joined.parts) part.joins.delete(key);
      joined.release();
    }
  }
}
