import type { Heap } from '../memory/heap';
import type { Usage } from '../memory/usage';
import { PENDING_BYTES_BUDGET } from './deferred-frees';
import { type Kernel, Kernels } from './kernels';
import type { Queue } from './queue';
import type { Runtime } from './runtime';
import type { Owned, ShareGroup } from './share-group';

/** Work this short is done at once when nothing is pending, which keeps its storage from being busy. */
export const IMMEDIATE_NANOSECONDS = 20_000;

/** Workers start at once on what holds storage this large, so that it can be reused while it is still in the cache. */
const EAGER_BYTES = 2 ** 18;

/** One device's way into the runtime. Its buffers, textures and programs keep it, and may outlive the device. */
export class Stream {
  readonly runtime: Runtime;
  readonly heap: Heap;
  readonly kernels: Kernels;
  readonly queue: Queue;

  constructor(
    readonly group: ShareGroup,
    readonly threads: number,
    /** Loop iterations that one invocation may run. */
    readonly fuel: number,
  ) {
    this.runtime = group.runtime;
    this.heap = this.runtime.heap;
    this.kernels = new Kernels(this.runtime.kernels);
    this.queue = this.runtime.queue;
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

  /** The calling thread's scratch, for `Kernel.run`. Its first word must be left 0. */
  get scratch(): number {
    return this.queue.scratch;
  }

  isBusy({ readAt, writtenAt }: Usage): boolean {
    const serial = readAt > writtenAt ? readAt : writtenAt;
    return serial > this.queue.completed && !this.queue.hasEnded(serial);
  }

  isBeingWritten({ writtenAt }: Usage): boolean {
    return writtenAt > this.queue.completed && !this.queue.hasEnded(writtenAt);
  }

  waitUntilIdle(usage: Usage): void {
    if (this.isBusy(usage)) this.countedWait(Math.max(usage.readAt, usage.writtenAt));
  }

  waitUntilWritten(usage: Usage): void {
    if (this.isBeingWritten(usage)) this.countedWait(usage.writtenAt);
  }

  /** Ends the draws being gathered, and gives memory for a task's arguments. */
  beginTask(argumentBytes: number): number {
    this.queue.closeBatch();
    this.runtime.collect();
    this.runtime.commands.keepWithinBudget();
    return this.allocate(argumentBytes);
  }

  /** Command memory: 16-aligned, and alive until the task being recorded has ended. */
  allocate(bytes: number): number {
    return this.runtime.commands.allocate(bytes);
  }

  reads(usage: Usage): void {
    usage.readAt = this.queue.serial;
  }

  writes(usage: Usage): void {
    usage.writtenAt = this.queue.serial;
  }

  /** The jobs start once all earlier work has ended, and run in parallel as `kernel(args, job, scratch)`. */
  submit(kernel: Kernel, args: number, jobs: number, nanoseconds: number): void {
    if (jobs === 0) return;
    const immediate = nanoseconds < IMMEDIATE_NANOSECONDS && this.queue.hasEnded(this.serial - 1);
    this.submitInTwoPhases(kernel, args, jobs, jobs, nanoseconds);
    if (immediate) this.queue.waitFor(this.group.lastSerial, Infinity);
  }

  submitInTwoPhases(kernel: Kernel, args: number, gate: number, jobs: number, nanoseconds: number): void {
    this.group.lastSerial = this.serial;
    this.queue.submit({ kernel, args, gate, jobs, nanoseconds, status: this.group.status, threads: this.threads });
  }

  /** Calls `free` once pending work is done with the storage. Past the byte budget, it runs that work. */
  retire(usage: Usage, bytes: number, free: () => void): void {
    if (!this.isBusy(usage)) return free();
    const { retired } = this.runtime;
    retired.add(Math.max(usage.readAt, usage.writtenAt), bytes, free);
    if (bytes >= EAGER_BYTES && this.threads > 1) this.queue.hurry(this.threads);
    if (retired.shrinkTo(Math.max(PENDING_BYTES_BUDGET, bytes))) this.group.waits++;
  }

  /** Frees the retired storage that no pending work needs any more. */
  collect(): void {
    this.runtime.collect();
  }

  /** For when memory runs out: runs all pending work, and says whether any storage was waiting for it. */
  reclaim(): boolean {
    const waiting = this.runtime.retired.bytes > 0;
    if (!this.queue.hasEnded(this.serial)) this.countedWait(this.serial);
    this.runtime.collect();
    return waiting;
  }

  /** The resource is destroyed with the share group, unless it is disowned first. */
  own(resource: Owned): void {
    this.group.owned.add(resource);
    this.group.bytes += resource.bytes ?? 0;
  }

  disown(resource: Owned): void {
    if (this.group.owned.delete(resource)) this.group.bytes -= resource.bytes ?? 0;
  }

  private countedWait(serial: number): void {
    this.group.waits++;
    this.queue.waitFor(serial, Infinity);
    this.runtime.collect();
  }
}
