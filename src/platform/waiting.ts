import { performance } from 'node:perf_hooks';
import { clearTimeout, setImmediate, setTimeout } from 'node:timers';

// Node's own timers are imported, so that a test runner's fake ones cannot stall a wait.

export const milliseconds = (): number => performance.now();

/** Lets timers and I/O run. */
export const nextTurn = (): Promise<void> => new Promise((resolve) => setImmediate(resolve));

export const pause = (duration: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, duration));

/** Runs `action` later, unless the process has ended or the returned function is called. */
export function inBackground(delay: number, action: () => void): () => void {
  const timer = setTimeout(action, delay).unref();
  return () => clearTimeout(timer);
}
