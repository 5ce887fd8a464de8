import { KernelFamily, loadEncoder } from './kernel-family';
import { Failure } from '../schedule/protocol';
import { TaskQueue } from './queue';
import { Runtime } from './runtime';

export interface Owned {
  /** The storage that it has for its whole life. */
  readonly bytes?: number;
  destroy(): void;
}

/** What devices that share objects have in common. A failure stops them all, as a reset does in OpenGL. */
export class ShareGroup {
  readonly runtime = Runtime.ofThisThread().acquire();
  readonly queue: TaskQueue;
  readonly owned = new Set<Owned>();
  /** For the kernels that go wide and belong to no program. */
  readonly family = new KernelFamily(this.runtime.kernels);
  /** Of its buffers and textures. */
  bytes = 0;
  waits = 0;
  /** Taken since the storage that waits to be freed went past its budget. */
  bytesPastBudget = 0;
  /** Whether the program has reached its storage with no synchronisation, and the last task that it has waited for alone. */
  isExposed = false;
  lastAwaited = 0;
  private devices = 0;

  constructor(timeout: number) {
    try {
      const { machine } = this.runtime.kernels;
      if (machine.forced) machine.target(loadEncoder);
      this.queue = new TaskQueue(this.runtime.heap, this.runtime.arenas, timeout);
    } catch (error) {
      this.runtime.release();
      throw error;
    }
  }

  join(): void {
    this.devices++;
  }

  /** Nobody can see what the last device's jobs would draw, so they are stopped. */
  leave(): void {
    const { queue, runtime } = this;
    queue.closeBatch();
    if (--this.devices > 0) return;
    runtime.fail(queue, Failure.ABANDONED);
    runtime.waiter.wait(queue, queue.lastSerial, 'all');
    for (const resource of this.owned) resource.destroy();
    this.family.destroy();
    this.runtime.forget(this.queue);
    this.queue.destroy();
    this.runtime.release();
  }
}
