/** The compatibility profile's direct draws: with quads and polygons, client memory, and display lists. */
import { bytesOf } from '../../platform/views';
import type { Context } from '../context';
import { checkIndices } from '../draw/direct';
import { isPolygonal, restartIndexOf } from '../draw/prepare';
import { reportWarnings } from '../draw/warnings';
import { invalidOperation } from '../errors';
import { elementBufferForDraw, reportMissingVertices } from '../vertex-arrays/for-draw';
import { Draw, prepare, run } from './geometry';
import type { IndexArray } from './primitives';
import type { LegacyState } from './state';

type Indices = number | ArrayBufferView;

const indexArray = (bytes: Uint8Array, indexBytes: number, count: number): IndexArray =>
  new (indexBytes === 1 ? Uint8Array : indexBytes === 2 ? Uint16Array : Uint32Array)(
    bytes.buffer as ArrayBuffer,
    bytes.byteOffset,
    count,
  );

function clientIndices(view: ArrayBufferView, indexBytes: number, count: number): IndexArray {
  const bytes = bytesOf(view);
  if (count * indexBytes > bytes.length) {
    invalidOperation(`${count} indices need ${count * indexBytes} bytes, but the array of indices has ${bytes.length}`);
  }
  return indexArray(
    bytes.byteOffset % indexBytes === 0 ? bytes : bytes.slice(0, count * indexBytes),
    indexBytes,
    count,
  );
}

/** The indices of an indexed draw, read back from the element buffer if that is where they are. */
export function indicesOf(gl: Context, { indices, first, count, indexBytes }: Draw): IndexArray {
  if (indices !== null) return indices;
  const bytes = new Uint8Array(count * indexBytes);
  if (count > 0) elementBufferForDraw(gl).storage.read(first, bytes);
  return indexArray(bytes, indexBytes, count);
}

/** The core's commands check their arguments, and then hand them to this. */
export class DirectDraws {
  /** Null if the last call drew nothing. */
  private last: Draw | null = null;

  constructor(
    private readonly gl: Context,
    private readonly legacy: LegacyState,
  ) {}

  arrays(mode: number, first: number, count: number, instances: number, baseInstance: number): void {
    this.issue(this.instanced(new Draw(mode, first, count), instances, baseInstance));
  }

  elements(
    mode: number,
    count: number,
    indexBytes: number,
    indices: Indices,
    instances: number,
    baseVertex: number,
    baseInstance: number,
  ): void {
    this.issue(this.instanced(this.indexed(mode, count, indexBytes, indices, baseVertex), instances, baseInstance));
  }

  multiArrays(mode: number, first: ArrayLike<number>, counts: ArrayLike<number>): void {
    this.issueAll(Array.from(counts, (count, i) => new Draw(mode, first[i], count)));
  }

  multiElements(
    mode: number,
    counts: ArrayLike<number>,
    indexBytes: number,
    indices: ArrayLike<Indices>,
    baseVertices: ArrayLike<number> | null,
  ): void {
    this.issueAll(
      Array.from(counts, (count, i) => this.indexed(mode, count, indexBytes, indices[i], baseVertices?.[i] ?? 0)),
    );
  }

  /** After a draw that is known to read the vertices below `vertexEnd`. */
  reportRange(vertexEnd: number): void {
    const { gl, last } = this;
    if (last === null || !gl.debug.listening) return;
    reportMissingVertices(gl, this.legacy.source.inputs.classes, vertexEnd, last.instances, last.baseInstance);
  }

  private indexed(mode: number, count: number, indexBytes: number, indices: Indices, baseVertex: number): Draw {
    const { gl } = this;
    const draw = new Draw(mode, 0, count);
    draw.indexBytes = indexBytes;
    draw.baseVertex = baseVertex;
    draw.restartIndex = restartIndexOf(gl, indexBytes);
    if (typeof indices !== 'number') {
      draw.indices = clientIndices(indices, indexBytes, count);
      return draw;
    }
    checkIndices(elementBufferForDraw(gl), indices, count, indexBytes);
    draw.first = indices;
    if (isPolygonal(mode) || this.legacy.compiler !== null) draw.indices = indicesOf(gl, draw);
    return draw;
  }

  private instanced(draw: Draw, instances: number, baseInstance: number): Draw {
    if (this.legacy.compiler !== null && (instances !== 1 || baseInstance !== 0))
      invalidOperation('a display list cannot hold an instanced draw');
    draw.instances = instances;
    draw.baseInstance = baseInstance;
    return draw;
  }

  private issue(draw: Draw): void {
    const { gl } = this;
    const { compiler, source } = this.legacy;
    this.last = null;
    if (compiler !== null) return compiler.draw(draw);
    prepare(gl, draw);
    if (draw.count === 0 || draw.instances === 0) return;
    const { clientArrays, inputs } = source;
    const vertexEnd = draw.indexBytes === 0 ? draw.first + draw.count : 0;
    const warning = clientArrays.areInUse ? clientArrays.upload(draw, inputs, () => indicesOf(gl, draw)) : null;
    run(gl, draw);
    reportWarnings(gl);
    if (warning !== null) clientArrays.report(warning);
    this.last = draw;
    if (vertexEnd > 0 || draw.instances > 1 || draw.baseInstance > 0) this.reportRange(vertexEnd);
  }

  private issueAll(draws: readonly Draw[]): void {
    for (const [drawId, draw] of draws.entries()) {
      draw.drawId = drawId;
      this.issue(draw);
    }
  }
}
