/** Where a texture's images lie in its block of memory, which starts with a table that samplers read. */
import type { TextureDescription } from '../../resources';
import type { Heap } from '../memory/heap';
import { alignUp, record } from '../layout/record';

/** Positions between texels have this many steps. */
export const SUBTEXELS = 256;

/**
 * One entry of the table. Sample planes count as layers. `SCALE` is the size in subtexels, and `LAST_CENTRE` the last
 * texel's centre, both floats. `INTERIOR` is the last position from the first centre that has a further texel after it.
 */
export const Level = record({
  ADDRESS: 1,
  ROW_BYTES: 1,
  LAYER_BYTES: 1,
  SIZE: 3,
  FLOAT_SIZE: 3,
  SCALE: 2,
  LAST_CENTRE: 3,
  INTERIOR: 2,
});

export interface LevelLayout {
  readonly offset: number;
  readonly width: number;
  readonly height: number;
  readonly layers: number;
  readonly rowBytes: number;
  readonly layerBytes: number;
}

/** Kernels read whole runs of texels, past the end of the last row. Filters also read a row more, to no effect. */
const OVERRUN_BYTES = 128;

/** Rows or planes that are a large power of two apart would compete for the same lines of the CPU's cache. */
const stagger = (bytes: number, by: number): number => (bytes % 1024 === 0 ? bytes + by : bytes);

export function layOutLevels(description: TextureDescription): { levels: LevelLayout[]; bytes: number } {
  const { shape, format, samples } = description;
  const levels: LevelLayout[] = [];
  let offset = description.levels * Level.BYTES;
  for (let level = 0; level < description.levels; level++) {
    const shrink = (size: number): number => Math.max(1, size >> level);
    const width = shrink(description.width);
    const height = shrink(description.height);
    const layers = samples * (shape.dimensions === 3 ? shrink(description.depth) : description.depth);
    const rowBytes = stagger(alignUp(alignUp(width, 2) * format.bytes, 16), 64);
    const planeBytes = rowBytes * alignUp(height, 2);
    const layerBytes = samples > 1 ? stagger(planeBytes, 320) : planeBytes;
    levels.push({ offset, width, height, layers, rowBytes, layerBytes });
    offset = alignUp(offset + layers * layerBytes, 64);
  }
  return { levels, bytes: offset + levels[0].rowBytes + OVERRUN_BYTES };
}

/** The levels that a view shows of these. */
export function viewLevels(
  levels: readonly LevelLayout[],
  view: TextureDescription,
  level: number,
  layer: number,
): LevelLayout[] {
  return levels.slice(level, level + view.levels).map((whole) => ({
    ...whole,
    offset: whole.offset + layer * view.samples * whole.layerBytes,
    layers: view.shape.dimensions === 3 ? whole.layers : view.depth * view.samples,
  }));
}

export function writeLevelTable(
  { i32, f32 }: Heap,
  table: number,
  block: number,
  levels: readonly LevelLayout[],
): void {
  for (const [index, { offset, width, height, layers, rowBytes, layerBytes }] of levels.entries()) {
    const at = (field: number): number => (table + index * Level.BYTES + field) >>> 2;
    i32.set([block + offset, rowBytes, layerBytes, width, height, layers], at(Level.ADDRESS));
    const sizes = [width, height, layers];
    const lastCentres = sizes.map((size) => (size - 0.5) * SUBTEXELS);
    f32.set([...sizes, width * SUBTEXELS, height * SUBTEXELS, ...lastCentres], at(Level.FLOAT_SIZE));
    i32.set([(width - 1) * SUBTEXELS - 1, (height - 1) * SUBTEXELS - 1], at(Level.INTERIOR));
  }
}
