/** Which attributes are enabled, and how each is decoded. */
import * as GL from '../../constants.generated';
import { type VertexFormat, vertexFormat } from '../../formats';
import { LIMITS } from '../../limits';
import { EnumGroup } from '../api';
import { checkIndex, checkRange, type GLboolean } from '../arguments';
import type { Context } from '../context';
import { enumName, invalidOperation, invalidValue } from '../errors';
import { boundVertexArray, findVertexArray } from './lifetime';
import type { VertexArray } from './vertex-array';

const INTEGERS = [GL.BYTE, GL.UNSIGNED_BYTE, GL.SHORT, GL.UNSIGNED_SHORT, GL.INT, GL.UNSIGNED_INT];

export const INTEGER_ATTRIBUTE_TYPES = new EnumGroup('type of integer vertex attribute', INTEGERS);
export const ATTRIBUTE_TYPES = new EnumGroup('type of vertex attribute', [
  ...INTEGERS,
  GL.FLOAT,
  GL.HALF_FLOAT,
  GL.DOUBLE,
  GL.FIXED,
  GL.INT_2_10_10_10_REV,
  GL.UNSIGNED_INT_2_10_10_10_REV,
  GL.UNSIGNED_INT_10F_11F_11F_REV,
]);

export function checkAttributeIndex(index: number): void {
  checkIndex(index, LIMITS.vertexAttributes, 'the attribute index');
}

export function checkedFormat(
  gl: Context,
  size: number,
  type: number,
  normalized: GLboolean,
  integer: boolean,
): VertexFormat {
  gl.api.check(integer ? INTEGER_ATTRIBUTE_TYPES : ATTRIBUTE_TYPES, type);
  if (size !== GL.BGRA) checkRange(size, 1, 4, 'the size');
  else if (integer || gl.api.es) invalidValue('the size must be from 1 to 4 here, and is BGRA');
  const format = vertexFormat(type, size, Boolean(normalized), integer);
  if (format) return format;
  if (size === GL.BGRA) invalidOperation('BGRA must be normalised, and of type UNSIGNED_BYTE or a 2_10_10_10 type');
  const needed = type === GL.UNSIGNED_INT_10F_11F_11F_REV ? 3 : 4;
  return invalidOperation(`${enumName(type)} needs the size ${needed}, and it is ${size}`);
}

function setFormat(array: VertexArray, index: number, format: VertexFormat, relativeOffset: number): void {
  checkAttributeIndex(index);
  checkRange(relativeOffset, 0, LIMITS.vertexRelativeOffset, 'the relative offset');
  array.setFormat(index, format, relativeOffset);
}

/** Says how an attribute of the bound vertex array is converted to floats. */
export function vertexAttribFormat(
  gl: Context,
  attribindex: number,
  size: number,
  type: number,
  normalized: GLboolean,
  relativeoffset: number,
): void {
  setFormat(boundVertexArray(gl), attribindex, checkedFormat(gl, size, type, normalized, false), relativeoffset);
}

/** Says how an integer attribute of the bound vertex array is read. */
export function vertexAttribIFormat(
  gl: Context,
  attribindex: number,
  size: number,
  type: number,
  relativeoffset: number,
): void {
  setFormat(boundVertexArray(gl), attribindex, checkedFormat(gl, size, type, false, true), relativeoffset);
}

/** Says how an attribute of a vertex array is converted to floats. */
export function vertexArrayAttribFormat(
  gl: Context,
  vaobj: number,
  attribindex: number,
  size: number,
  type: number,
  normalized: GLboolean,
  relativeoffset: number,
): void {
  setFormat(findVertexArray(gl, vaobj), attribindex, checkedFormat(gl, size, type, normalized, false), relativeoffset);
}

/** Says how an integer attribute of a vertex array is read. */
export function vertexArrayAttribIFormat(
  gl: Context,
  vaobj: number,
  attribindex: number,
  size: number,
  type: number,
  relativeoffset: number,
): void {
  setFormat(findVertexArray(gl, vaobj), attribindex, checkedFormat(gl, size, type, false, true), relativeoffset);
}

/** Not supported: shaders have no 64-bit types. The calls without the L convert DOUBLE data to floats. */
export function vertexAttribLFormat(_gl: Context, ..._arguments: unknown[]): void {
  invalidOperation(
    '64-bit shader inputs are not supported; the same call without the L converts DOUBLE data to floats',
  );
}

function setEnabled(array: VertexArray, index: number, enabled: boolean): void {
  checkAttributeIndex(index);
  array.setEnabled(index, enabled);
}

/** Makes an attribute of the bound vertex array read from its buffer. */
export function enableVertexAttribArray(gl: Context, index: number): void {
  setEnabled(boundVertexArray(gl), index, true);
}

/** Makes an attribute of the bound vertex array take its constant value. */
export function disableVertexAttribArray(gl: Context, index: number): void {
  setEnabled(boundVertexArray(gl), index, false);
}

/** Makes an attribute of a vertex array read from its buffer. */
export function enableVertexArrayAttrib(gl: Context, vaobj: number, index: number): void {
  setEnabled(findVertexArray(gl, vaobj), index, true);
}

/** Makes an attribute of a vertex array take its constant value. */
export function disableVertexArrayAttrib(gl: Context, vaobj: number, index: number): void {
  setEnabled(findVertexArray(gl, vaobj), index, false);
}
