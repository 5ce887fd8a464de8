/** WebGL contexts, as a canvas sees them. */
import type { Picture } from '../gl/pixels/webgl-unpack';
import type { Snapshot } from '../gl/snapshot/snapshot';
import { takePicture, takePictureAsync } from './canvas-picture';
import { classOfContext } from './contexts';
import { INTERNAL } from './idl';
import { OBJECT_CLASSES } from './objects';
import { Session, type Host } from './session';

export type { ContextAttributes } from './attributes';
export { endAnimationFrame } from './frames';
export { confirmHeadlessSize, styleAsHeadless } from './headless-style';
export type { Host };

/** What anygl's contexts have beside the standard. */
export interface Inspectable {
  /** The context's buffers and vertex arrays, as plain data. */
  inspect(): Snapshot;
}

export interface Handle {
  readonly context: Inspectable & (WebGLRenderingContext | WebGL2RenderingContext);
  /** Clears the drawing buffer, unless the size is the same. */
  resize(width: number, height: number): void;
  /** Starts a new drawing buffer, as when the last one has become an `ImageBitmap`. */
  clear(): void;
  /** What the drawing buffer holds. Throws if a loss took the picture, or the buffer is smaller than the canvas. */
  picture(): Picture;
  pictureAsync(signal?: AbortSignal): Promise<Picture>;
  /** Frees the context at once. It is then lost for good, and sends no event. */
  destroy(): void;
}

/** Throws an error that names the cause if the context cannot be made. */
export function openWebGL(kind: 'webgl' | 'webgl2', host: Host, attributes: unknown): Handle {
  const session = new Session(kind === 'webgl' ? 'webgl1' : 'webgl2', host, attributes);
  return {
    context: new (classOfContext(session.api))(INTERNAL, session) as unknown as Handle['context'],
    resize: (width, height) => session.resize(width, height),
    clear: () => session.renew(),
    picture: () => takePicture(session),
    pictureAsync: (signal) => takePictureAsync(session, signal),
    destroy: () => session.destroy(),
  };
}

/** What a browser defines on its window, by name. */
export function webglClasses(): Record<string, Function> {
  const classes = [classOfContext('webgl1'), classOfContext('webgl2'), ...OBJECT_CLASSES];
  return Object.fromEntries(classes.map((each) => [each.name, each]));
}
