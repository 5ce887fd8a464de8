import { milliseconds, nextTurn, pause, sharedMilliseconds } from '../../../platform/waiting';
import { startWorker } from '../../../platform/workers';
import { THREAD } from '../layout/scratch';
import type { Heap } from '../memory/heap';
import type { JobRunner } from '../schedule/job-runner';
import { Control, Failure, Help, Task } from '../schedule/protocol';
import { alarmAt, type WatchdogSetup } from '../schedule/stop-word';
import { SOURCE as WATCHDOG_SOURCE } from '../schedule/watchdog.thread.generated';
import type { MachineKernels } from './machine-kernels';
import type { TaskQueue } from './queue';
import type { WorkerPool } from './worker-pool';

/** How long an asynchronous wait runs jobs at a stretch, when it must, and polls without a timer's delay. */
const SLICE_MILLISECONDS = 2;
/** Someone who polls once a frame, with no worker to do the work, gets this much of it done each time. */
const POLL_MILLISECONDS = 4;
/** A program that has been away for longer between two polls was not waiting meanwhile. */
const LONGEST_POLL_GAP_MILLISECONDS = 100;
const LONGEST_SLEEP_MILLISECONDS = 10;

/** One task, or that task and all before it. */
export type Awaited = 'task' | 'all';

const isOver = (queue: TaskQueue, serial: number, awaited: Awaited): boolean =>
  awaited === 'task' ? queue.hasEnded(serial) : queue.hasCompleted(serial);

/** The ways in which the calling thread waits. It runs jobs of the queue that it waits for, and never another's. */
export class Waiter {
  /** The milliseconds that this thread has spent in `wait`. */
  private blocked = 0;

  constructor(
    private readonly heap: Heap,
    private readonly runner: JobRunner,
    private readonly pool: WorkerPool,
    private readonly machine: MachineKernels,
    private readonly scratch: number,
  ) {}

