/** Turns a line into the two triangles that cover the pixels which OpenGL gives it. */
import { f32, i32, signature } from '../../../kernel';
import type { DefinedFunction, F32, FunctionBuilder, I32, ModuleBuilder } from '../../../kernel';
import { PRIMITIVE, STATE, SUBPIXELS, VERTEX } from '../layout/records';
import { RASTER } from '../layout/scratch';
import { copyFlatVaryings, copyVertex, defineMix } from '../geometry/clipper';

/** What the pieces of one primitive share. */
export interface Expansion {
  readonly state: I32;
  readonly scratch: I32;
  readonly provoking: I32;
  readonly id: I32;
  readonly tag: I32;
}

type Point = readonly [F32, F32];

export function takeExpansionMemory(f: FunctionBuilder, scratch: I32, bytes: I32): I32 {
  const address = f.let(i32.load(scratch, RASTER.expansionEnd));
  f.do(i32.store(scratch, RASTER.expansionEnd, i32.add(address, bytes)));
  return address;
}

export function appendTriangle(f: FunctionBuilder, { scratch, id, tag }: Expansion, corners: readonly I32[]): void {
  const primitive = takeExpansionMemory(f, scratch, i32.const(PRIMITIVE.BYTES));
  const entry = f.let(i32.load(scratch, RASTER.expandedEnd));
  f.do(
    ...corners.map((vertex, corner) => i32.store(primitive, PRIMITIVE.corners + 4 * corner, vertex)),
    i32.store(primitive, PRIMITIVE.tag, tag),
    i32.store(primitive, PRIMITIVE.id, id),
    i32.store(entry, 0, primitive),
    i32.store(scratch, RASTER.expandedEnd, i32.add(entry, 4)),
  );
}

export function windowPoint(f: FunctionBuilder, vertex: I32): Point {
  const axis = (field: number): F32 => f.let(f32.mul(f32.convertI32S(i32.load(vertex, field)), 1 / SUBPIXELS));
  return [axis(VERTEX.x), axis(VERTEX.y)];
}

/** A strip from `ends[0]` to `ends[1]`, reaching `across` to either side. It takes its values from `t` along a to b. */
interface Strip {
  readonly ends: readonly Point[];
  readonly t: readonly F32[];
  readonly across: Point;
}

function appendStrip(
  f: FunctionBuilder,
  mix: DefinedFunction,
  expansion: Expansion,
  a: I32,
  b: I32,
  depthOffset: F32,
  strip: Strip,
): void {
  const { state, scratch, provoking } = expansion;
  const vertexBytes = f.let(i32.load(state, STATE.vertexBytes));
  const between = (field: number, t: F32): F32 =>
    f32.add(f32.load(a, field), f32.mul(t, f32.sub(f32.load(b, field), f32.load(a, field))));
  const toSubpixels = (value: F32): I32 => i32.truncSatF32S(f32.nearest(f32.mul(value, SUBPIXELS)));
  const corners = strip.ends.flatMap((end, index) => {
    const t = strip.t[index];
    const [left, right] = [0, 1].map(() => takeExpansionMemory(f, scratch, vertexBytes));
    // Past an end of the line, 1/w could reach zero.
    const least = f32.mul(f32.min(f32.load(a, VERTEX.inverseW), f32.load(b, VERTEX.inverseW)), 0.5);
    const inverseW = f.let(f32.max(between(VERTEX.inverseW, t), least));
    f.call(mix, state, left, a, b, f32.div(f32.mul(t, f32.load(b, VERTEX.inverseW)), inverseW));
    f.do(
      f32.store(left, VERTEX.z, f32.add(between(VERTEX.z, t), depthOffset)),
      f32.store(left, VERTEX.inverseW, inverseW),
    );
    copyFlatVaryings(f, state, left, provoking);
    copyVertex(f, state, right, left);
    for (const [axis, field] of [VERTEX.x, VERTEX.y].entries()) {
      const [centre, reach] = [end[axis], strip.across[axis]].map((value) => f.let(toSubpixels(value)));
      f.do(i32.store(left, field, i32.add(centre, reach)), i32.store(right, field, i32.sub(centre, reach)));
    }
    return [left, right];
  });
  appendTriangle(f, expansion, [corners[0], corners[1], corners[2]]);
  appendTriangle(f, expansion, [corners[2], corners[1], corners[3]]);
}

