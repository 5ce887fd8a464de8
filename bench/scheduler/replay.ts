// A model of a machine with many cores: the real scheduler hands out a trace's jobs, on a simulated clock. It knows
// nothing of caches or of memory's bandwidth, so each job takes as long as it did on one thread.
import { SPIN_MILLISECONDS } from '../../src/device/software/schedule/idle-threads';
import { TURN_MILLISECONDS } from '../../src/device/software/schedule/job-runner';
import {
  CALLER,
  Control,
  Idling,
  JobResult,
  Queue,
  SOLE_JOB,
  slotOf,
  Task,
  Thread,
  threadRecord,
} from '../../src/device/software/schedule/protocol';
import { ANY_QUEUE, Scheduler } from '../../src/device/software/schedule/scheduler';
import { publish, SHORT_TASKS, taskBytes } from '../../src/device/software/schedule/tasks';
import { NO_JOB, Turn } from '../../src/device/software/schedule/turn';
import type { Step } from './trace';

/** Assumed, in microseconds. The lock is held by one thread at a time, and a thread pays for each sleeper that it wakes. */
export const COSTS = { lock: 0.6, claim: 0.15, callSpinner: 0.1, notify: 5, wake: 50 } as const;

const [CONTROL, QUEUE] = [16, 16 + Control.WORDS];
const SPARE_WORD = 1;

/** A thread's program. It yields the microseconds that pass, or IDLE until it is called, and learns whether it slept. */
type Program = Generator<number, void, boolean>;
const IDLE = Infinity;

class Machine {
  now = 0;
  private readonly scheduler: Scheduler;
  private readonly words: Int32Array;
  private readonly tasks: Extract<Step, { kind: 'task' }>[] = [];
  private nextRecord = 4 * (QUEUE + Queue.WORDS);
  private lockFreeAt = 0;
  private readonly threads: { program: Program; at: number; idleSince: number; hasSlept: boolean }[];

  constructor(steps: Step[], threads: number, withCalls: boolean) {
    this.scheduler = new Scheduler(
      new WebAssembly.Memory({ initial: 256, maximum: 256, shared: true }),
      CONTROL,
      CALLER,
    );
    this.words = this.scheduler.words;
    this.words[QUEUE + Queue.SHARING] = SHORT_TASKS;
    this.scheduler.list(QUEUE);
    this.threads = Array.from({ length: threads }, (_, thread) => {
      this.words[threadRecord(CONTROL, thread) + Thread.STOP_WORD] = SPARE_WORD;
      if (thread === CALLER) return { program: this.call(steps, withCalls), at: 0, idleSince: 0, hasSlept: false };
      // Every worker is asleep when the frame begins.
      this.scheduler.idle.add(thread);
      return {
        program: this.work(new Turn(thread), ANY_QUEUE, () => false, true),
        at: IDLE,
        idleSince: -IDLE,
        hasSlept: true,
      };
    });
  }

  run(): void {
    for (;;) {
      const thread = this.threads.reduce((a, b) => (b.at < a.at ? b : a));
      if (thread.at === IDLE) throw new Error('Every thread is idle');
      this.now = thread.at;
      const { done, value } = thread.program.next(thread.hasSlept);
      if (done) return;
      thread.at = this.now + value;
      if (value === IDLE) thread.idleSince = this.now;
    }
  }

  private *locked(action: () => void): Program {
    const start = Math.max(this.now, this.lockFreeAt);
    this.lockFreeAt = start + COSTS.lock;
    yield start - this.now;
    const waiting = [...this.threads.entries()].filter(([thread]) => this.scheduler.idle.has(thread));
    for (const [number, thread] of waiting) {
      thread.hasSlept = thread.at === IDLE && this.now - thread.idleSince > 1000 * SPIN_MILLISECONDS;
      if (thread.hasSlept) this.words[threadRecord(CONTROL, number) + Thread.IDLING] = Idling.ASLEEP;
    }
    action();
    let spent: number = COSTS.lock;
    for (const [number, thread] of waiting) {
      if (this.scheduler.idle.has(number) || thread.at !== IDLE) continue;
      spent += thread.hasSlept ? COSTS.notify : COSTS.callSpinner;
      if (!thread.hasSlept) this.lockFreeAt += COSTS.callSpinner;
      thread.at = this.now + spent + (thread.hasSlept ? COSTS.wake : 0);
    }
    yield spent;
  }

  private *work(turn: Turn, queue: number, isOver: () => boolean, hasSlept = false): Program {
    const { scheduler, words } = this;
    for (;;) {
      yield* this.locked(() => scheduler.nextTurn(turn, queue, hasSlept));
      if (turn.queue === 0 && isOver()) return yield* this.locked(() => scheduler.leave(turn));
      hasSlept = turn.queue === 0 && scheduler.idle.has(turn.thread) && (yield IDLE);
      if (turn.queue === 0) continue;
      const { durations, results } = this.tasks[words[turn.task + Task.SERIAL] - 1];
      const start = this.now;
      for (let job = turn.claim(words); job !== NO_JOB; job = turn.claim(words)) {
        yield COSTS.claim + durations[Math.max(job, 0)];
        turn.finish(words, job, job === SOLE_JOB ? JobResult.AHEAD : results[job]);
        turn.microseconds = Math.ceil(this.now - start);
        if (turn.microseconds > 1000 * TURN_MILLISECONDS || turn.mayBeOutranked(words)) break;
      }
    }
  }

  private *call(steps: Step[], withCalls: boolean): Program {
    const { scheduler, words } = this;
    for (const step of steps) {
      if (withCalls) yield step.after;
      if (step.kind === 'task') {
        publish(words, QUEUE, this.tasks.push(step), { ...step.request, record: this.nextRecord });
        this.nextRecord += taskBytes(step.request.jobs);
        yield* this.locked(() => scheduler.share(QUEUE));
        continue;
      }
      words.set([QUEUE, step.serial, Number(step.all)], CONTROL + Control.AWAITED_QUEUE);
      const isOver = () =>
        words[QUEUE + Queue.COMPLETED] >= step.serial || (!step.all && words[slotOf(QUEUE, step.serial)] === 0);
      yield* this.work(new Turn(CALLER), QUEUE, isOver);
    }
  }
}

/** The frame's milliseconds. Without the calls, the calling thread takes no time between tasks. */
export function replay(steps: Step[], threads: number, withCalls: boolean): number {
  const machine = new Machine(steps, threads, withCalls);
  machine.run();
  return machine.now / 1000;
}
