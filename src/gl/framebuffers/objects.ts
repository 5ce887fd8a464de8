import * as GL from '../../constants.generated';
import { LIMITS } from '../../limits';
import { checkRange, makeNames } from '../arguments';
import type { Context } from '../context';
import { enumName, invalidEnum, invalidOperation } from '../errors';
import { checkBindable, createNamed, deleteNamed } from '../object-names';
import { framebufferFault, targetIfComplete } from './completeness';
import { Framebuffer } from './framebuffer';
import { boundFramebuffer, FRAMEBUFFER_TARGETS, namedFramebuffer } from './lookup';

/** Reserves `n` framebuffer names. Each becomes a framebuffer when first bound. */
export function genFramebuffers(gl: Context, n: number): number[] {
  return makeNames(n, () => gl.framebuffers.names.reserve());
}

/** Creates `n` framebuffers. */
export function createFramebuffers(gl: Context, n: number): number[] {
  return makeNames(n, () => createNamed(gl.framebuffers.names, (name) => new Framebuffer(name)));
}

/** Deletes framebuffers. The default framebuffer takes the place of one that is bound. */
export function deleteFramebuffers(gl: Context, framebuffers: ArrayLike<number>): void {
  const state = gl.framebuffers;
  deleteNamed(state.names, framebuffers, (framebuffer) => {
    if (state.draw === framebuffer) state.draw = state.drawingBuffer;
    if (state.read === framebuffer) state.read = state.drawingBuffer;
    state.retarget();
    framebuffer.release();
  });
}

/** Whether the name is a framebuffer. */
export function isFramebuffer(gl: Context, framebuffer: number): boolean {
  return gl.framebuffers.names.get(framebuffer) !== undefined;
}

/** Chooses the framebuffer to draw to, to read from, or both; 0 is the default one. */
export function bindFramebuffer(gl: Context, target: number, framebuffer: number): void {
  gl.api.check(FRAMEBUFFER_TARGETS, target);
  const state = gl.framebuffers;
  let object = framebuffer === 0 ? state.drawingBuffer : state.names.get(framebuffer);
  if (!object) {
    checkBindable(gl, state.names, framebuffer, 'framebuffer');
    object = state.names.set(framebuffer, new Framebuffer(framebuffer));
  }
  if (target !== GL.DRAW_FRAMEBUFFER) state.read = object;
  if (target === GL.READ_FRAMEBUFFER || state.draw === object) return;
  state.draw = object;
  state.retarget();
}

function statusOf(gl: Context, framebuffer: Framebuffer): number {
  return targetIfComplete(gl, framebuffer) ? GL.FRAMEBUFFER_COMPLETE : framebufferFault(gl, framebuffer)![0];
}

/** FRAMEBUFFER_COMPLETE, or the reason why the bound framebuffer cannot be used. */
export function checkFramebufferStatus(gl: Context, target: number): number {
  return statusOf(gl, boundFramebuffer(gl, target));
}

/** FRAMEBUFFER_COMPLETE, or the reason why the framebuffer cannot be used. */
export function checkNamedFramebufferStatus(gl: Context, framebuffer: number, target: number): number {
  gl.api.check(FRAMEBUFFER_TARGETS, target);
  return statusOf(gl, namedFramebuffer(gl, framebuffer));
}

/** The greatest value of each. */
export const DEFAULT_PARAMETERS = new Map<number, number>([
  [GL.FRAMEBUFFER_DEFAULT_WIDTH, LIMITS.textureSize],
  [GL.FRAMEBUFFER_DEFAULT_HEIGHT, LIMITS.textureSize],
  [GL.FRAMEBUFFER_DEFAULT_LAYERS, LIMITS.textureLayers],
  [GL.FRAMEBUFFER_DEFAULT_SAMPLES, LIMITS.samples],
  [GL.FRAMEBUFFER_DEFAULT_FIXED_SAMPLE_LOCATIONS, 1],
]);

function setParameter(gl: Context, framebuffer: Framebuffer, pname: number, param: number): void {
  const most = DEFAULT_PARAMETERS.get(pname) ?? invalidEnum(`${enumName(pname)} is not a framebuffer parameter`);
  if (framebuffer.name === 0) invalidOperation('the default framebuffer has no parameters to set');
  const value = most === 1 ? Number(Boolean(param)) : param;
  checkRange(value, 0, most, 'the value');
  framebuffer.defaults.set(pname, value);
  gl.framebuffers.changed(framebuffer);
}

/** Sets the size or the samples that the bound framebuffer has while nothing is attached. */
export function framebufferParameteri(gl: Context, target: number, pname: number, param: number): void {
  setParameter(gl, boundFramebuffer(gl, target), pname, param);
}

/** Sets the size or the samples that a framebuffer has while nothing is attached. */
export function namedFramebufferParameteri(gl: Context, framebuffer: number, pname: number, param: number): void {
  setParameter(gl, namedFramebuffer(gl, framebuffer), pname, param);
}
