/** Storage that only pending work still needs may take this much; past it, that work is run. */
export const PENDING_BYTES_BUDGET = 64 * 2 ** 20;

interface Deferred {
  readonly serial: number;
  readonly bytes: number;
  readonly free: () => void;
  next: Deferred | null;
}

/** Frees things, oldest first, each once all the tasks up to its serial have ended. */
export class DeferredFrees {
  bytes = 0;
  private oldest: Deferred | null = null;
  private newest: Deferred | null = null;

  /** What the next to be freed waits for. */
  get nextSerial(): number {
    return this.oldest?.serial ?? Infinity;
  }

  add(serial: number, bytes: number, free: () => void): void {
    const entry = { serial, bytes, free, next: null };
    if (this.oldest) this.newest!.next = entry;
    else this.oldest = entry;
    this.newest = entry;
    this.bytes += bytes;
  }

  collect(completed: number): void {
    while (this.oldest && this.oldest.serial <= completed) {
      const { bytes, free, next } = this.oldest;
      this.oldest = next;
      this.bytes -= bytes;
      free();
    }
  }
}
