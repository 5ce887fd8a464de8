/** Clips one line or triangle. Culling calls it to learn which regions the primitive touches, and each calls it again. */
import { BLOCK_BYTES, broadcast, f32, f32x4, i32, i32x4, LANES, signature, tableEntry, v128 } from '../../../kernel';
import type { Callee, DefinedFunction, F32, FunctionBuilder, I32, ModuleBuilder, V128 } from '../../../kernel';
import { POINTER, type Pointer } from '../layout/pointers';
import { CLIPPING_PLANES, FRUSTUM_PLANES, OUTSIDE, STATE, UNCLIPPED, VERTEX } from '../layout/records';
import { CLIP_VERTICES, CLIPPING } from '../layout/scratch';
import type { Kernels } from '../runtime';
import { PLANE_AXES, project } from './projection';

/** Two bits for each frustum plane. */
const PACKED_AXES = PLANE_AXES.reduce<number>((packed, axis, plane) => packed | (axis << (2 * plane)), 0);

/** Interpolates four words of two vertices as floats. */
export function mixWords(f: FunctionBuilder, a: I32, b: I32, offset: I32, t: V128): V128 {
  const from = f.let(v128.load(i32.add(a, offset)));
  return f32x4.add(from, f32x4.mul(f32x4.sub(v128.load(i32.add(b, offset)), from), t));
}

function writeVertex(f: FunctionBuilder, state: Pointer<'state'>, to: I32, wordsAt: (offset: I32) => V128): void {
  f.for(0, i32.load(state, STATE.vertexBytes), BLOCK_BYTES, (offset) => {
    f.do(v128.store(i32.add(to, offset), 0, wordsAt(offset)));
  });
}

export function copyFlatVaryings(f: FunctionBuilder, state: Pointer<'state'>, to: readonly I32[], from: I32): void {
  f.for(i32.load(state, STATE.flatStart), i32.load(state, STATE.flatEnd), 4, (offset) => {
    f.do(...to.map((vertex) => i32.store(i32.add(vertex, offset), 0, i32.load(i32.add(from, offset)))));
  });
}

/** For a vertex whose header holds clip coordinates. It agrees in sign with the vertex kernel's outcodes. */
function distanceToPlane(f: FunctionBuilder, state: Pointer<'state'>, plane: I32, vertex: I32): F32 {
  const distance = f.local('f32');
  f.if(
    i32.ltU(plane, FRUSTUM_PLANES),
    () => {
      const axis = i32.and(i32.shrU(PACKED_AXES, i32.shl(plane, 1)), 3);
      const bound = f32.mul(f32.load(i32.add(state, i32.shl(plane, 2)), STATE.planes), f32.load(vertex, 12));
      f.set(distance, f32.sub(f32.load(i32.add(vertex, i32.shl(axis, 2))), bound));
      f.set(distance, f32.select(i32.and(plane, 1), f32.neg(distance), distance));
    },
    () => {
      const offset = i32.add(i32.load(state, STATE.distanceOffset), i32.shl(i32.sub(plane, FRUSTUM_PLANES), 2));
      f.set(distance, f32.load(i32.add(vertex, offset)));
    },
  );
  return distance;
}

export const CLIP_SIGNATURE = signature([POINTER.state, 'i32', 'i32', 'i32', POINTER.scratch], ['i32']);

