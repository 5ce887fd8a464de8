import { classHolding, smallestOfClass } from './allocator';
import { type Heap, UNIT_BYTES } from './heap';
import { Usage } from './usage';

const MOST_SPARE_BYTES = 32 * 2 ** 20;
const EXACT = -1;

/** One generation of a buffer's storage. */
export class Block {
  readonly usage = new Usage();
  /** For `Stream.retire`. */
  readonly release = (): void => this.pool.giveBack(this);

  constructor(
    private readonly pool: BlockPool,
    readonly address: number,
    readonly capacity: number,
    readonly sizeClass: number,
    /** Only this many bytes from its start can be anything but zero, when it is taken. */
    public staleBytes: number,
  ) {}
}

const unitsOf = (bytes: number): number => Math.ceil(bytes / UNIT_BYTES);

/** Static data gets an exact fit. Streamed data gets rounded sizes, whose blocks go round without the allocator. */
export class BlockPool {
  /** By size class, the most recently used last: that one is the likeliest to be in the cache. */
  private readonly spares = new Map<number, Block[]>();
  private spareBytes = 0;

  constructor(private readonly heap: Heap) {
    heap.reclaimers.add(() => this.drain());
  }

  /** Whether `take` would give a block of this one's kind. */
  suits(block: Block, bytes: number, streamed: boolean): boolean {
    if (block.sizeClass === EXACT) return unitsOf(block.capacity) === unitsOf(bytes);
    return streamed && block.sizeClass === classHolding(unitsOf(bytes));
  }

  take(bytes: number, streamed: boolean): Block {
    if (!streamed || bytes > MOST_SPARE_BYTES) return this.make(unitsOf(bytes), EXACT);
    const sizeClass = classHolding(unitsOf(bytes));
    const spare = this.spares.get(sizeClass)?.pop();
    if (!spare) return this.make(smallestOfClass(sizeClass), sizeClass);
    this.spareBytes -= spare.capacity;
    spare.staleBytes = spare.capacity;
    spare.usage.forget();
    return spare;
  }

  giveBack(block: Block): void {
    if (block.sizeClass === EXACT) return this.heap.free(block.address);
    // Sizes that are no longer asked for must not keep their memory for ever.
    if (this.spareBytes + block.capacity > MOST_SPARE_BYTES) this.drain();
    const list = this.spares.get(block.sizeClass);
    if (list) list.push(block);
    else this.spares.set(block.sizeClass, [block]);
    this.spareBytes += block.capacity;
  }

  private make(units: number, sizeClass: number): Block {
    const address = this.heap.allocate(units * UNIT_BYTES);
    return new Block(this, address, units * UNIT_BYTES, sizeClass, this.heap.staleBytes);
  }

  drain(): void {
    for (const list of this.spares.values()) for (const block of list) this.heap.free(block.address);
    this.spares.clear();
    this.spareBytes = 0;
  }
}
