/** Which colour buffers are drawn to and read from, and which may be forgotten. */
import * as GL from '../../constants.generated';
import { LIMITS } from '../../limits';
import { checkCount, checkInt, checkList } from '../arguments';
import type { Context } from '../context';
import { enumName, invalidEnum, invalidOperation, invalidValue } from '../errors';
import type { Framebuffer } from './framebuffer';
import { boundFramebuffer, isColourAttachment, namedFramebuffer, slotsOf } from './lookup';

/** The default framebuffer has one colour buffer, which is both its front and its back. */
export const LEFT_BUFFERS: readonly number[] = [GL.FRONT_LEFT, GL.BACK_LEFT];
export const RIGHT_BUFFERS: readonly number[] = [GL.FRONT_RIGHT, GL.BACK_RIGHT];
const BUFFER_SETS: readonly number[] = [GL.FRONT, GL.LEFT, GL.RIGHT, GL.FRONT_AND_BACK];

function checkBuffer(gl: Context, framebuffer: Framebuffer, buffer: number): void {
  if (buffer === GL.NONE) return;
  const desktopName = !gl.api.es && [...LEFT_BUFFERS, ...RIGHT_BUFFERS, ...BUFFER_SETS].includes(buffer);
  const ofWindow = buffer === GL.BACK || desktopName;
  if (!ofWindow && !isColourAttachment(buffer)) invalidEnum(`${enumName(buffer)} is not a colour buffer`);
  const absent =
    buffer === GL.RIGHT || RIGHT_BUFFERS.includes(buffer) || buffer >= GL.COLOR_ATTACHMENT0 + LIMITS.drawBuffers;
  if (absent || ofWindow !== (framebuffer.name === 0)) {
    invalidOperation(`${framebuffer.describe()} has no buffer ${enumName(buffer)}`);
  }
}

function selectOne(gl: Context, framebuffer: Framebuffer, buffer: number): void {
  checkBuffer(gl, framebuffer, buffer);
  framebuffer.drawBuffers = [buffer];
  gl.framebuffers.changed(framebuffer);
}

function selectMany(gl: Context, framebuffer: Framebuffer, list: ArrayLike<number>): void {
  checkList(list, 'the buffers');
  if (list.length > LIMITS.drawBuffers)
    invalidValue(`there are ${LIMITS.drawBuffers} draw buffers, not ${list.length}`);
  const buffers = Array.from(list);
  for (const [index, buffer] of buffers.entries()) {
    if (BUFFER_SETS.includes(buffer)) invalidEnum(`${enumName(buffer)} may mean several buffers`);
    checkBuffer(gl, framebuffer, buffer);
    if (buffer === GL.NONE) continue;
    if (buffers.indexOf(buffer) < index) invalidOperation(`${enumName(buffer)} is listed twice`);
    if (gl.api.es && buffer !== GL.BACK && buffer !== GL.COLOR_ATTACHMENT0 + index) {
      invalidOperation(`in WebGL, draw buffer ${index} must be COLOR_ATTACHMENT${index} or NONE`);
    }
  }
  if (buffers.length !== 1 && (buffers.includes(GL.BACK) || (gl.api.es && framebuffer.name === 0))) {
    invalidOperation(`the default framebuffer takes one draw buffer here, not ${buffers.length}`);
  }
  if (
    buffers.every((buffer, index) => buffer === framebuffer.drawBuffers[index]) &&
    buffers.length === framebuffer.drawBuffers.length
  )
    return;
  framebuffer.drawBuffers = buffers;
  gl.framebuffers.changed(framebuffer);
}

function selectRead(gl: Context, framebuffer: Framebuffer, buffer: number): void {
  checkBuffer(gl, framebuffer, buffer);
  framebuffer.readBuffer = buffer;
}

/** Chooses the one colour buffer that draws write. */
export function drawBuffer(gl: Context, buf: number): void {
  selectOne(gl, gl.framebuffers.draw, buf);
}

/** Chooses the one colour buffer that draws to a framebuffer write. */
export function namedFramebufferDrawBuffer(gl: Context, framebuffer: number, buf: number): void {
  selectOne(gl, namedFramebuffer(gl, framebuffer), buf);
}

/** Chooses the colour buffer for each output of the fragment shader. */
export function drawBuffers(gl: Context, bufs: ArrayLike<number>): void {
  selectMany(gl, gl.framebuffers.draw, bufs);
}

/** Chooses a framebuffer's colour buffer for each output of the fragment shader. */
export function namedFramebufferDrawBuffers(gl: Context, framebuffer: number, bufs: ArrayLike<number>): void {
  selectMany(gl, namedFramebuffer(gl, framebuffer), bufs);
}

/** Chooses the colour buffer that `readPixels`, copies and blits read. */
export function readBuffer(gl: Context, src: number): void {
  selectRead(gl, gl.framebuffers.read, src);
}

/** Chooses the colour buffer of a framebuffer that `readPixels`, copies and blits read. */
export function namedFramebufferReadBuffer(gl: Context, framebuffer: number, src: number): void {
  selectRead(gl, namedFramebuffer(gl, framebuffer), src);
}

/** The contents are kept: that is allowed, and gives the same bytes everywhere. */
function invalidate(
  gl: Context,
  framebuffer: Framebuffer,
  attachments: ArrayLike<number>,
  x = 0,
  y = 0,
  width = 0,
  height = 0,
): void {
  checkList(attachments, 'the attachments');
  checkInt(x, 'x');
  checkInt(y, 'y');
  checkCount(width, 'the width');
  checkCount(height, 'the height');
  const ofWindow = [GL.COLOR, GL.DEPTH, GL.STENCIL, ...(gl.api.es ? [] : [...LEFT_BUFFERS, ...RIGHT_BUFFERS])];
  for (let index = 0; index < attachments.length; index++) {
    const attachment = attachments[index];
    if (framebuffer.name !== 0 && isColourAttachment(attachment)) checkBuffer(gl, framebuffer, attachment);
    else if (framebuffer.name !== 0) slotsOf(gl, attachment);
    else if (!ofWindow.includes(attachment)) invalidEnum(`${enumName(attachment)} is not COLOR, DEPTH or STENCIL`);
  }
}

/** Says that the contents of the bound framebuffer's attachments are no longer needed. */
export function invalidateFramebuffer(gl: Context, target: number, attachments: ArrayLike<number>): void {
  invalidate(gl, boundFramebuffer(gl, target), attachments);
}

/** Says that part of the bound framebuffer's attachments is no longer needed. */
export function invalidateSubFramebuffer(
  gl: Context,
  target: number,
  attachments: ArrayLike<number>,
  x: number,
  y: number,
  width: number,
  height: number,
): void {
  invalidate(gl, boundFramebuffer(gl, target), attachments, x, y, width, height);
}

/** Says that the contents of a framebuffer's attachments are no longer needed. */
export function invalidateNamedFramebufferData(gl: Context, framebuffer: number, attachments: ArrayLike<number>): void {
  invalidate(gl, namedFramebuffer(gl, framebuffer), attachments);
}

/** Says that part of a framebuffer's attachments is no longer needed. */
export function invalidateNamedFramebufferSubData(
  gl: Context,
  framebuffer: number,
  attachments: ArrayLike<number>,
  x: number,
  y: number,
  width: number,
  height: number,
): void {
  invalidate(gl, namedFramebuffer(gl, framebuffer), attachments, x, y, width, height);
}
