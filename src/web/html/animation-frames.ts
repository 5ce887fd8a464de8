/** HTML, 8.11: animation frames, from a display, or else on the window's timers, which a test may have faked. */
import { display } from '../../platform/display';
import { invoke } from '../dom/events';
import type { Global } from '../webidl/members';

/** No display sets the pace, so time that a pause left unused goes to the next few frames, which start at once. */
const FRAMES_IN_HAND = 4;

export function animationFrames(window: Global, frameRate: () => number): Record<string, Function> {
  const realTimeout = window.setTimeout;
  const callbacks = new Map<number, FrameRequestCallback>();
  let lastNumber = 0;
  /** When the next frame may start. */
  let due = -Infinity;
  const period = (): number => Math.floor(1000 / frameRate());
  /** The timer of the next frame, and the functions of the clock that it is on. */
  let next: { set: unknown; clear: () => void } | null = null;

  function runFrame(): void {
    next = null;
    const time = window.performance.now();
    due = Math.min(Math.max(due, time - (FRAMES_IN_HAND - 1) * period()), time) + period();
    for (const number of Array.from(callbacks.keys())) {
      const callback = callbacks.get(number);
      if (callbacks.delete(number)) invoke(window, () => callback!(time));
    }
  }

  function schedule(): void {
    const shownOn = display();
    if (shownOn) return void (next ??= { set: shownOn, clear: shownOn.requestFrame(runFrame) });
    const { setTimeout, clearTimeout } = window;
    if (next?.set === setTimeout) return;
    next?.clear();
    // A fake clock gets whole periods.
    const delay = setTimeout === realTimeout ? due - window.performance.now() : period();
    const timer = setTimeout(runFrame, Math.min(Math.max(Math.round(delay), 0), period()));
    next = { set: setTimeout, clear: () => clearTimeout(timer) };
  }

  return {
    requestAnimationFrame(callback: FrameRequestCallback): number {
      if (typeof callback !== 'function') throw new TypeError('requestAnimationFrame needs a function.');
      callbacks.set(++lastNumber, callback);
      schedule();
      return lastNumber;
    },
    cancelAnimationFrame(number: number): void {
      if (!callbacks.delete(number) || callbacks.size > 0) return;
      next?.clear();
      next = null;
    },
  };
}

/** Cooperative Scheduling of Background Tasks: a thread with no display is idle whenever its timers run. */
export const idleCallbacks = (window: Global): Record<string, Function> => ({
  requestIdleCallback: (callback: IdleRequestCallback): number =>
    Number(
      window.setTimeout(() => {
        const end = window.performance.now() + 50;
        const timeRemaining = (): number => Math.max(0, end - window.performance.now());
        invoke(window, () => callback({ didTimeout: false, timeRemaining }));
      }),
    ),
  cancelIdleCallback: (number: number): void => window.clearTimeout(number),
});
