import { performance } from 'node:perf_hooks';
import * as timers from 'node:timers';
import { scheduler } from 'node:timers/promises';

// Fake timers replace the globals and the exports of Node's modules, perhaps before this file loads. They leave alone
// the methods on these prototypes, so a test runner cannot stall a wait.
const { wait, yield: turn } = Object.getPrototypeOf(scheduler) as typeof scheduler;
const { now, timeOrigin } = performance;
const { setTimeout, clearTimeout } = timers;

export const milliseconds: () => number = now.bind(performance);

/** The same in every thread. */
export const sharedMilliseconds = (): number => timeOrigin + milliseconds();

/** Lets timers and I/O run. */
export const nextTurn = (): Promise<void> => turn.call(scheduler);

export const pause = (duration: number): Promise<void> => wait.call(scheduler, duration);

/** Runs `action` later, unless the process has ended or the returned function is called. */
export function inBackground(delay: number, action: () => void): () => void {
  const timer = setTimeout(action, delay).unref();
  return () => clearTimeout(timer);
}
