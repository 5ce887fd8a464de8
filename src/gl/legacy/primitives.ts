/** Quads and polygons, as the triangles or lines that devices draw. */
import * as GL from '../../constants.generated';
import type { Context } from '../context';
import { isPolygonal } from '../draw/prepare';

export type IndexArray = Uint8Array | Uint16Array | Uint32Array;

/** Where each triangle has the polygon's provoking vertex, or that only the outline is drawn. */
export type Style = 'last' | 'first' | 'outline';

/** The vertices in each primitive of a mode whose primitives share none; 0 for the other modes. */
export function cornersOf(mode: number): number {
  if (mode === GL.TRIANGLES) return 3;
  if (mode === GL.QUADS) return 4;
  return mode === GL.POINTS || mode === GL.LINES ? mode + 1 : 0;
}

/** Lines cannot be culled, so an outline that may be is drawn as triangles, with their inner edges. */
export function styleOf({ state, feedback }: Context): Style {
  const outlined = state.frontMode === GL.LINE && state.backMode === GL.LINE;
  if (outlined && !state.on.cullFace && !feedback.bound.active) return 'outline';
  return state.provokingVertex === GL.FIRST_VERTEX_CONVENTION ? 'first' : 'last';
}

export function drawnMode(mode: number, style: Style): number {
  if (!isPolygonal(mode)) return mode;
  return style === 'outline' ? GL.LINES : GL.TRIANGLES;
}

/** Writes the indices of quads and polygons. */
export class Assembler {
  private out = new Uint32Array(256);
  private length = 0;
  private style: Style = 'last';

  /** With null `indices`, the vertices count up from `first`. The result lasts until the next call. */
  assemble(
    mode: number,
    style: Style,
    first: number,
    count: number,
    indices: IndexArray | null,
    restart: number,
  ): Uint32Array {
    // An outlined strip needs the most: eight indices for each two vertices.
    const most = count * (style === 'outline' ? 4 : mode === GL.QUADS ? 1.5 : 3);
    if (this.out.length < most) this.out = new Uint32Array(Math.ceil(most));
    this.length = 0;
    this.style = style;
    const vertexAt = indices === null ? (at: number): number => first + at : (at: number): number => indices[at];
    for (let start = 0; start < count;) {
      const found = indices === null || restart < 0 ? -1 : indices.indexOf(restart, start);
      const end = found < 0 ? count : found;
      this.run(mode, vertexAt, start, end);
      start = end + 1;
    }
    return this.out.subarray(0, this.length);
  }

  private run(mode: number, vertexAt: (at: number) => number, start: number, end: number): void {
    if (mode === GL.QUADS) {
      for (let at = start; at + 4 <= end; at += 4)
        this.quad(vertexAt(at), vertexAt(at + 1), vertexAt(at + 2), vertexAt(at + 3));
    } else if (mode === GL.QUAD_STRIP) {
      for (let at = start; at + 4 <= end; at += 2)
        this.quad(vertexAt(at + 2), vertexAt(at), vertexAt(at + 1), vertexAt(at + 3));
    } else if (this.style !== 'outline') {
      for (let at = start + 1; at + 1 < end; at++) this.triangle(vertexAt(at), vertexAt(at + 1), vertexAt(start));
    } else if (end - start >= 3) {
      for (let at = start; at < end; at++) this.line(vertexAt(at), vertexAt(at + 1 < end ? at + 1 : start));
    }
  }

  /** The corners go round, and end with the provoking one. */
  private quad(a: number, b: number, c: number, d: number): void {
    if (this.style === 'outline') {
      this.line(a, b);
      this.line(b, c);
      this.line(c, d);
      this.line(d, a);
    } else {
      this.triangle(a, b, d);
      this.triangle(b, c, d);
    }
  }

  private triangle(a: number, b: number, provoking: number): void {
    const { out, style } = this;
    if (style === 'first') out[this.length++] = provoking;
    this.line(a, b);
    if (style === 'last') out[this.length++] = provoking;
  }

  private line(a: number, b: number): void {
    this.out[this.length++] = a;
    this.out[this.length++] = b;
  }
}
