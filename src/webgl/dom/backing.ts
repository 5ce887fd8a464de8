/** What stands behind a canvas, whether it is ours or a DOM's: at most one context. */
import type { Picture } from '../../gl/pixels/webgl-unpack';
import { refuseType } from '../idl';
import { type Handle, type Host, openWebGL } from '../index';
import { blankPicture, encodedType, encodePictureAsync } from './pictures';
import { pictureOf } from './sources';

export interface CanvasLike extends EventTarget {
  readonly width: number;
  readonly height: number;
}

type Kind = 'webgl' | 'webgl2';
type Realm = Pick<typeof globalThis, 'Event' | 'Blob'>;

const backings = new WeakMap<object, { kind: Kind; handle: Handle }>();
const contextEvents = new WeakMap<object, typeof WebGLContextEvent>();

export const handleOf = (canvas: object): Handle | undefined => backings.get(canvas)?.handle;

export function webglKind(name: unknown): Kind | null {
  return name === 'webgl2' ? name : name === 'webgl' || name === 'experimental-webgl' ? 'webgl' : null;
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

/** Null if the canvas has a context of the other kind. */
export function contextFor(
  canvas: CanvasLike,
  kind: Kind,
  attributes: unknown,
  realm: Pick<Realm, 'Event'>,
  style?: Pick<Host, 'extensions' | 'headless'>,
): Handle['context'] | null {
  if (!backings.has(canvas)) {
    const dispatch = (type: string, statusMessage: string): boolean =>
      !canvas.dispatchEvent(new (contextEventClass(realm.Event))(type, { statusMessage, cancelable: true }));
    const host = { canvas, width: canvas.width, height: canvas.height, dispatch, pictureOf, ...style };
    backings.set(canvas, { kind, handle: openWebGL(kind, host, attributes) });
  }
  const backing = backings.get(canvas)!;
  return backing.kind === kind ? backing.handle.context : null;
}

export function noticeResize(canvas: CanvasLike): void {
  handleOf(canvas)?.resize(canvas.width, canvas.height);
}

export function canvasPicture(canvas: CanvasLike): Picture {
  const handle = canvas.width * canvas.height > 0 && handleOf(canvas);
  return handle ? handle.picture() : blankPicture(canvas.width, canvas.height);
}

export async function canvasPictureAsync(canvas: CanvasLike): Promise<Picture> {
  return handleOf(canvas)?.pictureAsync() ?? canvasPicture(canvas);
}

export function canvasToBlob(
  canvas: CanvasLike,
  realm: Realm,
  callback: BlobCallback,
  type: unknown,
  quality: unknown,
): void {
  if (typeof callback !== 'function') refuseType(callback, 'a callback');
  const picture = canvasPicture(canvas);
  const file = picture.bytes.length > 0 ? encodePictureAsync(picture, type, quality) : Promise.resolve(null);
  void file.then((bytes) => callback(bytes && new realm.Blob([bytes as BlobPart], { type: encodedType(type) })));
}
