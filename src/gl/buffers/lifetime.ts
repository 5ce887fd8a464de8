import { checkUint, makeNames } from '../arguments';
import type { Context } from '../context';
import { reportWait } from '../debug/messages';
import { invalidOperation } from '../errors';
import { checkNames } from '../object-names';
import { BufferObject } from './buffer-object';
import { endMapping } from './mapping';
import { BUFFER_USES } from './use';

function makeBuffer(gl: Context, name: number): BufferObject {
  return gl.shared.buffers.set(name, new BufferObject(name, gl.device.createBuffer()));
}

/** Checks a name that is about to be bound, and creates nothing. */
export function checkBindable(gl: Context, name: number): void {
  if (name === 0 || gl.shared.buffers.isInUse(name)) return;
  checkUint(name, 'a buffer name');
  if (gl.api.name !== 'compatibility') invalidOperation(`${name} is not a name from genBuffers or createBuffers`);
}

/** The first bind makes the object, so this comes after a command's other checks. */
export function bufferToBind(gl: Context, name: number): BufferObject | null {
  if (name === 0) return null;
  const buffer = gl.shared.buffers.get(name);
  if (buffer) return buffer;
  checkBindable(gl, name);
  return makeBuffer(gl, name);
}

/** Reserves names for buffers. Each becomes an object when it is first bound. */
export function genBuffers(gl: Context, n: number): number[] {
  return makeNames(n, () => gl.shared.buffers.reserve());
}

/** Makes empty buffers, ready for the named calls. */
export function createBuffers(gl: Context, n: number): number[] {
  return makeNames(n, () => makeBuffer(gl, gl.shared.buffers.reserve()).name);
}

/** Deletes buffers. Vertex arrays that are not bound, textures and other contexts keep the storage alive. */
export function deleteBuffers(gl: Context, buffers: ArrayLike<number>): void {
  checkNames(buffers);
  const { waits } = gl.device;
  for (let i = 0; i < buffers.length; i++) {
    const buffer = gl.shared.buffers.get(buffers[i]);
    if (buffer) endMapping(gl, buffer);
    gl.shared.buffers.release(buffers[i]);
    if (!buffer) continue;
    if (buffer.references > 1) unbindEverywhere(gl, buffer);
    buffer.deleted = true;
    buffer.release();
  }
  if (gl.device.waits !== waits)
    reportWait(gl, 'Deleting buffers', 'The storage held for pending draws is over its budget');
}

function unbindEverywhere(gl: Context, buffer: BufferObject): void {
  gl.vertexArrays.bound.detach(buffer);
  for (const binding of gl.feedback.bound.bindings) if (binding.buffer === buffer) binding.clear();
  gl.buffers.unbind(buffer);
  gl.dirty |= BUFFER_USES;
}

/** Whether a name is a buffer object. A generated name is not, until it has been bound. */
export function isBuffer(gl: Context, buffer: number): boolean {
  return gl.shared.buffers.get(buffer) !== undefined;
}