  /** Blocks until the work has ended, or for about `patience`, and says which. It runs at least one job if it can. */
  wait(queue: TaskQueue, serial: number, awaited: Awaited, patience = Infinity): boolean {
    if (isOver(queue, serial, awaited)) return true;
    if (serial >= queue.serial) queue.closeBatch();
    const { runner, pool, machine } = this;
    const { scheduler, turn } = runner;
    const { control, words } = scheduler;
    words[control + Control.AWAITED_QUEUE] = queue.record;
    words[control + Control.AWAITED_TASK] = Math.min(serial, queue.lastSerial);
    words[control + Control.AWAITS_ALL] = awaited === 'all' ? 1 : 0;
    const start = milliseconds();
    const deadline = queue.deadline ?? start + queue.timeout;
    turn.alarm = deadline < Infinity ? alarmAt(sharedMilliseconds() + Math.max(0, deadline - start)) : 0;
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
        if (queue.threads > 1) pool.noteWork(now - notedAt, now);
        notedAt = now;
        if (!queue.hasCompleted(serial)) pool.grow(queue.ofOldestTask(Task.THREADS), queue.ofOldestTask(Task.JOBS));
      }
    } finally {
      scheduler.leave(turn);
      if (queue.threads > 1) pool.noteWork(now - notedAt, now);
      this.blocked += now - start;
      queue.blocked += now - start;
    }
    return isOver(queue, serial, awaited);
  }

  /** Says whether all the work up to a task has ended, and moves it on, if it can without being held up by it. */
  poll(queue: TaskQueue, serial: number, patience: number): boolean {
    if (serial >= queue.serial) queue.closeBatch();
    if (queue.hasCompleted(serial)) {
      if (queue.awaiters === 0 && queue.completed < Infinity) queue.help = Help.NONE;
      return true;
    }
    if (queue.timeout < Infinity) this.countPoll(queue, serial);
    // A program that is willing to block gains more from this thread's help than it risks, unless a shader loops.
    const isRisky = patience === 0 ? !queue.isBounded : patience < Infinity && queue.loopsAt > queue.completed;
    if (isRisky && this.delegate(queue)) return this.watch(queue, serial, patience);
    const least = this.pool.serves(queue.threads) ? 0 : POLL_MILLISECONDS;
    return this.wait(queue, serial, 'all', Math.max(patience, least));
  }

  /**
   * One job can take seconds, so this thread runs none if a worker can. Otherwise it runs them in short slices. It ends
   * early once `isWanted` says no, or throws.
   */
  async waitAsync(queue: TaskQueue, serial: number, isWanted: () => boolean): Promise<void> {
    if (serial >= queue.serial) queue.closeBatch();
    const start = this.clockOf(queue);
    const timeLeft = (): number => start + queue.timeout - this.clockOf(queue);
    queue.awaiters++;
    try {
      while (isWanted() && !queue.hasCompleted(serial)) {
        if (timeLeft() <= 0) this.timeOut(queue);
        const isDelegated = this.delegate(queue);
        await (isDelegated && this.clockOf(queue) - start > SLICE_MILLISECONDS ? pause(1) : nextTurn());
        if (isDelegated) this.pool.noteWaiting();
        else if (isWanted()) queue.within(timeLeft(), () => this.wait(queue, serial, 'all', SLICE_MILLISECONDS));
      }
    } finally {
      if (--queue.awaiters === 0 && queue.completed < Infinity) queue.help = Help.NONE;
    }
  }

  /** Moves on a queue that nobody waits for. With no `patience`, this thread takes no job that may be long. */
  advance(queue: TaskQueue, patience: number): void {
    const { lastSerial } = queue;
    if (queue.isBounded) this.wait(queue, lastSerial, 'all', Math.max(patience, POLL_MILLISECONDS));
    else if (this.delegate(queue)) this.watch(queue, lastSerial, patience);
    else if (patience > 0) this.wait(queue, lastSerial, 'all', patience);
  }

  /** Time stands still for a queue while this thread is held by another's work. */
  private clockOf(queue: TaskQueue): number {
    return milliseconds() - this.blocked + queue.blocked;
  }

  /** Polls that follow closely on one another are one wait. */
  private countPoll(queue: TaskQueue, serial: number): void {
    const now = this.clockOf(queue);
    const { polling } = queue;
    if (!polling || queue.hasCompleted(polling.serial)) queue.polling = { serial, at: now, waited: 0 };
    else {
      polling.waited += Math.min(now - polling.at, LONGEST_POLL_GAP_MILLISECONDS);
      polling.at = now;
      if (polling.waited >= queue.timeout) this.timeOut(queue);
    }
  }

  /** Blocks while the workers do the work, for `patience` at most. */
  private watch(queue: TaskQueue, serial: number, patience: number): boolean {
    const start = milliseconds();
    const nap = new Int32Array(this.heap.u8.buffer, 0, 1);
    for (let now = start; !queue.hasCompleted(serial); now = milliseconds()) {
      if (now >= (queue.deadline ?? start + queue.timeout)) this.timeOut(queue);
      if (now - start >= patience) return false;
      if (!this.delegate(queue)) return this.wait(queue, serial, 'all', start + patience - now);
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
    // A thread that only polls goes on using its core, so nothing stands in for it.
    const isAway = queue.awaiters > 0;
    if (!pool.growForWait(threads, queue.ofOldestTask(Task.JOBS), isAway)) return false;
    const isStarved = !queue.isBeingRun && pool.isHeldUp(threads, isAway);
    if (isStarved && queue.isBounded) return false;
    if (isStarved) pool.relieve();
    queue.help = Math.max(queue.help, isStarved ? Help.RELIEF : isAway ? Help.STAND_IN : Help.NONE);
    this.runner.scheduler.offer(queue.record, true);
    return true;
  }

  private timeOut(queue: TaskQueue): void {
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
