/** Reads, decodes and encodes image files. The codecs load on first use. */
import { Buffer, resolveObjectURL } from 'node:buffer';
import { readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { unescape } from 'node:querystring';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type * as jpeg from 'jpeg-js';
import type * as pngjs from 'pngjs';

export interface DecodedImage {
  readonly width: number;
  readonly height: number;
  /** Top row first, not premultiplied. */
  readonly rgba: Uint8Array;
  /** Exif's number for how the picture must be turned; 1 is upright. */
  readonly orientation: number;
}

const asBuffer = (bytes: Uint8Array): Buffer => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);

export const toBase64 = (bytes: Uint8Array): string => asBuffer(bytes).toString('base64');

export const workingDirectoryURL = (): string => pathToFileURL('./').href;

function dataOf(url: string): Uint8Array {
  const comma = url.indexOf(',');
  return Buffer.from(unescape(url.slice(comma + 1)), /;\s*base64\s*$/i.test(url.slice(0, comma)) ? 'base64' : 'utf8');
}

const pathOf = (source: string): string => (source.startsWith('file:') ? fileURLToPath(source) : source);

export const isRemote = (source: string): boolean => /^https?:/i.test(source);

/** From a path, or a `data:` or `file:` URL. */
export function readSourceNow(source: string): Uint8Array {
  return source.startsWith('data:') ? dataOf(source) : readFileSync(pathOf(source));
}

/** From a path, or a `data:`, `file:`, `blob:`, `http:` or `https:` URL. */
export async function readSource(source: string): Promise<Uint8Array> {
  if (source.startsWith('data:')) return dataOf(source);
  if (isRemote(source)) {
    const response = await fetch(source);
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    return new Uint8Array(await response.arrayBuffer());
  }
  if (!source.startsWith('blob:')) return readFile(pathOf(source));
  const blob = resolveObjectURL(source);
  if (!blob) throw new Error('the blob URL is unknown or was revoked');
  return new Uint8Array(await blob.arrayBuffer());
}

function decodePNG(file: Buffer, largest: number): DecodedImage {
  const [width, height] = file.length < 24 ? [0, 0] : [file.readUInt32BE(16), file.readUInt32BE(20)];
  if (width > largest || height > largest)
    throw new Error(`it is ${width}×${height}, and the limit is ${largest} a side`);
  // Browsers ignore what some tools append to the last chunk.
  const last = file.lastIndexOf('IEND\xae\x42\x60\x82', undefined, 'latin1');
  if (last < 0) throw new Error('the PNG file is cut short');
  const { data } = (require('pngjs') as typeof pngjs).PNG.sync.read(file.subarray(0, last + 8));
  return { width, height, rgba: data, orientation: 1 };
}

const ORIENTATION_TAG = 0x112;

function orientationIn(exif: Uint8Array | undefined): number {
  if (!exif || exif.length < 9) return 1;
  const tiff = new DataView(exif.buffer, exif.byteOffset + 1, exif.length - 1);
  const little = tiff.getUint8(0) === 0x49;
  const directory = tiff.getUint32(4, little);
  const fits = (end: number): boolean => end <= tiff.byteLength;
  const count = fits(directory + 2) ? tiff.getUint16(directory, little) : 0;
  for (let index = 0, at = directory + 2; index < count && fits(at + 12); index++, at += 12) {
    if (tiff.getUint16(at, little) === ORIENTATION_TAG) return tiff.getUint16(at + 8, little);
  }
  return 1;
}

const jpegLibrary = (): typeof jpeg => require('jpeg-js') as typeof jpeg;

function decodeJPEG(file: Buffer): DecodedImage {
  const decoded = jpegLibrary().decode(file, { useTArray: true, maxMemoryUsageInMB: 2048 });
  const { exifBuffer } = decoded as { exifBuffer?: Uint8Array };
  return { width: decoded.width, height: decoded.height, rgba: decoded.data, orientation: orientationIn(exifBuffer) };
}

const OTHER_KINDS = { GIF: /^GIF8/, WebP: /^RIFF.{4}WEBP/s, AVIF: /^.{4}ftypavi/s, 'SVG or HTML': /^\W*</ };

/** `largest` limits the sides of a PNG, whose header can promise far more than its bytes hold. */
export function decodeImage(bytes: Uint8Array, largest: number): DecodedImage {
  const file = asBuffer(bytes);
  const start = file.toString('latin1', 0, 16);
  if (start.startsWith('\x89PNG')) return decodePNG(file, largest);
  if (start.startsWith('\xff\xd8')) return decodeJPEG(file);
  const kind = Object.entries(OTHER_KINDS).find(([, pattern]) => pattern.test(start))?.[0];
  throw new Error(`${kind ? `it is ${kind}, and ` : ''}only PNG and JPEG can be decoded`);
}

/** `quality` is 0 to 100. */
export function encodeJPEG(width: number, height: number, rgba: Uint8Array, quality: number): Buffer {
  return jpegLibrary().encode({ width, height, data: rgba }, quality).data;
}
