/** What stands behind a canvas, whether it is ours or a DOM's: at most one context. */
import type { Picture } from '../../../gl/pixels/webgl-unpack';
import { display } from '../../../platform/display';
import { refuseType } from '../../../webgl/idl';
import type { Handle, Host } from '../../../webgl/index';
import { abortable, type WaitOptions } from '../../../platform/abort';
import { blankPicture, type EncodedImage, encodedType, encodePicture, encodePictureAsync } from '../images/pictures';
import { pictureOf } from '../images/sources';
import type * as bitmapRenderer from './bitmap-renderer';
import type * as context2D from './context-2d';
import { putOnDisplay } from './on-display';
import type * as webgl from './webgl-contexts';

export interface CanvasLike extends EventTarget {
  readonly width: number;
  readonly height: number;
}

/** Holds a canvas's pixels, for a context of any kind. */
export interface Surface extends Omit<Handle, 'context'> {
  readonly context: object | null;
}

type Kind = 'webgl' | 'webgl2' | '2d' | 'bitmaprenderer';
type Realm = Pick<typeof globalThis, 'Event' | 'Blob'>;

/** A canvas whose control was transferred to an `OffscreenCanvas` is a placeholder. */
const backings = new WeakMap<object, { kind: Kind | 'placeholder'; surface: Surface }>();
const contextEvents = new WeakMap<object, typeof WebGLContextEvent>();

export const loadWebGL = (): typeof webgl => require('./webgl-contexts');

export const surfaceOf = (canvas: object): Surface | undefined => backings.get(canvas)?.surface;

export const kindOf = (canvas: object): string | undefined => backings.get(canvas)?.kind;

export function contextKind(name: unknown): Kind | null {
  if (name === 'experimental-webgl') return 'webgl';
  return name === 'webgl' || name === 'webgl2' || name === '2d' || name === 'bitmaprenderer' ? name : null;
}

function back(canvas: CanvasLike, kind: Kind | 'placeholder', surface: Surface): void {
  backings.set(canvas, { kind, surface });
  const shownOn = display();
  if (shownOn) putOnDisplay(shownOn, canvas, surface, () => canvasPicture(canvas));
}

export function makePlaceholder(canvas: CanvasLike, picture: () => Picture): void {
  const ignore = (): void => {};
  const surface = {
    context: null,
    picture,
    pictureAsync: async () => picture(),
    resize: ignore,
    clear: ignore,
    destroy: ignore,
  };
  back(canvas, 'placeholder', surface);
}

/** A DOM dispatches only events of its own. */
export function contextEventClass(Base: typeof Event): typeof WebGLContextEvent {
  if (!contextEvents.has(Base)) {
    contextEvents.set(
      Base,
      class WebGLContextEvent extends Base {
        readonly statusMessage: string;

        constructor(type: string, init?: WebGLContextEventInit) {
          super(type, init);
          this.statusMessage = String(init?.statusMessage ?? '');
        }
      },
    );
  }
  return contextEvents.get(Base)!;
}

type Style = Pick<Host, 'extensions' | 'headless'>;

function openSurface(
  canvas: CanvasLike,
  kind: Kind,
  attributes: unknown,
  realm: Pick<Realm, 'Event'>,
  style?: Style,
): Surface {
  if (kind === '2d') return (require('./context-2d') as typeof context2D).open2D(canvas, attributes);
  if (kind === 'bitmaprenderer') {
    return (require('./bitmap-renderer') as typeof bitmapRenderer).openBitmapRenderer(canvas, attributes);
  }
  const dispatch = (type: string, statusMessage: string): boolean =>
    !canvas.dispatchEvent(new (contextEventClass(realm.Event))(type, { statusMessage, cancelable: true }));
  const host = { canvas, width: canvas.width, height: canvas.height, dispatch, pictureOf, ...style };
  return loadWebGL().openWebGL(kind, host, attributes);
}

/** `getContext`. Null if the name is unknown, or the canvas has a context of another kind. */
export function contextFor(
  canvas: CanvasLike,
  name: unknown,
  attributes: unknown,
  realm: Pick<Realm, 'Event'>,
  style?: Style,
): object | null {
  const kind = contextKind(name);
  if (kindOf(canvas) === 'placeholder') {
    throw new DOMException('The canvas has transferred its control to an OffscreenCanvas.', 'InvalidStateError');
  }
  if (kind && !backings.has(canvas)) back(canvas, kind, openSurface(canvas, kind, attributes, realm, style));
  return kindOf(canvas) === kind ? surfaceOf(canvas)!.context : null;
}

export function noticeResize(canvas: CanvasLike): void {
  surfaceOf(canvas)?.resize(canvas.width, canvas.height);
}

export function canvasPicture(canvas: CanvasLike): Picture {
  const surface = canvas.width * canvas.height > 0 && surfaceOf(canvas);
  return surface ? surface.picture() : blankPicture(canvas.width, canvas.height);
}

/** It throws at once if there is sure to be no picture. */
export function canvasPictureAsync(canvas: CanvasLike, signal?: AbortSignal): Promise<Picture> {
  const surface = canvas.width * canvas.height > 0 && surfaceOf(canvas);
  return surface ? surface.pictureAsync(signal) : Promise.resolve(canvasPicture(canvas));
}

export function canvasToBlob(
  canvas: CanvasLike,
  realm: Realm,
  callback: BlobCallback,
  type: unknown,
  quality: unknown,
): void {
  if (typeof callback !== 'function') refuseType(callback, 'a callback');
  // As in HTML, a picture that turns out not to be had gives null.
  const file = canvasPictureAsync(canvas).then(
    (picture) => (picture.bytes.length > 0 ? encodePictureAsync(picture, type, quality) : null),
    () => null,
  );
  void file.then((bytes) => callback(bytes && new realm.Blob([bytes as BlobPart], { type: encodedType(type) })));
}

export const DEFAULT_SIZE = { width: 300, height: 150 };

/** As for a browser's canvas, a size that is negative or too large gives the default. */
export const toSize = (value: unknown, fallback: number): number =>
  ((value as number) | 0) < 0 ? fallback : (value as number) | 0;

function checkEncodable({ width, height }: CanvasLike, type: string): void {
  if (type !== 'image/png' && type !== 'image/jpeg') {
    throw new TypeError(`A canvas can be encoded as image/png or image/jpeg, not as ${type}.`);
  }
  if (width * height === 0) throw new RangeError(`A canvas of ${width}×${height} has no pixels to encode.`);
}

/** What anygl's canvases have beside the standard. */
export const ADDITIONS = {
  toBuffer(this: CanvasLike, type: string = 'image/png', quality?: number): EncodedImage {
    checkEncodable(this, type);
    return encodePicture(canvasPicture(this), type, quality);
  },

  toBufferAsync(this: CanvasLike, ...args: unknown[]): Promise<EncodedImage> {
    const options = typeof args.at(-1) === 'object' ? (args.pop() as WaitOptions) : undefined;
    const [type = 'image/png', quality] = args as [string?, number?];
    return abortable(options, async (signal) => {
      checkEncodable(this, type);
      return encodePictureAsync(await canvasPictureAsync(this, signal), type, quality);
    });
  },

  [Symbol.dispose](this: CanvasLike): void {
    surfaceOf(this)?.destroy();
  },
};
