import { setImmediate } from 'node:timers';

/** Calls back once the event loop has turned. Node's own timer is out of reach of a test's fake ones. */
export function nextTask(callback: () => void): void {
  setImmediate(callback);
}
