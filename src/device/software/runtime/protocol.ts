/** What the threads agree on. Positions in the control block are in words. */
import { MOST_THREADS } from '../../../limits';
import type { MachineState } from './crossing';

/** Why a share group stopped. A kernel stores one in the first word of its scratch, which is otherwise 0, and traps. */
export const Failure = { NONE: 0, OUT_OF_FUEL: 1, TRAP: 2, WORKER_DIED: 3, ABANDONED: 4 } as const;

export const TASK_SLOTS = 1024;

// Counters that different threads write are a cache line apart. All of them wrap at 32 bits.
export const SUBMITTED_TASKS = 0;
export const COMPLETED_TASKS = 16;
export const CLAIMED_JOBS = 32;
export const FINISHED_JOBS = 48;
/** Raised whenever a job may have become runnable or a task has ended. Threads sleep on it. */
export const SIGNAL = 64;
export const SLEEPERS = 65;
/** How many lists of kernel updates have been sent to the workers. */
export const KERNEL_EPOCH = 67;
export const MEMORY_PAGES = 68;
/** One line for each thread: 1 while it runs a job. */
export const RUNNING = 80;
/** In the same lines: 1 from when a worker is started until it leaves. */
export const SERVING = RUNNING + 1;
export const TASKS = RUNNING + 16 * MOST_THREADS;

/** Jobs are numbered on from task to task, so a claim by number cannot land in a slot that has been reused. */
export const Task = {
  KERNEL: 0,
  ARGUMENTS: 1,
  FIRST_JOB: 2,
  /** Jobs from here on start only when the earlier ones have finished. */
  GATE_JOB: 3,
  END_JOB: 4,
  /** Address of the share group's Failure word. */
  STATUS: 5,
  THREADS: 6,
  WORDS: 8,
} as const;

export const CONTROL_BYTES = 4 * (TASKS + TASK_SLOTS * Task.WORDS);

export const taskPosition = (number: number): number => TASKS + (number & (TASK_SLOTS - 1)) * Task.WORDS;

export interface ThreadSetup {
  readonly memory: WebAssembly.Memory;
  readonly control: number;
  readonly scratch: number;
  /** 0 is the calling thread. */
  readonly thread: number;
}

export interface WorkerSetup extends ThreadSetup {
  /** The words of the process's `ThreadBudget`, and this worker's lease in it. */
  readonly budget: Int32Array;
  readonly lease: number;
  readonly machine: MachineState;
}

/** Fills or empties a slot of a worker's table. */
export type KernelUpdate = readonly [slot: number, module: WebAssembly.Module | null];
