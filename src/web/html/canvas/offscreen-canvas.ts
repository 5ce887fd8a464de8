/** HTML, 4.12.5.3. */
import type { Picture } from '../../../gl/pixels/webgl-unpack';
import { defineHandlers } from '../../dom/events';
import { type Global, perWindow, tagged } from '../../webidl/members';
import { bitmapOf } from '../images/image-bitmap';
import { encodedType, encodePictureAsync } from '../images/pictures';
import { readers } from '../images/sources';
import {
  ADDITIONS,
  type CanvasLike,
  canvasPicture,
  canvasPictureAsync,
  contextFor,
  contextKind,
  kindOf,
  makePlaceholder,
  noticeResize,
  surfaceOf,
} from './backing';

export interface OffscreenState {
  width: number;
  height: number;
  /** It has been transferred to another thread. */
  isDetached: boolean;
  /** Gives the picture that its placeholder shows, if it has one. */
  placeholder?: { picture: () => Picture };
}

/** Kept apart from the objects, so that a structured clone can become one. */
export const offscreenStates = new WeakMap<object, OffscreenState>();

function toDimension(value: unknown): number {
  const size = Math.trunc(Number(value));
  if (size >= 0 && size < 2 ** 32) return size;
  throw new TypeError(`An OffscreenCanvas cannot have a side of ${String(value)}.`);
}

export const offscreenCanvasClass = perWindow((window) => {
  const invalidState = (message: string): DOMException => new window.DOMException(message, 'InvalidStateError');

  function attached(canvas: object): OffscreenState {
    const state = offscreenStates.get(canvas)!;
    if (state.isDetached) throw invalidState('The OffscreenCanvas has been transferred.');
    return state;
  }

  class OffscreenCanvas extends window.EventTarget {
    constructor(width: number, height: number) {
      super();
      offscreenStates.set(this, { width: toDimension(width), height: toDimension(height), isDetached: false });
    }

    get width(): number {
      return offscreenStates.get(this)!.width;
    }

    set width(width: number) {
      attached(this).width = toDimension(width);
      noticeResize(this);
    }

    get height(): number {
      return offscreenStates.get(this)!.height;
    }

    set height(height: number) {
      attached(this).height = toDimension(height);
      noticeResize(this);
    }

    getContext(name: string, attributes?: unknown): object | null {
      if (contextKind(name) !== name && name !== 'webgpu') throw new TypeError(`"${name}" is not a kind of context.`);
      attached(this);
      return contextFor(this, name, attributes, window);
    }

    transferToImageBitmap(): object {
      attached(this);
      const surface = surfaceOf(this);
      if (!surface) throw invalidState('The OffscreenCanvas has no context.');
      const bitmap = bitmapOf(canvasPicture(this));
      surface.clear();
      return bitmap;
    }

    async convertToBlob(options?: ImageEncodeOptions): Promise<Blob> {
      const { width, height } = attached(this);
      if (width * height === 0) throw new window.DOMException('The OffscreenCanvas has no pixels.', 'IndexSizeError');
      const file = await encodePictureAsync(await canvasPictureAsync(this), options?.type, options?.quality);
      return new window.Blob([file as BlobPart], { type: encodedType(options?.type) });
    }
  }
  const { prototype } = OffscreenCanvas;
  defineHandlers(prototype, ['contextlost', 'contextrestored']);
  readers.set(Object.assign(prototype, ADDITIONS), canvasPicture);
  return tagged('OffscreenCanvas', OffscreenCanvas) as new (width: number, height: number) => CanvasLike;
});

/** `transferControlToOffscreen`. */
export function transferControl(window: Global, canvas: CanvasLike): CanvasLike {
  if (kindOf(canvas))
    throw new window.DOMException('The canvas has a context, or was transferred.', 'InvalidStateError');
  const offscreen = new (offscreenCanvasClass(window))(canvas.width, canvas.height);
  const placeholder = { picture: () => canvasPicture(offscreen) };
  offscreenStates.get(offscreen)!.placeholder = placeholder;
  makePlaceholder(canvas, () => placeholder.picture());
  return offscreen;
}
