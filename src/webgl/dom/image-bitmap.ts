import { Picture } from '../../gl/pixels/webgl-unpack';
import { LIMITS } from '../../limits';
import { isBlob, loadPicture } from './image';
import { bytesAs, heldPictures, rearrange } from './pictures';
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

/** The size may be negative, and the rectangle may reach outside the picture. */
function crop(picture: Picture, [x, y, width, height]: number[]): Picture {
  checkSize(Math.abs(width), Math.abs(height));
  const [left, top] = [Math.min(x, x + width), Math.min(y, y + height)];
  return rearrange(picture, Math.abs(width), Math.abs(height), (column, row) =>
    left + column < 0 || left + column >= picture.width ? -1 : (top + row) * picture.width + left + column,
  );
}

function resizeSmoothly(
  { width: oldWidth, height: oldHeight, bytes, premultiplied }: Picture,
  width: number,
  height: number,
): Picture {
  const between = (index: number, size: number, oldSize: number): number[] => {
    const position = Math.min(Math.max(((index + 0.5) * oldSize) / size - 0.5, 0), oldSize - 1);
    return [Math.floor(position), Math.ceil(position), position % 1];
  };
  const columns = Array.from({ length: width }, (_, x) => between(x, width, oldWidth));
  const resized = new Uint8Array(width * height * 4);
  for (let y = 0, at = 0; y < height; y++) {
    const [top, bottom, down] = between(y, height, oldHeight);
    for (const [left, right, across] of columns) {
      const inRow = (start: number): number =>
        bytes[start + 4 * left] * (1 - across) + bytes[start + 4 * right] * across;
      for (let channel = 0; channel < 4; channel++) {
        resized[at++] =
          inRow(4 * top * oldWidth + channel) * (1 - down) + inRow(4 * bottom * oldWidth + channel) * down + 0.5;
      }
    }
  }
  return new Picture(width, height, resized, premultiplied, false);
}

function resize(picture: Picture, { resizeWidth, resizeHeight, resizeQuality }: ImageBitmapOptions): Picture {
  if (resizeWidth === undefined && resizeHeight === undefined) return picture;
  const width = Math.ceil(resizeWidth ?? (picture.width * resizeHeight!) / picture.height);
  const height = Math.ceil(resizeHeight ?? (picture.height * width) / picture.width);
  checkSize(width, height);
  if (resizeQuality !== 'pixelated') return resizeSmoothly(picture, width, height);
  const nearest = (index: number, size: number, oldSize: number): number =>
    Math.floor(((index + 0.5) * oldSize) / size);
  return rearrange(
    picture,
    width,
    height,
    (x, y) => nearest(y, height, picture.height) * picture.width + nearest(x, width, picture.width),
  );
}

/** `Reader` is the `FileReader` of the window whose blobs it takes. */
export async function makeImageBitmap(
  source: unknown,
  rest: unknown[],
  Reader?: typeof FileReader,
): Promise<ImageBitmap> {
  const options = (rest[rest.length < 4 ? 0 : 4] ?? {}) as ImageBitmapOptions;
  const whole = isBlob(source) ? await loadPicture(source, Reader) : pictureOf(source);
  if (whole.bytes.length === 0)
    throw new DOMException('The source has no pixels: it is empty, closed or still loading.', 'InvalidStateError');
  const cropped =
    rest.length < 4
      ? whole
      : crop(
          whole,
          rest.slice(0, 4).map((value) => (value as number) | 0),
        );
  const sized = resize(cropped, options);
  const { width, height } = sized;
  // This is also the copy that keeps the bitmap from changing with its source.
  const flips = options.imageOrientation === 'flipY';
  const turned = rearrange(sized, width, height, (x, y) => (flips ? height - 1 - y : y) * width + x);
  // Browsers premultiply by default, and libraries count on it.
  const premultiplied = options.premultiplyAlpha !== 'none';
  const bitmap = new ImageBitmap();
  heldPictures.set(bitmap, new Picture(width, height, bytesAs(turned, premultiplied), premultiplied, true));
  return bitmap;
}

/** As in browsers, from a PNG or JPEG blob, an image, an `ImageData` or a canvas. */
export const createImageBitmap = ((source: unknown, ...rest: unknown[]) =>
  makeImageBitmap(source, rest)) as typeof globalThis.createImageBitmap;
