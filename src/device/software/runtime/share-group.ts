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
  /** Of its buffers and textures. */
  bytes = 0;
  waits = 0;
  /** The last task that the group has submitted or is recording. */
  lastSerial = 0;
  private devices = 0;

  constructor() {
    try {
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
    this.runtime.collect();
    heap.free(this.status);
    this.runtime.release();
  }
}
