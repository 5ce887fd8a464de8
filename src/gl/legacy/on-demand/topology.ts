/** A draw as a list of whole primitives, for the features that look at each. */
import * as GL from '../../../constants.generated';
import type { Context } from '../../context';
import { indicesOf } from '../draws';
import { checkFits, Draw, emit, validate } from '../geometry';
import { cornersOf } from '../primitives';
import type { LegacyEffect } from '../source';
import { useEffect } from './capture';

export const RESTART = 2 ** 32 - 1;

/** The number of each vertex of a draw, before its base vertex is added, with `RESTART` between strips. */
export function verticesOf(gl: Context, draw: Draw): Uint32Array {
  checkFits(4 * draw.count, "the draw's vertices");
  if (draw.indexBytes === 0) return new Uint32Array(draw.count).map((_, at) => draw.first + at);
  return Uint32Array.from(indicesOf(gl, draw), (index) => (index === draw.restartIndex ? RESTART : index));
}

/** `corners` are places in the list of vertices. They go round, and a strip's end with the one that is newest. */
export type Visit = (corners: number[], startsStrip: boolean) => void;

function visitRun(mode: number, start: number, end: number, visit: Visit): void {
  const series = (first: number, length: number): number[] => Array.from({ length }, (_, i) => first + i);
  const corners = cornersOf(mode);
  if (corners > 0) {
    for (let at = start; at + corners <= end; at += corners) visit(series(at, corners), true);
  } else if (mode === GL.POLYGON) {
    if (end - start >= 3) visit(series(start, end - start), true);
  } else if (mode === GL.QUAD_STRIP) {
    for (let at = start; at + 4 <= end; at += 2) visit([at + 2, at, at + 1, at + 3], true);
  } else if (mode === GL.TRIANGLE_FAN) {
    for (let at = start; at + 3 <= end; at++) visit([start, at + 1, at + 2], true);
  } else if (mode === GL.TRIANGLE_STRIP) {
    for (let at = start; at + 3 <= end; at++) visit((at - start) % 2 ? [at + 1, at, at + 2] : series(at, 3), true);
  } else {
    for (let at = start; at + 2 <= end; at++) visit(series(at, 2), at === start);
    if (mode === GL.LINE_LOOP && end - start >= 2) visit([end - 1, start], false);
  }
}

export function visitPrimitives(mode: number, vertices: Uint32Array, visit: Visit): void {
  for (let start = 0; start < vertices.length;) {
    const found = vertices.indexOf(RESTART, start);
    const end = found < 0 ? vertices.length : found;
    visitRun(mode, start, end, visit);
    start = end + 1;
  }
}

/** Draws some of a draw's vertices, in another mode. */
export function drawPart(
  gl: Context,
  whole: Draw,
  mode: number,
  vertices: readonly number[],
  effect: LegacyEffect | null,
): void {
  if (vertices.length === 0) return;
  const { geometry, instances, baseVertex, baseInstance, drawId } = whole;
  const part = Object.assign(new Draw(mode, 0, vertices.length), {
    geometry,
    instances,
    baseVertex,
    baseInstance,
    drawId,
  });
  part.indices = Uint32Array.from(vertices);
  part.indexBytes = 4;
  part.restartIndex = mode === GL.POLYGON ? RESTART : -1;
  useEffect(gl, effect);
  validate(gl, part);
  emit(gl, part);
}
