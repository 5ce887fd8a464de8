import * as GL from '../../constants.generated';
import type { DeviceBuffer } from '../../device/resources';
import type { Context } from '../context';
import { Detour } from '../detour';
import { Dirty } from '../dirty';
import { invalidOperation } from '../errors';
import { doubled, Draw, type Geometry, prepare, run, STREAMED, untypedGeometry } from './geometry';
import { cornersOf } from './primitives';
import { COLOUR, EDGE_FLAG, NORMAL, POSITION, SLOTS } from './slots';
import type { LegacyState } from './state';

/** Merged primitives are sent on at this size, so that they are copied from the cache and drawn meanwhile. */
const BATCH_WORDS = 2 ** 16;

/**
 * The current attribute values, and the vertices of `begin` and `end`. A vertex holds the attributes that the program
 * reads. Points, lines, triangles and quads are held back, and merged with the next ones, until another command comes.
 */
export class Immediate {
  /** Four for each slot, seen both ways. */
  readonly words = new Int32Array(4 * SLOTS);
  private readonly floats = new Float32Array(this.words.buffer);
  private readonly buffer: DeviceBuffer;

  private inPrimitive = false;
  private mode: number = GL.POINTS;
  /** The vertices in each primitive, if primitives may be merged and split; else 0. */
  private corners = 0;
  private geometry: Geometry | null = null;
  private slots: readonly number[] = [];
  private vertices = new Int32Array(BATCH_WORDS);
  private count = 0;

  constructor(
    private readonly gl: Context,
    private readonly legacy: LegacyState,
  ) {
    this.buffer = gl.device.createBuffer();
    for (let slot = 0; slot < SLOTS; slot++) this.floats[4 * slot + 3] = 1;
    this.floats.fill(1, 4 * COLOUR, 4 * COLOUR + 4);
    this.floats[4 * NORMAL + 2] = 1;
    this.floats[4 * EDGE_FLAG] = 1;
  }

  currentValue(slot: number): number[] {
    const { floats } = this;
    return [floats[4 * slot], floats[4 * slot + 1], floats[4 * slot + 2], floats[4 * slot + 3]];
  }

  attribute(slot: number, x: number, y: number, z: number, w: number): void {
    const { floats } = this;
    const at = 4 * slot;
    floats[at] = x;
    floats[at + 1] = y;
    floats[at + 2] = z;
    floats[at + 3] = w;
    this.afterAttribute(slot);
  }

  attributeWords(slot: number, from: Int32Array, at: number): void {
    for (let i = 0; i < 4; i++) this.words[4 * slot + i] = from[at + i];
    this.afterAttribute(slot);
  }

  /** Comes before each command that has nothing to do with vertices. */
  interrupt(): void {
    if (this.inPrimitive) invalidOperation('this call is not allowed between begin and end');
    this.flush();
  }

  begin(mode: number): void {
    if (this.inPrimitive || mode !== this.mode || this.count === 0) this.startBatch(mode);
    this.inPrimitive = true;
    this.gl.detours |= Detour.IN_PRIMITIVE;
  }

  end(): void {
    if (!this.inPrimitive) invalidOperation('there has been no begin');
    const { gl, corners } = this;
    this.inPrimitive = false;
    gl.detours = (gl.detours & ~Detour.IN_PRIMITIVE) | Detour.HOLDING_VERTICES;
    if (corners !== 0) this.count -= this.count % corners;
    if (corners === 0 || gl.observer !== null) this.flush();
  }

  /** Draws what can be drawn: within a strip, fan, loop or polygon, nothing. */
  flush(): void {
    const { gl, corners, count, vertices } = this;
    gl.detours &= ~Detour.HOLDING_VERTICES;
    const kept = this.inPrimitive ? (corners === 0 ? count : count % corners) : 0;
    if (kept === count) return;
    const draw = new Draw(this.mode, 0, count - kept);
    const data = vertices.subarray(0, draw.count * 4 * this.slots.length);
    draw.geometry = this.geometry;
    this.count = 0;
    prepare(gl, draw);
    this.buffer.allocate(data.byteLength, STREAMED, data);
    run(gl, draw);
    vertices.copyWithin(0, data.length, count * 4 * this.slots.length);
    this.count = kept;
  }

  release(): void {
    this.buffer.destroy();
  }

  private startBatch(mode: number): void {
    this.interrupt();
    // Any geometry will do to find the program, and with it the layout.
    const draw = new Draw(mode, 0, 0);
    draw.geometry = this.geometry ??= untypedGeometry(this.buffer, []);
    prepare(this.gl, draw);
    const { inputs } = this.legacy.source;
    const hasEdges = this.gl.state.frontMode !== GL.FILL || this.gl.state.backMode !== GL.FILL;
    this.slots = hasEdges ? [...inputs.slots, EDGE_FLAG] : inputs.slots;
    this.geometry = inputs.immediate[Number(hasEdges)] ??= untypedGeometry(this.buffer, this.slots);
    this.corners = inputs.isNumbered ? 0 : cornersOf(mode);
    this.mode = mode;
  }

  private afterAttribute(slot: number): void {
    this.gl.dirty |= Dirty.VERTEX_INPUT;
    if (slot === POSITION && this.inPrimitive) this.addVertex();
  }

  private addVertex(): void {
    const { slots, words } = this;
    const size = 4 * slots.length;
    if ((this.count + 1) * size > this.vertices.length) this.makeRoom();
    const { vertices } = this;
    for (let i = 0, to = this.count++ * size; i < slots.length; i++, to += 4) {
      const from = 4 * slots[i];
      vertices[to] = words[from];
      vertices[to + 1] = words[from + 1];
      vertices[to + 2] = words[from + 2];
      vertices[to + 3] = words[from + 3];
    }
  }

  private makeRoom(): void {
    if (this.corners === 0) this.vertices = doubled(this.vertices, 'the vertices since begin');
    else this.flush();
  }
}
