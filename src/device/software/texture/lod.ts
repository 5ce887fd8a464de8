/** The level of detail, from how far a step of one pixel moves in the texture. */
import { LIMITS } from '../../../limits';
import { broadcast, clampFloat, f32x4, i32x4, roundToInt, v128 } from '../../../kernel';
import type { FunctionBuilder, V128 } from '../../../kernel';
import type { CubePoint } from './cube';
import { Descriptor, type LookupKind, type Operands } from './descriptor';
import type { Sampling } from './footprint';
import type { LevelView } from './level-view';
import { Level, SUBTEXELS } from './levels';

/** Anisotropic filtering takes the mean of `count` samples that are spread along `line`. */
export interface Probes {
  readonly count: V128;
  readonly line: readonly V128[];
}

export interface Detail {
  /** In 256ths of a level, with every bias, but not clamped. */
  readonly lambda: V128;
  readonly probes: Probes | null;
}

interface Steps {
  /** For a step in x, and for one in y: its vector in texture coordinates, and its squared length in texels. */
  readonly vectors: readonly (readonly V128[])[];
  readonly lengths: readonly V128[];
}

const square = (f: FunctionBuilder, value: V128): V128 => {
  const held = f.let(value);
  return f32x4.mul(held, held);
};

/** Both steps of a quad fit in one vector. */
function planarQuadSteps(f: FunctionBuilder, [width, height]: readonly V128[], [s, t]: readonly V128[]): Steps {
  const steps = f.let(f32x4.sub(i32x4.shuffle(s, t, [1, 2, 5, 6]), i32x4.shuffle(s, t, [0, 0, 4, 4])));
  const sizes = i32x4.shuffle(width, height, [0, 1, 4, 5]);
  const squares = f.let(square(f, f32x4.mul(steps, sizes)));
  const lengths = f.let(f32x4.add(squares, i32x4.shuffle(squares, squares, [2, 3, 0, 1])));
  return {
    vectors: [0, 1].map((step) => [broadcast(steps, step), broadcast(steps, step + 2)]),
    lengths: [0, 1].map((step) => f.let(broadcast(lengths, step))),
  };
}

function findSteps({ f, key }: Sampling, base: LevelView, operands: Operands<V128>, cube: CubePoint | null): Steps {
  const { coordinates, gradients } = operands;
  const { axes, normalised } = key.shape;
  const texelsPerUnit = (axis: number): V128 => (normalised ? base.field(Level.FLOAT_SIZE, axis) : f32x4.const(1));
  if (gradients.length === 0 && axes === 2) return planarQuadSteps(f, [0, 1].map(texelsPerUnit), coordinates);
  const vectors = [0, 1].map((step) => {
    if (gradients.length > 0) return gradients.slice(step * axes, (step + 1) * axes);
    return coordinates.slice(0, axes).map((value) => f.let(f32x4.sub(broadcast(value, step + 1), broadcast(value, 0))));
  });
  const lengths = vectors.map((vector) => {
    const squares = (cube?.project(vector) ?? vector).map((value, axis) =>
      square(f, f32x4.mul(value, texelsPerUnit(cube ? 0 : axis))),
    );
    const length = f.let(squares.reduce((a, b) => f32x4.add(a, b)));
    return cube && gradients.length === 0 ? f.let(broadcast(length, 0)) : length;
  });
  return { vectors, lengths };
}

/** A float's bits are its logarithm, exact at powers of two and straight between them. */
const lodOf = (squaredLength: V128, bias: V128): V128 =>
  i32x4.add(i32x4.shrU(i32x4.shl(squaredLength, 1), 17), i32x4.sub(bias, (127 * SUBTEXELS) / 2));

export const LARGEST_LOD = 1000;

/** Up to this much stretch is not worth another probe. */
const TOLERATED_STRETCH = 0.25;

export function findDetail(
  sampling: Sampling,
  base: LevelView,
  kind: LookupKind,
  operands: Operands<V128>,
  cube: CubePoint | null,
): Detail {
  const { f, key, descriptor } = sampling;
  const [level] = operands.level;
  const samplerBias = v128.load32Splat(descriptor, Descriptor.BIAS);
  const given =
    level && i32x4.add(roundToInt(f32x4.mul(clampFloat(level, -LARGEST_LOD, LARGEST_LOD), SUBTEXELS)), samplerBias);
  if (kind === 'lod') return { lambda: f.let(given), probes: null };
  const limit = LIMITS.lodBias * SUBTEXELS;
  const bias = given ? i32x4.maxS(i32x4.minS(given, limit), -limit) : samplerBias;
  const { vectors, lengths } = findSteps(sampling, base, operands, cube);
  const longest = f.let(f32x4.pmax(lengths[0], lengths[1]));
  if (!key.anisotropic) return { lambda: f.let(lodOf(longest, bias)), probes: null };

  const stretch = f32x4.sqrt(f32x4.div(longest, f32x4.pmax(1, f32x4.pmin(lengths[0], lengths[1]))));
  const ratio = f.let(clampFloat(stretch, 1, v128.load32Splat(descriptor, Descriptor.ANISOTROPY)));
  const inY = f.let(f32x4.lt(lengths[0], lengths[1]));
  return {
    lambda: f.let(lodOf(f32x4.div(longest, f32x4.mul(ratio, ratio)), bias)),
    probes: {
      count: f.let(f32x4.ceil(f32x4.sub(ratio, TOLERATED_STRETCH))),
      line: vectors[0].map((value, axis) => f.let(v128.choose(vectors[1][axis], value, inY))),
    },
  };
}
