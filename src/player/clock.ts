/** The script's time, which can be held and moved, and everything that reads it. */
import { milliseconds } from '../platform/waiting';

/** A script that reads a held clock this often is spinning until some time comes, so time creeps on for it. */
const PATIENT_READS = 2 ** 21;
const CREEP_MILLISECONDS = 2 ** -10;

/** It starts held, at 0. */
export class Clock {
  private time = 0;
  /** The real time at which it was `time`, while it flows. */
  private since: number | null = null;
  private reads = 0;

  get isFlowing(): boolean {
    return this.since !== null;
  }

  /** In milliseconds. */
  now(): number {
    if (this.since !== null) return this.time + milliseconds() - this.since;
    if (++this.reads > PATIENT_READS) this.time += CREEP_MILLISECONDS;
    return this.time;
  }

  setFlowing(flows: boolean): void {
    this.time = this.now();
    this.since = flows ? milliseconds() : null;
    this.reads = 0;
  }

  /** For a held clock. It never goes back. */
  moveTo(time: number): void {
    this.time = Math.max(this.time, time);
    this.reads = 0;
  }
}

/** `epoch` is the date at the clock's 0. */
export function installClock(clock: Clock, epoch: number): void {
  const now = (): number => clock.now();
  Object.defineProperties(performance, {
    now: { value: now, writable: true, configurable: true },
    timeOrigin: { value: epoch, configurable: true },
  });

  const bigint = (): bigint => BigInt(Math.round(now() * 1e6));
  const hrtime = ([seconds, nanoseconds] = [0, 0]): [number, number] => {
    const elapsed = bigint() - BigInt(seconds) * 1_000_000_000n - BigInt(nanoseconds);
    return [Number(elapsed / 1_000_000_000n), Number(elapsed % 1_000_000_000n)];
  };
  process.hrtime = Object.assign(hrtime, { bigint });
  process.uptime = () => now() / 1000;

  Date.now = () => epoch + Math.floor(now());
  globalThis.Date = Date.prototype.constructor = new Proxy(Date, {
    construct: (Real, operands, Derived) => Reflect.construct(Real, operands.length ? operands : [Real.now()], Derived),
    apply: () => new Date().toString(),
  });
}
