/** Fetch, 4.2: the schemes that need no network. */
import { lookup } from 'mrmime';
import { admittedPath, fileSize, readPart } from '../../platform/page-files';
import { decodeBytes } from '../../platform/node-values';
import { blobAt } from '../file-api/blob-urls';
import { readBlob } from '../file-api/blobs';
import { settings } from '../settings';
import { type HeaderList, headerOf, type Order, type Resource, shortened } from './resource';

export const refusal = (url: string, cause: string): TypeError =>
  new TypeError(`${shortened(url)} cannot be loaded: ${cause}.`);

const empty = (url: string, status: number, statusText: string): Resource => ({
  url,
  status,
  statusText,
  headers: [],
  bytes: new Uint8Array(0),
});

/** Answers as a static server does, with one range if asked, which is how tile archives are read. */
function serve(order: Order, type: string, size: number, read: (start: number, end: number) => Uint8Array): Resource {
  const { url, method = 'GET' } = order;
  if (method !== 'GET' && method !== 'HEAD') return empty(url, 405, 'Method Not Allowed');
  const [, first = '', last = ''] = /^bytes=(\d*)-(\d*)$/.exec(headerOf(order.headers, 'range') ?? '') ?? [];
  const isPart = first !== '' || last !== '';
  const start = first === '' && isPart ? Math.max(0, size - Number(last)) : Number(first);
  const end = first !== '' && last !== '' ? Math.min(size, Number(last) + 1) : size;
  if (isPart && start >= end) return empty(url, 416, 'Range Not Satisfiable');
  const headers: HeaderList = [['content-length', String(end - start)]];
  if (type) headers.push(['content-type', type]);
  if (isPart) headers.push(['content-range', `bytes ${start}-${end - 1}/${size}`]);
  const bytes = method === 'HEAD' ? new Uint8Array(0) : read(start, end);
  return { url, status: isPart ? 206 : 200, statusText: isPart ? 'Partial Content' : 'OK', headers, bytes };
}

const serveBytes = (order: Order, type: string, bytes: Uint8Array): Resource =>
  serve(order, type, bytes.length, (start, end) => new Uint8Array(bytes.subarray(start, end)));

/** Fetch, 6. */
export function loadData(order: Order): Resource {
  const [, type, base64, body] = /^data:([^,]*?)(;\s*base64\s*)?,([^#]*)/is.exec(order.url) ?? [];
  if (body === undefined) throw refusal(order.url, 'a data: URL needs a comma');
  // An escape stands for one byte. `decodeURIComponent` would take the bytes for UTF-8.
  const bytes = decodeBytes(unescape(body), base64 ? 'base64' : 'latin1');
  return serveBytes(order, type.trim() || 'text/plain;charset=US-ASCII', bytes);
}

/** Takes the blob at once, since its URL is often revoked straight after the call. */
export async function loadBlob(order: Order, blob = blobAt(order.url)): Promise<Resource> {
  if (!blob) throw refusal(order.url, 'the blob URL is unknown or was revoked');
  return serveBytes(order, blob.type, await readBlob(blob));
}

export function hasFile(url: string): boolean {
  try {
    const file = admittedPath(url, settings.roots);
    return file !== null && fileSize(file) !== null;
  } catch {
    return false;
  }
}

const OUTSIDE =
  'a page reads only files under the working directory (unless that is the root), dot files apart, and inside ' +
  "node_modules folders. To allow another folder, call configure({ roots: [folder] }) from 'anygl/register'";

/** A missing file is a 404, which a map takes for an empty tile. */
export function loadFile(order: Order, url = order.url): Resource {
  try {
    const file = admittedPath(url, settings.roots);
    if (file === null) throw new Error(OUTSIDE);
    const size = fileSize(file);
    if (size === null) return empty(order.url, 404, 'Not Found');
    return serve(order, lookup(new URL(url).pathname) ?? '', size, (start, end) => readPart(file, start, end));
  } catch (cause) {
    throw refusal(url, (cause as Error).message);
  }
}
