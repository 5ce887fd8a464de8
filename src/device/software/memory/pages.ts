import { libc } from '../../../platform/libc';

/** A whole number of pages on any system. */
export const CHUNK_BYTES = 2 ** 18;
/** Less than this is not worth loading koffi for. */
const LEAST_DISCARDED_BYTES = 16 * 2 ** 20;

/** A clean chunk is all zeros, and takes no memory. One that has been free since the last sweep is stale. */
const Chunk = { CLEAN: 0, USED: 1, STALE: 2 } as const;

export type Range = readonly [start: number, end: number];

/** Knows which parts of the heap take memory, and gives the free ones back to the system. */
export class Pages {
  private readonly chunks: Uint8Array;

  constructor(
    private readonly memory: WebAssembly.Memory,
    mostBytes: number,
  ) {
    this.chunks = new Uint8Array(Math.ceil(mostBytes / CHUNK_BYTES));
  }

  /** Notes that a range has been allocated, and gives how many of its first bytes may be anything but zero. */
  use(start: number, end: number): number {
    let dirtyEnd = start;
    for (let chunk = Math.floor(start / CHUNK_BYTES); chunk * CHUNK_BYTES < end; chunk++) {
      if (this.chunks[chunk] !== Chunk.CLEAN) dirtyEnd = (chunk + 1) * CHUNK_BYTES;
      this.chunks[chunk] = Chunk.USED;
    }
    return Math.min(dirtyEnd, end) - start;
  }

  /** How much of the free ranges may be taking memory. */
  spareBytes(free: readonly Range[]): number {
    let count = 0;
    for (const [first, end] of wholeChunks(free)) {
      for (let chunk = first; chunk < end; chunk++) if (this.chunks[chunk] !== Chunk.CLEAN) count++;
    }
    return count * CHUNK_BYTES;
  }

  /**
   * Discards what has been free since the last sweep, or with `all` whatever is free: memory that the next picture
   * will use again costs less to keep. Says whether another sweep would find more.
   */
  sweep(free: readonly Range[], all: boolean): boolean {
    const system = this.spareBytes(free) >= LEAST_DISCARDED_BYTES && libc();
    if (!system) return false;
    const { chunks } = this;
    const base = system.addressOf(new Uint8Array(this.memory.buffer));
    let keptSome = false;
    for (const [first, end] of wholeChunks(free)) {
      for (let from = first, to = first; from < end; from = ++to) {
        while (to < end && (all ? chunks[to] !== Chunk.CLEAN : chunks[to] === Chunk.STALE)) to++;
        if (to > from && system.discardPages(base + BigInt(from * CHUNK_BYTES), (to - from) * CHUNK_BYTES)) {
          chunks.fill(Chunk.CLEAN, from, to);
        }
        if (to === end || chunks[to] === Chunk.CLEAN) continue;
        chunks[to] = Chunk.STALE;
        keptSome = true;
      }
    }
    return keptSome;
  }
}

function wholeChunks(ranges: readonly Range[]): Range[] {
  return ranges.map(([start, end]) => [Math.ceil(start / CHUNK_BYTES), Math.floor(end / CHUNK_BYTES)]);
}
