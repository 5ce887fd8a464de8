/** What `gl.inspect()` gives: plain data, with enums by name. */
import * as GL from '../../constants.generated';
import type { VertexFormat } from '../../formats';
import type { BufferObject } from '../buffers/buffer-object';
import type { Context } from '../context';
import { enumName } from '../errors';
import type { VertexArray } from '../vertex-arrays/vertex-array';
import { buffersWithHolders } from './holders';

export interface BufferSnapshot {
  name: number;
  label: string;
  /** The name is gone, and the holders keep the storage alive. */
  deleted: boolean;
  size: number;
  /** Such as `'STATIC_DRAW'`; null for immutable storage. */
  usage: string | null;
  /** Such as `['MAP_WRITE_BIT']`; null for mutable storage. */
  flags: string[] | null;
  mapping: { offset: number; length: number; access: string[] } | null;
  /** The bindings, vertex arrays and textures that refer to it, such as `'binding 0 of vertex array 1'`. */
  holders: string[];
  /** Bytes copied in from the program's arrays. Writes to a persistent mapping are not copies. */
  bytesSent: number;
  /** Calls on this buffer that had to wait for pending work. */
  waits: number;
}

export interface AttributeSnapshot {
  index: number;
  enabled: boolean;
  size: number | 'BGRA';
  /** Such as `'FLOAT'`. */
  type: string;
  normalized: boolean;
  integer: boolean;
  binding: number;
  /** The buffer's name, or null. */
  buffer: number | null;
  /** Of the first vertex, within the buffer. */
  offset: number;
  /** From the start of one vertex to the start of the next. */
  stride: number;
  divisor: number;
}

export interface VertexArraySnapshot {
  /** 0 is the default one, which is listed where it can be drawn from and has been set up. */
  name: number;
  label: string;
  bound: boolean;
  elementBuffer: number | null;
  /** Those that are enabled or have a buffer. */
  attributes: AttributeSnapshot[];
}

export interface Totals {
  buffers: number;
  bufferBytes: number;
  mappedBuffers: number;
  /** To the buffers that exist now. */
  bytesSent: number;
  /** Calls so far that had to wait for pending work. Read-backs count; `finish` and fences do not. */
  waits: number;
  vertexArrays: number;
  textures: number;
  fences: number;
}

export interface Snapshot {
  /** Those of the whole share group. */
  buffers: BufferSnapshot[];
  vertexArrays: VertexArraySnapshot[];
  totals: Totals;
}

const BITS = {
  MAP_READ_BIT: GL.MAP_READ_BIT,
  MAP_WRITE_BIT: GL.MAP_WRITE_BIT,
  MAP_PERSISTENT_BIT: GL.MAP_PERSISTENT_BIT,
  MAP_COHERENT_BIT: GL.MAP_COHERENT_BIT,
  MAP_INVALIDATE_RANGE_BIT: GL.MAP_INVALIDATE_RANGE_BIT,
  MAP_INVALIDATE_BUFFER_BIT: GL.MAP_INVALIDATE_BUFFER_BIT,
  MAP_FLUSH_EXPLICIT_BIT: GL.MAP_FLUSH_EXPLICIT_BIT,
  MAP_UNSYNCHRONIZED_BIT: GL.MAP_UNSYNCHRONIZED_BIT,
  DYNAMIC_STORAGE_BIT: GL.DYNAMIC_STORAGE_BIT,
  CLIENT_STORAGE_BIT: GL.CLIENT_STORAGE_BIT,
};

const namesOfBits = (bits: number): string[] =>
  Object.entries(BITS).flatMap(([name, bit]) => (bits & bit ? [name] : []));

function snapshotOfBuffer(buffer: BufferObject, holders: string[]): BufferSnapshot {
  const { name, label, deleted, size, immutable, mapping, bytesSent, waits } = buffer;
  return {
    name,
    label,
    deleted,
    size,
    usage: immutable ? null : enumName(buffer.usage),
    flags: immutable ? namesOfBits(buffer.storageFlags) : null,
    mapping: mapping && { offset: mapping.offset, length: mapping.length, access: namesOfBits(mapping.access) },
    holders,
    bytesSent,
    waits,
  };
}

export function snapshotOfLayout(
  format: VertexFormat,
): Pick<AttributeSnapshot, 'size' | 'type' | 'normalized' | 'integer'> {
  const { size, type, normalized, numberClass } = format;
  return { size: size === GL.BGRA ? 'BGRA' : size, type: enumName(type), normalized, integer: numberClass !== 'float' };
}

function snapshotOfVertexArray(gl: Context, array: VertexArray): VertexArraySnapshot {
  const attributes = array.attributes.flatMap(
    ({ enabled, format, relativeOffset, binding }, index): AttributeSnapshot[] => {
      const { buffer, offset, stride, divisor } = array.bindings[binding];
      if (!enabled && !buffer) return [];
      const source = { binding, buffer: buffer?.name ?? null, offset: offset + relativeOffset, stride, divisor };
      return [{ index, enabled, ...snapshotOfLayout(format), ...source }];
    },
  );
  const { name, label, elementBuffer } = array;
  return {
    name,
    label,
    bound: array === gl.vertexArrays.bound,
    elementBuffer: elementBuffer?.name ?? null,
    attributes,
  };
}

const sum = (buffers: BufferSnapshot[], of: (buffer: BufferSnapshot) => number): number =>
  buffers.reduce((total, buffer) => total + of(buffer), 0);

/** It changes nothing and waits for nothing. A destroyed context holds nothing. */
export function takeSnapshot(gl: Context): Snapshot {
  const held = <Item>(items: Iterable<Item>): Item[] => (gl.destroyed ? [] : [...items]);
  const { names, fallback, fallbackIsUsable } = gl.vertexArrays;
  const buffers = held(buffersWithHolders(gl)).map(([buffer, holders]) => snapshotOfBuffer(buffer, holders));
  const vertexArrays = held([fallback, ...names.values()])
    .map((array) => snapshotOfVertexArray(gl, array))
    .filter(
      ({ name, attributes, elementBuffer }) =>
        name !== 0 || (fallbackIsUsable && (attributes.length > 0 || elementBuffer !== null)),
    );
  const totals = {
    buffers: buffers.length,
    bufferBytes: sum(buffers, ({ size }) => size),
    mappedBuffers: sum(buffers, ({ mapping }) => Number(mapping !== null)),
    bytesSent: sum(buffers, ({ bytesSent }) => bytesSent),
    waits: gl.device.waits,
    vertexArrays: held(names.values()).length,
    textures: held(gl.shared.textures.values()).length,
    fences: held(gl.shared.syncs.values()).length,
  };
  return { buffers, vertexArrays, totals };
}
