/**
 * What the threads agree on: records in the heap. Here a record's place and its fields are counted in words, not bytes.
 * Unless a field says otherwise, it is changed only under the scheduler's lock. Counters wrap at 32 bits.
 */
import { MOST_THREADS } from '../../../limits';

/** Why a share group stopped. */
export const Failure = { NONE: 0, OUT_OF_FUEL: 1, TRAP: 2, WORKER_DIED: 3, ABANDONED: 4, TIMED_OUT: 5 } as const;

/** What a job's kernel may return. EMPTY took next to no time, and AGAIN has the whole task run once more. */
export const JobResult = { DONE: 0, EMPTY: 1, AGAIN: 2, AHEAD: 3 } as const;

/**
 * Stands for job 0 when that is the whole first phase, nothing holds back the last, and recent tasks were short. The
 * kernel may then go on to the next jobs while they are short too. It returns AHEAD plus how many of those it did.
 */
export const SOLE_JOB = -1;

/** Threads have numbers. The ordinary workers come between these two. */
export const CALLER = 0;
/** A worker that takes the calling thread's place while that waits asynchronously. */
export const STAND_IN = MOST_THREADS;
/** From here on, workers serve only a queue that no other can reach, because all are held by long jobs. */
export const FIRST_RELIEF = STAND_IN + 1;
export const THREAD_COUNT = MOST_THREADS + 32;

/** Fields that different threads write are this far apart. */
const LINE = 16;

export const Control = {
  LOCK: 0,
  /** The queues that may have work are a linked list. */
  FIRST_QUEUE: 1,
  /** The `SERVICE` of the queue that was chosen last. */
  SERVICE: 2,
  /** What the calling thread waits for: one task if `AWAITS_ALL` is 0, and otherwise all before it too. */
  AWAITED_QUEUE: 3,
  AWAITED_TASK: 4,
  AWAITS_ALL: 5,
  IDLE_COUNT: 6,
  /** A bit for each thread that has found nothing to do. */
  IDLE_SET: 7,
  /** The calling thread's: how many lists of kernel updates it has sent, and the size of the heap. */
  KERNEL_EPOCH: LINE,
  HEAP_WORDS: LINE + 1,
  /** Atomic: 1 while the watchdog runs. */
  WATCHED: LINE + 2,
  THREADS: 2 * LINE,
  WORDS: (2 + THREAD_COUNT) * LINE,
} as const;

export const Thread = {
  /** Atomic: an `Idling`. */
  IDLING: 0,
  /** Atomic: 1 from when a worker is started until it leaves. */
  SERVING: 1,
  /** Where its kernels look to see whether they must stop. */
  STOP_WORD: 2,
  /** Of its turn; 0 between turns. */
  QUEUE: 3,
  TASK: 4,
  TURNS: 5,
} as const;

export const threadRecord = (control: number, thread: number): number => control + Control.THREADS + thread * LINE;

export const Idling = { CALLED: 0, SPINNING: 1, ASLEEP: 2 } as const;

/** Which workers a queue may have besides the ordinary ones. */
export const Help = { NONE: 0, STAND_IN: 1, RELIEF: 2 } as const;

export const TASK_SLOTS = 1024;
/** A task starts only when the one this far before it has ended, so the bits of a word can name all that it needs. */
export const WINDOW = 32;

/** One share group's tasks. They have serial numbers, from 1. */
export const Queue = {
  /** The calling thread's: the last task's serial, and a `Help`. */
  SUBMITTED: 0,
  HELP: 1,
  /** It has a line to itself, since it is read after every call. */
  FAILURE: LINE,
  /** This task and all before it have ended. */
  COMPLETED: 2 * LINE,
  NEXT: 2 * LINE + 1,
  /** The threads that are in a turn at one of its tasks. */
  CREW: 2 * LINE + 2,
  /** The microseconds that it has had. */
  SERVICE: 2 * LINE + 3,
  /** Above 0 while recent tasks were long enough to be worth a second thread. */
  SHARING: 2 * LINE + 4,
  /** Raised whenever a phase ends. */
  PHASES: 2 * LINE + 5,
  /** By serial, each task's record, or 0 once it has ended. */
  SLOTS: 3 * LINE,
  WORDS: 3 * LINE + TASK_SLOTS,
} as const;

export const slotOf = (queue: number, serial: number): number => queue + Queue.SLOTS + (serial & (TASK_SLOTS - 1));

/** Calls of one kernel, in up to two phases. Of the masks, bit n stands for the task n before this one. */
export const Task = {
  KERNEL: 0,
  ARGUMENTS: 1,
  SERIAL: 2,
  THREADS: 3,
  /** Into how many runs a phase's jobs are cut, one for each thread to start on. */
  SHARES: 4,
  /** The jobs before this one are the first phase. */
  GATE: 5,
  JOBS: 6,
  FIRST_NEEDS: 7,
  LAST_NEEDS: 8,
  /** 0, or how far back a task is whose last phase this one's follows job by job. */
  FOLLOWS: 9,
  /** The calling thread's: 1 once nobody can see its results, and its jobs are skipped. */
  IS_DROPPED: 10,
  CREW: 11,
  /** Threads add theirs at the end of a turn. */
  FINISHED: 12,
  /** A thread has found that, of this many jobs on offer, none was left. */
  EXHAUSTED: 13,
  MICROSECONDS: 14,
  REPEATS: 15,
  /** Atomic: a `JobState` for each. */
  STATES: 16,
} as const;

export const JobState = { FREE: 0, TAKEN: 1, FINISHED: 2 } as const;
