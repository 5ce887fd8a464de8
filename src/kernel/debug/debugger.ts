/** What `ANYGL_DEBUG_KERNELS` turns on: `verify` checks every kernel after every pass, and `dump` prints it too. */
import type { KernelModule } from '../ir';
import type { PassWatcher } from '../x86/encoder';
import { printFunction, printInstructions } from './print';
import { verifyInstructions, verifyModule } from './verify';

export interface Debugger {
  checkModule(module: KernelModule): void;
  readonly checkPass: PassWatcher;
}

export function createDebugger(mode: string): Debugger {
  if (mode !== 'verify' && mode !== 'dump') {
    throw new TypeError(`ANYGL_DEBUG_KERNELS must be verify or dump, and is ${JSON.stringify(mode)}`);
  }
  return {
    checkModule(module) {
      if (mode === 'dump')
        console.error(`for ${module.target.name}:\n${module.functions.map(printFunction).join('\n')}`);
      verifyModule(module);
    },
    checkPass(name, pass, instructions) {
      if (mode === 'dump' && pass === 'sink') console.error(printInstructions(name, instructions));
      verifyInstructions(name, pass, instructions);
    },
  };
}
