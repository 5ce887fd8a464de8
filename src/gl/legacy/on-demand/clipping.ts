/** Clipping, facing and the viewport, for vertices that have been captured. */
import * as GL from '../../../constants.generated';
import { LIMITS } from '../../../limits';
import type { Context } from '../../context';
import { clamp } from '../../state/values';
import { PLACE_WORDS } from './capture';

/** Clip coordinates, and then clip distances. */
export type Place = readonly number[];

export const placeAt = (captured: Float32Array, vertex: number): Place =>
  Array.from(captured.subarray(PLACE_WORDS * vertex, PLACE_WORDS * (vertex + 1)));

/** Not negative inside. */
type Distance = (place: Place) => number;

function cut(corners: readonly Place[], distanceOf: Distance): Place[] {
  return corners.flatMap((from, at) => {
    // A line is not closed.
    const to = corners[at + 1] ?? (corners.length > 2 ? corners[0] : from);
    const [start, end] = [distanceOf(from), distanceOf(to)];
    const kept = start >= 0 ? [from] : [];
    const crosses = (start >= 0 && end < 0) || (start < 0 && end >= 0);
    return crosses ? [...kept, from.map((value, i) => value + ((to[i] - value) * start) / (start - end))] : kept;
  });
}

/** The view volume as the state has it now (OpenGL 4.6 compatibility profile, sections 13.7 and 13.8). */
export class ViewVolume {
  private readonly planes: Distance[] = [0, 1].flatMap((axis): Distance[] => [
    (p) => p[3] + p[axis],
    (p) => p[3] - p[axis],
  ]);

  constructor(private readonly gl: Context) {
    const { depthClamp, clipDepthZeroToOne, clipDistances } = gl.state.raster;
    if (!depthClamp)
      this.planes.push(
        (p) => p[3] - p[2],
        (p) => p[2] + (clipDepthZeroToOne ? 0 : p[3]),
      );
    for (let index = 0; index < LIMITS.clipDistances; index++)
      if (clipDistances & (1 << index)) this.planes.push((p) => p[4 + index]);
  }

  /** What is left of a point, a line or a polygon, in window coordinates. */
  visiblePart(corners: readonly Place[]): number[][] {
    for (const plane of this.planes) if (!corners.every((corner) => plane(corner) >= 0)) corners = cut(corners, plane);
    return corners.filter((corner) => corner[3] > 0).map((corner) => this.toWindow(corner));
  }

  /** FRONT or BACK for a polygon's visible part, or null if it is culled. */
  faceOf(corners: readonly number[][]): number | null {
    const { cull, frontFace, clipOriginUpper } = this.gl.state.raster;
    const area = corners.reduce((sum, [x, y], at) => sum + y * corners.at(at - 1)![0] - x * corners.at(at - 1)![1], 0);
    const isAnticlockwise = area > 0 !== clipOriginUpper;
    const face = isAnticlockwise === (frontFace === GL.CCW) ? GL.FRONT : GL.BACK;
    return cull === face || cull === GL.FRONT_AND_BACK ? null : face;
  }

  private toWindow([x, y, z, w]: Place): number[] {
    const { view, raster } = this.gl.state;
    const { viewport, near, far } = view;
    const depth = raster.clipDepthZeroToOne ? z / w : (z / w + 1) / 2;
    return [
      viewport.x + ((x / w + 1) * viewport.width) / 2,
      viewport.y + (((raster.clipOriginUpper ? -y : y) / w + 1) * viewport.height) / 2,
      near + clamp(depth, 0, 1) * (far - near),
    ];
  }
}
