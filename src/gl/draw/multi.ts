import { checkCount, checkInt, checkList } from '../arguments';
import type { Context } from '../context';
import { invalidValue } from '../errors';
import { reserveFeedback } from '../feedback/for-draw';
import { checkIndexSource, checkIndices, checkVertexRange, reportRange } from './direct';
import { checkDirectMode, elementsForDraw, indexBytesOf, newCall, prepareDraw, submit } from './prepare';
import { reportWarnings } from './warnings';

type List = ArrayLike<number>;

/** Checks a list that has an entry for each of the counts. */
function checkPerDraw(list: ArrayLike<unknown>, counts: List, what: string): void {
  checkList(counts, 'the counts');
  checkList(list, what);
  if (list.length !== counts.length)
    invalidValue(`there are ${counts.length} counts, but ${what} number ${list.length}`);
}

/** `instanceCounts` is for WEBGL_multi_draw; null is one instance of each. */
export function multiDrawArraysInstanced(
  gl: Context,
  mode: number,
  first: List,
  count: List,
  instanceCounts: List | null,
): void {
  checkDirectMode(gl, mode);
  checkPerDraw(first, count, 'the first vertices');
  let vertexEnd = 0;
  for (let draw = 0; draw < count.length; draw++) {
    checkVertexRange(first[draw], count[draw]);
    checkCount(instanceCounts?.[draw] ?? 1, 'each instance count');
    if (count[draw] > 0) vertexEnd = Math.max(vertexEnd, first[draw] + count[draw]);
  }
  if (gl.legacy !== null) return gl.legacy.draws.multiArrays(mode, first, count);
  prepareDraw(gl, mode);
  if (gl.draws.state.feedback !== null) reserveFeedback(gl, count, instanceCounts);
  const call = newCall(gl, mode, 0);
  for (let draw = 0; draw < count.length; draw++) {
    call.first = first[draw];
    call.count = count[draw];
    call.instances = instanceCounts?.[draw] ?? 1;
    call.drawId = draw;
    submit(gl, call);
  }
  reportWarnings(gl);
  reportRange(gl, vertexEnd);
}

/** `instanceCounts` is for WEBGL_multi_draw; null is one instance of each. */
export function multiDrawElementsInstanced(
  gl: Context,
  mode: number,
  count: List,
  type: number,
  indices: ArrayLike<number | ArrayBufferView>,
  instanceCounts: List | null,
  baseVertices: List | null = null,
): void {
  checkDirectMode(gl, mode);
  const indexBytes = indexBytesOf(gl, type);
  checkPerDraw(indices, count, 'the offsets');
  for (let draw = 0; draw < count.length; draw++) {
    checkCount(count[draw], 'each count');
    checkIndexSource(gl, indices[draw]);
    checkCount(instanceCounts?.[draw] ?? 1, 'each instance count');
    if (baseVertices !== null) checkInt(baseVertices[draw], 'each base vertex');
  }
  if (gl.legacy !== null) return gl.legacy.draws.multiElements(mode, count, indexBytes, indices, baseVertices);
  const offsets = indices as List;
  prepareDraw(gl, mode);
  const elements = elementsForDraw(gl);
  for (let draw = 0; draw < count.length; draw++) checkIndices(elements, offsets[draw], count[draw], indexBytes);
  const call = newCall(gl, mode, indexBytes);
  for (let draw = 0; draw < count.length; draw++) {
    call.first = offsets[draw];
    call.count = count[draw];
    call.instances = instanceCounts?.[draw] ?? 1;
    call.baseVertex = baseVertices?.[draw] ?? 0;
    call.drawId = draw;
    submit(gl, call);
  }
  reportWarnings(gl);
}

/** Draws several runs of vertices. */
export function multiDrawArrays(gl: Context, mode: number, first: ArrayLike<number>, count: ArrayLike<number>): void {
  multiDrawArraysInstanced(gl, mode, first, count, null);
}

/** Draws several runs of indices. */
export function multiDrawElements(
  gl: Context,
  mode: number,
  count: ArrayLike<number>,
  type: number,
  indices: ArrayLike<number | ArrayBufferView>,
): void {
  multiDrawElementsInstanced(gl, mode, count, type, indices, null);
}

/** Draws several runs of indices, each with its own base vertex. */
export function multiDrawElementsBaseVertex(
  gl: Context,
  mode: number,
  count: ArrayLike<number>,
  type: number,
  indices: ArrayLike<number | ArrayBufferView>,
  basevertex: ArrayLike<number>,
): void {
  checkPerDraw(basevertex, count, 'the base vertices');
  multiDrawElementsInstanced(gl, mode, count, type, indices, null, basevertex);
}
