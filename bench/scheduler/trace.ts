// Records the tasks of a frame, as they are cut for a number of threads, while the calling thread runs them all.
import { JobResult, SOLE_JOB, Task } from '../../src/device/software/schedule/protocol';
import type { TaskRequest } from '../../src/device/software/schedule/tasks';
import { runtimeInUse } from '../../test/support/runtime';

/** What the calling thread did, in order. Times are in microseconds, and `after` is its own since the last step. */
export type Step =
  | { kind: 'task'; after: number; request: TaskRequest; durations: number[]; results: number[] }
  | { kind: 'wait'; after: number; serial: number; all: boolean };

type TaskStep = Extract<Step, { kind: 'task' }>;

const microseconds = (): number => 1000 * performance.now();

/** Gives a function that puts the method back. */
function intercept(owner, name: string, make: (original) => unknown): () => void {
  const original = owner[name];
  owner[name] = make(original.bind(owner));
  return () => (owner[name] = original);
}

function traceOnce(frame: () => void): Step[] {
  const runtime = runtimeInUse();
  const { runner, waiter, heap } = runtime;
  const steps: Step[] = [];
  const tasks: TaskStep[] = [];
  let [firstSerial, last] = [0, microseconds()];
  const sinceLast = () => -last + (last = microseconds());
  const restorers = [
    intercept(runtime.pool, 'grow', () => () => 0),
    intercept(runtime, 'submit', (submit) => (queue, request, ...rest) => {
      firstSerial ||= queue.serial;
      const { threads } = request;
      submit(queue, Object.assign(request, { threads: 1 }), ...rest);
      tasks.push({ kind: 'task', after: sinceLast(), request: { ...request, threads }, durations: [], results: [] });
      steps.push(tasks.at(-1)!);
    }),
    intercept(waiter, 'wait', (wait) => (queue, serial, awaited, ...rest) => {
      if (serial >= queue.serial) queue.closeBatch();
      if (queue.hasCompleted(serial)) return true;
      const number = Math.min(serial, queue.lastSerial) - firstSerial + 1;
      steps.push({ kind: 'wait', after: sinceLast(), serial: number, all: awaited === 'all' });
      const ended = wait(queue, serial, awaited, ...rest);
      sinceLast();
      return ended;
    }),
    intercept(runner, 'kernelFor', (kernelFor) => (slot) => {
      const [kernel, task] = [kernelFor(slot), tasks[heap.i32[runner.turn.task + Task.SERIAL] - firstSerial]];
      return (args, job, scratch) => {
        const start = microseconds();
        // The replay may find the last phase held back, so each phase is recorded by itself.
        const number = Math.max(job, 0);
        task.results[number] = kernel(args, number, scratch);
        task.durations[number] = microseconds() - start;
        return job === SOLE_JOB ? JobResult.AHEAD : task.results[number];
      };
    }),
  ];
  frame();
  for (const restore of restorers) restore();
  return steps;
}

/** `frame` must end with a wait for all its work. Each time is the least of several frames, to leave out interruptions. */
export function traceFrame(frame: () => void, frames: number): Step[] {
  const [steps, ...others] = Array.from({ length: frames }, () => traceOnce(frame));
  for (const other of others.filter(({ length }) => length === steps.length)) {
    for (const [index, step] of steps.entries()) {
      const twin = other[index];
      step.after = Math.min(step.after, twin.after);
      if (step.kind !== 'task' || twin.kind !== 'task' || twin.request.jobs !== step.request.jobs) continue;
      step.durations = step.durations.map((duration, job) => Math.min(duration, twin.durations[job]));
    }
  }
  return steps;
}
