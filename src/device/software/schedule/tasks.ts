/** The life of a queue's tasks: which can run, and what follows when jobs end. All but `publish` need the lock. */
import { Failure, JobState, Queue, slotOf, Task, WINDOW } from './protocol';
import type { Turn } from './turn';

/** A task that takes less than this ends sooner on one thread than on two. */
export const WORTH_SHARING_MICROSECONDS = 10;
/** After this many short tasks in a row, no other thread is called until one proves long. */
export const SHORT_TASKS = 8;

export interface TaskRequest {
  /** Room for `taskBytes(jobs)`, until the task has ended. */
  record: number;
  kernel: number;
  args: number;
  threads: number;
  shares: number;
  gate: number;
  jobs: number;
  firstNeeds: number;
  lastNeeds: number;
  follows: number;
}

export const taskBytes = (jobs: number): number => 4 * (Task.STATES + jobs);

function restart(words: Int32Array, task: number): void {
  const end = task + Task.STATES + words[task + Task.JOBS];
  for (let word = task + Task.CREW; word < end; word++) words[word] = JobState.FREE;
}

/** Its slot must be free. */
export function publish(words: Int32Array, queue: number, serial: number, request: TaskRequest): void {
  const task = request.record >>> 2;
  words[task + Task.KERNEL] = request.kernel;
  words[task + Task.ARGUMENTS] = request.args;
  words[task + Task.SERIAL] = serial;
  words[task + Task.THREADS] = request.threads;
  words[task + Task.SHARES] = request.shares;
  words[task + Task.GATE] = request.gate;
  words[task + Task.JOBS] = request.jobs;
  words[task + Task.FIRST_NEEDS] = request.firstNeeds;
  words[task + Task.LAST_NEEDS] = request.firstNeeds | request.lastNeeds;
  words[task + Task.FOLLOWS] = request.follows;
  words[task + Task.IS_DROPPED] = 0;
  restart(words, task);
  words[slotOf(queue, serial)] = task;
  Atomics.store(words, queue + Queue.SUBMITTED, serial);
}

/** How many tasks, from the oldest that has not ended, are in the window. */
export function openTasks(words: Int32Array, queue: number): number {
  return Math.min((Atomics.load(words, queue + Queue.SUBMITTED) - words[queue + Queue.COMPLETED]) | 0, WINDOW);
}

/** The task that this one follows job by job, or 0 if there is none or it has ended. */
export function leaderOf(words: Int32Array, queue: number, task: number): number {
  const distance = words[task + Task.FOLLOWS];
  const serial = words[task + Task.SERIAL] - distance;
  return distance > 0 && ((serial - words[queue + Queue.COMPLETED]) | 0) > 0 ? words[slotOf(queue, serial)] : 0;
}

/** The open tasks that cannot be left out if this one is to end, as a mask whose bit 0 is the oldest. */
export function neededFor(words: Int32Array, queue: number, serial: number): number {
  const completed = words[queue + Queue.COMPLETED];
  const place = (serial - completed - 1) | 0;
  if (place >= WINDOW) return -1;
  let needed = 0;
  for (let at = place, needs = 1; at >= 0; at--, needs >>>= 1) {
    const task = needs & 1 ? words[slotOf(queue, completed + 1 + at)] : 0;
    if (task === 0) continue;
    needed |= 1 << at;
    needs |= words[task + Task.LAST_NEEDS] | (1 << words[task + Task.FOLLOWS]);
  }
  return needed;
}

/** How many of a task's jobs can be run or have been. `unended` is a mask of the tasks before it. */
export function jobsOffered(words: Int32Array, queue: number, task: number, unended: number): number {
  const gate = words[task + Task.GATE];
  if (words[task + Task.FINISHED] < gate) return words[task + Task.FIRST_NEEDS] & unended ? 0 : gate;
  if (words[task + Task.LAST_NEEDS] & unended) return 0;
  const leader = leaderOf(words, queue, task);
  if (leader === 0) return words[task + Task.JOBS];
  return gate + words[leader + Task.FINISHED] - words[leader + Task.GATE];
}

/** At most this many more threads would find a job. */
export function vacancies(words: Int32Array, task: number, offered: number): number {
  if (offered <= words[task + Task.EXHAUSTED]) return 0;
  return Math.max(0, offered - words[task + Task.FINISHED] - words[task + Task.CREW]);
}

/** Adds a turn's work to its task, and says whether that has ended. */
export function reportTurn(words: Int32Array, turn: Turn): boolean {
  const { queue, task } = turn;
  const wasInFirstPhase = words[task + Task.FINISHED] < words[task + Task.GATE];
  const finished = (words[task + Task.FINISHED] += turn.finished);
  const crew = --words[task + Task.CREW];
  words[queue + Queue.CREW]--;
  words[task + Task.MICROSECONDS] = Math.min(words[task + Task.MICROSECONDS] + turn.microseconds, 2 ** 30);
  if (turn.repeats) words[task + Task.REPEATS] = 1;
  if (turn.isExhausted) words[task + Task.EXHAUSTED] = Math.max(words[task + Task.EXHAUSTED], turn.offered);
  if (wasInFirstPhase && finished >= words[task + Task.GATE]) words[queue + Queue.PHASES]++;
  if (finished < words[task + Task.JOBS] || crew > 0 || words[queue + Queue.FAILURE] !== Failure.NONE) return false;

  words[queue + Queue.PHASES]++;
  const isLong = words[task + Task.MICROSECONDS] > WORTH_SHARING_MICROSECONDS;
  words[queue + Queue.SHARING] = isLong ? SHORT_TASKS : Math.max(0, words[queue + Queue.SHARING] - 1);
  if (words[task + Task.REPEATS]) {
    restart(words, task);
    return false;
  }
  Atomics.store(words, slotOf(queue, words[task + Task.SERIAL]), 0);
  let completed = words[queue + Queue.COMPLETED];
  for (let open = openTasks(words, queue); open > 0 && words[slotOf(queue, completed + 1)] === 0; open--) completed++;
  Atomics.store(words, queue + Queue.COMPLETED, completed);
  return true;
}

/** For a queue that has failed. Its tasks end all at once, when no thread is in any, and this says whether they have. */
export function dropTasks(words: Int32Array, queue: number): boolean {
  if (words[queue + Queue.CREW] > 0) return false;
  Atomics.store(words, queue + Queue.COMPLETED, Atomics.load(words, queue + Queue.SUBMITTED));
  return true;
}
