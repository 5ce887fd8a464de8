/** Where a vertex array's vertices and indices come from. */
import { LIMITS } from '../../limits';
import { checkIndex, checkList, checkRange, checkSize, checkUint } from '../arguments';
import { bindEach, unbinds } from '../buffers/binding';
import { bufferToBind } from '../buffers/lifetime';
import { findBuffer } from '../buffers/use';
import type { Context } from '../context';
import { checkAttributeIndex } from './formats';
import { boundVertexArray, findVertexArray } from './lifetime';
import type { VertexArray } from './vertex-array';

const DEFAULT_STRIDE = 16;

export function checkBindingIndex(index: number): void {
  checkIndex(index, LIMITS.vertexBindings, 'the binding index');
}

function checkLayout(offset: number, stride: number): void {
  checkSize(offset, 'the offset');
  checkRange(stride, 0, LIMITS.vertexStride, 'the stride');
}

function bindOne(gl: Context, array: VertexArray, index: number, name: number, offset: number, stride: number): void {
  checkBindingIndex(index);
  checkLayout(offset, stride);
  array.setSource(index, bufferToBind(gl, name), offset, stride);
}

/** Gives a binding of the bound vertex array its buffer. A stride of 0 repeats one vertex. */
export function bindVertexBuffer(
  gl: Context,
  bindingindex: number,
  buffer: number,
  offset: number,
  stride: number,
): void {
  bindOne(gl, boundVertexArray(gl), bindingindex, buffer, offset, stride);
}

/** Gives a binding of a vertex array its buffer. A stride of 0 repeats one vertex. */
export function vertexArrayVertexBuffer(
  gl: Context,
  vaobj: number,
  bindingindex: number,
  buffer: number,
  offset: number,
  stride: number,
): void {
  bindOne(gl, findVertexArray(gl, vaobj), bindingindex, buffer, offset, stride);
}

type List = ArrayLike<number> | null;

function bindMany(
  gl: Context,
  array: VertexArray,
  first: number,
  names: ArrayLike<number> | number,
  offsets?: List,
  strides?: List,
): void {
  if (unbinds(names, offsets, strides)) {
    return bindEach(first, names, LIMITS.vertexBindings, (index) => array.setSource(index, null, 0, DEFAULT_STRIDE));
  }
  checkList(offsets!, 'the list of offsets');
  checkList(strides!, 'the list of strides');
  bindEach(first, names, LIMITS.vertexBindings, (index, name, entry) => {
    const offset = offsets![entry];
    const stride = strides![entry];
    checkLayout(offset, stride);
    array.setSource(index, name === 0 ? null : findBuffer(gl, name), offset, stride);
  });
}

/** Sets consecutive bindings of the bound vertex array; a count in place of the list unbinds. A bad entry fails alone. */
export function bindVertexBuffers(
  gl: Context,
  first: number,
  buffers: ArrayLike<number> | number,
  offsets?: List,
  strides?: List,
): void {
  bindMany(gl, boundVertexArray(gl), first, buffers, offsets, strides);
}

/** Sets consecutive bindings of a vertex array; a count in place of the list unbinds. A bad entry fails alone. */
export function vertexArrayVertexBuffers(
  gl: Context,
  vaobj: number,
  first: number,
  buffers: ArrayLike<number> | number,
  offsets?: List,
  strides?: List,
): void {
  bindMany(gl, findVertexArray(gl, vaobj), first, buffers, offsets, strides);
}

function setAttributeBinding(array: VertexArray, attribute: number, binding: number): void {
  checkAttributeIndex(attribute);
  checkBindingIndex(binding);
  array.setAttributeBinding(attribute, binding);
}

/** Says which binding an attribute of the bound vertex array reads. */
export function vertexAttribBinding(gl: Context, attribindex: number, bindingindex: number): void {
  setAttributeBinding(boundVertexArray(gl), attribindex, bindingindex);
}

/** Says which binding an attribute of a vertex array reads. */
export function vertexArrayAttribBinding(gl: Context, vaobj: number, attribindex: number, bindingindex: number): void {
  setAttributeBinding(findVertexArray(gl, vaobj), attribindex, bindingindex);
}

function setDivisor(array: VertexArray, binding: number, divisor: number): void {
  checkBindingIndex(binding);
  checkUint(divisor, 'the divisor');
  array.setDivisor(binding, divisor);
}

/** Makes a binding of the bound vertex array advance once every `divisor` instances; 0 is once a vertex. */
export function vertexBindingDivisor(gl: Context, bindingindex: number, divisor: number): void {
  setDivisor(boundVertexArray(gl), bindingindex, divisor);
}

/** Makes a binding of a vertex array advance once every `divisor` instances; 0 is once a vertex. */
export function vertexArrayBindingDivisor(gl: Context, vaobj: number, bindingindex: number, divisor: number): void {
  setDivisor(findVertexArray(gl, vaobj), bindingindex, divisor);
}

/** Gives a vertex array its element buffer; 0 takes it away. */
export function vertexArrayElementBuffer(gl: Context, vaobj: number, buffer: number): void {
  findVertexArray(gl, vaobj).setElementBuffer(buffer === 0 ? null : findBuffer(gl, buffer));
}
