import { checkCount, checkInt, checkSize, checkUint } from '../arguments';
import { type BufferObject, describeBuffer } from '../buffers/buffer-object';
import type { Context } from '../context';
import { reportWait } from '../debug/messages';
import { invalidOperation, invalidValue } from '../errors';
import { reserveFeedback } from '../feedback/for-draw';
import { reportMissingVertices } from '../vertex-arrays/for-draw';
import { checkDirectMode, elementsForDraw, indexBytesOf, newCall, prepareDraw, submit } from './prepare';
import { reportWarnings } from './warnings';

const VERTEX_NUMBERS = 2 ** 31;

export function checkVertexRange(first: number, count: number): void {
  checkCount(first, 'the first vertex');
  checkCount(count, 'the count');
  if (first + count > VERTEX_NUMBERS) {
    invalidOperation(`${count} vertices from vertex ${first} pass the last vertex number, ${VERTEX_NUMBERS - 1}`);
  }
}

/** Checks the `indices` of a draw: an offset into the element buffer, or client memory where that is allowed. */
export function checkIndexSource(gl: Context, indices: number | ArrayBufferView): void {
  if (typeof indices === 'number' || !ArrayBuffer.isView(indices))
    return checkSize(indices, 'the offset of the indices');
  if (gl.legacy === null) {
    invalidOperation(
      "indices in client memory need createContext({ profile: 'compatibility' }); bind an element buffer and pass an offset",
    );
  }
  if (gl.vertexArrays.bound.elementBuffer !== null)
    invalidOperation('an element buffer is bound, so the indices must be a byte offset into it');
}

function rejectIndices(buffer: BufferObject, offset: number, count: number, indexBytes: number): never {
  if (offset % indexBytes !== 0) {
    invalidOperation(`the offset ${offset} is not a multiple of the size of an index, ${indexBytes} bytes`);
  }
  invalidOperation(
    `${count} indices from offset ${offset} need ${offset + count * indexBytes} bytes, ` +
      `but the element buffer, ${describeBuffer(buffer)}, has ${buffer.size}`,
  );
}

export function checkIndices(buffer: BufferObject, offset: number, count: number, indexBytes: number): void {
  if ((offset & (indexBytes - 1)) !== 0 || (count > 0 && offset + count * indexBytes > buffer.size)) {
    rejectIndices(buffer, offset, count, indexBytes);
  }
}

/** After a draw that is known to read the vertices below `vertexEnd`. */
export function reportRange(gl: Context, vertexEnd: number): void {
  if (gl.legacy !== null) return gl.legacy.draws.reportRange(vertexEnd);
  const { executable, call } = gl.draws;
  if (!gl.debug.listening || executable === null || call.count === 0 || call.instances === 0) return;
  reportMissingVertices(gl, executable.code.attributes, vertexEnd, call.instances, call.baseInstance);
}

/** Draws instances of a run of vertices, with instanced attributes starting at `baseinstance`. */
export function drawArraysInstancedBaseInstance(
  gl: Context,
  mode: number,
  first: number,
  count: number,
  instancecount: number,
  baseinstance: number,
): void {
  checkDirectMode(gl, mode);
  checkVertexRange(first, count);
  checkCount(instancecount, 'the instance count');
  checkUint(baseinstance, 'the base instance');
  if (gl.legacy !== null) return gl.legacy.draws.arrays(mode, first, count, instancecount, baseinstance);
  prepareDraw(gl, mode);
  if (gl.draws.state.feedback !== null) reserveFeedback(gl, [count], [instancecount]);
  const call = newCall(gl, mode, 0);
  call.first = first;
  call.count = count;
  call.instances = instancecount;
  call.baseInstance = baseinstance;
  submit(gl, call);
  reportWarnings(gl);
  reportRange(gl, first + count);
}

/** Draws instances of a run of vertices. */
export function drawArraysInstanced(
  gl: Context,
  mode: number,
  first: number,
  count: number,
  instancecount: number,
): void {
  drawArraysInstancedBaseInstance(gl, mode, first, count, instancecount, 0);
}

/** Draws `count` vertices of the bound vertex array, starting at `first`. */
export function drawArrays(gl: Context, mode: number, first: number, count: number): void {
  drawArraysInstancedBaseInstance(gl, mode, first, count, 1, 0);
}

