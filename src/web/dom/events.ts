/** Event classes, `on…` handlers, and what becomes of an exception that nothing catches. */
import { throwLater } from '../../platform/node-values';
import { type Global, perWindow, tagged } from '../webidl/members';

/** A subclass of the window's `Event` whose members come from its dictionary. */
export function eventClass<Class>(window: Global, name: string, defaults: Record<string, unknown>): Class {
  class Defined extends window.Event {
    constructor(type: string, init?: EventInit) {
      super(type, init);
      for (const [member, fallback] of Object.entries(defaults)) {
        const given = init && Reflect.get(init, member);
        Object.defineProperty(this, member, {
          value: given === undefined ? fallback : given,
          enumerable: true,
          configurable: true,
        });
      }
    }
  }
  return tagged(name, Defined) as Class;
}

export const eventClasses = (window: Global): Record<string, () => unknown> => ({
  ProgressEvent: () => eventClass(window, 'ProgressEvent', { lengthComputable: false, loaded: 0, total: 0 }),
  ErrorEvent: () => eventClass(window, 'ErrorEvent', { message: '', filename: '', lineno: 0, colno: 0, error: null }),
  PromiseRejectionEvent: () => eventClass(window, 'PromiseRejectionEvent', { promise: null, reason: undefined }),
  MessageEvent: () =>
    eventClass(window, 'MessageEvent', { data: null, origin: '', lastEventId: '', source: null, ports: [] }),
});

export function fireProgress(window: Global, target: EventTarget, type: string, loaded = 0): void {
  target.dispatchEvent(new window.ProgressEvent(type, { lengthComputable: loaded > 0, loaded, total: loaded }));
}

/** HTML, 8.1.8.1: a handler is a listener that keeps the place of its first assignment. */
export function defineHandlers(prototype: EventTarget, types: readonly string[]): void {
  for (const type of types) {
    const handlers = new WeakMap<EventTarget, EventListener | null>();
    Object.defineProperty(prototype, `on${type}`, {
      configurable: true,
      get(this: EventTarget) {
        return handlers.get(this) ?? null;
      },
      set(this: EventTarget, handler: unknown) {
        if (!handlers.has(this)) this.addEventListener(type, (event) => handlers.get(this)?.call(this, event));
        handlers.set(this, typeof handler === 'function' ? (handler as EventListener) : null);
      },
    });
  }
}

export function errorEvent(window: Global, error: unknown): ErrorEvent {
  const message = `Uncaught ${String(error)}`;
  return new window.ErrorEvent('error', { message, error, cancelable: true });
}

/** Tells the window's listeners and its `onerror`, which has arguments of its own. Gives true if one cancels it. */
export function announceError(window: Global, error: unknown): boolean {
  const event = errorEvent(window, error);
  const isCancelled = !window.dispatchEvent(event);
  return window.onerror?.(event.message, '', 0, 0, error as Error) === true || isCancelled;
}

/** A DOM that someone else set up has its own way with errors, and a test runner listens to it. */
const reporters = perWindow((window) => ({
  report(error: unknown): void {
    if (!window.dispatchEvent) throwLater(error);
    else if (window.dispatchEvent(errorEvent(window, error))) console.error(error);
  },
}));

export function setReporter(window: Global, report: (error: unknown) => void): void {
  reporters(window).report = report;
}

/** HTML, 8.1.4.6. */
export const reportException = (window: Global, error: unknown): void => reporters(window).report(error);

/** Runs a page's callback, whose exception must not stop the callbacks after it. */
export function invoke(window: Global, callback: () => void): void {
  try {
    callback();
  } catch (error) {
    reportException(window, error);
  }
}
