import { inBackground } from '../../../platform/waiting';
import { Heap } from '../memory/heap';
import { CommandMemory } from './command-memory';
import { DeferredFrees } from './deferred-frees';
import { Kernels } from './kernels';
import { Queue } from './queue';

/** A test suite makes one context after another, and each should find the workers and the kernels still there. */
const LINGER_MILLISECONDS = 5000;

const BALLAST_BYTES = 32 * 2 ** 20;

/** The memory, the kernels and the threads that all of this thread's contexts use. */
export class Runtime {
  private static current: Runtime | null = null;

  readonly heap = new Heap();
  readonly kernels = new Kernels(this.heap.memory, (action) => this.retired.add(this.queue.serial, 0, action));
  readonly queue: Queue = new Queue(this.heap, this.kernels);
  readonly commands = new CommandMemory(this.heap, this.queue);
  readonly retired: DeferredFrees = new DeferredFrees(this.queue);
  /** Raised whenever a buffer's address or size changes. */
  relocations = 0;
  private readonly ballast: ArrayBuffer[] = [];
  private users = 0;
  private cancelShutdown: (() => void) | null = null;

  static ofThisThread(): Runtime {
    return (Runtime.current ??= new Runtime());
  }

  acquire(): this {
    this.users++;
    this.cancelShutdown?.();
    this.weighOnCollector();
    return this;
  }

  release(): void {
    if (--this.users > 0) return;
    this.cancelShutdown = inBackground(LINGER_MILLISECONDS, () => {
      Runtime.current = null;
      this.queue.pool.stop();
    });
  }

  /** Frees what ended work was holding. Not for the middle of recording. */
  collect(): void {
    this.retired.collect();
    this.commands.filled.collect();
  }

  /**
   * A dropped context is freed when it is collected, but the collector sees none of its storage and would not hurry.
   * It does count array buffers, whose pages cost nothing while they are never touched.
   */
  private weighOnCollector(): void {
    const wanted = this.users > 2 ? Math.floor(this.heap.usedBytes / BALLAST_BYTES) : 0;
    while (this.ballast.length < wanted) this.ballast.push(new ArrayBuffer(BALLAST_BYTES));
    this.ballast.length = wanted;
  }
}
