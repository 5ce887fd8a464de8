import type { Heap } from '../memory/heap';
import { DeferredFrees } from './deferred-frees';

/** Chunks grow, since most share groups record little. */
const CHUNK_BYTES = { first: 16 * 1024, most: 128 * 1024 } as const;
export const COMMAND_BYTES_BUDGET = 8 * 2 ** 20;

/** Hands out memory that lives until the task being recorded has ended. */
export class CommandMemory {
  readonly filled = new DeferredFrees();
  private chunk = 0;
  private cursor = 0;
  private end = 0;

  constructor(
    private readonly heap: Heap,
    private readonly queue: { readonly serial: number },
  ) {}

  /** 16-aligned. It never submits or runs anything, so it is safe in the middle of recording. */
  allocate(bytes: number): number {
    const rounded = bytes + (-bytes & 15);
    if (this.cursor + rounded > this.end) this.nextChunk(rounded);
    const address = this.cursor;
    this.cursor += rounded;
    return address;
  }

  get overBudget(): boolean {
    return this.filled.bytes > COMMAND_BYTES_BUDGET;
  }

  /** Once all tasks have ended. */
  destroy(): void {
    this.filled.collect(Infinity);
    if (this.chunk !== 0) this.heap.free(this.chunk);
    this.chunk = this.cursor = this.end = 0;
  }

  private nextChunk(least: number): void {
    const { chunk, end } = this;
    const bytes = Math.max(least, CHUNK_BYTES.first, Math.min(2 * (end - chunk), CHUNK_BYTES.most));
    this.cursor = this.chunk = this.heap.allocate(bytes);
    this.end = this.chunk + bytes;
    if (chunk !== 0) this.filled.add(this.queue.serial, end - chunk, () => this.heap.free(chunk));
  }
}
