/** HTML, 4.12.5.2. */
import { Picture } from '../../../gl/pixels/webgl-unpack';
import { ImageBitmap } from '../images/image-bitmap';
import { blankPicture, bytesAs, heldPictures } from '../images/pictures';
import type { CanvasLike, Surface } from './backing';

const shown = new WeakMap<object, Picture>();

export class ImageBitmapRenderingContext {
  constructor(readonly canvas: CanvasLike) {}

  get [Symbol.toStringTag](): string {
    return 'ImageBitmapRenderingContext';
  }

  transferFromImageBitmap(bitmap: ImageBitmap | null): void {
    if (bitmap === null) return void shown.delete(this);
    if (!(bitmap instanceof ImageBitmap)) throw new TypeError('transferFromImageBitmap needs an ImageBitmap or null.');
    const picture = heldPictures.get(bitmap);
    if (!picture) throw new DOMException('The ImageBitmap is closed.', 'InvalidStateError');
    shown.set(this, picture);
    bitmap.close();
  }
}

export function openBitmapRenderer(canvas: CanvasLike, attributes: unknown): Surface {
  const context = new ImageBitmapRenderingContext(canvas);
  const isOpaque = Object(attributes).alpha !== undefined && !Object(attributes).alpha;
  const picture = (): Picture => {
    const source = shown.get(context) ?? blankPicture(canvas.width, canvas.height);
    const { width, height, bytes, premultiplied } = source;
    if (!isOpaque) return new Picture(width, height, bytes, premultiplied, false);
    const overBlack = bytesAs(source, true).map((value, index) => (index % 4 === 3 ? 255 : value));
    return new Picture(width, height, overBlack, true, false);
  };
  const clear = (): void => void shown.delete(context);
  return { context, picture, pictureAsync: async () => picture(), resize() {}, clear, destroy: clear };
}
