import { addressRoom, machineMemory } from '../../../platform/machine';
import { oncePerThread, setExitAction } from '../../../platform/realm';
import { inBackground } from '../../../platform/waiting';
import { BlockPool } from '../memory/blocks';
import { Heap } from '../memory/heap';
import { CommandMemory } from './command-memory';
import { DeferredFrees } from './deferred-frees';
import { KernelStore } from './kernel-store';
import { MachineKernels } from './machine-kernels';
import { Queue } from './queue';

/** A test suite makes one context after another, and each should find the kernels still there. */
const LINGER_MILLISECONDS = 5000;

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
    (action) => this.retired.add(this.queue.serial, 0, action),
  );
  readonly queue: Queue = new Queue(this.heap, this.kernels);
  readonly commands = new CommandMemory(this.heap, this.queue);
  readonly retired: DeferredFrees = new DeferredFrees(this.queue);
  /** Raised whenever a buffer's address or size changes. */
  relocations = 0;
  /** The address of the memory that batches of draws work in; 0 until one needs it. */
  arena = 0;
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

  /** Frees what ended work was holding. Not for the middle of recording. */
  collect(): void {
    this.retired.collect();
    this.commands.filled.collect();
  }

  /** Node waits for a worker's machine code before it exits, but a later listener may yet want that worker's picture. */
  closeMachineCode(isLastListener: boolean): void {
    const { queue } = this;
    this.kernels.machine.close(queue.hasEnded(queue.serial - 1));
    if (isLastListener) queue.pool.interrupt();
  }

  private rest(): void {
    if (this.arena !== 0) this.heap.free(this.arena);
    this.arena = 0;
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
