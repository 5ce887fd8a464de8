import { milliseconds, nextTurn, pause } from '../../../platform/waiting';
import type { Heap } from '../memory/heap';
import { JobRunner } from './job-runner';
import type { Kernel, KernelStore } from './kernel-store';
import {
  COMPLETED_TASKS,
  CONTROL_BYTES,
  MEMORY_PAGES,
  SUBMITTED_TASKS,
  Task,
  TASK_SLOTS,
  taskPosition,
} from './protocol';
import { allocateScratch, FIRST_WORKER_MILLISECONDS, WorkerPool } from './worker-pool';

const WAKE_WORKERS_AFTER_MILLISECONDS = 0.04;
/** How long an asynchronous wait runs jobs at a stretch, when it must, and polls without a timer's delay. */
const SLICE_MILLISECONDS = 2;
const LONGEST_SLEEP_MILLISECONDS = 100;

export interface TaskRequest {
  kernel: Kernel;
  args: number;
  /** Jobs from this one on start only when the earlier ones have finished. */
  gate: number;
  jobs: number;
  nanoseconds: number;
  status: number;
  threads: number;
}

/** Draws that are still being gathered into the next task. */
export interface OpenBatch {
  submit(): void;
}

/** Runs tasks in order, each one's jobs in parallel. Tasks have serial numbers, from 1. */
export class Queue {
  /** The serial of the task that is being recorded. */
  serial = 1;
  /** The last task known to have ended. */
  completed = 0;
  openBatch: OpenBatch | null = null;
  readonly scratch: number;
  readonly runner: JobRunner;
  readonly pool: WorkerPool;
  private jobCount = 0;

  constructor(
    private readonly heap: Heap,
    private readonly kernels: KernelStore,
  ) {
    const control = heap.allocate(CONTROL_BYTES);
    heap.u8.fill(0, control, control + CONTROL_BYTES);
    this.scratch = allocateScratch(heap, 0);
    const setup = { memory: heap.memory, control, scratch: this.scratch, thread: 0 };
    this.runner = new JobRunner(setup, (slot) => kernels.table.get(slot));
    this.pool = new WorkerPool(heap, kernels, this.runner);
  }

  hasEnded(serial: number): boolean {
    if (serial > this.completed) {
      this.completed += (Atomics.load(this.runner.control, COMPLETED_TASKS) - this.completed) | 0;
    }
    // A call that ran out of memory may have marked storage for a task that it never recorded.
    return this.completed >= (this.openBatch ? serial : Math.min(serial, this.serial - 1));
  }

  closeBatch(): void {
    const batch = this.openBatch;
    this.openBatch = null;
    batch?.submit();
  }

  submit({ kernel, args, gate, jobs, nanoseconds, status, threads }: TaskRequest): void {
    this.waitFor(this.serial - TASK_SLOTS, Infinity);
    const { control } = this.runner;
    const task = taskPosition(this.serial - 1);
    control[task + Task.KERNEL] = kernel.slot;
    control[task + Task.ARGUMENTS] = args;
    control[task + Task.FIRST_JOB] = this.jobCount;
    control[task + Task.GATE_JOB] = this.jobCount + gate;
    control[task + Task.END_JOB] = this.jobCount = (this.jobCount + jobs) | 0;
    control[task + Task.STATUS] = status;
    control[task + Task.THREADS] = threads;
    control[MEMORY_PAGES] = this.heap.u8.length / 65536;

    const estimate = nanoseconds / 1e6;
    if (estimate > FIRST_WORKER_MILLISECONDS) this.pool.grow(threads, jobs, estimate);
    if (threads > 1) this.pool.sendKernels();
    Atomics.store(control, SUBMITTED_TASKS, this.serial++);
    this.runner.raiseSignal(threads > 1 && estimate > WAKE_WORKERS_AFTER_MILLISECONDS);
  }

  /** Gives all that has been recorded to the workers. */
  hurry(threads: number): void {
    this.pool.grow(threads, 1, FIRST_WORKER_MILLISECONDS);
    this.closeBatch();
    this.runner.wakeSleepers();
  }

  /** Runs jobs on this thread too until the task has ended, or the time is up. It runs at least one if it can. */
  waitFor(serial: number, timeout: number): boolean {
    if (this.hasEnded(serial)) return true;
    if (serial >= this.serial) this.closeBatch();
    const start = milliseconds();
    for (let before = start; ;) {
      const seen = this.runner.signal;
      if (this.hasEnded(serial)) return true;
      this.kernels.machine.promoteHot();
      const threads = this.currentThreads();
      const jobs = this.currentJobs();
      const ran = this.runner.runOne();
      const now = milliseconds();
      if (threads > 1) this.pool.noteWork(now - before, now);
      if (ran && threads > 1) this.recruit(threads, jobs, now - start);
      before = now;
      const left = start + timeout - now;
      if (left <= 0) return this.hasEnded(serial);
      if (!ran) this.runner.awaitSignal(seen, Math.min(left, LONGEST_SLEEP_MILLISECONDS));
    }
  }

  /** One job can take seconds, so this thread runs none if a worker can. Otherwise it runs them in short slices. */
  async waitAsync(serial: number): Promise<void> {
    if (serial >= this.serial) this.closeBatch();
    const start = milliseconds();
    while (!this.hasEnded(serial)) {
      this.kernels.machine.promoteHot();
      const threads = this.currentThreads();
      this.pool.grow(threads, this.currentJobs(), FIRST_WORKER_MILLISECONDS);
      const delegated = this.pool.serves(threads);
      if (delegated) this.runner.wakeSleepers();
      await (delegated && milliseconds() - start > SLICE_MILLISECONDS ? pause(1) : nextTurn());
      if (delegated) this.pool.noteWaiting();
      else this.waitFor(Math.min(serial, this.completed + 1), SLICE_MILLISECONDS);
    }
  }

  private currentThreads(): number {
    return this.runner.control[taskPosition(this.completed) + Task.THREADS];
  }

  private currentJobs(): number {
    const { control } = this.runner;
    const task = taskPosition(this.completed);
    return (control[task + Task.END_JOB] - control[task + Task.FIRST_JOB]) | 0;
  }

  private recruit(threads: number, jobs: number, waited: number): void {
    this.pool.grow(threads, jobs);
    if (waited > WAKE_WORKERS_AFTER_MILLISECONDS) this.runner.wakeSleepers();
  }
}
