import type { Heap } from '../memory/heap';
import type { Usage } from '../memory/usage';
import { TASK_SLOTS } from '../schedule/protocol';
import { taskBytes, type TaskRequest } from '../schedule/tasks';
import { COMMAND_BYTES_BUDGET } from './command-memory';
import { type DeferredFrees, PENDING_BYTES_BUDGET } from './deferred-frees';
import { type Kernel, Kernels } from './kernels';
import type { TaskQueue } from './queue';
import type { Runtime } from './runtime';
import type { Owned, ShareGroup } from './share-group';
import type { Awaited } from './waiter';

/** Work this short is done at once when nothing is pending, which keeps its storage from being busy. */
export const IMMEDIATE_NANOSECONDS = 20_000;

/** Workers start at once on what holds storage this large, so that it can be reused while it is still in the cache. */
const EAGER_BYTES = 2 ** 18;

/** A program that is cleaning up may take a little, as when it shrinks a canvas, and must not be made to wait. */
const GRACE_BYTES = 2 ** 20;

/** One device's way into the runtime. Its buffers, textures and programs keep it, and may outlive the device. */
export class Stream {
  readonly runtime: Runtime;
  readonly heap: Heap;
  readonly kernels: Kernels;
  readonly queue: TaskQueue;

  constructor(
    readonly group: ShareGroup,
    readonly threads: number,
    /** Loop iterations that one invocation may run. */
    readonly fuel: number,
  ) {
    this.runtime = group.runtime;
    this.heap = this.runtime.heap;
    this.kernels = new Kernels(this.runtime.kernels);
    this.queue = group.queue;
  }

  /** Of the task being recorded. Command memory from an earlier serial must not be referred to again. */
  get serial(): number {
    return this.queue.serial;
  }

  /** Whoever changes a buffer's address or size raises it. */
  get relocations(): number {
    return this.runtime.relocations;
  }

  set relocations(count: number) {
    this.runtime.relocations = count;
  }

  /** The calling thread's scratch, for `Kernel.run`. Its `THREAD` record must be left alone. */
  get scratch(): number {
    return this.runtime.scratch;
  }

  isBusy(usage: Usage): boolean {
    const { completed } = this.queue;
    return (usage.readAt > completed || usage.writtenAt > completed) && this.queue.isBusy(usage);
  }

  isBeingWritten({ writtenAt }: Usage): boolean {
    return writtenAt > this.queue.completed && !this.queue.hasEnded(writtenAt);
  }

  waitUntilIdle(usage: Usage): void {
    if (this.isBusy(usage)) this.countedWait(Math.max(usage.readAt, usage.writtenAt), 'all');
  }

  waitUntilWritten(usage: Usage): void {
    const { group } = this;
    group.lastAwaited = Math.max(group.lastAwaited, usage.writtenAt);
    if (this.isBeingWritten(usage)) this.countedWait(usage.writtenAt, 'task');
    if (group.isExposed) this.waitThrough(usage.writtenAt);
  }

  /**
   * Comes before the program reaches storage with no synchronisation. Drivers work in order, so programs count on a
   * result that they have read meaning that all earlier work has ended. From here on it does.
   */
  expose(): void {
    if (this.group.isExposed) return;
    this.group.isExposed = true;
    this.waitThrough(this.group.lastAwaited);
  }

  /** For this task and all before it. */
  waitThrough(serial: number): void {
    this.runtime.waiter.wait(this.queue, serial, 'all');
  }

  /** Whether this task and all before it have ended, or do within about so many milliseconds. */
  poll(serial: number, patience: number): boolean {
    return this.runtime.waiter.poll(this.queue, serial, patience);
  }

  /** Ends the draws being gathered, and gives memory for a task's arguments. */
  beginTask(argumentBytes: number): number {
    const { queue } = this;
    queue.closeBatch();
    queue.threads = this.threads;
    this.runtime.recordFor(queue);
    this.waitThrough(queue.serial - TASK_SLOTS);
    queue.collect();
    if (queue.commands.overBudget) this.shrink(queue.commands.filled, COMMAND_BYTES_BUDGET / 2);
    return this.allocate(argumentBytes);
  }

  /** Command memory: 16-aligned, and alive until the task being recorded has ended. */
  allocate(bytes: number): number {
    return this.queue.commands.allocate(bytes);
  }

  /** These say what the task being recorded uses. Nothing else orders it after other tasks. */
  reads(usage: Usage): void {
    this.queue.firstNeeds |= usage.read(this.queue.serial);
  }

