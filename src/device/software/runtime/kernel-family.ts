/** Kernels that start as WebAssembly, and become wide machine code once they have turned hot. */
import { type DefinedFunction, type I32, i32, ModuleBuilder, signature, tableEntry, TARGETS } from '../../../kernel';
import { encodeWebAssembly } from '../../../kernel/wasm';
import type * as x86 from '../../../kernel/x86/encoder';
import { isSandboxed } from '../../../platform/realm';
import { milliseconds } from '../../../platform/waiting';
import { OutOfMemory } from '../../resources';
import { CROSSING_SLOT } from './crossing';
import type { Kernel, KernelStore } from './kernel-store';
import { buildModule, type KernelBuilder, kernelDebugger, Kernels } from './kernels';
import { notePromotion, patienceFor } from './patience';

/** From a kernel's operands: whether this call has enough work to be worth crossing to machine code for. */
export type Crossing = (...operands: I32[]) => I32;

let loadedEncoder: typeof x86 | undefined;
export const loadEncoder = (): typeof x86 => (loadedEncoder ??= require('../../../kernel/x86/encoder'));

/** The slot, and four operands. */
const CROSSING_SIGNATURE = signature(['i32', 'i32', 'i32', 'i32', 'i32']);

function encodeCrossing(): Uint8Array<ArrayBuffer> {
  const module = new ModuleBuilder(TARGETS.wasm);
  const host = { kind: 'host', signature: CROSSING_SIGNATURE } as const;
  const run = module.function('cross', CROSSING_SIGNATURE, (f, ...operands) => f.call(host, ...operands));
  return encodeWebAssembly(module, { run }, CROSSING_SIGNATURE);
}

function defineGate(module: ModuleBuilder, body: DefinedFunction, slot: number, crossing: Crossing): DefinedFunction {
  return module.function('gate', body.signature, (f, ...parameters) => {
    const operands = parameters as I32[];
    const [a, b, c, d = i32.const(0)] = operands;
    f.if(
      crossing(...operands),
      () => f.call(tableEntry(i32.const(CROSSING_SLOT), CROSSING_SIGNATURE), i32.const(slot), a, b, c, d),
      () => f.call(body, ...operands),
    );
  });
}

/** Those of one owner, with the shared kernels that they call: machine code can call only machine code. */
export class KernelFamily {
  private readonly kernels: Kernels;
  private readonly own: Kernel[] = [];
  /** Those that may yet be promoted, by slot. */
  private readonly waiting = new Map<number, KernelBuilder>();
  /** The bytes of their WebAssembly, where the family made it. */
  private readonly sizes = new Map<number, number>();
  private readonly callees = new Map<number, KernelBuilder>();
  private readonly promoted: number[] = [];
  private hasFailed = false;

  constructor(private readonly store: KernelStore) {
    this.kernels = new Kernels(store);
  }

  /** It is released with the family. Without a crossing it stays WebAssembly. */
  compile(build: KernelBuilder, crossing: Crossing | null): Kernel {
    const kernel = this.add(build, crossing);
    this.own.push(kernel);
    return kernel;
  }

  /** As `Kernels.shared`, for a kernel that calls no other. */
  shared(key: string, build: KernelBuilder, crossing: Crossing): Kernel {
    let kernel = this.store.byKey.get(key);
    if (!kernel) this.store.byKey.set(key, (kernel = this.add(build, crossing)));
    else if (!this.waiting.has(kernel.slot)) this.watch(kernel.slot, build);
    return kernel;
  }

  /** As `Kernels.shared`, for a kernel that the family's own may call from now on. */
  callee(key: string, build: KernelBuilder): Kernel {
    const kernel = this.kernels.shared(key, build);
    this.callees.set(kernel.slot, build);
    if (this.promoted.length > 0) this.promoteCallees();
    return kernel;
  }

  destroy(): void {
    this.store.machine.watchers.delete(this.promoteHot);
    for (const kernel of this.own.splice(0)) this.store.release(kernel);
  }

  private add(build: KernelBuilder, crossing: Crossing | null): Kernel {
    const { store } = this;
    const { machine } = store;
    if (!crossing || !machine.mayHold(store.nextSlot)) return this.kernels.compile(build);
    const [module, body] = buildModule(build, TARGETS.wasm);
    const run = defineGate(module, body, store.nextSlot, machine.forced ? () => i32.const(1) : crossing);
    const code = encodeWebAssembly(module, { run, body });
    store.provideCrossing(encodeCrossing);
    const kernel = store.add(code);
    machine.state.patience[kernel.slot] = machine.forced ? 0 : patienceFor(code.length, machine.isOpen);
    this.sizes.set(kernel.slot, code.length);
    this.watch(kernel.slot, build);
    return kernel;
  }

  private watch(slot: number, build: KernelBuilder): void {
    const { machine } = this.store;
    if (!machine.mayHold(slot) || machine.has(slot)) return;
    // The kernel may turn hot only after its test file has ended.
    if (isSandboxed) loadEncoder();
    this.waiting.set(slot, build);
    machine.watchers.add(this.promoteHot);
    if (machine.state.patience[slot] <= 0) this.promoteHot();
  }

  private readonly promoteHot = (): void => {
    const { machine } = this.store;
    for (const [slot, build] of this.waiting) {
      if (machine.state.patience[slot] > 0 || this.hasFailed) continue;
      if (machine.target(loadEncoder).name === 'wasm' || !this.promoteCallees()) break;
      const start = milliseconds();
      if (this.promote(slot, build)) this.promoted.push(slot);
      if (this.sizes.has(slot)) notePromotion(this.sizes.get(slot)!, 1000 * (milliseconds() - start));
      // A shared kernel that was refused stays here, so that it is not tried again at each use.
      machine.state.patience[slot] = 2 ** 31 - 1;
    }
  };

  /** If one cannot be promoted, nothing that might call it can stay machine code. */
  private promoteCallees(): boolean {
    for (const [slot, build] of this.callees) {
      this.hasFailed ||= !this.promote(slot, build);
      this.callees.delete(slot);
    }
    if (this.hasFailed) for (const slot of this.promoted.splice(0)) this.store.machine.withdraw(slot);
    return !this.hasFailed;
  }

  /** False if the kernel is too large or memory is short, and then its WebAssembly goes on serving. */
  private promote(slot: number, build: KernelBuilder): boolean {
    const { machine } = this.store;
    if (machine.has(slot)) return true;
    if (!machine.mayHold(slot)) return false;
    const encoder = loadEncoder();
    try {
      const [module, entry] = buildModule(build, machine.target(loadEncoder));
      return machine.install(slot, encoder.encodeMachineCode(module, entry, kernelDebugger()?.checkPass));
    } catch (error) {
      if (error instanceof encoder.TooLarge || error instanceof OutOfMemory) return false;
      throw error;
    }
  }
}
