import * as GL from '../../constants.generated';
import type { DeviceFeedback } from '../../device/resources';
import { checkUsable } from '../buffers/use';
import type { Context } from '../context';
import { describeValue, invalidOperation, invalidValue, modeName } from '../errors';
import { describeFeedback } from './objects';

const primitiveOf = (mode: number): number => (mode >= GL.TRIANGLES ? GL.TRIANGLES : Math.min(mode, GL.LINES));

/** Null unless a capture is active and not paused. */
export function feedbackForDraw(gl: Context): DeviceFeedback | null {
  const { capture, paused, recorder } = gl.feedback.bound;
  if (capture === null || paused) return null;
  for (const buffer of capture.buffers) checkUsable(gl, buffer);
  return recorder;
}

export function checkFeedbackMode(gl: Context, mode: number): void {
  const { primitive } = gl.feedback.bound.capture!;
  if ((gl.api.es ? mode : primitiveOf(mode)) !== primitive) {
    invalidOperation(`transform feedback is capturing ${modeName(primitive)}, and the draw is of ${modeName(mode)}`);
  }
}

/** The last check of a capturing array draw: OpenGL drops what does not fit, but OpenGL ES rejects the draw. */
export function reserveFeedback(gl: Context, counts: ArrayLike<number>, instances: ArrayLike<number> | null): void {
  if (!gl.api.es) return;
  const capture = gl.feedback.bound.capture!;
  const corners = capture.primitive === GL.TRIANGLES ? 3 : capture.primitive + 1;
  let vertices = 0;
  for (let draw = 0; draw < counts.length; draw++) {
    vertices += (counts[draw] - (counts[draw] % corners)) * (instances?.[draw] ?? 1);
  }
  if (vertices > capture.room) {
    invalidOperation(
      `the draw captures ${vertices} vertices, and the transform feedback buffers have room for ${capture.room}`,
    );
  }
  capture.room -= vertices;
}

export function capturedVertices({ feedback }: Context, id: number): number {
  const object = id === 0 ? feedback.initial : feedback.names.get(id);
  if (object === undefined) invalidValue(`${describeValue(id)} is not a transform feedback object`);
  if (!object.hasEnded) invalidOperation(`${describeFeedback(object)} has never ended a capture`);
  return object.recorder!.vertexCount();
}
