import { addressRoom } from '../../../platform/machine';
import { milliseconds } from '../../../platform/waiting';
import { startWorker, wordsOfProcess, type WorkerHandle } from '../../../platform/workers';
import { OutOfMemory } from '../../resources';
import { SCRATCH_BYTES, THREAD } from '../layout/scratch';
import type { Heap } from '../memory/heap';
import { WORKER_SOURCE } from '../worker-source.generated';
import type { JobRunner } from './job-runner';
import type { KernelStore } from './kernel-store';
import { KERNEL_EPOCH, type KernelUpdate, SERVING, type WorkerSetup } from './protocol';
import { BUDGET_WORDS, ThreadBudget } from './thread-budget';

/** A worker takes tens of milliseconds to start, so a process that draws less than this starts none. */
export const FIRST_WORKER_MILLISECONDS = 8;
const FURTHER_WORKER_MILLISECONDS = 16;
/** Work counts for about this long, so that many small pictures over a day do not add up to a large one. */
const WORK_MEMORY_MILLISECONDS = 1000;
const LONGEST_POLL_MILLISECONDS = 2;
/** For a thread's stack, code, heap and malloc arena. Node aborts if it cannot reserve them. */
const WORKER_ADDRESS_BYTES = 384 * 2 ** 20;

/** Made as the module loads, since only the threads that are started afterwards inherit it. */
const budget = new ThreadBudget(wordsOfProcess('anygl thread budget', BUDGET_WORDS));

export function allocateScratch(heap: Heap, thread: number): number {
  const scratch = heap.allocate(SCRATCH_BYTES);
  heap.fill(scratch, 0, THREAD.BYTES);
  heap.i32[(scratch + THREAD.number) >>> 2] = thread;
  return scratch;
}

interface Member {
  readonly handle: WorkerHandle<KernelUpdate[]>;
  readonly setup: WorkerSetup;
}

/**
 * The worker threads. They start as work calls for them, and leave by themselves when idle. Nothing waits for one to
 * start, and one that cannot start or dies is done without.
 */
export class WorkerPool {
  private readonly workers = new Map<number, Member>();
  private readonly failed = new Set<number>();
  private recentWork = 0;
  private workedAt = 0;

  constructor(
    private readonly heap: Heap,
    private readonly kernels: KernelStore,
    private readonly runner: JobRunner,
  ) {}

  /** Whether a task for this many threads has a worker, which may still be starting. */
  serves(threads: number): boolean {
    for (let thread = 1; thread < threads; thread++) if (this.isServing(thread)) return true;
    return false;
  }

  /** Notes how long the calling thread has just worked or waited. */
  noteWork(duration: number, now: number): void {
    this.recentWork = this.workAt(now) + duration;
    this.workedAt = now;
  }

  /** For each poll of an asynchronous wait. Several waits may be polling, and their time counts once. */
  noteWaiting(): void {
    const now = milliseconds();
    this.noteWork(Math.min(now - this.workedAt, LONGEST_POLL_MILLISECONDS), now);
  }

  /** Starts workers in proportion to recent work and to `expected` milliseconds more, for a task of `jobs` jobs. */
  grow(threads: number, jobs: number, expected = 0): void {
    const earned =
      1 + (this.workAt(milliseconds()) + expected - FIRST_WORKER_MILLISECONDS) / FURTHER_WORKER_MILLISECONDS;
    for (let thread = 1, wanted = Math.min(earned, jobs); thread < threads && wanted >= 1; thread++) {
      if (!this.isServing(thread) && !this.failed.has(thread) && !this.start(thread, threads)) return;
      if (this.isServing(thread)) wanted--;
    }
  }

  /** Must come before a task that calls a new kernel. */
  sendKernels(): void {
    const updates = this.workers.size > 0 ? this.kernels.takeUpdates() : null;
    if (!updates) return;
    for (const { handle } of this.workers.values()) handle.send(updates);
    Atomics.add(this.runner.control, KERNEL_EPOCH, 1);
  }

  private workAt(now: number): number {
    return this.recentWork * Math.exp((this.workedAt - now) / WORK_MEMORY_MILLISECONDS);
  }

  private isServing(thread: number): boolean {
    return Atomics.load(this.runner.control, SERVING + 16 * thread) !== 0;
  }

  /** False if the process's budget is spent. */
  private start(thread: number, threads: number): boolean {
    const lease = budget.take(threads);
    if (lease === null) return false;
    this.forget(thread);
    // Those that are still starting have yet to reserve theirs, and the program needs room too.
    const fits = addressRoom() > WORKER_ADDRESS_BYTES * (this.workers.size + 2);
    if (!fits || !this.launch(thread, lease)) this.fail(thread, lease);
    return true;
  }

  private launch(thread: number, lease: number): boolean {
    const { heap, runner } = this;
    let scratch: number;
    try {
      scratch = allocateScratch(heap, thread);
    } catch (error) {
      if (error instanceof OutOfMemory) return false;
      throw error;
    }
    const control = runner.control.byteOffset;
    const machine = this.kernels.machine.state;
    const setup: WorkerSetup = { memory: heap.memory, control, scratch, thread, budget: budget.words, lease, machine };
    Atomics.store(runner.control, SERVING + 16 * thread, 1);
    const handle = startWorker<KernelUpdate[]>(WORKER_SOURCE, setup, this.kernels.all(), () => this.noteExit(setup));
    if (!handle) {
      heap.free(scratch);
      return false;
    }
    if (this.workers.size === 0) this.kernels.takeUpdates();
    this.workers.set(thread, { handle, setup });
    return true;
  }

  /** Ends the machine code that the workers are running, and with it their jobs' contexts. */
  interrupt(): void {
    for (const { setup } of this.workers.values())
      Atomics.store(this.heap.i32, (setup.scratch + THREAD.leaving) >>> 2, 1);
  }

  private noteExit(setup: WorkerSetup): void {
    const { thread, lease } = setup;
    if (this.workers.get(thread)?.setup !== setup) return;
    if (this.isServing(thread)) {
      this.fail(thread, lease);
      this.runner.recoverFrom(thread);
    }
    this.forget(thread);
  }

  private fail(thread: number, lease: number): void {
    Atomics.store(this.runner.control, SERVING + 16 * thread, 0);
    this.failed.add(thread);
    budget.giveBack(lease);
  }

  /** For a worker that has left, though it may not have exited yet. */
  private forget(thread: number): void {
    const member = this.workers.get(thread);
    if (!member) return;
    this.workers.delete(thread);
    this.heap.free(member.setup.scratch);
  }
}
