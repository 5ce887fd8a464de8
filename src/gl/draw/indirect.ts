import { checkCount, checkSize } from '../arguments';
import type { BufferObject } from '../buffers/buffer-object';
import { checkHolds, checkUsable } from '../buffers/use';
import type { Context } from '../context';
import { reportWait } from '../debug/messages';
import { invalidOperation, invalidValue } from '../errors';
import { checkMode, elementsForDraw, indexBytesOf, newCall, prepareDraw } from './prepare';
import { reportWarnings } from './warnings';

const ARRAYS_COMMAND_BYTES = 16;
const ELEMENTS_COMMAND_BYTES = 20;

export function checkWordOffset(offset: number, what: string): void {
  checkSize(offset, what);
  if (offset % 4 !== 0) invalidValue(`${what} must be a multiple of 4, and is ${offset}`);
}

/** The buffer bound to `target`, once it is known to hold the bytes. */
export function argumentBuffer(
  gl: Context,
  buffer: BufferObject | null,
  target: string,
  offset: number,
  bytes: number,
  what: string,
): BufferObject {
  if (buffer === null) invalidOperation(`no buffer is bound to ${target}`);
  checkUsable(gl, buffer);
  checkHolds(buffer, offset, bytes, what);
  return buffer;
}

/** `indexBytes` is 0 for arrays; `countOffset` is null where `count` itself is the number of draws. */
function drawIndirect(
  gl: Context,
  mode: number,
  indexBytes: number,
  offset: number,
  count: number,
  givenStride: number,
  countOffset: number | null,
): void {
  checkMode(gl, mode);
  checkWordOffset(offset, 'the offset of the commands');
  checkCount(count, 'the draw count');
  checkWordOffset(givenStride, 'the stride');
  checkCount(givenStride, 'the stride');
  prepareDraw(gl, mode);
  if (indexBytes !== 0) elementsForDraw(gl);
  const commandBytes = indexBytes === 0 ? ARRAYS_COMMAND_BYTES : ELEMENTS_COMMAND_BYTES;
  const stride = givenStride || commandBytes;
  const bytes = count === 0 ? 0 : (count - 1) * stride + commandBytes;
  const { buffers, draws } = gl;
  const commands = argumentBuffer(gl, buffers.drawIndirect, 'DRAW_INDIRECT_BUFFER', offset, bytes, 'the commands');
  const counts =
    countOffset === null
      ? null
      : argumentBuffer(gl, buffers.parameter, 'PARAMETER_BUFFER', countOffset, 4, 'the draw count');
  if (!draws.runs || count === 0) return reportWarnings(gl);
  const { waits } = gl.device;
  gl.device.drawIndirect(draws.state, newCall(gl, mode, indexBytes), {
    buffer: commands.storage,
    offset,
    stride,
    count,
    countBuffer: counts?.storage ?? null,
    countOffset: countOffset ?? 0,
  });
  if (gl.device.waits !== waits) reportWait(gl, 'An indirect draw', 'Write its commands well before the draw.');
  reportWarnings(gl);
}

/** Draws as `count, instanceCount, first, baseInstance` at an offset in the DRAW_INDIRECT_BUFFER say. */
export function drawArraysIndirect(gl: Context, mode: number, indirect: number): void {
  drawIndirect(gl, mode, 0, indirect, 1, 0, null);
}

/** Draws as `count, instanceCount, firstIndex, baseVertex, baseInstance` at an offset in the DRAW_INDIRECT_BUFFER say. */
export function drawElementsIndirect(gl: Context, mode: number, type: number, indirect: number): void {
  drawIndirect(gl, mode, indexBytesOf(gl, type), indirect, 1, 0, null);
}

/** Runs several array draw commands from the DRAW_INDIRECT_BUFFER; a stride of 0 means packed. */
export function multiDrawArraysIndirect(
  gl: Context,
  mode: number,
  indirect: number,
  drawcount: number,
  stride: number,
): void {
  drawIndirect(gl, mode, 0, indirect, drawcount, stride, null);
}

/** Runs several indexed draw commands from the DRAW_INDIRECT_BUFFER; a stride of 0 means packed. */
export function multiDrawElementsIndirect(
  gl: Context,
  mode: number,
  type: number,
  indirect: number,
  drawcount: number,
  stride: number,
): void {
  drawIndirect(gl, mode, indexBytesOf(gl, type), indirect, drawcount, stride, null);
}

/** Runs as many array draw commands as the PARAMETER_BUFFER says at the offset `drawcount`. */
export function multiDrawArraysIndirectCount(
  gl: Context,
  mode: number,
  indirect: number,
  drawcount: number,
  maxdrawcount: number,
  stride: number,
): void {
  checkWordOffset(drawcount, 'the offset of the draw count');
  drawIndirect(gl, mode, 0, indirect, maxdrawcount, stride, drawcount);
}

/** Runs as many indexed draw commands as the PARAMETER_BUFFER says at the offset `drawcount`. */
export function multiDrawElementsIndirectCount(
  gl: Context,
  mode: number,
  type: number,
  indirect: number,
  drawcount: number,
  maxdrawcount: number,
  stride: number,
): void {
  checkWordOffset(drawcount, 'the offset of the draw count');
  drawIndirect(gl, mode, indexBytesOf(gl, type), indirect, maxdrawcount, stride, drawcount);
}
