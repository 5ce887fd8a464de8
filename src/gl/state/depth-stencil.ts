import * as GL from '../../constants.generated';
import { EnumGroup } from '../api';
import { checkInt } from '../arguments';
import type { Context } from '../context';
import { Dirty } from '../dirty';
import type { StencilSettings } from './state';
import { toBoolean, toMask } from './values';

export const FACES = new EnumGroup('face', [GL.FRONT, GL.BACK, GL.FRONT_AND_BACK]);
export const COMPARISONS = new EnumGroup('comparison', [
  GL.NEVER,
  GL.LESS,
  GL.EQUAL,
  GL.LEQUAL,
  GL.GREATER,
  GL.NOTEQUAL,
  GL.GEQUAL,
  GL.ALWAYS,
]);
const STENCIL_OPERATIONS = new EnumGroup('stencil operation', [
  GL.KEEP,
  GL.ZERO,
  GL.REPLACE,
  GL.INCR,
  GL.DECR,
  GL.INVERT,
  GL.INCR_WRAP,
  GL.DECR_WRAP,
]);

/** The settings of the chosen faces, for the caller to change. */
function editFaces({ api, state }: Context, face: number): StencilSettings[] {
  api.check(FACES, face);
  state.touch(Dirty.DEPTH_STENCIL);
  if (face === GL.FRONT_AND_BACK) return [state.front, state.back];
  return [face === GL.FRONT ? state.front : state.back];
}

/** Sets the comparison that a fragment's depth must pass. */
export function depthFunc(gl: Context, func: number): void {
  if (func === gl.state.depthFunc) return;
  gl.api.check(COMPARISONS, func);
  gl.state.depthFunc = func;
  gl.state.touch(Dirty.DEPTH_STENCIL);
}

/** Sets whether draws and clears may write depth. */
export function depthMask(gl: Context, flag: boolean | number): void {
  const write = toBoolean(flag, 'the flag');
  if (write === gl.state.depthWrite) return;
  gl.state.depthWrite = write;
  gl.state.touch(Dirty.DEPTH_STENCIL);
}

/** Sets the stencil test of front faces, back faces or both. */
export function stencilFuncSeparate(gl: Context, face: number, func: number, ref: number, mask: number): void {
  gl.api.check(COMPARISONS, func);
  checkInt(ref, 'the reference');
  const readMask = toMask(mask, 'the mask');
  for (const settings of editFaces(gl, face)) {
    settings.func = func;
    settings.reference = ref;
    settings.readMask = readMask;
  }
}

/** Sets the stencil test. */
export function stencilFunc(gl: Context, func: number, ref: number, mask: number): void {
  stencilFuncSeparate(gl, GL.FRONT_AND_BACK, func, ref, mask);
}

/** Sets what happens to the stencil value, for front faces, back faces or both. */
export function stencilOpSeparate(gl: Context, face: number, sfail: number, dpfail: number, dppass: number): void {
  gl.api.check(STENCIL_OPERATIONS, sfail);
  gl.api.check(STENCIL_OPERATIONS, dpfail);
  gl.api.check(STENCIL_OPERATIONS, dppass);
  for (const settings of editFaces(gl, face)) {
    settings.fail = sfail;
    settings.depthFail = dpfail;
    settings.pass = dppass;
  }
}

/** Sets what happens to the stencil value when the stencil test fails, the depth test fails, and both pass. */
export function stencilOp(gl: Context, sfail: number, dpfail: number, dppass: number): void {
  stencilOpSeparate(gl, GL.FRONT_AND_BACK, sfail, dpfail, dppass);
}

/** Chooses the stencil bits that may be written by front faces, back faces or both. */
export function stencilMaskSeparate(gl: Context, face: number, mask: number): void {
  const writeMask = toMask(mask, 'the mask');
  for (const settings of editFaces(gl, face)) settings.writeMask = writeMask;
}

/** Chooses the stencil bits that draws and clears may write. */
export function stencilMask(gl: Context, mask: number): void {
  stencilMaskSeparate(gl, GL.FRONT_AND_BACK, mask);
}
