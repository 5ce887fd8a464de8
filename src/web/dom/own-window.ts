/** Makes Node's global object a window, where there is no DOM. The DOM itself loads when it is first used. */
import { workingDirectoryURL } from '../../platform/page-files';
import { throwLater } from '../../platform/node-values';
import type { Loader } from '../fetch/resource';
import { settings } from '../settings';
import { define, defineLazily, defineMissing, type Global } from '../webidl/members';
import { announceError, setReporter } from './events';
import type * as happyDOM from './happy-dom';
import { WINDOW_NAMES } from './window-names.evaluated';

const ownWindows = new WeakMap<Global, { dom: happyDOM.OwnDOM | null }>();

export const isOwnWindow = (window: Global): boolean => ownWindows.has(window);

/** The window's document, if it can be had without loading one. */
export const loadedDocument = (window: Global): Document | undefined =>
  isOwnWindow(window) ? ownWindows.get(window)!.dom?.members.document : window.document;

export const moveOwnDocument = (url: string): void => ownWindows.get(globalThis)?.dom?.moveTo(url);

/** `complete` is given the DOM's own window, once it is loaded. Names that are defined by then are left alone. */
export function becomeWindow(window: Global, loader: Loader, complete: (members: Global) => void): void {
  const state = { dom: null as happyDOM.OwnDOM | null };
  ownWindows.set(window, state);
  const members = (): Global => {
    if (!state.dom) {
      const { openDOM } = require('./happy-dom') as typeof happyDOM;
      state.dom = openDOM(window, settings.url ?? workingDirectoryURL(), loader);
      complete(state.dom.members);
    }
    return state.dom.members;
  };
  for (const name of ['window', 'self', 'top', 'parent', 'frames']) if (!(name in window)) define(window, name, window);
  if (!('onerror' in window)) define(window, 'onerror', null);
  // `complete` defines this one.
  defineMissing(window, { getComputedStyle: () => members() && window.getComputedStyle });
  for (const name of WINDOW_NAMES) {
    if (name in window) continue;
    const get = (): unknown => Reflect.get(members(), name);
    const set = (value: unknown): void => void Reflect.set(members(), name, value);
    if (/^on|^(scroll|page)[XY]/.test(name)) Object.defineProperty(window, name, { get, set, configurable: true });
    else defineLazily(window, name, get);
  }

  // A browser only logs an error. Here, one that the page does not listen for fails the program, as in Node.
  let isReporting = false;
  setReporter(window, (error) => {
    if (isReporting || !(window.onerror || state.dom?.hearsErrors())) return throwLater(error);
    isReporting = true;
    try {
      if (!announceError(window, error)) console.error(error);
    } finally {
      isReporting = false;
    }
  });
}
