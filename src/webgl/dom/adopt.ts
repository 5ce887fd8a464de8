/** Makes the canvases and images of a DOM such as jsdom or happy-dom work, and leaves alone what works already. */
import { isRemote, readSource } from '../../platform/image-files';
import { canvasPicture, canvasToBlob, contextFor, handleOf, noticeResize, webglKind } from './backing';
import { forgetImage, loadEvent, requestOf, startLoading, whenLoaded } from './image';
import { heldPictures, toDataURL } from './pictures';
import { readers } from './sources';

export type Global = typeof globalThis;

type Method<Self> = (this: Self, ...operands: unknown[]) => unknown;

/** `replacement` gets a function that does what the old method would have done with the same arguments. */
function wrapMethod<Self extends object>(
  prototype: Self,
  name: string | symbol,
  replacement: (self: Self, operands: unknown[], old: () => unknown) => unknown,
): void {
  const old = Reflect.get(prototype, name) as Method<Self> | undefined;
  const value: Method<Self> = function (...operands) {
    return replacement(this, operands, () => old?.apply(this, operands));
  };
  Object.defineProperty(prototype, name, { value, writable: true, configurable: true, enumerable: true });
}

/** `set` does the old setter's work inside its own. `get` is given what the old getter gave. */
function wrapProperty<Self extends object>(
  prototype: Self,
  name: string,
  hooks: { get?: (self: Self, old: unknown) => unknown; set?: (self: Self, old: () => void) => void },
): void {
  const old = Object.getOwnPropertyDescriptor(prototype, name)!;
  const { get, set } = hooks;
  Object.defineProperty(prototype, name, {
    ...old,
    ...(get && {
      get(this: Self) {
        return get(this, old.get!.call(this));
      },
    }),
    ...(set && {
      set(this: Self, value: unknown) {
        set(this, () => old.set!.call(this, value));
      },
    }),
  });
}

const windowOf = (element: Element, fallback: Global): Global => element.ownerDocument.defaultView ?? fallback;

/** With `hasWebGL`, the window's own contexts come first. */
export function adoptCanvases(window: Global, hasWebGL: boolean): void {
  const { prototype } = window.HTMLCanvasElement;
  const hasOtherContext = new WeakSet<object>();
  readers.set(prototype, (canvas: HTMLCanvasElement) => (hasOtherContext.has(canvas) ? null : canvasPicture(canvas)));

  wrapMethod(prototype, 'getContext', (canvas, [name, attributes], old) => {
    const kind = webglKind(name);
    if (!handleOf(canvas) && (!kind || hasWebGL)) {
      const context = old();
      if (context) hasOtherContext.add(canvas);
      if (context || !kind) return context;
    }
    return kind && !hasOtherContext.has(canvas) ? contextFor(canvas, kind, attributes, windowOf(canvas, window)) : null;
  });
  wrapMethod(prototype, 'toDataURL', (canvas, [type, quality], old) =>
    handleOf(canvas) ? toDataURL(canvasPicture(canvas), type, quality) : old(),
  );
  wrapMethod(prototype, 'toBlob', (canvas, [callback, type, quality], old) =>
    handleOf(canvas) ? canvasToBlob(canvas, windowOf(canvas, window), callback as BlobCallback, type, quality) : old(),
  );

  wrapMethod(prototype, Symbol.dispose, (canvas) => handleOf(canvas)?.destroy());

  // One DOM's setters call `setAttribute`, and another's do not.
  let depth = 0;
  const resizing = (canvas: HTMLCanvasElement, change: () => unknown): void => {
    depth++;
    try {
      change();
    } finally {
      depth--;
    }
    if (depth === 0) noticeResize(canvas);
  };
  for (const name of ['width', 'height']) wrapProperty(prototype, name, { set: resizing });
  for (const name of ['setAttribute', 'removeAttribute']) {
    wrapMethod(prototype, name, (canvas, [attribute], old) =>
      /^(width|height)$/i.test(String(attribute)) ? resizing(canvas, old) : old(),
    );
  }
}

/** A relative source is a path from the working directory, unless the document is itself a file. */
function localSource(image: HTMLImageElement): string | null {
  const written = image.getAttribute('src');
  if (!written || isRemote(written) || written.startsWith('//')) return null;
  return image.src.startsWith('file:') ? image.src : written;
}

function loadInto(image: HTMLImageElement, window: Global, setSource: () => void): void {
  forgetImage(image);
  let announced = false;
  const notice = (): boolean => (announced = true);
  image.addEventListener('load', notice, { once: true });
  setSource();
  const source = localSource(image);
  if (source === null || announced) return image.removeEventListener('load', notice);
  startLoading(image, source, (error) => {
    image.removeEventListener('load', notice);
    // An image in the page is the application's own, and tests do not expect it to fail.
    if (!announced && !(error && image.isConnected)) image.dispatchEvent(loadEvent(window.Event, error));
  });
}

/** Whether an image may use the network stays the DOM's decision. */
export function adoptImages(window: Global): void {
  const { prototype } = window.HTMLImageElement;
  wrapProperty(prototype, 'src', { set: (image, old) => loadInto(image, windowOf(image, window), old) });
  wrapProperty(prototype, 'complete', { get: (image, old) => (requestOf(image) ? !requestOf(image)!.pending : old) });
  const sides = { width: 'width', naturalWidth: 'width', height: 'height', naturalHeight: 'height' } as const;
  for (const [name, side] of Object.entries(sides)) {
    wrapProperty(prototype, name, { get: (image, old) => old || (heldPictures.get(image)?.[side] ?? 0) });
  }
  wrapMethod(prototype, 'decode', async (image, _, old) => (requestOf(image) ? whenLoaded(image) : old()));
}

/** happy-dom makes `blob:` URLs and cannot fetch them, which is how loaders reach the images inside a model. */
export function adoptBlobFetching(window: Global): void {
  wrapMethod(window, 'fetch', (_, [source], old) =>
    String(source).startsWith('blob:')
      ? readSource(String(source)).then((bytes) => new window.Response(new window.Blob([bytes as BlobPart])))
      : old(),
  );
}
