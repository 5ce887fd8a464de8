/** Prepares four primitives at once: their planes, which shading needs later, and what walking them needs now. */
import type { Channel } from '../../../formats';
import { f32x4, f64x2, i16x8, i32, i32x4, i64x2, v128 } from '../../../kernel';
import type { FunctionBuilder, I32, Operand, V128 } from '../../../kernel';
import { LARGEST_SAMPLE_OFFSET, PRIMITIVE, SETUP, STATE, SUBPIXELS, Tag } from '../layout/records';
import { RASTER, WALK } from '../layout/scratch';
import { type Bounds, boundsOf, drawBounds, isEmpty, pixelsWithin } from '../geometry/bounds';
import { halfPointSize } from '../geometry/culling';
import type { Pointer } from '../layout/pointers';
import { gatherElements } from '../texel';

/** Up to this many subpixels across, testing every quad of a triangle's box beats finding its spans. */
const SMALL_TRIANGLE = 16 * SUBPIXELS;

export interface SetupKey {
  readonly multisample: boolean;
  /** The depth channel, when polygons are offset. */
  readonly offset: Channel | null;
  readonly shades: boolean;
  readonly primitiveIds: boolean;
}

export interface SetupSite {
  readonly state: Pointer<'state'>;
  readonly scratch: Pointer<'scratch'>;
  readonly setup: Pointer<'setup'>;
  /** The addresses of four PRIMITIVE records. */
  readonly primitives: readonly I32[];
}

export interface Prepared {
  readonly visible: V128;
  readonly small: V128;
}

interface Corner {
  readonly x: V128;
  readonly y: V128;
  readonly z: V128;
  readonly inverseW: V128;
}

/** Each lane's low half from the first vector, and its high half from the second. */
export const joinHalves = (low: V128, high: V128): V128 => i16x8.shuffle(low, high, [0, 9, 2, 11, 4, 13, 6, 15]);
const pair = (x: V128, y: V128): V128 => joinHalves(x, i32x4.shl(y, 16));
const toPixels = (subpixels: V128): V128 => f32x4.mul(f32x4.convertI32S(subpixels), 1 / SUBPIXELS);

function loadCorners(
  f: FunctionBuilder,
  key: SetupKey,
  { primitives, setup }: SetupSite,
  count: number,
): [Corner[], V128] {
  const words = gatherElements(f, 16, primitives);
  f.do(...words.slice(0, count).map((word, corner) => v128.store(setup, SETUP.corners + 16 * corner, word)));
  if (key.primitiveIds) f.do(v128.store(setup, SETUP.id, v128.gather32(primitives, PRIMITIVE.id)));
  const corners = Array.from({ length: count }, (_, corner) => {
    const vertices = primitives.map((primitive) => f.let(i32.load(primitive, PRIMITIVE.corners + 4 * corner)));
    const [x, y, z, inverseW] = gatherElements(f, 16, vertices);
    return { x, y, z, inverseW };
  });
  const [first] = corners;
  f.do(v128.store(setup, SETUP.originX, toPixels(first.x)), v128.store(setup, SETUP.originY, toPixels(first.y)));
  if (key.shades) f.do(v128.store(setup, SETUP.inverseW, first.inverseW));
  return [corners, words[3]];
}

function storePixelBounds(f: FunctionBuilder, key: SetupKey, { state, scratch }: SetupSite, box: Bounds): V128 {
  const draw = drawBounds(state);
  const limits = {
    minX: i32x4.maxS(draw.minX, v128.load32Splat(scratch, RASTER.minX)),
    maxX: i32x4.minS(draw.maxX, v128.load32Splat(scratch, RASTER.maxX)),
    minY: i32x4.maxS(draw.minY, v128.load32Splat(scratch, RASTER.minY)),
    maxY: i32x4.minS(draw.maxY, v128.load32Splat(scratch, RASTER.maxY)),
  };
  const pixels = pixelsWithin(f, box, key.multisample ? LARGEST_SAMPLE_OFFSET : 0, limits);
  f.do(
    v128.store(scratch, WALK.minPixel, pair(pixels.minX, pixels.minY)),
    v128.store(scratch, WALK.maxPixel, pair(pixels.maxX, pixels.maxY)),
  );
  return f.let(v128.not(isEmpty(pixels)));
}

