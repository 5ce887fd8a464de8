/** Rectangles of pixels, as the recording and the page both use them. */
import { halfFloat } from '../../gl/vertex-arrays/packed';
import type { Area, Encoding } from './report';

/** The bottom row comes first. */
export interface Pixels extends Area {
  readonly encoding: Encoding;
  readonly bytes: Uint8Array<ArrayBuffer>;
}

const ARRAYS = {
  bytes: Uint8Array,
  halves: Uint16Array,
  floats: Float32Array,
  ints: Int32Array,
  uints: Uint32Array,
  depth: Float32Array,
  stencil: Uint32Array,
};

export const channelsOf = (encoding: Encoding): number => (encoding === 'depth' || encoding === 'stencil' ? 1 : 4);

export const bytesPerPixel = (encoding: Encoding): number => channelsOf(encoding) * ARRAYS[encoding].BYTES_PER_ELEMENT;

/** Every channel of every pixel. */
export function numbersOf({ encoding, bytes }: Pixels): ArrayLike<number> {
  const stored = new ARRAYS[encoding](bytes.buffer);
  if (encoding !== 'halves') return stored;
  const floats = new Float32Array(stored.length);
  for (let at = 0; at < floats.length; at++) floats[at] = halfFloat(stored[at]);
  return floats;
}

export const contains = (area: Area, x: number, y: number): boolean =>
  x >= area.x && y >= area.y && x < area.x + area.width && y < area.y + area.height;

/** Null if they share no pixel. */
export function intersection(a: Area, b: Area | null): Area | null {
  if (!b) return a;
  const [x, y] = [Math.max(a.x, b.x), Math.max(a.y, b.y)];
  const width = Math.min(a.x + a.width, b.x + b.width) - x;
  const height = Math.min(a.y + a.height, b.y + b.height) - y;
  return width > 0 && height > 0 ? { x, y, width, height } : null;
}

export const wholeOf = ({ width, height }: { width: number; height: number }): Area => ({ x: 0, y: 0, width, height });
