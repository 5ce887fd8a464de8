/** Visit the quads that one prepared primitive may cover, and say which of their samples it does. */
import { f32x4, f64, f64x2, i16x8, i32, i32x4, roundToInt, v128 } from '../../../kernel';
import type { FunctionBuilder, I32, Operand, V128 } from '../../../kernel';
import type { Pointer } from '../layout/pointers';
import { SETUP, SUBPIXEL_BITS, SUBPIXELS, VERTEX } from '../layout/records';
import { WALK } from '../layout/scratch';
import { columnOf, pixelsOfQuad } from './quad';
import { joinHalves } from './setup';

export interface Walk {
  /** The scratch and the SETUP record, both moved on to this primitive's lane. */
  readonly lane: I32;
  readonly setup: Pointer<'setup'>;
  readonly offsets: readonly (readonly [number, number])[];
  /** `width` is the pixels in a stretch of like quads. `coverage` gives four bits, for the sample with this offset. */
  visit(position: I32, width: Operand<'i32'>, coverage: (sample: number) => I32): void;
  /** Called before each row of quads, except a small triangle's, with the width of the row's inner stretch. */
  makeRoom(stretchWidth: Operand<'i32'>): void;
}

const QUAD_ALIGNED = ~0x10001;
const NEXT_ROW = 0x20000;

/** Negative in the lanes whose pixel lies outside a box of x + y·2¹⁶ pairs. */
function outsideBox(f: FunctionBuilder, pixels: V128, low: V128, high: V128): V128 {
  const margins = f.let(v128.or(i16x8.sub(pixels, low), i16x8.sub(high, pixels)));
  return v128.or(margins, i32x4.shl(margins, 16));
}

const notNegative = (value: V128): I32 => i32.xor(i32x4.bitmask(value), 15);

/** One loop with one exit, since tiny triangles spend their time on branches that cannot be predicted. */
export function walkSmallTriangle(f: FunctionBuilder, { lane, offsets, visit }: Walk): void {
  const field = (offset: number): V128 => f.let(v128.load32Splat(lane, offset));
  const last = f.let(i32.load(lane, WALK.maxPixel));
  const position = f.let(i32.and(i32.load(lane, WALK.minPixel), QUAD_ALIGNED));
  const lastColumn = f.let(columnOf(i32.and(last, QUAD_ALIGNED)));
  const rowStep = f.let(i32.sub(i32.add(columnOf(position), NEXT_ROW), lastColumn));
  const [minPixel, maxPixel, origin] = [WALK.minPixel, WALK.maxPixel, WALK.origin].map(field);
  const edges = [0, 16, 32].map((edge) => ({
    steps: field(WALK.edgeSteps + edge),
    value: field(WALK.edgeValues + edge),
  }));
  f.loop((again) => {
    const pixels = f.let(pixelsOfQuad(position));
    const outside = f.let(outsideBox(f, pixels, minPixel, maxPixel));
    const centres = f.let(i16x8.sub(i16x8.shl(pixels, SUBPIXEL_BITS), origin));
    visit(position, 2, (sample) => {
      const [x, y] = offsets[sample];
      const points = x === 0 && y === 0 ? centres : f.let(i16x8.add(centres, i32x4.const((x & 0xffff) | (y << 16))));
      const values = edges.map(({ steps, value }) => i32x4.add(i32x4.dot(steps, points), value));
      return notNegative(values.reduce<V128>((a, b) => v128.or(a, b), outside));
    });
    f.increase(position, i32.select(i32.eq(columnOf(position), lastColumn), rowStep, 2));
    f.branchIf(again, i32.leU(position, last));
  });
}

/** The pixels that one sample position covers in a row of quads, as a box for each lane. */
type Span = readonly [low: V128, high: V128];

function walkRows(f: FunctionBuilder, walk: Walk, spansAt: (y: I32) => Span[]): void {
  const [minY, maxY] = [WALK.minPixel, WALK.maxPixel].map((field) => f.let(i32.load16U(walk.lane, field + 2)));
  f.for(i32.and(minY, ~1), i32.add(maxY, 1), 2, (y) => {
    const spans = spansAt(y);
    const column = (side: number, pick: (a: V128, b: V128) => V128): I32 => {
      const all = f.let(spans.map((span) => span[side]).reduce((a, b) => pick(a, b)));
      return i16x8.extractLaneS(pick(all, i32x4.shuffle(all, all, [2, 3, 0, 1])), 0);
    };
    const row = f.let(i32.shl(y, 16));
    const end = f.let(i32.add(row, i32.add(column(1, i16x8.maxS), 1)));
    // The quads between the ragged ends are all covered alike.
    const innerStart = f.let(i32.and(i32.add(column(0, i16x8.maxS), 1), ~1));
    const innerWidth = f.let(i32.sub(i32.and(i32.add(column(1, i16x8.minS), 1), ~1), innerStart));
    const stretchWidth = f.let(i32.maxS(innerWidth, 2));
    walk.makeRoom(stretchWidth);
    const width = f.local('i32');
    f.for(i32.add(row, i32.and(column(0, i16x8.minS), ~1)), end, width, (position) => {
      const pixels = f.let(pixelsOfQuad(position));
      f.set(width, i32.select(i32.eq(position, i32.add(row, innerStart)), stretchWidth, 2));
      walk.visit(position, width, (sample) => notNegative(outsideBox(f, pixels, ...spans[sample])));
    });
  });
}

