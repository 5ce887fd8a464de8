/** Finds a call's compressed blocks, in client memory or a pixel buffer. */
import type { CompressedFormat } from '../../formats';
import { bytesOf } from '../../platform/views';
import { checkSize, checkView } from '../arguments';
import { checkHolds, checkUsable } from '../buffers/use';
import type { Context } from '../context';
import { enumName, invalidOperation, invalidValue } from '../errors';
import { type Blocks, inBlocks } from '../images/blocks';
import type { Extent, Pixels } from './transfer';

type Direction = 'pack' | 'unpack';

export interface BlockLayout extends Omit<Blocks, 'bytes'> {
  /** From the pointer to the end of the last block. */
  readonly length: number;
}

/** The pixel store state counts only along the axes for which the program has described the blocks (OpenGL 4.6, 8.7). */
export function layOutBlocks(gl: Context, direction: Direction, format: CompressedFormat, extent: Extent): BlockLayout {
  const packing = gl.pixels[direction];
  const described = (side: number): boolean => packing.blockBytes > 0 && side > 0;
  const inX = described(packing.blockWidth);
  const inY = described(packing.blockHeight);
  const inZ = described(packing.blockDepth) && extent.dimensions === 3;
  if (
    (inX && (packing.blockBytes !== format.bytes || packing.blockWidth !== format.width)) ||
    (inY && packing.blockHeight !== format.height)
  ) {
    invalidOperation(`the pixel store state describes other blocks than those of ${enumName(format.internalFormat)}`);
  }
  const [left, bottom] = [inX ? packing.skipPixels / format.width : 0, inY ? packing.skipRows / format.height : 0];
  if (left % 1 !== 0 || bottom % 1 !== 0) invalidOperation('the skipped pixels and rows must be whole blocks');
  const whole = inBlocks(format, {
    width: (inX && packing.rowLength) || extent.width,
    height: (inY && packing.imageHeight) || extent.height,
    depth: 1,
  });
  const rowBytes = whole.width * format.bytes;
  const imageBytes = whole.height * rowBytes;
  const offset = (inZ ? packing.skipImages * imageBytes : 0) + bottom * rowBytes + left * format.bytes;
  const { width, height, depth } = inBlocks(format, extent);
  const end = offset + (depth - 1) * imageBytes + (height - 1) * rowBytes + width * format.bytes;
  return { offset, rowBytes, imageBytes, length: width * height * depth === 0 ? 0 : end };
}

/** The bytes at the pointer, or a copy of a pixel buffer's. Null for C's NULL with no buffer bound. */
export function blockMemory(gl: Context, direction: Direction, length: number, data: Pixels): Uint8Array | null {
  const buffer = direction === 'pack' ? gl.buffers.pixelPack : gl.buffers.pixelUnpack;
  const target = direction === 'pack' ? 'PIXEL_PACK_BUFFER' : 'PIXEL_UNPACK_BUFFER';
  if (buffer) {
    if (ArrayBuffer.isView(data))
      invalidOperation(`a buffer is bound to ${target}, so the data must be an offset into it`);
    checkSize(data ?? 0, 'the offset');
    checkUsable(gl, buffer);
    checkHolds(buffer, data ?? 0, length, 'the data');
    const copy = new Uint8Array(length);
    if (length > 0) buffer.storage.read(data ?? 0, copy);
    return copy;
  }
  if (data === null || (data === 0 && !gl.api.es)) return null;
  if (typeof data === 'number') invalidOperation(`the data is an offset, and no buffer is bound to ${target}`);
  checkView(data, 'the data');
  const bytes = bytesOf(data);
  if (bytes.length >= length) return bytes;
  return (direction === 'pack' ? invalidOperation : invalidValue)(
    `the blocks need ${length} bytes, and the array has ${bytes.length}`,
  );
}
