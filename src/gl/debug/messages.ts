/** anygl's own messages. An error's id is its code. */
import * as GL from '../../constants.generated';
import type { Context } from '../context';

export const MessageId = { WAIT: 1, MISSING_VERTICES: 2, SHORT_BLOCK: 3 } as const;

/** For a call during which `gl.device.waits` rose. `what` is such as "Reading buffer 3". */
export function reportWait(gl: Context, what: string, advice: string): void {
  const text = `${what} had to wait for pending work. ${advice}`;
  gl.debug.report(GL.DEBUG_TYPE_PERFORMANCE, MessageId.WAIT, GL.DEBUG_SEVERITY_MEDIUM, text);
}

/** For a mistake that OpenGL leaves undefined, and that is harmless here. */
export function reportUndefined(gl: Context, id: number, text: string): void {
  gl.debug.report(GL.DEBUG_TYPE_UNDEFINED_BEHAVIOR, id, GL.DEBUG_SEVERITY_HIGH, text);
}

const MOST_WAITING = 16;

/** For validation, during which a debug callback must not run: it could delete what the draw is about to use. */
export function warnAfterDraw(gl: Context, type: number, id: number, severity: number, text: string): void {
  const { warnings } = gl.draws;
  if (warnings.length < MOST_WAITING && !warnings.some((each) => each[3] === text))
    warnings.push([type, id, severity, text]);
}
