/** Fog, the alpha test and clip planes. */
import * as GL from '../../constants.generated';
import { LIMITS } from '../../limits';
import type { Context } from '../context';
import { enumName, invalidEnum } from '../errors';
import { COMPARISONS } from '../state/depth-stencil';
import { clamp, toFloat } from '../state/values';
import { transformPlane } from './algebra';
import { checkBetween, checkOneOf, floatsFrom, fromIntegers, settingOf, single } from './settings';
import { legacyOf, Part } from './state';

/** Sets a fog parameter. */
export function fogfv(gl: Context, pname: number, params: ArrayLike<number | boolean>): void {
  const legacy = legacyOf(gl);
  const values = floatsFrom(params, settingOf(legacy.fog, pname, 'fog parameter').length);
  if (pname === GL.FOG_MODE) checkOneOf(values[0], [GL.LINEAR, GL.EXP, GL.EXP2], 'the mode');
  if (pname === GL.FOG_COORD_SRC) checkOneOf(values[0], [GL.FRAGMENT_DEPTH, GL.FOG_COORD], 'the source');
  if (pname === GL.FOG_DENSITY) checkBetween(values[0], 0, Infinity, pname);
  legacy.fog[pname] = pname === GL.FOG_COLOR ? values.map((value) => clamp(value, 0, 1)) : values;
  if (pname === GL.FOG_MODE || pname === GL.FOG_COORD_SRC) legacy.reshape();
  else legacy.touch(Part.OTHER);
}

/** Sets a fog parameter that is one number. */
export function fogf(gl: Context, pname: number, param: number): void {
  fogfv(gl, pname, single(pname, param));
}

/** Sets a fog parameter from integers. */
export function fogiv(gl: Context, pname: number, params: ArrayLike<number>): void {
  fogfv(gl, pname, fromIntegers(pname, params));
}

/** Sets the comparison that a fragment's alpha must pass while ALPHA_TEST is enabled. */
export function alphaFunc(gl: Context, func: number, ref: number): void {
  const legacy = legacyOf(gl);
  gl.api.check(COMPARISONS, func);
  legacy.alphaReference = clamp(toFloat(ref, 'the reference'), 0, 1);
  legacy.touch(Part.OTHER);
  if (func !== legacy.alphaFunc) legacy.reshape();
  legacy.alphaFunc = func;
}

function planeIndex(plane: number): number {
  if (!(Number.isInteger(plane) && plane >= GL.CLIP_PLANE0 && plane < GL.CLIP_PLANE0 + LIMITS.clipDistances)) {
    invalidEnum(`${enumName(plane)} is not a clip plane`);
  }
  return plane - GL.CLIP_PLANE0;
}

/** Sets a clip plane's four coefficients, in the space of the current model-view matrix. */
export function clipPlane(gl: Context, plane: number, equation: ArrayLike<number>): void {
  const legacy = legacyOf(gl);
  const index = planeIndex(plane);
  legacy.clipPlanes[index] = transformPlane(floatsFrom(equation, 4), legacy.modelView.top);
  legacy.touch(Part.OTHER);
}

/** A clip plane's four coefficients, in eye coordinates. */
export function getClipPlane(gl: Context, plane: number): number[] {
  return [...legacyOf(gl).clipPlanes[planeIndex(plane)]];
}
