/** What WebGL adds to unpacking: pictures as sources, flipping, and premultiplying. */
import * as GL from '../../constants.generated';
import type { PixelData } from '../../device/resources';
import { transferFormat, type Channel, type TransferFormat } from '../../formats';
import type { Context } from '../context';
import { enumName, invalidEnum, invalidOperation } from '../errors';
import { halfFloat } from '../vertex-arrays/packed';
import { advance, tightly, type Extent } from './transfer';

/** RGBA bytes, top row first. */
export class Picture {
  constructor(
    readonly width: number,
    readonly height: number,
    readonly bytes: Uint8Array,
    readonly premultiplied: boolean,
    /** An `ImageBitmap` was flipped and premultiplied when it was made, and ignores the pixel store state for both. */
    readonly final: boolean,
    /** For a file that was converted to sRGB, the picture with the file's own numbers. */
    readonly unconverted?: Picture,
  ) {}
}

function copyRows(source: PixelData, width: number, height: number, flip: boolean): PixelData {
  const copy = tightly(new Uint8Array(width * height * source.format.bytes), source.format, width, height);
  for (let row = 0; row < height; row++) {
    const start = source.offset + (flip ? height - 1 - row : row) * source.rowBytes;
    const bytes = (source.memory as Uint8Array).subarray(start, start + copy.rowBytes);
    (copy.memory as Uint8Array).set(bytes, row * copy.rowBytes);
  }
  return copy;
}

export function premultiplyBytes(rgba: Uint8Array): void {
  for (let at = 0; at < rgba.length; at += 4) {
    const alpha = rgba[at + 3];
    if (alpha !== 255) for (let c = at; c < at + 3; c++) rgba[c] = (rgba[c] * alpha + 127) / 255;
  }
}

export function unpremultiplyBytes(rgba: Uint8Array): void {
  for (let at = 0; at < rgba.length; at += 4) {
    const alpha = rgba[at + 3];
    if (alpha === 255 || alpha === 0) continue;
    for (let c = at; c < at + 3; c++) rgba[c] = Math.min((rgba[c] * 255) / alpha + 0.5, 255);
  }
}

function toHalf(value: number): number {
  let size = Math.min(Math.abs(value), 65504) * 0x1000000;
  let exponent = 0;
  for (; size >= 2048; size /= 2) exponent++;
  return (value < 0 ? 0x8000 : 0) | ((exponent << 10) + Math.round(size));
}

function multiply(view: DataView, pixel: number, { kind, offset, bits }: Channel, factor: number): number {
  const at = pixel + (offset >> 3);
  if (kind === 'float' && bits === 32) {
    const value = view.getFloat32(at, true);
    view.setFloat32(at, value * factor, true);
    return value;
  }
  const wide = (offset & 7) + bits > 8;
  const word = wide ? view.getUint16(at, true) : view.getUint8(at);
  const most = (1 << bits) - 1;
  const field = (word >> (offset & 7)) & most;
  const scaled = kind === 'float' ? toHalf(halfFloat(field) * factor) : Math.round(field * factor);
  const result = word ^ ((field ^ scaled) << (offset & 7));
  if (wide) view.setUint16(at, result, true);
  else view.setUint8(at, result);
  return kind === 'float' ? halfFloat(field) : field / most;
}

function premultiply(bytes: Uint8Array, format: TransferFormat): void {
  if (format.format === GL.RGBA && format.type === GL.UNSIGNED_BYTE) return premultiplyBytes(bytes);
  const alpha = format.colour[3];
  if (!alpha || (alpha.kind !== 'unorm' && alpha.kind !== 'float')) return;
  const others = new Set(format.colour.slice(0, 3).filter((channel) => channel !== null));
  const view = new DataView(bytes.buffer);
  for (let pixel = 0; pixel < bytes.length; pixel += format.bytes) {
    const factor = multiply(view, pixel, alpha, 1);
    for (const channel of others) multiply(view, pixel, channel, factor);
  }
}

/** For pixels from an array or a buffer, when either flag is set. */
export function flipAndPremultiply(gl: Context, data: PixelData, { width, height, dimensions }: Extent): PixelData {
  if (dimensions === 3 || !ArrayBuffer.isView(data.memory)) {
    invalidOperation('UNPACK_FLIP_Y_WEBGL and UNPACK_PREMULTIPLY_ALPHA_WEBGL work on neither 3D arrays nor buffers');
  }
  const copy = copyRows(data, width, height, gl.pixels.flipY);
  if (gl.pixels.premultiplyAlpha) premultiply(copy.memory as Uint8Array, data.format);
  return copy;
}

/** The device converts the bytes to the texture's format, so `format` says only whether they are integers. */
export function locatePicture(gl: Context, picture: Picture, format: TransferFormat, extent: Extent): PixelData {
  if (gl.buffers.pixelUnpack)
    invalidOperation('a buffer is bound to PIXEL_UNPACK_BUFFER, so the source cannot be an image');
  const { kind, bits } = format.colour.find(Boolean) ?? {};
  if (!(kind === 'unorm' || kind === 'float' || kind === 'ufloat' || (kind === 'uint' && bits === 8))) {
    invalidEnum(`an image cannot be uploaded as ${enumName(format.format)} and ${enumName(format.type)}`);
  }
  const { skipPixels, skipRows, skipImages, imageHeight } = gl.pixels.unpack;
  const deep = extent.dimensions === 3;
  const sliceRows = (deep && imageHeight) || extent.height;
  const firstRow = skipRows + (deep ? skipImages * sliceRows : 0);
  const rows = firstRow + Math.max(extent.depth - 1, 0) * sliceRows + extent.height;
  const { width, height } = picture;
  if (skipPixels + extent.width > width || rows > height) {
    invalidOperation(`the call needs ${skipPixels + extent.width}×${rows} pixels of a ${width}×${height} image`);
  }
  const rgba = transferFormat(format.numberClass === 'float' ? GL.RGBA : GL.RGBA_INTEGER, GL.UNSIGNED_BYTE)!;
  let data = tightly(picture.bytes, rgba, width, height);
  const { flipY, premultiplyAlpha } = gl.pixels;
  const changesAlpha = premultiplyAlpha !== picture.premultiplied;
  if (!picture.final && (flipY || changesAlpha)) {
    data = copyRows(data, width, height, flipY);
    if (changesAlpha) (premultiplyAlpha ? premultiplyBytes : unpremultiplyBytes)(data.memory as Uint8Array);
  }
  return { ...advance(data, skipPixels, firstRow, 0), imageBytes: sliceRows * data.rowBytes };
}
