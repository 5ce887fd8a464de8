import { type DefinedFunction, ModuleBuilder } from '../../../wasm';
import type { Kernel, KernelStore } from './kernel-store';

export type { Kernel };
export type KernelBuilder = (module: ModuleBuilder) => DefinedFunction;

/** Builds kernels into the store, which may have been made by another module registry's code. */
export class Kernels {
  constructor(private readonly store: KernelStore) {}

  /** Compiled once for each key, which must say all that the code depends on, and never released. */
  shared(key: string, build: KernelBuilder): Kernel {
    let kernel = this.store.byKey.get(key);
    if (!kernel) this.store.byKey.set(key, (kernel = this.compile(build)));
    return kernel;
  }

  compile(build: KernelBuilder): Kernel {
    const builder = new ModuleBuilder();
    builder.export('run', build(builder));
    return this.store.add(builder.encode());
  }

  /** Work that has been recorded may still call it. */
  release(kernel: Kernel): void {
    this.store.release(kernel);
  }
}
