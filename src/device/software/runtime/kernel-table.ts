import { Crossings, type MachineState } from './crossing';

export type KernelFunction = (...operands: number[]) => number;

const SPARE_INSTANCES = 64;

/** One thread's instances of the kernels, by slot. */
export class KernelTable {
  private readonly modules: (WebAssembly.Module | null)[] = [];
  private readonly functions: (KernelFunction | null)[] = [];
  /** Of the kernels that can go wide: the function behind the gate. */
  private readonly bodies: (KernelFunction | undefined)[] = [];
  private readonly host: KernelFunction;
  private table = new WebAssembly.Table({ element: 'anyfunc', initial: 32 });
  private dropped = 0;

  constructor(
    private readonly memory: WebAssembly.Memory,
    machine: MachineState,
  ) {
    const crossings = new Crossings(machine);
    this.host = ((slot, a, b, c, d) => crossings.cross(slot, this.bodies[slot]!, a, b, c, d)) as KernelFunction;
  }

  get(slot: number): KernelFunction {
    return this.functions[slot]!;
  }

  set(slot: number, module: WebAssembly.Module | null): void {
    if (this.modules[slot]) this.dropped++;
    this.modules[slot] = module;
    this.instantiate(slot);
    if (this.dropped > SPARE_INSTANCES + this.modules.length) this.rebuild();
  }

  private instantiate(slot: number): void {
    const { memory, table, host } = this;
    const module = this.modules[slot];
    const instance = module && new WebAssembly.Instance(module, { env: { memory, table, host } });
    const { run = null, body } = (instance?.exports ?? {}) as Record<string, KernelFunction | undefined>;
    this.bodies[slot] = body;
    while (slot >= table.length) table.grow(table.length);
    table.set(slot, run);
    this.functions[slot] = run;
  }

  /** In Node 20 a table keeps alive, and updates on each change, every instance that ever imported it. */
  private rebuild(): void {
    this.table = new WebAssembly.Table({ element: 'anyfunc', initial: this.table.length });
    this.dropped = 0;
    this.modules.forEach((_, slot) => this.instantiate(slot));
  }
}
