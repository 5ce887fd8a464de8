import * as GL from '../../constants.generated';
import { LIMITS } from '../../limits';
import { checkCount, checkIndex, checkList, checkSize, checkUint } from '../arguments';
import type { Context } from '../context';
import { Dirty } from '../dirty';
import { enumName, invalidOperation, invalidValue, Rejection } from '../errors';
import { type BufferObject, describeBuffer } from './buffer-object';
import type { IndexedBinding } from './indexed-binding';
import { bufferToBind, checkBindable } from './lifetime';
import { BUFFER_TARGETS, INDEXED_BUFFER_TARGETS, slotOf } from './targets';
import { BUFFER_USES, findBuffer } from './use';

/** Binds a buffer to a target; 0 unbinds. ELEMENT_ARRAY_BUFFER's binding is stored in the bound vertex array. */
export function bindBuffer(gl: Context, target: number, buffer: number): void {
  gl.api.check(BUFFER_TARGETS, target);
  const object = bufferToBind(gl, buffer);
  if (gl.api.es) applyWebGLRules(gl, target, object);
  if (target !== GL.ELEMENT_ARRAY_BUFFER) return gl.buffers.bind(slotOf(target), object);
  gl.vertexArrays.bound.setElementBuffer(object);
}

function applyWebGLRules(gl: Context, target: number, buffer: BufferObject | null): void {
  if (buffer) {
    const forIndices = target === GL.ELEMENT_ARRAY_BUFFER;
    buffer.holdsIndices ??= forIndices;
    if (buffer.holdsIndices !== forIndices && target !== GL.COPY_READ_BUFFER && target !== GL.COPY_WRITE_BUFFER) {
      const content = buffer.holdsIndices ? 'indices' : 'data other than indices';
      invalidOperation(`${describeBuffer(buffer)} holds ${content}, so WebGL cannot bind it to ${enumName(target)}`);
    }
  }
  // Any binding can clash with one for capture.
  const capturing = target === GL.TRANSFORM_FEEDBACK_BUFFER || gl.feedback.bound.active;
  if (capturing) gl.dirty |= BUFFER_USES;
}

export function indexedBindingsOf(gl: Context, target: number): readonly IndexedBinding[] {
  gl.api.check(INDEXED_BUFFER_TARGETS, target);
  const { indexed } = gl.buffers;
  if (target === GL.UNIFORM_BUFFER) return indexed.uniform;
  if (target === GL.SHADER_STORAGE_BUFFER) return indexed.storage;
  return target === GL.ATOMIC_COUNTER_BUFFER ? indexed.counter : gl.feedback.bound.bindings;
}

function changeableBindingsOf(gl: Context, target: number): readonly IndexedBinding[] {
  if (target === GL.TRANSFORM_FEEDBACK_BUFFER && gl.feedback.bound.active) {
    invalidOperation('transform feedback is active, so its buffers cannot change');
  }
  return indexedBindingsOf(gl, target);
}

function alignmentOf(target: number): number {
  if (target === GL.UNIFORM_BUFFER) return LIMITS.uniformBufferAlignment;
  return target === GL.SHADER_STORAGE_BUFFER ? LIMITS.storageBufferAlignment : 4;
}

/** A range may run past the end of its buffer: it is clamped at each use. */
export function checkBindingRange(target: number, offset: number, size: number): void {
  checkSize(offset, 'the offset');
  checkSize(size, 'the size');
  if (size === 0) invalidValue('the size of a bound range must be more than 0');
  const alignment = alignmentOf(target);
  if (offset % alignment !== 0) {
    invalidValue(`an offset for ${enumName(target)} must be a multiple of ${alignment}, and is ${offset}`);
  }
  if (target === GL.TRANSFORM_FEEDBACK_BUFFER && size % 4 !== 0) {
    invalidValue(`a size for TRANSFORM_FEEDBACK_BUFFER must be a multiple of 4, and is ${size}`);
  }
}

const dirtyBitOf = (target: number): number =>
  target === GL.TRANSFORM_FEEDBACK_BUFFER ? Dirty.FEEDBACK : Dirty.RESOURCES;

