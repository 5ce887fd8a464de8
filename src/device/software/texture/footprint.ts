/** Finds and loads the texels around a point. Whatever the coordinates are, addresses stay inside the level. */
import * as GL from '../../../constants.generated';
import {
  clampFloat,
  f32x4,
  type FunctionBuilder,
  type I32,
  i32,
  i32x4,
  laneAddresses,
  roundToInt,
  type V128,
  v128,
} from '../../../wasm';
import { gatherElements, wordCount } from '../texel';
import { crossEdges } from './cube';
import { Descriptor } from './descriptor';
import { type LevelView, texelAddress, times } from './level-view';
import { Level, SUBTEXELS } from './levels';
import { hasBorder, type SamplerKey } from './sampler-key';

export type Words = readonly V128[];

/** One sampling function, while it is being written. */
export interface Sampling {
  readonly f: FunctionBuilder;
  readonly key: SamplerKey;
  readonly descriptor: I32;
  /** In texels; empty for none. */
  readonly offsets: readonly V128[];
}

/** A texel's number along one axis, and for a wrap with a border, the lanes where the border takes its place. */
export interface Index {
  readonly value: V128;
  readonly outside?: V128;
}

/** Lower left, lower right, upper left and upper right, and the position between them in subtexels. */
export interface Footprint {
  readonly texels: readonly Words[];
  readonly fractions: readonly V128[];
}

const SUBTEXEL_BITS = Math.log2(SUBTEXELS);
/** Further outside than this, no offset reaches back into the texture. */
const MARGIN = 64;

/** Brings a coordinate near the texture without changing what it samples. */
export function reduceCoordinate(f: FunctionBuilder, wrap: number, coordinate: V128): V128 {
  if (wrap === GL.REPEAT) return f.let(f32x4.sub(coordinate, f32x4.floor(coordinate)));
  if (wrap === GL.CLAMP) return f.let(clampFloat(coordinate, 0, 1));
  if (wrap !== GL.MIRRORED_REPEAT) return coordinate;
  const periods = f.let(f32x4.nearest(f32x4.mul(coordinate, 0.5)));
  return f.let(f32x4.sub(coordinate, f32x4.add(periods, periods)));
}

export const isMirrored = (wrap: number): boolean => wrap === GL.MIRRORED_REPEAT || wrap === GL.MIRROR_CLAMP_TO_EDGE;

/** `texel` is a whole number, as a float. */
function wrapIndex(f: FunctionBuilder, wrap: number, texel: V128, size: V128): Index {
  const remainder = (value: V128, period: V128): V128 =>
    f.let(f32x4.sub(value, f32x4.mul(f32x4.floor(f32x4.div(value, period)), period)));
  let wrapped: V128 = f.let(texel);
  if (wrap === GL.REPEAT) wrapped = remainder(wrapped, size);
  else if (wrap === GL.MIRROR_CLAMP_TO_EDGE) wrapped = f32x4.pmax(wrapped, f32x4.sub(-1, wrapped));
  else if (wrap === GL.MIRRORED_REPEAT) {
    const period = f.let(f32x4.add(size, size));
    const within = remainder(wrapped, period);
    wrapped = f32x4.pmin(within, f32x4.sub(f32x4.sub(period, 1), within));
  }
  const clamped = f.let(clampFloat(wrapped, 0, f32x4.sub(size, 1)));
  return {
    value: f.let(roundToInt(clamped)),
    outside: hasBorder(wrap) ? f.let(f32x4.ne(clamped, wrapped)) : undefined,
  };
}

export function nearestIndex({ f, key, offsets }: Sampling, level: LevelView, axis: number, coordinate: V128): Index {
  const size = f.let(level.field(Level.FLOAT_SIZE, axis));
  const texel = f32x4.floor(f32x4.mul(coordinate, size));
  const wrap = key.wraps[axis] === GL.CLAMP ? GL.CLAMP_TO_EDGE : key.wraps[axis];
  if (offsets.length > 0) return wrapIndex(f, wrap, f32x4.add(texel, f32x4.convertI32S(offsets[axis])), size);
  return wrapIndex(f, wrap === GL.REPEAT ? GL.CLAMP_TO_EDGE : wrap, texel, size);
}

/** With `snap`, those lanes move to the nearest texel's centre. */
export function toSubtexels(f: FunctionBuilder, coordinate: V128, scale: V128, snap: V128 | null): V128 {
  const position = f.let(f32x4.mul(coordinate, scale));
  if (!snap) return position;
  const centre = f32x4.add(f32x4.mul(f32x4.floor(f32x4.mul(position, 1 / SUBTEXELS)), SUBTEXELS), SUBTEXELS / 2);
  return f.let(v128.bitselect(centre, position, snap));
}

/** The two texels on each side of a position, and how many subtexels it lies past the first. */
export function linearIndices(sampling: Sampling, level: LevelView, axis: number, position: V128): [Index[], V128] {
  const { f, key, offsets } = sampling;
  const size = f.let(level.field(Level.FLOAT_SIZE, axis));
  const reach = f.let(f32x4.add(size, MARGIN));
  const fromCentre = f32x4.mul(f32x4.sub(f32x4.nearest(position), SUBTEXELS / 2), 1 / SUBTEXELS);
  const texels = f.let(clampFloat(fromCentre, f32x4.neg(reach), reach));
  const whole = f.let(f32x4.floor(texels));
  const first = offsets.length > 0 ? f.let(f32x4.add(whole, f32x4.convertI32S(offsets[axis]))) : whole;
  const indices = [first, f32x4.add(first, 1)].map((texel) =>
    key.seamless ? { value: f.let(roundToInt(texel)) } : wrapIndex(f, key.wraps[axis], texel, size),
  );
  return [indices, f.let(roundToInt(f32x4.mul(f32x4.sub(texels, whole), SUBTEXELS)))];
}

