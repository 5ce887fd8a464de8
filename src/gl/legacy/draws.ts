/** The compatibility profile's draw calls: with quads and polygons, client memory, and display lists. */
import { bytesOf } from '../../platform/views';
import { checkCount, checkInt, checkUint } from '../arguments';
import type { Context } from '../context';
import { checkIndexOffset, checkIndexRange, checkIndices, checkVertexRange } from '../draw/direct';
import { checkPerDraw } from '../draw/multi';
import { indexBytesOf, restartIndexOf } from '../draw/prepare';
import { reportWarnings } from '../draw/warnings';
import { invalidOperation } from '../errors';
import { elementBufferForDraw, reportMissingVertices } from '../vertex-arrays/for-draw';
import { Draw, prepare, run } from './geometry';
import { checkLegacyMode, type IndexArray, isPolygonal } from './primitives';
import { legacyOf } from './state';

type Indices = number | ArrayBufferView;

const indexArray = (bytes: Uint8Array, indexBytes: number, count: number): IndexArray =>
  new (indexBytes === 1 ? Uint8Array : indexBytes === 2 ? Uint16Array : Uint32Array)(
    bytes.buffer as ArrayBuffer,
    bytes.byteOffset,
    count,
  );

function clientIndices(view: ArrayBufferView, indexBytes: number, count: number): IndexArray {
  const bytes = bytesOf(view);
  if (count * indexBytes > bytes.length) {
    invalidOperation(`${count} indices need ${count * indexBytes} bytes, but the array of indices has ${bytes.length}`);
  }
  return indexArray(
    bytes.byteOffset % indexBytes === 0 ? bytes : bytes.slice(0, count * indexBytes),
    indexBytes,
    count,
  );
}

/** The indices of an indexed draw, read back from the element buffer if that is where they are. */
function indicesOf(gl: Context, { indices, first, count, indexBytes }: Draw): IndexArray {
  if (indices !== null) return indices;
  const bytes = new Uint8Array(count * indexBytes);
  if (count > 0) elementBufferForDraw(gl).storage.read(first, bytes);
  return indexArray(bytes, indexBytes, count);
}

function arrays(gl: Context, mode: number, first: number, count: number): Draw {
  checkLegacyMode(gl, mode);
  checkVertexRange(first, count);
  return new Draw(mode, first, count);
}

function elements(gl: Context, mode: number, count: number, type: number, indices: Indices, baseVertex: number): Draw {
  checkLegacyMode(gl, mode);
  const draw = new Draw(mode, 0, count);
  draw.indexBytes = indexBytesOf(gl, type);
  checkCount(count, 'the count');
  checkInt(baseVertex, 'the base vertex');
  draw.baseVertex = baseVertex;
  draw.restartIndex = restartIndexOf(gl, draw.indexBytes);
  if (typeof indices !== 'number' && ArrayBuffer.isView(indices) && gl.vertexArrays.bound.elementBuffer === null) {
    draw.indices = clientIndices(indices, draw.indexBytes, count);
    return draw;
  }
  checkIndexOffset(gl, indices);
  checkIndices(elementBufferForDraw(gl), indices, count, draw.indexBytes);
  draw.first = indices;
  if (isPolygonal(mode) || legacyOf(gl).compiler !== null) draw.indices = indicesOf(gl, draw);
  return draw;
}

function instanced(gl: Context, draw: Draw, instances: number, baseInstance: number): Draw {
  if (legacyOf(gl).compiler !== null) invalidOperation('a display list cannot hold an instanced draw');
  checkCount(instances, 'the instance count');
  checkUint(baseInstance, 'the base instance');
  draw.instances = instances;
  draw.baseInstance = baseInstance;
  return draw;
}

/** `statedEnd` is one past the last vertex that an indexed draw reads, or 0 if the caller has not said. */
function issue(gl: Context, draw: Draw, statedEnd = 0): void {
  const { compiler, source } = legacyOf(gl);
  if (compiler !== null) return compiler.draw(draw);
  prepare(gl, draw);
  if (draw.count === 0 || draw.instances === 0) return;
  const { clientArrays, inputs } = source;
  const vertexEnd = draw.indexBytes === 0 ? draw.first + draw.count : statedEnd;
  const warning = clientArrays.areInUse ? clientArrays.upload(draw, inputs, () => indicesOf(gl, draw)) : null;
  run(gl, draw);
  reportWarnings(gl);
  if (warning !== null) clientArrays.report(warning);
  const isRangeKnown = vertexEnd > 0 || draw.instances > 1 || draw.baseInstance > 0;
  if (isRangeKnown && gl.debug.listening)
    reportMissingVertices(gl, inputs.classes, vertexEnd, draw.instances, draw.baseInstance);
}

