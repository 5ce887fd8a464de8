import type { Heap } from '../memory/heap';
import { CROSSING_SLOT } from './crossing';
import { KernelTable } from './kernel-table';
import type { MachineKernels } from './machine-kernels';
import type { KernelUpdate } from './protocol';

/** A compiled function, which has the same slot in every thread's table. */
export class Kernel {
  constructor(
    readonly slot: number,
    private readonly table: KernelTable,
  ) {}

  /** Calls it on this thread. */
  run(...operands: number[]): number {
    return this.table.get(this.slot)(...operands);
  }
}

/** The runtime's compiled kernels. It takes bytes alone, since it serves every module registry that loads anygl. */
export class KernelStore {
  readonly table: KernelTable;
  /** Those that all programs share. */
  readonly byKey = new Map<string, Kernel>();
  private readonly modules = new Map<number, WebAssembly.Module>();
  private readonly freeSlots: number[] = [];
  private readonly changedSlots = new Set<number>();
  private slotCount = CROSSING_SLOT + 1;

  constructor(
    heap: Heap,
    readonly machine: MachineKernels,
  ) {
    this.table = new KernelTable(heap.memory, machine.state);
  }

  /** The one that `add` will give. */
  get nextSlot(): number {
    return this.freeSlots.at(-1) ?? this.slotCount;
  }

  add(code: Uint8Array<ArrayBuffer>): Kernel {
    const module = new WebAssembly.Module(code);
    const slot = this.freeSlots.pop() ?? this.slotCount++;
    this.set(slot, module);
    return new Kernel(slot, this.table);
  }

  provideCrossing(encode: () => Uint8Array<ArrayBuffer>): void {
    if (!this.modules.has(CROSSING_SLOT)) this.set(CROSSING_SLOT, new WebAssembly.Module(encode()));
  }

  /** No pending work may call it. */
  release({ slot }: Kernel): void {
    this.table.set(slot, null);
    this.machine.remove(slot);
    this.modules.delete(slot);
    this.changedSlots.add(slot);
    this.freeSlots.push(slot);
  }

  all(): KernelUpdate[] {
    return [...this.modules];
  }

  /** What has changed since the last call, or null. */
  takeUpdates(): KernelUpdate[] | null {
    if (this.changedSlots.size === 0) return null;
    const updates = Array.from(this.changedSlots, (slot): KernelUpdate => [slot, this.modules.get(slot) ?? null]);
    this.changedSlots.clear();
    return updates;
  }

  private set(slot: number, module: WebAssembly.Module): void {
    this.table.set(slot, module);
    this.modules.set(slot, module);
    this.changedSlots.add(slot);
  }
}
