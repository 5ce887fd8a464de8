/** Finds closed meshes whose far side shows in front of their near side. */
import * as GL from '../../constants.generated';
import type { Draw } from '../run/observed';
import type { Problem } from '../run/problem';
import type { Measurement } from './probe';

interface Side {
  area: number;
  /** Weighted by area. */
  depthSum: number;
}

/** The triangles that turn counter-clockwise on the screen, and the others. Null unless they are those of a closed mesh. */
function sidesOf(positions: Float32Array): [counterClockwise: Side, clockwise: Side] | null {
  const sides: [Side, Side] = [
    { area: 0, depthSum: 0 },
    { area: 0, depthSum: 0 },
  ];
  for (let first = 0; first + 12 <= positions.length; first += 12) {
    const at = (corner: number, axis: number): number =>
      positions[first + 4 * corner + axis] / positions[first + 4 * corner + 3];
    if (!(Math.min(positions[first + 3], positions[first + 7], positions[first + 11]) > 0)) return null;
    const area = (at(1, 0) - at(0, 0)) * (at(2, 1) - at(0, 1)) - (at(2, 0) - at(0, 0)) * (at(1, 1) - at(0, 1));
    const side = sides[Number(area < 0)];
    side.area += Math.abs(area);
    side.depthSum += (Math.abs(area) * (at(0, 2) + at(1, 2) + at(2, 2))) / 3;
  }
  // A closed mesh covers the same pixels with its back as with its front, but at other depths.
  const [a, b] = sides;
  const isClosed = Math.abs(a.area - b.area) < 1e-3 * a.area;
  return isClosed && Math.abs(a.depthSum / a.area - b.depthSum / b.area) > 1e-6 ? sides : null;
}

export function problemsOfSolid(
  { state, call, origin }: Draw,
  { positions, hasEveryPosition }: Measurement,
): Problem[] {
  const { raster, depthStencil, output } = state;
  const isPlain =
    call.mode === GL.TRIANGLES && raster.frontMode === GL.FILL && !output.colours[0].blend && !raster.clipOriginUpper;
  const isSorted = raster.cull === GL.NONE && depthStencil.depthTest;
  const sides = isPlain && !isSorted && hasEveryPosition && !origin.site.isInLibrary ? sidesOf(positions) : null;
  if (!sides) return [];
  if (raster.cull === GL.NONE) {
    const text =
      'is a closed mesh with neither the depth test nor culling, so its far side can paint over its near side';
    return [
      {
        kind: 'depth',
        cause: 'no test',
        text,
        fix: 'Call gl.enable(gl.DEPTH_TEST), and clear gl.DEPTH_BUFFER_BIT for each frame.',
      },
    ];
  }
  const [kept, culled] = (raster.frontFace === GL.CCW) === (raster.cull === GL.BACK) ? sides : sides.toReversed();
  const isNearerLess = depthStencil.depthFunc === GL.LESS || depthStencil.depthFunc === GL.LEQUAL;
  // To cull front faces is to ask for the inside.
  if (raster.cull !== GL.BACK || !isNearerLess || kept.depthSum / kept.area < culled.depthSum / culled.area) return [];
  const fix = `Reverse the order of its vertices, or call gl.frontFace(gl.${raster.frontFace === GL.CCW ? 'CW' : 'CCW'}). A transform that mirrors reverses it too.`;
  return [
    {
      kind: 'inside-out',
      cause: 'inside out',
      text: 'is inside out: its near side is culled, and its far side shows',
      fix,
    },
  ];
}
