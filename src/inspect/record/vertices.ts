/** A draw's vertex array, its first vertices, and their bytes. */
import type { VertexFormat } from '../../formats';
import { describeBuffer } from '../../gl/buffers/buffer-object';
import type { Context } from '../../gl/context';
import type { DeviceBuffer, VertexAttribute } from '../../gl/snapshot/for-tools';
import { snapshotOfLayout } from '../../gl/snapshot/snapshot';
import { decodeChannel } from '../../gl/vertex-arrays/packed';
import { describeVertexArray } from '../../gl/vertex-arrays/vertex-array';
import { type Draw, type DrawSetup, readBytes } from '../run/observed';
import type { DrawnAttribute, DrawnBuffer, DrawRecord, Value } from '../data/report';
import { valueOf } from '../data/words';

const VERTICES_SHOWN = 8;
const MOST_BYTES_SHOWN = 256;

function decode(element: Uint8Array, format: VertexFormat): Value[] | null {
  if (element.length < format.bytes) return null;
  return format.colour.flatMap((channel) => (channel ? [valueOf(decodeChannel(element, channel))] : []));
}

function valueAt(
  { buffer, format, offset, stride, divisor }: VertexAttribute,
  vertex: number,
  instance: number,
): Value[] | null {
  const at = offset + (divisor === 0 ? vertex : instance) * stride;
  return buffer && at >= 0 ? decode(readBytes(buffer, at, at + format.bytes), format) : null;
}

function firstVertices({ indices, call, isIndirect }: Draw<DrawSetup>): number[] {
  // Of a draw with no vertices, these are the ones that it would start with.
  const length = isIndirect ? 0 : Math.min(call.count || 3, VERTICES_SHOWN);
  if (!indices) return Array.from({ length }, (_, i) => call.first + i);
  const shown = [...indices.subarray(0, VERTICES_SHOWN)].filter((index) => index !== call.restartIndex);
  return shown.map((index) => index + call.baseVertex);
}

function excerpt(description: string, storage: DeviceBuffer, from: number, length: number): DrawnBuffer {
  const start = from >= 0 && from < storage.size ? from : 0;
  const bytes = [...readBytes(storage, start, start + Math.min(length, MOST_BYTES_SHOWN))];
  return { description, size: storage.size, start, bytes, values: {} };
}

type Vertices = Pick<DrawRecord, 'vertexArray' | 'attributes' | 'buffers' | 'elementBuffer' | 'vertices'>;

export function describeVertices(gl: Context, draw: Draw<DrawSetup>): Vertices {
  const { state, call } = draw;
  const array = gl.vertexArrays.bound;
  const vertices = firstVertices(draw);
  const inputs = state.vertexInput.attributes;
  const storages = [...new Set(inputs.flatMap((attribute) => attribute?.buffer ?? []))];

  const buffers = storages.map((storage) => {
    const readers = inputs.filter((attribute) => attribute?.buffer === storage) as VertexAttribute[];
    const starts = readers.map(({ offset, stride, divisor }) => {
      const first = divisor === 0 ? draw.firstVertex : call.baseInstance;
      return offset + (draw.isIndirect ? 0 : first) * stride;
    });
    const buffer = draw.bufferOf(inputs.indexOf(readers[0]));
    const widest = Math.max(...readers.map(({ stride, format }) => Math.max(stride, format.bytes)));
    const shown = excerpt(
      buffer ? describeBuffer(buffer) : 'a copy of client vertices',
      storage,
      Math.min(...starts),
      VERTICES_SHOWN * widest,
    );
    for (const reader of readers) {
      const first = reader.stride === 0 ? 0 : Math.max(0, Math.ceil((shown.start - reader.offset) / reader.stride));
      const values = Array.from({ length: VERTICES_SHOWN }, (_, at) => [
        first + at,
        valueAt(reader, first + at, first + at),
      ]);
      shown.values[inputs.indexOf(reader)] = Object.fromEntries(values);
    }
    return shown;
  });

  const attributes = inputs.flatMap((attribute, index): DrawnAttribute[] => {
    const input = draw.inputAt(index);
    if (!attribute && !input) return [];
    const words = state.constantAttributes.slice(4 * index, 4 * index + 4);
    const isFloat = draw.executable?.code.attributes[index] === 'float';
    const constant = Array.from(isFloat ? new Float32Array(words.buffer) : words, valueOf);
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
        readEnd: draw.reads.find((read) => read.attribute === index)?.to ?? null,
        source: attribute?.buffer ? storages.indexOf(attribute.buffer) : -1,
        values: vertices.map((vertex) => (attribute ? valueAt(attribute, vertex, call.baseInstance) : constant)),
      },
    ];
  });

  const indices = call.indexBytes === 0 ? null : state.vertexInput.indices;
  const indexSource =
    indices === array.elementBuffer?.storage ? describeBuffer(array.elementBuffer) : 'a copy of client indices';
  const from = draw.isIndirect ? 0 : call.first;
  return {
    vertexArray: describeVertexArray(array),
    attributes,
    buffers,
    elementBuffer: indices && excerpt(indexSource, indices, from, 3 * VERTICES_SHOWN * call.indexBytes),
    vertices,
  };
}
