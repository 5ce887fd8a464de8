/** The calls that set an attribute's format and source together. */
import * as GL from '../../constants.generated';
import type { VertexFormat } from '../../formats';
import { LIMITS } from '../../limits';
import { checkRange, checkSize, checkUint, type GLboolean } from '../arguments';
import type { Context } from '../context';
import { enumName, invalidOperation } from '../errors';
import { checkAttributeIndex, checkedFormat } from './formats';
import { boundVertexArray } from './lifetime';

const WEBGL_STRIDE = 255;

function checkWebGLAlignment(format: VertexFormat, stride: number, offset: number): void {
  const packed = format.type === GL.INT_2_10_10_10_REV || format.type === GL.UNSIGNED_INT_2_10_10_10_REV;
  const bytes = packed ? format.bytes : format.bytes / format.size;
  if (stride % bytes === 0 && offset % bytes === 0) return;
  invalidOperation(
    `the stride ${stride} and offset ${offset} must be multiples of ${bytes} for ${enumName(format.type)}`,
  );
}

/** A number is an offset into the bound ARRAY_BUFFER; a view is client memory. */
export function setPointer(
  gl: Context,
  index: number,
  format: VertexFormat,
  stride: number,
  pointer: number | ArrayBufferView,
): void {
  const array = boundVertexArray(gl);
  checkRange(stride, 0, gl.api.es ? WEBGL_STRIDE : LIMITS.vertexStride, 'the stride');
  const buffer = gl.buffers.array;
  const client = typeof pointer !== 'number' && ArrayBuffer.isView(pointer) ? pointer : null;
  const offset = client ? 0 : (pointer as number);
  checkSize(offset, 'the offset');
  if (client) {
    if (gl.api.name !== 'compatibility') invalidOperation("vertices in client memory need profile: 'compatibility'");
    if (array.name !== 0) invalidOperation('only the default vertex array can read client memory: bind vertex array 0');
    if (buffer) invalidOperation('a buffer is bound to ARRAY_BUFFER, so the pointer must be an offset: bind 0 first');
  } else if (!buffer && offset !== 0) {
    invalidOperation(`no buffer is bound to ARRAY_BUFFER for the offset ${offset} to point into`);
  }
  if (gl.api.es) checkWebGLAlignment(format, stride, offset);
  array.setFormat(index, format, 0);
  array.setAttributeBinding(index, index);
  array.setSource(index, buffer, offset, stride || format.bytes, client);
  array.attributes[index].givenStride = stride;
  array.attributes[index].givenOffset = offset;
}

/** Points an attribute into the buffer now bound to ARRAY_BUFFER, which it keeps. A stride of 0 means packed. */
export function vertexAttribPointer(
  gl: Context,
  index: number,
  size: number,
  type: number,
  normalized: GLboolean,
  stride: number,
  pointer: number | ArrayBufferView,
): void {
  checkAttributeIndex(index);
  setPointer(gl, index, checkedFormat(gl, size, type, normalized, false), stride, pointer);
}

/** Like `vertexAttribPointer`, for a shader input that is an integer. */
export function vertexAttribIPointer(
  gl: Context,
  index: number,
  size: number,
  type: number,
  stride: number,
  pointer: number | ArrayBufferView,
): void {
  checkAttributeIndex(index);
  setPointer(gl, index, checkedFormat(gl, size, type, false, true), stride, pointer);
}

/** Makes an attribute advance once every `divisor` instances; 0 is once a vertex. */
export function vertexAttribDivisor(gl: Context, index: number, divisor: number): void {
  const array = boundVertexArray(gl);
  checkAttributeIndex(index);
  checkUint(divisor, 'the divisor');
  array.setAttributeBinding(index, index);
  array.setDivisor(index, divisor);
}
