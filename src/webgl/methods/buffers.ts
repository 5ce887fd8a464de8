import * as GL from '../../constants.generated';
import { indexedBindingsOf } from '../../gl/buffers/binding';
import * as run from '../../gl/commands';
import type { Context } from '../../gl/context';
import { invalidValue } from '../../gl/errors';
import type { Implementations } from '../facade';
import { isArrayBuffer, partOfView, toBufferSource, toList, toLong } from '../idl';
import { BUFFERS, VERTEX_ARRAYS, type ObjectKind, type WebGLObject } from '../objects';
import type { Session } from '../session';
import { creator, deleter, tester } from './lifetime';

function bufferData({ gl }: Session, target: number, data: unknown, usage: number): void {
  if (data == null) invalidValue('the data is null');
  const source = ArrayBuffer.isView(data) || isArrayBuffer(data) ? toBufferSource(data) : toLong(data);
  run.bufferData(gl, target >>> 0, source, usage >>> 0);
}

function bufferSubData({ gl }: Session, target: number, offset: number, data: unknown): void {
  run.bufferSubData(gl, target >>> 0, toLong(offset), toBufferSource(data));
}

function getVertexAttrib({ gl }: Session, index: number, pname: number): unknown {
  index >>>= 0;
  pname >>>= 0;
  const value = run.getVertexAttrib(gl, index, pname);
  const { bound, constantClasses } = gl.vertexArrays;
  if (pname === GL.VERTEX_ATTRIB_ARRAY_BUFFER_BINDING) return BUFFERS.holding(gl, bound.bindings[index].buffer);
  if (!Array.isArray(value)) return value;
  return new { float: Float32Array, int: Int32Array, uint: Uint32Array }[constantClasses[index]](value);
}

export function indexedBuffer(gl: Context, target: number, index: number): WebGLObject | null {
  return BUFFERS.holding(gl, indexedBindingsOf(gl, target)[index].buffer);
}

export const webgl1 = {
  createBuffer: creator(BUFFERS, run.genBuffers),
  deleteBuffer: deleter(BUFFERS, run.deleteBuffers),
  isBuffer: tester(BUFFERS),
  bindBuffer: ({ gl }, target, buffer) => run.bindBuffer(gl, target >>> 0, BUFFERS.nameOrZero(gl, buffer)),
  bufferData,
  bufferSubData,
  getBufferParameter: ({ gl }, target, pname) => run.getBufferParameter(gl, target >>> 0, pname >>> 0),

  enableVertexAttribArray: ({ gl }, index) => run.enableVertexAttribArray(gl, index >>> 0),
  disableVertexAttribArray: ({ gl }, index) => run.disableVertexAttribArray(gl, index >>> 0),
  vertexAttribPointer: ({ gl }, index, size, type, normalized, stride, offset) =>
    run.vertexAttribPointer(gl, index >>> 0, size | 0, type >>> 0, !!normalized, stride | 0, toLong(offset)),
  vertexAttrib1f: ({ gl }, index, x) => run.vertexAttrib1f(gl, index >>> 0, +x),
  vertexAttrib2f: ({ gl }, index, x, y) => run.vertexAttrib2f(gl, index >>> 0, +x, +y),
  vertexAttrib3f: ({ gl }, index, x, y, z) => run.vertexAttrib3f(gl, index >>> 0, +x, +y, +z),
  vertexAttrib4f: ({ gl }, index, x, y, z, w) => run.vertexAttrib4f(gl, index >>> 0, +x, +y, +z, +w),
  vertexAttrib1fv: ({ gl }, index, values) => run.vertexAttrib1fv(gl, index >>> 0, toList(values)),
  vertexAttrib2fv: ({ gl }, index, values) => run.vertexAttrib2fv(gl, index >>> 0, toList(values)),
  vertexAttrib3fv: ({ gl }, index, values) => run.vertexAttrib3fv(gl, index >>> 0, toList(values)),
  vertexAttrib4fv: ({ gl }, index, values) => run.vertexAttrib4fv(gl, index >>> 0, toList(values)),
  getVertexAttrib,
  getVertexAttribOffset: ({ gl }, index, pname) => run.getVertexAttribOffset(gl, index >>> 0, pname >>> 0),
} satisfies Implementations<WebGLRenderingContext>;

type VertexArrayCalls = `${'create' | 'delete' | 'is' | 'bind'}VertexArray`;

/** WebGL 1's extension has the same calls, on objects of another class. */
export function vertexArrayCalls(
  kind: ObjectKind,
): Required<Implementations<Pick<WebGL2RenderingContext, VertexArrayCalls>>> {
  return {
    createVertexArray: creator(kind, run.genVertexArrays),
    deleteVertexArray: deleter(kind, run.deleteVertexArrays),
    isVertexArray: tester(kind),
    bindVertexArray: ({ gl }, array) => run.bindVertexArray(gl, kind.nameOrZero(gl, array)),
  };
}

export const webgl2 = {
  ...vertexArrayCalls(VERTEX_ARRAYS),
  bufferData: (session, target, data, usage, offset = 0, length = 0) =>
    bufferData(session, target, offset === 0 && length === 0 ? data : partOfView(data, offset, length), usage),
  bufferSubData: (session, target, at, data, offset = 0, length = 0) =>
    bufferSubData(session, target, at, offset === 0 && length === 0 ? data : partOfView(data, offset, length)),
  getBufferSubData: ({ gl }, target, at, into, offset = 0, length = 0) =>
    run.getBufferSubData(gl, target >>> 0, toLong(at), partOfView(into, offset, length)),
  copyBufferSubData: ({ gl }, readTarget, writeTarget, readOffset, writeOffset, size) =>
    run.copyBufferSubData(
      gl,
      readTarget >>> 0,
      writeTarget >>> 0,
      toLong(readOffset),
      toLong(writeOffset),
      toLong(size),
    ),
  bindBufferBase: ({ gl }, target, index, buffer) =>
    run.bindBufferBase(gl, target >>> 0, index >>> 0, BUFFERS.nameOrZero(gl, buffer)),
  bindBufferRange: ({ gl }, target, index, buffer, offset, size) =>
    run.bindBufferRange(gl, target >>> 0, index >>> 0, BUFFERS.nameOrZero(gl, buffer), toLong(offset), toLong(size)),

  vertexAttribIPointer: ({ gl }, index, size, type, stride, offset) =>
    run.vertexAttribIPointer(gl, index >>> 0, size | 0, type >>> 0, stride | 0, toLong(offset)),
  vertexAttribDivisor: ({ gl }, index, divisor) => run.vertexAttribDivisor(gl, index >>> 0, divisor >>> 0),
  vertexAttribI4i: ({ gl }, index, x, y, z, w) => run.vertexAttribI4i(gl, index >>> 0, x | 0, y | 0, z | 0, w | 0),
  vertexAttribI4ui: ({ gl }, index, x, y, z, w) =>
    run.vertexAttribI4ui(gl, index >>> 0, x >>> 0, y >>> 0, z >>> 0, w >>> 0),
  vertexAttribI4iv: ({ gl }, index, values) => run.vertexAttribI4iv(gl, index >>> 0, Int32Array.from(toList(values))),
  vertexAttribI4uiv: ({ gl }, index, values) =>
    run.vertexAttribI4uiv(gl, index >>> 0, Uint32Array.from(toList(values))),
} satisfies Implementations<WebGL2RenderingContext>;
