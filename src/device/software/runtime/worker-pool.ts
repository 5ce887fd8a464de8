import { addressRoom } from '../../../platform/machine';
import { milliseconds } from '../../../platform/waiting';
import { startWorker, wordsOfProcess, type WorkerHandle } from '../../../platform/workers';
import { OutOfMemory } from '../../resources';
import { SCRATCH_BYTES, THREAD } from '../layout/scratch';
import type { Heap } from '../memory/heap';
import { Control, STAND_IN, Thread, THREAD_COUNT, threadRecord } from '../schedule/protocol';
import type { Scheduler } from '../schedule/scheduler';
import { Turn } from '../schedule/turn';
import { WORKER_SOURCE } from '../worker-source.generated';
import type { KernelStore } from './kernel-store';
import type { KernelUpdate, WorkerSetup } from './protocol';
import { BUDGET_WORDS, ThreadBudget } from './thread-budget';

/** A worker takes tens of milliseconds to start, so a process that draws less than this starts none. */
export const FIRST_WORKER_MILLISECONDS = 8;
const FURTHER_WORKER_MILLISECONDS = 16;
/** Work counts for about this long, so that many small pictures over a day do not add up to a large one. */
const WORK_MEMORY_MILLISECONDS = 1000;
const LONGEST_POLL_MILLISECONDS = 2;
/** A worker that has been in one turn for this long may be there for minutes. */
const STUCK_MILLISECONDS = 10;
/** For a thread's stack, code, heap and malloc arena. Node aborts if it cannot reserve them. */
const WORKER_ADDRESS_BYTES = 384 * 2 ** 20;

/** Made as the module loads, since only the threads that are started afterwards inherit it. */
const budget = new ThreadBudget(wordsOfProcess('anygl thread budget', BUDGET_WORDS));

/** Gives the address of its scratch. */
export function prepareThread(heap: Heap, control: number, thread: number): number {
  const scratch = heap.allocate(SCRATCH_BYTES);
  heap.fill(scratch, 0, THREAD.BYTES);
  heap.i32[control + Control.HEAP_WORDS] = heap.i32.length;
  heap.i32[threadRecord(control, thread) + Thread.STOP_WORD] = (scratch + THREAD.stop) >>> 2;
  return scratch;
}

interface Member {
  readonly handle: WorkerHandle<KernelUpdate[]>;
  readonly setup: WorkerSetup;
  /** How many turns it had begun at the last look, and when that number was first seen. */
  turns: number;
  turnSeenAt: number;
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
    private readonly scheduler: Scheduler,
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

  /**
   * Starts workers in proportion to recent work and to `expected` milliseconds more, for a task of `jobs` jobs.
   * It gives how many more that would call for.
   */
  grow(threads: number, jobs: number, expected = 0): number {
    const earned =
      1 + (this.workAt(milliseconds()) + expected - FIRST_WORKER_MILLISECONDS) / FURTHER_WORKER_MILLISECONDS;
    let wanted = Math.min(earned, jobs);
    for (let thread = 1; thread < threads && wanted >= 1; thread++) {
      if (!this.isServing(thread) && !this.failed.has(thread)) {
        const lease = budget.take(threads);
        if (lease === null) break;
        this.start(thread, lease);
      }
      if (this.isServing(thread)) wanted--;
    }
    return wanted;
  }

  /** For while the calling thread runs no jobs. It says whether there is a worker to run them. */
  growForWait(threads: number, jobs: number, withStandIn: boolean): boolean {
    const wantsMore = this.grow(threads, jobs, FIRST_WORKER_MILLISECONDS) >= 1;
    if (wantsMore && withStandIn) this.startUnleased(STAND_IN);
    return (withStandIn && this.isServing(STAND_IN)) || this.serves(threads);
  }

  /** Whether long jobs hold all the workers that a task for this many threads could have, relief apart. */
  isHeldUp(threads: number, withStandIn: boolean): boolean {
    return !this.freeThreads().some((thread) => thread < threads || (withStandIn && thread === STAND_IN));
  }

