import type { BufferRange } from '../../device/resources';
import { type BufferObject, rebind } from './buffer-object';

export const NO_RANGE: BufferRange = { buffer: null, offset: 0, size: 0 };

/** One binding point of an indexed target. */
export class IndexedBinding {
  buffer: BufferObject | null = null;
  offset = 0;
  /** 0 is the whole buffer, whatever its size becomes. */
  size = 0;
  range = NO_RANGE;

  /** The part of the range that lies within the buffer now. */
  get availableBytes(): number {
    return Math.max(0, Math.min(this.range.size, (this.buffer?.size ?? 0) - this.offset));
  }

  /** Says whether anything changed. */
  set(buffer: BufferObject | null, offset: number, size: number): boolean {
    if (buffer) buffer.hasHadIndexedBinding = true;
    if (buffer === null) offset = size = 0;
    if (buffer === this.buffer && offset === this.offset && size === this.size) return false;
    this.buffer = rebind(this.buffer, buffer);
    this.offset = offset;
    this.size = size;
    this.range = buffer ? { buffer: buffer.storage, offset, size: size || Infinity } : NO_RANGE;
    return true;
  }

  clear(): void {
    this.set(null, 0, 0);
  }
}

export function createBindings(count: number): IndexedBinding[] {
  return Array.from({ length: count }, () => new IndexedBinding());
}
