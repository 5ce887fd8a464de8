import { clampFloat, f32x4, type FunctionBuilder, type I32, roundToInt, type V128, v128 } from '../../../wasm';
import { GUARD_BAND, STATE, SUBPIXELS } from '../draw/records';

/** From clip coordinates to the four words of a vertex's header. */
export function project(f: FunctionBuilder, state: I32, [x, y, z, w]: readonly V128[]): V128[] {
  const inverseW = f.let(f32x4.div(1, w));
  const toWindow = (value: V128, axis: number): V128 => {
    const scaled = f32x4.mul(f32x4.mul(value, inverseW), v128.load32Splat(state, STATE.scale + 4 * axis));
    return f32x4.add(scaled, v128.load32Splat(state, STATE.translation + 4 * axis));
  };
  const snap = (value: V128): V128 =>
    roundToInt(clampFloat(value, GUARD_BAND.low * SUBPIXELS, GUARD_BAND.high * SUBPIXELS));
  return [snap(toWindow(x, 0)), snap(toWindow(y, 1)), toWindow(z, 2), inverseW].map((word) => f.let(word));
}

/** Which coordinate a frustum plane bounds. Even planes bound it from below. */
export const PLANE_AXES = [2, 2, 0, 0, 1, 1] as const;
