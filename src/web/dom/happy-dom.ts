/** The DOM of bare Node. happy-dom is bundled into this chunk: it is ES modules only, and must load at once on use. */
import HappyEvent from 'happy-dom/lib/event/Event.js';
import HappyEventTarget from 'happy-dom/lib/event/EventTarget.js';
import * as Inner from 'happy-dom/lib/PropertySymbol.js';
import GlobalWindow from 'happy-dom/lib/window/GlobalWindow.js';
import { allowListeners, textOf } from '../../platform/node-values';
import type { Loader, Resource } from '../fetch/resource';
import { define, type Global, widenInstances, wrapMethod } from '../webidl/members';
import { reportException } from './events';
import { completeXML } from './xml';

export interface OwnDOM {
  /** happy-dom's window, from which the real one takes what it lacks. */
  readonly members: Global;
  moveTo(url: string): void;
  hearsErrors(): boolean;
}

/** Gives one of Node's events the state and the members of happy-dom's, so that the same object is dispatched. */
function adoptEvent(event: Event): void {
  const twin = new HappyEvent(event.type, event);
  for (const key of Object.getOwnPropertySymbols(twin)) define(event, key, Reflect.get(twin, key));
  const { constructor: _, ...members } = Object.getOwnPropertyDescriptors(HappyEvent.prototype);
  Object.defineProperties(event, members as PropertyDescriptorMap);
}

/** The members of Node's class work only on its own instances, so they are hidden. */
function inherit(prototype: object, base: object): void {
  const shield = Object.create(base) as object;
  for (const key of Reflect.ownKeys(base)) if (key !== Symbol.toStringTag) define(shield, key, undefined);
  Object.setPrototypeOf(prototype, shield);
}

/** Node's `Event` and `EventTarget` stay the globals, since its own signals, ports and sockets need them. */
function joinEventClasses(window: Global): void {
  inherit(HappyEvent.prototype, window.Event.prototype);
  inherit(HappyEventTarget.prototype, window.EventTarget.prototype);
  widenInstances(HappyEvent, (value) => Inner.dispatching in Object(value));
  wrapMethod(HappyEventTarget.prototype, 'addEventListener', (_, operands, old) => {
    const { signal } = Object(operands[2]) as AddEventListenerOptions;
    if (signal) allowListeners(signal);
    return old();
  });
  wrapMethod(HappyEventTarget.prototype, 'dispatchEvent', (_, [event], old) => {
    if (event instanceof window.Event && !(Inner.dispatching in event)) adoptEvent(event);
    return old();
  });
}

/** Bundling renames classes, and happy-dom gives each object the tag of its class's name. */
function restoreNames(dom: object): void {
  for (const [name, member] of Object.entries(dom)) {
    const isRenamed =
      typeof member === 'function' && member.name !== name && member.name.replace(/^_|\d+$/g, '') === name;
    if (isRenamed) Object.defineProperty(member, 'name', { value: name });
  }
}

export function openDOM(window: Global, url: string, loader: Loader): OwnDOM {
  const asResponse = ({ bytes, status }: Resource): InstanceType<GlobalWindow['Response']> =>
    new dom.Response(textOf(bytes), { status });
  joinEventClasses(window);
  const dom: GlobalWindow = new GlobalWindow({
    url,
    console,
    settings: {
      // Lengths are resolved in cssom-view/, against the real viewport.
      disableComputedStyleRendering: true,
      enableCSSFileLoading: true,
      // With navigation off, this gives a frame only its blank document.
      enableIframePageLoading: true,
      navigation: {
        disableMainFrameNavigation: true,
        disableChildFrameNavigation: true,
        disableChildPageNavigation: true,
      },
      fetch: {
        interceptor: {
          beforeAsyncRequest: async ({ request }) => asResponse(await loader.load({ url: request.url })),
          beforeSyncRequest: ({ request }) => {
            throw new TypeError(`${request.url} cannot be loaded synchronously by the DOM.`);
          },
        },
      },
    },
  });
  restoreNames(dom);
  completeXML(dom as unknown as Global);
  // Node's global object stands for the window, and cannot be given the prototype of one.
  widenInstances(dom.Window, (value) => value === window);
  widenInstances(dom.Navigator, (value) => value === window.navigator);
  // A page that runs a program has a script element, and libraries look for it.
  dom.document.head.append(dom.document.createElement('script'));
  define(dom.document, 'defaultView', window);
  define(dom, Inner.dispatchError, (error: unknown) => reportException(window, error));
  for (const name of ['innerWidth', 'innerHeight', 'devicePixelRatio'] as const) {
    Object.defineProperty(dom, name, { get: () => window[name] });
  }
  const announceContent = (): boolean =>
    dom.document.dispatchEvent(new HappyEvent('DOMContentLoaded', { bubbles: true }));
  dom.document.addEventListener('readystatechange', announceContent, { once: true });
  return {
    members: dom as unknown as Global,
    moveTo: (address) => dom.happyDOM.setURL(address),
    hearsErrors: () => Object.values(dom[Inner.listeners]).some((byType) => byType.get('error')?.length),
  };
}
