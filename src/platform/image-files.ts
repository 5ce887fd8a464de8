/** Reads image files from wherever they are. */
import { Buffer, resolveObjectURL } from 'node:buffer';
import { readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { fileURLToPath, pathToFileURL } from 'node:url';

export const asBuffer = (bytes: Uint8Array): Buffer => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);

export const toBase64 = (bytes: Uint8Array): string => asBuffer(bytes).toString('base64');

export const workingDirectoryURL = (): string => pathToFileURL('./').href;

function dataOf(url: string): Uint8Array {
  const comma = url.indexOf(',');
  // An escape stands for one byte. `decodeURIComponent` would take the bytes for UTF-8.
  const body = unescape(url.slice(comma + 1));
  return Buffer.from(body, /;\s*base64\s*$/i.test(url.slice(0, comma)) ? 'base64' : 'latin1');
}

const pathOf = (source: string): string => (source.startsWith('file:') ? fileURLToPath(source) : source);

export const isRemote = (source: string): boolean => /^https?:/i.test(source);

/** From a path, or a `data:` or `file:` URL. */
export function readSourceNow(source: string): Uint8Array {
  return source.startsWith('data:') ? dataOf(source) : readFileSync(pathOf(source));
}

/** From a path, or a `data:`, `file:`, `blob:`, `http:` or `https:` URL. */
export async function readSource(source: string): Promise<Uint8Array> {
  if (source.startsWith('data:')) return dataOf(source);
  if (isRemote(source)) {
    const response = await fetch(source);
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    return new Uint8Array(await response.arrayBuffer());
  }
  if (!source.startsWith('blob:')) return readFile(pathOf(source));
  const blob = resolveObjectURL(source);
  if (!blob) throw new Error('the blob URL is unknown or was revoked');
  return new Uint8Array(await blob.arrayBuffer());
}
