import * as GL from '../../constants.generated';
import { EnumGroup } from '../api';
import { checkIndex, makeNames } from '../arguments';
import type { Context } from '../context';
import { Dirty } from '../dirty';
import { describeValue, enumName, invalidEnum, invalidOperation, invalidValue } from '../errors';
import { describeObject } from '../names';
import { deleteNamed } from '../object-names';
import { currentTask } from '../sync/tasks';
import { type Query, QUERY_KINDS, slotOf } from './state';

export const QUERY_TARGETS = new EnumGroup('query target', QUERY_KINDS.keys());

const CONDITIONS = new EnumGroup('conditional rendering mode', [
  GL.QUERY_WAIT,
  GL.QUERY_NO_WAIT,
  GL.QUERY_BY_REGION_WAIT,
  GL.QUERY_BY_REGION_NO_WAIT,
  GL.QUERY_WAIT_INVERTED,
  GL.QUERY_NO_WAIT_INVERTED,
  GL.QUERY_BY_REGION_WAIT_INVERTED,
  GL.QUERY_BY_REGION_NO_WAIT_INVERTED,
]);

export const describeQuery = (query: Query): string => describeObject('query', query);

function checkSpanTarget(gl: Context, target: number, index: number): void {
  gl.api.check(QUERY_TARGETS, target);
  if (target === GL.TIMESTAMP) invalidEnum('a TIMESTAMP query has no beginning or end: use queryCounter');
  checkIndex(index, 1, 'the index');
}

/** A name becomes an object, of one target for good, when it is first used. */
function queryToRun(gl: Context, id: number, target: number): Query {
  const query = gl.queries.names.get(id);
  if (query === undefined) {
    const mayChoose = gl.api.name === 'compatibility' && Number.isInteger(id) && id > 0;
    if (!gl.queries.names.isInUse(id) && !mayChoose)
      invalidOperation(`${describeValue(id)} is not a name from genQueries`);
    return gl.queries.create(id, target);
  }
  if (query.active) invalidOperation(`${describeQuery(query)} is already active`);
  if (query.target !== target) {
    invalidOperation(`${describeQuery(query)} counts ${enumName(query.target)}, not ${enumName(target)}`);
  }
  return query;
}

function end(gl: Context, query: Query): void {
  query.counter.end();
  query.active = false;
  query.hasRun = true;
  if (gl.api.es) query.hiddenInTask = currentTask();
}

function activeQuery(gl: Context, target: number): Query | undefined {
  const query = gl.queries.active.get(slotOf(target));
  return query?.target === target ? query : undefined;
}

/** Reserves `n` query names; each becomes an object when it is first used. */
export function genQueries(gl: Context, n: number): number[] {
  return makeNames(n, () => gl.queries.names.reserve());
}

/** Makes `n` query objects for a target. */
export function createQueries(gl: Context, target: number, n: number): number[] {
  gl.api.check(QUERY_TARGETS, target);
  return makeNames(n, () => gl.queries.create(gl.queries.names.reserve(), target).name);
}

/** Deletes queries, ending any that are active. */
export function deleteQueries(gl: Context, ids: ArrayLike<number>): void {
  deleteNamed(gl.queries.names, ids, (query) => gl.queries.destroy(query));
}

/** Whether a name is a query object. */
export function isQuery(gl: Context, id: number): boolean {
  return gl.queries.names.get(id) !== undefined;
}

/** Starts counting in one vertex stream. There is one stream, 0. */
export function beginQueryIndexed(gl: Context, target: number, index: number, id: number): void {
  checkSpanTarget(gl, target, index);
  const running = gl.queries.active.get(slotOf(target));
  if (running !== undefined)
    invalidOperation(`${describeQuery(running)} is still counting ${enumName(running.target)}`);
  const query = queryToRun(gl, id, target);
  query.counter.begin();
  query.active = true;
  gl.queries.active.set(slotOf(target), query);
}

/** Stops counting in one vertex stream. There is one stream, 0. */
export function endQueryIndexed(gl: Context, target: number, index: number): void {
  checkSpanTarget(gl, target, index);
  end(gl, activeQuery(gl, target) ?? invalidOperation(`no ${enumName(target)} query is active`));
  gl.queries.active.delete(slotOf(target));
}

/** Starts counting samples, primitives or time. */
export function beginQuery(gl: Context, target: number, id: number): void {
  beginQueryIndexed(gl, target, 0, id);
}

/** Stops the target's active query. */
export function endQuery(gl: Context, target: number): void {
  endQueryIndexed(gl, target, 0);
}

/** Records the time, in nanoseconds, at which all earlier commands have ended. */
export function queryCounter(gl: Context, id: number, target: number): void {
  if (target !== GL.TIMESTAMP) invalidEnum(`${enumName(target)} is not TIMESTAMP`);
  end(gl, queryToRun(gl, id, target));
}

/** CURRENT_QUERY or QUERY_COUNTER_BITS of a target in one vertex stream. */
export function getQueryIndexed(gl: Context, target: number, index: number, pname: number): number {
  gl.api.check(QUERY_TARGETS, target);
  checkIndex(index, 1, 'the index');
  if (pname === GL.CURRENT_QUERY) return activeQuery(gl, target)?.name ?? 0;
  if (pname !== GL.QUERY_COUNTER_BITS) invalidEnum(`${enumName(pname)} is not CURRENT_QUERY or QUERY_COUNTER_BITS`);
  // Results are JavaScript numbers.
  return QUERY_KINDS.get(target) === 'any-samples' ? 1 : 53;
}

/** CURRENT_QUERY or QUERY_COUNTER_BITS of a target. */
export function getQuery(gl: Context, target: number, pname: number): number {
  return getQueryIndexed(gl, target, 0, pname);
}

/** Skips draws, dispatches, clears and blits if an occlusion query counted nothing. */
export function beginConditionalRender(gl: Context, id: number, mode: number): void {
  if (gl.queries.condition !== null) invalidOperation('conditional rendering is already in progress');
  const query = gl.queries.names.get(id) ?? invalidValue(`${describeValue(id)} is not a query`);
  gl.api.check(CONDITIONS, mode);
  if (slotOf(query.target) !== 'samples') invalidOperation(`${describeQuery(query)} does not count samples`);
  if (query.active) invalidOperation(`${describeQuery(query)} is still active`);
  // The NO_WAIT modes wait too, so that the picture does not depend on timing.
  const passed = query.hasRun && query.counter.result() > 0;
  gl.queries.condition = mode >= GL.QUERY_WAIT_INVERTED ? !passed : passed;
  gl.dirty |= Dirty.FEEDBACK;
}

/** Ends conditional rendering. */
export function endConditionalRender(gl: Context): void {
  if (gl.queries.condition === null) invalidOperation('conditional rendering is not in progress');
  gl.queries.condition = null;
  gl.dirty |= Dirty.FEEDBACK;
}
