import * as GL from '../../constants.generated';
import type { DeviceBuffer } from '../../device/resources';
import { noteUnseenMemory } from '../../platform/collection';
import { describeObject, type Labelled } from '../names';
import type { MapArrays } from './views';

export interface Mapping {
  readonly offset: number;
  readonly length: number;
  readonly access: number;
  /** What the user was given. */
  readonly view: ArrayBufferView;
  /** An ordinary mapping's own array, and where it goes back to. Null for a persistent mapping. */
  readonly copy: { readonly bytes: Uint8Array<ArrayBuffer>; readonly arrays: MapArrays } | null;
}

/** Its storage lives for as long as its name, a binding or an attachment refers to it. */
export class BufferObject implements Labelled {
  label = '';
  size = 0;
  usage: number = GL.STATIC_DRAW;
  immutable = false;
  storageFlags = 0;
  mapping: Mapping | null = null;
  /** The name has been deleted, and may now mean another buffer. */
  deleted = false;
  /** WebGL keeps indices apart from other data: the first binding decides. */
  holdsIndices: boolean | null = null;
  /** Every persistent view refers to this object, so the storage is safe to reuse once it has been collected. */
  viewToken: object | null = null;
  references = 1;
  bytesSent = 0;
  /** Spares most buffers the search for a transform feedback binding. */
  hasHadIndexedBinding = false;
  waits = 0;

  constructor(
    readonly name: number,
    readonly storage: DeviceBuffer,
  ) {}

  /** Mapped, and not persistently. */
  get isLocked(): boolean {
    return this.mapping !== null && this.mapping.copy !== null;
  }

  retain(): void {
    this.references++;
  }

  release(): void {
    if (--this.references > 0) return;
    this.forgetViews();
    this.storage.destroy();
  }

  /** From now on only the user's views keep persistently mapped storage alive. */
  forgetViews(): void {
    if (this.viewToken) noteUnseenMemory(this.size);
    this.viewToken = null;
  }
}

/** Moves one reference: `holder.buffer = rebind(holder.buffer, next)`. */
export function rebind<Next extends BufferObject | null>(previous: BufferObject | null, next: Next): Next {
  next?.retain();
  previous?.release();
  return next;
}

export function describeBuffer(buffer: BufferObject): string {
  return describeObject(buffer.deleted ? 'deleted buffer' : 'buffer', buffer);
}
