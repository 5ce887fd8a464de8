/** Finds the vertices that a list of corners needs shaded, and repeats them for each instance. */
import { acrossBlock, firstLane, i32, i32x4, v128 } from '../../../kernel';
import type { FunctionBuilder, I32, Local, V128 } from '../../../kernel';
import type { Pointer } from '../layout/pointers';
import { DRAW } from '../layout/records';
import { GEOMETRY, VERTEX_CACHE_ENTRIES } from '../layout/scratch';
import { countingFrom } from './assembly';

/** Shading this many vertices costs no more than searching for the repeats among them. */
const FEW_VERTICES = 32;

export interface SharedVertices {
  /** The length of `GEOMETRY.vertexIds`. */
  readonly count: Local<'i32'>;
  /** What each entry of `GEOMETRY.corners` exceeds its vertex's place in that list by. */
  readonly bias: Local<'i32'>;
}

const element = (scratch: Pointer<'scratch'>, index: I32): I32 => i32.add(scratch, i32.shl(index, 2));

const reduceLanes = (f: FunctionBuilder, value: V128, combine: (a: V128, b: V128) => V128): Local<'i32'> =>
  f.let(firstLane(acrossBlock(f, value, combine)));

/** The cache is never cleared: an entry counts only if the list agrees with it. */
function searchForRepeats(f: FunctionBuilder, scratch: Pointer<'scratch'>, corners: I32, count: Local<'i32'>): void {
  const end = f.let(element(scratch, corners));
  f.for(scratch, end, 4, (corner) => {
    const index = f.let(i32.load(corner, GEOMETRY.corners));
    const entry = f.let(i32.add(scratch, i32.shl(i32.and(index, VERTEX_CACHE_ENTRIES - 1), 1)));
    const guess = f.let(i32.load16U(entry, GEOMETRY.vertexCache));
    const hit = f.let(
      i32.and(i32.ltU(guess, count), i32.eq(i32.load(element(scratch, guess), GEOMETRY.vertexIds), index)),
    );
    const place = f.let(i32.select(hit, guess, count));
    f.do(
      i32.store(element(scratch, count), GEOMETRY.vertexIds, index),
      i32.store16(entry, GEOMETRY.vertexCache, place),
      i32.store(corner, GEOMETRY.corners, place),
    );
    f.increase(count, i32.xor(hit, 1));
  });
}

/**
 * Indices that lie close together have their whole range shaded, which needs no search. `gapless` says that a range no
 * longer than the list has no unused index; `exact` forbids shading an unused one.
 */
export function shareVertices(
  f: FunctionBuilder,
  scratch: Pointer<'scratch'>,
  corners: I32,
  indices: 'gapless' | 'any' | 'exact',
): SharedVertices {
  const [count, bias] = [f.let(i32.const(0)), f.let(i32.const(0))];
  if (indices === 'exact') {
    searchForRepeats(f, scratch, corners, count);
    return { count, bias };
  }
  const low = f.let(v128.ones);
  const high = f.let(v128.zero);
  f.for(0, corners, 4, (corner) => {
    const four = f.let(v128.load(element(scratch, corner), GEOMETRY.corners));
    f.set(low, i32x4.minU(low, four));
    f.set(high, i32x4.maxU(high, four));
  });
  const lowest = reduceLanes(f, low, i32x4.minU);
  const span = f.let(i32.sub(reduceLanes(f, high, i32x4.maxU), lowest));
  const worthShading =
    indices === 'gapless' ? corners : i32.maxU(i32.shrU(corners, 1), i32.minU(corners, FEW_VERTICES));
  f.if(
    i32.ltU(span, worthShading),
    () => {
      f.set(count, i32.add(span, 1));
      f.set(bias, lowest);
      f.for(0, count, 4, (place) => {
        f.do(v128.store(element(scratch, place), GEOMETRY.vertexIds, countingFrom(i32.add(lowest, place))));
      });
    },
    () => searchForRepeats(f, scratch, corners, count),
  );
  return { count, bias };
}

/** A single instance has one vector of instance numbers, which all its vertices use. */
export function repeatForInstances(
  f: FunctionBuilder,
  scratch: Pointer<'scratch'>,
  draw: Pointer<'draw'>,
  vertices: I32,
  instances: I32,
): void {
  const instance = f.let(v128.load32Splat(draw, DRAW.firstInstance));
  f.do(v128.store(scratch, GEOMETRY.instanceIds, instance));
  f.if(i32.gtU(instances, 1), () => {
    const total = f.let(i32.mul(vertices, instances));
    const firstFour = f.let(v128.load(scratch, GEOMETRY.vertexIds));
    f.for(0, total, vertices, (start) => {
      f.for(0, vertices, 4, (place) => {
        const to = f.let(element(scratch, i32.add(start, place)));
        const ids = f.let(firstFour);
        f.if(place, () => f.set(ids, v128.load(element(scratch, place), GEOMETRY.vertexIds)));
        f.do(v128.store(to, GEOMETRY.vertexIds, ids), v128.store(to, GEOMETRY.instanceIds, instance));
      });
      f.set(instance, i32x4.add(instance, 1));
    });
  });
}

export interface CornerSource {
  readonly corners: I32;
  readonly instances: I32;
  readonly vertices: I32;
  readonly vertexBytes: I32;
  /** Null when each corner has a vertex of its own. */
  readonly shared: SharedVertices | null;
}

/** Fills `GEOMETRY.cornerAddresses` for all instances, and pads it to whole groups of four triangles. */
export function addressCorners(f: FunctionBuilder, scratch: Pointer<'scratch'>, source: CornerSource): void {
  const { corners, vertexBytes, shared } = source;
  const stride = f.let(i32x4.splat(vertexBytes));
  const base = f.let(
    i32x4.splat(shared ? i32.sub(source.vertices, i32.mul(shared.bias, vertexBytes)) : source.vertices),
  );
  const instanceBytes = f.let(i32x4.splat(i32.mul(shared?.count ?? corners, vertexBytes)));
  const total = f.let(i32.mul(corners, source.instances));
  f.for(0, total, corners, (start) => {
    f.for(0, corners, 4, (corner) => {
      const places = shared ? v128.load(element(scratch, corner), GEOMETRY.corners) : countingFrom(corner);
      const to = element(scratch, i32.add(start, corner));
      f.do(v128.store(to, GEOMETRY.cornerAddresses, i32x4.add(base, i32x4.mul(places, stride))));
    });
    f.set(base, i32x4.add(base, instanceBytes));
  });
  for (const padding of [0, 16, 32]) {
    f.do(v128.store(element(scratch, total), GEOMETRY.cornerAddresses + padding, i32x4.splat(source.vertices)));
  }
}
