import { Buffer } from 'node:buffer';
import { constants, deflateSync, inflateRawSync } from 'node:zlib';

const ZLIB_HEADER_BYTES = 2;

/**
 * Inflates a zlib stream as far as it goes, without its checksum, which browsers do not ask for either. It throws once
 * it has made `mostBytes`. With the right `expectedBytes`, the result is made in one piece.
 */
export function inflate(stream: Uint8Array, expectedBytes: number, mostBytes: number): Uint8Array<ArrayBuffer> {
  const { buffer, byteOffset, length } = inflateRawSync(stream.subarray(ZLIB_HEADER_BYTES), {
    chunkSize: expectedBytes + constants.Z_DEFAULT_CHUNK,
    maxOutputLength: Math.min(mostBytes, 2 ** 32 - 1),
    finishFlush: constants.Z_SYNC_FLUSH,
  });
  return new Uint8Array(buffer, byteOffset, length);
}

/** From a zlib stream in base 64, which is how the build embeds a file. */
export const unpack = (packed: string): Uint8Array<ArrayBuffer> =>
  inflate(Buffer.from(packed, 'base64'), packed.length, Infinity);

/** To a zlib stream in base 64. */
export const pack = (text: string): string => deflateSync(text, { level: 3 }).toString('base64');
