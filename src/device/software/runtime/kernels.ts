import { type DefinedFunction, ModuleBuilder, signature, type Target, TARGETS } from '../../../kernel';
import type * as debug from '../../../kernel/debug/debugger';
import { encodeWebAssembly } from '../../../kernel/wasm';
import { environmentVariable } from '../../../platform/machine';
import { POINTER } from '../layout/pointers';
import type { Kernel, KernelStore } from './kernel-store';

export type { Kernel };
export type KernelBuilder = (module: ModuleBuilder) => DefinedFunction;

/** The task's arguments, the job's number, and the thread's scratch. */
export const JOB_SIGNATURE = signature(['i32', 'i32', POINTER.scratch]);

const debugging = environmentVariable('ANYGL_DEBUG_KERNELS');
let loadedDebugger: debug.Debugger | undefined;

export function kernelDebugger(): debug.Debugger | null {
  if (!debugging) return null;
  return (loadedDebugger ??= (require('../../../kernel/debug/debugger') as typeof debug).createDebugger(debugging));
}

export function buildModule(build: KernelBuilder, target: Target): [module: ModuleBuilder, entry: DefinedFunction] {
  const module = new ModuleBuilder(target);
  const entry = build(module);
  kernelDebugger()?.checkModule(module);
  return [module, entry];
}

/** Builds WebAssembly kernels into the store, which may have been made by another module registry's code. */
export class Kernels {
  constructor(private readonly store: KernelStore) {}

  /** Compiled once for each key, which must say all that the code depends on, and never released. */
  shared(key: string, build: KernelBuilder): Kernel {
    let kernel = this.store.byKey.get(key);
    if (!kernel) this.store.byKey.set(key, (kernel = this.compile(build)));
    return kernel;
  }

  compile(build: KernelBuilder): Kernel {
    const [module, run] = buildModule(build, TARGETS.wasm);
    return this.store.add(encodeWebAssembly(module, { run }));
  }
}
