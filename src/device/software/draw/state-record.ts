/** Writes the numbers that a draw's kernels load, so that changing them compiles nothing. */
import * as GL from '../../../constants.generated';
import { LIMITS } from '../../../limits';
import type {
  DepthStencilState,
  DrawState,
  OutputState,
  RasterState,
  Rectangle,
  RenderTarget,
  StencilFace,
  ViewState,
} from '../../state';
import type { Heap } from '../memory/heap';
import type { Stream } from '../runtime';
import { isMultisampled } from './fragment-plan';
import type { Pipeline } from './pipeline';
import { GUARD_BAND, LARGEST_SAMPLE_OFFSET, POINT_GUARD_BAND, STATE, STENCIL_FACE, SUBPIXELS } from '../layout/records';

const NEAR_AND_FAR_PLANES = 0b11;

/** Writes the pixels whose centres lie in the target and in both rectangles, and says whether there are any. */
export function writeBounds(
  { i32 }: Heap,
  record: number,
  target: RenderTarget,
  first: Rectangle | null,
  second: Rectangle | null,
): boolean {
  let [minX, minY, endX, endY] = [0, 0, target.width, target.height];
  for (const rectangle of [first, second]) {
    if (!rectangle) continue;
    minX = Math.max(minX, Math.ceil(rectangle.x - 0.5));
    minY = Math.max(minY, Math.ceil(rectangle.y - 0.5));
    endX = Math.min(endX, Math.ceil(rectangle.x + rectangle.width - 0.5));
    endY = Math.min(endY, Math.ceil(rectangle.y + rectangle.height - 0.5));
  }
  const any = minX < endX && minY < endY;
  i32[(record + STATE.minX) >>> 2] = any ? minX : 0;
  i32[(record + STATE.minY) >>> 2] = any ? minY : 0;
  i32[(record + STATE.maxX) >>> 2] = any ? endX - 1 : -1;
  i32[(record + STATE.maxY) >>> 2] = any ? endY - 1 : -1;
  return any;
}

function writeAxis(
  { f32 }: Heap,
  record: number,
  axis: number,
  start: number,
  size: number,
  direction: number,
  byCentre: boolean,
  guardBand: { readonly low: number; readonly high: number },
): void {
  const centre = start + size / 2 - 0.5;
  f32[((record + STATE.scale) >>> 2) + axis] = ((direction * size) / 2) * SUBPIXELS;
  f32[((record + STATE.translation) >>> 2) + axis] = centre * SUBPIXELS;
  const perPixel = direction / Math.max(size / 2, 1 / SUBPIXELS);
  const one = (guardBand.low - centre) * perPixel;
  const other = (guardBand.high - centre) * perPixel;
  // A point that is kept or dropped whole, by its centre, has no guard band.
  const limit = byCentre ? 1 : Infinity;
  const planes = ((record + STATE.planes) >>> 2) + 2 + 2 * axis;
  f32[planes] = Math.max(-limit, Math.min(one, other));
  f32[planes + 1] = Math.min(limit, Math.max(one, other));
}

function writeView(heap: Heap, record: number, { view, raster, target }: DrawState, points: boolean): void {
  const byCentre = points && raster.pointsNeedCentreInView;
  const guardBand = points ? POINT_GUARD_BAND : GUARD_BAND;
  const { f32, i32 } = heap;
  const { viewport, near, far } = view;
  writeBounds(heap, record, target, view.scissor, byCentre ? null : viewport);
  writeAxis(heap, record, 0, viewport.x, viewport.width, 1, byCentre, guardBand);
  writeAxis(heap, record, 1, viewport.y, viewport.height, raster.clipOriginUpper ? -1 : 1, byCentre, guardBand);
  f32[(record + STATE.scale + 8) >>> 2] = raster.clipDepthZeroToOne ? far - near : (far - near) / 2;
  f32[(record + STATE.translation + 8) >>> 2] = raster.clipDepthZeroToOne ? near : (far + near) / 2;
  f32[(record + STATE.planes) >>> 2] = raster.clipDepthZeroToOne ? 0 : -1;
  f32[(record + STATE.planes + 4) >>> 2] = 1;
  i32[(record + STATE.planeMask) >>> 2] = raster.depthClamp ? ~NEAR_AND_FAR_PLANES : -1;
  f32[(record + STATE.near) >>> 2] = near;
  f32[(record + STATE.far) >>> 2] = far;
}

