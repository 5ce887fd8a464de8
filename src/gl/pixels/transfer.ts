/** Turns a call's format, type and pointer, with the pixel store state, into checked `PixelData`. */
import * as GL from '../../constants.generated';
import type { PixelData } from '../../device/resources';
import { isPixelFormat, pixelTypeBytes, transferFormat, type StorageFormat, type TransferFormat } from '../../formats';
import { bytesOf, viewTypeOf } from '../../platform/views';
import { checkSize, checkView } from '../arguments';
import type { BufferObject } from '../buffers/buffer-object';
import { checkHolds, checkUsable } from '../buffers/use';
import type { Context } from '../context';
import { reportWait } from '../debug/messages';
import { enumName, invalidEnum, invalidOperation } from '../errors';
import type { Size } from '../images/image';
import { isColour } from '../images/internal-formats';
import type { Packing } from './state';

/** A view is client memory, and a number an offset into the bound pixel buffer. */
export type Pixels = ArrayBufferView | number | null;

/** The pixels that a call moves. Only calls in three dimensions heed the image height and the skipped images. */
export interface Extent extends Size {
  readonly dimensions: 1 | 2 | 3;
}

export function findTransferFormat(gl: Context, format: number, type: number): TransferFormat {
  const legacy = format === GL.LUMINANCE || format === GL.LUMINANCE_ALPHA || format === GL.ALPHA;
  if (!isPixelFormat(format) || (legacy && gl.api.name === 'core')) {
    invalidEnum(`${enumName(format)} is not a pixel format`);
  }
  const found = transferFormat(format, type);
  if (found && (type !== GL.HALF_FLOAT_OES || gl.api.es)) return found;
  if (found || pixelTypeBytes(type) === undefined) invalidEnum(`${enumName(type)} is not a pixel type`);
  const refuse = format === GL.DEPTH_STENCIL ? invalidEnum : invalidOperation;
  return refuse(`pixels of the format ${enumName(format)} cannot have the type ${enumName(type)}`);
}

/** Conversion never crosses between integers and others, or between colour, depth and stencil. */
export function checkConvertible(storage: StorageFormat, transfer: TransferFormat): void {
  const fits = isColour(transfer)
    ? isColour(storage) && (storage.numberClass === 'float') === (transfer.numberClass === 'float')
    : (!transfer.depth || storage.depth) && (!transfer.stencil || storage.stencil);
  if (fits) return;
  invalidOperation(`${enumName(transfer.format)} pixels do not convert to or from ${enumName(storage.internalFormat)}`);
}

function arrayTypeFor(type: number): string {
  if (type === GL.FLOAT) return 'Float32Array';
  const signed = type === GL.BYTE || type === GL.SHORT || type === GL.INT;
  return `${signed ? 'Int' : 'Uint'}${8 * pixelTypeBytes(type)!}Array`;
}

function checkArrayType(view: ArrayBufferView, type: number): void {
  const given = viewTypeOf(view);
  const wanted = arrayTypeFor(type);
  if (given === wanted || (given === 'Uint8ClampedArray' && wanted === 'Uint8Array')) return;
  invalidOperation(`pixels of the type ${enumName(type)} must be in a ${wanted}, and are in a ${given}`);
}

/** WebGL forbids rows and images that overlap. */
function checkNoOverlap(packing: Packing, { width, height, dimensions }: Extent): void {
  if (packing.skipPixels + width > (packing.rowLength || width)) {
    invalidOperation(`${packing.skipPixels} skipped pixels and ${width} more do not fit the row length`);
  }
  if (dimensions === 3 && packing.skipRows + height > (packing.imageHeight || height)) {
    invalidOperation(`${packing.skipRows} skipped rows and ${height} more do not fit the image height`);
  }
}

function checkBufferRange(gl: Context, buffer: BufferObject, offset: number, bytes: number, type: number): void {
  checkSize(offset, 'the offset');
  checkUsable(gl, buffer);
  const unit = Math.min(pixelTypeBytes(type)!, 4);
  if (offset % unit !== 0) invalidOperation(`the offset ${offset} is not a multiple of the type's ${unit} bytes`);
  if (bytes > 0) checkHolds(buffer, offset, bytes, 'the pixels');
}

/** Null for C's NULL with no buffer bound. */
export function locatePixels(
  gl: Context,
  direction: 'pack' | 'unpack',
  format: TransferFormat,
  extent: Extent,
  pixels: Pixels | undefined,
): PixelData | null {
  const { es } = gl.api;
  const buffer = direction === 'pack' ? gl.buffers.pixelPack : gl.buffers.pixelUnpack;
  const target = direction === 'pack' ? 'PIXEL_PACK_BUFFER' : 'PIXEL_UNPACK_BUFFER';
  if (!buffer && (pixels == null || (pixels === 0 && !es))) return null;

  const packing = gl.pixels[direction];
  const { width, height, depth } = extent;
  const deep = extent.dimensions === 3;
  const rowBytes = Math.ceil(((packing.rowLength || width) * format.bytes) / packing.alignment) * packing.alignment;
  const imageBytes = rowBytes * ((deep && packing.imageHeight) || height);
  const skipped = (deep ? packing.skipImages * imageBytes : 0) + packing.skipRows * rowBytes;
  const offset = skipped + packing.skipPixels * format.bytes;
  const empty = width === 0 || height === 0 || depth === 0;
  const bytes = empty ? 0 : offset + (depth - 1) * imageBytes + (height - 1) * rowBytes + width * format.bytes;
  if (es) checkNoOverlap(packing, extent);

  if (buffer) {
    if (ArrayBuffer.isView(pixels) || (es && pixels == null)) {
      invalidOperation(`a buffer is bound to ${target}, so the pixels must be an offset into it`);
    }
    checkBufferRange(gl, buffer, pixels ?? 0, bytes, format.type);
    return { memory: buffer.storage, format, offset: (pixels ?? 0) + offset, rowBytes, imageBytes };
  }
  if (typeof pixels === 'number') invalidOperation(`the pixels are an offset, and no buffer is bound to ${target}`);
  checkView(pixels, 'the pixels');
  if (es) checkArrayType(pixels, format.type);
  const memory = bytesOf(pixels);
  if (memory.length < bytes) {
    const what = `${width}×${height}${deep ? `×${depth}` : ''} pixels of ${enumName(format.format)}`;
    invalidOperation(
      `${what} with an alignment of ${packing.alignment} need ${bytes} bytes, and the array has ${memory.length}`,
    );
  }
  return { memory, format, offset, rowBytes, imageBytes };
}

/** The same pixels, starting further in. */
export function advance(data: PixelData, x: number, y: number, z: number): PixelData {
  return { ...data, offset: data.offset + x * data.format.bytes + y * data.rowBytes + z * data.imageBytes };
}

export function tightly(memory: PixelData['memory'], format: TransferFormat, width: number, height: number): PixelData {
  return { memory, format, offset: 0, rowBytes: width * format.bytes, imageBytes: width * height * format.bytes };
}

/** Call this last, with the device's count from before the read: a debug callback may do anything. */
export function noteReadWaits(gl: Context, before: number): void {
  if (gl.device.waits === before) return;
  reportWait(gl, 'Reading pixels', 'Read into a pixel pack buffer, and map it once a fence has signalled');
}
