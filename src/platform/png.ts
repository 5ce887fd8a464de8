import { Buffer } from 'node:buffer';
import type * as zlib from 'node:zlib';
import { assemblePNG, filterRows } from './png-file';

/** It loads Node's streams, which a process that writes no picture has no need of. */
const library = (): typeof zlib => require('node:zlib');

/** Looking only for runs suits filtered rows, and is the fastest. */
const packing = (): zlib.ZlibOptions => ({ level: 3, strategy: library().constants.Z_RLE });

function fileOf(width: number, height: number, compressed: Uint8Array): Buffer {
  return Buffer.from(assemblePNG(width, height, compressed).buffer);
}

/** `rgba` has its top row first. */
export function encodePNG(width: number, height: number, rgba: Uint8Array): Buffer {
  const options = { ...packing(), chunkSize: 2 ** 18 };
  return fileOf(width, height, library().deflateSync(filterRows(width, height, rgba), options));
}

/**
 * Compresses on Node's thread pool. A stream's events wait for `process.nextTick`, which a test's fake timers may hold
 * back for ever. So this uses none: it makes one write that finishes the stream, with room for all that can come out.
 */
export function encodePNGAsync(width: number, height: number, rgba: Uint8Array): Promise<Buffer> {
  return new Promise<Uint8Array>((resolve, reject) => {
    const rows = filterRows(width, height, rgba);
    const { constants, createDeflate } = library();
    const chunkSize = Math.ceil(rows.length * 1.01) + constants.Z_DEFAULT_CHUNK;
    // A stream holds back a write's callback while more than its high-water mark waits to be read.
    const options = { ...packing(), chunkSize, readableHighWaterMark: chunkSize, flush: constants.Z_FINISH };
    const stream = createDeflate(options).on('error', reject);
    stream.write(rows, (error) => {
      if (error) reject(error);
      else resolve(stream.read());
      stream.close();
    });
  }).then((compressed) => fileOf(width, height, compressed));
}