export function setUpPoints(f: FunctionBuilder, key: SetupKey, site: SetupSite): Prepared {
  const { state, scratch, setup, primitives } = site;
  const [[{ x, y, z }]] = loadCorners(f, key, site, 1);
  const sizeOffset = f.let(i32.load(state, STATE.pointSizeOffset));
  const size = f.let(
    v128.gather32(primitives.map((primitive) => i32.add(i32.load(primitive, PRIMITIVE.corners), sizeOffset))),
  );
  const half = f.let(halfPointSize(size));
  const [minX, minY] = [x, y].map((centre) => f.let(i32x4.sub(centre, half)));
  const [maxX, maxY] = [x, y].map((centre) => f.let(i32x4.add(centre, i32x4.sub(half, 1))));
  f.do(
    ...[minX, minY, maxX, maxY].map((side, index) => v128.store(scratch, WALK.edgeSteps + 16 * index, side)),
    ...[SETUP.zX, SETUP.zY].map((field) => v128.store(setup, field, v128.zero)),
    v128.store(setup, SETUP.z, z),
    v128.store(setup, SETUP.weight1X, f32x4.div(1, size)),
    v128.store(setup, SETUP.front, v128.ones),
  );
  return { visible: storePixelBounds(f, key, site, { minX, minY, maxX, maxY }), small: v128.zero };
}

/** Twice the signed area, in subpixels, with the right sign however thin the triangle. */
function doubledArea(f: FunctionBuilder, sides: readonly V128[], small: V128): V128 {
  const [x1, y1, x2, y2] = sides;
  const area = f.let(f32x4.convertI32S(i32x4.sub(i32x4.mul(x1, y2), i32x4.mul(x2, y1))));
  f.if(i32.eqz(i32x4.allTrue(small)), () => {
    const halves = [0, 1].map((half) => {
      const [a, b, c, d] = sides.map((side) => f64x2.convertLowI32S(i64x2.shuffle(side, side, [half, half])));
      return f32x4.demoteF64(f64x2.sub(f64x2.mul(a, d), f64x2.mul(c, b)));
    });
    f.set(area, i64x2.shuffle(halves[0], halves[1], [0, 2]));
  });
  return area;
}

/** `slope` is the depth's steepest, and `deepest` its greatest. */
export function polygonOffset(
  f: FunctionBuilder,
  channel: Channel,
  state: Pointer<'state'>,
  slope: V128,
  deepest: V128,
): V128 {
  const field = (offset: number): V128 => v128.load32Splat(state, offset);
  // Depths pass through floats, whose steps near 1 are as large as those of 24 bits.
  const unit: Operand<'v128'> =
    channel.kind === 'float'
      ? f32x4.mul(v128.and(deepest, 0x7f800000), 2 ** -23)
      : 2 ** -Math.min(channel.bits - 1, 23);
  const offset = f.let(
    f32x4.add(f32x4.mul(slope, field(STATE.offsetFactor)), f32x4.mul(unit, field(STATE.offsetUnits))),
  );
  const clamp = f.let(field(STATE.offsetClamp));
  const belowClamp = v128.choose(f32x4.pmin(offset, clamp), offset, f32x4.gt(clamp, 0));
  return v128.choose(f32x4.pmax(offset, clamp), belowClamp, f32x4.lt(clamp, 0));
}