function writeRaster({ f32, i32 }: Heap, record: number, state: DrawState, pipeline: Pipeline): void {
  const { raster } = state;
  const frontPositive = (raster.frontFace === GL.CCW) !== raster.clipOriginUpper;
  const keepsFront = raster.cull === GL.NONE || raster.cull === GL.BACK;
  const keepsBack = raster.cull === GL.NONE || raster.cull === GL.FRONT;
  i32[(record + STATE.frontPositive) >>> 2] = frontPositive ? -1 : 0;
  i32[(record + STATE.keepPositive) >>> 2] = (frontPositive ? keepsFront : keepsBack) ? -1 : 0;
  i32[(record + STATE.keepNegative) >>> 2] = (frontPositive ? keepsBack : keepsFront) ? -1 : 0;
  i32[(record + STATE.provokingOffset) >>> 2] = raster.provokingFirst ? 0 : 4 * (pipeline.corners - 1);

  const lineWidth = Math.min(raster.lineWidth, LIMITS.lineWidth);
  const strokes = pipeline.corners === 2 || pipeline.outlined;
  const widest = pipeline.sizesPoints ? LIMITS.pointSize : lineWidth;
  const reach = strokes ? Math.ceil(widest / 2 + 1.5) * SUBPIXELS : 0;
  i32[(record + STATE.margin) >>> 2] = reach + (isMultisampled(state) ? LARGEST_SAMPLE_OFFSET : 0);
  f32[(record + STATE.lineWidth) >>> 2] = lineWidth;
  f32[(record + STATE.pointSize) >>> 2] = raster.pointSize;
  f32[(record + STATE.offsetFactor) >>> 2] = raster.offsetFactor;
  f32[(record + STATE.offsetUnits) >>> 2] = raster.offsetUnits;
  f32[(record + STATE.offsetClamp) >>> 2] = raster.offsetClamp;
}

function writeStencilFace({ i32 }: Heap, address: number, face: StencilFace): void {
  i32[(address + STENCIL_FACE.reference) >>> 2] = face.reference;
  i32[(address + STENCIL_FACE.readMask) >>> 2] = face.readMask;
  i32[(address + STENCIL_FACE.writeMask) >>> 2] = face.writeMask;
}

function writePipeline({ i32 }: Heap, record: number, pipeline: Pipeline): void {
  const { layout } = pipeline;
  i32[(record + STATE.rasterKernel) >>> 2] = pipeline.rasterKernel;
  i32[(record + STATE.testKernel) >>> 2] = pipeline.testKernel;
  i32[(record + STATE.flags) >>> 2] = pipeline.flags;
  i32[(record + STATE.vertexKernel) >>> 2] = pipeline.vertexKernel;
  i32[(record + STATE.expansionKernel) >>> 2] = pipeline.expansionKernel;
  i32[(record + STATE.shadeKernel) >>> 2] = pipeline.shadeKernel;
  i32[(record + STATE.vertexBytes) >>> 2] = layout.bytes;
  i32[(record + STATE.flatStart) >>> 2] = layout.flatStart;
  i32[(record + STATE.flatEnd) >>> 2] = layout.flatEnd;
  i32[(record + STATE.pointSizeOffset) >>> 2] = layout.pointSizeOffset;
  i32[(record + STATE.distanceOffset) >>> 2] = layout.distanceOffset;
}

/** The latest STATE record, which draws share for as long as nothing in it changes. */
export class StateRecord {
  private address = 0;
  private serial = 0;
  private counter = 0;
  private pipeline: Pipeline | null = null;
  private view: ViewState | null = null;
  private raster: RasterState | null = null;
  private depthStencil: DepthStencilState | null = null;
  private output: OutputState | null = null;

  constructor(private readonly stream: Stream) {}

  /** A new target means a new batch, and so a new serial. */
  write(state: DrawState, pipeline: Pipeline, counter: number): number {
    const sameState =
      state.view === this.view &&
      state.raster === this.raster &&
      state.depthStencil === this.depthStencil &&
      state.output === this.output;
    if (!sameState || pipeline !== this.pipeline || counter !== this.counter || this.stream.serial !== this.serial) {
      this.rewrite(state, pipeline, counter);
    }
    return this.address;
  }

  private rewrite(state: DrawState, pipeline: Pipeline, counter: number): void {
    const { stream } = this;
    const { heap } = stream;
    const record = stream.allocate(STATE.BYTES);
    writePipeline(heap, record, pipeline);
    writeView(heap, record, state, pipeline.corners === 1);
    writeRaster(heap, record, state, pipeline);
    writeStencilFace(heap, record + STATE.front, state.depthStencil.front);
    writeStencilFace(heap, record + STATE.back, state.depthStencil.back);
    for (let part = 0; part < 4; part++)
      heap.f32[((record + STATE.blendColour) >>> 2) + part] = state.output.blendColour[part];
    heap.i32[(record + STATE.counter) >>> 2] = counter;
    heap.i32[(record + STATE.fuel) >>> 2] = stream.fuel;

    this.address = record;
    this.serial = stream.serial;
    this.counter = counter;
    this.pipeline = pipeline;
    this.view = state.view;
    this.raster = state.raster;
    this.depthStencil = state.depthStencil;
    this.output = state.output;
  }
}
