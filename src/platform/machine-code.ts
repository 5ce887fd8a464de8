/** Memory that holds machine code, and calls into it, through the optional package koffi. */
import { createRequire } from 'node:module';
import type Koffi from 'koffi';
import { configureKoffi, loadKoffi } from './libc';

export { mayLoadKoffiUnasked } from './libc';

export const mayRunMachineCode = process.platform === 'linux' && process.arch === 'x64';

/** A worker's program is a string, and finds no package unless it is told where to look. */
export const packageOrigin = typeof __dirname === 'string' ? __dirname : null;

const [PROT_READ, PROT_WRITE, PROT_EXEC] = [1, 2, 4];
const PAGE_BYTES = 4096;

export const sharedBytes = (length: number): ArrayBufferLike => new SharedArrayBuffer(length);

/** V8 maps whole pages for such a buffer, and unmaps them with it: also when its thread is terminated. */
const ResizableBuffer = ArrayBuffer as unknown as new (
  length: number,
  options: { maxByteLength: number },
) => ArrayBuffer & { resize(length: number): void };

/** The code is there for as long as this object is. */
export interface CodePages {
  readonly address: bigint;
  /** Frees them without waiting for the collector. */
  free(): void;
}

export interface CodeMemory {
  /** Gives a copy that can be run but not written, or null if the system refuses. */
  map(code: Uint8Array): CodePages | null;
  /** Runs `void code(int operand, int *four)`, and gives the four words. */
  runOnce(code: Uint8Array, operand: number): Int32Array;
  /** A shared buffer keeps its address, and so does a shared WebAssembly memory as it grows. */
  addressOf(view: ArrayBufferView): bigint;
}

/** Throws an error that says why there can be none. */
export function codeMemory(stackBytes: number): CodeMemory {
  const koffi = loadKoffi();
  if (Number(koffi.config().sync_stack_size) < stackBytes)
    throw new Error("the program has made koffi's stack too small");
  const library = koffi.load(null);
  const mprotect = library.func('int mprotect(uintptr_t, size_t, int)');

  const map = (code: Uint8Array): CodePages | null => {
    const bytes = Math.ceil(code.length / PAGE_BYTES) * PAGE_BYTES;
    let buffer: InstanceType<typeof ResizableBuffer>;
    try {
      buffer = new ResizableBuffer(bytes, { maxByteLength: bytes });
    } catch {
      return null;
    }
    const view = new Uint8Array(buffer, 0, bytes);
    view.set(code);
    const address = koffi.address(view);
    if (mprotect(address, bytes, PROT_READ | PROT_EXEC) !== 0) return null;
    // V8 clears what a buffer gives up.
    return { address, free: () => void (mprotect(address, bytes, PROT_READ | PROT_WRITE) === 0 && buffer.resize(0)) };
  };
  const runOnce = (code: Uint8Array, operand: number): Int32Array => {
    const [pages, words] = [map(code), new Int32Array(4)];
    if (pages === null) throw new Error('the system refuses executable memory');
    koffi.call(pages.address, koffi.proto('void', ['int', 'void *']), operand, words);
    pages.free();
    return words;
  };
  return { map, runOnce, addressOf: (view) => koffi.address(view) };
}

export type Entrance = (slot: number, a: number, b: number, c: number, d: number) => number;

/** Null if this thread cannot load koffi. */
export function machineFunction(origin: string | null, address: bigint): Entrance | null {
  try {
    const koffi = origin === null ? loadKoffi() : configureKoffi(createRequire(`${origin}/`)('koffi') as typeof Koffi);
    // koffi makes the stack for a thread's calls when that thread first loads a library.
    koffi.load(null);
    return koffi.decode(address, koffi.proto('int', ['int', 'int', 'int', 'int', 'int']));
  } catch {
    return null;
  }
}
