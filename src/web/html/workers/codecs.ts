/** How a bitmap and an offscreen canvas pass between threads. */
import { Picture } from '../../../gl/pixels/webgl-unpack';
import { answer, askNow, type Line, openLine } from '../../../platform/page-threads';
import { canvasPicture, type CanvasLike, kindOf } from '../canvas/backing';
import { offscreenCanvasClass, offscreenStates } from '../canvas/offscreen-canvas';
import { ImageBitmap } from '../images/image-bitmap';
import { heldPictures } from '../images/pictures';
import { cannotClone, type Codec } from './parcels';

const revived = ({ width, height, bytes, premultiplied, final }: Picture): Picture =>
  new Picture(width, height, bytes, premultiplied, final);

const BITMAP: Codec = {
  save(bitmap: ImageBitmap, { isTransferred, afterwards }) {
    const picture = heldPictures.get(bitmap);
    if (!picture) throw cannotClone('The ImageBitmap is closed.');
    if (isTransferred) afterwards.push(() => bitmap.close());
    return picture;
  },
  revive: (object, picture: Picture) =>
    void heldPictures.set(Object.setPrototypeOf(object, ImageBitmap.prototype), revived(picture)),
};

const PATIENCE_SECONDS = 10;

/** A placeholder asks for the picture when it needs one, so that a frame which nobody looks at is never copied. */
function pictureOver(line: Line): Picture {
  const reply = askNow<Picture | string>(line, () => line.port.postMessage(null), PATIENCE_SECONDS * 1000);
  if (typeof reply === 'object') return revived(reply);
  throw new Error(
    reply ?? `There is no picture: the canvas's worker has ended, or was busy for ${PATIENCE_SECONDS} seconds.`,
  );
}

function servePictures(line: Line, picture: () => Picture): void {
  line.port.on('message', () => {
    try {
      answer(line, picture());
    } catch (error) {
      answer(line, (error as Error).message);
    }
  });
  line.port.unref();
}

interface SentCanvas {
  width: number;
  height: number;
  line?: Line;
}

const OFFSCREEN: Codec = {
  save(canvas: CanvasLike, { isTransferred, transfers, afterwards }): SentCanvas {
    const state = offscreenStates.get(canvas)!;
    if (!isTransferred || state.isDetached)
      throw cannotClone('An OffscreenCanvas can only be transferred, and only once.');
    if (kindOf(canvas))
      throw new DOMException('An OffscreenCanvas that has a context cannot be transferred.', 'InvalidStateError');
    const { width, height, placeholder } = state;
    afterwards.push(() => Object.assign(state, { width: 0, height: 0, isDetached: true }));
    if (!placeholder) return { width, height };
    const [near, far] = openLine();
    transfers.push(far.port);
    afterwards.push(() => (placeholder.picture = () => pictureOver(near)));
    return { width, height, line: far };
  },
  revive(object, { width, height, line }: SentCanvas, window) {
    const model = new (offscreenCanvasClass(window))(width, height);
    // The model's own members are the state of an `EventTarget`.
    Object.setPrototypeOf(
      Object.defineProperties(object, Object.getOwnPropertyDescriptors(model)),
      Object.getPrototypeOf(model),
    );
    const state = offscreenStates.get(model)!;
    offscreenStates.set(object, state);
    if (!line) return;
    const placeholder = (state.placeholder = { picture: () => canvasPicture(object as CanvasLike) });
    servePictures(line, () => placeholder.picture());
  },
};

export const codecOf = (tag: string): Codec => (tag === 'ImageBitmap' ? BITMAP : OFFSCREEN);
