import { type DefinedFunction, ModuleBuilder } from '../../../wasm';
import { KernelTable } from './kernel-table';
import type { KernelUpdate } from './protocol';

export type KernelBuilder = (module: ModuleBuilder) => DefinedFunction;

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

export class Kernels {
  readonly table: KernelTable;
  private readonly modules = new Map<number, WebAssembly.Module>();
  private readonly byKey = new Map<string, Kernel>();
  private readonly freeSlots: number[] = [];
  private readonly changedSlots = new Set<number>();
  private slotCount = 1;

  constructor(
    memory: WebAssembly.Memory,
    private readonly afterPendingWork: (action: () => void) => void,
  ) {
    this.table = new KernelTable(memory);
  }

  /** Compiled once for each key, which must say all that the code depends on, and never released. */
  shared(key: string, build: KernelBuilder): Kernel {
    let kernel = this.byKey.get(key);
    if (!kernel) this.byKey.set(key, (kernel = this.compile(build)));
    return kernel;
  }

  compile(build: KernelBuilder): Kernel {
    const builder = new ModuleBuilder();
    builder.export('run', build(builder));
    const module = new WebAssembly.Module(builder.encode());
    const slot = this.freeSlots.pop() ?? this.slotCount++;
    this.table.set(slot, module);
    this.modules.set(slot, module);
    this.changedSlots.add(slot);
    return new Kernel(slot, this.table);
  }

  /** Work that has been recorded may still call it. */
  release({ slot }: Kernel): void {
    this.afterPendingWork(() => {
      this.table.set(slot, null);
      this.modules.delete(slot);
      this.changedSlots.add(slot);
      this.freeSlots.push(slot);
    });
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
}
