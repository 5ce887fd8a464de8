/** Gives a window what it lacks of a browser's. Nearly everything is made when it is first read. */
import { display } from '../platform/display';
import { machineThreads } from '../platform/machine';
import { markProcessAsBrowser, nodeGlobal } from '../platform/node-values';
import { mediaMakers } from './cssom-view/match-media';
import { completeViewport } from './cssom-view/viewport';
import type * as elements from './complete-elements';
import { elementMaker } from './dom/element';
import { eventClasses, reportException } from './dom/events';
import { hasCanvasAdapter, isHappyDOMs, isSettingUpTests, jsdomBlobContents } from './dom/libraries';
import { becomeWindow } from './dom/own-window';
import { completeFetch } from './fetch/fetch';
import { pageLoaderOf } from './fetch/loader';
import { completeBlobURLs } from './file-api/blob-urls';
import { completeBlobs } from './file-api/blobs';
import { fileReaderClass } from './file-api/file-reader';
import { graphicsMakers } from './html/graphics';
import { animationFrames, idleCallbacks } from './html/animation-frames';
import { watchAnimationFrames } from './html/frame-ends';
import { ImageData } from './html/images/image-data';
import { completeNavigator } from './html/navigator';
import type * as worker from './html/workers/worker';
import { settings } from './settings';
import { inThisRealm } from './webidl/graphs';
import { defineLazily, defineMissing, type Global, lacks } from './webidl/members';
import { completeXHR, xhrClass } from './xhr/xml-http-request';

export { configure } from './configure';

type Makers = Record<string, () => unknown>;

const loadElements = (): typeof elements => require('./complete-elements');
const loadWorkers = (): typeof worker => require('./html/workers/worker');
const makersOf = (members: object): Makers =>
  Object.fromEntries(Object.entries(members).map(([name, value]) => [name, () => value]));

/** Jest's jsdom hides the last of these, and a window that is a plain object has none. */
const FROM_NODE = [
  ...[
    'Event',
    'EventTarget',
    'DOMException',
    'AbortController',
    'URL',
    'Blob',
    'performance',
    'setTimeout',
    'clearTimeout',
  ],
  'Headers',
  'ReadableStream',
  'WritableStream',
  'TransformStream',
  'TextEncoder',
  'TextDecoder',
  'CompressionStream',
  'DecompressionStream',
];

/** happy-dom has these, but they do nothing. Those that draw work if it has a canvas adapter. */
const IDLE_IN_HAPPY_DOM = ['ResizeObserver', 'IntersectionObserver'];
const BLANK_IN_HAPPY_DOM = ['ImageData', 'ImageBitmap', 'createImageBitmap', 'OffscreenCanvas', 'WebGLContextEvent'];

/** A later set-up file may mock 2D, and defines these only if it finds them missing. */
const MOCKABLE = ['CanvasRenderingContext2D', 'CanvasGradient', 'CanvasPattern', 'TextMetrics', 'Path2D', 'DOMMatrix'];

function makersFor(window: Global): Makers {
  return {
    ...graphicsMakers(window),
    ...eventClasses(window),
    ...mediaMakers(window),
    ...makersOf({ ImageData, ...animationFrames(window, () => settings.frameRate), ...idleCallbacks(window) }),
    ...makersOf({ isSecureContext: true, crossOriginIsolated: false }),
    structuredClone: () => (value: unknown, options?: StructuredSerializeOptions) =>
      inThisRealm(nodeGlobal().structuredClone(value, options)),
    reportError: () => (error: unknown) => reportException(window, error),
    FileReader: () => fileReaderClass(window),
    XMLHttpRequest: () => xhrClass(window, pageLoaderOf(window)),
    Worker: () => loadWorkers().workerClass(window),
    ResizeObserver: () => loadElements().resizeObserverClass(window),
    IntersectionObserver: () => loadElements().intersectionObserverClass(window),
  };
}

function installOwnDOM(window: Global, makers: Makers): void {
  // The DOM's geometry classes need no optional package.
  const { DOMMatrix: _matrix, DOMPoint: _point, DOMRect: _rect, ...ours } = makers;
  defineMissing(window, ours);
  defineMissing(window, { postMessage: () => loadWorkers().windowPoster(window) });
  defineLazily(window, 'MessageChannel', () => loadWorkers().channelClass(window));
  becomeWindow(window, pageLoaderOf(window), (dom) => loadElements().completeElements(window, dom, false));
  if (window === globalThis) elementMaker.make = (name) => window.document.createElement(name);
}

function completeDOM(window: Global, makers: Makers): void {
  loadElements().completeElements(window, window, !lacks(window, 'WebGLRenderingContext'));
  const idle = [...IDLE_IN_HAPPY_DOM, ...(hasCanvasAdapter(window) ? [] : BLANK_IN_HAPPY_DOM)];
  for (const name of idle) if (isHappyDOMs(window, name)) defineLazily(window, name, makers[name]);
  const loader = pageLoaderOf(window);
  if (window.XMLHttpRequest)
    completeXHR(window, window.XMLHttpRequest, loader, (url) => settings.network && loader.isRemote(url));
  completeBlobs(window, jsdomBlobContents);
  for (const name of MOCKABLE) {
    const make = makers[name];
    makers[name] = () => (isSettingUpTests(window) ? undefined : make());
  }
  defineMissing(window, makers);
}

const installed = new WeakSet<object>();

export function install(window: Global): void {
  if (installed.has(window)) return;
  installed.add(window);
  const hasDOM = !lacks(window, 'HTMLElement') && !lacks(window, 'document');
  // Some set-ups copy a DOM's members to the globals, and libraries use both.
  if (hasDOM && window.document.defaultView) install(window.document.defaultView);
  defineMissing(window, Object.fromEntries(FROM_NODE.map((name) => [name, () => Reflect.get(nodeGlobal(), name)])));
  completeNavigator(window, machineThreads);
  Object.assign(window, display()?.windowSize);
  completeViewport(window, !hasDOM);
  (hasDOM ? completeDOM : installOwnDOM)(window, makersFor(window));
  const loader = pageLoaderOf(window);
  completeFetch(window, loader, (url) => settings.network && loader.isRemote(url));
  completeBlobURLs(window);
  watchAnimationFrames(window);
  display()?.openWindow(window);
  if (window === globalThis) markProcessAsBrowser();
}
