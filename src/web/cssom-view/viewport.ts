/** CSSOM View, 4: the viewport, which `configure` or an assignment to the window can change. */
import { nextTurn } from '../../platform/waiting';
import { happyWindowOf } from '../dom/libraries';
import { loadedDocument } from '../dom/own-window';
import { type PageOptions, settings } from '../settings';
import { descriptorOf, type Global } from '../webidl/members';
import { reviewMediaQueries } from './match-media';
import { noticeChange } from './updates';

const INITIAL = { innerWidth: 1024, innerHeight: 768, devicePixelRatio: 1 };

const windows = new Set<WeakRef<Global>>();

function assign(window: Global, { viewport, devicePixelRatio }: PageOptions): void {
  if (viewport) Object.assign(window, { innerWidth: viewport.width, innerHeight: viewport.height });
  if (devicePixelRatio) Object.assign(window, { devicePixelRatio });
}

/** A test that assigns a size sends its own `resize` event, so in a test's DOM only `configure` sends one. */
function announce(window: Global, sendsEvent: boolean): void {
  noticeChange();
  if (announced.get(window) === undefined) {
    void nextTurn().then(() => {
      const wantsEvent = announced.get(window);
      announced.delete(window);
      if (wantsEvent && loadedDocument(window)) window.dispatchEvent(new window.Event('resize'));
      reviewMediaQueries(window);
    });
  }
  announced.set(window, announced.get(window) || sendsEvent);
}

/** The windows whose change is about to be announced, and whether with an event. */
const announced = new WeakMap<Global, boolean>();

export function completeViewport(window: Global, isOwn: boolean): void {
  const original = happyWindowOf(window);
  for (const [name, initial] of Object.entries(INITIAL)) {
    const old = descriptorOf(window, name);
    let value: unknown = Reflect.get(window, name) ?? initial;
    const get = (): unknown => (old?.get && old.set ? old.get.call(window) : value);
    const set = (given: unknown): void => {
      if (given === get()) return;
      value = given;
      old?.set?.call(window, given);
      if (original && original !== (window as object)) original[name] = given;
      announce(window, isOwn);
    };
    Object.defineProperty(window, name, { get, set, configurable: true, enumerable: old?.enumerable });
  }
  windows.add(new WeakRef(window));
  assign(window, settings);
}

export function applyViewport(options: PageOptions): void {
  if (!options.viewport && !options.devicePixelRatio) return;
  for (const reference of windows) {
    const window = reference.deref();
    if (!window) windows.delete(reference);
    else {
      assign(window, options);
      announce(window, true);
    }
  }
}
