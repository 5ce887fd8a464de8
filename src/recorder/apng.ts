/** PNG, Third Edition, 4.9 and 11.3.6: an animated PNG, in which each frame holds only the rectangle that changed. */
import { closeSync, openSync, writeFileSync, writeSync } from 'node:fs';
import { deflateSync } from 'node:zlib';
import { assemblePNG, crc32, filterRows } from '../platform/png-file';
import type { Size } from '../player/protocol';
import type { OpenWriter } from './writer';

/** The signature and the IHDR chunk. */
const HEADER_BYTES = 33;
const FOREVER = 0;
/** Neither disposes of the last frame nor blends with it. */
const REPLACE = Buffer.of(0, 0);
/** A frame's duration is a fraction of 16-bit numbers. */
const DURATION_NUMERATOR = 100;

interface Area extends Size {
  readonly x: number;
  readonly y: number;
}

function words(...values: number[]): Buffer {
  const bytes = Buffer.alloc(4 * values.length);
  values.forEach((value, at) => bytes.writeUInt32BE(value, 4 * at));
  return bytes;
}

function chunk(type: string, ...parts: Buffer[]): Buffer {
  const body = Buffer.concat([Buffer.from(type), ...parts]);
  return Buffer.concat([words(body.length - type.length), body, words(crc32(body))]);
}

/** A frame cannot be empty, so it is one pixel if nothing changed. */
function changedArea(before: Buffer, after: Buffer, { width, height }: Size): Area {
  const [old, now] = [before, after].map((bytes) => new Int32Array(bytes.buffer, bytes.byteOffset, width * height));
  let [left, right, top, bottom] = [width, 0, height, 0];
  for (let y = 0, row = 0; y < height; y++, row += width) {
    let [first, end] = [0, width];
    while (first < width && old[row + first] === now[row + first]) first++;
    if (first === width) continue;
    while (old[row + end - 1] === now[row + end - 1]) end--;
    [left, right, top, bottom] = [Math.min(left, first), Math.max(right, end), Math.min(top, y), y + 1];
  }
  return bottom === 0
    ? { x: 0, y: 0, width: 1, height: 1 }
    : { x: left, y: top, width: right - left, height: bottom - top };
}

function compress(frame: Buffer, frameWidth: number, { x, y, width, height }: Area): Buffer {
  const rows = Array.from({ length: height }, (_, row) => {
    const start = 4 * ((y + row) * frameWidth + x);
    return frame.subarray(start, start + 4 * width);
  });
  return deflateSync(filterRows(width, height, Buffer.concat(rows)));
}

export const openAPNG: OpenWriter = (file, size, fps) => {
  const descriptor = openSync(file, 'w');
  const append = (...parts: Uint8Array[]): void => writeFileSync(descriptor, Buffer.concat(parts));
  const duration = words(DURATION_NUMERATOR * 2 ** 16 + Math.round(fps * DURATION_NUMERATOR));
  let last: Buffer | null = null;
  let frames = 0;
  let sequence = 0;
  const control = (): Buffer => chunk('acTL', words(frames, FOREVER));
  append(assemblePNG(size.width, size.height, new Uint8Array()).subarray(0, HEADER_BYTES), control());
  return {
    async add(frame) {
      const area = last ? changedArea(last, frame, size) : { x: 0, y: 0, ...size };
      const data = compress(frame, size.width, area);
      append(
        chunk('fcTL', words(sequence++, area.width, area.height, area.x, area.y), duration, REPLACE),
        last ? chunk('fdAT', words(sequence++), data) : chunk('IDAT', data),
      );
      last = frame;
      frames++;
    },
    async end() {
      append(chunk('IEND'));
      writeSync(descriptor, control(), 0, undefined, HEADER_BYTES);
      closeSync(descriptor);
    },
  };
};
