import * as GL from '../../constants.generated';
import type { Rectangle } from '../../device/state';
import { LIMITS } from '../../limits';
import { checkCount, checkInt, checkNumber } from '../arguments';
import type { Context } from '../context';
import { Dirty } from '../dirty';
import { enumName, invalidEnum, invalidOperation } from '../errors';
import { clamp } from './values';

export const VIEWPORT_BOUNDS = [-2 * LIMITS.textureSize, 2 * LIMITS.textureSize - 1] as const;

/** OpenGL 4.6, 13.8.1. A viewport that this moves is out of sight before and after. */
export function withinBounds(box: Rectangle): Rectangle {
  const x = clamp(box.x, ...VIEWPORT_BOUNDS);
  const y = clamp(box.y, ...VIEWPORT_BOUNDS);
  return x === box.x && y === box.y ? box : { ...box, x, y };
}

/** C would drop the fractions, as in `viewport(0, 0, width / 2, height)`. */
const whole = (value: number): number => (typeof value === 'number' ? Math.trunc(value) + 0 : value);

function rectangle(x: number, y: number, width: number, height: number): Rectangle {
  const box = { x: whole(x), y: whole(y), width: whole(width), height: whole(height) };
  checkInt(box.x, 'x');
  checkInt(box.y, 'y');
  checkCount(box.width, 'the width');
  checkCount(box.height, 'the height');
  return box;
}

const isAlready = (box: Rectangle, x: number, y: number, width: number, height: number): boolean =>
  box.x === x && box.y === y && box.width === width && box.height === height;

/** Sets the rectangle of pixels that clip space maps to. */
export function viewport(gl: Context, x: number, y: number, width: number, height: number): void {
  if (isAlready(gl.state.viewport, x, y, width, height)) return;
  const asked = rectangle(x, y, width, height);
  const box = {
    x: asked.x,
    y: asked.y,
    width: Math.min(asked.width, LIMITS.textureSize),
    height: Math.min(asked.height, LIMITS.textureSize),
  };
  // OpenGL ES has no bounds, and reports the corner as it was set.
  gl.state.viewport = gl.api.es ? box : withinBounds(box);
  gl.state.touch(Dirty.VIEW);
}

/** Sets the rectangle outside which nothing is written while SCISSOR_TEST is enabled. */
export function scissor(gl: Context, x: number, y: number, width: number, height: number): void {
  if (isAlready(gl.state.scissorBox, x, y, width, height)) return;
  gl.state.scissorBox = rectangle(x, y, width, height);
  gl.state.touch(Dirty.VIEW);
}

/** Sets the depths that the near and far clip planes map to. */
export function depthRange(gl: Context, near: number, far: number): void {
  checkNumber(near, 'near');
  checkNumber(far, 'far');
  if (gl.api.es && near > far) invalidOperation(`near, ${near}, is greater than far, ${far}`);
  gl.state.near = Math.fround(clamp(near, 0, 1));
  gl.state.far = Math.fround(clamp(far, 0, 1));
  gl.state.touch(Dirty.VIEW);
}

/** Sets the depths that the near and far clip planes map to. */
export function depthRangef(gl: Context, near: number, far: number): void {
  depthRange(gl, near, far);
}

/** Sets which way clip space's y axis points, and the range of its z axis. */
export function clipControl(gl: Context, origin: number, depth: number): void {
  if (origin !== GL.LOWER_LEFT && origin !== GL.UPPER_LEFT) {
    invalidEnum(`${enumName(origin)} is not LOWER_LEFT or UPPER_LEFT`);
  }
  if (depth !== GL.NEGATIVE_ONE_TO_ONE && depth !== GL.ZERO_TO_ONE) {
    invalidEnum(`${enumName(depth)} is not NEGATIVE_ONE_TO_ONE or ZERO_TO_ONE`);
  }
  gl.state.clipOrigin = origin;
  gl.state.clipDepthMode = depth;
  gl.state.touch(Dirty.RASTER);
}
