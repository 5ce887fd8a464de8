/** File API, 8: `blob:` URLs for every kind of blob. Node's own take only Node's, and Jest's jsdom has none. */
import { nodeBlobAt, nodeGlobal } from '../../platform/node-values';
import { isMock } from '../dom/libraries';
import { type Global, wrapMethod } from '../webidl/members';
import { isBlob } from './blobs';

const blobs = new Map<string, Blob>();

export function blobAt(url: string): Blob | undefined {
  const key = url.replace(/#.*/s, '');
  return blobs.get(key) ?? nodeBlobAt(key);
}

export function completeBlobURLs({ URL }: Global): void {
  if (isMock(URL.createObjectURL)) return;
  wrapMethod(URL, 'createObjectURL', (_, [blob], old) => {
    if (!isBlob(blob)) throw new TypeError('createObjectURL needs a Blob.');
    let url: string | undefined;
    try {
      url = old() as string | undefined;
    } catch {
      // The blob is of another class than the one that the old method takes.
    }
    url ??= `blob:null/${nodeGlobal().crypto.randomUUID()}`;
    blobs.set(url, blob);
    return url;
  });
  wrapMethod(URL, 'revokeObjectURL', (_, [url], old) => {
    blobs.delete(String(url));
    old();
  });
}
