import { type FunctionBuilder, i32x4, type Operand, v128, type V128 } from '../../../kernel';
import type { Pointer } from '../layout/pointers';
import { STATE, SUBPIXEL_BITS, SUBPIXELS } from '../layout/records';

/** Inclusive, for four primitives. */
export interface Bounds {
  readonly minX: V128;
  readonly minY: V128;
  readonly maxX: V128;
  readonly maxY: V128;
}

export function boundsOf(f: FunctionBuilder, xs: readonly V128[], ys: readonly V128[]): Bounds {
  const least = (values: readonly V128[]): V128 => f.let(values.reduce((a, b) => i32x4.minS(a, b)));
  const most = (values: readonly V128[]): V128 => f.let(values.reduce((a, b) => i32x4.maxS(a, b)));
  return { minX: least(xs), minY: least(ys), maxX: most(xs), maxY: most(ys) };
}

export function drawBounds(state: Pointer<'state'>): Bounds {
  const field = (offset: number): V128 => v128.load32Splat(state, offset);
  return { minX: field(STATE.minX), minY: field(STATE.minY), maxX: field(STATE.maxX), maxY: field(STATE.maxY) };
}

/** The pixels of `limits` whose centres lie within `margin` of a box in subpixels. */
export function pixelsWithin(f: FunctionBuilder, box: Bounds, margin: Operand<'v128'>, limits: Bounds): Bounds {
  const toPixel = (value: V128): V128 => i32x4.shrS(value, SUBPIXEL_BITS);
  const low = (value: V128, limit: V128): V128 =>
    f.let(i32x4.maxS(toPixel(i32x4.add(value, i32x4.sub(SUBPIXELS - 1, margin))), limit));
  const high = (value: V128, limit: V128): V128 => f.let(i32x4.minS(toPixel(i32x4.add(value, margin)), limit));
  return {
    minX: low(box.minX, limits.minX),
    minY: low(box.minY, limits.minY),
    maxX: high(box.maxX, limits.maxX),
    maxY: high(box.maxY, limits.maxY),
  };
}

export const isEmpty = ({ minX, minY, maxX, maxY }: Bounds): V128 =>
  v128.or(i32x4.gtS(minX, maxX), i32x4.gtS(minY, maxY));
