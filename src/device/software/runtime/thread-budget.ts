/**
 * Each of Node's threads that draws has a pool, and all the pools share one budget of workers: a table of leases. A
 * lease is the time when it was last renewed, so that of a worker which was ended along with its thread runs out.
 */
import { MOST_THREADS } from '../../../limits';
import { sharedMilliseconds } from '../../../platform/waiting';

const LEASE_SECONDS = 10;
const FREE = 0;
/** Holds the time when a pool was last refused a lease. */
const REFUSED_AT = 0;

export const BUDGET_WORDS = MOST_THREADS;

const seconds = (): number => (sharedMilliseconds() / 1000) | 0;
const isWithin = (time: number, limit: number): boolean => time !== FREE && ((seconds() - time) | 0) <= limit;

export class ThreadBudget {
  constructor(readonly words: Int32Array) {}

  /** One of the `threads - 1` leases that such a context may use, or null if all are held. */
  take(threads: number): number | null {
    for (let lease = 1; lease < threads; lease++) {
      const time = Atomics.load(this.words, lease);
      if (!isWithin(time, LEASE_SECONDS) && Atomics.compareExchange(this.words, lease, time, seconds()) === time) {
        return lease;
      }
    }
    Atomics.store(this.words, REFUSED_AT, seconds());
    return null;
  }

  renew(lease: number): void {
    Atomics.store(this.words, lease, seconds());
  }

  giveBack(lease: number): void {
    Atomics.store(this.words, lease, FREE);
  }

  /** Whether a pool is waiting for a lease. */
  get isWanted(): boolean {
    return isWithin(Atomics.load(this.words, REFUSED_AT), 1);
  }
}
