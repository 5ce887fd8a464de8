/** HTML, 10.2.1: the program of a worker's thread. It is bundled into a string, which no bundler can lose. */
import { allowListeners, textOf } from '../../../platform/node-values';
import { loadInstalled } from '../../../platform/packages';
import { nextTurn } from '../../../platform/waiting';
import { endThread, hideNode, Scripts, watchThread } from '../../../platform/worker-realm';
import { announceError, eventClasses, setReporter } from '../../dom/events';
import { completeFetch } from '../../fetch/fetch';
import { type Resource, successful } from '../../fetch/resource';
import { fileReaderClass } from '../../file-api/file-reader';
import { define, defineLazily, type Global } from '../../webidl/members';
import { xhrClass } from '../../xhr/xml-http-request';
import { animationFrames } from '../animation-frames';
import { ImageData } from '../images/image-data';
import { completeNavigator } from '../navigator';
import { listen, loader, rest, start, tell } from './page-link';
import { type Codecs, messageEvent, openParcel, type Parcel, sendParcel, type TransferOptions } from './parcels';
import { adoptPort, messageChannelClass, notePortsLeaving, stirrers } from './ports';
import { type Outcome, resourceOf } from './protocol';
import type * as workerGraphics from './worker-graphics';

const scope: Global = globalThis;

let graphics: { codecOf: Codecs; makers: Record<string, () => unknown> } | undefined;

function loadGraphics(): NonNullable<typeof graphics> {
  if (!start.graphics.file)
    throw new Error('To draw in a worker, anygl must be installed: mark it as external when you bundle.');
  if (!graphics) {
    const { codecOf, enterWorker } = loadInstalled(start.graphics.file) as typeof workerGraphics;
    graphics = { codecOf, makers: enterWorker(scope, loader) };
  }
  return graphics;
}

const codecs: Codecs = (tag) => loadGraphics().codecOf(tag);
const sourceOf = (resource: Resource): string => textOf(successful(resource).bytes);

const scripts = new Scripts({
  resolve(specifier, from) {
    if (/^\.{0,2}\//.test(specifier) || URL.canParse(specifier)) return new URL(specifier, from).href;
    throw new TypeError(`A worker cannot import "${specifier}": as in a browser, it needs a URL or a relative path.`);
  },
  read: async (url) => sourceOf(await loader.load({ url })),
});

function importScripts(...locations: unknown[]): void {
  if (start.type === 'module') throw new TypeError('A module worker cannot call importScripts.');
  for (const location of locations) {
    let url: string, source: string;
    try {
      url = loader.resolve(String(location));
      source = sourceOf(loader.loadNow({ url }));
    } catch (error) {
      throw new DOMException((error as Error).message, 'NetworkError');
    }
    scripts.runClassic(source, url);
  }
}

function postMessage(message: unknown, options?: TransferOptions): void {
  sendParcel(message, options, codecs, (parcel, transfers) => {
    tell({ kind: 'message', parcel }, transfers);
    notePortsLeaving(parcel);
  });
}

let isReporting = false;

function report(error: unknown): void {
  // A listener for errors may throw too, which Node reports after the dispatch.
  const isHandled = !isReporting && announceError(scope, error);
  isReporting = true;
  setImmediate(() => (isReporting = false));
  if (!isHandled) tell({ kind: 'exception', message: `Uncaught ${String(error)}`, stack: Object(error).stack });
}

function becomeScope(): void {
  class WorkerGlobalScope extends EventTarget {}
  class DedicatedWorkerGlobalScope extends WorkerGlobalScope {}
  // An instance is the prototype, so that the global object has an `EventTarget`'s state.
  Object.setPrototypeOf(scope, allowListeners(new DedicatedWorkerGlobalScope()));
  for (const name of ['addEventListener', 'removeEventListener', 'dispatchEvent'] as const) {
    define(scope, name, (EventTarget.prototype[name] as Function).bind(scope));
  }
  // Scripts declare these with `var` and `function` too, so they are plain properties.
  for (const type of ['message', 'messageerror', 'unhandledrejection']) {
    define(scope, `on${type}`, null);
    scope.addEventListener(type, (event) => Reflect.get(scope, `on${type}`)?.call(scope, event));
  }
  const members = {
    self: scope,
    name: start.name,
    location: new URL(start.url),
    onerror: null,
    WorkerGlobalScope,
    DedicatedWorkerGlobalScope,
    ImageData,
    importScripts,
    postMessage,
    reportError: report,
    close: () => void setImmediate(endThread),
    ...animationFrames(scope, () => start.frameRate),
  };
  for (const [name, value] of Object.entries(members)) define(scope, name, value);
  const makers = {
    ...eventClasses(scope),
    XMLHttpRequest: () => xhrClass(scope, loader),
    FileReader: () => fileReaderClass(scope),
    MessageChannel: () => messageChannelClass(scope, codecs),
  };
  for (const [name, make] of Object.entries(makers)) defineLazily(scope, name, make);
  if (start.graphics.file)
    for (const name of start.graphics.names) defineLazily(scope, name, () => loadGraphics().makers[name]());
  completeNavigator(scope, () => start.threads);
  completeFetch(scope, loader, () => false);
  setReporter(scope, report);
}

/** Messages wait until the script has run. */
let early: Parcel[] | null = [];

function deliver(parcel: Parcel): void {
  const ports = parcel.ports.map((port) => adoptPort(scope, codecs, port));
  scope.dispatchEvent(messageEvent(scope, { data: openParcel(parcel, codecs, scope), ports }));
}

async function runScript(outcome: Outcome): Promise<void> {
  let run: () => unknown;
  try {
    const source = sourceOf(resourceOf(outcome));
    run =
      start.type === 'module'
        ? await scripts.linkModule(source, start.url)
        : () => scripts.runClassic(source, start.url);
  } catch (error) {
    return tell({ kind: 'failure', message: `The worker cannot start: ${(error as Error).message}` });
  }
  (async () => run())().catch(report);
  // Each is a task of its own, after the script's microtasks. More may join the queue meanwhile.
  for (await nextTurn(); early!.length > 0; await nextTurn()) deliver(early!.shift()!);
  early = null;
}

becomeScope();
hideNode();
stirrers.add(() => tell({ kind: 'stir' }));
watchThread({
  idle: rest,
  exception: report,
  rejection(reason, promise) {
    const event = new scope.PromiseRejectionEvent('unhandledrejection', { reason, promise, cancelable: true });
    if (scope.dispatchEvent(event)) console.error('Uncaught (in promise, in a worker)', reason);
  },
});
listen((message) => {
  if (message.kind === 'script') void runScript(message.outcome);
  if (message.kind !== 'message') return;
  if (early) early.push(message.parcel);
  else deliver(message.parcel);
});
