/** Pictures from files and into files. */
import { Picture, premultiplyBytes, unpremultiplyBytes } from '../../gl/pixels/webgl-unpack';
import { LIMITS } from '../../limits';
import { decodeImage, encodeJPEG, toBase64 } from '../../platform/image-files';
import { encodePNG, encodePNGAsync } from '../../platform/png';

export type EncodedImage = ReturnType<typeof encodePNG>;

/** The pictures of images and bitmaps. Null is for one that has none now. */
export const heldPictures = new WeakMap<object, Picture | null>();

export const blankPicture = (width: number, height: number): Picture =>
  new Picture(width, height, new Uint8Array(width * height * 4), false, false);

/** Makes each pixel from the one at `from(x, y)`, counted along the rows; a negative number leaves it transparent. */
export function rearrange(
  source: Picture,
  width: number,
  height: number,
  from: (x: number, y: number) => number,
): Picture {
  const pixels = new Uint32Array(width * height);
  const old = new Uint32Array(new Uint8Array(source.bytes).buffer);
  for (let y = 0, at = 0; y < height; y++) for (let x = 0; x < width; x++) pixels[at++] = old[from(x, y)] ?? 0;
  return new Picture(width, height, new Uint8Array(pixels.buffer), source.premultiplied, false);
}

/** Cameras store a photograph as the sensor saw it, with Exif's number for how to turn it. */
function turnUpright(picture: Picture, orientation: number): Picture {
  if (orientation < 2 || orientation > 8) return picture;
  const { width, height } = picture;
  const mirrorsX = [2, 3, 7, 8].includes(orientation);
  const mirrorsY = [3, 4, 6, 7].includes(orientation);
  const at = (x: number, y: number): number => (mirrorsY ? height - 1 - y : y) * width + (mirrorsX ? width - 1 - x : x);
  return orientation > 4
    ? rearrange(picture, height, width, (x, y) => at(y, x))
    : rearrange(picture, width, height, at);
}

export function decodePicture(file: Uint8Array): Picture {
  const { width, height, rgba, orientation } = decodeImage(file, LIMITS.textureSize);
  return turnUpright(new Picture(width, height, rgba, false, false), orientation);
}

/** The picture's bytes in that form; they are copied only if they must change. */
export function bytesAs({ bytes, premultiplied }: Picture, wanted: boolean): Uint8Array {
  if (premultiplied === wanted) return bytes;
  const copy = new Uint8Array(bytes);
  (wanted ? premultiplyBytes : unpremultiplyBytes)(copy);
  return copy;
}

/** As in browsers, any type but JPEG gives PNG. */
export const encodedType = (type: unknown): string =>
  /^image\/jpeg$/i.test(String(type)) ? 'image/jpeg' : 'image/png';

/** `quality` is 0 to 1. JPEG has no alpha, so it shows the picture over black. */
export function encodePicture(picture: Picture, type: unknown, quality?: unknown): EncodedImage {
  const { width, height } = picture;
  if (encodedType(type) === 'image/png') return encodePNG(width, height, bytesAs(picture, false));
  const percent = typeof quality === 'number' && quality >= 0 && quality <= 1 ? Math.max(1, quality * 100) : 92;
  return encodeJPEG(width, height, bytesAs(picture, true), percent);
}

export async function encodePictureAsync(picture: Picture, type: unknown, quality?: unknown): Promise<EncodedImage> {
  if (encodedType(type) !== 'image/png') return encodePicture(picture, type, quality);
  return encodePNGAsync(picture.width, picture.height, bytesAs(picture, false));
}

export function toDataURL(picture: Picture, type: unknown, quality: unknown): string {
  if (picture.bytes.length === 0) return 'data:,';
  return `data:${encodedType(type)};base64,${toBase64(encodePicture(picture, type, quality))}`;
}
