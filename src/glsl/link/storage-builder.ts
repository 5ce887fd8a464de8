import type { MemoryPlace } from '../lower/placement';
import type { Global } from '../shader';
import type { Storage } from './linked-program';
import type { BufferResource, VariableResource } from './reflection';
import type { SharedGlobal } from './shared-globals';

/** What placing the default block, the blocks and the atomic counters each add to. */
export class StorageBuilder implements Storage {
  readonly places = new Map<Global, MemoryPlace>();
  readonly opaqueSlots = new Map<Global, Map<string, { kind: 'sampler' | 'image'; first: number }>>();
  initialWords = new Int32Array(0);
  readonly buffers: Storage['buffers'][number][] = [];
  readonly samplers: Storage['samplers'][number][] = [];
  readonly images: Storage['images'][number][] = [];

  readonly uniforms: VariableResource[] = [];
  readonly bufferVariables: VariableResource[] = [];
  readonly uniformBlocks: BufferResource[] = [];
  readonly storageBlocks: BufferResource[] = [];
  readonly counterBuffers: BufferResource[] = [];

  place(shared: SharedGlobal, place: MemoryPlace): void {
    for (const declaration of shared.declarations) this.places.set(declaration, place);
  }
}
