import { Picture } from '../../../gl/pixels/webgl-unpack';
import { crop, type Raster, turnUpright } from '../../../images/raster';
import { resize } from '../../../images/resize';
import { LIMITS } from '../../../limits';
import { isBlob } from '../../file-api/blobs';
import { svgImages } from './decoding';
import { loadPicture } from './image';
import { bytesAs, heldPictures } from './pictures';
import { pictureOf } from './sources';

export class ImageBitmap {
  get [Symbol.toStringTag](): string {
    return 'ImageBitmap';
  }

  get width(): number {
    return heldPictures.get(this)?.width ?? 0;
  }

  get height(): number {
    return heldPictures.get(this)?.height ?? 0;
  }

  close(): void {
    heldPictures.set(this, null);
  }
}

function checkSize(width: number, height: number): void {
  const limit = LIMITS.textureSize;
  if (width > 0 && height > 0 && width <= limit && height <= limit) return;
  throw new RangeError(`An ImageBitmap cannot be ${width}×${height}: each side must be 1 to ${limit}.`);
}

const invalidState = (message: string): DOMException => new DOMException(message, 'InvalidStateError');

const CHOICES = {
  imageOrientation: ['from-image', 'flipY', 'none'],
  premultiplyAlpha: ['default', 'premultiply', 'none'],
  colorSpaceConversion: ['default', 'none'],
  resizeQuality: ['low', 'medium', 'high', 'pixelated'],
};

function checkOptions(options: ImageBitmapOptions): void {
  for (const [name, choices] of Object.entries(CHOICES)) {
    const value = options[name as keyof typeof CHOICES];
    if (value !== undefined && !choices.includes(value)) {
      throw new TypeError(`${name} must be one of ${choices.join(', ')}, and is ${String(value)}.`);
    }
  }
  if (options.resizeWidth === 0 || options.resizeHeight === 0) throw invalidState('A bitmap cannot be resized to 0.');
}

/** The size may be negative, and the rectangle may reach outside the picture. */
function cropped(source: Raster, rectangle: unknown[]): Raster {
  if (rectangle.length < 4) return source;
  const [x, y, width, height] = rectangle.map((value) => (value as number) | 0);
  checkSize(Math.abs(width), Math.abs(height));
  return crop(source, Math.min(x, x + width), Math.min(y, y + height), Math.abs(width), Math.abs(height));
}

function resized(source: Raster, { resizeWidth, resizeHeight, resizeQuality = 'low' }: ImageBitmapOptions): Raster {
  if (resizeWidth === undefined && resizeHeight === undefined) return source;
  const width = Math.ceil(resizeWidth ?? (source.width * resizeHeight!) / source.height);
  const height = Math.ceil(resizeHeight ?? (source.height * width) / source.width);
  checkSize(width, height);
  return resize(source, width, height, resizeQuality);
}

/** Exif's number for a picture that is upside down, and not mirrored otherwise. */
const FLIPPED = 4;

/** `isSpare` says that nothing else has the picture, so its bytes need not be copied. */
function bitmapPicture(whole: Picture, rectangle: unknown[], options: ImageBitmapOptions, isSpare: boolean): Picture {
  const source = (options.colorSpaceConversion === 'none' && whole.unconverted) || whole;
  // Browsers premultiply by default, and libraries count on it.
  const premultiplied = options.premultiplyAlpha !== 'none';
  const sized = resized(cropped({ ...source, bytes: bytesAs(source, premultiplied, isSpare) }, rectangle), options);
  const { width, height, bytes } = options.imageOrientation === 'flipY' ? turnUpright(sized, FLIPPED) : sized;
  // A bitmap must not change with its source.
  return new Picture(
    width,
    height,
    bytes === source.bytes && !isSpare ? new Uint8Array(bytes) : bytes,
    premultiplied,
    true,
  );
}

/** Takes the picture over, in whichever form its alpha is. */
export function bitmapOf({ width, height, bytes, premultiplied }: Picture): ImageBitmap {
  const bitmap = new ImageBitmap();
  heldPictures.set(bitmap, new Picture(width, height, bytes, premultiplied, true));
  return bitmap;
}

/** An SVG image that is to be resized whole is drawn at that size, and so needs none of its own. */
function sourcePicture(source: unknown, isCropped: boolean, options: ImageBitmapOptions): Picture {
  const { resizeWidth: width, resizeHeight: height } = options;
  const svg = svgImages.get(heldPictures.get(source as object)!);
  if (!svg || !width || !height) return pictureOf(source);
  checkSize(width, height);
  return isCropped ? svg.natural : svg.redraw(Math.ceil(width), Math.ceil(height));
}

async function makeImageBitmap(source: unknown, ...rest: unknown[]): Promise<ImageBitmap> {
  const options = (rest[rest.length < 4 ? 0 : 4] ?? {}) as ImageBitmapOptions;
  checkOptions(options);
  const isFile = isBlob(source);
  const whole = isFile
    ? await loadPicture(source, null).catch(({ message }: Error) => Promise.reject(invalidState(message)))
    : sourcePicture(source, rest.length >= 4, options);
  if (whole.bytes.length === 0)
    throw invalidState('The source has no pixels: it is empty, closed, still loading, or an SVG image with no size.');
  return bitmapOf(bitmapPicture(whole, rest.slice(0, 4), options, isFile));
}

/** As in browsers, from the blob of an image file, an image, an `ImageData` or a canvas. */
export const createImageBitmap = makeImageBitmap as typeof globalThis.createImageBitmap;