/** From x, y and the layer, if any. */
export function loadTexel({ f, key, descriptor }: Sampling, level: LevelView, indices: readonly Index[]): Words {
  const { bytes } = key.format;
  const inLevel = texelAddress(
    level,
    bytes,
    indices.map(({ value }) => value),
  );
  const outside = indices.flatMap((index) => index.outside ?? []);
  const border = i32x4.splat(i32.add(descriptor, Descriptor.BORDER));
  const address =
    outside.length > 0
      ? v128.bitselect(
          border,
          inLevel,
          outside.reduce((a, b) => v128.or(a, b)),
        )
      : inLevel;
  return gatherElements(f, bytes, laneAddresses(f, address));
}

/** Each texel and the one to its right, in one load where they fit. */
function loadPairs(f: FunctionBuilder, bytes: number, addresses: readonly I32[]): Words[] {
  if (bytes === 16) return [0, 16].map((offset) => gatherElements(f, bytes, addresses, offset));
  const words = gatherElements(f, 2 * bytes, addresses);
  if (bytes < 4) return [words, [i32x4.shrU(words[0], 8 * bytes)]];
  return [words.slice(0, bytes / 4), words.slice(bytes / 4)];
}

function loadInterior(
  { f, key }: Sampling,
  level: LevelView,
  fixed: readonly V128[],
  layer: readonly Index[],
): Footprint {
  const { bytes } = key.format;
  const corner = [...fixed.map((value) => i32x4.shrU(value, SUBTEXEL_BITS)), ...layer.map(({ value }) => value)];
  const lower = laneAddresses(f, texelAddress(level, bytes, corner));
  const upper = lower.map((address, lane) => f.let(i32.add(address, level.scalar(Level.ROW_BYTES, lane))));
  return {
    texels: [lower, upper].flatMap((row) => loadPairs(f, bytes, row)),
    fractions: fixed.map((value) => v128.and(value, SUBTEXELS - 1)),
  };
}

function loadWrapped(
  sampling: Sampling,
  level: LevelView,
  positions: readonly V128[],
  layer: readonly Index[],
): Footprint {
  const { f, key } = sampling;
  const [[columns, across], [rows, up]] = positions.map((position, axis) =>
    linearIndices(sampling, level, axis, position),
  );
  const texels = rows.flatMap((row) =>
    columns.map((column) => {
      const indices = [column, row, ...layer];
      if (!key.seamless) return loadTexel(sampling, level, indices);
      const last = f.let(i32x4.sub(level.field(Level.SIZE), 1));
      const crossed = crossEdges(
        f,
        indices.map(({ value }) => value),
        last,
      );
      return loadTexel(
        sampling,
        level,
        crossed.map((value) => ({ value })),
      );
    }),
  );
  return { texels, fractions: [across, up] };
}

/** Positions in subtexels from the first texel's centre, and a vector that is negative in the lanes near an edge. */
function locate(
  { f, offsets }: Sampling,
  level: LevelView,
  positions: readonly V128[],
  layer: readonly Index[],
): { fixed: V128[]; nearEdge: V128 } {
  // The addition leaves the rounded position in the low bits. Negative, huge and NaN ones end up far out of range.
  const fixed = positions.map((position, axis) => {
    const rounded = i32x4.sub(f32x4.add(position, 2 ** 23), 0x4b000000 + SUBTEXELS / 2);
    return f.let(offsets.length > 0 ? i32x4.add(rounded, times(offsets[axis], SUBTEXELS)) : rounded);
  });
  const signs = fixed.flatMap((value, axis) => [value, i32x4.sub(level.field(Level.INTERIOR, axis), value)]);
  if (offsets.length > 0) signs.push(...positions);
  const nearEdge = [...signs, ...layer.flatMap((index) => index.outside ?? [])].reduce((a, b) => v128.or(a, b));
  return { fixed, nearEdge };
}

/** Runs `take` instead of `filter` when every lane is at a texel's centre, as in a pass over a whole image. */
export function unlessAtCentres(
  sampling: Sampling,
  level: LevelView,
  positions: readonly V128[],
  take: (words: Words) => void,
  filter: () => void,
): void {
  const { f } = sampling;
  const { fixed, nearEdge } = locate(sampling, level, positions, []);
  const offCentre = v128.or(v128.and(v128.or(fixed[0], fixed[1]), SUBTEXELS - 1), i32x4.shrS(nearEdge, 31));
  const indices = fixed.map((value) => ({ value: i32x4.shrU(value, SUBTEXEL_BITS) }));
  f.if(v128.anyTrue(offCentre), filter, () => take(loadTexel(sampling, level, indices)));
}

/** Nearly always all four lanes are clear of the edges, where no wrap matters. Both ways give the same footprint. */
export function loadFootprint(
  sampling: Sampling,
  level: LevelView,
  positions: readonly V128[],
  layer: readonly Index[],
): Footprint {
  const { f, key } = sampling;
  const { fixed, nearEdge } = locate(sampling, level, positions, layer);
  const texels = [0, 1, 2, 3].map(() => Array.from({ length: wordCount(key.format) }, () => f.local('v128')));
  const fractions = positions.map(() => f.local('v128'));
  const keep = (found: Footprint): void => {
    texels.forEach((words, tap) => words.forEach((word, index) => f.set(word, found.texels[tap][index])));
    fractions.forEach((fraction, axis) => f.set(fraction, found.fractions[axis]));
  };
  f.if(
    i32.eqz(i32x4.bitmask(nearEdge)),
    () => keep(loadInterior(sampling, level, fixed, layer)),
    () => keep(loadWrapped(sampling, level, positions, layer)),
  );
  return { texels, fractions };
}
