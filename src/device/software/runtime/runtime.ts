import { addressRoom, machineMemory } from '../../../platform/machine';
import { oncePerThread, setExitAction } from '../../../platform/realm';
import { inBackground, milliseconds } from '../../../platform/waiting';
import { ArenaPool } from '../memory/arenas';
import { BlockPool } from '../memory/blocks';
import { Heap } from '../memory/heap';
import { JobRunner } from '../schedule/job-runner';
import { CALLER, Control, Failure } from '../schedule/protocol';
import type { TaskRequest } from '../schedule/tasks';
import { KernelStore } from './kernel-store';
import { MachineKernels } from './machine-kernels';
import type { TaskQueue } from './queue';
import { Waiter } from './waiter';
import { FIRST_WORKER_MILLISECONDS, prepareThread, WorkerPool } from './worker-pool';

/** A test suite makes one context after another, and each should find the kernels still there. */
const LINGER_MILLISECONDS = 5000;

const WAKE_WORKERS_AFTER_MILLISECONDS = 0.04;
/** One worker runs tasks that are too short to share, once so many have piled up, while the caller records more. */
const BACKLOG_TASKS = 4;
/** Work runs when somebody waits for it. Once the queues that nobody waits for hold this much, it runs anyway. */
const MOST_HELD_BYTES = 256 * 2 ** 20;
/** How long a call that has run out of memory waits for other share groups' work, which may never end. */
const RECLAIM_MILLISECONDS = 1000;

const EXIT_MILLISECONDS = 5000;

const BALLAST_BYTES = 32 * 2 ** 20;
/** A context that ends may leave this much for the next one, which then need not wait for the system's fresh pages. */
const MOST_SPARE_BYTES = 768 * 2 ** 20;

/** An idle runtime is left to the collector, which may take its time, so it is used again while it is there. */
const ofThread = oncePerThread('runtime', () => ({
  inUse: null as Runtime | null,
  idle: null as WeakRef<Runtime> | null,
}));

/**
 * The memory, the kernels and the threads that all of this thread's contexts use. It may have been made by the code of
 * another module registry, so whatever lasts as long as it does belongs here, and not in a module's variables.
 */
export class Runtime {
  readonly heap = new Heap();
  readonly blocks = new BlockPool(this.heap);
  readonly kernels = new KernelStore(
    this.heap,
    new MachineKernels(this.heap, () => Runtime.closeAtExit(new WeakRef(this))),
  );
  readonly arenas = new ArenaPool(this.heap);
  private readonly control = this.heap.allocateZeroed(4 * Control.WORDS) >>> 2;
  /** The calling thread's. */
  readonly scratch = prepareThread(this.heap, this.control, CALLER);
  readonly runner = new JobRunner(
    { memory: this.heap.memory, control: this.control, scratch: this.scratch, thread: CALLER },
    (slot) => this.kernels.table.get(slot),
  );
  readonly pool = new WorkerPool(this.heap, this.kernels, this.runner.scheduler);
  readonly waiter = new Waiter(this.heap, this.runner, this.pool, this.kernels.machine, this.scratch);
  /** Raised whenever a buffer's address or size changes. */
  relocations = 0;
  /** Those that may have work. */
  private readonly listed = new Set<TaskQueue>();
  /** The one that was recorded for last, and the only one that may have an open batch. */
  private recording: TaskQueue | null = null;
  private readonly ballast: ArrayBuffer[] = [];
  private readonly mostSpareBytes = Math.min(MOST_SPARE_BYTES, machineMemory() / 4);
  private cancelShutdown: (() => void) | null = null;

  static ofThisThread(): Runtime {
    return (ofThread.inUse ??= ofThread.idle?.deref() ?? new Runtime());
  }

  /** An idle runtime must be left to the collector. */
  private static closeAtExit(runtime: WeakRef<Runtime>): void {
    setExitAction((isLast) => runtime.deref()?.closeMachineCode(isLast));
  }

  acquire(): this {
    this.heap.users++;
    this.cancelShutdown?.();
    this.weighOnCollector();
    return this;
  }

  release(): void {
    this.heap.limitSpare(this.mostSpareBytes);
    if (--this.heap.users > 0) return;
    this.cancelShutdown = inBackground(LINGER_MILLISECONDS, () => this.rest());
  }

  /** Must come before a queue's task is recorded. */
  recordFor(queue: TaskQueue): void {
    if (queue === this.recording) return;
    this.recording?.closeBatch();
    this.recording = queue;
    if (this.tidy() > MOST_HELD_BYTES) this.advanceOthers(queue, 0);
    if (this.listed.has(queue)) return;
    this.listed.add(queue);
    this.publishHeapSize();
    this.runner.scheduler.list(queue.record);
  }