  /** Sees to it that a relief worker is free. A job cannot be set aside, but the system shares the cores among threads. */
  relieve(): void {
    if (this.freeThreads().some((thread) => thread >= STAND_IN)) return;
    for (let thread = STAND_IN; thread < THREAD_COUNT; thread++) if (this.startUnleased(thread)) return;
  }

  /** Must come before a task that calls a new kernel. */
  sendKernels(): void {
    const updates = this.workers.size > 0 ? this.kernels.takeUpdates() : null;
    if (!updates) return;
    for (const { handle } of this.workers.values()) handle.send(updates);
    Atomics.add(this.heap.i32, this.scheduler.control + Control.KERNEL_EPOCH, 1);
  }

  private workAt(now: number): number {
    return this.recentWork * Math.exp((this.workedAt - now) / WORK_MEMORY_MILLISECONDS);
  }

  private wordOf(thread: number, field: number): number {
    return threadRecord(this.scheduler.control, thread) + field;
  }

  private isServing(thread: number): boolean {
    return Atomics.load(this.heap.i32, this.wordOf(thread, Thread.SERVING)) !== 0;
  }

  private freeThreads(): number[] {
    const now = milliseconds();
    return [...this.workers].flatMap(([thread, member]) =>
      this.isServing(thread) && !this.isStuck(member, now) ? [thread] : [],
    );
  }

  private isStuck(member: Member, now: number): boolean {
    const { i32 } = this.heap;
    const { thread } = member.setup;
    const turns = i32[this.wordOf(thread, Thread.TURNS)];
    if (turns !== member.turns) Object.assign(member, { turns, turnSeenAt: now });
    return i32[this.wordOf(thread, Thread.QUEUE)] !== 0 && now - member.turnSeenAt > STUCK_MILLISECONDS;
  }

  /** False if that thread runs already, or has failed before. */
  private startUnleased(thread: number): boolean {
    if (this.isServing(thread) || this.failed.has(thread)) return false;
    this.start(thread, null);
    return true;
  }

  private start(thread: number, lease: number | null): void {
    this.forget(thread);
    // Those that are still starting have yet to reserve theirs, and the program needs room too.
    const fits = addressRoom() > WORKER_ADDRESS_BYTES * (this.workers.size + 2);
    if (!fits || !this.launch(thread, lease)) this.fail(thread, lease);
  }

  private launch(thread: number, lease: number | null): boolean {
    const { heap } = this;
    const { control } = this.scheduler;
    let scratch: number;
    try {
      scratch = prepareThread(heap, control, thread);
    } catch (error) {
      if (error instanceof OutOfMemory) return false;
      throw error;
    }
    const machine = this.kernels.machine.state;
    const setup: WorkerSetup = { memory: heap.memory, control, scratch, thread, budget: budget.words, lease, machine };
    Atomics.store(heap.i32, this.wordOf(thread, Thread.SERVING), 1);
    const handle = startWorker<KernelUpdate[]>(WORKER_SOURCE, setup, this.kernels.all(), () => this.noteExit(setup));
    if (!handle) {
      heap.free(scratch);
      return false;
    }
    if (this.workers.size === 0) this.kernels.takeUpdates();
    this.workers.set(thread, { handle, setup, turns: -1, turnSeenAt: 0 });
    return true;
  }

  private noteExit(setup: WorkerSetup): void {
    const { thread, lease } = setup;
    if (this.workers.get(thread)?.setup !== setup) return;
    if (this.isServing(thread)) {
      this.fail(thread, lease);
      this.scheduler.recover(new Turn(thread));
    }
    this.forget(thread);
  }

  private fail(thread: number, lease: number | null): void {
    Atomics.store(this.heap.i32, this.wordOf(thread, Thread.SERVING), 0);
    this.failed.add(thread);
    if (lease !== null) budget.giveBack(lease);
  }

  /** For a worker that has left, though it may not have exited yet. */
  private forget(thread: number): void {
    const member = this.workers.get(thread);
    if (!member) return;
    this.workers.delete(thread);
    this.heap.free(member.setup.scratch);
  }
}
