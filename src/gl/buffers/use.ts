/** Finding a buffer, and checking that a command may use it. */
import * as GL from '../../constants.generated';
import { checkSize, checkUint } from '../arguments';
import type { Context } from '../context';
import { Dirty } from '../dirty';
import { describeValue, enumName, invalidOperation, invalidValue } from '../errors';
import { type BufferObject, describeBuffer } from './buffer-object';
import { BUFFER_TARGETS, CONTEXT_TARGETS, slotOf } from './targets';

/** The parts of a draw's state that refer to buffers. */
export const BUFFER_USES = Dirty.VERTEX_INPUT | Dirty.RESOURCES | Dirty.FEEDBACK;

export function whyNotABuffer(gl: Context, name: number): string {
  return gl.shared.buffers.isInUse(name)
    ? `buffer ${name} is only a reserved name: bind it once, or make it with createBuffers`
    : `${describeValue(name)} is not the name of a buffer`;
}

/** For named calls. */
export function findBuffer(gl: Context, name: number): BufferObject {
  const buffer = gl.shared.buffers.get(name);
  if (buffer) return buffer;
  checkUint(name, 'a buffer name');
  return invalidOperation(whyNotABuffer(gl, name));
}

/** For calls that take a target. An empty one is INVALID_OPERATION for all of them but the clears. */
export function boundBuffer(gl: Context, target: number, rejectEmpty = invalidOperation): BufferObject {
  const slot = slotOf(target);
  // Nothing can have been bound to a target that is not legal.
  const buffer = slot >= 0 ? gl.buffers.bound[slot] : null;
  return buffer ?? elementBufferOrRejection(gl, target, rejectEmpty);
}

function elementBufferOrRejection(gl: Context, target: number, rejectEmpty: (rule: string) => never): BufferObject {
  const { elementBuffer } = gl.vertexArrays.bound;
  if (target === GL.ELEMENT_ARRAY_BUFFER && elementBuffer) return elementBuffer;
  gl.api.check(BUFFER_TARGETS, target);
  return rejectEmpty(`no buffer is bound to ${enumName(target)}`);
}

function rejectMapped(buffer: BufferObject): never {
  const { offset, length } = buffer.mapping!;
  invalidOperation(
    `${describeBuffer(buffer)} has bytes ${offset} to ${offset + length} mapped without MAP_PERSISTENT_BIT: unmap it first`,
  );
}

/** The checks for any command that reads or writes a buffer. */
export function checkUsable(gl: Context, buffer: BufferObject): void {
  if (buffer.isLocked) rejectMapped(buffer);
  if (gl.api.es) checkNotDoubleBound(gl, buffer);
}

/** For the commands that may work beside a mapping. */
export function checkRangeUsable(gl: Context, buffer: BufferObject, offset: number, size: number): void {
  const { mapping } = buffer;
  if (mapping?.copy && offset < mapping.offset + mapping.length && offset + size > mapping.offset) rejectMapped(buffer);
  if (gl.api.es) checkNotDoubleBound(gl, buffer);
}

/** WebGL 2 refuses any use of a buffer that is bound both for capture and for something else. */
export function checkNotDoubleBound(gl: Context, buffer: BufferObject): void {
  if (!buffer.hasHadIndexedBinding) return;
  const { bindings } = gl.feedback.bound;
  for (let index = 0; index < bindings.length; index++) {
    if (bindings[index].buffer !== buffer) continue;
    const other = otherBindingOf(gl, buffer);
    if (other === null) return;
    invalidOperation(`${describeBuffer(buffer)} is bound both for transform feedback and to ${other}`);
  }
}

/** WebGL 2 keeps a buffer from being read or replaced until its capture has ended, even a paused one. */
export function checkNotCaptured({ feedback }: Context, buffer: BufferObject): void {
  // Its name, its binding and the capture would each hold it.
  if (buffer.references < 3) return;
  if (![feedback.initial, ...feedback.names.values()].some(({ capture }) => capture?.buffers.includes(buffer))) return;
  invalidOperation(`${describeBuffer(buffer)} is being captured into: end transform feedback first`);
}

function otherBindingOf(gl: Context, buffer: BufferObject): string | null {
  const target = CONTEXT_TARGETS.find(
    (each, slot) => each !== GL.TRANSFORM_FEEDBACK_BUFFER && gl.buffers.bound[slot] === buffer,
  );
  if (target !== undefined) return enumName(target);
  if (gl.buffers.indexed.uniform.some((binding) => binding.buffer === buffer)) return 'a uniform buffer binding';
  return gl.vertexArrays.bound.bindings.some((binding) => binding.buffer === buffer) ? 'a vertex attribute' : null;
}

function describeOverrun(buffer: BufferObject, offset: number, size: number, what: string): string {
  return `${what} takes ${size} bytes from offset ${offset}, but ${describeBuffer(buffer)} has only ${buffer.size}`;
}

/** For a command that takes its data from a bound buffer. `what` is such as "the image". */
export function checkHolds(buffer: BufferObject, offset: number, size: number, what: string): void {
  if (offset + size > buffer.size) invalidOperation(describeOverrun(buffer, offset, size, what));
}

/** For a range that the caller gave. */
export function checkWithin(buffer: BufferObject, offset: number, size: number, what = 'the range'): void {
  const areWhole =
    typeof offset === 'number' && typeof size === 'number' && offset >>> 0 === offset && size >>> 0 === size;
  if (!areWhole || offset + size > buffer.size) rejectRange(buffer, offset, size, what);
}

function rejectRange(buffer: BufferObject, offset: number, size: number, what: string): never {
  checkSize(offset, 'the offset');
  checkSize(size, 'the size');
  invalidValue(describeOverrun(buffer, offset, size, what));
}
