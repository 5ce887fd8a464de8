/** Knows a file by its first bytes, as browsers do, and gives its picture upright. */
import { bytesOf } from '../platform/views';
import type * as colour from './colour';
import { type ColourSpace, damaged, type Format, ImageError, type StoredImage, textAt } from './format';
import type * as icc from './icc';
import { type Raster, turnUpright } from './raster';

export interface DecodedImage {
  /** The file's own numbers, not premultiplied. */
  readonly stored: Raster;
  /** The same object as `stored`, unless the file is in another colour space. */
  readonly srgb: Raster;
}

const FORMATS: [name: string, start: RegExp, load: () => Format][] = [
  ['PNG', /^\x89PNG/, () => require('./png')],
  ['JPEG', /^\xff\xd8/, () => require('./jpeg')],
  ['WebP', /^RIFF.{4}WEBP/s, () => require('./webp')],
  ['AVIF', /^.{4}ftyp(.{4})*?avi[fs]/s, () => require('./avif')],
  ['GIF', /^GIF8[79]a/, () => require('./gif')],
];

const OTHER_KINDS = {
  HEIC: /^.{4}ftyp(hei|mif1)/s,
  'JPEG XL': /^(\xff\n|.{4}JXL )/s,
  BMP: /^BM/,
  TIFF: /^(II\*|MM.\*)/s,
  KTX: /^.KTX/s,
  'a Git LFS pointer': /^version https:/,
  empty: /^$/,
};

function decodeStored(file: Uint8Array): StoredImage {
  const start = textAt(file, 0, 64);
  for (const [name, pattern, load] of FORMATS) {
    if (!pattern.test(start)) continue;
    const { decode } = load();
    try {
      return decode(file);
    } catch (cause) {
      // A header that ends too soon makes a `DataView` throw.
      const { message } = cause as Error;
      throw /bounds of the DataView/.test(message) ? damaged(name, 'a header is incomplete') : cause;
    }
  }
  const kind = Object.entries(OTHER_KINDS).find(([, pattern]) => pattern.test(start))?.[0];
  throw new ImageError(`${kind ? `it is ${kind}, and ` : ''}only PNG, JPEG, WebP, AVIF and GIF can be decoded`);
}

/** Gives null if nothing has to change. */
function toSRGB(raster: Raster, space: ColourSpace): Raster | null {
  return 'profile' in space
    ? (require('./icc') as typeof icc).applyProfile(raster, space)
    : (require('./colour') as typeof colour).convertToSRGB(raster, space);
}

export function decodeImage(file: Uint8Array): DecodedImage {
  // The codecs refuse an array of another realm, as Node's buffers are under Jest.
  const { raster, orientation, colourSpace } = decodeStored(bytesOf(file));
  const stored = turnUpright(raster, orientation);
  const converted = colourSpace && toSRGB(raster, colourSpace);
  return { stored, srgb: converted ? turnUpright(converted, orientation) : stored };
}
