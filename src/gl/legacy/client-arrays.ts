/** Attributes in client memory, which each draw copies into buffers. */
import type { DeviceBuffer } from '../../device/resources';
import type { VertexAttribute, VertexInput } from '../../device/state';
import { bufferOf, bytesOf } from '../../platform/views';
import type { Context } from '../context';
import { MessageId, reportUndefined } from '../debug/messages';
import { bytesNeeded } from '../vertex-arrays/for-draw';
import type { VertexArray } from '../vertex-arrays/vertex-array';
import { checkFits, type Draw, STREAMED } from './geometry';
import type { Inputs } from './inputs';
import type { IndexArray } from './primitives';
import { describeSlot, EDGE_FLAG } from './slots';

/** Attributes that are interleaved in one piece of memory, and so are copied together. */
export interface Group {
  /** The view that starts first, or a buffer. */
  readonly memory: ArrayBufferView | DeviceBuffer;
  /** Where the first attribute starts in a buffer. */
  readonly start: number;
  readonly stride: number;
  readonly divisor: number;
  /** Offsets count from the group's start. */
  readonly members: { readonly slot: number; readonly attribute: VertexAttribute }[];
}

/** The enabled attributes of a vertex array that have memory. */
export function groupsOf(array: VertexArray): Group[] {
  const placed = array.summary.input.attributes.flatMap((attribute, slot) => {
    const { client } = array.bindings[array.attributes[slot].binding];
    const memory = client ?? attribute?.buffer;
    if (!attribute || !memory) return [];
    const bytes = client && bytesOf(client);
    const start = bytes?.byteOffset ?? attribute.offset;
    return [
      { slot, attribute, memory, whole: client ? bufferOf(client) : memory, start, end: bytes && start + bytes.length },
    ];
  });
  const groups: Group[] = [];
  for (let rest = placed.sort((a, b) => a.start - b.start); rest.length > 0;) {
    const [first] = rest;
    const { stride, divisor } = first.attribute;
    const joins = ({ whole, end, start, attribute }: typeof first): boolean =>
      whole === first.whole &&
      end === first.end &&
      start <= first.start + stride &&
      attribute.stride === stride &&
      attribute.divisor === divisor;
    const inView = ArrayBuffer.isView(first.memory);
    const members = rest.filter(joins).map(({ slot, attribute, start }) => ({
      slot,
      attribute: { ...attribute, offset: start - first.start + (inView ? attribute.offset : 0) },
    }));
    groups.push({ memory: first.memory, start: inView ? 0 : first.start, stride, divisor, members });
    rest = rest.filter((each) => !joins(each));
  }
  return groups;
}

/** The least vertex that a draw reads, and one past the greatest. */
export function vertexRange(
  { first, count, baseVertex, restartIndex }: Draw,
  indices: IndexArray | null,
): [number, number] {
  if (indices === null) return [first, first + count];
  let [least, greatest] = [Infinity, -1];
  for (let at = 0; at < count; at++) {
    const index = indices[at];
    if (index === restartIndex) continue;
    if (index < least) least = index;
    if (index > greatest) greatest = index;
  }
  return greatest < 0 ? [0, 0] : [Math.max(0, least + baseVertex), Math.max(0, greatest + baseVertex + 1)];
}

/** One past the last byte of a group that a draw reads. */
export function bytesRead({ members }: Group, vertexEnd: number, { instances, baseInstance }: Draw): number {
  return Math.max(0, ...members.map(({ attribute }) => bytesNeeded(attribute, vertexEnd, instances, baseInstance)));
}

/** Makes the draw read its vertices from `skipped` places earlier. */
export function shiftVertices(draw: Draw, skipped: number): void {
  if (draw.indexBytes === 0) draw.first -= skipped;
  else draw.baseVertex -= skipped;
}

/** To look at an index costs about as much as to copy this many bytes. */
const BYTES_PER_SCANNED_INDEX = 24;

export class ClientArrays {
  private readonly streams: DeviceBuffer[] = [];
  /** What `attributes` and `groups` were made from. */
  private source: VertexInput | null = null;
  private attributes: VertexInput['attributes'] = [];
  private groups: Group[] = [];

  constructor(private readonly gl: Context) {}

  /** The bound vertex array's attributes, with a streaming buffer for each client array. */
  attributesOf(bound: VertexInput): VertexInput['attributes'] {
    if (bound === this.source) return this.attributes;
    const array = this.gl.vertexArrays.bound;
    this.groups =
      array.summary.withoutBuffer === 0 ? [] : groupsOf(array).filter(({ memory }) => ArrayBuffer.isView(memory));
    const attributes = this.groups.length === 0 ? null : [...bound.attributes];
    for (const [index, { members }] of this.groups.entries()) {
      const buffer = (this.streams[index] ??= this.gl.device.createBuffer());
      for (const { slot, attribute } of members) attributes![slot] = { ...attribute, buffer };
    }
    this.source = bound;
    return (this.attributes = attributes ?? bound.attributes);
  }

  /** After validation. */
  get areInUse(): boolean {
    return this.groups.length > 0;
  }

  /** Copies what the draw reads, and may shift its vertices. Gives a warning to report after the draw, or null. */
  upload(draw: Draw, inputs: Inputs, readIndices: () => IndexArray): string | null {
    const isRead = (slot: number): boolean => inputs.classes[slot] !== null || slot === EDGE_FLAG;
    const used = this.groups.filter(({ members }) => members.some(({ slot }) => isRead(slot)));
    const arrays = used.map(({ memory }) => bytesOf(memory as ArrayBufferView));
    const total = arrays.reduce((sum, { length }) => sum + length, 0);
    const copiesAll = draw.indexBytes !== 0 && total <= BYTES_PER_SCANNED_INDEX * draw.count;
    const [least, end] = copiesAll ? [0, 2 ** 32] : vertexRange(draw, draw.indexBytes === 0 ? null : readIndices());
    const skipped = this.canShift(inputs) && least < 2 ** 31 ? least : 0;
    let warning: string | null = null;
    for (const [index, group] of used.entries()) {
      const needed = bytesRead(group, end, draw);
      const part = arrays[index].subarray(group.divisor === 0 ? skipped * group.stride : 0, needed);
      checkFits(part.length, 'a client array');
      this.streams[this.groups.indexOf(group)].allocate(part.length, STREAMED, part);
      if (copiesAll || needed <= arrays[index].length) continue;
      warning ??= `${describeSlot(group.members[0].slot)} needs ${needed} bytes of client memory, and has ${arrays[index].length}`;
    }
    shiftVertices(draw, skipped);
    return warning;
  }

  report(warning: string): void {
    reportUndefined(this.gl, MessageId.MISSING_VERTICES, `${warning}: the missing vertices read as zeros`);
  }

  release(): void {
    for (const stream of this.streams) stream.destroy();
  }

  /** Only if no shader counts vertices and no buffer object supplies any. */
  private canShift({ isNumbered }: Inputs): boolean {
    const { attributes } = this.gl.draws.state.vertexInput;
    const isStreamed = (each: VertexAttribute | null): boolean => !each?.buffer || this.streams.includes(each.buffer);
    return !isNumbered && attributes.every(isStreamed) && isStreamed(this.attributes[EDGE_FLAG]);
  }
}
