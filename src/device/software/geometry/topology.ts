import * as GL from '../../../constants.generated';

export type CornerCount = 1 | 2 | 3;

export function cornersOf(mode: number): CornerCount {
  if (mode === GL.POINTS) return 1;
  return mode === GL.LINES || mode === GL.LINE_STRIP || mode === GL.LINE_LOOP ? 2 : 3;
}

/** Whether primitives share no positions. */
export function isList(mode: number): boolean {
  return mode === GL.TRIANGLES || mode === GL.LINES || mode === GL.POINTS;
}

/** How many primitives the first `vertices` of a run complete, not counting the line that closes a loop. */
export function primitivesIn(mode: number, vertices: number): number {
  const corners = cornersOf(mode);
  return isList(mode) ? Math.floor(vertices / corners) : Math.max(0, vertices - corners + 1);
}