  /** No worker is called for a task that `isAwaited` at once. */
  submit(queue: TaskQueue, request: TaskRequest, nanoseconds: number, isAwaited: boolean): void {
    const { threads, jobs, gate } = request;
    const estimate = nanoseconds / 1e6;
    if (estimate > FIRST_WORKER_MILLISECONDS) this.pool.grow(threads, jobs, estimate);
    if (threads > 1) this.pool.sendKernels();
    this.publishHeapSize();
    queue.submit(request);
    if (threads === 1 || isAwaited) return;
    const { scheduler } = this.runner;
    // Only the number of a batch's regions says nothing about its work.
    if (estimate > WAKE_WORKERS_AFTER_MILLISECONDS && (gate || jobs) > 1) scheduler.share(queue.record);
    else if (scheduler.idle.count === 0) return;
    else if (queue.isShared) scheduler.offer(queue.record, false);
    else if (queue.serial % BACKLOG_TASKS === 0 && !queue.hasCompleted(queue.serial - BACKLOG_TASKS)) {
      scheduler.offer(queue.record, true);
    }
  }

  /** Gives all that has been recorded to the workers. */
  hurry(queue: TaskQueue, threads: number): void {
    this.pool.grow(threads, 1, FIRST_WORKER_MILLISECONDS);
    queue.closeBatch();
    this.runner.scheduler.offer(queue.record, true);
  }

  fail(queue: TaskQueue, failure: number): void {
    this.publishHeapSize();
    this.runner.scheduler.fail(queue.record, failure);
  }

  /** For a queue whose tasks have all ended. */
  forget(queue: TaskQueue): void {
    if (this.recording === queue) this.recording = null;
    if (this.listed.delete(queue)) this.runner.scheduler.unlist(queue.record);
  }

  /** Says whether other queues held any memory. */
  reclaimFromOthers(queue: TaskQueue): boolean {
    const holds = [...this.listed].some((other) => other !== queue && other.heldBytes > 0);
    this.advanceOthers(queue, RECLAIM_MILLISECONDS);
    return holds;
  }

  /** Node waits for a worker's machine code before it exits. A later listener may want that picture, if it comes soon. */
  closeMachineCode(isLastListener: boolean): void {
    const busy = [...this.listed].filter((queue) => !queue.hasCompleted(queue.serial - 1));
    this.kernels.machine.close(busy.length === 0);
    const end = milliseconds() + (isLastListener ? 0 : EXIT_MILLISECONDS);
    for (const queue of busy) {
      if (!isLastListener && !queue.isBeingRun) continue;
      if (!isLastListener) this.waiter.advance(queue, Math.max(0, end - milliseconds()));
      if (!queue.hasCompleted(queue.serial - 1)) this.fail(queue, Failure.ABANDONED);
    }
  }

  private publishHeapSize(): void {
    const { i32 } = this.heap;
    // Workers read this line at every turn.
    if (i32[this.control + Control.HEAP_WORDS] !== i32.length) i32[this.control + Control.HEAP_WORDS] = i32.length;
  }

  /** Frees what other queues than the recording one no longer need, and gives the bytes that they still hold. */
  private tidy(): number {
    let held = 0;
    for (const queue of this.listed) {
      if (queue === this.recording) continue;
      const isIdle = queue.hasCompleted(queue.lastSerial);
      queue.collect();
      if (isIdle) this.forget(queue);
      else held += queue.heldBytes;
    }
    return held;
  }

  private advanceOthers(except: TaskQueue, patience: number): void {
    const end = milliseconds() + patience;
    for (const queue of this.listed) {
      if (queue === except) continue;
      this.waiter.advance(queue, Math.max(0, end - milliseconds()));
      queue.collect();
    }
  }

  private rest(): void {
    this.arenas.drain();
    this.blocks.drain();
    this.heap.limitSpare(0);
    ofThread.inUse = null;
    ofThread.idle = new WeakRef(this);
  }

  /**
   * A dropped context is freed when it is collected, but the collector sees none of its storage and would not hurry.
   * It does count array buffers, whose pages cost nothing while they are never touched, unless address space is short.
   */
  private weighOnCollector(): void {
    const { users, usedBytes } = this.heap;
    const wanted = users > 2 ? Math.floor(Math.min(usedBytes, addressRoom() / 4) / BALLAST_BYTES) : 0;
    while (this.ballast.length < wanted) this.ballast.push(new ArrayBuffer(BALLAST_BYTES));
    this.ballast.length = wanted;
  }
}
