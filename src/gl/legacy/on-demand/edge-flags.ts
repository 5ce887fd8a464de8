import * as GL from '../../../constants.generated';
import { checkValues, type GLboolean } from '../../arguments';
import type { Context } from '../../context';
import { toBoolean } from '../../state/values';
import { vertexInputForDraw } from '../../vertex-arrays/for-draw';
import { checkedFormat } from '../../vertex-arrays/formats';
import { setPointer } from '../../vertex-arrays/pointers';
import type { Draw } from '../geometry';
import { EDGE_FLAG } from '../slots';
import { legacyOf } from '../state';
import { setAttribute } from '../vertices';

/** Says whether the edges that start at the next vertices show when polygons are drawn as lines or points. */
export function edgeFlag(gl: Context, flag: GLboolean): void {
  setAttribute(gl, EDGE_FLAG, Number(toBoolean(flag, 'the flag')), 0, 0, 1);
}

/** Sets the current edge flag from an array. */
export function edgeFlagv(gl: Context, flag: ArrayLike<GLboolean>): void {
  checkValues(flag, 1);
  edgeFlag(gl, flag[0]);
}

/** Sets the array of edge flags, a byte each. */
export function edgeFlagPointer(gl: Context, stride: number, pointer: number | ArrayBufferView): void {
  setPointer(gl, EDGE_FLAG, checkedFormat(gl, 1, GL.UNSIGNED_BYTE, false, false), stride, pointer ?? 0);
}

/** The flag of each of a draw's vertices. Strips and fans have none, so every edge of theirs shows. */
export function edgeFlagsOf(gl: Context, { mode, geometry, baseVertex }: Draw, vertices: Uint32Array): boolean[] {
  const { source, immediate } = legacyOf(gl);
  const heedsFlags = mode === GL.TRIANGLES || mode === GL.QUADS || mode === GL.POLYGON;
  const attribute = (geometry?.attributes ?? source.clientArrays.attributesOf(vertexInputForDraw(gl)))[EDGE_FLAG];
  if (!heedsFlags || !attribute?.buffer) {
    const flag = !heedsFlags || immediate.currentValue(EDGE_FLAG)[0] !== 0;
    return Array.from(vertices, () => flag);
  }
  const { buffer, format, offset, stride } = attribute;
  const starts = Array.from(vertices, (vertex) => offset + (vertex + baseVertex) * stride);
  // A flag is a byte or a float.
  const size = Math.min(format.bytes, 4);
  const inside = starts.filter((start) => start >= 0 && start + size <= buffer.size);
  if (inside.length === 0) return starts.map(() => false);
  const first = inside.reduce((least, start) => Math.min(least, start));
  const bytes = new Uint8Array(inside.reduce((most, start) => Math.max(most, start)) + size - first);
  buffer.read(first, bytes);
  return starts.map((start) => start >= first && bytes.subarray(start - first, start - first + size).some(Boolean));
}
