/** Blobs are Node's, jsdom's or happy-dom's. */
import { nodeGlobal, textOf } from '../../platform/node-values';
import { inThisRealm, wholeBuffer } from '../webidl/graphs';
import { define, type Global, lacks } from '../webidl/members';

export const isBlob = (source: unknown): source is Blob =>
  typeof (source as Blob | null)?.size === 'number' && typeof (source as Blob).slice === 'function';

function readThrough(Reader: typeof FileReader, blob: Blob): Promise<ArrayBuffer> {
  return new Promise((resolve, reject) => {
    const reader = new Reader();
    reader.addEventListener('load', () => resolve(reader.result as ArrayBuffer));
    reader.addEventListener('error', () => reject(reader.error));
    reader.readAsArrayBuffer(blob);
  });
}

export const readBlob = async (blob: Blob): Promise<Uint8Array> =>
  new Uint8Array(await (blob.arrayBuffer?.() ?? readThrough(globalThis.FileReader, blob)));

/** jsdom's blobs cannot be read but by its `FileReader`, which waits on timers that a test may have faked. */
export function completeBlobs(window: Global, contentsOf: (blob: Blob) => Uint8Array | undefined): void {
  const { prototype } = window.Blob;
  if (!lacks(prototype, 'arrayBuffer')) return;
  const bytes = async (blob: Blob): Promise<Uint8Array> =>
    new Uint8Array(contentsOf(blob) ?? new Uint8Array(await readThrough(window.FileReader, blob)));
  const readers: Record<string, (blob: Blob) => unknown> = {
    bytes,
    arrayBuffer: async (blob) => inThisRealm(wholeBuffer(await bytes(blob))),
    text: async (blob) => textOf(await bytes(blob)),
    stream: (blob) =>
      new (nodeGlobal().ReadableStream)({
        async pull(controller) {
          controller.enqueue(await bytes(blob));
          controller.close();
        },
      }),
  };
  for (const [name, read] of Object.entries(readers)) {
    define(prototype, name, function (this: Blob) {
      return read(this);
    });
  }
}
