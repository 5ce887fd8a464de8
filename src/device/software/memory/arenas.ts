import type { Heap } from './heap';
import { Usage } from './usage';

/** Where one batch of draws keeps its vertices and primitives. */
export interface Arena {
  readonly address: number;
  readonly bytes: number;
  readonly usage: Usage;
}

const MOST_SPARES_OF_A_SIZE = 3;

/** Arenas come in few sizes, and go round, so that the pages which they touch stay few and stay in the cache. */
export class ArenaPool {
  /** The most recently used last. */
  private readonly spares = new Map<number, Arena[]>();

  constructor(private readonly heap: Heap) {
    heap.reclaimers.add(() => this.drain());
  }

  take(bytes: number): Arena {
    return this.spares.get(bytes)?.pop() ?? { address: this.heap.allocate(bytes), bytes, usage: new Usage() };
  }

  giveBack(arena: Arena): void {
    let spares = this.spares.get(arena.bytes);
    if (!spares) this.spares.set(arena.bytes, (spares = []));
    arena.usage.forget();
    if (spares.push(arena) > MOST_SPARES_OF_A_SIZE) this.heap.free(spares.shift()!.address);
  }

  drain(): void {
    for (const spares of this.spares.values()) for (const { address } of spares) this.heap.free(address);
    this.spares.clear();
  }
}
