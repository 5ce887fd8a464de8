/** Pictures from files and into files. */
import { Picture, premultiplyBytes, unpremultiplyBytes } from '../../../gl/pixels/webgl-unpack';
import { decodeImage, encodeJPEG } from '../../../images';
import type { Raster } from '../../../images/raster';
import { asNodeBuffer, encodeBytes } from '../../../platform/node-values';
import { encodePNG, encodePNGAsync } from '../../../platform/png';

export type EncodedImage = ReturnType<typeof encodePNG>;

/** The pictures of images and bitmaps. Null is for one that has none now. */
export const heldPictures = new WeakMap<object, Picture | null>();

export const blankPicture = (width: number, height: number): Picture =>
  new Picture(width, height, new Uint8Array(width * height * 4), false, false);

const fromFile = ({ width, height, bytes }: Raster, unconverted?: Picture): Picture =>
  new Picture(width, height, bytes, false, false, unconverted);

export function decodePicture(file: Uint8Array): Picture {
  const { stored, srgb } = decodeImage(file);
  return srgb === stored ? fromFile(stored) : fromFile(srgb, fromFile(stored));
}

function isOpaque(rgba: Uint8Array): boolean {
  for (let at = 3; at < rgba.length; at += 4) if (rgba[at] !== 255) return false;
  return true;
}

/** The picture's bytes in that form; they are copied only if they must change, and the picture is not spare. */
export function bytesAs({ bytes, premultiplied }: Picture, wanted: boolean, isSpare = false): Uint8Array {
  if (premultiplied === wanted || isOpaque(bytes)) return bytes;
  const changed = isSpare ? bytes : new Uint8Array(bytes);
  (wanted ? premultiplyBytes : unpremultiplyBytes)(changed);
  return changed;
}

/** As in browsers, any type but JPEG gives PNG. */
export const encodedType = (type: unknown): string =>
  /^image\/jpeg$/i.test(String(type)) ? 'image/jpeg' : 'image/png';

/** `quality` is 0 to 1. JPEG has no alpha, so it shows the picture over black. */
export function encodePicture(picture: Picture, type: unknown, quality?: unknown): EncodedImage {
  const { width, height } = picture;
  if (encodedType(type) === 'image/png') return encodePNG(width, height, bytesAs(picture, false));
  const percent = typeof quality === 'number' && quality >= 0 && quality <= 1 ? Math.max(1, quality * 100) : 92;
  return asNodeBuffer(encodeJPEG({ width, height, bytes: bytesAs(picture, true) }, Math.round(percent)));
}

export async function encodePictureAsync(picture: Picture, type: unknown, quality?: unknown): Promise<EncodedImage> {
  if (encodedType(type) !== 'image/png') return encodePicture(picture, type, quality);
  return encodePNGAsync(picture.width, picture.height, bytesAs(picture, false));
}

export function toDataURL(picture: Picture, type: unknown, quality: unknown): string {
  if (picture.bytes.length === 0) return 'data:,';
  return `data:${encodedType(type)};base64,${encodeBytes(encodePicture(picture, type, quality), 'base64')}`;
}
