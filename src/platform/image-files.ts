/** Reads, decodes and encodes image files. The codecs load on first use. */
import { Buffer, resolveObjectURL } from 'node:buffer';
import { readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { inflateSync } from 'node:zlib';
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
  // An escape stands for one byte. `decodeURIComponent` would take the bytes for UTF-8.
  const body = unescape(url.slice(comma + 1));
  return Buffer.from(body, /;\s*base64\s*$/i.test(url.slice(0, comma)) ? 'base64' : 'latin1');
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

/** The first column and row of each interlaced pass, and its steps. */
const PASSES = ['0088', '4088', '0448', '2044', '0224', '1022', '0112'];
const CHANNELS_BY_COLOUR_TYPE = [1, 0, 3, 1, 2, 0, 4];

/** What a PNG's pixel data must inflate to. */
function filteredBytes(file: Buffer, width: number, height: number): number {
  const bits = file[24] * CHANNELS_BY_COLOUR_TYPE[file[25]];
  return (file[28] ? PASSES : ['0011']).reduce((bytes, pass) => {
    const [x, y, across, down] = Array.from(pass, Number);
    const columns = Math.ceil((width - x) / across);
    return columns > 0 ? bytes + (1 + Math.ceil((columns * bits) / 8)) * Math.ceil((height - y) / down) : bytes;
  }, 0);
}

/** The codecs' own messages do not say that the file is at fault. */
function blamingFile<Result>(fault: string, decode: () => Result): Result {
  try {
    return decode();
  } catch (cause) {
    throw new Error(`${fault} (${(cause as Error).message})`, { cause });
  }
}

function decodePNG(file: Buffer, largest: number): DecodedImage {
  const compressed: Buffer[] = [];
  let end = 8;
  // Browsers ignore what some tools append to the last chunk.
  for (let type = ''; type !== 'IEND';) {
    const start = end;
    end += 12 + (start + 4 <= file.length ? file.readUInt32BE(start) : 0);
    if (end > file.length) throw new Error('the PNG file is cut short');
    type = file.toString('latin1', start + 4, start + 8);
    if (type === 'IDAT') compressed.push(file.subarray(start + 8, end - 4));
    if ((type === 'IHDR') !== (start === 8)) throw new Error(`the PNG file has a ${type} chunk out of place`);
  }
  const [width, height] = [file.readUInt32BE(16), file.readUInt32BE(20)];
  if (width > largest || height > largest)
    throw new Error(`it is ${width}×${height}, and the limit is ${largest} a side`);
  return blamingFile('the PNG file is damaged', () => {
    // pngjs inflates interlaced data without limit, and fills out short data with uninitialised memory.
    const maxOutputLength = filteredBytes(file, width, height);
    const { length } = inflateSync(Buffer.concat(compressed), { maxOutputLength });
    if (length < maxOutputLength) throw new Error(`its pixels need ${maxOutputLength} bytes, and have ${length}`);
    const png = (require('pngjs') as typeof pngjs).PNG.sync.read(file.subarray(0, end));
    const { data, depth, transColor: key } = png as typeof png & { transColor?: number[] };
    // pngjs blackens the colour that stands for transparent, which an opaque material still shows.
    const keyed = key && [0, 1, 2].map((channel) => Math.round((255 * (key[channel] ?? key[0])) / (2 ** depth - 1)));
    for (let at = 0; keyed && at < data.length; at += 4) if (data[at + 3] === 0) data.set(keyed, at);
    return { width, height, rgba: data, orientation: 1 };
  });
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

const ADOBE_SEGMENT = 0xee;
const SCAN_SEGMENT = 0xda;

/** Adobe's segment says so when the components are plain RGB, which jpeg-js would still take for luma and chroma. */
function isUntransformed(file: Buffer): boolean {
  for (let at = 2; at + 16 <= file.length && file[at + 1] !== SCAN_SEGMENT; at += 2 + file.readUInt16BE(at + 2)) {
    if (file[at + 1] === ADOBE_SEGMENT && file.toString('latin1', at + 4, at + 9) === 'Adobe')
      return file[at + 15] === 0;
  }
  return false;
}

function decodeJPEG(file: Buffer): DecodedImage {
  const decoded = blamingFile('the JPEG file is cut short, damaged, too large or of a rare kind', () =>
    jpegLibrary().decode(file, { useTArray: true, colorTransform: !isUntransformed(file), maxMemoryUsageInMB: 2048 }),
  );
  const { exifBuffer } = decoded as { exifBuffer?: Uint8Array };
  return { width: decoded.width, height: decoded.height, rgba: decoded.data, orientation: orientationIn(exifBuffer) };
}

const OTHER_KINDS = {
  GIF: /^GIF8/,
  WebP: /^RIFF.{4}WEBP/s,
  AVIF: /^.{4}ftypavi/s,
  HEIC: /^.{4}ftyphei/s,
  BMP: /^BM/,
  TIFF: /^(II\*|MM.\*)/s,
  KTX: /^.KTX/s,
  'SVG or HTML': /^\W*</,
  'a Git LFS pointer': /^version https:/,
  empty: /^$/,
};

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