/** Draws instances of indexed vertices, with `basevertex` added to each index and instanced attributes starting at `baseinstance`. */
export function drawElementsInstancedBaseVertexBaseInstance(
  gl: Context,
  mode: number,
  count: number,
  type: number,
  indices: number | ArrayBufferView,
  instancecount: number,
  basevertex: number,
  baseinstance: number,
): void {
  checkDirectMode(gl, mode);
  const indexBytes = indexBytesOf(gl, type);
  checkCount(count, 'the count');
  checkIndexSource(gl, indices);
  checkCount(instancecount, 'the instance count');
  checkInt(basevertex, 'the base vertex');
  checkUint(baseinstance, 'the base instance');
  if (gl.legacy !== null)
    return gl.legacy.draws.elements(mode, count, indexBytes, indices, instancecount, basevertex, baseinstance);
  prepareDraw(gl, mode);
  checkIndices(elementsForDraw(gl), indices as number, count, indexBytes);
  const call = newCall(gl, mode, indexBytes);
  call.first = indices as number;
  call.count = count;
  call.instances = instancecount;
  call.baseVertex = basevertex;
  call.baseInstance = baseinstance;
  const { waits } = gl.device;
  submit(gl, call);
  if (gl.device.waits !== waits) reportWait(gl, 'A draw', 'Write indices with primitive restart well before the draw.');
  reportWarnings(gl);
  // The range of the vertices is unknown, but that of the instances is not.
  if (instancecount > 1 || baseinstance > 0) reportRange(gl, 1);
}

/** Draws the vertices named by `count` indices, which start at the byte offset `indices` in the element buffer. */
export function drawElements(
  gl: Context,
  mode: number,
  count: number,
  type: number,
  indices: number | ArrayBufferView,
): void {
  drawElementsInstancedBaseVertexBaseInstance(gl, mode, count, type, indices, 1, 0, 0);
}

/** Draws indexed vertices, with `basevertex` added to each index. */
export function drawElementsBaseVertex(
  gl: Context,
  mode: number,
  count: number,
  type: number,
  indices: number | ArrayBufferView,
  basevertex: number,
): void {
  drawElementsInstancedBaseVertexBaseInstance(gl, mode, count, type, indices, 1, basevertex, 0);
}

/** Draws instances of indexed vertices. */
export function drawElementsInstanced(
  gl: Context,
  mode: number,
  count: number,
  type: number,
  indices: number | ArrayBufferView,
  instancecount: number,
): void {
  drawElementsInstancedBaseVertexBaseInstance(gl, mode, count, type, indices, instancecount, 0, 0);
}

/** Draws instances of indexed vertices, with `basevertex` added to each index. */
export function drawElementsInstancedBaseVertex(
  gl: Context,
  mode: number,
  count: number,
  type: number,
  indices: number | ArrayBufferView,
  instancecount: number,
  basevertex: number,
): void {
  drawElementsInstancedBaseVertexBaseInstance(gl, mode, count, type, indices, instancecount, basevertex, 0);
}

/** Draws instances of indexed vertices, with instanced attributes starting at `baseinstance`. */
export function drawElementsInstancedBaseInstance(
  gl: Context,
  mode: number,
  count: number,
  type: number,
  indices: number | ArrayBufferView,
  instancecount: number,
  baseinstance: number,
): void {
  drawElementsInstancedBaseVertexBaseInstance(gl, mode, count, type, indices, instancecount, 0, baseinstance);
}

function checkIndexRange(start: number, end: number): void {
  checkUint(start, 'the start');
  checkUint(end, 'the end');
  if (end < start) invalidValue(`the end, ${end}, is less than the start, ${start}`);
}

/** Draws indexed vertices whose indices lie from `start` to `end`, with `basevertex` added to each. */
export function drawRangeElementsBaseVertex(
  gl: Context,
  mode: number,
  start: number,
  end: number,
  count: number,
  type: number,
  indices: number | ArrayBufferView,
  basevertex: number,
): void {
  checkIndexRange(start, end);
  drawElementsInstancedBaseVertexBaseInstance(gl, mode, count, type, indices, 1, basevertex, 0);
  reportRange(gl, end + basevertex + 1);
}

/** Draws indexed vertices whose indices lie from `start` to `end`. */
export function drawRangeElements(
  gl: Context,
  mode: number,
  start: number,
  end: number,
  count: number,
  type: number,
  indices: number | ArrayBufferView,
): void {
  drawRangeElementsBaseVertex(gl, mode, start, end, count, type, indices, 0);
}
