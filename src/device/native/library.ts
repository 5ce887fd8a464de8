/** koffi and libEGL, loaded at the first native context. */
import type Koffi from 'koffi';
import { loadKoffi } from '../../platform/libc';

/** Pointers are bigints, or null. A view stands for the address of its first byte. */
export type Argument = number | bigint | boolean | string | string[] | ArrayBufferView | null;
export type NativeFunction<Result = number> = (...args: Argument[]) => Result;

export interface Library {
  /** `signature` is the result's letter, a colon, and one letter for each parameter. */
  find<Result>(name: string, signature: string): NativeFunction<Result>;
  /** The driver's own bytes. Touching them after the driver frees them crashes the process. */
  view(address: bigint, bytes: number): ArrayBuffer;
  /** Good while the view is alive and attached. Passing it to a call is faster than passing the view. */
  addressOf(view: ArrayBufferView): number;
}

const C_TYPES: Record<string, string> = {
  v: 'void',
  b: 'bool',
  i: 'int32',
  u: 'uint32',
  U: 'uint64',
  z: 'intptr',
  f: 'float',
  d: 'double',
  p: 'void *',
  s: 'str',
  S: 'str *',
};

const RTLD_NOW = 0x2;
const RTLD_NODELETE = 0x1000;

export function unavailable(reason: string, cause?: unknown): never {
  throw new Error(`The native device is not available: ${reason}`, { cause });
}

function koffiOrError(): typeof Koffi {
  try {
    return loadKoffi();
  } catch (cause) {
    unavailable('the optional package koffi did not load. Install it with `npm install koffi`', cause);
  }
}

function load(): Library {
  if (process.platform !== 'linux') unavailable(`it needs Linux, and this is ${process.platform}`);
  const koffi = koffiOrError();
  let egl: ReturnType<typeof koffi.load>;
  try {
    egl = koffi.load('libEGL.so.1');
  } catch (cause) {
    unavailable("libEGL.so.1 did not load. Install EGL and a driver (Debian: libegl1, and Mesa or the GPU's)", cause);
  }
  // koffi unloads a library when its worker thread ends, though the driver's own threads go on running.
  koffi.load(null).func('void *dlopen(const char *, int)')('libEGL.so.1', RTLD_NOW | RTLD_NODELETE);

  const getProcAddress = egl.func('void *eglGetProcAddress(const char *)');
  return {
    find(name, signature) {
      const address = getProcAddress(name) ?? unavailable(`EGL has no ${name}; is a driver installed?`);
      const [result, , ...parameters] = [...signature].map((letter) => C_TYPES[letter]);
      return koffi.decode(address, koffi.proto(result, parameters));
    },
    view: (address, bytes) => koffi.view(address, bytes),
    addressOf: (view) => Number(koffi.address(view)),
  };
}

let loaded: Library | undefined;

export const library = (): Library => (loaded ??= load());

type Results = { v: void; b: boolean; p: bigint | null; s: string | null };

export type Functions<Table> = {
  readonly [Name in keyof Table]: NativeFunction<
    Table[Name] extends `${infer Letter extends keyof Results}:${string}` ? Results[Letter] : number
  >;
};

/** Looks up a table of signatures, whose names are C's without the prefix. The addresses suit every context. */
export function bindFunctions<const Table extends Record<string, string>>(
  prefix: string,
  table: Table,
): Functions<Table> {
  const bound = Object.entries(table).map(([name, signature]) => [
    name,
    library().find(prefix + name[0].toUpperCase() + name.slice(1), signature),
  ]);
  // The copy has a fixed shape, where `fromEntries` gives a hash table.
  return { ...Object.fromEntries(bound) };
}
