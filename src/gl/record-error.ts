import * as GL from '../constants.generated';
import { OutOfMemory } from '../device/resources';
import type { Context } from './context';
import { Detour } from './detour';
import { enumName, Rejection } from './errors';

/** Whether a device threw this for want of memory. */
export const isOutOfMemory = (thrown: unknown): thrown is OutOfMemory => thrown instanceof OutOfMemory;

/** Anything but these is a fault of ours or of a user's callback, and goes on up. */
function asRejection(thrown: unknown): Rejection {
  if (thrown instanceof Rejection) return thrown;
  if (isOutOfMemory(thrown)) return new Rejection(GL.OUT_OF_MEMORY, thrown.message);
  throw thrown;
}

/** Turns what a command threw into an error for `getError` and the debug output. */
export function recordError(gl: Context, call: string, thrown: unknown): Rejection {
  const rejection = asRejection(thrown);
  const { code, rule } = rejection;
  // Browsers keep a flag for each code; desktop drivers keep the first error alone.
  const keepsEach = gl.api.es || code === GL.CONTEXT_LOST;
  if (keepsEach ? !gl.errors.includes(code) : gl.errors.length === 0) gl.errors.push(code);
  gl.debug.report(GL.DEBUG_TYPE_ERROR, code, GL.DEBUG_SEVERITY_HIGH, `${call}: ${enumName(code)}: ${rule}`);
  return rejection;
}

/** What a call to a lost context is rejected with; null while it works. */
export function lossOf(gl: Context): Rejection | null {
  if (gl.lostReason === null) return null;
  gl.detours |= Detour.LOST;
  return new Rejection(GL.CONTEXT_LOST, gl.lostReason);
}

/** Records the loss of the context, if no call has yet. */
export function noticeLoss(gl: Context, call: string): void {
  const loss = gl.detours & Detour.LOST ? null : lossOf(gl);
  if (loss !== null) recordError(gl, call, loss);
}
