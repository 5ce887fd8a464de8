/** The one way in which every legacy draw reaches the core path. */
import * as GL from '../../constants.generated';
import type { Device } from '../../device/device';
import { type DeviceBuffer, OutOfMemory } from '../../device/resources';
import type { VertexAttribute } from '../../device/state';
import { vertexFormat } from '../../formats';
import { LIMITS } from '../../limits';
import type { Context } from '../context';
import { isPolygonal, newCall, prepareDraw, submit } from '../draw/prepare';
import { drawnMode, type IndexArray, type Style, styleOf } from './primitives';
import { SLOTS } from './slots';

export const STREAMED = { hint: GL.STREAM_DRAW };
export const KEPT = { hint: GL.STATIC_DRAW };

/** Vertices that take the place of the bound vertex array's. */
export interface Geometry {
  /** By slot; null takes the current value. */
  readonly attributes: readonly (VertexAttribute | null)[];
  /** Each attribute is four words, which a shader may read as floats or as integers. */
  readonly untyped: boolean;
}

/** Vertices that hold four words for each of these slots. */
export function untypedGeometry(buffer: DeviceBuffer, slots: readonly number[]): Geometry {
  const format = vertexFormat(GL.FLOAT, 4, false, false)!;
  const attributes = Array.from({ length: SLOTS }, (_, slot) =>
    slots.includes(slot)
      ? { buffer, format, offset: 16 * slots.indexOf(slot), stride: 16 * slots.length, divisor: 0 }
      : null,
  );
  return { attributes, untyped: true };
}

/** Refuses what no buffer could hold, before any array is made for it. */
export function checkFits(bytes: number, what: string): void {
  if (bytes > LIMITS.bufferBytes) throw new OutOfMemory(`${what} would take ${bytes} bytes, more than a buffer holds`);
}

/** A copy of `words` that is twice as long. */
export function doubled(words: Int32Array, what: string): Int32Array<ArrayBuffer> {
  checkFits(2 * words.byteLength, what);
  const longer = new Int32Array(2 * words.length);
  longer.set(words);
  return longer;
}

/** A buffer for indices that are in no element buffer. */
export class IndexStore {
  readonly buffer: DeviceBuffer;
  /** What the contents were made for, if they are kept from draw to draw. */
  style: Style | null = null;

  constructor(
    device: Device,
    readonly keeps: boolean,
  ) {
    this.buffer = device.createBuffer();
  }
}

/** A draw whose arguments have been checked. */
export class Draw {
  /** Null is the bound vertex array. */
  geometry: Geometry | null = null;
  /** 0 for an array draw. */
  indexBytes = 0;
  /** Just the draw's own indices, if they are not to be read from the element buffer. */
  indices: IndexArray | null = null;
  /** Null is the context's own, which keeps nothing. */
  store: IndexStore | null = null;
  restartIndex = -1;
  instances = 1;
  baseVertex = 0;
  baseInstance = 0;
  drawId = 0;

  constructor(
    readonly mode: number,
    /** The first vertex, or the offset in the element buffer. */
    public first: number,
    public count: number,
  ) {}
}

function storeOf(gl: Context, draw: Draw): IndexStore | null {
  return draw.indices !== null || isPolygonal(draw.mode) ? (draw.store ?? gl.legacy!.source.indexStream) : null;
}

/** What the features that load on demand do to draws. */
export interface Steering {
  /** Chooses the effect for a draw. One that is not direct has a range that only the device knows. */
  prepare(gl: Context, mode: number, isDirect: boolean): void;
  /** Does the draw in its own way, or says that it need not. */
  takeOver(gl: Context, draw: Draw): boolean;
}

/** Validates the state for the draw. */
export function prepare(gl: Context, draw: Draw): void {
  gl.legacy!.shared.steering?.prepare(gl, draw.mode, true);
  validate(gl, draw);
}

/** After `prepare`. */
export function run(gl: Context, draw: Draw): void {
  if (!gl.legacy!.shared.steering?.takeOver(gl, draw)) emit(gl, draw);
}

/** Like `prepare`, with no steering. */
export function validate(gl: Context, draw: Draw): void {
  gl.legacy!.source.use(draw.geometry, storeOf(gl, draw)?.buffer ?? null);
  prepareDraw(gl, drawnMode(draw.mode, styleOf(gl)));
}

function fill(gl: Context, store: IndexStore, { mode, first, count, indices, restartIndex }: Draw, style: Style): void {
  if (store.style !== null && (store.style === style || !isPolygonal(mode))) return;
  if (isPolygonal(mode)) checkFits(16 * count, 'the indices of the quads or polygon');
  const data = isPolygonal(mode)
    ? gl.legacy!.source.assembler.assemble(mode, style, first, count, indices, restartIndex)
    : indices!;
  store.buffer.allocate(data.byteLength, store.keeps ? KEPT : STREAMED, data);
  if (store.keeps) store.style = style;
}

/** Like `run`, with no steering. */
export function emit(gl: Context, draw: Draw): void {
  const store = storeOf(gl, draw);
  const style = styleOf(gl);
  const assembled = isPolygonal(draw.mode);
  if (store !== null) fill(gl, store, draw, style);
  const call = newCall(gl, drawnMode(draw.mode, style), assembled ? 4 : draw.indexBytes);
  call.restartIndex = assembled ? -1 : draw.restartIndex;
  call.first = store === null ? draw.first : 0;
  call.count = assembled ? store!.buffer.size / 4 : draw.count;
  call.instances = draw.instances;
  call.baseVertex = draw.baseVertex;
  call.baseInstance = draw.baseInstance;
  call.drawId = draw.drawId;
  submit(gl, call);
}
