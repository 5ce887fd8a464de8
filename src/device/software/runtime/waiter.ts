import { milliseconds, nextTurn, pause } from '../../../platform/waiting';
import { startWorker } from '../../../platform/workers';
import { THREAD } from '../layout/scratch';
import type { Heap } from '../memory/heap';
import type { JobRunner } from '../schedule/job-runner';
import { Control, Failure, Help, Task, TICK_MILLISECONDS, type WatchdogSetup } from '../schedule/protocol';
import { SOURCE as WATCHDOG_SOURCE } from '../schedule/watchdog.thread.generated';
import type { MachineKernels } from './machine-kernels';
import type { Allowance, TaskQueue } from './queue';
import type { WorkerPool } from './worker-pool';

/** How long an asynchronous wait runs jobs at a stretch, when it must, and polls without a timer's delay. */
const SLICE_MILLISECONDS = 2;
/** Someone who polls once a frame, with no worker to do the work, gets this much of it done each time. */
const POLL_MILLISECONDS = 4;
const LONGEST_SLEEP_MILLISECONDS = 10;

/** One task, or that task and all before it. */
export type Awaited = 'task' | 'all';

const isOver = (queue: TaskQueue, serial: number, awaited: Awaited): boolean =>
  awaited === 'task' ? queue.hasEnded(serial) : queue.hasCompleted(serial);

/** The ways in which the calling thread waits. It runs jobs of the queue that it waits for, and never another's. */
export class Waiter {
  constructor(
    private readonly heap: Heap,
    private readonly runner: JobRunner,
    private readonly pool: WorkerPool,
    private readonly machine: MachineKernels,
    private readonly scratch: number,
  ) {}

  /** Blocks until the work has ended, or for about `patience`, and says which. It runs at least one job if it can. */
  wait(queue: TaskQueue, serial: number, awaited: Awaited, allowance: Allowance, patience = Infinity): boolean {
    if (isOver(queue, serial, awaited)) return true;
    if (serial >= queue.serial) queue.closeBatch();
    const { runner, pool, machine } = this;
    const { scheduler, turn } = runner;
    const { control, words } = scheduler;
    words[control + Control.AWAITED_QUEUE] = queue.record;
    words[control + Control.AWAITED_TASK] = Math.min(serial, queue.lastSerial);
    words[control + Control.AWAITS_ALL] = awaited === 'all' ? 1 : 0;
    const start = milliseconds();
    const deadline = allowance.deadline ?? start + allowance.timeout;
    if (deadline < Infinity) queue.timeout = allowance.timeout;
    let now = start;
    let notedAt = start;
    try {
      for (let hasSlept = false; ;) {
        if (now >= deadline) scheduler.fail(queue.record, Failure.TIMED_OUT);
        if (machine.hasHotKernels) {
          scheduler.leave(turn);
          machine.promoteHot();
          now = milliseconds();
        }
        turn.stopCountdown = deadline < Infinity ? Math.max(0, Math.ceil(deadline - now)) + TICK_MILLISECONDS : 0;
        const hasTurn = scheduler.nextTurn(turn, queue.record, hasSlept);
        if (!hasTurn && isOver(queue, serial, awaited)) return true;
        if (hasTurn) {
          if (deadline < Infinity) this.keepWatched();
          now = runner.runTurn(now);
          hasSlept = false;
        } else {
          const left = Math.min(start + patience - now, now < deadline ? deadline - now : Infinity);
          hasSlept = scheduler.idle.wait(turn.thread, Math.min(left, LONGEST_SLEEP_MILLISECONDS));
          now = milliseconds();
        }
        if (now - start >= patience) break;
        if (now - notedAt < SLICE_MILLISECONDS / 4) continue;
        pool.noteWork(now - notedAt, now);
        notedAt = now;
        if (!queue.hasCompleted(serial)) pool.grow(queue.ofOldestTask(Task.THREADS), queue.ofOldestTask(Task.JOBS));
      }
    } finally {
      scheduler.leave(turn);
      if (allowance.threads > 1) pool.noteWork(now - notedAt, now);
    }
    return isOver(queue, serial, awaited);
  }

