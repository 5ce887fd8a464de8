/** Turns a line into the two triangles that cover the pixels which OpenGL gives it. */
import { BLOCK_BYTES, broadcast, clampFloat, f32x4, i32, i32x4, i64x2, signature, v128 } from '../../../kernel';
import type { F32, FunctionBuilder, I32, ModuleBuilder, V128 } from '../../../kernel';
import { PRIMITIVE, STATE, SUBPIXELS, VERTEX } from '../layout/records';
import { RASTER } from '../layout/scratch';
import { copyFlatVaryings, mixWords } from '../geometry/clipper';
import { POINTER, type Pointer } from '../layout/pointers';

/** What the pieces of one primitive share. */
export interface Expansion {
  readonly state: Pointer<'state'>;
  readonly scratch: Pointer<'scratch'>;
  readonly provoking: I32;
  readonly id: I32;
  readonly tag: I32;
}

export function takeExpansionMemory(f: FunctionBuilder, scratch: Pointer<'scratch'>, bytes: I32): I32 {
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

/**
 * A strip between two ends, reaching `across` to either side. Its ends take their values from `t` along the line. Each
 * vector has the first end's x and y, and then the second's: scalar code would branch where nothing can be predicted.
 */
interface Strip {
  readonly ends: V128;
  readonly t: V128;
  readonly across: V128;
}

const pick = (value: V128, lanes: readonly number[]): V128 => i32x4.shuffle(value, value, lanes);
const swapAxes = (value: V128): V128 => pick(value, [1, 0, 3, 2]);
const ofFirstAxis = (value: V128): V128 => pick(value, [0, 0, 2, 2]);
/** From the first end to the second, twice. */
const difference = (ends: V128): V128 => f32x4.sub(pick(ends, [2, 3, 2, 3]), pick(ends, [0, 1, 0, 1]));
const onlySecondAxis = (value: V128): V128 => v128.and(value, i32x4.lanes(0, -1, 0, -1));

function appendStrip(f: FunctionBuilder, expansion: Expansion, a: I32, b: I32, depthOffset: F32, strip: Strip): void {
  const { state, scratch, provoking } = expansion;
  const t = f.let(strip.t);
  // These hold the depth and 1/w, for each end.
  const [atA, atB] = [a, b].map((vertex) => f.let(v128.load64Splat(vertex, VERTEX.z)));
  const between = f.let(f32x4.add(atA, f32x4.mul(t, f32x4.sub(atB, atA))));
  // Past an end of the line, 1/w could reach zero.
  const inverseW = f.let(f32x4.pmax(between, f32x4.mul(f32x4.pmin(atA, atB), 0.5)));
  const depths = f.let(i32x4.shuffle(f32x4.add(between, f32x4.splat(depthOffset)), inverseW, [0, 5, 2, 7]));
  const weights = f.let(f32x4.div(f32x4.mul(t, atB), inverseW));
  const [centres, reach] = [strip.ends, strip.across].map((value) =>
    f.let(i32x4.truncSatF32S(f32x4.nearest(f32x4.mul(value, SUBPIXELS)))),
  );
  const sides = [i32x4.add, i32x4.sub].map((move) => f.let(move(centres, reach)));

  const vertexBytes = f.let(i32.load(state, STATE.vertexBytes));
  const corners = [0, 1].map(() => sides.map(() => takeExpansionMemory(f, scratch, vertexBytes)));
  for (const [end, pair] of corners.entries()) {
    f.do(...pair.map((corner, side) => v128.store(corner, 0, i64x2.shuffle(sides[side], depths, [end, 2 + end]))));
  }
  f.for(VERTEX.BYTES, vertexBytes, BLOCK_BYTES, (offset) => {
    for (const [end, pair] of corners.entries()) {
      const words = f.let(mixWords(f, a, b, offset, broadcast(weights, 2 * end + 1)));
      f.do(...pair.map((corner) => v128.store(i32.add(corner, offset), 0, words)));
    }
  });
  const [first, second, third, fourth] = corners.flat();
  copyFlatVaryings(f, state, corners.flat(), provoking);
  appendTriangle(f, expansion, [first, second, third]);
  appendTriangle(f, expansion, [third, second, fourth]);
}

function rectangle(f: FunctionBuilder, ends: V128, width: V128): Strip {
  const along = f.let(difference(ends));
  const squares = f.let(f32x4.mul(along, along));
  const scale = f32x4.div(f32x4.mul(width, 0.5), f32x4.sqrt(f32x4.add(squares, swapAxes(squares))));
  const turned = f32x4.mul(swapAxes(along), f32x4.lanes(-1, 1, -1, 1));
  return { ends, t: f32x4.lanes(0, 0, 1, 1), across: f32x4.mul(turned, scale) };
}

/** The diamond-exit rule: one pixel in each column (or row) from the first diamond that the line leaves to the last. */
function parallelogram(f: FunctionBuilder, ends: V128, width: V128): Strip {
  const extent = f.let(f32x4.abs(difference(ends)));
  const xMajor = f.let(broadcast(f.let(f32x4.ge(extent, swapAxes(extent))), 0));
  const majorFirst = (value: V128): V128 => {
    const held = f.let(value);
    return f.let(v128.choose(held, swapAxes(held), xMajor));
  };
  const points = majorFirst(ends);
  const along = f.let(difference(points));
  const run = f.let(broadcast(along, 0));
  const forwards = f.let(f32x4.gt(run, 0));

  // From here on only the major axis's lanes count.
  const centres = f.let(f32x4.floor(f32x4.add(points, 0.5)));
  const offCentre = f.let(f32x4.sub(points, centres));
  const distances = f.let(f32x4.abs(offCentre));
  const inDiamond = f32x4.lt(f32x4.add(distances, swapAxes(distances)), 0.5);
  const stillToLeave = v128.or(inDiamond, i32x4.eq(f32x4.le(offCentre, 0), forwards));
  const half = v128.choose(f32x4.const(-0.5), f32x4.const(0.5), i32x4.eq(stillToLeave, forwards));
  const boundaries = f.let(ofFirstAxis(f.let(f32x4.add(centres, half))));
  f.if(v128.anyTrue(f32x4.le(f32x4.mul(difference(boundaries), run), 0)), () => f.return());

  const t = f.let(f32x4.div(f32x4.sub(boundaries, broadcast(points, 0)), run));
  const minors = f32x4.add(broadcast(points, 1), f32x4.mul(t, broadcast(along, 1)));
  return {
    ends: majorFirst(i32x4.shuffle(boundaries, minors, [0, 5, 2, 7])),
    t: clampFloat(t, -1, 2),
    across: majorFirst(onlySecondAxis(f32x4.mul(f32x4.pmax(f32x4.nearest(width), 1), 0.5))),
  };
}

function square(f: FunctionBuilder, ends: V128, size: V128): Strip {
  const half = f.let(f32x4.mul(size, 0.5));
  const shifts = f32x4.mul(half, f32x4.lanes(-1, 0, 1, 0));
  return { ends: f32x4.add(pick(ends, [0, 1, 0, 1]), shifts), t: v128.zero, across: onlySecondAxis(half) };
}

export type Stroke = 'aliased-line' | 'multisampled-line' | 'point';

const STROKE_SIGNATURE = signature([POINTER.state, POINTER.scratch, 'i32', 'i32', 'i32', 'i32', 'i32', 'f32']);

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
  const defined = module.function(
    stroke,
    STROKE_SIGNATURE,
    (g, state, scratch, provoking, id, tag, from, to, offset) => {
      const ends = g.let(f32x4.mul(f32x4.convertI32S(v128.gather64([from, to], VERTEX.x)), 1 / SUBPIXELS));
      let strip: Strip;
      if (stroke === 'point')
        strip = square(g, ends, v128.load32Splat(i32.add(from, i32.load(state, STATE.pointSizeOffset))));
      else {
        g.if(i32x4.allTrue(f32x4.eq(difference(ends), 0)), () => g.return());
        strip = (stroke === 'aliased-line' ? parallelogram : rectangle)(
          g,
          ends,
          v128.load32Splat(state, STATE.lineWidth),
        );
      }
      appendStrip(g, { state, scratch, provoking, id, tag }, from, to, offset, strip);
    },
  );
  const { state, scratch, provoking, id, tag } = expansion;
  f.call(defined, state, scratch, provoking, id, tag, a, b, depthOffset);
}
