// Reaches the software device's runtime in this thread, for tests and benchmarks of the scheduler.
import type { Runtime } from '../../src/device/software/runtime/runtime';
import { CALLER, Thread, THREAD_COUNT, threadRecord } from '../../src/device/software/schedule/protocol';

/** A context must have been made. */
export function runtimeInUse(): Runtime {
  const key = Object.getOwnPropertySymbols(globalThis).find(({ description }) =>
    description?.startsWith('anygl runtime'),
  );
  return globalThis[key!].inUse;
}

/** How many turns at a task each worker has taken, by its number, for those that have taken any. */
export function turnsOfWorkers(): Map<number, number> {
  const { heap, runner } = runtimeInUse();
  const turnsOf = (thread: number) => heap.i32[threadRecord(runner.scheduler.control, thread) + Thread.TURNS];
  const threads = Array.from({ length: THREAD_COUNT }, (_, thread) => thread);
  return new Map(threads.filter((thread) => thread !== CALLER && turnsOf(thread) > 0).map((t) => [t, turnsOf(t)]));
}
