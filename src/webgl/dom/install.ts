import { workingDirectoryURL } from '../../platform/image-files';
import { webglClasses } from '../index';
import { adoptBlobFetching, adoptCanvases, adoptImages, type Global } from './adopt';
import { watchAnimationFrames } from './animation-frames';
import { contextEventClass } from './backing';
import { CanvasElement } from './canvas';
import { Element } from './element';
import { ImageElement } from './image';
import { ImageBitmap, makeImageBitmap } from './image-bitmap';
import { ImageData } from './image-data';
import { readers } from './sources';

const FRAME_MILLISECONDS = 16;

function createElement(name: string): Element {
  const tag = String(name).toUpperCase();
  if (tag === 'VIDEO') return Object.assign(new Element(tag), { canPlayType: () => '' });
  return tag === 'CANVAS' ? new CanvasElement() : tag === 'IMG' ? new ImageElement() : new Element(tag);
}

/** What libraries look for before they draw. There is no `window`, so others still know that they run in Node. */
function browserGlobals(window: Global): Record<string, unknown> {
  const events = new EventTarget();
  const location = new URL(workingDirectoryURL());
  return {
    self: window,
    location,
    addEventListener: events.addEventListener.bind(events),
    removeEventListener: events.removeEventListener.bind(events),
    dispatchEvent: events.dispatchEvent.bind(events),
    navigator: { userAgent: 'Node.js' },
    document: Object.assign(new EventTarget(), {
      baseURI: location.href,
      body: new Element('BODY'),
      createElement,
      createElementNS: (_namespace: string, name: string) => createElement(name),
    }),
    HTMLCanvasElement: CanvasElement,
    HTMLImageElement: ImageElement,
    Image: ImageElement,
    ImageData,
    WebGLContextEvent: contextEventClass(window.Event ?? Event),
    ProgressEvent: class ProgressEvent extends (window.Event ?? Event) {
      constructor(type: string, init: ProgressEventInit = {}) {
        super(type, init);
        const { lengthComputable = false, loaded = 0, total = 0 } = init;
        Object.assign(this, { lengthComputable, loaded, total });
      }
    },
    requestAnimationFrame: (callback: FrameRequestCallback): number =>
      Number(window.setTimeout(() => callback(performance.now()), FRAME_MILLISECONDS)),
    cancelAnimationFrame: (request: number): void => window.clearTimeout(request),
  };
}

function define(window: Global, name: string, value: unknown): void {
  Object.defineProperty(window, name, { value, writable: true, configurable: true });
}

/** Without a canvas adapter, happy-dom's bitmaps hold no pixels. */
function hasWorkingBitmaps(window: Global): boolean {
  const { happyDOM } = window as { happyDOM?: { settings: { canvasAdapter?: unknown } } };
  return typeof window.createImageBitmap === 'function' && (!happyDOM || Boolean(happyDOM.settings.canvasAdapter));
}

/**
 * Defines the WebGL classes in a window, or in Node's globals, and makes its canvases give real contexts and its images
 * load. It replaces nothing that works, and calling it again does nothing.
 */
export function install(target: object = globalThis): void {
  const window = target as Global;
  const classes = webglClasses();
  if (window.HTMLCanvasElement && !readers.has(window.HTMLCanvasElement.prototype)) {
    adoptCanvases(window, Boolean(window.WebGLRenderingContext));
    if (window.HTMLImageElement) adoptImages(window);
  }
  if (!hasWorkingBitmaps(window) && window.ImageBitmap !== (ImageBitmap as unknown)) {
    if ('happyDOM' in window) adoptBlobFetching(window);
    define(window, 'ImageBitmap', ImageBitmap);
    define(window, 'createImageBitmap', (source: unknown, ...rest: unknown[]) =>
      makeImageBitmap(source, rest, window.FileReader),
    );
  }
  for (const [name, value] of Object.entries({ ...classes, ...browserGlobals(window) })) {
    if (Reflect.get(window, name) === undefined) define(window, name, value);
  }
  watchAnimationFrames(window);
}
