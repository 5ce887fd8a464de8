/** Finds and loads the texels around a point. Whatever the coordinates are, addresses stay inside the level. */
import * as GL from '../../../constants.generated';
import { blocksWithAny, clampFloat, f32x4, i32, i32x4, roundToInt, v128 } from '../../../kernel';
import type { FunctionBuilder, I32, V128 } from '../../../kernel';
import { gatherElements, wordCount } from '../texel';
import { crossEdges } from './cube';
import { Descriptor } from './descriptor';
import { type LevelView, texelAddress, times } from './level-view';
import { Level, SUBTEXELS } from './levels';
import type { Later, Passes } from './passes';
import { hasBorder, type SamplerKey } from './sampler-key';

export type Words = readonly V128[];

/** One sampling function, while it is being written. */
export interface Sampling {
  readonly f: FunctionBuilder;
  readonly passes: Passes;
  readonly key: SamplerKey;
  readonly descriptor: I32;
  /** In texels; empty for none. */
  readonly offsets: readonly V128[];
}

/** A texel's number along one axis, and for a wrap with a border, the lanes where the border takes its place. */
export interface Index {
  readonly value: V128;
  readonly outside?: V128;
  /** In a cube map array, the number of the first face of this one's cube. */
  readonly firstFace?: V128;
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
  const texel = f32x4.floor(key.shape.normalised ? f32x4.mul(coordinate, size) : coordinate);
  const wrap = key.wraps[axis] === GL.CLAMP ? GL.CLAMP_TO_EDGE : key.wraps[axis];
  if (offsets.length > 0) return wrapIndex(f, wrap, f32x4.add(texel, f32x4.convertI32S(offsets[axis])), size);
  return wrapIndex(f, wrap === GL.REPEAT ? GL.CLAMP_TO_EDGE : wrap, texel, size);
}

export function subtexelsPerUnit({ shape }: SamplerKey, level: LevelView, axis: number): V128 {
  if (!shape.normalised) return f32x4.const(SUBTEXELS);
  return axis < 2 ? level.field(Level.SCALE, axis) : f32x4.mul(level.field(Level.FLOAT_SIZE, 2), SUBTEXELS);
}

/** With `snap`, those lanes move to the nearest texel's centre. */
export function toSubtexels(f: FunctionBuilder, coordinate: V128, scale: V128, snap: V128 | null): V128 {
  const position = f.let(f32x4.mul(coordinate, scale));
  if (!snap) return position;
  const centre = f32x4.add(f32x4.mul(f32x4.floor(f32x4.mul(position, 1 / SUBTEXELS)), SUBTEXELS), SUBTEXELS / 2);
  return f.let(v128.choose(centre, position, snap));
}

const clampToCentres = (f: FunctionBuilder, level: LevelView, axis: number, position: V128): V128 =>
  f.let(clampFloat(position, SUBTEXELS / 2, level.field(Level.LAST_CENTRE, axis)));

/** The addition leaves the rounded position in the low bits. Negative, huge and NaN ones end up far out of range. */
const fromFirstCentre = (position: V128): V128 => i32x4.sub(f32x4.add(position, 2 ** 23), 0x4b000000 + SUBTEXELS / 2);

/** As `linearIndices`, but the second may be the first again where it has no weight. */
export function slicesAround(sampling: Sampling, level: LevelView, position: V128): [Index[], V128] {
  const { f, key, offsets } = sampling;
  if (key.wraps[2] !== GL.CLAMP_TO_EDGE || offsets.length > 0) return linearIndices(sampling, level, 2, position);
  const fixed = f.let(fromFirstCentre(clampToCentres(f, level, 2, position)));
  const slices = [fixed, i32x4.add(fixed, SUBTEXELS - 1)].map((value) => ({ value: i32x4.shrU(value, SUBTEXEL_BITS) }));
  return [slices, f.let(v128.and(fixed, SUBTEXELS - 1))];
}

