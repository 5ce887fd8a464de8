import * as GL from '../../../constants.generated';
import type { TransferFormat } from '../../../formats';
import { byteLengthOf } from '../../../platform/views';
import { type BufferUsage, type DeviceBuffer, OutOfMemory, type PersistentMemory } from '../../resources';
import { type Stream, Usage } from '../runtime';
import { convertPixel } from '../texel/convert-pixel';
import type { Block, BlockPool } from '../memory/blocks';
import type { Heap } from '../memory/heap';
import { copyInOrder, fillInOrder, fillNow, writeInOrder } from './transfers';

/** To copy this many untouched bytes to a new block costs about what it does to end a batch of draws. */
const WORTH_COPYING_BYTES = 16384;
/** Larger writes that must take their turn wait in a block, which counts against the budget for orphans. */
const COMMAND_WRITE_BYTES = 16384;
const ZERO_PIXEL = new Uint8Array(1);

const collectedViews = new FinalizationRegistry<() => void>((unpin) => unpin());

function isStreamed(usage: BufferUsage): boolean {
  if ('flags' in usage) return false;
  return usage.hint !== GL.STATIC_DRAW && usage.hint !== GL.STATIC_READ && usage.hint !== GL.STATIC_COPY;
}

/**
 * A write never waits for the draws that use the old bytes. It goes straight in when there are none, to a new block
 * when little else has to be copied, and otherwise takes its turn among them.
 *
 * A change of `address`, `size` or `usage` raises `stream.relocations`.
 */
export class SoftwareBuffer implements DeviceBuffer {
  size = 0;
  usage = new Usage();
  private readonly heap: Heap;
  private readonly pool: BlockPool;
  private block: Block | null = null;
  /** The block's address, whose bytes may not be ready. */
  private base = 0;
  /** Bytes that should be zeros, and are not yet. An upload usually comes first, and saves the fill. */
  private staleFrom = 0;
  private staleTo = 0;
  /** The span of this buffer's own writes that are waiting for their turn. */
  private queuedFrom = 0;
  private queuedTo = 0;
  private queuedAt = 0;
  /** Holders of persistent views. While there are any, the block neither moves nor is freed. */
  private pins = 0;
  private destroyed = false;

  constructor(private readonly stream: Stream) {
    this.heap = stream.heap;
    this.pool = stream.runtime.blocks;
    stream.own(this);
  }

  /** Read it anew after each relocation: that is what makes new storage zeros. */
  get address(): number {
    if (this.staleFrom < this.staleTo) this.zeroStaleBytes();
    return this.base;
  }

  allocate(size: number, usage: BufferUsage, data: ArrayBufferView | null): void {
    this.renew(size, isStreamed(usage));
    if (data) this.writeNow(0, data);
  }

  write(offset: number, data: ArrayBufferView, size = byteLengthOf(data)): void {
    if (!this.stream.isBusy(this.usage) || this.moveAround(offset, size)) this.writeNow(offset, data, size);
    else this.writeInTurn(offset, data);
  }

  writeUnsynchronized(offset: number, data: ArrayBufferView): void {
    this.stream.expose();
    // An earlier write that is still queued must not land on top of this one.
    if (this.isQueued(offset, data.byteLength)) this.writeInTurn(offset, data);
    else this.writeNow(offset, data);
  }

  read(offset: number, into: ArrayBufferView): void {
    this.stream.waitUntilWritten(this.usage);
    this.heap.read(this.address + offset, into);
  }

  readUnsynchronized(offset: number, into: ArrayBufferView): void {
    this.stream.expose();
    if (this.isQueued(offset, into.byteLength)) this.stream.waitUntilWritten(this.usage);
    this.heap.read(this.address + offset, into);
  }

  copyFrom(source: SoftwareBuffer, sourceOffset: number, offset: number, size: number): void {
    const { stream } = this;
    const isSourceReady = !stream.isBeingWritten(source.usage);
    if (isSourceReady && (!stream.isBusy(this.usage) || this.moveAround(offset, size))) {
      const from = source.address + sourceOffset;
      this.heap.copy(this.claim(offset, size), from, size);
    } else {
      copyInOrder(stream, this.address + offset, this.usage, source.address + sourceOffset, source.usage, size);
      this.noteQueued(offset, size);
    }
  }

  clear(offset: number, size: number, to: TransferFormat, from: TransferFormat, pixel: ArrayBufferView | null): void {
    const { stream } = this;
    const bytes = pixel ? convertPixel(stream, from, pixel, to) : ZERO_PIXEL;
    if (!stream.isBusy(this.usage) || this.moveAround(offset, size)) {
      fillNow(stream, this.claim(offset, size), size, bytes);
    } else {
      fillInOrder(stream, this.address + offset, this.usage, size, bytes);
      this.noteQueued(offset, size);
    }
  }

  /** All of it becomes zeros whether or not a draw is pending, so that no byte depends on timing. */
  invalidate(_offset: number, size: number): void {
    if (size < this.size || this.pins > 0) return;
    try {
      this.renew(size, true);
    } catch (error) {
      if (!(error instanceof OutOfMemory)) throw error;
      // Running out has ended all pending work, so this block will do.
      this.setBlock(this.block, size, size);
    }
  }

