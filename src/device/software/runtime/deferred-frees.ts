import type { Queue } from './queue';

/** Storage that only pending work still needs may take this much; past it, that work is run. */
export const PENDING_BYTES_BUDGET = 64 * 2 ** 20;

interface Deferred {
  readonly serial: number;
  readonly bytes: number;
  readonly free: () => void;
  next: Deferred | null;
}

/** Frees things, oldest first, once the tasks that use them have ended. */
export class DeferredFrees {
  bytes = 0;
  private oldest: Deferred | null = null;
  private newest: Deferred | null = null;

  constructor(private readonly queue: Queue) {}

  add(serial: number, bytes: number, free: () => void): void {
    const entry = { serial, bytes, free, next: null };
    if (this.oldest) this.newest!.next = entry;
    else this.oldest = entry;
    this.newest = entry;
    this.bytes += bytes;
  }

  collect(): void {
    while (this.oldest && this.queue.hasEnded(this.oldest.serial)) {
      const { bytes, free, next } = this.oldest;
      this.oldest = next;
      this.bytes -= bytes;
      free();
    }
  }

  /** Runs pending work until no more than `budget` bytes wait for it, and says whether that took any. */
  shrinkTo(budget: number): boolean {
    this.collect();
    const over = this.bytes > budget;
    while (this.bytes > budget) {
      this.queue.waitFor(this.oldest!.serial, Infinity);
      this.collect();
    }
    return over;
  }
}
