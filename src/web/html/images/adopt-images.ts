/** Makes a DOM's `<img>` load through the loader, and hold pixels. */
import type { Picture } from '../../../gl/pixels/webgl-unpack';
import { noticeChange } from '../../cssom-view/updates';
import { isOwnWindow } from '../../dom/own-window';
import { assetURL, loaderOf } from '../../fetch/loader';
import { isRemote, successful } from '../../fetch/resource';
import { define, type Global, windowOf, wrapMethod, wrapProperty } from '../../webidl/members';
import { decodeFile } from './decoding';
import {
  forgetImage,
  givenSources,
  type ImageSource,
  isLocation,
  loadEvent,
  loadPicture,
  requestOf,
  settle,
  startLoading,
  whenLoaded,
} from './image';
import { heldPictures } from './pictures';
import { heldPicture, readers } from './sources';

/** Images whose source is being set. happy-dom announces a `data:` URL at once, before it has any pixels. */
const muted = new WeakSet<object>();

const needsNetwork = (source: ImageSource): boolean =>
  typeof source === 'string' && (isRemote(source) || source.startsWith('//'));

/** In a test's DOM, the images in the page are the application's own: they use no network, and do not fail. */
const isDecoration = (image: HTMLImageElement): boolean => image.isConnected && !isOwnWindow(windowOf(image));

function begin(image: HTMLImageElement, source: ImageSource, loading = loadPicture(source, windowOf(image))): void {
  // The DOM may load images too, as jsdom does with the `canvas` package.
  let isAnnounced = false;
  const notice = (): boolean => (isAnnounced = true);
  startLoading(image, loading, (error) => {
    image.removeEventListener('load', notice);
    noticeChange();
    if (!isAnnounced && !(error && isDecoration(image))) image.dispatchEvent(loadEvent(windowOf(image).Event, error));
  });
  image.addEventListener('load', notice, { once: true });
}

/** Markup and `setAttribute` are how a framework builds a page, and the property is how a loader asks for pixels. */
function update(image: HTMLImageElement, isAskedFor: boolean): void {
  const written = image.getAttribute('src');
  if (!written) return;
  const window = windowOf(image);
  if (!needsNetwork(written) || isOwnWindow(window)) return begin(image, written);
  if (!isAskedFor) return;
  // HTML waits for a microtask too, by which time a page's own image is in the page.
  const loading = Promise.resolve().then(() => {
    if (!isDecoration(image)) return loadPicture(written, window);
    throw new Error(`${written} is not loaded, because the image is in a test's page.`);
  });
  begin(image, written, loading);
}

function changeSource(image: HTMLImageElement, change: () => unknown, then: () => void): void {
  if (muted.has(image)) return void change();
  muted.add(image);
  try {
    change();
  } finally {
    muted.delete(image);
  }
  forgetImage(image);
  then();
}

/** The page has been given the address of a real server. */
const isServed = (image: HTMLImageElement): boolean => isOwnWindow(windowOf(image)) && isRemote(image.src);

function readNow(window: Global, written: string): Picture | Error {
  try {
    return decodeFile(successful(loaderOf(window).loadNow({ url: assetURL(window, written) })).bytes);
  } catch (error) {
    return error as Error;
  }
}

/**
 * The parser tells nobody of a `src`, so such an image loads when it is first looked at. A file is read at once, since
 * a script may use the image with no wait after the page's `load` event.
 */
function started(image: HTMLImageElement): HTMLImageElement {
  const written = requestOf(image) || muted.has(image) ? null : image.getAttribute('src');
  if (!written) return image;
  if (needsNetwork(written) || written.startsWith('blob:') || isServed(image)) {
    update(image, false);
    return image;
  }
  const outcome = readNow(windowOf(image), written);
  begin(image, written, 'bytes' in outcome ? Promise.resolve(outcome) : Promise.reject(outcome));
  settle(image, outcome);
  return image;
}

/** happy-dom calls a handler with no `this`. */
function bindHandler(prototype: HTMLImageElement, name: string): void {
  const handlers = new WeakMap<object, unknown>();
  wrapProperty(prototype, name, {
    get: (image, old) => handlers.get(image) ?? old(),
    set(image, handler, old) {
      handlers.set(started(image), typeof handler === 'function' ? handler : null);
      old(typeof handler === 'function' ? handler.bind(image) : null);
    },
  });
}

export function adoptImages({ HTMLImageElement: { prototype } }: Global): void {
  readers.set(prototype, (image: HTMLImageElement) => heldPicture(started(image)));
  // happy-dom's `new Image()` has the tag `Image`, by which no library knows it.
  define(prototype, Symbol.toStringTag, 'HTMLImageElement');
  wrapProperty(prototype, 'src', {
    get: (image, old) => givenSources.get(image) ?? old(),
    set(image, value, old) {
      const source = value as ImageSource;
      if (typeof source !== 'object' || !source || isLocation(source)) {
        changeSource(
          image,
          () => old(source),
          () => update(image, true),
        );
      } else
        changeSource(
          image,
          () => image.removeAttribute('src'),
          () => begin(image, source),
        );
    },
  });
  for (const name of ['setAttribute', 'removeAttribute']) {
    wrapMethod(prototype, name, (image, [attribute], old) =>
      /^src$/i.test(String(attribute)) ? changeSource(image, old, () => update(image, false)) : old(),
    );
  }
  wrapMethod(prototype, 'dispatchEvent', (image, _, old) => muted.has(image) || old());
  wrapMethod(prototype, 'addEventListener', (image, _, old) => (started(image), old()));
  for (const name of ['onload', 'onerror']) bindHandler(prototype, name);
  wrapProperty(prototype, 'complete', {
    get: (image, old) => (requestOf(started(image)) ? !requestOf(image)!.pending : old()),
  });
  for (const side of ['width', 'height'] as const) {
    const natural = (image: HTMLImageElement, old: () => unknown): unknown =>
      requestOf(started(image)) ? (heldPictures.get(image)?.[side] ?? 0) : (heldPictures.get(image)?.[side] ?? old());
    wrapProperty(prototype, side === 'width' ? 'naturalWidth' : 'naturalHeight', { get: natural });
    wrapProperty(prototype, side, { get: (image, old) => (image.hasAttribute(side) ? old() : natural(image, old)) });
  }
  wrapMethod(prototype, 'decode', async (image, _, old) =>
    requestOf(started(image)) || !image.src ? whenLoaded(image) : old(),
  );
}