  mapPersistent(synchronize: boolean): PersistentMemory {
    this.stream.expose();
    if (synchronize || this.isQueued(0, this.size)) this.stream.waitUntilIdle(this.usage);
    return { buffer: this.heap.u8.buffer, byteOffset: this.address, keepWhileAlive: (holder) => this.pin(holder) };
  }

  destroy(): void {
    const { block } = this;
    this.destroyed = true;
    this.stream.disown(this);
    if (!block) return;
    this.stream.group.bytes -= this.size;
    this.size = this.base = this.staleTo = 0;
    this.stream.relocations++;
    if (this.pins > 0) this.heap.pinnedBytes += block.capacity;
    else this.retire(block);
  }

  private pin(holder: object): void {
    this.pins++;
    collectedViews.register(holder, this.unpin.bind(this));
  }

  private unpin(): void {
    if (--this.pins > 0 || !this.destroyed) return;
    this.heap.pinnedBytes -= this.block!.capacity;
    this.retire(this.block!);
  }

  /** Storage of this size that reads as zeros, and that no pending work uses. */
  private renew(size: number, streamed: boolean): void {
    const old = this.block;
    if (old && size > 0 && this.pool.suits(old, size, streamed) && !this.stream.isBusy(old.usage)) {
      return this.setBlock(old, size, size);
    }
    const block = size === 0 ? null : this.takeBlock(size, streamed);
    this.setBlock(block, size, Math.min(size, block?.staleBytes ?? 0));
    if (old) this.retire(old);
  }

  private setBlock(block: Block | null, size: number, staleBytes: number): void {
    this.block = block;
    this.base = block?.address ?? 0;
    this.usage = block?.usage ?? new Usage();
    this.stream.group.bytes += size - this.size;
    this.size = size;
    this.staleFrom = this.queuedAt = 0;
    this.staleTo = staleBytes;
    this.stream.relocations++;
  }

  private takeBlock(size: number, streamed: boolean): Block {
    this.stream.prepareToTake(size);
    try {
      return this.pool.take(size, streamed);
    } catch (error) {
      if (!(error instanceof OutOfMemory)) throw error;
      this.stream.reclaim();
      return this.pool.take(size, false);
    }
  }

  private retire(block: Block): void {
    this.stream.retire(block.usage, block.capacity, block.release);
  }

  /** If it pays, moves to a new block with all but the given range. True means that no pending work uses the buffer. */
  private moveAround(offset: number, size: number): boolean {
    const kept = this.size - size;
    const old = this.block!;
    if (this.pins > 0 || kept > size + WORTH_COPYING_BYTES) return false;
    if (kept > 0 && this.stream.isBeingWritten(old.usage)) return false;
    const block = this.tryTakeBlock(this.size);
    if (!block) return true;
    const from = this.address;
    const end = offset + size;
    if (offset > 0) this.heap.copy(block.address, from, offset);
    if (end < this.size) this.heap.copy(block.address + end, from + end, this.size - end);
    this.setBlock(block, this.size, 0);
    this.retire(old);
    return true;
  }

  /** Null means that memory ran out, and that all pending work has ended in the search for more. */
  private tryTakeBlock(size: number): Block | null {
    try {
      return this.takeBlock(size, true);
    } catch (error) {
      if (error instanceof OutOfMemory) return null;
      throw error;
    }
  }

  /** The address of a range that the caller is about to overwrite. */
  private claim(offset: number, size: number): number {
    if (this.staleFrom < this.staleTo) this.shrinkStaleBytes(offset, size);
    return this.base + offset;
  }

  private shrinkStaleBytes(offset: number, size: number): void {
    if (offset > this.staleFrom) this.zeroStaleBytes();
    else this.staleFrom = Math.max(this.staleFrom, offset + size);
  }

  private zeroStaleBytes(): void {
    this.heap.fill(this.base + this.staleFrom, 0, this.staleTo - this.staleFrom);
    this.staleTo = 0;
  }

  private writeNow(offset: number, data: ArrayBufferView, size = byteLengthOf(data)): void {
    this.heap.write(this.claim(offset, size), data, size);
  }

  private writeInTurn(offset: number, data: ArrayBufferView): void {
    const size = data.byteLength;
    if (size <= COMMAND_WRITE_BYTES) {
      writeInOrder(this.stream, this.address + offset, this.usage, data);
    } else {
      const staging = this.tryTakeBlock(size);
      if (!staging) return this.writeNow(offset, data);
      try {
        this.heap.write(staging.address, data);
        copyInOrder(this.stream, this.address + offset, this.usage, staging.address, staging.usage, size);
      } finally {
        this.retire(staging);
      }
    }
    this.noteQueued(offset, size);
  }

  private noteQueued(offset: number, size: number): void {
    const joins = this.isQueued(0, this.size);
    this.queuedFrom = joins ? Math.min(this.queuedFrom, offset) : offset;
    this.queuedTo = joins ? Math.max(this.queuedTo, offset + size) : offset + size;
    this.queuedAt = this.usage.writtenAt;
  }

  private isQueued(offset: number, size: number): boolean {
    return offset < this.queuedTo && offset + size > this.queuedFrom && !this.stream.queue.hasEnded(this.queuedAt);
  }
}
