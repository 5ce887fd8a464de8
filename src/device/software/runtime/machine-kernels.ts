/** Chooses the kind of machine code that hot kernels become, and keeps that code. */
import { MACHINE_SLOTS, type Target, TARGETS } from '../../../kernel';
import type * as x86 from '../../../kernel/x86/encoder';
import { environmentVariable } from '../../../platform/machine';
import type { CodeMemory, CodePages } from '../../../platform/machine-code';
import { codeMemory, mayLoadKoffiUnasked, mayRunMachineCode, packageOrigin } from '../../../platform/machine-code';
import type { Heap } from '../memory/heap';
import { closeCrossings, createMachineState, CROSSING_SLOT } from './crossing';

type Encoder = typeof x86;

/** The most functions that are ever open: a dispatch, one of its phases, a lookup, and the way in. */
const MOST_FRAMES = 4;

function forcedTarget(): Target | null {
  const name = environmentVariable('ANYGL_KERNELS');
  if (!name) return null;
  if (Object.hasOwn(TARGETS, name)) return TARGETS[name as Target['name']];
  throw new TypeError(`ANYGL_KERNELS must be ${Object.keys(TARGETS).join(' or ')}, and is ${JSON.stringify(name)}`);
}

export class MachineKernels {
  readonly state = createMachineState(packageOrigin);
  /** If it is machine code, every kernel that can be is that from its first call. */
  readonly forced = forcedTarget();
  /** Each is called when some kernel has turned hot. */
  readonly watchers = new Set<() => void>();
  /** Undefined until somebody needs to know, since finding out takes some milliseconds. */
  private chosen: Target | undefined;
  private memory!: CodeMemory;
  private readonly pages = new Map<number, CodePages>();

  constructor(
    private readonly heap: Heap,
    /** Called before there is any machine code. */
    private readonly onOpen: () => void,
  ) {
    const isWanted = this.forced ? this.forced !== TARGETS.wasm : mayRunMachineCode && mayLoadKoffiUnasked();
    if (!isWanted) this.chosen = TARGETS.wasm;
  }

  /** Whether a kernel in this slot might ever be machine code. */
  mayHold(slot: number): boolean {
    return slot < MACHINE_SLOTS && this.chosen?.name !== 'wasm';
  }

  get isOpen(): boolean {
    return this.chosen !== undefined;
  }

  /** Throws if a forced one cannot be had. The encoder is the caller's, whose module registry is sure to be alive. */
  target(loadEncoder: () => Encoder): Target {
    try {
      return (this.chosen ??= this.open(loadEncoder));
    } catch (cause) {
      if (!this.forced) return (this.chosen = TARGETS.wasm);
      throw new Error(`ANYGL_KERNELS=${this.forced.name} cannot be had: ${(cause as Error).message}`, { cause });
    }
  }

  has(slot: number): boolean {
    return this.pages.has(slot);
  }

  /** False if the system refuses. */
  install(slot: number, { bytes, entry }: x86.MachineCode): boolean {
    const pages = this.memory.map(bytes);
    if (pages === null) return false;
    this.pages.set(slot, pages);
    Atomics.store(this.state.table, slot, pages.address + BigInt(entry));
    return true;
  }

  /** New calls of the slot go to WebAssembly. Those under way may still run its machine code. */
  withdraw(slot: number): void {
    Atomics.store(this.state.table, slot, 0n);
  }

  /** No pending work may call it. */
  remove(slot: number): void {
    const pages = this.pages.get(slot);
    if (!pages) return;
    this.withdraw(slot);
    this.pages.delete(slot);
    pages.free();
  }

  /** For the end of the thread. Whatever is drawn afterwards is drawn by WebAssembly. */
  close(isIdle: boolean): void {
    this.chosen = TARGETS.wasm;
    closeCrossings(this.state);
    if (isIdle) for (const slot of this.pages.keys()) this.remove(slot);
  }

  get hasHotKernels(): boolean {
    return this.state.patience[CROSSING_SLOT] !== 0;
  }

  /** For between jobs. */
  promoteHot(): void {
    if (!this.hasHotKernels) return;
    Atomics.store(this.state.patience, CROSSING_SLOT, 0);
    for (const watcher of this.watchers) watcher();
  }

  private open(loadEncoder: () => Encoder): Target {
    if (!mayRunMachineCode) throw new Error('machine code needs Linux on x86-64');
    if (!this.heap.reservesAllAddresses)
      throw new Error('machine code needs 4 GB of address space, which ulimit -v forbids');
    const encoder = loadEncoder();
    const memory = (this.memory = codeMemory(MOST_FRAMES * encoder.MOST_FRAME_BYTES));
    const supported = encoder.supportedTargets((leaf) => memory.runOnce(encoder.encodeProbe(), leaf));
    const target = this.forced ? supported.find(({ name }) => name === this.forced!.name) : supported.at(-1);
    if (!target) throw new Error('this processor or its system lacks those instructions');
    const [heap, table] = [this.heap.u8, this.state.table].map(memory.addressOf);
    const entrance = { bytes: encoder.encodeEntrance(target, heap, table), entry: 0 };
    if (!this.install(CROSSING_SLOT, entrance)) throw new Error('the system refuses executable memory');
    this.onOpen();
    return target;
  }
}