/** The two texels on each side of a position, and how many subtexels it lies past the first. */
function linearIndices(sampling: Sampling, level: LevelView, axis: number, position: V128): [Index[], V128] {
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
function addressOfTexel({ key, descriptor }: Sampling, level: LevelView, indices: readonly Index[]): V128 {
  const { bytes } = key.format;
  const inLevel = texelAddress(
    level,
    bytes,
    indices.map(({ value }) => value),
  );
  const outside = indices.flatMap((index) => index.outside ?? []);
  const border = i32x4.splat(i32.add(descriptor, Descriptor.BORDER));
  if (outside.length === 0) return inLevel;
  return v128.choose(
    border,
    inLevel,
    outside.reduce((a, b) => v128.or(a, b)),
  );
}

export function loadTexel(sampling: Sampling, level: LevelView, indices: readonly Index[]): Later {
  const addresses = sampling.passes.carryAddresses(addressOfTexel(sampling, level, indices));
  return () => gatherElements(sampling.f, sampling.key.format.bytes, addresses());
}

/** Each texel and the one to its right, in one load where they fit. */
function loadPairs(f: FunctionBuilder, bytes: number, addresses: readonly I32[]): Words[] {
  if (bytes === 16) return [0, 16].map((offset) => gatherElements(f, bytes, addresses, offset));
  const words = gatherElements(f, 2 * bytes, addresses);
  if (bytes < 4) return [words, [i32x4.shrU(words[0], 8 * bytes)]];
  return [words.slice(0, bytes / 4), words.slice(bytes / 4)];
}

/** Gives the two fractions, and then the words of each texel. */
function loadInterior(
  { f, passes, key }: Sampling,
  level: LevelView,
  fixed: readonly V128[],
  layer: readonly Index[],
): Later {
  const { bytes } = key.format;
  const corner = [...fixed.map((value) => i32x4.shrU(value, SUBTEXEL_BITS)), ...layer.map(({ value }) => value)];
  const address = f.let(texelAddress(level, bytes, corner));
  const lowerRow = passes.carryAddresses(address);
  // Adding to scalars is the cheaper for four lanes, and would run out of registers for more.
  const sharedRowBytes = f.blocks === 1 && level.word(Level.ROW_BYTES);
  const rowBytes = sharedRowBytes && passes.carryWord(sharedRowBytes);
  const upperRow = rowBytes ? null : passes.carryAddresses(i32x4.add(address, level.field(Level.ROW_BYTES)));
  const fractions = passes.carry(fixed.map((value) => v128.and(value, SUBTEXELS - 1)));
  return () => {
    const lower = lowerRow();
    const step = rowBytes && f.let(rowBytes);
    const upper = step ? lower.map((each) => f.let(i32.add(each, step))) : upperRow!();
    const texels = [lower, upper].flatMap((row) => loadPairs(f, bytes, row));
    return [...fractions(), ...texels.flat()];
  };
}

/** Gives what `loadInterior` does, wherever the texels are. */
function loadWrapped(sampling: Sampling, level: LevelView, positions: readonly V128[], layer: readonly Index[]): Later {
  const { f, passes, key } = sampling;
  const [[columns, across], [rows, up]] = positions.map((position, axis) =>
    linearIndices(sampling, level, axis, position),
  );
  const onItsFace = ([column, row, { value, firstFace }]: readonly Index[]): Index[] => {
    const last = f.let(i32x4.sub(level.field(Level.SIZE), 1));
    const from = firstFace ? f.let(i32x4.sub(value, firstFace)) : value;
    const [x, y, face] = crossEdges(f, [column.value, row.value, from], last);
    return [{ value: x }, { value: y }, { value: firstFace ? i32x4.add(face, firstFace) : face }];
  };
  const fractions = passes.carry([across, up]);
  const texels = rows.flatMap((row) =>
    columns.map((column) => {
      const indices = [column, row, ...layer];
      return loadTexel(sampling, level, key.seamless ? onItsFace(indices) : indices);
    }),
  );
  return () => [...fractions(), ...texels.flatMap((texel) => texel())];
}

/**
 * Clamping a position to the outermost centres is all that CLAMP_TO_EDGE needs, since what lies past the last texel then
 * has no weight. A full float there might be a NaN, which no weight leaves out.
 */
function isClampedAhead({ key, offsets }: Sampling, axis: number): boolean {
  const hasFullFloats = key.format.colour.some((channel) => channel?.kind === 'float' && channel.bits === 32);
  const weighs = key.compare !== GL.NONE || !hasFullFloats;
  return key.wraps[axis] === GL.CLAMP_TO_EDGE && !key.seamless && offsets.length === 0 && weighs;
}

/** Where a footprint is. */
export interface Location {
  /** In subtexels. */
  readonly positions: readonly V128[];
  /** The same as integers, from the first texel's centre. */
  readonly fixed: readonly V128[];
  /** Vectors that are negative in the lanes where a wrap matters. */
  readonly nearEdge: readonly V128[];
}

/** With `filtered`, texels that have no weight may be any. */
export function locate(sampling: Sampling, level: LevelView, given: readonly V128[], filtered: boolean): Location {
  const { f, offsets } = sampling;
  const clamped = given.map((_, axis) => filtered && isClampedAhead(sampling, axis));
  const positions = given.map((position, axis) =>
    clamped[axis] ? clampToCentres(f, level, axis, position) : position,
  );
  const fixed = positions.map((position, axis) => {
    const rounded = fromFirstCentre(position);
    return f.let(offsets.length > 0 ? i32x4.add(rounded, times(offsets[axis], SUBTEXELS)) : rounded);
  });
  const nearEdge = fixed.flatMap((value, axis) =>
    clamped[axis] ? [] : [value, i32x4.sub(level.field(Level.INTERIOR, axis), value)],
  );
  return { positions, fixed, nearEdge: offsets.length > 0 ? [...nearEdge, ...positions] : nearEdge };
}

const union = (vectors: readonly V128[]): V128 => vectors.reduce((a, b) => v128.or(a, b));

/**
 * Loads one texel in place of `filter` for a quad whose every lane is at a centre, as in a pass over a whole image. The
 * two differ in the signs of zeros and beside infinities, so each quad must get the same whatever the others do.
 */
export function unlessAtCentres(
  sampling: Sampling,
  level: LevelView,
  { fixed, nearEdge }: Location,
  channels: number,
  decode: (words: Words) => V128[],
  filter: () => Later,
): Later {
  const { f, passes } = sampling;
  const offCentre = union([v128.and(union(fixed), SUBTEXELS - 1), ...nearEdge.map((signs) => i32x4.shrS(signs, 31))]);
  const loadAt = (positions: readonly V128[]): Later => {
    const indices = positions.map((value) => ({ value: i32x4.shrU(value, SUBTEXEL_BITS) }));
    const words = loadTexel(sampling, level, indices);
    return () => decode(words());
  };
  if (f.blocks === 1) return passes.fork(v128.anyTrue(offCentre), filter, () => loadAt(fixed));

  const filtering = blocksWithAny(f, offCentre);
  const filtered = passes.fork(v128.anyTrue(filtering), filter, () => () => Array<V128>(channels).fill(v128.zero));
  const withCentres = (): Later<V128[]> => {
    const load = loadAt(fixed.map((value) => v128.andnot(value, filtering)));
    const masks = passes.carry([filtering]);
    return (values) => {
      const [centres, [mask]] = [load(), masks()];
      return values.map((value, index) => v128.choose(value, centres[index], mask));
    };
  };
  const merge = passes.fork(i32x4.allTrue(filtering), () => (values: V128[]) => values, withCentres);
  return () => merge(filtered());
}

/** Nearly always all the lanes are clear of the edges, where no wrap matters. Both ways give the same footprint. */
export function loadFootprint(
  sampling: Sampling,
  level: LevelView,
  { positions, fixed, nearEdge }: Location,
  layer: readonly Index[],
): () => Footprint {
  const signs = [...nearEdge, ...layer.flatMap((index) => index.outside ?? [])];
  const interior = (): Later => loadInterior(sampling, level, fixed, layer);
  const wrapped = (): Later => loadWrapped(sampling, level, positions, layer);
  const load =
    signs.length > 0 ? sampling.passes.fork(i32.eqz(i32x4.bitmask(union(signs))), interior, wrapped) : interior();
  const words = wordCount(sampling.key.format);
  return () => {
    const loaded = load();
    const fractions = loaded.splice(0, 2);
    return { fractions, texels: [0, 1, 2, 3].map(() => loaded.splice(0, words)) };
  };
}