function storePlanes(
  f: FunctionBuilder,
  key: SetupKey,
  site: SetupSite,
  corners: Corner[],
  sides: V128[],
  area: V128,
  polygon: V128,
): void {
  const [x1, y1, x2, y2] = sides.map((side) => f32x4.convertI32S(side));
  const scale = f.let(f32x4.div(SUBPIXELS, area));
  const negated = f.let(f32x4.neg(scale));
  const weight1 = [f32x4.mul(y2, scale), f32x4.mul(x2, negated)].map((slope) => f.let(slope));
  const weight2 = [f32x4.mul(y1, negated), f32x4.mul(x1, scale)].map((slope) => f.let(slope));
  const slopesOf = (field: 'z' | 'inverseW'): V128[] => {
    const [rise1, rise2] = [1, 2].map((corner) => f.let(f32x4.sub(corners[corner][field], corners[0][field])));
    return [0, 1].map((axis) => f.let(f32x4.add(f32x4.mul(weight1[axis], rise1), f32x4.mul(weight2[axis], rise2))));
  };
  const store = (field: number, values: V128[]): void =>
    f.do(...values.map((value, index) => v128.store(site.setup, field + 16 * index, value)));

  const depthSlopes = slopesOf('z');
  let { z } = corners[0];
  if (key.offset) {
    const steepest = f32x4.pmax(f32x4.abs(depthSlopes[0]), f32x4.abs(depthSlopes[1]));
    const deepest = corners.map((corner) => corner.z).reduce((a, b) => f32x4.pmax(a, b));
    z = f32x4.add(z, v128.and(polygonOffset(f, key.offset, site.state, steepest, deepest), polygon));
  }
  store(SETUP.z, [z, ...depthSlopes]);
  if (!key.shades) return;
  store(SETUP.inverseWX, slopesOf('inverseW'));
  const [first, second, third] = corners.map((corner) => corner.inverseW);
  const affine = f.let(v128.and(f32x4.eq(first, second), f32x4.eq(first, third)));
  const overW = (weight: V128[], inverseW: V128): V128[] =>
    weight.map((slope) => f32x4.mul(slope, v128.choose(f32x4.const(1), inverseW, affine)));
  store(SETUP.affine, [affine]);
  store(SETUP.weight1X, [...overW(weight1, second), ...overW(weight2, third)]);
}

/**
 * An edge function is 0 or more inside. A sample exactly on an edge belongs to the triangle to its right, or above it.
 * The 16-bit pairs hold the true values for small triangles only.
 */
function storeEdges(f: FunctionBuilder, scratch: Pointer<'scratch'>, corners: Corner[], clockwise: V128): void {
  const points = corners.map(({ x, y }) => f.let(pair(x, y)));
  const flip = f.let(v128.xor(clockwise, 0x0000ffff));
  f.do(v128.store(scratch, WALK.origin, points[0]), v128.store(scratch, WALK.orientation, clockwise));
  for (const [edge, from] of points.entries()) {
    const along = f.let(i16x8.sub(points[(edge + 1) % 3], from));
    const across = v128.or(i32x4.shl(along, 16), i32x4.shrU(along, 16));
    const steps = f.let(i16x8.sub(v128.xor(across, flip), flip));
    // The x step decides, and the y step only when that is 0.
    const ownsEdge = i32x4.gtS(i32x4.add(i32x4.shl(steps, 16), i32x4.shrS(steps, 16)), 0);
    const bias = v128.not(ownsEdge);
    const value = edge === 1 ? i32x4.add(bias, i32x4.dot(steps, i16x8.sub(points[0], from))) : bias;
    f.do(
      v128.store(scratch, WALK.edgeSteps + 16 * edge, steps),
      v128.store(scratch, WALK.edgeValues + 16 * edge, value),
    );
  }
}

export function setUpTriangles(f: FunctionBuilder, key: SetupKey, site: SetupSite): Prepared {
  const { state, scratch, setup } = site;
  const [corners, tags] = loadCorners(f, key, site, 3);
  const [xs, ys] = (['x', 'y'] as const).map((axis) => corners.map((corner) => corner[axis]));
  const box = boundsOf(f, xs, ys);
  const onScreen = storePixelBounds(f, key, site, box);
  const extent = i32x4.maxS(i32x4.sub(box.maxX, box.minX), i32x4.sub(box.maxY, box.minY));
  const small = f.let(i32x4.ltS(extent, SMALL_TRIANGLE));

  const sides = [1, 2].flatMap((corner) => [xs, ys].map((values) => f.let(i32x4.sub(values[corner], values[0]))));
  const area = doubledArea(f, sides, small);
  const clockwise = f.let(i32x4.shrS(area, 31));
  const field = (offset: number): V128 => v128.load32Splat(state, offset);
  const polygon = f.let(i32x4.eq(v128.and(tags, Tag.FRONT | Tag.BACK), 0));
  const culled = v128.andnot(polygon, v128.choose(field(STATE.keepNegative), field(STATE.keepPositive), clockwise));
  const taggedFront = i32x4.eq(v128.and(tags, Tag.BACK), 0);
  f.do(
    v128.store(setup, SETUP.front, v128.choose(v128.xor(field(STATE.frontPositive), clockwise), taggedFront, polygon)),
  );

  storePlanes(f, key, site, corners, sides, area, polygon);
  storeEdges(f, scratch, corners, clockwise);
  return { visible: f.let(v128.andnot(onScreen, v128.or(culled, f32x4.eq(area, 0)))), small };
}
