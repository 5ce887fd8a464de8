import * as GL from '../../constants.generated';
import type { DeviceQuery, QueryKind } from '../../device/resources';
import type { Context } from '../context';
import { type Labelled, Names } from '../names';

export const QUERY_KINDS: ReadonlyMap<number, QueryKind> = new Map([
  [GL.SAMPLES_PASSED, 'samples'],
  [GL.ANY_SAMPLES_PASSED, 'any-samples'],
  [GL.ANY_SAMPLES_PASSED_CONSERVATIVE, 'any-samples'],
  [GL.PRIMITIVES_GENERATED, 'primitives'],
  [GL.TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, 'primitives-written'],
  [GL.TIME_ELAPSED, 'time'],
  [GL.TIMESTAMP, 'timestamp'],
]);

export class Query implements Labelled {
  label = '';
  active = false;
  /** Until it has, the result is 0 and the device knows nothing of it. */
  hasRun = false;
  /** WebGL sees a result only in a later task: the last task that ended it or found it unfinished. */
  hiddenInTask = -1;

  constructor(
    readonly name: number,
    readonly target: number,
    readonly counter: DeviceQuery,
  ) {}
}

/** The three occlusion targets cannot be active together, so they share a slot. */
export function slotOf(target: number): QueryKind {
  const kind = QUERY_KINDS.get(target)!;
  return kind === 'any-samples' ? 'samples' : kind;
}

export class QueryState {
  readonly names = new Names<Query>();
  readonly active = new Map<QueryKind, Query>();
  /** Whether conditional rendering lets commands by; null when it is not in progress. */
  condition: boolean | null = null;

  constructor(private readonly gl: Context) {}

  /** Whether conditional rendering says to skip draws, dispatches, clears and blits. */
  discards(): boolean {
    return this.condition === false;
  }

  create(name: number, target: number): Query {
    return this.names.set(name, new Query(name, target, this.gl.device.createQuery(QUERY_KINDS.get(target)!)));
  }

  destroy(query: Query): void {
    if (query.active) {
      query.counter.end();
      this.active.delete(slotOf(query.target));
    }
    query.counter.destroy();
  }

  release(): void {
    for (const query of this.names.values()) this.destroy(query);
  }
}
