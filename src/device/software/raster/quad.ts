/** What rasterising and shading must compute alike for a quad, so that early and late tests see the same depth. */
import { atomic, f32x4, type FunctionBuilder, i32, type I32, i32x4, i64, v128, type V128 } from '../../../kernel';
import type { Pointer } from '../layout/pointers';
import { QUAD, SAMPLE_OFFSETS, SETUP, STATE, SUBPIXELS } from '../layout/records';

export interface SamplingKey {
  readonly samples: number;
  /** With multisampling off, every sample is taken at the pixel's centre. */
  readonly multisample: boolean;
}

/** Pixels from a primitive's first corner. */
export interface Displacement {
  readonly x: V128;
  readonly y: V128;
}

export function sampleOffsets({ samples, multisample }: SamplingKey): readonly (readonly [number, number])[] {
  return multisample ? SAMPLE_OFFSETS : Array.from({ length: samples }, () => [0, 0]);
}

/** Each lane's x + y·2¹⁶. */
export const pixelsOfQuad = (position: I32): V128 =>
  i32x4.add(i32x4.splat(position), i32x4.lanes(0, 1, 0x10000, 0x10001));
export const columnOf = (position: I32): I32 => i32.and(position, 0xffff);
export const rowOf = (position: I32): I32 => i32.shrU(position, 16);
export const pixelColumns = (pixels: V128): V128 => f32x4.convertI32S(v128.and(pixels, 0xffff));
export const pixelRows = (pixels: V128): V128 => f32x4.convertI32S(i32x4.shrU(pixels, 16));

export function coveredLanes(coverage: I32, sample: I32 | number): V128 {
  const bits = i32x4.lanes(1, 2, 4, 8);
  return i32x4.eq(v128.and(i32x4.splat(sample === 0 ? coverage : i32.shrU(coverage, i32.shl(sample, 2))), bits), bits);
}

export interface QueuedQuad {
  readonly position: I32;
  readonly setup: Pointer<'setup'>;
  /** Four bits for each sample. */
  readonly coverage: I32;
}

export function loadQuad(f: FunctionBuilder, quad: I32): QueuedQuad {
  const field = (offset: number): I32 => f.let(i32.load(quad, offset));
  return { position: field(QUAD.position), setup: field(QUAD.setup), coverage: field(QUAD.coverage) };
}

const loadPair = (f: FunctionBuilder, setup: Pointer<'setup'>, field: number): Displacement => ({
  x: f.let(v128.load32Splat(setup, field)),
  y: f.let(v128.load32Splat(setup, field + 16)),
});

export const loadOrigin = (f: FunctionBuilder, setup: Pointer<'setup'>): Displacement =>
  loadPair(f, setup, SETUP.originX);

export function displacementOf(origin: Displacement, columns: V128, rows: V128): Displacement {
  return { x: f32x4.sub(columns, origin.x), y: f32x4.sub(rows, origin.y) };
}

export function centreDisplacement(f: FunctionBuilder, setup: Pointer<'setup'>, pixels: V128): Displacement {
  const { x, y } = displacementOf(loadOrigin(f, setup), pixelColumns(pixels), pixelRows(pixels));
  return { x: f.let(x), y: f.let(y) };
}

export function atSample(centre: Displacement, [x, y]: readonly [number, number]): Displacement {
  if (x === 0 && y === 0) return centre;
  return { x: f32x4.add(centre.x, x / SUBPIXELS), y: f32x4.add(centre.y, y / SUBPIXELS) };
}

/** The part of a plane that varies; its y slope follows its x slope in the setup. */
export function planeSlope(setup: Pointer<'setup'>, xSlope: number, { x, y }: Displacement): V128 {
  return f32x4.add(f32x4.mul(v128.load32Splat(setup, xSlope), x), f32x4.mul(v128.load32Splat(setup, xSlope + 16), y));
}

/** The sum ends with x, so that the rest is the same along a row. */
export function depthPlane(f: FunctionBuilder, setup: Pointer<'setup'>): (at: Displacement) => V128 {
  const [atOrigin, slope] = [f.let(v128.load32Splat(setup, SETUP.z)), loadPair(f, setup, SETUP.zX)];
  return ({ x, y }) => f32x4.add(f32x4.add(atOrigin, f32x4.mul(slope.y, y)), f32x4.mul(slope.x, x));
}

export function clampToDepthRange(state: Pointer<'state'>, depth: V128): V128 {
  const [near, far] = [STATE.near, STATE.far].map((field) => v128.load32Splat(state, field));
  return f32x4.pmin(f32x4.pmax(near, far), f32x4.pmax(f32x4.pmin(near, far), depth));
}

export function addToQuery(f: FunctionBuilder, state: Pointer<'state'>, samples: I32): void {
  f.if(samples, () => f.do(atomic.add64(i32.load(state, STATE.counter), 0, i64.extendI32U(samples))));
}
