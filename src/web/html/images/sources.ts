/** Everything that `texImage2D` and `createImageBitmap` take pixels from. Sources are known by what they have. */
import { Picture } from '../../../gl/pixels/webgl-unpack';
import { bytesOf } from '../../../platform/views';
import { decodeFile, svgImages } from './decoding';
import { blankPicture, heldPictures } from './pictures';
import type * as reading from './reading';

/** By prototype, for our canvases and for a DOM's canvases and images. Null is for a canvas with another's context. */
export const readers = new WeakMap<object, (canvas: never) => Picture | null>();

interface Candidate {
  readonly width: number;
  readonly height: number;
  readonly data?: unknown;
  readonly src?: unknown;
  readonly naturalWidth?: number;
  readonly complete?: boolean;
  readonly getContext?: (kind: '2d') => CanvasRenderingContext2D | null;
}

function fromImageData({ width, height, data }: Candidate): Picture {
  const bytes = bytesOf(data as ArrayBufferView);
  if (bytes.length !== width * height * 4) {
    throw new TypeError(`Image data of ${width}×${height} needs ${width * height * 4} bytes, and has ${bytes.length}.`);
  }
  return new Picture(width, height, bytes, false, false);
}

function fromOtherCanvas(canvas: Candidate): Picture {
  const { width, height } = canvas;
  if (width * height === 0) return blankPicture(width, height);
  const context = canvas.getContext!('2d');
  if (!context) throw new TypeError('The canvas has neither a 2D context nor an anygl one, so it cannot be read.');
  return fromImageData(context.getImageData(0, 0, width, height));
}

/** An image that something else loaded keeps its pixels to itself, so its file is decoded again. */
function fromOtherImage({ src, complete, naturalWidth }: Candidate): Picture {
  if (ArrayBuffer.isView(src)) return decodeFile(bytesOf(src));
  if (complete === false || !(src || naturalWidth)) return blankPicture(0, 0);
  // The `canvas` package forgets a source that was given as bytes.
  if (!src || /^(https?|blob):/i.test(String(src))) {
    throw new TypeError("The image's pixels are out of reach: use anygl's loadImage, or draw it on a 2D canvas first.");
  }
  return decodeFile((require('./reading') as typeof reading).readFreelyNow(String(src)));
}

/** WebGL 1.0, 5.14.8: an SVG image is drawn at the size of its element, and is empty if neither has one. */
export function heldPicture(source: Pick<HTMLImageElement, 'width' | 'height' | 'hasAttribute'>): Picture {
  const picture = heldPictures.get(source) ?? blankPicture(0, 0);
  const svg = svgImages.get(picture);
  if (!svg) return picture;
  const hasSize = svg.hasNaturalSize || source.hasAttribute('width') || source.hasAttribute('height');
  return hasSize ? svg.redraw(source.width, source.height) : blankPicture(0, 0);
}

function ownPicture(source: object): Picture | null {
  if (heldPictures.has(source)) return heldPicture(source as HTMLImageElement);
  for (let prototype = source; prototype; prototype = Object.getPrototypeOf(prototype) as object) {
    const read = readers.get(prototype);
    if (read) return read(source as never);
  }
  return null;
}

export function pictureOf(source: unknown): Picture {
  const candidate = source as Candidate | null;
  if (typeof candidate === 'object' && typeof candidate?.width === 'number') {
    const own = ownPicture(candidate);
    if (own) return own;
    if (ArrayBuffer.isView(candidate.data)) return fromImageData(candidate);
    if (typeof candidate.getContext === 'function') return fromOtherCanvas(candidate);
    if ('src' in candidate && 'complete' in candidate) return fromOtherImage(candidate);
  }
  throw new TypeError('The source is not an ImageData, an image, an ImageBitmap or a canvas.');
}
