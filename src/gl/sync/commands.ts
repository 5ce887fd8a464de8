import * as GL from '../../constants.generated';
import { checkUint } from '../arguments';
import type { Context } from '../context';
import { describeValue, enumName, invalidEnum, invalidOperation, invalidValue } from '../errors';
import { findSync, hasSignalled } from './lookup';
import { SyncObject } from './state';
import { currentTask } from './tasks';

const NANOSECONDS_PER_MILLISECOND = 1e6;
/** TIMEOUT_IGNORED, as near as a number comes to it. */
const FOR_EVER = 2 ** 64;

const REGION_BARRIER_BITS =
  GL.ATOMIC_COUNTER_BARRIER_BIT |
  GL.FRAMEBUFFER_BARRIER_BIT |
  GL.SHADER_IMAGE_ACCESS_BARRIER_BIT |
  GL.SHADER_STORAGE_BARRIER_BIT |
  GL.TEXTURE_FETCH_BARRIER_BIT |
  GL.UNIFORM_BARRIER_BIT;

const BARRIER_BITS =
  REGION_BARRIER_BITS |
  GL.VERTEX_ATTRIB_ARRAY_BARRIER_BIT |
  GL.ELEMENT_ARRAY_BARRIER_BIT |
  GL.COMMAND_BARRIER_BIT |
  GL.PIXEL_BUFFER_BARRIER_BIT |
  GL.TEXTURE_UPDATE_BARRIER_BIT |
  GL.BUFFER_UPDATE_BARRIER_BIT |
  GL.CLIENT_MAPPED_BUFFER_BARRIER_BIT |
  GL.QUERY_BUFFER_BARRIER_BIT |
  GL.TRANSFORM_FEEDBACK_BARRIER_BIT;

/** Places a fence, which signals when all the work given so far has ended. */
export function fenceSync(gl: Context, condition: number, flags: number): number {
  if (condition !== GL.SYNC_GPU_COMMANDS_COMPLETE)
    invalidEnum(`${enumName(condition)} is not SYNC_GPU_COMMANDS_COMPLETE`);
  if (flags !== 0) invalidValue(`the flags must be 0, and are ${describeValue(flags)}`);
  const fence = gl.device.createFence();
  const name = gl.shared.syncs.reserve();
  gl.shared.syncs.set(name, new SyncObject(name, fence, gl, gl.api.es ? currentTask() : -1));
  return name;
}

/** Whether a name is a fence. */
export function isSync(gl: Context, sync: number): boolean {
  return gl.shared.syncs.get(sync) !== undefined;
}

/** Deletes a fence; 0 is ignored. */
export function deleteSync(gl: Context, sync: number): void {
  if (sync === 0) return;
  findSync(gl, sync).fence.destroy();
  gl.shared.syncs.release(sync);
}

function nanosecondsOf(timeout: number | bigint): number {
  const nanoseconds = typeof timeout === 'bigint' ? Number(timeout) : timeout;
  if (typeof nanoseconds === 'number' && nanoseconds >= 0) return nanoseconds >= FOR_EVER ? Infinity : nanoseconds;
  return invalidValue(`the timeout must be 0 or more nanoseconds, and is ${describeValue(timeout)}`);
}

/** Waits up to `timeout` nanoseconds for a fence. Even a timeout of 0 moves the work on. */
export function clientWaitSync(gl: Context, sync: number, flags: number, timeout: number | bigint): number {
  const object = findSync(gl, sync);
  if (flags !== 0 && flags !== GL.SYNC_FLUSH_COMMANDS_BIT) {
    invalidValue(`the flags must be 0 or SYNC_FLUSH_COMMANDS_BIT, and are ${describeValue(flags)}`);
  }
  const nanoseconds = nanosecondsOf(timeout);
  if (gl.api.es && nanoseconds > 0) invalidOperation('WebGL cannot block, so the timeout must be 0');
  if (hasSignalled(gl, object)) return GL.ALREADY_SIGNALED;
  if (nanoseconds === 0) return GL.TIMEOUT_EXPIRED;
  object.signalled = object.fence.wait(nanoseconds / NANOSECONDS_PER_MILLISECOND);
  return object.signalled ? GL.CONDITION_SATISFIED : GL.TIMEOUT_EXPIRED;
}

/** Makes this context's later work start after a fence, which may be another context's. */
export function waitSync(gl: Context, sync: number, flags: number, timeout: number | bigint): void {
  const object = findSync(gl, sync);
  if (flags !== 0) invalidValue(`the flags must be 0, and are ${describeValue(flags)}`);
  const isIgnored = timeout === -1 || nanosecondsOf(timeout) === Infinity;
  if (!isIgnored) invalidValue(`the timeout must be TIMEOUT_IGNORED, and is ${describeValue(timeout)}`);
  // One context's work is in order already.
  if (object.owner !== gl) object.signalled ||= object.fence.wait(Infinity);
}

/** The type, status, condition or flags of a fence. Asking for its status moves the work on. */
export function getSyncParameter(gl: Context, sync: number, pname: number): number {
  const object = findSync(gl, sync);
  if (pname === GL.SYNC_STATUS) return hasSignalled(gl, object) ? GL.SIGNALED : GL.UNSIGNALED;
  if (pname === GL.OBJECT_TYPE) return GL.SYNC_FENCE;
  if (pname === GL.SYNC_CONDITION) return GL.SYNC_GPU_COMMANDS_COMPLETE;
  return pname === GL.SYNC_FLAGS ? 0 : invalidEnum(`${enumName(pname)} is not a fence parameter`);
}

function placeBarrier(gl: Context, barriers: number, legal: number): void {
  // JavaScript's `|` gives signed numbers.
  if (barriers !== GL.ALL_BARRIER_BITS && barriers !== -1) {
    checkUint(barriers, 'the barriers');
    if (barriers & ~legal)
      invalidValue(`0x${((barriers & ~legal) >>> 0).toString(16)} is not a barrier bit for this call`);
  }
  gl.device.memoryBarrier();
}

/** Makes earlier shader writes visible to later work. */
export function memoryBarrier(gl: Context, barriers: number): void {
  placeBarrier(gl, barriers, BARRIER_BITS);
}

/** Like `memoryBarrier`, between fragment shaders. */
export function memoryBarrierByRegion(gl: Context, barriers: number): void {
  placeBarrier(gl, barriers, REGION_BARRIER_BITS);
}

/** Starts all recorded work, and does not wait for it. */
export function flush(gl: Context): void {
  gl.device.flush();
}

/** Blocks until all recorded work has ended. `finishAsync` leaves the event loop free. */
export function finish(gl: Context): void {
  gl.device.finish();
}
