import * as GL from '../../constants.generated';
import { checkSize, checkUint } from '../arguments';
import type { Context } from '../context';
import { enumName, invalidEnum, invalidOperation, invalidValue } from '../errors';
import { type BufferObject, describeBuffer, type Mapping } from './buffer-object';
import { boundBuffer, BUFFER_USES, checkWithin, findBuffer } from './use';
import { elementBytesOf, persistentView, type ViewClass } from './views';
import { noteWaits } from './waits';

const READ_WRITE_BITS = GL.MAP_READ_BIT | GL.MAP_WRITE_BIT;
const INVALIDATE_BITS = GL.MAP_INVALIDATE_RANGE_BIT | GL.MAP_INVALIDATE_BUFFER_BIT;
/** Access bits that the storage must have as flags. */
const STORAGE_BITS = ['MAP_READ_BIT', 'MAP_WRITE_BIT', 'MAP_PERSISTENT_BIT', 'MAP_COHERENT_BIT'];
const STORAGE_BIT_VALUES = [GL.MAP_READ_BIT, GL.MAP_WRITE_BIT, GL.MAP_PERSISTENT_BIT, GL.MAP_COHERENT_BIT];
const STORAGE_MASK = READ_WRITE_BITS | GL.MAP_PERSISTENT_BIT | GL.MAP_COHERENT_BIT;
const ACCESS_MASK = STORAGE_MASK | INVALIDATE_BITS | GL.MAP_FLUSH_EXPLICIT_BIT | GL.MAP_UNSYNCHRONIZED_BIT;

function checkAccess(buffer: BufferObject, access: number): void {
  checkUint(access, 'the access');
  if (access & ~ACCESS_MASK) invalidValue(`0x${((access & ~ACCESS_MASK) >>> 0).toString(16)} is not an access bit`);
  if (!(access & READ_WRITE_BITS)) invalidOperation('the access needs MAP_READ_BIT or MAP_WRITE_BIT');
  if (access & GL.MAP_READ_BIT && access & (INVALIDATE_BITS | GL.MAP_UNSYNCHRONIZED_BIT)) {
    invalidOperation('MAP_READ_BIT cannot go with an invalidate bit or MAP_UNSYNCHRONIZED_BIT');
  }
  if (access & GL.MAP_FLUSH_EXPLICIT_BIT && !(access & GL.MAP_WRITE_BIT)) {
    invalidOperation('MAP_FLUSH_EXPLICIT_BIT needs MAP_WRITE_BIT');
  }
  const lacking = access & STORAGE_MASK & ~buffer.storageFlags;
  if (lacking) {
    const names = STORAGE_BITS.filter((_, i) => lacking & STORAGE_BIT_VALUES[i]).join(' and ');
    invalidOperation(`the storage of ${describeBuffer(buffer)} lacks ${names}, which bufferStorage can give`);
  }
}

function mapRange(
  gl: Context,
  buffer: BufferObject,
  offset: number,
  length: number,
  access: number,
  View: ViewClass,
): ArrayBufferView {
  checkSize(offset, 'the offset');
  checkSize(length, 'the length');
  if (length === 0) invalidOperation(`a mapping cannot have 0 bytes; ${describeBuffer(buffer)} has ${buffer.size}`);
  checkAccess(buffer, access);
  checkWithin(buffer, offset, length, 'the mapping');
  if (buffer.mapping) invalidOperation(`${describeBuffer(buffer)} is already mapped`);
  const elementBytes = elementBytesOf(View);
  if (offset % elementBytes !== 0 || length % elementBytes !== 0) {
    invalidValue(`the offset ${offset} and length ${length} must be multiples of ${elementBytes} for a ${View.name}`);
  }

  const { storage } = buffer;
  const { waits } = gl.device;
  const synchronize = !(access & GL.MAP_UNSYNCHRONIZED_BIT);
  const arrays = gl.buffers.mapArrays;
  const copy = access & GL.MAP_PERSISTENT_BIT ? null : { bytes: arrays.take(length), arrays };
  const orphans = access & GL.MAP_INVALIDATE_BUFFER_BIT || (access & INVALIDATE_BITS && length === buffer.size);
  if (orphans) storage.invalidate(0, buffer.size);
  let view: ArrayBufferView;
  if (copy) {
    if (!(access & INVALIDATE_BITS)) storage[synchronize ? 'read' : 'readUnsynchronized'](offset, copy.bytes);
    view = new View(copy.bytes.buffer);
    gl.touchShared(BUFFER_USES);
  } else {
    const memory = storage.mapPersistent(synchronize);
    if (!buffer.viewToken) memory.keepWhileAlive((buffer.viewToken = {}));
    view = persistentView(View, memory, offset, length, buffer.viewToken);
  }
  buffer.mapping = { offset, length, access, view, copy };
  noteWaits(gl, buffer, waits, 'Mapping');
  return view;
}

function mapWhole(gl: Context, buffer: BufferObject, access: number, View: ViewClass): ArrayBufferView {
  if (access !== GL.READ_ONLY && access !== GL.WRITE_ONLY && access !== GL.READ_WRITE) {
    invalidEnum(`${enumName(access)} is not READ_ONLY, WRITE_ONLY or READ_WRITE; access bits are for mapBufferRange`);
  }
  const bits = (access === GL.WRITE_ONLY ? 0 : GL.MAP_READ_BIT) | (access === GL.READ_ONLY ? 0 : GL.MAP_WRITE_BIT);
  return mapRange(gl, buffer, 0, buffer.size, bits, View);
}

