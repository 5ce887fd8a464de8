/** Gets the bytes of an image file, for a page or for the program itself. */
import { absolutePath, readPart } from '../../../platform/page-files';
import { bytesOf } from '../../../platform/views';
import { assetURL, loaderOf } from '../../fetch/loader';
import { isRemote, successful } from '../../fetch/resource';
import { loadBlob, loadData } from '../../fetch/schemes';
import { isBlob, readBlob } from '../../file-api/blobs';
import type { Global } from '../../webidl/members';
import { type ImageSource, isLocation } from './image';

/** From a path, or a `data:` or `file:` URL. */
export const readFreelyNow = (location: string): Uint8Array =>
  location.startsWith('data:')
    ? loadData({ url: new URL(location).href }).bytes
    : readPart(absolutePath(location), 0, Infinity);

async function readFreely(location: string): Promise<Uint8Array> {
  try {
    if (location.startsWith('blob:')) return (await loadBlob({ url: location })).bytes;
    if (!isRemote(location)) return readFreelyNow(location);
    const response = await fetch(location);
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    return new Uint8Array(await response.arrayBuffer());
  } catch (cause) {
    throw new Error(`The image ${location} cannot be loaded: ${(cause as Error).message}`, { cause });
  }
}

export async function readImage(source: ImageSource, window: Global | null): Promise<Uint8Array> {
  if (ArrayBuffer.isView(source)) return bytesOf(source);
  if (!isLocation(source)) return isBlob(source) ? readBlob(source) : new Uint8Array(source);
  if (!window) return readFreely(String(source));
  return successful(await loaderOf(window).load({ url: assetURL(window, String(source)) })).bytes;
}
