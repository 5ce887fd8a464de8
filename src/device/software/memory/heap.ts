import { copyBytes } from '../../../platform/copy';
import { bufferOf, byteLengthOf, bytesOf, viewTypeOf } from '../../../platform/views';
import { inBackground } from '../../../platform/waiting';
import { memory, ModuleBuilder, signature, TARGETS } from '../../../kernel';
import { encodeWebAssembly, MAXIMUM_PAGES } from '../../../kernel/wasm';
import { OutOfMemory } from '../../resources';
import { Allocator } from './allocator';
import { CHUNK_BYTES, Pages, type Range } from './pages';
import { affordablePages, PAGE_BYTES, reserveMemory } from './reservation';

/** Every block starts at a multiple of this. */
export const UNIT_BYTES = 64;
/** Zeros for ever, for reads that are out of range. */
const ZERO_BYTES = 4096;
/** Vector loads may run this far past a block. */
const OVERRUN_BYTES = 64;
/** Pages cost nothing until they are touched, while each growth interrupts every worker. */
const GROWTH_PAGES = 1024;
/** Up to here, a view's own `set` beats making a byte view of it. */
const SMALL_COPY_BYTES = 512;
/** Memory that stays free for one or two of these goes back to the system. */
const SWEEP_MILLISECONDS = 500;

interface BulkOperations {
  copy(to: number, from: number, bytes: number): void;
  fill(to: number, byte: number, bytes: number): void;
}

function compileBulkOperations(target: WebAssembly.Memory): BulkOperations {
  const module = new ModuleBuilder(TARGETS.wasm);
  const [copy, fill] = (['copy', 'fill'] as const).map((name) =>
    module.function(name, signature(['i32', 'i32', 'i32']), (f, ...operands) => f.do(memory[name](...operands))),
  );
  const compiled = new WebAssembly.Module(encodeWebAssembly(module, { copy, fill }));
  const instance = new WebAssembly.Instance(compiled, { env: { memory: target } });
  return instance.exports as unknown as BulkOperations;
}

const megabytes = (bytes: number): string => `${Math.round(bytes / 2 ** 20)} MB`;

/** The shared memory of one thread's contexts. Addresses are unsigned, and may be above 2³¹. */
export class Heap {
  readonly memory: WebAssembly.Memory;
  // Growth replaces these views: do not keep them across an allocation.
  u8!: Uint8Array;
  u16!: Uint16Array;
  i32!: Int32Array;
  u32!: Uint32Array;
  f32!: Float32Array;
  /** The ranges may overlap. */
  readonly copy: BulkOperations['copy'];
  readonly fill: BulkOperations['fill'];
  /** Of the latest allocation, only this many first bytes can be anything but zero. */
  staleBytes = 0;
  /** The share groups that are open. */
  users = 0;
  /** Storage of deleted buffers that waits for its mapped views to be collected. */
  pinnedBytes = 0;
  /** Each frees what it can spare, and is called before an allocation fails. */
  readonly reclaimers = new Set<() => void>();
  private readonly allocator = new Allocator(ZERO_BYTES / UNIT_BYTES);
  private readonly lastUnit: number;
  private readonly pages: Pages;
  /** Bytes from here on have never been allocated, so they are zeros that the system has not yet had to supply. */
  private freshFrom = ZERO_BYTES;
  private willSweep = false;
  /** Growth gives the memory a new buffer object. */
  private readonly generations = new WeakSet<ArrayBufferLike>();

  constructor(private readonly maximumPages = affordablePages()) {
    this.memory = reserveMemory(maximumPages);
    this.pages = new Pages(this.memory, maximumPages * PAGE_BYTES);
    this.lastUnit = (maximumPages * PAGE_BYTES - OVERRUN_BYTES) / UNIT_BYTES - 1;
    ({ copy: this.copy, fill: this.fill } = compileBulkOperations(this.memory));
    this.makeViews();
  }

  /** Whether every 32-bit address lies in the heap's own reservation. Under `ulimit -v` that may be smaller. */
  get reservesAllAddresses(): boolean {
    return this.maximumPages === MAXIMUM_PAGES;
  }

  get usedBytes(): number {
    return this.allocator.usedUnits * UNIT_BYTES;
  }

  /** The contents are undefined. */
  allocate(bytes: number): number {
    let address = this.tryAllocate(bytes);
    if (address !== 0) return address;
    for (const reclaim of this.reclaimers) reclaim();
    address = this.tryAllocate(bytes);
    if (address !== 0) return address;
    const capacity = this.maximumPages * PAGE_BYTES;
    throw new OutOfMemory(this.describeShortage(bytes), { capacity, missing: this.usedBytes + bytes - capacity });
  }

  allocateZeroed(bytes: number): number {
    const address = this.allocate(bytes);
    if (this.staleBytes > 0) this.fill(address, 0, this.staleBytes);
    return address;
  }

  free(address: number): void {
    this.allocator.free(address / UNIT_BYTES);
    if (!this.willSweep) this.sweepLater();
  }

