/** Gets the heap's address space, or says why there is none. */
import { addressRoom } from '../../../platform/machine';
import { MAXIMUM_PAGES } from '../../../kernel/wasm';

export const PAGE_BYTES = 65536;

const NO_WEBASSEMBLY =
  'anygl draws with WebAssembly, which this runtime has turned off. Run Node without --jitless, or use the native device';

const NO_ADDRESS_SPACE =
  'anygl cannot reserve address space for its memory. Node asks for up to 10 GB of it, which `ulimit -v` may forbid: ' +
  'raise the limit, or run Node with --disable-wasm-trap-handler';

/** Under `ulimit -v`, half of what is left: V8 would take all that it can, and Node abort when it needs more. */
export function affordablePages(): number {
  return Math.max(1, Math.min(MAXIMUM_PAGES, Math.floor(addressRoom() / 2 / PAGE_BYTES)));
}

export function reserveMemory(maximumPages: number): WebAssembly.Memory {
  if (typeof WebAssembly === 'undefined') throw new Error(NO_WEBASSEMBLY);
  try {
    return new WebAssembly.Memory({ initial: 1, maximum: maximumPages, shared: true });
  } catch (cause) {
    throw (cause as Error).name === 'RangeError' ? new Error(NO_ADDRESS_SPACE, { cause }) : cause;
  }
}
