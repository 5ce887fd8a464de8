import * as GL from '../../constants.generated';
import type { QueryResultRequest } from '../../device/resources';
import { EnumGroup } from '../api';
import { checkSize } from '../arguments';
import type { BufferObject } from '../buffers/buffer-object';
import { checkHolds, checkUsable, findBuffer } from '../buffers/use';
import { type Output, store } from '../c-forms/outputs';
import type { Context } from '../context';
import { describeValue, invalidOperation } from '../errors';
import { currentTask } from '../sync/tasks';
import { describeQuery } from './queries';
import type { Query } from './state';

type ResultType = QueryResultRequest['type'];

export const QUERY_PARAMETERS = new EnumGroup('query parameter', [
  GL.QUERY_RESULT,
  GL.QUERY_RESULT_AVAILABLE,
  GL.QUERY_RESULT_NO_WAIT,
  GL.QUERY_TARGET,
]);

const LARGEST = { int32: 2 ** 31 - 1, uint32: 2 ** 32 - 1, int64: Infinity, uint64: Infinity };
const OUTPUT_TYPES = { int32: 'int', uint32: 'uint', int64: 'int64', uint64: 'int64' } as const;

function endedQuery(gl: Context, id: number, pname: number): Query {
  const query = gl.queries.names.get(id) ?? invalidOperation(`${describeValue(id)} is not a query that has been used`);
  if (query.active) invalidOperation(`${describeQuery(query)} is still active`);
  gl.api.check(QUERY_PARAMETERS, pname);
  return query;
}

function isAvailable(gl: Context, query: Query): boolean {
  if (!query.hasRun) return true;
  if (!gl.api.es) return query.counter.available();
  if (query.hiddenInTask === currentTask()) return false;
  if (query.counter.available()) return true;
  query.hiddenInTask = currentTask();
  return false;
}

/** A query's result, whether it is ready, or its target. QUERY_RESULT_NO_WAIT gives null until it is ready. */
export function getQueryParameter(gl: Context, id: number, pname: number): number | boolean | null {
  const query = endedQuery(gl, id, pname);
  if (pname === GL.QUERY_TARGET) return query.target;
  if (pname === GL.QUERY_RESULT_AVAILABLE) return isAvailable(gl, query);
  if (pname === GL.QUERY_RESULT_NO_WAIT && !isAvailable(gl, query)) return null;
  if (!query.hasRun || (gl.api.es && !isAvailable(gl, query))) return 0;
  return query.counter.result();
}

function writeResult(
  gl: Context,
  id: number,
  buffer: BufferObject,
  pname: number,
  offset: number,
  type: ResultType,
): void {
  const query = endedQuery(gl, id, pname);
  const words = type.endsWith('64') ? 2 : 1;
  checkSize(offset, 'the offset');
  checkUsable(gl, buffer);
  checkHolds(buffer, offset, 4 * words, 'the result');
  if (!query.hasRun || pname === GL.QUERY_TARGET) {
    const known = Uint32Array.of(Number(getQueryParameter(gl, id, pname)), 0);
    return buffer.storage.write(offset, known.subarray(0, words));
  }
  const value =
    pname === GL.QUERY_RESULT ? 'result' : pname === GL.QUERY_RESULT_AVAILABLE ? 'available' : 'result-if-available';
  query.counter.writeResult({ value, type }, buffer.storage, offset);
}

function getOrWrite(
  gl: Context,
  id: number,
  pname: number,
  offset: number | Output | undefined,
  type: ResultType,
): number | boolean | null {
  if (offset === undefined || typeof offset === 'object') {
    const value = getQueryParameter(gl, id, pname);
    if (offset !== undefined && value !== null) store(offset, OUTPUT_TYPES[type], [Number(value)]);
    return typeof value === 'number' ? Math.min(value, LARGEST[type]) : value;
  }
  const buffer = gl.buffers.query ?? invalidOperation('an offset is given, but no buffer is bound to QUERY_BUFFER');
  writeResult(gl, id, buffer, pname, offset, type);
  return null;
}

/** A query's value as a signed 32-bit integer, also put in an array if given; an offset writes it to the QUERY_BUFFER. */
export function getQueryObjectiv(
  gl: Context,
  id: number,
  pname: number,
  offset?: number | Output,
): number | boolean | null {
  return getOrWrite(gl, id, pname, offset, 'int32');
}

/** Writes a query's value into a buffer as a signed 32-bit integer. */
export function getQueryBufferObjectiv(gl: Context, id: number, buffer: number, pname: number, offset: number): void {
  writeResult(gl, id, findBuffer(gl, buffer), pname, offset, 'int32');
}

/** A query's value as an unsigned 32-bit integer, also put in an array if given; an offset writes it to the QUERY_BUFFER. */
export function getQueryObjectuiv(
  gl: Context,
  id: number,
  pname: number,
  offset?: number | Output,
): number | boolean | null {
  return getOrWrite(gl, id, pname, offset, 'uint32');
}

/** Writes a query's value into a buffer as an unsigned 32-bit integer. */
export function getQueryBufferObjectuiv(gl: Context, id: number, buffer: number, pname: number, offset: number): void {
  writeResult(gl, id, findBuffer(gl, buffer), pname, offset, 'uint32');
}

/** A query's value as a signed 64-bit integer, also put in an array if given; an offset writes it to the QUERY_BUFFER. */
export function getQueryObjecti64v(
  gl: Context,
  id: number,
  pname: number,
  offset?: number | Output,
): number | boolean | null {
  return getOrWrite(gl, id, pname, offset, 'int64');
}

/** Writes a query's value into a buffer as a signed 64-bit integer. */
export function getQueryBufferObjecti64v(gl: Context, id: number, buffer: number, pname: number, offset: number): void {
  writeResult(gl, id, findBuffer(gl, buffer), pname, offset, 'int64');
}

/** A query's value as an unsigned 64-bit integer, also put in an array if given; an offset writes it to the QUERY_BUFFER. */
export function getQueryObjectui64v(
  gl: Context,
  id: number,
  pname: number,
  offset?: number | Output,
): number | boolean | null {
  return getOrWrite(gl, id, pname, offset, 'uint64');
}

/** Writes a query's value into a buffer as an unsigned 64-bit integer. */
export function getQueryBufferObjectui64v(
  gl: Context,
  id: number,
  buffer: number,
  pname: number,
  offset: number,
): void {
  writeResult(gl, id, findBuffer(gl, buffer), pname, offset, 'uint64');
}
