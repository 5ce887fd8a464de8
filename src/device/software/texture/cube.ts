/** From directions to cube faces, and from one face over an edge to the next. */
import { f32x4, type FunctionBuilder, i32x4, i8x16, v128, type V128 } from '../../../kernel';

export interface CubePoint {
  readonly face: V128;
  readonly s: V128;
  readonly t: V128;
  /** How far a small step of the direction moves the point on its face, where a face is 1 wide. Three components. */
  project(step: readonly V128[]): V128[];
}

export function selectFace(f: FunctionBuilder, direction: readonly V128[]): CubePoint {
  const [x, y, z] = direction;
  const [sizeX, sizeY, sizeZ] = direction.map((value) => f.let(f32x4.abs(value)));
  const isZ = f.let(f32x4.ge(sizeZ, f32x4.pmax(sizeX, sizeY)));
  const isY = f.let(v128.andnot(f32x4.ge(sizeY, sizeX), isZ));
  const major = ([a, b, c]: readonly V128[]): V128 => v128.choose(c, v128.choose(b, a, isY), isZ);
  const along = f.let(major(direction));
  const negative = f.let(f32x4.lt(along, 0));
  const sign = f.let(i32x4.shl(negative, 31));
  const scale = f.let(f32x4.div(0.5, f32x4.abs(along)));
  const across = v128.choose(x, v128.xor(v128.choose(x, f32x4.neg(z), isZ), sign), isY);
  const up = v128.choose(v128.xor(z, sign), f32x4.neg(y), isY);
  return {
    face: f.let(i32x4.sub(v128.or(v128.and(isZ, 4), v128.and(isY, 2)), negative)),
    s: f.let(f32x4.add(f32x4.mul(across, scale), 0.5)),
    t: f.let(f32x4.add(f32x4.mul(up, scale), 0.5)),
    project(step) {
      const growth = f.let(f32x4.mul(v128.xor(major(step), sign), f32x4.add(scale, scale)));
      return step.map((value, axis) => f.let(f32x4.mul(f32x4.sub(value, f32x4.mul(direction[axis], growth)), scale)));
    },
  };
}

/** For each face, the directions of its normal, its s and its t, as signed axes numbered from 1. */
const FACES = [
  [1, -3, -2],
  [-1, 3, -2],
  [2, 1, 3],
  [-2, 1, -3],
  [3, 1, -2],
  [-3, -1, -2],
];
const ARRIVES_BY_T = 3;
const ARRIVES_AT_END = 4;
const REVERSES = 5;

/** By 2 × face + side: the face beyond that edge, with the three flags above. */
function neighbours(axis: number): V128 {
  const entries = FACES.flatMap(([normal, ...axes]) =>
    [-1, 1].map((side) => {
      const face = FACES.findIndex(([other]) => other === side * axes[axis]);
      const there = FACES[face].slice(1);
      const entry = there.findIndex((direction) => Math.abs(direction) === Math.abs(normal));
      const flags = [entry === 1, there[entry] === normal, there[1 - entry] !== axes[1 - axis]];
      return flags.reduce((bits, flag, index) => bits | (Number(flag) << (ARRIVES_BY_T + index)), face);
    }),
  );
  return i8x16.lanes(...entries, 0, 0, 0, 0);
}

/** Moves texels that lie outside their face to the next one. At a corner, one of the three texels there serves. */
export function crossEdges(f: FunctionBuilder, [x, y, face]: readonly V128[], last: V128): V128[] {
  const [nearX, nearY] = [x, y].map((value) => f.let(i32x4.minS(i32x4.maxS(value, 0), last)));
  const staysX = f.let(i32x4.eq(x, nearX));
  const stays = f.let(v128.and(staysX, i32x4.eq(y, nearY)));
  const index = f.let(i32x4.sub(i32x4.add(face, face), i32x4.gtS(v128.choose(y, x, staysX), last)));
  const entry = f.let(v128.choose(i8x16.swizzle(neighbours(1), index), i8x16.swizzle(neighbours(0), index), staysX));
  const flag = (bit: number): V128 => i32x4.shrS(i32x4.shl(entry, 31 - bit), 31);
  const leaving = f.let(v128.choose(nearX, nearY, staysX));
  const along = f.let(v128.choose(i32x4.sub(last, leaving), leaving, flag(REVERSES)));
  const edge = f.let(v128.and(last, flag(ARRIVES_AT_END)));
  const byT = f.let(flag(ARRIVES_BY_T));
  const moved = [v128.choose(along, edge, byT), v128.choose(edge, along, byT), v128.and(entry, 7)];
  return [x, y, face].map((value, axis) => f.let(v128.choose(value, moved[axis], stays)));
}
