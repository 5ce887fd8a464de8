import * as GL from '../../constants.generated';
import { EnumGroup } from '../api';
import { checkIndex, checkList, checkUint } from '../arguments';
import type { Context } from '../context';
import { Dirty } from '../dirty';
import { enumName, invalidEnum, invalidValue } from '../errors';
import { FACES } from './depth-stencil';
import { clamp, toBoolean, toFloat, toMask } from './values';

const POLYGON_MODES = new EnumGroup('polygon mode', [GL.POINT, GL.LINE, GL.FILL]);
const WINDINGS = new EnumGroup('winding', [GL.CW, GL.CCW]);
const CONVENTIONS = new EnumGroup('provoking vertex convention', [
  GL.FIRST_VERTEX_CONVENTION,
  GL.LAST_VERTEX_CONVENTION,
]);

function toPositive(value: number, what: string): number {
  const float = toFloat(value, what);
  if (!(float > 0)) invalidValue(`${what} must be more than 0, and is ${value}`);
  return float;
}

/** Chooses the faces that are dropped while CULL_FACE is enabled. */
export function cullFace(gl: Context, mode: number): void {
  if (mode === gl.state.cullMode) return;
  gl.api.check(FACES, mode);
  gl.state.cullMode = mode;
  gl.state.touch(Dirty.RASTER);
}

/** Sets the winding of front faces. */
export function frontFace(gl: Context, mode: number): void {
  if (mode === gl.state.frontFace) return;
  gl.api.check(WINDINGS, mode);
  gl.state.frontFace = mode;
  gl.state.touch(Dirty.RASTER);
}

/** Sets whether polygons are filled, outlined, or drawn as their corners. */
export function polygonMode(gl: Context, face: number, mode: number): void {
  if (gl.api.name === 'compatibility') gl.api.check(FACES, face);
  else if (face !== GL.FRONT_AND_BACK) invalidEnum(`the face must be FRONT_AND_BACK, and is ${enumName(face)}`);
  gl.api.check(POLYGON_MODES, mode);
  if (face !== GL.BACK) gl.state.frontMode = mode;
  if (face !== GL.FRONT) gl.state.backMode = mode;
  gl.state.touch(Dirty.RASTER);
}

/** Sets the depth offset of polygons, with a bound on it; 0 is no bound. */
export function polygonOffsetClamp(gl: Context, factor: number, units: number, bound: number): void {
  const { state } = gl;
  [state.offsetFactor, state.offsetUnits, state.offsetClamp] = [
    toFloat(factor, 'the factor'),
    toFloat(units, 'the units'),
    toFloat(bound, 'the clamp'),
  ];
  state.touch(Dirty.RASTER);
}

/** Sets the depth offset of polygons: a multiple of their slope, plus a number of least steps. */
export function polygonOffset(gl: Context, factor: number, units: number): void {
  polygonOffsetClamp(gl, factor, units, 0);
}

/** Sets the width of lines in pixels. */
export function lineWidth(gl: Context, width: number): void {
  gl.state.lineWidth = toPositive(width, 'the width');
  gl.state.touch(Dirty.RASTER);
}

/** Sets the size of points in pixels, for while PROGRAM_POINT_SIZE is disabled. */
export function pointSize(gl: Context, size: number): void {
  gl.state.pointSize = toPositive(size, 'the size');
  gl.state.touch(Dirty.RASTER);
}

/** Sets POINT_SPRITE_COORD_ORIGIN or POINT_FADE_THRESHOLD_SIZE. */
export function pointParameterf(gl: Context, pname: number, param: number): void {
  if (pname === GL.POINT_FADE_THRESHOLD_SIZE) {
    const size = toFloat(param, 'the threshold');
    if (!(size >= 0)) invalidValue(`the threshold must be 0 or more, and is ${param}`);
    gl.state.pointFadeThreshold = size;
    return;
  }
  if (pname !== GL.POINT_SPRITE_COORD_ORIGIN) invalidEnum(`${enumName(pname)} is not a point parameter`);
  if (param !== GL.LOWER_LEFT && param !== GL.UPPER_LEFT) {
    invalidEnum(`${enumName(param)} is not LOWER_LEFT or UPPER_LEFT`);
  }
  gl.state.pointOrigin = param;
  gl.state.touch(Dirty.RASTER);
}

/** Sets a point parameter from an array. */
export function pointParameterfv(gl: Context, pname: number, params: ArrayLike<number>): void {
  checkList(params, 'the values');
  pointParameterf(gl, pname, params[0]);
}

/** Chooses the vertex whose `flat` outputs a primitive takes. */
export function provokingVertex(gl: Context, mode: number): void {
  gl.api.check(CONVENTIONS, mode);
  gl.state.provokingVertex = mode;
  gl.state.touch(Dirty.RASTER);
}

/** Sets the index that starts a new strip, fan or loop while PRIMITIVE_RESTART is enabled. */
export function primitiveRestartIndex(gl: Context, index: number): void {
  checkUint(index, 'the index');
  gl.state.restartIndex = index;
}

/** Sets the share of each pixel's samples that is written while SAMPLE_COVERAGE is enabled. */
export function sampleCoverage(gl: Context, value: number, invert: boolean | number): void {
  const share = clamp(toFloat(value, 'the value'), 0, 1);
  gl.state.coverageInverted = toBoolean(invert, 'invert');
  gl.state.coverageValue = share;
  gl.state.touch(Dirty.RASTER);
}

/** Chooses the samples that may be written while SAMPLE_MASK is enabled. */
export function sampleMaski(gl: Context, maskNumber: number, mask: number): void {
  checkIndex(maskNumber, 1, 'the mask number');
  gl.state.sampleMask = toMask(mask, 'the mask');
  gl.state.touch(Dirty.RASTER);
}

/** Sets the least share of each pixel's samples that is shaded apart while SAMPLE_SHADING is enabled. */
export function minSampleShading(gl: Context, value: number): void {
  gl.state.minSampleShading = clamp(toFloat(value, 'the value'), 0, 1);
  gl.state.touch(Dirty.RASTER);
}
