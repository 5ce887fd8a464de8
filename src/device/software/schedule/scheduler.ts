/** Decides which task a thread works on. Every thread has one, over the same words, which one lock guards. */
import { IdleThreads, NO_THREAD } from './idle-threads';
import { CALLER, Control, Failure, FIRST_RELIEF, Help, Queue, slotOf, STAND_IN } from './protocol';
import { Task, Thread, THREAD_COUNT, threadRecord } from './protocol';
import { STOP } from './stop-word';
import { dropTasks, jobsOffered, leaderOf, neededFor, openTasks, reportTurn, SHORT_TASKS, vacancies } from './tasks';
import type { Turn } from './turn';

export const ANY_QUEUE = 0;

const LOCK_SPINS = 200;
/** For when the lock's holder has lost its core. */
const LOCK_NAP_MILLISECONDS = 0.05;
/** Those that wake go on to wake more, so that no thread spends long on it. */
const MOST_SLEEPERS_CALLED = 2;
/** A queue that has had to wait for its own tasks gains no more lead than this, and one long job costs no more. */
const MOST_SERVICE_MICROSECONDS = 20_000;

export class Scheduler {
  /** The whole heap, as far as any record that has been looked at. */
  words: Int32Array;
  readonly idle: IdleThreads;
  /** What `find` leaves of the task that it gives. */
  private offered = 0;
  private unended = 0;

  constructor(
    private readonly memory: WebAssembly.Memory,
    readonly control: number,
    private readonly thread: number,
  ) {
    this.words = new Int32Array(memory.buffer);
    this.idle = new IdleThreads(this.words, control);
  }

  /**
   * Ends the thread's turn, if it is in one, and begins another, at the oldest task with jobs to offer. A worker gives
   * `ANY_QUEUE`, and gets the one that has had the least time. If there is nothing to do, the thread is left idle.
   * The calling thread gets no turn once what it waits for has ended.
   */
  nextTurn(turn: Turn, only: number, hasSlept = false): boolean {
    this.lock();
    const left = this.endTurn(turn);
    const isWanted = turn.thread !== CALLER || !this.isWaitOver();
    const queue = only === ANY_QUEUE ? this.leastServed(turn.thread) : only;
    const task = queue !== 0 && isWanted ? this.find(queue, turn.thread) : 0;
    if (task !== 0) this.beginTurn(turn, queue, task);
    else if (isWanted) this.idle.add(turn.thread);
    if (left !== 0 && left !== turn.queue) this.callThreads(left, isWanted);
    if (task !== 0 && (left !== 0 || hasSlept || turn.thread === CALLER)) this.callThreads(queue, false);
    this.unlock();
    return task !== 0;
  }

  /** The thread takes no more jobs for now. */
  leave(turn: Turn): void {
    if (turn.queue === 0 && !this.idle.has(turn.thread)) return;
    this.lock();
    const left = this.endTurn(turn);
    if (left !== 0) this.callThreads(left, false);
    this.unlock();
  }

  /** Calls idle threads to a queue: as many as it has jobs for, or `atLeastOne` even if those seem too short. */
  offer(queue: number, atLeastOne: boolean): void {
    this.lock();
    this.callThreads(queue, atLeastOne);
    this.unlock();
  }

  /** For a queue whose work has proved long. */
  share(queue: number): void {
    this.lock();
    this.words[queue + Queue.SHARING] = SHORT_TASKS;
    this.callThreads(queue, false);
    this.unlock();
  }

  /** Stops the queue's running jobs and drops the others, now and from now on. The first failure is the one kept. */
  fail(queue: number, failure: number): void {
    this.lock();
    const { words } = this;
    Atomics.compareExchange(words, queue + Queue.FAILURE, Failure.NONE, failure);
    for (let thread = 0, crew = words[queue + Queue.CREW]; crew > 0 && thread < THREAD_COUNT; thread++) {
      const record = threadRecord(this.control, thread);
      if (words[record + Thread.QUEUE] !== queue) continue;
      Atomics.store(words, words[record + Thread.STOP_WORD], STOP);
      crew--;
    }
    this.isDead(queue);
    this.unlock();
  }