function buildClipper(module: ModuleBuilder): DefinedFunction {
  return module.function('clip', CLIP_SIGNATURE, (f, state, unclipped, corners, free, scratch) => {
    const drop = (condition: I32): void => f.if(condition, () => f.return(i32.const(0)));
    const vertexBytes = f.let(i32.load(state, STATE.vertexBytes));
    const freeEnd = f.let(i32.add(free, i32.mul(vertexBytes, CLIP_VERTICES)));
    const polygon = f.let(i32.add(scratch, CLIPPING.polygon));
    const spare = f.let(i32.add(scratch, CLIPPING.sparePolygon));
    const listBytes = f.let(i32.shl(corners, 2));
    const planes = f.local('i32');

    f.for(0, listBytes, 4, (offset) => {
      const source = f.let(i32.load(i32.add(unclipped, offset), UNCLIPPED.corners));
      const position = f.let(v128.load(i32.add(unclipped, i32.shl(offset, 2)), UNCLIPPED.positions));
      drop(i32.eqz(i32x4.allTrue(f32x4.lt(f32x4.abs(position), Infinity))));
      writeVertex(f, state, free, (at) => v128.load(i32.add(source, at)));
      f.do(v128.store(free, 0, position), i32.store(i32.add(polygon, offset), 0, free));
      f.increase(free, vertexBytes);
      const x = f.let(i32.load(source, VERTEX.x));
      f.set(planes, i32.or(planes, i32.select(i32.geS(x, OUTSIDE), i32.and(x, 2 ** CLIPPING_PLANES - 1), 0)));
    });

    f.while(planes, () => {
      const plane = f.let(i32.ctz(planes));
      f.set(planes, i32.and(planes, i32.sub(planes, 1)));
      const kept = f.let(spare);
      const keep = (vertex: I32): void => {
        f.do(i32.store(kept, 0, vertex));
        f.increase(kept, 4);
      };
      // A line has no edge from its last corner back to its first.
      const previous = f.let(i32.load(i32.add(polygon, i32.select(i32.eq(corners, 2), 0, i32.sub(listBytes, 4)))));
      const previousDistance = f.let(distanceToPlane(f, state, plane, previous));
      f.for(0, listBytes, 4, (offset) => {
        const vertex = f.let(i32.load(i32.add(polygon, offset)));
        const distance = distanceToPlane(f, state, plane, vertex);
        const inside = f.let(f32.ge(distance, 0));
        f.if(i32.ne(inside, f32.ge(previousDistance, 0)), () => {
          drop(i32.eq(free, freeEnd));
          // Always from the inside out, so that neighbours get the same point on the edge that they share.
          const near = f.let(f32.select(inside, distance, previousDistance));
          const t = f.let(f32x4.splat(f32.div(near, f32.sub(near, f32.select(inside, previousDistance, distance)))));
          const [from, to] = [f.let(i32.select(inside, vertex, previous)), f.let(i32.select(inside, previous, vertex))];
          writeVertex(f, state, free, (at) => mixWords(f, from, to, at, t));
          keep(free);
          f.increase(free, vertexBytes);
        });
        f.if(inside, () => keep(vertex));
        f.set(previous, vertex);
        f.set(previousDistance, distance);
      });
      f.set(listBytes, i32.sub(kept, spare));
      drop(i32.ltU(listBytes, i32.shl(corners, 2)));
      f.for(0, listBytes, 4, (offset) =>
        f.do(i32.store(i32.add(polygon, offset), 0, i32.load(i32.add(spare, offset)))),
      );
    });

    const provoking = f.let(i32.load(i32.add(unclipped, i32.load(state, STATE.provokingOffset)), UNCLIPPED.corners));
    f.for(0, listBytes, 4, (offset) => {
      const vertex = f.let(i32.load(i32.add(polygon, offset)));
      drop(i32.eqz(f32.gt(f32.load(vertex, 12), 0)));
      const position = f.let(v128.load(vertex));
      const coordinates = LANES.map((lane) => broadcast(position, lane));
      f.do(...project(f, state, coordinates).map((word, index) => v128.store32Lane(vertex, 4 * index, word, 0)));
      copyFlatVaryings(f, state, [vertex], provoking);
    });
    f.return(i32.shrU(listBytes, 2));
  });
}

/**
 * `clip(state, unclipped, corners, free, scratch)` makes up to CLIP_VERTICES vertices at `free`, lists those of the
 * clipped primitive in the scratch's `polygon`, and gives their number.
 */
export function clipper(kernels: Kernels): Callee<typeof CLIP_SIGNATURE> {
  return tableEntry(i32.const(kernels.shared('clip', buildClipper).slot), CLIP_SIGNATURE);
}