/** Every draw is checked before the first is made. */
function issueAll(gl: Context, mode: number, count: ArrayLike<number>, make: (index: number) => Draw): void {
  checkLegacyMode(gl, mode);
  const draws: Draw[] = [];
  for (let index = 0; index < count.length; index++) draws.push(make(index));
  for (const [drawId, draw] of draws.entries()) {
    draw.drawId = drawId;
    issue(gl, draw);
  }
}

export function drawArrays(gl: Context, mode: number, first: number, count: number): void {
  issue(gl, arrays(gl, mode, first, count));
}

export function drawArraysInstancedBaseInstance(
  gl: Context,
  mode: number,
  first: number,
  count: number,
  instances: number,
  baseInstance: number,
): void {
  issue(gl, instanced(gl, arrays(gl, mode, first, count), instances, baseInstance));
}

export function drawArraysInstanced(gl: Context, mode: number, first: number, count: number, instances: number): void {
  drawArraysInstancedBaseInstance(gl, mode, first, count, instances, 0);
}

export function drawElementsBaseVertex(
  gl: Context,
  mode: number,
  count: number,
  type: number,
  indices: Indices,
  baseVertex: number,
): void {
  issue(gl, elements(gl, mode, count, type, indices, baseVertex));
}

export function drawElements(gl: Context, mode: number, count: number, type: number, indices: Indices): void {
  drawElementsBaseVertex(gl, mode, count, type, indices, 0);
}

export function drawRangeElementsBaseVertex(
  gl: Context,
  mode: number,
  start: number,
  end: number,
  count: number,
  type: number,
  indices: Indices,
  baseVertex: number,
): void {
  checkIndexRange(start, end);
  issue(gl, elements(gl, mode, count, type, indices, baseVertex), end + baseVertex + 1);
}

export function drawRangeElements(
  gl: Context,
  mode: number,
  start: number,
  end: number,
  count: number,
  type: number,
  indices: Indices,
): void {
  drawRangeElementsBaseVertex(gl, mode, start, end, count, type, indices, 0);
}

export function drawElementsInstancedBaseVertexBaseInstance(
  gl: Context,
  mode: number,
  count: number,
  type: number,
  indices: Indices,
  instances: number,
  baseVertex: number,
  baseInstance: number,
): void {
  issue(gl, instanced(gl, elements(gl, mode, count, type, indices, baseVertex), instances, baseInstance));
}

export function drawElementsInstanced(
  gl: Context,
  mode: number,
  count: number,
  type: number,
  indices: Indices,
  instances: number,
): void {
  drawElementsInstancedBaseVertexBaseInstance(gl, mode, count, type, indices, instances, 0, 0);
}

export function drawElementsInstancedBaseVertex(
  gl: Context,
  mode: number,
  count: number,
  type: number,
  indices: Indices,
  instances: number,
  baseVertex: number,
): void {
  drawElementsInstancedBaseVertexBaseInstance(gl, mode, count, type, indices, instances, baseVertex, 0);
}

export function drawElementsInstancedBaseInstance(
  gl: Context,
  mode: number,
  count: number,
  type: number,
  indices: Indices,
  instances: number,
  baseInstance: number,
): void {
  drawElementsInstancedBaseVertexBaseInstance(gl, mode, count, type, indices, instances, 0, baseInstance);
}

export function multiDrawArrays(gl: Context, mode: number, first: ArrayLike<number>, count: ArrayLike<number>): void {
  checkPerDraw(first, count, 'the first vertices');
  issueAll(gl, mode, count, (i) => arrays(gl, mode, first[i], count[i]));
}

export function multiDrawElements(
  gl: Context,
  mode: number,
  count: ArrayLike<number>,
  type: number,
  indices: ArrayLike<Indices>,
): void {
  checkPerDraw(indices, count, 'the offsets');
  issueAll(gl, mode, count, (i) => elements(gl, mode, count[i], type, indices[i], 0));
}

export function multiDrawElementsBaseVertex(
  gl: Context,
  mode: number,
  count: ArrayLike<number>,
  type: number,
  indices: ArrayLike<Indices>,
  baseVertices: ArrayLike<number>,
): void {
  checkPerDraw(indices, count, 'the offsets');
  checkPerDraw(baseVertices, count, 'the base vertices');
  issueAll(gl, mode, count, (i) => elements(gl, mode, count[i], type, indices[i], baseVertices[i]));
}