function rectangle(f: FunctionBuilder, from: Point, to: Point, width: F32): Strip {
  const [dx, dy] = [0, 1].map((axis) => f.let(f32.sub(to[axis], from[axis])));
  const scale = f.let(f32.div(f32.mul(width, 0.5), f32.sqrt(f32.add(f32.mul(dx, dx), f32.mul(dy, dy)))));
  return {
    ends: [from, to],
    t: [f32.const(0), f32.const(1)],
    across: [f32.mul(f32.neg(dy), scale), f32.mul(dx, scale)],
  };
}

/** The diamond-exit rule: one pixel in each column (or row) from the first diamond that the line leaves to the last. */
function parallelogram(f: FunctionBuilder, from: Point, to: Point, width: F32): Strip {
  const extent = (axis: number): F32 => f32.abs(f32.sub(to[axis], from[axis]));
  const xMajor = f.let(f32.ge(extent(0), extent(1)));
  const majorFirst = ([x, y]: Point): Point => [f.let(f32.select(xMajor, x, y)), f.let(f32.select(xMajor, y, x))];
  const [start, end] = [from, to].map(majorFirst);
  const [run, rise] = [0, 1].map((axis) => f.let(f32.sub(end[axis], start[axis])));
  const forwards = f.let(f32.gt(run, 0));

  const boundaries = [start, end].map((point) => {
    const centre = point.map((value) => f.let(f32.floor(f32.add(value, 0.5))));
    const [major, minor] = [0, 1].map((axis) => f.let(f32.sub(point[axis], centre[axis])));
    const inDiamond = f32.lt(f32.add(f32.abs(major), f32.abs(minor)), 0.5);
    const stillToLeave = i32.or(inDiamond, i32.eq(f32.le(major, 0), forwards));
    return f.let(f32.add(centre[0], f32.select(i32.eq(stillToLeave, forwards), -0.5, 0.5)));
  });
  f.if(f32.le(f32.mul(f32.sub(boundaries[1], boundaries[0]), run), 0), () => f.return());

  const along = boundaries.map((boundary) => f.let(f32.div(f32.sub(boundary, start[0]), run)));
  return {
    ends: boundaries.map((boundary, index) => majorFirst([boundary, f32.add(start[1], f32.mul(along[index], rise))])),
    t: along.map((t) => f.let(f32.min(f32.max(t, -1), 2))),
    across: majorFirst([f32.const(0), f32.mul(f32.max(f32.nearest(width), 1), 0.5)]),
  };
}

function square(f: FunctionBuilder, [x, y]: Point, size: F32): Strip {
  const half = f.let(f32.mul(size, 0.5));
  const ends = [f32.sub, f32.add].map((move): Point => [move(x, half), y]);
  return { ends, t: [f32.const(0), f32.const(0)], across: [f32.const(0), half] };
}

export type Stroke = 'aliased-line' | 'multisampled-line' | 'point';

const STROKE_SIGNATURE = signature(['i32', 'i32', 'i32', 'i32', 'i32', 'i32', 'i32', 'f32']);

/** Draws from vertex `a` to vertex `b`; a point stands at `a`. */
export function appendStroke(
  f: FunctionBuilder,
  module: ModuleBuilder,
  stroke: Stroke,
  expansion: Expansion,
  a: I32,
  b: I32,
  depthOffset: F32,
): void {
  const mix = defineMix(module);
  const defined = module.function(
    stroke,
    STROKE_SIGNATURE,
    (g, state, scratch, provoking, id, tag, from, to, offset) => {
      const [start, end] = [from, to].map((vertex) => windowPoint(g, vertex));
      let strip: Strip;
      if (stroke === 'point') strip = square(g, start, f32.load(i32.add(from, i32.load(state, STATE.pointSizeOffset))));
      else {
        g.if(i32.and(f32.eq(start[0], end[0]), f32.eq(start[1], end[1])), () => g.return());
        strip = (stroke === 'aliased-line' ? parallelogram : rectangle)(
          g,
          start,
          end,
          f32.load(state, STATE.lineWidth),
        );
      }
      appendStrip(g, mix, { state, scratch, provoking, id, tag }, from, to, offset, strip);
    },
  );
  const { state, scratch, provoking, id, tag } = expansion;
  f.call(defined, state, scratch, provoking, id, tag, a, b, depthOffset);
}
