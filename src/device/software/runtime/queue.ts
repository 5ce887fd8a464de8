import { milliseconds } from '../../../platform/waiting';
import type { Arena, ArenaPool } from '../memory/arenas';
import type { Heap } from '../memory/heap';
import type { Usage } from '../memory/usage';
import { Failure, Queue, slotOf, Task } from '../schedule/protocol';
import { publish, SHORT_TASKS, type TaskRequest } from '../schedule/tasks';
import { OutOfMemory } from '../../resources';
import { CommandMemory } from './command-memory';
import { DeferredFrees } from './deferred-frees';
import { UnseenWork } from './unseen-work';

/** Draws that are still being gathered into the next task. */
export interface OpenBatch {
  submit(): void;
}

/** The calling thread's side of one share group's tasks, with the memory that they hold until they have ended. */
export class TaskQueue {
  /** The `Queue` record. */
  readonly record: number;
  /** One word, a `Failure`. */
  readonly failure: Int32Array;
  /** The serial of the task that is being recorded. */
  serial = 1;
  /** This task and all before it are known to have ended. */
  completed = 0;
  openBatch: OpenBatch | null = null;
  /** The tasks that the one being recorded needs to have ended: before it starts, and before its last phase does. */
  firstNeeds = 0;
  lastNeeds = 0;
  /** The last task whose jobs may take any time, and the last for which a shader's loop is the reason. */
  unboundedAt = 0;
  loopsAt = 0;
  /** Of the context that recorded last. */
  threads = 1;
  /** When the call that is being made runs out of time; null outside one that is timed. */
  deadline: number | null = null;
  /** The milliseconds that the calling thread has spent blocked on it. */
  blocked = 0;
  /** The oldest task that has been polled in vain, when that was last, and for how long. */
  polling: { readonly serial: number; at: number; waited: number } | null = null;
  /** The asynchronous waits that are pending. */
  awaiters = 0;
  readonly commands: CommandMemory;
  readonly unseen: UnseenWork;
  readonly retired = new DeferredFrees();
  /** Those that submitted tasks use, oldest first. */
  private readonly arenas: Arena[] = [];
  private readonly words: Int32Array;

  constructor(
    private readonly heap: Heap,
    private readonly spareArenas: ArenaPool,
    /** The milliseconds that one wait or one call may take, or Infinity. */
    readonly timeout: number,
  ) {
    const address = heap.allocateZeroed(4 * Queue.WORDS);
    this.record = address >>> 2;
    this.words = heap.i32;
    this.words[this.record + Queue.SHARING] = SHORT_TASKS;
    this.failure = this.words.subarray(this.record + Queue.FAILURE, this.record + Queue.FAILURE + 1);
    this.unseen = new UnseenWork(heap);
    this.commands = new CommandMemory(heap, this);
  }

  get hasFailed(): boolean {
    return this.failure[0] !== Failure.NONE;
  }

  /** Whether its recent tasks were long enough for more than one thread. */
  get isShared(): boolean {
    return this.words[this.record + Queue.SHARING] > 0;
  }

  /** Whether every pending job is sure to end soon. */
  get isBounded(): boolean {
    return this.unboundedAt <= this.completed;
  }

  get isBeingRun(): boolean {
    return this.words[this.record + Queue.CREW] > 0;
  }

  /** The serial of all the work given so far. */
  get lastSerial(): number {
    return this.openBatch ? this.serial : this.serial - 1;
  }

  /** What would be freed if its tasks ended. */
  get heldBytes(): number {
    return this.arenas.reduce((sum, { bytes }) => sum + bytes, this.retired.bytes + this.commands.filled.bytes);
  }

  get help(): number {
    return this.words[this.record + Queue.HELP];
  }

  set help(help: number) {
    this.words[this.record + Queue.HELP] = help;
  }

  /** A field of the oldest task that has not ended, or 0 if all have. */
  ofOldestTask(field: typeof Task.THREADS | typeof Task.JOBS): number {
    for (let serial = this.completed + 1; serial < this.serial; serial++) {
      const task = this.words[slotOf(this.record, serial)];
      if (task !== 0) return this.heap.i32[task + field];
    }
    return 0;
  }

  /** Whether this task and all before it have ended. */
  hasCompleted(serial: number): boolean {
    const word = this.record + Queue.COMPLETED;
    // A plain look costs a tenth of an atomic one, which is needed only to see what the tasks wrote.
    if (serial > this.completed && this.words[word] !== (this.completed | 0)) {
      this.completed += (Atomics.load(this.words, word) - this.completed) | 0;
    }
    // A call that ran out of memory may have marked storage for a task that it never recorded.
    return this.completed >= Math.min(serial, this.lastSerial);
  }

  hasEnded(serial: number): boolean {
    if (serial === this.serial && this.openBatch) return false;
    if (this.hasCompleted(serial)) return true;
    return serial < this.serial && Atomics.load(this.words, slotOf(this.record, serial)) === 0;
  }

  isBusy({ readAt, writtenAt, readers }: Usage): boolean {
    if (writtenAt > this.completed && !this.hasEnded(writtenAt)) return true;
    for (let serial = readAt; serial > this.completed && readers !== 0; serial--, readers >>>= 1) {
      if (readers & 1 && !this.hasEnded(serial)) return true;
    }
    return false;
  }

  /** All the waits in `action` share this many milliseconds, unless it is part of one that has a deadline already. */
  within<Result>(time: number, action: () => Result): Result {
    const outer = this.deadline;
    this.deadline ??= milliseconds() + time;
    try {
      return action();
    } finally {
      this.deadline = outer;
    }
  }

  closeBatch(): void {
    const batch = this.openBatch;
    this.openBatch = null;
    batch?.submit();
  }

  /** The request's own needs are those besides what has been noted here. */
  submit(request: TaskRequest): void {
    request.firstNeeds |= this.firstNeeds;
    request.lastNeeds |= this.lastNeeds;
    this.firstNeeds = this.lastNeeds = 0;
    publish(this.heap.i32, this.record, this.serial++, request);
  }

  /** Once `most` of that size are in use, it gives the oldest of them, for which the new user then has to wait. */
  takeArena(bytes: number, most: number): Arena {
    const { arenas } = this;
    let oldest = -1;
    let count = 0;
    for (let at = arenas.length - 1; at >= 0; at--) {
      if (arenas[at].bytes !== bytes) continue;
      oldest = at;
      count++;
    }
    try {
      if (count < most) return this.spareArenas.take(bytes);
    } catch (error) {
      if (count === 0 || !(error instanceof OutOfMemory)) throw error;
    }
    return oldest === 0 ? arenas.shift()! : arenas.splice(oldest, 1)[0];
  }

  returnArena(arena: Arena): void {
    if (this.isBusy(arena.usage)) this.arenas.push(arena);
    else this.spareArenas.giveBack(arena);
  }

  /** Frees what ended work was holding. Not for the middle of recording. */
  collect(): void {
    const completed = this.hasCompleted(this.serial) ? Infinity : this.completed;
    this.unseen.forget(completed);
    this.retired.collect(completed);
    this.commands.filled.collect(completed);
    const { arenas } = this;
    while (arenas.length > 0 && arenas[0].usage.writtenAt <= completed) this.spareArenas.giveBack(arenas.shift()!);
  }

  /** Once all tasks have ended. From then on, every serial has. */
  destroy(): void {
    this.completed = Infinity;
    this.collect();
    this.commands.destroy();
    this.heap.free(4 * this.record);
  }
}
