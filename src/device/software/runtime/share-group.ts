import { KernelFamily, loadEncoder } from './kernel-family';
import { Failure } from './protocol';
import { Runtime } from './runtime';

export interface Owned {
  /** The storage that it has for its whole life. */
  readonly bytes?: number;
  destroy(): void;
}

/** What devices that share objects have in common. A failure stops them all, as a reset does in OpenGL. */
export class ShareGroup {
  readonly runtime = Runtime.ofThisThread().acquire();
  /** Address of the Failure word. */
  readonly status: number;
  readonly failure: Int32Array;
  readonly owned = new Set<Owned>();
  /** For the kernels that go wide and belong to no program. */
  readonly family = new KernelFamily(this.runtime.kernels);
  /** Of its buffers and textures. */
  bytes = 0;
  waits = 0;
  /** The last task that the group has submitted or is recording. */
  lastSerial = 0;
  private devices = 0;

  constructor() {
    try {
      const { machine } = this.runtime.kernels;
      if (machine.forced) machine.target(loadEncoder);
      this.status = this.runtime.heap.allocate(4);
    } catch (error) {
      this.runtime.release();
      throw error;
    }
    this.failure = new Int32Array(this.runtime.heap.u8.buffer, this.status, 1).fill(Failure.NONE);
  }

  join(): void {
    this.devices++;
  }

  leave(): void {
    const { heap, queue } = this.runtime;
    // Nobody can see what the last device's pending jobs would draw, so they are skipped.
    if (this.devices === 1) this.failure[0] ||= Failure.ABANDONED;
    queue.waitFor(this.lastSerial, Infinity);
    if (--this.devices > 0) return;
    for (const resource of this.owned) resource.destroy();
    this.family.destroy();
    this.runtime.collect();
    heap.free(this.status);
    this.runtime.release();
  }
}