const BYTES = Uint8Array as unknown as ViewClass<never>;

/** Maps the whole bound buffer. The view, a Uint8Array unless `View` is given, is emptied at unmap. */
export function mapBuffer<View extends ArrayBufferView = Uint8Array>(
  gl: Context,
  target: number,
  access: number,
  View: ViewClass<View> = BYTES,
): View {
  return mapWhole(gl, boundBuffer(gl, target), access, View) as View;
}

/** Maps a whole buffer. The view, a Uint8Array unless `View` is given, is emptied at unmap. */
export function mapNamedBuffer<View extends ArrayBufferView = Uint8Array>(
  gl: Context,
  buffer: number,
  access: number,
  View: ViewClass<View> = BYTES,
): View {
  return mapWhole(gl, findBuffer(gl, buffer), access, View) as View;
}

/** Maps part of the bound buffer as a `View`. A persistent mapping is the storage itself; any other is a copy. */
export function mapBufferRange<View extends ArrayBufferView = Uint8Array>(
  gl: Context,
  target: number,
  offset: number,
  length: number,
  access: number,
  View: ViewClass<View> = BYTES,
): View {
  return mapRange(gl, boundBuffer(gl, target), offset, length, access, View) as View;
}

/** Maps part of a buffer as a `View`. A persistent mapping is the storage itself; any other is a copy. */
export function mapNamedBufferRange<View extends ArrayBufferView = Uint8Array>(
  gl: Context,
  buffer: number,
  offset: number,
  length: number,
  access: number,
  View: ViewClass<View> = BYTES,
): View {
  return mapRange(gl, findBuffer(gl, buffer), offset, length, access, View) as View;
}

const mappingOf = (buffer: BufferObject): Mapping =>
  buffer.mapping ?? invalidOperation(`${describeBuffer(buffer)} is not mapped`);

/** `offset` is within the mapping. The array is empty if the user has transferred it away. */
function copyBack(buffer: BufferObject, mapping: Mapping, offset: number, length: number): void {
  const bytes = mapping.copy?.bytes;
  if (!bytes?.length || length === 0) return;
  const part = length === bytes.length ? bytes : bytes.subarray(offset, offset + length);
  if (mapping.access & GL.MAP_UNSYNCHRONIZED_BIT) buffer.storage.writeUnsynchronized(mapping.offset + offset, part);
  else buffer.storage.write(mapping.offset + offset, part);
  buffer.bytesSent += length;
}

function flushRange(gl: Context, buffer: BufferObject, offset: number, length: number): void {
  checkSize(offset, 'the offset');
  checkSize(length, 'the length');
  const mapping = mappingOf(buffer);
  if (!(mapping.access & GL.MAP_FLUSH_EXPLICIT_BIT)) {
    invalidOperation(`${describeBuffer(buffer)} was mapped without MAP_FLUSH_EXPLICIT_BIT`);
  }
  if (offset + length > mapping.length) {
    invalidValue(
      `${length} bytes from ${offset} run past the mapping's ${mapping.length}; the offset is within the mapping`,
    );
  }
  const { waits } = gl.device;
  copyBack(buffer, mapping, offset, length);
  noteWaits(gl, buffer, waits, 'Writing');
}

/** Makes writes to part of the bound buffer's mapping count. The offset is relative to the mapping. */
export function flushMappedBufferRange(gl: Context, target: number, offset: number, length: number): void {
  flushRange(gl, boundBuffer(gl, target), offset, length);
}

/** Makes writes to part of a buffer's mapping count. The offset is relative to the mapping. */
export function flushMappedNamedBufferRange(gl: Context, buffer: number, offset: number, length: number): void {
  flushRange(gl, findBuffer(gl, buffer), offset, length);
}

/** Ends any mapping, and copies nothing back. */
export function dropMapping(gl: Context, buffer: BufferObject): void {
  const copy = buffer.mapping?.copy;
  buffer.mapping = null;
  if (!copy) return;
  copy.arrays.giveBack(copy.bytes);
  gl.touchShared(BUFFER_USES);
}

/** Ends any mapping as `unmapBuffer` does, and says whether the contents survived. */
export function endMapping(gl: Context, buffer: BufferObject): boolean {
  const { mapping } = buffer;
  if (!mapping) return true;
  const intact = gl.lostReason === null && mapping.copy?.bytes.length !== 0;
  const writesAll = (mapping.access & (GL.MAP_WRITE_BIT | GL.MAP_FLUSH_EXPLICIT_BIT)) === GL.MAP_WRITE_BIT;
  if (intact && writesAll) copyBack(buffer, mapping, 0, mapping.length);
  dropMapping(gl, buffer);
  return intact;
}

function unmap(gl: Context, buffer: BufferObject): boolean {
  mappingOf(buffer);
  const { waits } = gl.device;
  const intact = endMapping(gl, buffer);
  noteWaits(gl, buffer, waits, 'Writing');
  return intact;
}

/** Ends the bound buffer's mapping. False means that the contents were lost, and must be sent again. */
export function unmapBuffer(gl: Context, target: number): boolean {
  return unmap(gl, boundBuffer(gl, target));
}

/** Ends a buffer's mapping. False means that the contents were lost, and must be sent again. */
export function unmapNamedBuffer(gl: Context, buffer: number): boolean {
  return unmap(gl, findBuffer(gl, buffer));
}
