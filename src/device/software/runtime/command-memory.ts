import type { Heap } from '../memory/heap';
import { DeferredFrees } from './deferred-frees';
import type { Queue } from './queue';

const CHUNK_BYTES = 128 * 1024;
const BUDGET_BYTES = 8 * 2 ** 20;

/** Hands out memory that lives until the task being recorded has ended. */
export class CommandMemory {
  readonly filled: DeferredFrees;
  private chunk = 0;
  private cursor = 0;
  private end = 0;

  constructor(
    private readonly heap: Heap,
    private readonly queue: Queue,
  ) {
    this.filled = new DeferredFrees(queue);
  }

  /** 16-aligned. It never submits or runs anything, so it is safe in the middle of recording. */
  allocate(bytes: number): number {
    const rounded = bytes + (-bytes & 15);
    if (this.cursor + rounded > this.end) this.nextChunk(Math.max(rounded, CHUNK_BYTES));
    const address = this.cursor;
    this.cursor += rounded;
    return address;
  }

  get overBudget(): boolean {
    return this.filled.bytes > BUDGET_BYTES;
  }

  /** To be called between tasks. */
  keepWithinBudget(): void {
    if (this.overBudget) this.filled.shrinkTo(BUDGET_BYTES / 2);
  }

  private nextChunk(bytes: number): void {
    const { chunk, end } = this;
    this.cursor = this.chunk = this.heap.allocate(bytes);
    this.end = this.chunk + bytes;
    if (chunk !== 0) this.filled.add(this.queue.serial, end - chunk, () => this.heap.free(chunk));
  }
}
