import { milliseconds } from '../../../platform/waiting';
import { Control, Idling, Thread, THREAD_COUNT, threadRecord } from './protocol';

/** Waking a sleeping thread takes about as long as this, and most gaps between jobs are shorter. */
export const SPIN_MILLISECONDS = 0.2;

export const NO_THREAD = -1;

/**
 * The threads that have found nothing to do. Each waits on a word of its own, so only those that are needed wake. All
 * but `wakeCalled` and `wait` need the lock.
 */
export class IdleThreads {
  /** Waking is a call to the system, which is left until the lock is free. */
  private readonly toWake: number[] = [];

  constructor(
    private readonly words: Int32Array,
    private readonly control: number,
  ) {}

  get count(): number {
    return this.words[this.control + Control.IDLE_COUNT];
  }

  has(thread: number): boolean {
    return (this.words[this.control + Control.IDLE_SET + (thread >> 5)] & (1 << thread)) !== 0;
  }

  /** The first from this number on. */
  from(thread: number): number {
    for (; thread < THREAD_COUNT; thread = (thread | 31) + 1) {
      const bits = this.words[this.control + Control.IDLE_SET + (thread >> 5)] >>> thread;
      if (bits !== 0) return thread + 31 - Math.clz32(bits & -bits);
    }
    return NO_THREAD;
  }

  add(thread: number): void {
    this.toggle(thread, 1);
    this.words[this.idling(thread)] = Idling.SPINNING;
  }

  remove(thread: number): void {
    if (this.has(thread)) this.toggle(thread, -1);
  }

  /** Says whether it was asleep. */
  call(thread: number): boolean {
    this.toggle(thread, -1);
    const isAsleep = Atomics.exchange(this.words, this.idling(thread), Idling.CALLED) === Idling.ASLEEP;
    if (isAsleep) this.toWake.push(thread);
    return isAsleep;
  }

  wakeCalled(): void {
    while (this.toWake.length > 0) Atomics.notify(this.words, this.idling(this.toWake.pop()!));
  }

  /** Returns once the thread is called or the time is up, and says whether it slept. */
  wait(thread: number, timeout: number): boolean {
    const { words } = this;
    const idling = this.idling(thread);
    const spinEnd = milliseconds() + Math.min(timeout, SPIN_MILLISECONDS);
    do {
      for (let spin = 0; spin < 64; spin++) if (Atomics.load(words, idling) === Idling.CALLED) return false;
    } while (milliseconds() < spinEnd);
    if (timeout <= SPIN_MILLISECONDS) return false;
    Atomics.compareExchange(words, idling, Idling.SPINNING, Idling.ASLEEP);
    Atomics.wait(words, idling, Idling.ASLEEP, timeout - SPIN_MILLISECONDS);
    return true;
  }

  private idling(thread: number): number {
    return threadRecord(this.control, thread) + Thread.IDLING;
  }

  private toggle(thread: number, change: 1 | -1): void {
    this.words[this.control + Control.IDLE_SET + (thread >> 5)] ^= 1 << thread;
    this.words[this.control + Control.IDLE_COUNT] += change;
  }
}