export function walkPoint(f: FunctionBuilder, walk: Walk): void {
  const { lane, offsets } = walk;
  const side = (index: number, offset: number): I32 =>
    i32.shrS(
      i32.add(i32.load(lane, WALK.edgeSteps + 16 * index), (index < 2 ? SUBPIXELS - 1 : 0) - offset),
      SUBPIXEL_BITS,
    );
  const corner = (index: number, [x, y]: readonly [number, number]): V128 =>
    i32x4.splat(i32.or(columnOf(side(index, x)), i32.shl(side(index + 1, y), 16)));
  const spans = offsets.map((offset): Span => [
    f.let(i16x8.maxS(corner(0, offset), v128.load32Splat(lane, WALK.minPixel))),
    f.let(i16x8.minS(corner(2, offset), v128.load32Splat(lane, WALK.maxPixel))),
  ]);
  walkRows(f, walk, () => spans);
}

const FAR = 1e100;

/**
 * Solves each edge for the column at which it crosses a row, in doubles. Edge functions are integers below 2⁴⁹, and the
 * fill rule moves them by a half, so no crossing is within rounding error of a whole column: the result is exact.
 */
export function walkLargeTriangle(f: FunctionBuilder, walk: Walk): void {
  const { lane, setup, offsets } = walk;
  const orientation = f.let(f64.convertI32S(i32.or(i32.load(lane, WALK.orientation), 1)));
  const points = [0, 1, 2].map((corner) => {
    const vertex = f.let(i32.load(setup, SETUP.corners + 16 * corner));
    return [VERTEX.x, VERTEX.y].map((axis) => f.let(f64.convertI32S(i32.load(vertex, axis))));
  });
  const edges = points.map(([x, y], edge) => {
    const [nextX, nextY] = points[(edge + 1) % 3];
    const stepX = f.let(f64.mul(f64.sub(y, nextY), orientation));
    const stepY = f.let(f64.mul(f64.sub(nextX, x), orientation));
    const level = f.let(f64.eq(stepX, 0));
    const bias = f64.copysign(0.5, f64.select(level, stepY, stepX));
    const boundsLeft = f.let(f64.ge(stepX, 0));
    const wide = (value: Parameters<typeof f64x2.splat>[0]): V128 => f.let(f64x2.splat(value));
    return {
      stepX: wide(stepX),
      stepY: wide(stepY),
      atOrigin: wide(f64.sub(bias, f64.add(f64.mul(stepX, x), f64.mul(stepY, y)))),
      toColumn: wide(f64.div(-1 / SUBPIXELS, f64.select(level, 1e-12, stepX))),
      notLeft: wide(f64.select(boundsLeft, 0, -FAR)),
      notRight: wide(f64.select(boundsLeft, FAR, 0)),
    };
  });
  const [minPixel, maxPixel] = [WALK.minPixel, WALK.maxPixel].map((field) => f.let(v128.load32Splat(lane, field)));
  const beforeFirst = f.let(f64x2.splat(f64.convertI32S(i32.sub(columnOf(i32.load(lane, WALK.minPixel)), 1))));
  const lastColumn = f.let(f64x2.splat(f64.convertI32S(columnOf(i32.load(lane, WALK.maxPixel)))));
  const toPairs = (column: V128, bound: V128): V128 => {
    const inRange = f64x2.floor(f64x2.pmin(lastColumn, f64x2.pmax(beforeFirst, column)));
    const rows = f.let(roundToInt(f32x4.demoteF64(inRange)));
    return joinHalves(i32x4.shuffle(rows, rows, [0, 0, 1, 1]), bound);
  };

  walkRows(f, walk, (y) => {
    const rows = f.let(f64x2.add(f64x2.splat(f64.convertI32S(i32.shl(y, SUBPIXEL_BITS))), f64x2.lanes(0, SUBPIXELS)));
    return offsets.map(([sampleX, sampleY]): Span => {
      const crossings = edges.map(({ stepX, stepY, atOrigin, toColumn }) => {
        const atRow = f64x2.add(f64x2.mul(stepY, sampleY === 0 ? rows : f64x2.add(rows, sampleY)), atOrigin);
        return f.let(f64x2.mul(sampleX === 0 ? atRow : f64x2.add(atRow, f64x2.mul(stepX, sampleX)), toColumn));
      });
      const left = crossings
        .map((column, edge) => f64x2.add(column, edges[edge].notLeft))
        .reduce((a, b) => f64x2.pmax(a, b));
      const right = crossings
        .map((column, edge) => f64x2.add(column, edges[edge].notRight))
        .reduce((a, b) => f64x2.pmin(a, b));
      return [f.let(i16x8.add(toPairs(left, minPixel), i32x4.const(1))), f.let(toPairs(right, maxPixel))];
    });
  });
}
