/** Drops, four at a time, the primitives that can touch no pixel, and lists the others with the regions that they touch. */
import { atomic, f32x4, i32, i32x4, LANES, roundToInt, v128 } from '../../../kernel';
import type { Callee, FunctionBuilder, I32, Local, V128 } from '../../../kernel';
import type { Pointer } from '../layout/pointers';
import {
  BATCH,
  DRAW,
  JOB,
  OUTSIDE,
  PRIMITIVE,
  SHARE,
  STATE,
  SUBPIXELS,
  Tag,
  UNCLIPPED,
  VERTEX,
} from '../layout/records';
import { CLIPPING, GEOMETRY } from '../layout/scratch';
import type { CornerCount } from './topology';
import { gatherElements } from '../texel';
import { type Bounds, boundsOf, drawBounds, isEmpty, pixelsWithin } from './bounds';
import type { CLIP_SIGNATURE } from './clipper';

export interface CullingKey {
  readonly corners: CornerCount;
  /** Triangles are drawn as lines or points, on one face or both. */
  readonly outlined: boolean;
  readonly primitiveIds: boolean;
}

export interface CullingSite {
  readonly batch: Pointer<'batch'>;
  readonly job: Pointer<'job'>;
  readonly draw: Pointer<'draw'>;
  readonly state: Pointer<'state'>;
  readonly scratch: Pointer<'scratch'>;
  readonly vertices: I32;
  readonly perInstance: I32;
  readonly primitives: I32;
  readonly clip: Callee<typeof CLIP_SIGNATURE> | null;
}

/** Each lane has the span of its bands in the lower half, and that of its columns in the upper. */
export function packSpans(pixels: Bounds, batch: Pointer<'batch'>): V128 {
  const span = (least: V128, most: V128, field: number): V128 => {
    const shift = i32.load(batch, field);
    return v128.or(i32x4.shrU(least, shift), i32x4.shl(i32x4.shrU(most, shift), 8));
  };
  const columns = i32x4.shl(span(pixels.minX, pixels.maxX, BATCH.columnShift), 16);
  return v128.xor(v128.or(span(pixels.minY, pixels.maxY, BATCH.bandShift), columns), 0xff00ff00 | 0);
}

export const halfPointSize = (size: V128): V128 => roundToInt(f32x4.mul(size, SUBPIXELS / 2));

/** Rounded products keep their order, so only a triangle that is surely culled is dropped; the rasteriser is exact. */
function mayFaceTheViewer(f: FunctionBuilder, state: Pointer<'state'>, xs: readonly V128[], ys: readonly V128[]): V128 {
  const side = (values: readonly V128[], corner: number): V128 =>
    f32x4.convertI32S(i32x4.sub(values[corner], values[0]));
  const left = f.let(f32x4.mul(side(xs, 1), side(ys, 2)));
  const right = f.let(f32x4.mul(side(xs, 2), side(ys, 1)));
  return v128.or(
    v128.and(f32x4.ge(left, right), v128.load32Splat(state, STATE.keepPositive)),
    v128.and(f32x4.le(left, right), v128.load32Splat(state, STATE.keepNegative)),
  );
}

function recordUnclipped(f: FunctionBuilder, corners: number, site: CullingSite, cornerList: I32): Local<'i32'> {
  const unclipped = f.let(atomic.add(i32.load(site.job, JOB.share), SHARE.next, UNCLIPPED.BYTES));
  f.for(0, 4 * corners, 4, (offset) => {
    const vertex = f.let(i32.load(i32.add(cornerList, offset)));
    const place = f.let(i32.divU(i32.sub(vertex, site.vertices), i32.load(site.state, STATE.vertexBytes)));
    const lane = f.let(i32.add(site.scratch, i32.add(i32.shl(i32.and(place, ~3), 4), i32.shl(i32.and(place, 3), 2))));
    const position = v128.gather32(
      LANES.map((axis) => i32.add(lane, 16 * axis)),
      GEOMETRY.clipPositions,
    );
    f.do(
      i32.store(i32.add(unclipped, offset), UNCLIPPED.corners, vertex),
      v128.store(i32.add(unclipped, i32.shl(offset, 2)), UNCLIPPED.positions, position),
    );
  });
  return unclipped;
}

/** Clips the primitives in the lanes of `crossing`, and adds those of which something is left to `kept`. */
function clipLanes(
  f: FunctionBuilder,
  { corners }: CullingKey,
  site: CullingSite,
  group: I32,
  crossing: Local<'i32'>,
  kept: Local<'i32'>,
): void {
  const { state, scratch } = site;
  f.while(crossing, () => {
    const lane = f.let(i32.ctz(crossing));
    f.set(crossing, i32.and(crossing, i32.sub(crossing, 1)));
    const cornerList = f.let(i32.add(i32.add(group, GEOMETRY.cornerAddresses), i32.mul(lane, 4 * corners)));
    const unclipped = recordUnclipped(f, corners, site, cornerList);
    const free = i32.add(scratch, GEOMETRY.clipVertices);
    const [count] = f.call(site.clip!, state, unclipped, i32.const(corners), free, scratch);

    const [low, high] = [f.let(i32x4.const(OUTSIDE)), f.let(i32x4.const(-OUTSIDE))];
    f.for(0, i32.shl(count, 2), 4, (offset) => {
      const point = f.let(v128.load64Splat(i32.load(i32.add(scratch, offset), CLIPPING.polygon)));
      f.set(low, i32x4.minS(low, point));
      f.set(high, i32x4.maxS(high, point));
    });
    const y = (point: V128): V128 => i32x4.shuffle(point, point, [1, 1, 1, 1]);
    const box = { minX: low, minY: y(low), maxX: high, maxY: y(high) };
    const pixels = pixelsWithin(f, box, v128.load32Splat(state, STATE.margin), drawBounds(state));
    f.if(i32.eqz(i32x4.extractLane(isEmpty(pixels), 0)), () => {
      const slot = f.let(i32.add(scratch, i32.shl(lane, 2)));
      f.do(
        v128.store32Lane(slot, GEOMETRY.spans, packSpans(pixels, site.batch), 0),
        i32.store(slot, GEOMETRY.tags, i32.or(site.draw, Tag.EXPAND | Tag.CLIP)),
        i32.store(cornerList, 0, unclipped),
      );
      f.set(kept, i32.or(kept, i32.shl(1, lane)));
    });
  });
}

