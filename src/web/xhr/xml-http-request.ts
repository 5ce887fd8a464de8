/** `XMLHttpRequest`: a class of our own, or the loader put behind a DOM's for the URLs that it cannot load. */
import { defineHandlers } from '../dom/events';
import type { Loader } from '../fetch/resource';
import { type Global, tagged, wrapMethod, wrapProperty } from '../webidl/members';
import { Exchange, forcedTypes, STATES } from './exchange';

const EVENTS = ['loadstart', 'progress', 'load', 'abort', 'error', 'timeout', 'loadend'];
const METHODS = ['setRequestHeader', 'getResponseHeader', 'getAllResponseHeaders', 'send', 'abort'] as const;
const GETTERS = [
  'readyState',
  'status',
  'statusText',
  'responseURL',
  'response',
  'responseText',
  'responseXML',
] as const;

/** `isDirect` says which URLs are left to the class's own members. */
export function completeXHR(
  window: Global,
  { prototype }: typeof XMLHttpRequest,
  loader: Loader,
  isDirect: (url: string) => boolean,
): void {
  const exchanges = new WeakMap<XMLHttpRequest, Exchange>();
  wrapMethod(prototype, 'open', (request, operands, old) => {
    exchanges.get(request)?.cancel();
    exchanges.delete(request);
    const order = { method: String(operands[0]).toUpperCase(), url: resolve(String(operands[1])) };
    if (isDirect(order.url)) return old();
    const exchange = new Exchange(window, loader, request, order, operands.length < 3 || Boolean(operands[2]));
    exchanges.set(request, exchange);
    exchange.enter(STATES.OPENED);
  });
  wrapMethod(prototype, 'overrideMimeType', (request, [type], old) => {
    forcedTypes.set(request, String(type));
    old();
  });
  for (const name of METHODS) {
    wrapMethod(prototype, name, (request, operands, old) => {
      const exchange = exchanges.get(request);
      return exchange ? Reflect.apply(exchange[name], exchange, operands) : old();
    });
  }
  for (const name of GETTERS) {
    wrapProperty(prototype, name, {
      get: (request, old) => (exchanges.has(request) ? exchanges.get(request)![name] : old()),
    });
  }

  function resolve(location: string): string {
    try {
      return loader.resolve(location);
    } catch (error) {
      throw new window.DOMException((error as Error).message, 'SyntaxError');
    }
  }
}

export function xhrClass(window: Global, loader: Loader): Function {
  class XMLHttpRequestUpload extends window.EventTarget {}

  /** Its members are those of a request that has not been opened. */
  class XMLHttpRequest extends window.EventTarget {
    responseType = '';
    timeout = 0;
    withCredentials = false;
    readonly upload = new XMLHttpRequestUpload();

    send(): void {
      throw new window.DOMException('The request must be opened first.', 'InvalidStateError');
    }

    setRequestHeader(): void {
      this.send();
    }

    getResponseHeader(): null {
      return null;
    }

    getAllResponseHeaders(): string {
      return '';
    }
  }
  const unopened = {
    readyState: 0,
    status: 0,
    statusText: '',
    responseURL: '',
    response: '',
    responseText: '',
    responseXML: null,
  };
  for (const name of GETTERS) {
    Object.defineProperty(XMLHttpRequest.prototype, name, { get: () => unopened[name], configurable: true });
  }
  defineHandlers(XMLHttpRequest.prototype, ['readystatechange', ...EVENTS]);
  defineHandlers(XMLHttpRequestUpload.prototype, EVENTS);
  Object.assign(XMLHttpRequest.prototype, STATES);
  completeXHR(window, XMLHttpRequest as never, loader, () => false);
  return Object.assign(tagged('XMLHttpRequest', XMLHttpRequest), STATES);
}
