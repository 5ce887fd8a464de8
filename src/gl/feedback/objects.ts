import * as GL from '../../constants.generated';
import { LIMITS } from '../../limits';
import { checkIndex, checkSize, makeNames } from '../arguments';
import { checkBindingRange } from '../buffers/binding';
import { findBuffer } from '../buffers/use';
import type { Context } from '../context';
import { Dirty } from '../dirty';
import { describeValue, enumName, invalidEnum, invalidOperation } from '../errors';
import { describeObject } from '../names';
import { checkNames, deleteNamed } from '../object-names';
import { FeedbackObject } from './state';

export function describeFeedback(object: FeedbackObject): string {
  return object.name === 0 ? 'transform feedback' : describeObject('transform feedback', object);
}

function findFeedback({ feedback }: Context, xfb: number): FeedbackObject {
  if (xfb === 0) return feedback.initial;
  return feedback.names.get(xfb) ?? invalidOperation(`${describeValue(xfb)} is not a transform feedback object`);
}

function create({ feedback }: Context, name: number): FeedbackObject {
  return feedback.names.set(name, new FeedbackObject(name));
}

function setBound(gl: Context, object: FeedbackObject): void {
  gl.feedback.bound = object;
  // Which buffers WebGL lets a draw read depends on the bound object.
  gl.dirty |= Dirty.FEEDBACK | Dirty.VERTEX_INPUT | Dirty.RESOURCES;
}

/** Reserves `n` transform feedback names; each becomes an object when it is first bound. */
export function genTransformFeedbacks(gl: Context, n: number): number[] {
  return makeNames(n, () => gl.feedback.names.reserve());
}

/** Makes `n` transform feedback objects. */
export function createTransformFeedbacks(gl: Context, n: number): number[] {
  return makeNames(n, () => create(gl, gl.feedback.names.reserve()).name);
}

/** Deletes transform feedback objects, none of which may be active. */
export function deleteTransformFeedbacks(gl: Context, ids: ArrayLike<number>): void {
  checkNames(ids);
  const { feedback } = gl;
  const active = Array.from(ids, (name) => feedback.names.get(name)).find((object) => object?.active);
  if (active !== undefined) invalidOperation(`${describeFeedback(active)} is active`);
  deleteNamed(feedback.names, ids, (object) => {
    if (object === feedback.bound) setBound(gl, feedback.initial);
    object.destroy();
  });
}

/** Whether a name is a transform feedback object. */
export function isTransformFeedback(gl: Context, id: number): boolean {
  return gl.feedback.names.get(id) !== undefined;
}

/** Makes a transform feedback object the current one; 0 is the context's own. */
export function bindTransformFeedback(gl: Context, target: number, id: number): void {
  if (target !== GL.TRANSFORM_FEEDBACK) invalidEnum(`${enumName(target)} is not TRANSFORM_FEEDBACK`);
  const { bound, names } = gl.feedback;
  if (bound.active && !bound.paused) invalidOperation(`${describeFeedback(bound)} is active and not paused`);
  setBound(gl, names.isInUse(id) ? (names.get(id) ?? create(gl, id)) : findFeedback(gl, id));
}

function attach(gl: Context, xfb: number, index: number, buffer: number, offset: number, size: number | null): void {
  const object = findFeedback(gl, xfb);
  if (object.active) invalidOperation(`${describeFeedback(object)} is active`);
  checkIndex(index, LIMITS.feedbackBuffers, 'the index');
  if (buffer === 0) return object.bindings[index].clear();
  const found = findBuffer(gl, buffer);
  if (size !== null) checkBindingRange(GL.TRANSFORM_FEEDBACK_BUFFER, offset, size);
  object.bindings[index].set(found, offset, size ?? 0);
}

/** Attaches a whole buffer to a transform feedback object. */
export function transformFeedbackBufferBase(gl: Context, xfb: number, index: number, buffer: number): void {
  attach(gl, xfb, index, buffer, 0, null);
}

/** Attaches a range of a buffer to a transform feedback object. */
export function transformFeedbackBufferRange(
  gl: Context,
  xfb: number,
  index: number,
  buffer: number,
  offset: number,
  size: number,
): void {
  checkSize(size, 'the size');
  attach(gl, xfb, index, buffer, offset, size);
}

/** TRANSFORM_FEEDBACK_ACTIVE or TRANSFORM_FEEDBACK_PAUSED of an object. */
export function getTransformFeedbackParameter(gl: Context, xfb: number, pname: number): boolean {
  const object = findFeedback(gl, xfb);
  if (pname === GL.TRANSFORM_FEEDBACK_ACTIVE) return object.active;
  if (pname === GL.TRANSFORM_FEEDBACK_PAUSED) return object.paused;
  invalidEnum(`${enumName(pname)} is not a transform feedback parameter`);
}

/** TRANSFORM_FEEDBACK_BUFFER_BINDING, _START or _SIZE of one of an object's bindings. */
export function getTransformFeedbackIndexedParameter(gl: Context, xfb: number, pname: number, index: number): number {
  const { bindings } = findFeedback(gl, xfb);
  checkIndex(index, LIMITS.feedbackBuffers, 'the index');
  if (pname === GL.TRANSFORM_FEEDBACK_BUFFER_BINDING) return bindings[index].buffer?.name ?? 0;
  if (pname === GL.TRANSFORM_FEEDBACK_BUFFER_START) return bindings[index].offset;
  if (pname === GL.TRANSFORM_FEEDBACK_BUFFER_SIZE) return bindings[index].size;
  invalidEnum(`${enumName(pname)} is not a transform feedback parameter with an index`);
}