export function cullPrimitives(f: FunctionBuilder, key: CullingKey, site: CullingSite): void {
  const { corners } = key;
  const { job, draw, state, scratch, primitives } = site;
  const output = f.let(i32.add(i32.load(job, JOB.primitives), i32.mul(i32.load(job, JOB.count), PRIMITIVE.BYTES)));
  const bandsStart = f.let(i32.load(job, JOB.bands));
  const bands = f.let(i32.add(bandsStart, i32.shl(i32.load(job, JOB.count), 1)));
  const tag = corners === 2 || key.outlined ? i32.or(draw, Tag.EXPAND) : draw;
  const group = f.let(scratch);

  f.for(0, primitives, 4, (first) => {
    const cornerOffset = (lane: number, corner: number): number =>
      GEOMETRY.cornerAddresses + 4 * (lane * corners + corner);
    const addresses = Array.from({ length: corners }, (_, corner) =>
      LANES.map((lane) => f.let(i32.load(group, cornerOffset(lane, corner)))),
    );
    const points = addresses.map((four) => gatherElements(f, 8, four, VERTEX.x));
    const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
    const box = boundsOf(f, xs, ys);

    let margin: V128 = v128.load32Splat(state, STATE.margin);
    if (corners === 1) {
      const sizeOffset = f.let(i32.load(state, STATE.pointSizeOffset));
      margin = i32x4.add(
        margin,
        halfPointSize(v128.gather32(addresses[0].map((vertex) => i32.add(vertex, sizeOffset)))),
      );
    }
    const pixels = pixelsWithin(f, box, f.let(margin), drawBounds(state));
    const outside = f.let(i32x4.gtS(box.maxX, OUTSIDE - 1));
    let visible = v128.not(v128.or(outside, isEmpty(pixels)));
    if (corners === 3 && !key.outlined) visible = v128.and(visible, mayFaceTheViewer(f, state, xs, ys));

    const present = f.let(i32.sub(i32.shl(1, i32.minU(i32.sub(primitives, first), 4)), 1));
    const kept = f.let(i32.and(i32x4.bitmask(visible), present));
    f.do(
      v128.store(scratch, GEOMETRY.spans, packSpans(pixels, site.batch)),
      v128.store(scratch, GEOMETRY.tags, i32x4.splat(tag)),
    );
    if (corners > 1) {
      f.if(v128.anyTrue(outside), () => {
        const sharedPlanes = xs.reduce((a, b) => v128.and(a, b), i32x4.const(OUTSIDE - 1));
        const beyondOnePlane = v128.andnot(i32x4.gtS(box.minX, OUTSIDE - 1), i32x4.eq(sharedPlanes, 0));
        clipLanes(
          f,
          key,
          site,
          group,
          f.let(i32.and(i32x4.bitmask(v128.andnot(outside, beyondOnePlane)), present)),
          kept,
        );
      });
    }

    // Every lane is written and only the kept ones advance, since which are kept cannot be predicted.
    f.if(kept, () => {
      f.if(i32.load(job, JOB.columns), () => {
        const columns = f.let(i32.add(i32.load(job, JOB.columns), i32.sub(bands, bandsStart)));
        for (const lane of LANES) {
          f.do(i32.store16(columns, 0, i32.load16U(scratch, GEOMETRY.spans + 4 * lane + 2)));
          f.increase(columns, i32.shl(i32.and(i32.shrU(kept, lane), 1), 1));
        }
      });
      for (const lane of LANES) {
        f.do(
          v128.store(output, PRIMITIVE.corners, v128.load(group, cornerOffset(lane, 0))),
          i32.store(output, PRIMITIVE.tag, i32.load(scratch, GEOMETRY.tags + 4 * lane)),
          i32.store16(bands, 0, i32.load(scratch, GEOMETRY.spans + 4 * lane)),
        );
        if (key.primitiveIds) {
          const id = i32.add(i32.load(draw, DRAW.firstPrimitive), i32.remU(i32.add(first, lane), site.perInstance));
          f.do(i32.store(output, PRIMITIVE.id, id));
        }
        const step = f.let(i32.and(i32.shrU(kept, lane), 1));
        f.increase(output, i32.mul(step, PRIMITIVE.BYTES));
        f.increase(bands, i32.shl(step, 1));
      }
    });
    f.increase(group, 16 * corners);
  });
  f.do(i32.store(job, JOB.count, i32.shrU(i32.sub(bands, bandsStart), 1)));
}
