/** Turns a draw into the record that the page shows. */
import type { VertexFormat } from '../formats';
import { describeBuffer } from '../gl/buffers/buffer-object';
import type { Context } from '../gl/context';
import { modeName } from '../gl/errors';
import { snapshotOfLayout } from '../gl/snapshot/snapshot';
import { decodeChannel } from '../gl/vertex-arrays/packed';
import { describeVertexArray } from '../gl/vertex-arrays/vertex-array';
import { counted } from './journal';
import { type Draw, readBytes, type VertexAttribute } from './observed';
import type { DrawnAttribute, DrawnBuffer, DrawRecord } from './report';

const VERTICES_SHOWN = 8;
const BYTES_SHOWN = 192;

function decode(element: Uint8Array, format: VertexFormat): number[] | null {
  if (element.length < format.bytes) return null;
  return format.colour.flatMap((channel) => (channel ? [decodeChannel(element, channel)] : []));
}

function valueAt(
  { buffer, format, offset, stride, divisor }: VertexAttribute,
  vertex: number,
  instance: number,
): number[] | null {
  const at = offset + (divisor === 0 ? vertex : instance) * stride;
  return buffer && at >= 0 ? decode(readBytes(buffer, at, at + format.bytes), format) : null;
}

function firstVertices({ indices, call, isIndirect }: Draw): number[] {
  if (!indices)
    return Array.from({ length: isIndirect ? 0 : Math.min(call.count, VERTICES_SHOWN) }, (_, i) => call.first + i);
  const shown = [...indices.subarray(0, VERTICES_SHOWN)].filter((index) => index !== call.restartIndex);
  return shown.map((index) => index + call.baseVertex);
}

function summaryOf({ call, isIndirect }: Draw): string {
  if (isIndirect) return `${modeName(call.mode)}, with counts from a buffer`;
  const count =
    call.indexBytes === 0 ? counted(call.count, 'vertex', 'vertices') : counted(call.count, 'index', 'indices');
  return `${modeName(call.mode)}, ${count}${call.instances > 1 ? `, ${counted(call.instances, 'instance')}` : ''}`;
}

function excerpt(description: string, storage: NonNullable<VertexAttribute['buffer']>, from: number): DrawnBuffer {
  const start = from >= 0 && from < storage.size ? from : 0;
  return { description, size: storage.size, start, bytes: [...readBytes(storage, start, start + BYTES_SHOWN)] };
}

export function describeDraw(gl: Context, draw: Draw, program: number, picture: number): DrawRecord {
  const { state, call, origin } = draw;
  const array = gl.vertexArrays.bound;
  const vertices = firstVertices(draw);
  const inputs = state.vertexInput.attributes;
  const storages = [...new Set(inputs.flatMap((attribute) => attribute?.buffer ?? []))];

  const buffers = storages.map((storage) => {
    const starts = inputs.map((attribute) => {
      if (attribute?.buffer !== storage) return Infinity;
      const first = attribute.divisor === 0 ? draw.firstVertex : call.baseInstance;
      return attribute.offset + (draw.isIndirect ? 0 : first) * attribute.stride;
    });
    const buffer = draw.bufferOf(starts.findIndex((_, index) => inputs[index]?.buffer === storage));
    return excerpt(buffer ? describeBuffer(buffer) : 'a copy of client vertices', storage, Math.min(...starts));
  });

  const attributes = inputs.flatMap((attribute, index): DrawnAttribute[] => {
    const input = draw.inputAt(index);
    if (!attribute && !input) return [];
    const words = state.constantAttributes.slice(4 * index, 4 * index + 4);
    const constant = [
      ...(gl.draws.executable!.code.attributes[index] === 'float' ? new Float32Array(words.buffer) : words),
    ];
    const { format, offset = 0, stride = 0, divisor = 0 } = attribute ?? { format: array.attributes[index].format };
    return [
      {
        index,
        input,
        enabled: attribute !== null,
        ...snapshotOfLayout(format),
        bytes: format.bytes,
        offset,
        stride,
        divisor,
        source: attribute?.buffer ? storages.indexOf(attribute.buffer) : -1,
        values: vertices.map((vertex) => (attribute ? valueAt(attribute, vertex, call.baseInstance) : constant)),
      },
    ];
  });

  const indices = call.indexBytes === 0 ? null : state.vertexInput.indices;
  const indexSource =
    indices === array.elementBuffer?.storage ? describeBuffer(array.elementBuffer) : 'a copy of client indices';
  return {
    number: draw.number,
    call: origin.name,
    place: origin.site.place,
    summary: summaryOf(draw),
    groups: gl.debug.groups.slice(1).map(({ message }) => message),
    vertexArray: describeVertexArray(array),
    attributes,
    buffers,
    elementBuffer: indices && excerpt(indexSource, indices, draw.isIndirect ? 0 : call.first),
    vertices,
    program,
    picture,
  };
}