  /** Ends the turn that a dead worker left, so that its share group can be freed. */
  recover(turn: Turn): void {
    const record = threadRecord(this.control, turn.thread);
    Atomics.compareExchange(this.words, this.control + Control.LOCK, turn.thread + 1, 0);
    turn.queue = this.words[record + Thread.QUEUE];
    turn.task = this.words[record + Thread.TASK];
    if (turn.queue !== 0) this.fail(turn.queue, Failure.WORKER_DIED);
    this.leave(turn);
  }

  /** Workers see only the queues that are listed. */
  list(queue: number): void {
    this.lock();
    const { words, control } = this;
    words[queue + Queue.SERVICE] = words[control + Control.SERVICE];
    words[queue + Queue.NEXT] = words[control + Control.FIRST_QUEUE];
    words[control + Control.FIRST_QUEUE] = queue;
    this.unlock();
  }

  unlist(queue: number): void {
    this.lock();
    const { words } = this;
    let link = this.control + Control.FIRST_QUEUE;
    while (words[link] !== queue) link = words[link] + Queue.NEXT;
    words[link] = words[queue + Queue.NEXT];
    this.unlock();
  }

  /** Another thread may have grown the memory. Growing it by nothing brings this one's view and bounds up to date. */
  private seeWholeHeap(): Int32Array {
    if (this.words[this.control + Control.HEAP_WORDS] > this.words.length) {
      if (this.thread !== CALLER) this.memory.grow(0);
      this.words = new Int32Array(this.memory.buffer);
    }
    return this.words;
  }

  private lock(): void {
    const { words } = this;
    const lock = this.control + Control.LOCK;
    for (let spins = 0; ; spins++) {
      const holder = spins === 0 ? 0 : Atomics.load(words, lock);
      if (holder === 0 && Atomics.compareExchange(words, lock, 0, this.thread + 1) === 0) break;
      if (holder !== 0 && spins > LOCK_SPINS) Atomics.wait(words, lock, holder, LOCK_NAP_MILLISECONDS);
    }
    this.seeWholeHeap();
  }

  private unlock(): void {
    Atomics.store(this.words, this.control + Control.LOCK, 0);
    this.idle.wakeCalled();
  }

  private beginTurn(turn: Turn, queue: number, task: number): void {
    const { words } = this;
    const record = threadRecord(this.control, turn.thread);
    const leader = leaderOf(words, queue, task);
    const isFree = leader === 0 && (words[task + Task.LAST_NEEDS] & this.unended) === 0;
    turn.begin(words, queue, task, this.offered, leader, isFree);
    words[task + Task.CREW]++;
    words[queue + Queue.CREW]++;
    words[record + Thread.QUEUE] = queue;
    words[record + Thread.TASK] = task;
    words[record + Thread.TURNS]++;
    if (turn.alarm > 0) Atomics.store(words, words[record + Thread.STOP_WORD], turn.alarm);
  }

  /** Gives the turn's queue, or 0. */
  private endTurn(turn: Turn): number {
    const { words, control } = this;
    const { queue, thread } = turn;
    this.idle.remove(thread);
    if (queue === 0) return 0;
    words[queue + Queue.SERVICE] += Math.min(turn.microseconds, MOST_SERVICE_MICROSECONDS);
    if (reportTurn(words, turn) && this.isAwaited(queue) && this.isWaitOver()) this.idle.call(CALLER);
    this.isDead(queue);
    const record = threadRecord(control, thread);
    words[record + Thread.QUEUE] = words[words[record + Thread.STOP_WORD]] = turn.queue = 0;
    return queue;
  }

  private isWaitOver(): boolean {
    const { words, control } = this;
    const queue = words[control + Control.AWAITED_QUEUE];
    const serial = words[control + Control.AWAITED_TASK];
    if (((words[queue + Queue.COMPLETED] - serial) | 0) >= 0) return true;
    return words[control + Control.AWAITS_ALL] === 0 && words[slotOf(queue, serial)] === 0;
  }

  private isAwaited(queue: number): boolean {
    return this.idle.has(CALLER) && this.words[this.control + Control.AWAITED_QUEUE] === queue;
  }

