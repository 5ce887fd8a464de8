import { milliseconds } from '../../../platform/waiting';
import type { KernelFunction } from './kernel-table';
import {
  CLAIMED_JOBS,
  COMPLETED_TASKS,
  CONTROL_BYTES,
  Failure,
  FINISHED_JOBS,
  RUNNING,
  SIGNAL,
  SLEEPERS,
  SUBMITTED_TASKS,
  Task,
  taskPosition,
  type ThreadSetup,
} from './protocol';

/** Waking a sleeping thread takes about as long as this, and most gaps between jobs are shorter. */
const SPIN_MILLISECONDS = 0.2;

/** Takes jobs from the shared queue. The calling thread and every worker have one. */
export class JobRunner {
  readonly control: Int32Array;
  /** What the last failed job on this thread threw. */
  lastError: unknown;
  private lastWord: Int32Array | undefined;

  constructor(
    private readonly setup: ThreadSetup,
    private readonly kernelFor: (slot: number) => KernelFunction,
  ) {
    this.control = new Int32Array(setup.memory.buffer, setup.control, CONTROL_BYTES / 4);
  }

  /** Runs one job, if there is one that this thread may start. */
  runOne(): boolean {
    const { control } = this;
    const { thread, scratch } = this.setup;
    for (;;) {
      const job = Atomics.load(control, CLAIMED_JOBS);
      const number = Atomics.load(control, COMPLETED_TASKS);
      if (number === Atomics.load(control, SUBMITTED_TASKS)) return false;
      const task = taskPosition(number);
      if (((job - control[task + Task.END_JOB]) | 0) >= 0 || thread >= control[task + Task.THREADS]) return false;
      const gate = control[task + Task.GATE_JOB];
      if (((job - gate) | 0) >= 0 && ((Atomics.load(control, FINISHED_JOBS) - gate) | 0) < 0) return false;
      // The slot may have gone to another task while it was being read. Once a job is claimed, its task stays open.
      if (Atomics.load(control, COMPLETED_TASKS) !== number) continue;
      if (Atomics.compareExchange(control, CLAIMED_JOBS, job, job + 1) !== job) continue;

      control[RUNNING + 16 * thread] = 1;
      try {
        if (this.word(control[task + Task.STATUS])[0] === Failure.NONE) {
          const kernel = this.kernelFor(control[task + Task.KERNEL]);
          const done = kernel(control[task + Task.ARGUMENTS], (job - control[task + Task.FIRST_JOB]) | 0, scratch);
          if (done) this.dropUnclaimed(control[task + Task.END_JOB]);
        }
      } catch (error) {
        this.lastError = error;
        this.fail(
          Atomics.exchange(this.word(scratch), 0, 0) === Failure.OUT_OF_FUEL ? Failure.OUT_OF_FUEL : Failure.TRAP,
        );
      }
      this.finishJob(thread);
      return true;
    }
  }

  /** Ends the job that a dead worker left, so that other contexts go on. */
  recoverFrom(thread: number): void {
    if (this.control[RUNNING + 16 * thread] === 0) return;
    this.fail(Failure.WORKER_DIED);
    this.finishJob(thread);
  }

  get signal(): number {
    return Atomics.load(this.control, SIGNAL);
  }

  raiseSignal(wake: boolean): void {
    Atomics.add(this.control, SIGNAL, 1);
    if (wake) this.wakeSleepers();
  }

  wakeSleepers(): void {
    if (Atomics.load(this.control, SLEEPERS) > 0) Atomics.notify(this.control, SIGNAL);
  }

  /** Returns once the signal differs from `seen`, or the time is up. */
  awaitSignal(seen: number, timeout: number): void {
    const spinEnd = milliseconds() + Math.min(timeout, SPIN_MILLISECONDS);
    do {
      for (let spin = 0; spin < 64; spin++) if (this.signal !== seen) return;
    } while (milliseconds() < spinEnd);
    if (timeout <= SPIN_MILLISECONDS) return;
    Atomics.add(this.control, SLEEPERS, 1);
    Atomics.wait(this.control, SIGNAL, seen, timeout - SPIN_MILLISECONDS);
    Atomics.sub(this.control, SLEEPERS, 1);
  }

  /** For a kernel that says that the task's other jobs have nothing to do. Its own job keeps the task open meanwhile. */
  private dropUnclaimed(end: number): void {
    Atomics.add(this.control, FINISHED_JOBS, end - Atomics.exchange(this.control, CLAIMED_JOBS, end));
  }

  private finishJob(thread: number): void {
    const { control } = this;
    const task = taskPosition(control[COMPLETED_TASKS]);
    const gate = control[task + Task.GATE_JOB];
    const end = control[task + Task.END_JOB];
    control[RUNNING + 16 * thread] = 0;
    const finished = (Atomics.add(control, FINISHED_JOBS, 1) + 1) | 0;
    if (finished === end) Atomics.add(control, COMPLETED_TASKS, 1);
    // The calling thread decides for itself when its work is worth waking others for.
    if (finished === end || finished === gate) this.raiseSignal(this.setup.thread > 0);
  }

  private fail(failure: number): void {
    const status = this.control[taskPosition(this.control[COMPLETED_TASKS]) + Task.STATUS];
    Atomics.compareExchange(this.word(status), 0, Failure.NONE, failure);
  }

  private word(address: number): Int32Array {
    if (this.lastWord?.byteOffset !== address >>> 0) {
      // Another thread may have grown the memory; growing by nothing brings this thread's view of it up to date.
      if (address >>> 0 >= this.setup.memory.buffer.byteLength) this.setup.memory.grow(0);
      this.lastWord = new Int32Array(this.setup.memory.buffer, address >>> 0, 1);
    }
    return this.lastWord;
  }
}
