import { clampFloat, f32x4, type FunctionBuilder, i32x4, roundToInt, v128, type V128 } from '../../../kernel';
import type { Pointer } from '../layout/pointers';
import { GUARD_BAND, POINT_GUARD_BAND, STATE, SUBPIXELS } from '../layout/records';

/** From clip coordinates to the four words of a vertex's header. */
export function project(
  f: FunctionBuilder,
  state: Pointer<'state'>,
  [x, y, z, w]: readonly V128[],
  points = false,
): V128[] {
  const inverseW = f.let(f32x4.div(1, w));
  const toWindow = (value: V128, axis: number): V128 => {
    const scaled = f32x4.mul(f32x4.mul(value, inverseW), v128.load32Splat(state, STATE.scale + 4 * axis));
    return f32x4.add(scaled, v128.load32Splat(state, STATE.translation + 4 * axis));
  };
  const { low, high } = points ? POINT_GUARD_BAND : GUARD_BAND;
  // The guard band of points is beyond the range of `roundToInt`.
  const round = points ? (value: V128): V128 => i32x4.truncSatF32S(f32x4.nearest(value)) : roundToInt;
  const snap = (value: V128): V128 => round(clampFloat(value, low * SUBPIXELS, high * SUBPIXELS));
  return [snap(toWindow(x, 0)), snap(toWindow(y, 1)), toWindow(z, 2), inverseW].map((word) => f.let(word));
}

/** Which coordinate a frustum plane bounds. Even planes bound it from below. */
export const PLANE_AXES = [2, 2, 0, 0, 1, 1] as const;
