import * as GL from '../../constants.generated';
import { type BufferUsage, OutOfMemory } from '../../device/resources';
import { LIMITS } from '../../limits';
import { byteLengthOf } from '../../platform/views';
import { EnumGroup } from '../api';
import { checkSize, checkUint, checkView } from '../arguments';
import type { Context } from '../context';
import { invalidOperation, invalidValue } from '../errors';
import { type BufferObject, describeBuffer } from './buffer-object';
import { dropMapping } from './mapping';
import { boundBuffer, BUFFER_USES, checkNotCaptured, checkNotDoubleBound, findBuffer } from './use';
import { noteWaits } from './waits';

export const BUFFER_USAGES = new EnumGroup('buffer usage', [
  GL.STATIC_DRAW,
  GL.STATIC_READ,
  GL.STATIC_COPY,
  GL.DYNAMIC_DRAW,
  GL.DYNAMIC_READ,
  GL.DYNAMIC_COPY,
  GL.STREAM_DRAW,
  GL.STREAM_READ,
  GL.STREAM_COPY,
]);

const MUTABLE_FLAGS = GL.MAP_READ_BIT | GL.MAP_WRITE_BIT | GL.DYNAMIC_STORAGE_BIT;
const STORAGE_FLAGS = MUTABLE_FLAGS | GL.MAP_PERSISTENT_BIT | GL.MAP_COHERENT_BIT | GL.CLIENT_STORAGE_BIT;

function sizeOf(dataOrSize: ArrayBufferView | number): number {
  if (typeof dataOrSize === 'number') {
    checkSize(dataOrSize, 'the size');
    return dataOrSize;
  }
  checkView(dataOrSize, 'the data, unless it is a size in bytes,');
  return byteLengthOf(dataOrSize);
}

function allocate(gl: Context, buffer: BufferObject, dataOrSize: ArrayBufferView | number, usage: BufferUsage): void {
  const size = sizeOf(dataOrSize);
  if (buffer.immutable) invalidOperation(`${describeBuffer(buffer)} has immutable storage: make a new buffer instead`);
  if (gl.api.es) {
    checkNotDoubleBound(gl, buffer);
    checkNotCaptured(gl, buffer);
  }
  if (size > LIMITS.bufferBytes) {
    throw new OutOfMemory(`a buffer holds at most ${LIMITS.bufferBytes} bytes, and ${size} were asked for`);
  }
  const data = typeof dataOrSize === 'number' || size === 0 ? null : dataOrSize;
  const { waits } = gl.device;
  buffer.storage.allocate(size, usage, data);
  dropMapping(gl, buffer);
  if (size !== buffer.size) gl.touchShared(BUFFER_USES);
  buffer.size = size;
  buffer.immutable = 'flags' in usage;
  buffer.usage = 'hint' in usage ? usage.hint : GL.DYNAMIC_DRAW;
  buffer.storageFlags = 'flags' in usage ? usage.flags : MUTABLE_FLAGS;
  if (data) buffer.bytesSent += size;
  noteWaits(gl, buffer, waits, 'Writing');
}

function allocateMutable(gl: Context, buffer: BufferObject, dataOrSize: ArrayBufferView | number, hint: number): void {
  gl.api.check(BUFFER_USAGES, hint);
  allocate(gl, buffer, dataOrSize, { hint });
}

function allocateImmutable(
  gl: Context,
  buffer: BufferObject,
  dataOrSize: ArrayBufferView | number,
  flags: number,
): void {
  if (sizeOf(dataOrSize) === 0) invalidValue('immutable storage must have more than 0 bytes');
  checkUint(flags, 'the flags');
  if (flags & ~STORAGE_FLAGS) invalidValue(`0x${((flags & ~STORAGE_FLAGS) >>> 0).toString(16)} is not a storage flag`);
  if (flags & GL.MAP_PERSISTENT_BIT && !(flags & (GL.MAP_READ_BIT | GL.MAP_WRITE_BIT))) {
    invalidValue('MAP_PERSISTENT_BIT needs MAP_READ_BIT or MAP_WRITE_BIT');
  }
  if (flags & GL.MAP_COHERENT_BIT && !(flags & GL.MAP_PERSISTENT_BIT)) {
    invalidValue('MAP_COHERENT_BIT needs MAP_PERSISTENT_BIT');
  }
  allocate(gl, buffer, dataOrSize, { flags });
}

/** Gives the bound buffer new storage: a copy of a view, or that many zero bytes. Earlier draws keep the old bytes. */
export function bufferData(gl: Context, target: number, dataOrSize: ArrayBufferView | number, usage: number): void {
  allocateMutable(gl, boundBuffer(gl, target), dataOrSize, usage);
}

/** Gives a buffer new storage: a copy of a view, or that many zero bytes. Earlier draws keep the old bytes. */
export function namedBufferData(
  gl: Context,
  buffer: number,
  dataOrSize: ArrayBufferView | number,
  usage: number,
): void {
  allocateMutable(gl, findBuffer(gl, buffer), dataOrSize, usage);
}

/** Gives the bound buffer storage whose size and flags are fixed for good. */
export function bufferStorage(gl: Context, target: number, dataOrSize: ArrayBufferView | number, flags: number): void {
  allocateImmutable(gl, boundBuffer(gl, target), dataOrSize, flags);
}

/** Gives a buffer storage whose size and flags are fixed for good. */
export function namedBufferStorage(
  gl: Context,
  buffer: number,
  dataOrSize: ArrayBufferView | number,
  flags: number,
): void {
  allocateImmutable(gl, findBuffer(gl, buffer), dataOrSize, flags);
}