  /** Says whether all the work up to a task has ended, and moves it on, if it can without being held up by it. */
  poll(queue: TaskQueue, serial: number, allowance: Allowance, patience: number): boolean {
    if (serial >= queue.serial) queue.closeBatch();
    if (queue.hasCompleted(serial)) {
      if (queue.awaiters === 0 && queue.completed < Infinity) queue.help = Help.NONE;
      return true;
    }
    if (!queue.isBounded && patience < Infinity && this.delegate(queue)) {
      return this.watch(queue, serial, allowance, patience);
    }
    const least = this.pool.serves(allowance.threads) ? 0 : POLL_MILLISECONDS;
    return this.wait(queue, serial, 'all', allowance, Math.max(patience, least));
  }

  /**
   * One job can take seconds, so this thread runs none if a worker can. Otherwise it runs them in short slices. It ends
   * early once `isWanted` says no, or throws.
   */
  async waitAsync(queue: TaskQueue, serial: number, allowance: Allowance, isWanted: () => boolean): Promise<void> {
    if (serial >= queue.serial) queue.closeBatch();
    const start = milliseconds();
    const limited = { ...allowance, deadline: start + allowance.timeout };
    queue.awaiters++;
    try {
      while (isWanted() && !queue.hasCompleted(serial)) {
        const now = milliseconds();
        if (now >= limited.deadline) this.timeOut(queue, allowance);
        const isDelegated = this.delegate(queue);
        await (isDelegated && now - start > SLICE_MILLISECONDS ? pause(1) : nextTurn());
        if (isDelegated) this.pool.noteWaiting();
        else if (isWanted()) this.wait(queue, serial, 'all', limited, SLICE_MILLISECONDS);
      }
    } finally {
      if (--queue.awaiters === 0 && queue.completed < Infinity) queue.help = Help.NONE;
    }
  }

  /** Blocks while the workers do the work, for `patience` at most. */
  private watch(queue: TaskQueue, serial: number, allowance: Allowance, patience: number): boolean {
    const start = milliseconds();
    const nap = new Int32Array(this.heap.u8.buffer, 0, 1);
    for (let now = start; !queue.hasCompleted(serial); now = milliseconds()) {
      if (now >= (allowance.deadline ?? start + allowance.timeout)) this.timeOut(queue, allowance);
      if (now - start >= patience) return false;
      if (!this.delegate(queue)) return this.wait(queue, serial, 'all', allowance, start + patience - now);
      Atomics.wait(nap, 0, 0, Math.min(start + patience - now, SLICE_MILLISECONDS / 10));
    }
    return true;
  }

  /** Has workers take up the queue, unless it can have none, or its jobs are short and all workers are held up. */
  private delegate(queue: TaskQueue): boolean {
    const { pool } = this;
    this.machine.promoteHot();
    const threads = queue.ofOldestTask(Task.THREADS);
    if (threads <= 1) return threads === 0;
    if (!pool.growForAbsence(threads, queue.ofOldestTask(Task.JOBS))) return false;
    const isStarved = !queue.isBeingRun && pool.isHeldUp(threads);
    if (isStarved && queue.isBounded) return false;
    if (isStarved) pool.relieve();
    queue.help = Math.max(queue.help, isStarved ? Help.RELIEF : Help.STAND_IN);
    this.runner.scheduler.offer(queue.record, true);
    return true;
  }

  private timeOut(queue: TaskQueue, { timeout }: Allowance): void {
    queue.timeout = timeout;
    this.runner.scheduler.fail(queue.record, Failure.TIMED_OUT);
  }

  /** Where no thread can be started, a timeout is noticed only between jobs. */
  private keepWatched(): void {
    const { control, words } = this.runner.scheduler;
    const watchedWord = control + Control.WATCHED;
    if (Atomics.compareExchange(words, watchedWord, 0, 1) !== 0) return;
    const setup: WatchdogSetup = {
      memory: this.heap.memory,
      stopWord: (this.scratch + THREAD.stop) >>> 2,
      watchedWord,
    };
    startWorker(WATCHDOG_SOURCE, setup, null, () => {});
  }
}
