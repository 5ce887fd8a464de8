/** HTML, 4.12.5.1: the library's 2D context, taught our canvases, images, bitmaps and image data. */
import type * as Skia from '@napi-rs/canvas';
import type { Picture } from '../../../gl/pixels/webgl-unpack';
import { inThisRealm } from '../../webidl/graphs';
import { tagged, tagOf } from '../../webidl/members';
import { requestOf } from '../images/image';
import { ImageData } from '../images/image-data';
import { bytesAs, heldPictures } from '../images/pictures';
import { pictureOf } from '../images/sources';
import { type CanvasLike, contextFor, type Surface, surfaceOf } from './backing';
import { checkArea, pictureOfSkia, skia, skiaImageData, vectorImages } from '../../skia/skia';

type Drawable = Skia.Canvas | Skia.Image;

const owners = new WeakMap<object, { canvas: CanvasLike; pixels: Skia.Canvas }>();
const copies = new WeakMap<Picture, Skia.Canvas>();

const invalidState = (message: string): DOMException => new DOMException(message, 'InvalidStateError');

function skiaCanvasOf(picture: Picture): Skia.Canvas {
  const { width, height } = picture;
  const canvas = skia().createCanvas(width, height);
  // The library takes only bytes that are not premultiplied. Its rounding brings each back to what it was.
  canvas.getContext('2d').putImageData(skiaImageData(bytesAs(picture, false), width, height), 0, 0);
  return canvas;
}

function drawableOf(picture: Picture): Drawable {
  if (!vectorImages.has(picture) && !copies.has(picture)) copies.set(picture, skiaCanvasOf(picture));
  return vectorImages.get(picture) ?? copies.get(picture)!;
}

/** HTML's "check the usability of the image argument". Null is for an image that has not loaded, which draws nothing. */
function usable(source: unknown): Drawable | null {
  const { Canvas, Image } = skia();
  if (source instanceof Canvas || source instanceof Image) return source;
  // Asking is also what makes an image from markup load.
  const isImage = Object(source).complete !== undefined;
  const held = heldPictures.get(source as object);
  if (held) return drawableOf(held);
  const error = requestOf(source as object)?.error;
  if (error) throw invalidState(error.message);
  const pixels = owners.get(surfaceOf(source as object)?.context ?? {})?.pixels;
  if (pixels && pixels.width * pixels.height > 0) return pixels;
  const picture = pictureOf(source);
  if (picture.width * picture.height > 0) return drawableOf(picture);
  if (isImage) return null;
  throw invalidState('The source has no pixels: it is empty or closed.');
}

const fromSkia = ({ data, width, height }: Skia.ImageData): unknown =>
  new (globalThis.ImageData ?? ImageData)(inThisRealm(data) as Uint8ClampedArray<ArrayBuffer>, width, height);

function toSkia(value: unknown): unknown {
  const { data, width, height } = Object(value) as ImageData;
  return tagOf(data) === 'Uint8ClampedArray' ? skiaImageData(data, width, height) : value;
}

const Base = skia().createCanvas(1, 1).getContext('2d').constructor as new () => Record<string, Function>;
const callBase = (context: object, name: string, operands: unknown[]): never =>
  Reflect.apply(Base.prototype[name], context, operands) as never;

/** The library makes each context, which is then given this prototype. */
class Context2D extends (Base as new () => object) {
  get canvas(): CanvasLike {
    return owners.get(this)!.canvas;
  }

  drawImage(source: unknown, ...rest: unknown[]): void {
    const drawable = usable(source);
    if (drawable) callBase(this, 'drawImage', [drawable, ...rest]);
  }

  createPattern(source: unknown, ...rest: unknown[]): CanvasPattern | null {
    const drawable = usable(source);
    return drawable && callBase(this, 'createPattern', [drawable, ...rest]);
  }

  getImageData(...operands: unknown[]): unknown {
    return fromSkia(callBase(this, 'getImageData', operands));
  }

  createImageData(...operands: unknown[]): unknown {
    return fromSkia(callBase(this, 'createImageData', operands.map(toSkia)));
  }

  putImageData(...operands: unknown[]): void {
    callBase(this, 'putImageData', operands.map(toSkia));
  }
}

/** No page may construct one, but a mock of `getContext` does if it finds the name taken. It gets the real context. */
export const CanvasRenderingContext2D: Function = new Proxy(tagged('CanvasRenderingContext2D', Context2D), {
  construct(_, [canvas]) {
    const context = 'getContext' in Object(canvas) && contextFor(canvas, '2d', undefined, globalThis);
    if (!context) throw new TypeError('Illegal constructor');
    return context;
  },
});

export function open2D(canvas: CanvasLike, attributes: unknown): Surface {
  checkArea(canvas.width, canvas.height);
  const pixels = skia().createCanvas(1, 1);
  const resize = (width: number, height: number): void => void Object.assign(pixels, { width, height });
  const context = pixels.getContext('2d', attributes as Skia.ContextAttributes);
  resize(canvas.width, canvas.height);
  owners.set(Object.setPrototypeOf(context, Context2D.prototype), { canvas, pixels });
  let isFreed = false;
  const picture = (): Picture => {
    if (isFreed) throw new Error('There is no picture, because the canvas has been disposed of.');
    return pictureOfSkia(pixels);
  };
  return {
    context,
    resize,
    picture,
    pictureAsync: async () => picture(),
    clear() {
      // This keeps the drawing state, which resizing would reset.
      const { width, height } = pixels;
      if (width * height > 0) callBase(context, 'putImageData', [new (skia().ImageData)(width, height), 0, 0]);
    },
    destroy() {
      isFreed = true;
      resize(1, 1);
    },
  };
}
