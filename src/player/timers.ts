/** Node's timers, on the script's clock. None of them keeps the real event loop alive. */
import { syncBuiltinESMExports } from 'node:module';
import timers from 'node:timers';
import promises from 'node:timers/promises';
import { promisify } from 'node:util';
import type { Clock } from './clock';

const { setImmediate, clearTimeout: clearRealTimeout } = timers;
const LONGEST_DELAY = 2 ** 31 - 1;
/** Sums of a delay such as 1000 / 60 stray from its multiples, and must not miss their frame by that. */
const ROUNDING = 1e-6;

/** Has the members of Node's `Timeout`. */
class Timeout {
  due = 0;
  isCleared = false;
  private isReferenced = true;

  constructor(
    private readonly queue: TimerQueue,
    readonly number: number,
    readonly action: () => void,
    readonly delay: number,
    readonly repeats: boolean,
  ) {}

  ref(): this {
    this.isReferenced = true;
    return this;
  }

  unref(): this {
    this.isReferenced = false;
    return this;
  }

  hasRef(): boolean {
    return this.isReferenced;
  }

  refresh(): this {
    if (!this.isCleared) this.queue.schedule(this);
    return this;
  }

  close(): this {
    this.isCleared = true;
    this.queue.remove(this);
    return this;
  }

  [Symbol.toPrimitive](): number {
    return this.number;
  }

  [Symbol.dispose](): void {
    this.close();
  }
}

export class TimerQueue {
  /** Called when the first timer may have become an earlier one. */
  onEarlier = (): void => {};
  /** The soonest first, and those that are due together in the order that they were set. */
  private readonly waiting: Timeout[] = [];
  private readonly byNumber = new Map<number, Timeout>();
  private lastNumber = 0;

  constructor(private readonly clock: Clock) {}

  get nextDue(): number {
    return this.waiting[0]?.due ?? Infinity;
  }

  /** Whether Node would stay alive for one of them. */
  get hasWork(): boolean {
    return this.waiting.some((timer) => timer.hasRef());
  }

  set(action: () => void, delay: unknown, repeats: boolean): Timeout {
    const wait = Number(delay) >= 1 && Number(delay) <= LONGEST_DELAY ? Number(delay) : 1;
    return new Timeout(this, ++this.lastNumber, action, wait, repeats).refresh();
  }

  clear(timer: unknown): void {
    if (timer instanceof Timeout) timer.close();
    else if (typeof timer === 'object') clearRealTimeout(timer as NodeJS.Timeout);
    else this.byNumber.get(Number(timer))?.close();
  }

  schedule(timer: Timeout): void {
    this.remove(timer);
    timer.due = this.clock.now() + timer.delay;
    const place = this.waiting.findLastIndex(({ due }) => due <= timer.due) + 1;
    this.waiting.splice(place, 0, timer);
    this.byNumber.set(timer.number, timer);
    if (place === 0) this.onEarlier();
  }

  remove(timer: Timeout): void {
    if (this.byNumber.delete(timer.number)) this.waiting.splice(this.waiting.indexOf(timer), 1);
  }

  /** Runs those that are due by `time`, each followed by `settle`. A held clock is moved to each, and then to `time`. */
  async runUntil(time: number, settle?: () => Promise<void>): Promise<void> {
    const reach = (moment: number): void => void (this.clock.isFlowing || this.clock.moveTo(moment));
    const isDue = (): boolean => this.nextDue <= time + ROUNDING;
    while (isDue()) {
      // In a callback of Node's own, an exception is uncaught as a real timer's is.
      await new Promise<void>((resolve) =>
        setImmediate(() => {
          resolve();
          if (!isDue()) return;
          const [timer] = this.waiting;
          reach(timer.due);
          if (timer.repeats) this.schedule(timer);
          else this.remove(timer);
          timer.action();
        }),
      );
      await settle?.();
    }
    reach(time);
  }
}

type Sleep = typeof promises.setTimeout;

const sleeperOn =
  (queue: TimerQueue): Sleep =>
  (delay, value, { signal, ref = true } = {}) =>
    new Promise((resolve, reject) => {
      const abort = (): void => {
        timer.close();
        // Node's own function makes the error that is expected, and for such a signal it makes it at once.
        realSleep(0, undefined, { signal }).catch(reject);
      };
      const wake = (): void => {
        signal?.removeEventListener('abort', abort);
        resolve(value!);
      };
      const timer = queue.set(wake, delay, false);
      if (!ref) timer.unref();
      if (signal?.aborted) abort();
      else signal?.addEventListener('abort', abort, { once: true });
    });

const realSleep = promises.setTimeout;

export function installTimers(queue: TimerQueue): void {
  const setter =
    (repeats: boolean) =>
    (callback: unknown, delay?: unknown, ...operands: unknown[]): Timeout => {
      if (typeof callback !== 'function') throw new TypeError(`A timer needs a function, not ${typeof callback}.`);
      const timer = queue.set(() => callback.apply(timer, operands), delay, repeats);
      return timer;
    };
  const clear = (timer: unknown): void => queue.clear(timer);
  const sleep = sleeperOn(queue);
  const functions = {
    setTimeout: Object.assign(setter(false), { [promisify.custom]: sleep }),
    setInterval: setter(true),
    clearTimeout: clear,
    clearInterval: clear,
  };
  Object.assign(globalThis, functions);
  Object.assign(timers, functions);
  Object.assign(promises, {
    setTimeout: sleep,
    async *setInterval(...operands: Parameters<Sleep>) {
      for (;;) yield await sleep(...operands);
    },
  });
  // The method on its prototype stays, for anygl's own waits.
  promises.scheduler.wait = (delay, options) => sleep(delay, undefined, options);
  syncBuiltinESMExports();
}
