import { milliseconds } from '../../../platform/waiting';
import { THREAD } from '../layout/scratch';
import { Failure, JobResult, Queue, Task } from './protocol';
import { Scheduler } from './scheduler';
import { WORTH_SHARING_MICROSECONDS } from './tasks';
import { NO_JOB, Turn } from './turn';

/** After this long a thread takes no further job before it has asked the scheduler again. */
export const TURN_MILLISECONDS = 1;

export type JobKernel = (args: number, job: number, scratch: number) => number;

export interface ThreadSetup {
  readonly memory: WebAssembly.Memory;
  /** The `Control` record. */
  readonly control: number;
  readonly scratch: number;
  readonly thread: number;
}

/** Runs the jobs of a thread's turns. The calling thread and every worker have one. */
export class JobRunner {
  readonly scheduler: Scheduler;
  readonly turn: Turn;
  /** What the last failed job on this thread threw. */
  lastError: unknown;
  private readonly scratch: number;

  constructor(
    { memory, control, scratch, thread }: ThreadSetup,
    private readonly kernelFor: (slot: number) => JobKernel,
  ) {
    this.scheduler = new Scheduler(memory, control, thread);
    this.turn = new Turn(thread);
    this.scratch = scratch;
  }

  /** For a turn that has just begun, at `start`. It gives the time at which it stopped. */
  runTurn(start: number): number {
    const { scheduler, turn, scratch } = this;
    const { words } = scheduler;
    const { queue, task } = turn;
    const stopWord = (scratch + THREAD.stop) >>> 2;
    let now = start;
    try {
      const kernel = this.kernelFor(words[task + Task.KERNEL]);
      const args = words[task + Task.ARGUMENTS];
      for (let job = turn.claim(words); job !== NO_JOB; job = turn.claim(words)) {
        const result = words[task + Task.IS_DROPPED] ? JobResult.EMPTY : kernel(args, job, scratch);
        turn.finish(words, job, result);
        if (result === JobResult.EMPTY) continue;
        now = milliseconds();
        turn.microseconds = Math.ceil(1000 * (now - start));
        if (now - start > TURN_MILLISECONDS || words[stopWord] < 0 || turn.mayBeOutranked(words)) break;
        if (turn.microseconds > WORTH_SHARING_MICROSECONDS && words[queue + Queue.SHARING] === 0)
          scheduler.share(queue);
      }
    } catch (error) {
      this.lastError = error;
      now = milliseconds();
      const ranOut = Atomics.exchange(words, (scratch + THREAD.failure) >>> 2, 0) === Failure.OUT_OF_FUEL;
      // Whoever else stops a job has given the reason already, so this stop is the watchdog's.
      scheduler.fail(queue, ranOut ? Failure.OUT_OF_FUEL : words[stopWord] < 0 ? Failure.TIMED_OUT : Failure.TRAP);
    }
    return now;
  }
}