  writes(usage: Usage): void {
    this.queue.firstNeeds |= usage.write(this.queue.serial);
  }

  /** For what a batch's geometry does not use, and so need not wait for. */
  readsForPixels(usage: Usage): void {
    this.queue.lastNeeds |= usage.read(this.queue.serial);
  }

  /** The task being recorded has jobs that may take any time. */
  noteUnbounded(loops: boolean): void {
    const { queue } = this;
    queue.unboundedAt = queue.serial;
    if (loops) queue.loopsAt = queue.serial;
  }

  /** The jobs run in parallel, as `kernel(args, job, scratch)`. They start in order only if that is asked for. */
  submit(kernel: Kernel, args: number, jobs: number, nanoseconds: number, startsInOrder = false): void {
    if (jobs === 0) return;
    const { queue, threads } = this;
    const isImmediate = nanoseconds < IMMEDIATE_NANOSECONDS && queue.hasCompleted(queue.serial - 1) && queue.isBounded;
    const record = this.allocate(taskBytes(jobs));
    const shares = startsInOrder ? 1 : Math.min(threads, jobs);
    const task = {
      record,
      kernel: kernel.slot,
      args,
      threads,
      shares,
      gate: 0,
      jobs,
      firstNeeds: 0,
      lastNeeds: 0,
      follows: 0,
    };
    this.runtime.submit(queue, task, nanoseconds, isImmediate);
    if (isImmediate) this.waitThrough(queue.lastSerial);
  }

  /** It neither waits nor fails. */
  submitTask(request: TaskRequest, nanoseconds: number): void {
    this.runtime.submit(this.queue, request, nanoseconds, false);
  }

  /** Calls `free` once pending work is done with the storage. It never waits, since to free takes no more memory. */
  retire(usage: Usage, bytes: number, free: () => void): void {
    if (!this.isBusy(usage)) return free();
    this.queue.retired.add(Math.max(usage.readAt, usage.writtenAt), bytes, free);
    if (bytes >= EAGER_BYTES && this.threads > 1) this.runtime.hurry(this.queue, this.threads);
  }

  /** For a texture's storage that is about to be retired. */
  discard(usage: Usage): void {
    if (!this.isBusy(usage)) return;
    if (usage.writtenAt === this.serial) this.queue.closeBatch();
    this.queue.unseen.discard(usage);
  }

  /** Comes before storage is taken. If more than the budget waits to be freed, it runs the work that holds that. */
  prepareToTake(bytes: number): void {
    const { queue, group } = this;
    queue.collect();
    group.bytesPastBudget = queue.retired.bytes > PENDING_BYTES_BUDGET ? group.bytesPastBudget + bytes : 0;
    if (group.bytesPastBudget <= GRACE_BYTES) return;
    if (this.shrink(queue.retired, Math.max(PENDING_BYTES_BUDGET, bytes))) group.waits++;
  }

  /** Calls `action` once all the work given so far has ended. */
  afterPendingWork(action: () => void): void {
    const { queue } = this;
    if (queue.hasCompleted(queue.lastSerial)) action();
    else queue.retired.add(queue.lastSerial, 0, action);
  }

  /** Frees the retired storage that no pending work needs any more. */
  collect(): void {
    this.queue.collect();
  }

  /** For when memory runs out: runs all the group's pending work, and says whether any storage was waiting for work. */
  reclaim(): boolean {
    const { queue } = this;
    const wasWaiting = queue.heldBytes > 0;
    if (!queue.hasCompleted(queue.lastSerial)) this.countedWait(queue.lastSerial, 'all');
    queue.collect();
    return this.runtime.reclaimFromOthers(queue) || wasWaiting;
  }

  /** The resource is destroyed with the share group, unless it is disowned first. */
  own(resource: Owned): void {
    this.group.owned.add(resource);
    this.group.bytes += resource.bytes ?? 0;
  }

  disown(resource: Owned): void {
    if (this.group.owned.delete(resource)) this.group.bytes -= resource.bytes ?? 0;
  }

  /** Runs pending work until no more than `budget` bytes wait for it, and says whether that took any. */
  private shrink(frees: DeferredFrees, budget: number): boolean {
    if (frees.bytes <= budget) return false;
    this.queue.collect();
    const isOver = frees.bytes > budget;
    while (frees.bytes > budget) {
      this.waitThrough(frees.nextSerial);
      this.queue.collect();
    }
    return isOver;
  }

  private countedWait(serial: number, awaited: Awaited): void {
    this.group.waits++;
    this.runtime.waiter.wait(this.queue, serial, awaited);
    this.queue.collect();
  }
}
