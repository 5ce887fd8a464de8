import * as GL from '../../constants.generated';
import { EnumGroup } from '../api';
import { describeBuffer } from '../buffers/buffer-object';
import type { Context } from '../context';
import { Dirty } from '../dirty';
import { invalidOperation } from '../errors';
import { feedbackProgram } from '../programs/for-draw';
import { describeFeedback } from './objects';
import type { FeedbackObject } from './state';

const PRIMITIVES = new EnumGroup('primitive that can be captured', [GL.POINTS, GL.LINES, GL.TRIANGLES]);

function checkBindings(gl: Context, { bindings }: FeedbackObject, strides: readonly number[]): void {
  for (const [index, stride] of strides.entries()) {
    if (stride === 0) continue;
    const { buffer } = bindings[index];
    if (buffer === null)
      invalidOperation(`the program writes to transform feedback binding ${index}, which has no buffer`);
    if (gl.api.es && bindings.some((other, at) => at !== index && other.buffer === buffer)) {
      invalidOperation(`${describeBuffer(buffer)} is bound to two transform feedback bindings`);
    }
  }
}

function activeFeedback({ feedback: { bound } }: Context): FeedbackObject {
  if (!bound.active) invalidOperation(`${describeFeedback(bound)} is not active`);
  return bound;
}

/** Starts writing the vertex shader's chosen outputs into the TRANSFORM_FEEDBACK_BUFFER bindings. */
export function beginTransformFeedback(gl: Context, primitiveMode: number): void {
  gl.api.check(PRIMITIVES, primitiveMode);
  const { bound } = gl.feedback;
  if (bound.active) invalidOperation(`${describeFeedback(bound)} is already active`);
  const program = feedbackProgram(gl) ?? invalidOperation('no program with a vertex shader is in use');
  const executable = gl.draws.source.executable(gl)!;
  const layout = executable.code.feedback;
  if (layout === null)
    invalidOperation('the program captures nothing: call transformFeedbackVaryings before linking it');
  checkBindings(gl, bound, layout.strides);

  const fits = layout.strides.map((stride, at) =>
    stride === 0 ? Infinity : bound.bindings[at].availableBytes / stride,
  );
  const ranges = bound.bindings.map((binding) => binding.range);
  bound.recorder ??= gl.device.createFeedback();
  bound.recorder.begin(executable.program, primitiveMode, ranges);
  const buffers = bound.bindings.flatMap(({ buffer }) => buffer ?? []);
  for (const held of [program, ...buffers]) held.retain();
  bound.capture = { program, buffers, primitive: primitiveMode, room: Math.floor(Math.min(...fits)) };
  gl.dirty |= Dirty.FEEDBACK;
}

/** Stops capturing. */
export function endTransformFeedback(gl: Context): void {
  activeFeedback(gl).end();
  gl.dirty |= Dirty.FEEDBACK;
}

/** Stops capturing for a while, keeping the place in each buffer. */
export function pauseTransformFeedback(gl: Context): void {
  const object = activeFeedback(gl);
  if (object.paused) invalidOperation(`${describeFeedback(object)} is already paused`);
  object.recorder!.pause();
  object.paused = true;
  gl.dirty |= Dirty.FEEDBACK;
}

/** Goes on capturing where it paused. */
export function resumeTransformFeedback(gl: Context): void {
  const object = activeFeedback(gl);
  if (!object.paused) invalidOperation(`${describeFeedback(object)} is not paused`);
  if (feedbackProgram(gl) !== object.program)
    invalidOperation('the program in use is not the one that capture began with');
  object.recorder!.resume();
  object.paused = false;
  gl.dirty |= Dirty.FEEDBACK;
}
