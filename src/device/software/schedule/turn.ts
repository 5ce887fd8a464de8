import { JobResult, JobState, Queue, SOLE_JOB, STAND_IN, Task } from './protocol';

export const NO_JOB = -2;

/**
 * One thread's stay at one phase of a task. It claims jobs without the lock: first its own share of them, so that from
 * task to task memory stays in one core's cache, and then the others' from their far ends.
 */
export class Turn {
  /** The records; 0 between turns. */
  queue = 0;
  task = 0;
  /** How many of the task's jobs could be run or had been, when the turn began. */
  offered = 0;
  finished = 0;
  isExhausted = false;
  repeats = false;
  /** That the turn has lasted. */
  microseconds = 0;
  /** What the thread's stop word starts at: 0, or an alarm. */
  alarm = 0;
  /** The queue's `PHASES` when the turn began, or null at the queue's oldest task. */
  private phases: number | null = null;
  private isSole = false;
  private first = 0;
  private count = 0;
  private shareStart = 0;
  private shareSize = 0;
  private step = 0;
  /** 0, or the states of the jobs that this phase's must follow. */
  private leaders = 0;

  constructor(readonly thread: number) {}

  /** `isFree` says that the last phase waits for no other task. */
  begin(words: Int32Array, queue: number, task: number, offered: number, leader: number, isFree: boolean): void {
    this.queue = queue;
    this.task = task;
    this.offered = offered;
    this.finished = this.step = this.microseconds = 0;
    this.isExhausted = this.repeats = false;
    const isOldest = words[task + Task.SERIAL] === ((words[queue + Queue.COMPLETED] + 1) | 0);
    this.phases = isOldest ? null : words[queue + Queue.PHASES];

    const gate = words[task + Task.GATE];
    const isFirstPhase = words[task + Task.FINISHED] < gate;
    this.first = isFirstPhase ? 0 : gate;
    this.count = isFirstPhase ? gate : words[task + Task.JOBS] - gate;
    this.leaders = isFirstPhase || leader === 0 ? 0 : leader + Task.STATES + words[leader + Task.GATE];
    this.isSole = isFree && isFirstPhase && gate === 1 && words[queue + Queue.SHARING] === 0;
    const shares = words[task + Task.SHARES];
    const share = this.thread < STAND_IN ? this.thread % shares : 0;
    this.shareStart = startOfShare(share, shares, this.count);
    this.shareSize = startOfShare(share + 1, shares, this.count) - this.shareStart;
  }

  claim(words: Int32Array): number {
    const { count, shareStart, shareSize, leaders } = this;
    const states = this.task + Task.STATES + this.first;
    for (let { step } = this; step < count; step++) {
      let index = step < shareSize ? shareStart + step : shareStart + shareSize - 1 - step;
      if (index < 0) index += count;
      if (words[states + index] !== JobState.FREE) continue;
      // The leader's record may be freed meanwhile, but then it has ended, and no answer is harmful.
      if (leaders !== 0 && Atomics.load(words, leaders + index) !== JobState.FINISHED) continue;
      if (Atomics.compareExchange(words, states + index, JobState.FREE, JobState.TAKEN) !== JobState.FREE) continue;
      this.step = step + 1;
      return this.isSole ? SOLE_JOB : this.first + index;
    }
    this.isExhausted = true;
    return NO_JOB;
  }

  finish(words: Int32Array, job: number, result: number): void {
    const states = this.task + Task.STATES;
    this.finished++;
    if (result === JobResult.AGAIN) this.repeats = true;
    // Only a last phase is followed by another task's, and no thread is in that before the first has been reported.
    if (this.first > 0) Atomics.store(words, states + job, JobState.FINISHED);
    else if (job === SOLE_JOB) {
      const ahead = Math.max(0, result - JobResult.AHEAD);
      for (let next = 1; next <= ahead; next++) words[states + next] = JobState.FINISHED;
      this.finished += ahead;
    }
  }

  /** Whether an older task may have come to have jobs. */
  mayBeOutranked(words: Int32Array): boolean {
    return this.phases !== null && this.phases !== words[this.queue + Queue.PHASES];
  }
}

export const startOfShare = (share: number, shares: number, jobs: number): number => Math.ceil((jobs * share) / shares);
