// The bundle gets this list as data, so that each name can be defined before the DOM is loaded.
import { GlobalWindow } from 'happy-dom';
import { runInNewContext } from 'node:vm';

function namesIn(object: object): string[] {
  const prototype = Object.getPrototypeOf(object) as object;
  return object === Object.prototype ? [] : [...Object.getOwnPropertyNames(object), ...namesIn(prototype)];
}

const window = new GlobalWindow();
const language = new Set<string>(runInNewContext('Object.getOwnPropertyNames(globalThis)'));

/** These reach the network or the disk past the loader, only pretend to work, or are not the web's. */
const LEFT_OUT =
  /^(constructor|happyDOM|Buffer|global|gc|v8debug|WebSocket|XMLHttpRequest.*|open|close|(at|de)tachEvent|onerror|Animation.*Timeline|MediaRecorder|PerformanceObserverEntryList)$/;

export const WINDOW_NAMES: string[] = [...new Set(namesIn(window))].filter(
  (name) => !language.has(name) && !LEFT_OUT.test(name),
);

void window.happyDOM.close();