/** A null size is the whole buffer. */
function bindIndexed(
  gl: Context,
  target: number,
  index: number,
  name: number,
  offset: number,
  size: number | null,
): void {
  checkBindable(gl, name);
  const bindings = changeableBindingsOf(gl, target);
  checkIndex(index, bindings.length, 'the binding index');
  if (name !== 0 && size !== null) checkBindingRange(target, offset, size);
  const buffer = bufferToBind(gl, name);
  if (gl.api.es) applyWebGLRules(gl, target, buffer);
  gl.buffers.bind(slotOf(target), buffer);
  if (bindings[index].set(buffer, offset, size ?? 0)) gl.dirty |= dirtyBitOf(target);
}

/** Binds a whole buffer to one index of a target, and to the target itself. It follows later resizes. */
export function bindBufferBase(gl: Context, target: number, index: number, buffer: number): void {
  bindIndexed(gl, target, index, buffer, 0, null);
}

/** Binds part of a buffer to one index of a target, and the buffer to the target itself. */
export function bindBufferRange(
  gl: Context,
  target: number,
  index: number,
  buffer: number,
  offset: number,
  size: number,
): void {
  bindIndexed(gl, target, index, buffer, offset, size ?? NaN);
}

/**
 * The loop of a multi-bind: it applies the valid entries, then reports the first bad one.
 * A count in place of `names` is C's NULL, and unbinds.
 */
export function bindEach(
  first: number,
  names: ArrayLike<number> | number,
  limit: number,
  bind: (index: number, name: number, entry: number) => void,
): void {
  checkUint(first, 'the first index');
  if (typeof names === 'number') checkCount(names, 'the count');
  else checkList(names, 'the list of names');
  const count = typeof names === 'number' ? names : names.length;
  if (first + count > limit) invalidOperation(`${count} bindings from index ${first} run past the ${limit} that exist`);
  let firstRejection: Rejection | null = null;
  for (let entry = 0; entry < count; entry++) {
    try {
      bind(first + entry, typeof names === 'number' ? 0 : names[entry], entry);
    } catch (thrown) {
      if (!(thrown instanceof Rejection)) throw thrown;
      firstRejection ??= new Rejection(thrown.code, `entry ${entry}: ${thrown.rule}. The valid entries were bound`);
    }
  }
  if (firstRejection) throw firstRejection;
}

/** Whether a count stands in place of the names. Lists after it would be C's form with an argument missing. */
export function unbinds(names: ArrayLike<number> | number, offsets: unknown, others: unknown): names is number {
  if (typeof names !== 'number') return false;
  if (offsets || others) {
    invalidValue(
      'a count is followed by too few lists. Write the names, the offsets and the sizes or strides; the count before them is optional',
    );
  }
  return true;
}

/** Binds whole buffers to consecutive indices; a count in place of the list unbinds. A bad entry fails alone. */
export function bindBuffersBase(gl: Context, target: number, first: number, buffers: ArrayLike<number> | number): void {
  const bindings = changeableBindingsOf(gl, target);
  bindEach(first, buffers, bindings.length, (index, name) => {
    if (bindings[index].set(name === 0 ? null : findBuffer(gl, name), 0, 0)) gl.dirty |= dirtyBitOf(target);
  });
}

/** Binds ranges to consecutive indices; a count in place of the list unbinds. A bad entry fails alone. */
export function bindBuffersRange(
  gl: Context,
  target: number,
  first: number,
  buffers: ArrayLike<number> | number,
  offsets?: ArrayLike<number> | null,
  sizes?: ArrayLike<number> | null,
): void {
  if (unbinds(buffers, offsets, sizes)) return bindBuffersBase(gl, target, first, buffers);
  const bindings = changeableBindingsOf(gl, target);
  checkList(offsets!, 'the list of offsets');
  checkList(sizes!, 'the list of sizes');
  bindEach(first, buffers, bindings.length, (index, name, entry) => {
    const offset = offsets![entry];
    const size = sizes![entry];
    checkBindingRange(target, offset, size);
    if (bindings[index].set(name === 0 ? null : findBuffer(gl, name), offset, size)) gl.dirty |= dirtyBitOf(target);
  });
}
