/** Memory that holds machine code, and calls into it, through the optional package koffi. */
import { createRequire } from 'node:module';
import type Koffi from 'koffi';
import { configureKoffi, loadKoffi } from './libc';

export const mayRunMachineCode = process.platform === 'linux' && process.arch === 'x64';

/** A worker's program is a string, and finds no package unless it is told where to look. */
export const packageOrigin = typeof __dirname === 'string' ? __dirname : null;

const [PROT_READ, PROT_WRITE, PROT_EXEC] = [1, 2, 4];
const PRIVATE_AND_ANONYMOUS = 0x22;
const MAP_FAILED = 2n ** 64n - 1n;

export interface CodeMemory {
  /** Gives the address of a copy that can be run but not written, or null if the system refuses. */
  map(code: Uint8Array): bigint | null;
  unmap(address: bigint, bytes: number): void;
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
  const mmap = library.func('uint64_t mmap(uintptr_t, size_t, int, int, int, long)');
  const mprotect = library.func('int mprotect(uintptr_t, size_t, int)');
  const munmap = library.func('int munmap(uintptr_t, size_t)');
  const memcpy = library.func('void memcpy(uintptr_t, const void *, size_t)');

  const map = (code: Uint8Array): bigint | null => {
    const address = BigInt(mmap(0, code.length, PROT_READ | PROT_WRITE, PRIVATE_AND_ANONYMOUS, -1, 0));
    if (address === MAP_FAILED) return null;
    memcpy(address, code, code.length);
    if (mprotect(address, code.length, PROT_READ | PROT_EXEC) === 0) return address;
    munmap(address, code.length);
    return null;
  };
  const runOnce = (code: Uint8Array, operand: number): Int32Array => {
    const [address, words] = [map(code), new Int32Array(4)];
    if (address === null) throw new Error('the system refuses executable memory');
    koffi.call(address, koffi.proto('void', ['int', 'void *']), operand, words);
    munmap(address, code.length);
    return words;
  };
  return { map, unmap: munmap, runOnce, addressOf: (view) => koffi.address(view) };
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
