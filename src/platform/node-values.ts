/** What Node has, reached from inside a test runner's sandbox too. */
import { Blob, Buffer, resolveObjectURL } from 'node:buffer';
import { setMaxListeners } from 'node:events';
import process from 'node:process';
import { TextDecoder, transferableAbortController } from 'node:util';
import { runInThisContext } from 'node:vm';

export const nodeGlobal = (): typeof globalThis => runInThisContext('globalThis');

export const NodeBlob = Blob as unknown as typeof globalThis.Blob;

/** Vitest puts jsdom's class in the place of the global one. */
export const nodeAbortController = (): AbortController => transferableAbortController();

export const nodeBlobAt = (url: string): globalThis.Blob | undefined => resolveObjectURL(url) as never;

/** True where the program's `ArrayBuffer` or `Object` is not the one that Node's own results have. */
export function isSandboxed(): boolean {
  const { buffer } = Buffer.alloc(0);
  return !(buffer instanceof ArrayBuffer && buffer instanceof Object);
}

export const textOf = (bytes: Uint8Array, encoding = 'utf-8'): string => new TextDecoder(encoding).decode(bytes);

export const decodeBytes = (text: string, encoding: 'base64' | 'latin1' | 'utf8'): Uint8Array =>
  Buffer.from(text, encoding);

export const asNodeBuffer = (bytes: Uint8Array): Buffer => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);

export const encodeBytes = (bytes: Uint8Array, encoding: 'base64' | 'latin1'): string =>
  asNodeBuffer(bytes).toString(encoding);

/** Makes it an uncaught exception, without unwinding the caller. */
export function throwLater(error: unknown): void {
  nodeGlobal().queueMicrotask(() => {
    throw error;
  });
}

/** Node warns of a leak at the eleventh listener of one of its targets, which is usual in a page. */
export function allowListeners<Target extends EventTarget>(target: Target): Target {
  if (Object.getOwnPropertySymbols(target).some(({ description }) => description === 'kEvents'))
    setMaxListeners(0, target);
  return target;
}

/** The convention by which bundlers tell a library that it is in a page, although `process` exists. */
export function markProcessAsBrowser(): void {
  for (const each of [process, globalThis.process])
    if (each && !('browser' in each)) Reflect.set(each, 'browser', true);
}

export const systemName = (): string =>
  ({ darwin: 'MacIntel', win32: 'Win32' })[process.platform as string] ?? 'Linux x86_64';
