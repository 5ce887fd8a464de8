/** Filtered lookups: chooses levels, and filters within and between them. */
import * as GL from '../../../constants.generated';
import type { Channel } from '../../../formats';
import { blocksWithAny, clampFloat, f32x4, i32, i32x4, roundToInt, v128 } from '../../../kernel';
import type { FunctionBuilder, I32, V128 } from '../../../kernel';
import { type CubePoint, selectFace } from './cube';
import { Descriptor, type LookupKind, type Operands } from './descriptor';
import { filterFootprint, fractionToFloat, lerp, texelValue } from './filter';
import {
  type Index,
  isMirrored,
  loadFootprint,
  loadTexel,
  locate,
  nearestIndex,
  reduceCoordinate,
  type Sampling,
  slicesAround,
  subtexelsPerUnit,
  toSubtexels,
  unlessAtCentres,
  type Words,
} from './footprint';
import { levelsByLane, type LevelView, predictEntry, sharedLevel } from './level-view';
import { Level, SUBTEXELS } from './levels';
import { type Detail, findDetail, type Probes } from './lod';
import { type Later, onePass } from './passes';

/** What a lookup is to give: these channels, or with a reference, the comparison with the only one. */
export interface Request {
  readonly channels: readonly Channel[];
  /** May be called in either pass. */
  reference(): V128 | null;
}

/** `coordinates` has one for each wrapped axis. `layer` is empty, or the layer or face. */
interface Point {
  readonly coordinates: readonly V128[];
  readonly layer: readonly Index[];
  readonly cube: CubePoint | null;
}

const levelTable = ({ descriptor }: Sampling): I32 => i32.load(descriptor, Descriptor.TABLE);

function findPoint({ f, key }: Sampling, base: LevelView, coordinates: readonly V128[]): Point {
  const { axes, cube: isCube } = key.shape;
  const planes = base.field(Level.FLOAT_SIZE, 2);
  const nearestLayer = (count: V128): V128 => roundToInt(clampFloat(coordinates[axes], 0, f32x4.sub(count, 1)));
  const hasLayer = coordinates.length > axes;
  if (!isCube) {
    const layer = hasLayer ? [{ value: f.let(nearestLayer(planes)) }] : [];
    return { coordinates: coordinates.slice(0, axes), layer, cube: null };
  }
  const cube = selectFace(f, coordinates.slice(0, axes));
  const firstFace = hasLayer ? f.let(i32x4.mul(nearestLayer(f32x4.div(planes, 6)), 6)) : undefined;
  const value = firstFace ? f.let(i32x4.add(cube.face, firstFace)) : cube.face;
  return { coordinates: [cube.s, cube.t], layer: [{ value, firstFace }], cube };
}

/** Skips the second sample where no lane gives it any weight. */
function blendTwo({ f, passes, key }: Sampling, fraction: V128, take: (index: number) => Later): Later {
  const hasFloats = key.format.colour.some((channel) => channel?.kind.endsWith('float'));
  const first = take(0);
  const withSecond = (): Later<V128[]> => {
    const second = take(1);
    const weights = passes.carry([fractionToFloat(fraction)]);
    return (values) => {
      const [others, [weight]] = [second(), weights()];
      const blended = values.map((value, index) => lerp(value, others[index], weight));
      if (f.blocks === 1 || !hasFloats) return blended;
      // A weight of 0 would still spoil an infinity, or the sign of a zero, in a quad that would have skipped this.
      const blending = blocksWithAny(f, weight);
      return blended.map((value, index) => v128.choose(value, values[index], blending));
    };
  };
  const blend = passes.fork(v128.anyTrue(fraction), withSecond, () => (values) => values);
  return () => blend(first().map((value) => f.let(value)));
}

/** `snap` has the lanes that want the nearest texel, when the two filters differ. */
function sampleLevel(sampling: Sampling, level: LevelView, point: Point, snap: V128 | null, request: Request): Later {
  const { f, key } = sampling;
  const { channels } = request;
  const decode = (words: Words): V128[] => {
    const reference = request.reference();
    return channels.map((channel) => f.let(texelValue(sampling, channel, reference, words)));
  };
  if (!key.minLinear && !key.magLinear) {
    const indices = point.coordinates.map((coordinate, axis) => nearestIndex(sampling, level, axis, coordinate));
    const words = loadTexel(sampling, level, [...indices, ...point.layer]);
    return () => decode(words());
  }
  const [x, y, z] = point.coordinates.map((coordinate, axis) =>
    toSubtexels(f, coordinate, subtexelsPerUnit(key, level, axis), snap),
  );
  const location = locate(sampling, level, [x, y], true);
  const filter = (layer: readonly Index[]): Later => {
    const footprint = loadFootprint(sampling, level, location, layer);
    return () => filterFootprint(sampling, channels, request.reference(), footprint());
  };
  if (!key.shape.layered && key.mip === 'none' && key.compare === GL.NONE && key.format.bytes >= 8) {
    return unlessAtCentres(sampling, level, location, channels.length, decode, () => filter([]));
  }
  if (!z) return filter(point.layer);
  const [slices, fraction] = slicesAround(sampling, level, z);
  return blendTwo(sampling, fraction, (index) => filter([slices[index]]));
}

function clampLod({ f, descriptor }: Sampling, lambda: V128): V128 {
  const [low, high] = [Descriptor.MIN_LOD, Descriptor.MAX_LOD].map((field) => v128.load32Splat(descriptor, field));
  return f.let(i32x4.minS(i32x4.maxS(lambda, low), high));
}

