import { checkIndex } from '../arguments';
import type { Context } from '../context';
import { capturedVertices } from '../feedback/for-draw';
import { drawArraysInstanced } from './direct';

/** Draws instances of as many vertices as a transform feedback object last captured. There is one stream, 0. */
export function drawTransformFeedbackStreamInstanced(
  gl: Context,
  mode: number,
  id: number,
  stream: number,
  instancecount: number,
): void {
  checkIndex(stream, 1, 'the stream');
  drawArraysInstanced(gl, mode, 0, capturedVertices(gl, id), instancecount);
}

/** Draws as many vertices as a transform feedback object last captured. There is one stream, 0. */
export function drawTransformFeedbackStream(gl: Context, mode: number, id: number, stream: number): void {
  drawTransformFeedbackStreamInstanced(gl, mode, id, stream, 1);
}

/** Draws instances of as many vertices as a transform feedback object last captured. */
export function drawTransformFeedbackInstanced(gl: Context, mode: number, id: number, instancecount: number): void {
  drawTransformFeedbackStreamInstanced(gl, mode, id, 0, instancecount);
}

/** Draws as many vertices as a transform feedback object last captured. */
export function drawTransformFeedback(gl: Context, mode: number, id: number): void {
  drawTransformFeedbackStreamInstanced(gl, mode, id, 0, 1);
}