  /** Gives free memory back to the system now, if there is more of it than this. */
  limitSpare(mostBytes: number): void {
    if (this.freshFrom - this.usedBytes <= mostBytes) return;
    const free = this.freeRanges();
    if (this.pages.spareBytes(free) > mostBytes) this.pages.sweep(free, true);
  }

  /** Copies a view of any type, which must not be empty, into the heap. */
  write(address: number, data: ArrayBufferView, size = byteLengthOf(data)): void {
    if (size > SMALL_COPY_BYTES || !this.writeElements(address, data)) this.writeBytes(address, data);
  }

  /** Fills a view of any type, which must not be empty, from the heap. */
  read(address: number, into: ArrayBufferView): void {
    if (this.holds(into)) this.copy(into.byteOffset, address, into.byteLength);
    else copyBytes(bytesOf(into), 0, this.u8.subarray(address, address + into.byteLength));
  }

  private sweepLater(): void {
    this.willSweep = true;
    inBackground(SWEEP_MILLISECONDS, () => {
      this.willSweep = false;
      if (this.pages.sweep(this.freeRanges(), false)) this.sweepLater();
    });
  }

  private freeRanges(): Range[] {
    const gaps = [...this.allocator.gapsOf(CHUNK_BYTES / UNIT_BYTES)];
    const ranges = gaps.map(({ start, units }): Range => [start * UNIT_BYTES, (start + units) * UNIT_BYTES]);
    return [...ranges, [this.allocator.top * UNIT_BYTES, this.u8.length]];
  }

  private writeBytes(address: number, data: ArrayBufferView): void {
    if (this.holds(data)) this.copy(address, data.byteOffset, data.byteLength);
    else copyBytes(this.u8, address, bytesOf(data));
  }

  /** Between arrays of one type, `set` copies bits. */
  private writeElements(address: number, data: ArrayBufferView): boolean {
    const type = viewTypeOf(data);
    if (type === 'Uint8Array') this.u8.set(data as Uint8Array, address);
    else if ((address & 3) !== 0) return false;
    else if (type === 'Float32Array') this.f32.set(data as Float32Array, address >>> 2);
    else if (type === 'Uint16Array') this.u16.set(data as Uint16Array, address >>> 1);
    else if (type === 'Uint32Array') this.u32.set(data as Uint32Array, address >>> 2);
    else if (type === 'Int32Array') this.i32.set(data as Int32Array, address >>> 2);
    else return false;
    return true;
  }

  /** Whether a view is a persistent mapping, which may overlap what it is copied to. */
  private holds(view: ArrayBufferView): boolean {
    return this.generations.has(bufferOf(view));
  }

  /** Gives 0 on failure. */
  private tryAllocate(bytes: number): number {
    const units = Math.max(1, Math.ceil(bytes / UNIT_BYTES));
    const start = units <= this.lastUnit ? this.allocator.allocate(units, this.lastUnit) : -1;
    if (start < 0) return 0;
    const end = (start + units) * UNIT_BYTES;
    if (end + OVERRUN_BYTES > this.u8.length && !this.growTo(end + OVERRUN_BYTES)) {
      this.allocator.free(start);
      return 0;
    }
    const address = start * UNIT_BYTES;
    this.staleBytes = Math.min(this.pages.use(address, end), Math.max(0, this.freshFrom - address));
    this.freshFrom = Math.max(this.freshFrom, end);
    return address;
  }

  private growTo(bytes: number): boolean {
    const pages = this.u8.length / PAGE_BYTES;
    const wanted = Math.min(this.maximumPages, Math.ceil(bytes / PAGE_BYTES) + GROWTH_PAGES);
    try {
      this.memory.grow(wanted - pages);
    } catch (error) {
      if ((error as Error).name === 'RangeError') return false;
      throw error;
    }
    this.makeViews();
    return true;
  }

  private makeViews(): void {
    const { buffer } = this.memory;
    this.generations.add(buffer);
    this.u8 = new Uint8Array(buffer);
    this.u16 = new Uint16Array(buffer);
    this.i32 = new Int32Array(buffer);
    this.u32 = new Uint32Array(buffer);
    this.f32 = new Float32Array(buffer);
  }

  private describeShortage(bytes: number): string {
    const total = megabytes(this.maximumPages * PAGE_BYTES) + (this.reservesAllAddresses ? '' : ' (cut by ulimit -v)');
    const shortage = `no room for ${bytes} bytes: ${megabytes(this.usedBytes)} of ${total} are in use`;
    if (this.pinnedBytes < Math.min(bytes, this.usedBytes / 4) || this.pinnedBytes === 0) {
      if (this.users < 3) return shortage;
      return (
        `${shortage} by ${this.users} contexts. Destroy each when you are done with it: one that is merely dropped ` +
        'is freed only after it has been collected and the event loop has turned'
      );
    }
    return (
      `${shortage}. Deleted buffers hold ${megabytes(this.pinnedBytes)} until their persistently mapped views are ` +
      'collected: drop the views and let the event loop turn, or reuse one buffer'
    );
  }
}
