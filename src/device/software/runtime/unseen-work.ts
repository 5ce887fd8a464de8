import type { Heap } from '../memory/heap';
import type { Usage } from '../memory/usage';
import { Task } from '../schedule/protocol';

/** A task that draws to less storage than this is not worth following. */
export const LEAST_FOLLOWED_BYTES = 8 * 2 ** 20;

interface Producer {
  readonly serial: number;
  readonly record: number;
  readonly outputs: readonly Usage[];
}

/** Drops the tasks whose results nobody can see any more, as when a canvas is drawn to and then resized. */
export class UnseenWork {
  /** The pending tasks that have no effect but on their outputs, oldest first. */
  private readonly producers: Producer[] = [];

  constructor(private readonly heap: Heap) {}

  add(producer: Producer): void {
    this.producers.push(producer);
  }

  /** Must come before the records of tasks that have ended are freed. */
  forget(completed: number): void {
    while (this.producers.length > 0 && this.producers[0].serial <= completed) this.producers.shift();
  }

  /** For storage that has been deleted. */
  discard(usage: Usage): void {
    usage.isDiscarded = true;
    // A task that is kept may test or blend against what earlier ones left.
    const kept = new Set<Usage>();
    for (const { serial, record, outputs } of this.producers.toReversed()) {
      if (outputs.every((output) => output.isDiscarded && output.seenAt < serial && !kept.has(output))) {
        this.heap.i32[(record >>> 2) + Task.IS_DROPPED] = 1;
      } else for (const output of outputs) kept.add(output);
    }
  }
}
