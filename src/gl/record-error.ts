import * as GL from '../constants.generated';
import { OutOfMemory } from '../device/resources';
import type { Context } from './context';
import { enumName, Rejection } from './errors';

/** What a command threw, as a GL error. Anything else is a fault of ours or of a user's callback, and goes on up. */
export function asRejection(thrown: unknown): Rejection {
  if (thrown instanceof Rejection) return thrown;
  if (thrown instanceof OutOfMemory) return new Rejection(GL.OUT_OF_MEMORY, thrown.message);
  throw thrown;
}

/** Tells the debug output of a rejected call. */
export function announceError(gl: Context, call: string, { code, rule }: Rejection): void {
  gl.debug.report(GL.DEBUG_TYPE_ERROR, code, GL.DEBUG_SEVERITY_HIGH, `${call}: ${enumName(code)}: ${rule}`);
}

/** Turns what a command threw into an error for `getError` and the debug output. */
export function recordError(gl: Context, call: string, thrown: unknown): Rejection {
  const rejection = asRejection(thrown);
  if (!gl.errors.includes(rejection.code)) gl.errors.push(rejection.code);
  announceError(gl, call, rejection);
  return rejection;
}
