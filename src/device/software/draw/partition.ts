/** How draws are cut into jobs. More threads need more and smaller ones, and no cut changes a drawn byte. */
import type { DrawCall, RenderTarget } from '../../state';
import { primitivesIn } from '../geometry/topology';
import { JOB_PRIMITIVES, MOST_BANDS } from '../layout/scratch';

/** An arena must hold a batch's worst case. What it really touches is a fraction, and stays in the cache. */
export const ARENA_BYTES = [128 * 2 ** 10, 2 * 2 ** 20, 32 * 2 ** 20, 96 * 2 ** 20] as const;

export interface GeometryLimits {
  readonly threads: number;
  readonly jobPrimitives: number;
  readonly jobDraws: number;
  readonly batchJobs: number;
  readonly arenaBytes: number;
  /** How many batches may be under way at once. */
  readonly arenas: number;
}

export function geometryLimitsFor(threads: number): GeometryLimits {
  const fineness = threads <= 4 ? 1 : threads <= 16 ? 4 : 8;
  return {
    threads,
    jobPrimitives: JOB_PRIMITIVES / fineness,
    jobDraws: 128 / fineness,
    batchJobs: Math.min(128 * fineness, 512),
    arenaBytes: ARENA_BYTES[threads <= 16 ? 2 : 3],
    arenas: threads === 1 ? 1 : threads <= 4 ? 2 : 3,
  };
}

/** Vertices on a piece's edge are shaded twice, so a draw's pieces are as large as still gives each thread two. */
export function piecePrimitivesFor(call: DrawCall, { jobPrimitives, threads }: GeometryLimits): number {
  let most = jobPrimitives;
  while (most < JOB_PRIMITIVES && primitivesIn(call.mode, call.count) * call.instances >= 4 * most * threads) most *= 2;
  return most;
}

/** Regions are 2 ** `bandShift` rows of 2 ** `columnShift` pixels, and are numbered along each band in turn. */
export interface Tiling {
  readonly bandShift: number;
  readonly columnShift: number;
  readonly columns: number;
  readonly regions: number;
}

/** With this many, the threads end at about the same time, though most of the work may lie in a part of the picture. */
const REGIONS_PER_THREAD = 6;
/** The fewest pixels that repay a job of their own. */
const LEAST_PIXELS = { plain: 2048, looping: 64 } as const;

const countOf = (pixels: number, shift: number): number => ((Math.max(pixels, 1) - 1) >> shift) + 1;

/**
 * Whole rows cost least, so regions start as bands: tall enough that few small triangles straddle two, and small enough
 * to stay in a core's own cache. They are halved until there are enough.
 */
export function tilingFor({ width, height, samples }: RenderTarget, threads: number, loops: boolean): Tiling {
  let bandShift = height >= 512 && width * samples <= 2048 ? 5 : 4;
  while (height > MOST_BANDS << bandShift) bandShift++;
  let columnShift = 32 - Math.clz32(Math.max(width, 2) - 1);
  for (;;) {
    const columns = countOf(width, columnShift);
    const bands = countOf(height, bandShift);
    const across = Math.min(width, 1 << columnShift);
    const down = Math.min(height, 1 << bandShift);
    const isEnough = threads === 1 || columns * bands >= REGIONS_PER_THREAD * threads;
    const mayCutColumns = across > 2 * down && across > 2 && 2 * columns <= MOST_BANDS;
    const mayCutBands = down > 2 && 2 * bands <= MOST_BANDS;
    if (
      isEnough ||
      across * down <= (loops ? LEAST_PIXELS.looping : LEAST_PIXELS.plain) ||
      !(mayCutColumns || mayCutBands)
    ) {
      return { bandShift, columnShift, columns, regions: columns * bands };
    }
    if (mayCutColumns) columnShift--;
    else bandShift--;
  }
}
