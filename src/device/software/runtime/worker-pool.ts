import { startWorker, type WorkerHandle } from '../../../platform/workers';
import { OutOfMemory } from '../../resources';
import type { Heap } from '../memory/heap';
import { WORKER_SOURCE } from '../worker-source.generated';
import type { JobRunner } from './job-runner';
import type { Kernels } from './kernels';
import { KERNEL_EPOCH, type KernelUpdate, MOST_THREADS, SCRATCH_BYTES, THREAD_NUMBER } from './protocol';

export function allocateScratch(heap: Heap, thread: number): number {
  const scratch = heap.allocate(SCRATCH_BYTES);
  heap.i32[scratch >>> 2] = 0;
  heap.i32[(scratch + THREAD_NUMBER) >>> 2] = thread;
  return scratch;
}

/** The worker threads. Nothing waits for one to start, and one that cannot start or dies is done without. */
export class WorkerPool {
  private readonly workers = new Map<number, WorkerHandle<KernelUpdate[]>>();
  private threadsTried = 1;

  constructor(
    private readonly heap: Heap,
    private readonly kernels: Kernels,
    private readonly runner: JobRunner,
  ) {}

  /** Whether a task for this many threads has a worker, which may still be starting. */
  serves(threads: number): boolean {
    if (threads > 1 && this.workers.has(1)) return true;
    return [...this.workers.keys()].some((thread) => thread < threads);
  }

  /** `threads` counts the calling thread. */
  growTo(threads: number): void {
    while (this.threadsTried < Math.min(threads, MOST_THREADS)) this.start(this.threadsTried++);
  }

  /** Must come before a task that calls a new kernel. */
  sendKernels(): void {
    const updates = this.workers.size > 0 ? this.kernels.takeUpdates() : null;
    if (!updates) return;
    for (const worker of this.workers.values()) worker.send(updates);
    Atomics.add(this.runner.control, KERNEL_EPOCH, 1);
  }

  stop(): void {
    for (const worker of this.workers.values()) worker.stop();
  }

  private start(thread: number): void {
    let scratch: number;
    try {
      scratch = allocateScratch(this.heap, thread);
    } catch (error) {
      if (error instanceof OutOfMemory) return;
      throw error;
    }
    const setup = { memory: this.heap.memory, control: this.runner.control.byteOffset, scratch, thread };
    const worker = startWorker<KernelUpdate[]>(WORKER_SOURCE, setup, this.kernels.all(), () => {
      this.workers.delete(thread);
      this.runner.recoverFrom(thread);
    });
    if (!worker) return this.heap.free(scratch);
    if (this.workers.size === 0) this.kernels.takeUpdates();
    this.workers.set(thread, worker);
  }
}