/** The level, in 256ths, counted from the base. */
function findLevel({ f, key, descriptor }: Sampling, lod: V128): V128 {
  if (key.mip === 'none') return v128.zero;
  const fixed = i32x4.minS(i32x4.maxS(lod, 0), v128.load32Splat(descriptor, Descriptor.LAST_LEVEL));
  return f.let(key.mip === 'linear' ? fixed : v128.and(i32x4.add(fixed, SUBTEXELS / 2 - 1), -SUBTEXELS));
}

/** A lane that has had all its probes adds nothing more, so its result does not depend on the other lanes. */
function averageProbes(
  f: FunctionBuilder,
  { count, line }: Probes,
  results: number,
  centre: readonly V128[],
  take: (coordinates: V128[]) => V128[],
): V128[] {
  const sums = Array.from({ length: results }, () => f.let(v128.zero));
  const position = f.let(f32x4.const(0.5));
  const pending = f.let(v128.ones);
  f.loop((again) => {
    const shift = f.let(f32x4.sub(f32x4.div(position, count), 0.5));
    const values = take(centre.map((value, axis) => f.let(f32x4.add(value, f32x4.mul(line[axis], shift)))));
    sums.forEach((sum, index) => f.set(sum, f32x4.add(sum, v128.and(values[index], pending))));
    f.set(position, f32x4.add(position, 1));
    f.set(pending, f32x4.lt(position, count));
    f.branchIf(again, v128.anyTrue(pending));
  });
  return sums.map((sum) => f32x4.div(sum, count));
}

export function emitSample(sampling: Sampling, kind: LookupKind, operands: Operands<V128>, request: Request): Later {
  const { f, key, offsets } = sampling;
  const base = sharedLevel(f, levelTable(sampling));
  const point = findPoint(sampling, base, operands.coordinates);
  const filtersDiffer = key.minLinear !== key.magLinear;
  const detail: Detail | null =
    filtersDiffer || key.mip !== 'none' ? findDetail(sampling, base, kind, operands, point.cube) : null;
  const lod = detail ? clampLod(sampling, detail.lambda) : v128.zero;
  const snap = filtersDiffer ? f.let(key.magLinear ? i32x4.gtS(lod, 0) : i32x4.gtS(1, lod)) : null;
  const level = findLevel(sampling, lod);
  const fraction = f.let(v128.and(level, SUBTEXELS - 1));

  const whole = (fixed: V128): V128 => i32x4.shrU(fixed, Math.log2(SUBTEXELS));
  const predicts = kind === 'sample' && key.mip !== 'none' && f.blocks === 1;
  const quadEntry = predicts && predictEntry(f, levelTable(sampling), whole(level));
  const view = (index: number): LevelView => {
    if (quadEntry) return sharedLevel(f, i32.add(quadEntry, index * Level.BYTES));
    // The second level is the first again in lanes that give it no weight, for it may not exist.
    const levels = whole(i32x4.add(level, index * (SUBTEXELS - 1)));
    return levelsByLane(f, levelTable(sampling), levels, {
      hasDepth: key.shape.dimensions === 3,
      inQuads: kind === 'sample',
    });
  };
  const take = (how: Sampling, raw: readonly V128[]): Later => {
    const coordinates = raw.map((value, axis) => {
      const reduced = reduceCoordinate(f, key.wraps[axis], value);
      // A linear filter is symmetric, so the mirrored half can take the short way too.
      const folds = isMirrored(key.wraps[axis]) && offsets.length === 0 && key.minLinear && key.magLinear;
      return folds ? f.let(f32x4.abs(reduced)) : reduced;
    });
    const within = (chosen: LevelView): Later => sampleLevel(how, chosen, { ...point, coordinates }, snap, request);
    if (key.mip !== 'linear') return within(key.mip === 'none' ? base : view(0));
    return blendTwo(how, fraction, (index) => within(view(index)));
  };
  if (!detail?.probes) return take(sampling, point.coordinates);
  const probe = (coordinates: V128[]): V128[] => take({ ...sampling, passes: onePass(f) }, coordinates)();
  return sampling.passes.carry(averageProbes(f, detail.probes, request.channels.length, point.coordinates, probe));
}

/** One channel of the four texels that a linear filter would use. */
export function emitGather(sampling: Sampling, operands: Operands<V128>, request: Request): V128[] {
  const { f, key } = sampling;
  const base = sharedLevel(f, levelTable(sampling));
  const { coordinates, layer } = findPoint(sampling, base, operands.coordinates);
  const positions = coordinates.map((value, axis) =>
    toSubtexels(f, reduceCoordinate(f, key.wraps[axis], value), subtexelsPerUnit(key, base, axis), null),
  );
  const { texels } = loadFootprint(sampling, base, locate(sampling, base, positions, false), layer)();
  const reference = request.reference();
  return [2, 3, 1, 0].map((tap) => texelValue(sampling, request.channels[0], reference, texels[tap]));
}

export function emitLodQuery(sampling: Sampling, operands: Operands<V128>): V128[] {
  const base = sharedLevel(sampling.f, levelTable(sampling));
  const { cube } = findPoint(sampling, base, operands.coordinates);
  const { lambda } = findDetail(sampling, base, 'queryLod', operands, cube);
  return [findLevel(sampling, clampLod(sampling, lambda)), lambda].map(fractionToFloat);
}
