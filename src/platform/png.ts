import { Buffer } from 'node:buffer';
import type * as pngjs from 'pngjs';

/** One fixed filter, "up": trying all five on each row takes several times as long and saves a few percent. */
const PACKING: pngjs.PackerOptions = { filterType: 2, deflateLevel: 3, deflateChunkSize: 2 ** 18 };

const library = (): typeof pngjs => require('pngjs') as typeof pngjs;

function picture(width: number, height: number, rgba: Uint8Array): pngjs.PNG {
  const data = Buffer.from(rgba.buffer, rgba.byteOffset, rgba.length);
  return Object.assign(new (library().PNG)({ ...PACKING }), { width, height, data });
}

/** `rgba` has its top row first. */
export function encodePNG(width: number, height: number, rgba: Uint8Array): Buffer {
  return library().PNG.sync.write(picture(width, height, rgba), { ...PACKING });
}

/** Compresses on Node's thread pool. */
export function encodePNGAsync(width: number, height: number, rgba: Uint8Array): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    picture(width, height, rgba)
      .pack()
      .on('data', (chunk: Buffer) => chunks.push(chunk))
      .on('end', () => resolve(Buffer.concat(chunks)))
      .on('error', reject);
  });
}
