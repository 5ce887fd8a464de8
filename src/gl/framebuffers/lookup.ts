import * as GL from '../../constants.generated';
import { LIMITS } from '../../limits';
import { EnumGroup } from '../api';
import type { Context } from '../context';
import { describeValue, enumName, invalidEnum, invalidOperation } from '../errors';
import { Slot, type Framebuffer } from './framebuffer';
import type { Renderbuffer } from './renderbuffer';

export const FRAMEBUFFER_TARGETS = new EnumGroup('framebuffer target', [
  GL.FRAMEBUFFER,
  GL.DRAW_FRAMEBUFFER,
  GL.READ_FRAMEBUFFER,
]);

export function boundFramebuffer(gl: Context, target: number): Framebuffer {
  gl.api.check(FRAMEBUFFER_TARGETS, target);
  return target === GL.READ_FRAMEBUFFER ? gl.framebuffers.read : gl.framebuffers.draw;
}

/** 0 is the default framebuffer. */
export function namedFramebuffer(gl: Context, name: number): Framebuffer {
  if (name === 0) return gl.framebuffers.drawingBuffer;
  return gl.framebuffers.names.get(name) ?? invalidOperation(`${describeValue(name)} is not a framebuffer`);
}

export function checkRenderbufferTarget(target: number): void {
  if (target !== GL.RENDERBUFFER) invalidEnum(`the target must be RENDERBUFFER, and is ${enumName(target)}`);
}

export function boundRenderbuffer(gl: Context, target: number): Renderbuffer {
  checkRenderbufferTarget(target);
  return gl.framebuffers.renderbuffer ?? invalidOperation('no renderbuffer is bound');
}

export function namedRenderbuffer(gl: Context, name: number): Renderbuffer {
  return gl.shared.renderbuffers.get(name) ?? invalidOperation(`${describeValue(name)} is not a renderbuffer`);
}

export const isColourAttachment = (name: number): boolean =>
  Number.isInteger(name) && name >= GL.COLOR_ATTACHMENT0 && name <= GL.COLOR_ATTACHMENT31;

export function colourSlot(gl: Context, name: number): number {
  const count = gl.api.name === 'webgl1' && !gl.api.extensions.has('WEBGL_draw_buffers') ? 1 : LIMITS.drawBuffers;
  const slot = name - GL.COLOR_ATTACHMENT0;
  if (slot < count) return slot;
  return (gl.api.es ? invalidEnum : invalidOperation)(`${enumName(name)} is past the ${count} colour attachments`);
}

/** The places that an attachment point of a framebuffer object stands for. */
export function slotsOf(gl: Context, attachment: number): number[] {
  if (isColourAttachment(attachment)) return [colourSlot(gl, attachment)];
  if (attachment === GL.DEPTH_ATTACHMENT) return [Slot.DEPTH];
  if (attachment === GL.STENCIL_ATTACHMENT) return [Slot.STENCIL];
  if (attachment !== GL.DEPTH_STENCIL_ATTACHMENT) invalidEnum(`${enumName(attachment)} is not an attachment point`);
  return gl.api.name === 'webgl1' ? [Slot.DEPTH_STENCIL] : [Slot.DEPTH, Slot.STENCIL];
}
