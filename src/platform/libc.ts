/** The C library, through the optional package koffi, which is loaded when it is first needed. */
import { platform } from 'node:os';
import { isMainThread } from 'node:worker_threads';
import type Koffi from 'koffi';
import { environmentVariable } from './machine';
import { lastingRequire } from './realm';

const STACK_BYTES = 16 * 2 ** 20;
const MADV_DONTNEED = 4;

/**
 * If a thread is stopped while koffi's addon starts in it, the process aborts. Nothing can put off a Worker's
 * `terminate()`, so there koffi is loaded only for a program that asks for it.
 */
export const mayLoadKoffiUnasked = (): boolean => isMainThread || environmentVariable('ANYGL_KOFFI_IN_WORKERS') === '1';

/** A bundler lets a package be missing only if its `require` stands in a `try`. */
function requireKoffi(): typeof Koffi {
  try {
    return lastingRequire()?.('koffi') ?? require('koffi');
  } catch (cause) {
    throw new Error((cause as Error).message, { cause });
  }
}

/** Throws if koffi is not installed. */
export const loadKoffi = (): typeof Koffi => configureKoffi(requireKoffi());

export function configureKoffi(koffi: typeof Koffi): typeof Koffi {
  try {
    // A driver's shader compiler recurses on the stack that koffi gives it.
    koffi.config({ sync_stack_size: STACK_BYTES });
  } catch {
    // The program has used koffi already, which fixes its settings.
  }
  return koffi;
}

export interface Libc {
  /** A shared WebAssembly memory keeps its address as it grows. */
  addressOf(view: ArrayBufferView): bigint;
  /** Gives whole pages back to the system, after which they read as zeros. False if it refused. */
  discardPages(address: bigint, bytes: number): boolean;
}

function bind(koffi: typeof Koffi): Libc {
  const madvise = koffi.load(null).func('int madvise(uintptr_t, size_t, int)');
  return {
    addressOf: (view) => koffi.address(view),
    discardPages: (address, bytes) => madvise(address, bytes, MADV_DONTNEED) === 0,
  };
}

let bound: Libc | null | undefined;

/** Null without koffi or leave to load it, and off Linux, where these calls mean something else. */
export function libc(): Libc | null {
  try {
    if (bound === undefined) bound = platform() === 'linux' && mayLoadKoffiUnasked() ? bind(loadKoffi()) : null;
  } catch {
    bound = null;
  }
  return bound;
}