  /** If the queue has failed, this drops its tasks as soon as it can. */
  private isDead(queue: number): boolean {
    if (this.words[queue + Queue.FAILURE] === Failure.NONE) return false;
    if (dropTasks(this.words, queue) && this.isAwaited(queue)) this.idle.call(CALLER);
    return true;
  }

  private leastServed(thread: number): number {
    const { control } = this;
    const first = this.words[control + Control.FIRST_QUEUE];
    if (first === 0 || this.words[first + Queue.NEXT] === 0) {
      this.words[control + Control.SERVICE] = this.words[first + Queue.SERVICE];
      return first;
    }
    const clock = this.words[control + Control.SERVICE];
    let [best, least] = [0, Infinity];
    for (let queue = first; queue !== 0; queue = this.words[queue + Queue.NEXT]) {
      const service = Math.max((this.words[queue + Queue.SERVICE] - clock) | 0, -MOST_SERVICE_MICROSECONDS);
      this.words[queue + Queue.SERVICE] = clock + service;
      if (service < least && this.find(queue, thread) !== 0) [best, least] = [queue, service];
    }
    if (best !== 0 && least > 0) this.words[control + Control.SERVICE] = clock + least;
    return best;
  }

  /** The oldest task that has a job for the thread, or 0. */
  private find(queue: number, thread: number): number {
    if (this.isDead(queue)) return 0;
    const open = openTasks(this.words, queue);
    const words = this.seeWholeHeap();
    const completed = words[queue + Queue.COMPLETED];
    // Any other task might hold up the calling thread long after what it waits for has ended.
    const isChoosy = thread === CALLER && open > 1 && words[this.control + Control.AWAITS_ALL] === 0;
    const needed = isChoosy ? neededFor(words, queue, words[this.control + Control.AWAITED_TASK]) : -1;
    for (let age = 1, unended = 0; age <= open; age++, unended <<= 1) {
      const task = words[slotOf(queue, completed + age)];
      if (task === 0) continue;
      this.unended = unended;
      this.offered = needed & (1 << (age - 1)) ? jobsOffered(words, queue, task, unended) : 0;
      if (vacancies(words, task, this.offered) > 0 && this.mayServe(thread, queue, words[task + Task.THREADS]))
        return task;
      unended |= 1;
    }
    return 0;
  }

  private mayServe(thread: number, queue: number, threads: number): boolean {
    if (thread < STAND_IN) return thread < threads;
    const help = threads > 1 ? this.words[queue + Queue.HELP] : Help.NONE;
    return thread < FIRST_RELIEF ? help !== Help.NONE : help === Help.RELIEF && this.words[queue + Queue.CREW] === 0;
  }

  private callThreads(queue: number, atLeastOne: boolean): void {
    const { idle } = this;
    if (this.isDead(queue) || idle.count === 0) return;
    const isShared = this.words[queue + Queue.SHARING] > 0;
    if (!isShared && !(atLeastOne && this.words[queue + Queue.CREW] === 0)) return;
    const open = openTasks(this.words, queue);
    const words = this.seeWholeHeap();
    const completed = words[queue + Queue.COMPLETED];
    let [wanted, threads] = [0, 0];
    for (let age = 1, unended = 0; age <= open && wanted < idle.count; age++, unended <<= 1) {
      const task = words[slotOf(queue, completed + age)];
      if (task === 0) continue;
      const places = vacancies(words, task, jobsOffered(words, queue, task, unended));
      if (places > 0) threads = Math.max(threads, words[task + Task.THREADS]);
      wanted += places;
      unended |= 1;
    }
    if (!isShared) wanted = Math.min(wanted, 1);
    let sleepers = 0;
    for (let thread = idle.from(0); thread !== NO_THREAD && wanted > 0; thread = idle.from(thread + 1)) {
      if (thread === CALLER ? !this.isAwaited(queue) : !this.mayServe(thread, queue, threads)) continue;
      wanted--;
      if (idle.call(thread) && ++sleepers === MOST_SLEEPERS_CALLED) return;
    }
  }
}
