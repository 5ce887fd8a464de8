/** What the decoder of each format gives, and what the decoders share. */
import type { Raster } from './raster';

/** The x and y of red, green, blue and white. */
export type Primaries = readonly number[];

/** From a stored value, 0 to 1, to light, where 1 is white. */
export type Transfer = (value: number) => number;

/** A colour space that is given by numbers. */
export interface Calibration {
  readonly primaries: Primaries;
  readonly transfer: Transfer;
  /** A power that the display applies to luminance, after `transfer`. */
  readonly systemGamma?: number;
}

/** A colour space that is given by an ICC profile. A profile for RGB suits any picture. */
export interface Profiled {
  readonly profile: Uint8Array;
  /** Whether one for grey does too. */
  readonly grey?: boolean;
  /** Whether one for CMYK does too. */
  readonly cmyk?: boolean;
}

/** What a file says that its numbers mean. */
export type ColourSpace = Calibration | Profiled;

export interface StoredImage {
  /** Not premultiplied. */
  readonly raster: Raster;
  /** Exif's number for how the picture must be turned. */
  readonly orientation: number;
  /** Null is sRGB. */
  readonly colourSpace: ColourSpace | null;
}

/** Each format's module has this export. */
export interface Format {
  decode(file: Uint8Array): StoredImage;
}

/** A fault of the file, in words for whoever gave it. */
export class ImageError extends Error {}

export const cutShort = (format: string): ImageError => new ImageError(`the ${format} file is cut short`);

export const damaged = (format: string, how: string): ImageError =>
  new ImageError(`the ${format} file is damaged (${how})`);

/** As many as the largest texture has. */
export const MOST_PIXELS = 2 ** 28;

/** A decoder in WebAssembly has 2 GB for the pixels and for its own planes. */
export const MOST_PIXELS_IN_WASM = 2 ** 27;

/** A header can promise far more than its file holds, so this comes before any memory is taken. */
export function checkSize(width: number, height: number, mostPixels: number): void {
  if (width * height === 0) throw new ImageError(`it is ${width}×${height}, and has no pixels`);
  if (width * height > mostPixels) {
    throw new ImageError(`it is ${width}×${height}, and the limit is ${mostPixels.toLocaleString('en')} pixels`);
  }
}

export const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

export const textAt = (bytes: Uint8Array, start: number, length: number): string =>
  String.fromCharCode(...bytes.subarray(start, start + length));

export function concatenate(parts: readonly Uint8Array[]): Uint8Array {
  const whole = new Uint8Array(parts.reduce((length, part) => length + part.length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}
