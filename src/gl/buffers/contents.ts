/** Writing, reading, copying, clearing and invalidating the bytes of a buffer. */
import * as GL from '../../constants.generated';
import { type Format, naturalTransferFormat, texelBufferFormat, transferFormat } from '../../formats';
import { byteLengthOf } from '../../platform/views';
import { checkView } from '../arguments';
import type { Context } from '../context';
import { enumName, invalidEnum, invalidOperation, invalidValue } from '../errors';
import { type BufferObject, describeBuffer } from './buffer-object';
import {
  boundBuffer,
  checkNotCaptured,
  checkRangeUsable,
  checkUsable,
  checkWithin,
  findBuffer,
  whyNotABuffer,
} from './use';
import { noteWaits } from './waits';

function write(gl: Context, buffer: BufferObject, offset: number, data: ArrayBufferView): void {
  checkView(data, 'the data');
  const size = byteLengthOf(data);
  checkWithin(buffer, offset, size, 'the data');
  checkRangeUsable(gl, buffer, offset, size);
  if (buffer.immutable && !(buffer.storageFlags & GL.DYNAMIC_STORAGE_BIT)) {
    invalidOperation(`${describeBuffer(buffer)} has immutable storage without DYNAMIC_STORAGE_BIT`);
  }
  if (size === 0) return;
  const { waits } = gl.device;
  buffer.storage.write(offset, data, size);
  buffer.bytesSent += size;
  noteWaits(gl, buffer, waits, 'Writing');
}

/** Writes into the bound buffer. Earlier draws keep the old bytes, and are not waited for. */
export function bufferSubData(gl: Context, target: number, offset: number, data: ArrayBufferView): void {
  write(gl, boundBuffer(gl, target), offset, data);
}

/** Writes into a buffer. Earlier draws keep the old bytes, and are not waited for. */
export function namedBufferSubData(gl: Context, buffer: number, offset: number, data: ArrayBufferView): void {
  write(gl, findBuffer(gl, buffer), offset, data);
}

function read(gl: Context, buffer: BufferObject, offset: number, out: ArrayBufferView): void {
  checkView(out, 'the output');
  const size = byteLengthOf(out);
  checkWithin(buffer, offset, size, 'the output');
  checkUsable(gl, buffer);
  if (gl.api.es) checkNotCaptured(gl, buffer);
  if (size === 0) return;
  const { waits } = gl.device;
  buffer.storage.read(offset, out);
  noteWaits(gl, buffer, waits, 'Reading');
}

/** Fills `out` from the bound buffer, once any pending work that writes to it has ended. */
export function getBufferSubData(gl: Context, target: number, offset: number, out: ArrayBufferView): void {
  read(gl, boundBuffer(gl, target), offset, out);
}

/** Fills `out` from a buffer, once any pending work that writes to it has ended. */
export function getNamedBufferSubData(gl: Context, buffer: number, offset: number, out: ArrayBufferView): void {
  read(gl, findBuffer(gl, buffer), offset, out);
}

function copy(
  gl: Context,
  from: BufferObject,
  to: BufferObject,
  readOffset: number,
  writeOffset: number,
  size: number,
): void {
  checkUsable(gl, from);
  checkUsable(gl, to);
  checkWithin(from, readOffset, size, 'the source');
  checkWithin(to, writeOffset, size, 'the destination');
  if (from === to && Math.abs(readOffset - writeOffset) < size) {
    invalidValue(`the ${size} bytes at ${readOffset} and at ${writeOffset} of ${describeBuffer(to)} overlap`);
  }
  if (from.holdsIndices !== to.holdsIndices) {
    invalidOperation(
      `WebGL cannot copy between ${describeBuffer(from)} and ${describeBuffer(to)}: only one holds indices`,
    );
  }
  if (size === 0) return;
  const { waits } = gl.device;
  to.storage.copyFrom(from.storage, readOffset, writeOffset, size);
  noteWaits(gl, to, waits, 'Writing');
}

/** Copies bytes between two bound buffers, or between separate ranges of one. */
export function copyBufferSubData(
  gl: Context,
  readTarget: number,
  writeTarget: number,
  readOffset: number,
  writeOffset: number,
  size: number,
): void {
  copy(gl, boundBuffer(gl, readTarget), boundBuffer(gl, writeTarget), readOffset, writeOffset, size);
}

/** Copies bytes between two buffers, or between separate ranges of one. */
export function copyNamedBufferSubData(
  gl: Context,
  readBuffer: number,
  writeBuffer: number,
  readOffset: number,
  writeOffset: number,
  size: number,
): void {
  copy(gl, findBuffer(gl, readBuffer), findBuffer(gl, writeBuffer), readOffset, writeOffset, size);
}

const isInteger = (format?: Format): boolean => format !== undefined && format.numberClass !== 'float';

function clear(
  gl: Context,
  buffer: BufferObject,
  internalformat: number,
  offset: number,
  size: number,
  format: number,
  type: number,
  data: ArrayBufferView | null,
): void {
  checkWithin(buffer, offset, size);
  checkRangeUsable(gl, buffer, offset, size);
  const to =
    texelBufferFormat(internalformat) ?? invalidEnum(`${enumName(internalformat)} is not a buffer texture format`);
  if (isInteger(transferFormat(format, GL.UNSIGNED_BYTE)) !== isInteger(to)) {
    invalidOperation(`${enumName(format)} and ${enumName(internalformat)} must both be integer formats, or neither`);
  }
  const from = type === GL.HALF_FLOAT_OES ? undefined : transferFormat(format, type);
  if (!from || from.depth || from.stencil) {
    invalidValue(`${enumName(format)} with ${enumName(type)} is not a colour format and type`);
  }
  if (offset % to.bytes !== 0 || size % to.bytes !== 0) {
    invalidValue(
      `the offset ${offset} and size ${size} must be multiples of ${to.bytes} for ${enumName(internalformat)}`,
    );
  }
  if (data !== null) {
    checkView(data, 'the value, unless it is null,');
    if (byteLengthOf(data) < from.bytes)
      invalidValue(`the value needs ${from.bytes} bytes, and has ${byteLengthOf(data)}`);
  }
  if (size === 0) return;
  const { waits } = gl.device;
  buffer.storage.clear(offset, size, naturalTransferFormat(to), from, data);
  noteWaits(gl, buffer, waits, 'Writing');
}

/** Fills the bound buffer with one value, converted to `internalformat`; null is zeros. */
export function clearBufferData(
  gl: Context,
  target: number,
  internalformat: number,
  format: number,
  type: number,
  data: ArrayBufferView | null,
): void {
  const buffer = boundBuffer(gl, target, invalidValue);
  clear(gl, buffer, internalformat, 0, buffer.size, format, type, data);
}

/** Fills a buffer with one value, converted to `internalformat`; null is zeros. */
export function clearNamedBufferData(
  gl: Context,
  buffer: number,
  internalformat: number,
  format: number,
  type: number,
  data: ArrayBufferView | null,
): void {
  const object = findBuffer(gl, buffer);
  clear(gl, object, internalformat, 0, object.size, format, type, data);
}

/** Fills part of the bound buffer with one value, converted to `internalformat`; null is zeros. */
export function clearBufferSubData(
  gl: Context,
  target: number,
  internalformat: number,
  offset: number,
  size: number,
  format: number,
  type: number,
  data: ArrayBufferView | null,
): void {
  clear(gl, boundBuffer(gl, target, invalidValue), internalformat, offset, size, format, type, data);
}

/** Fills part of a buffer with one value, converted to `internalformat`; null is zeros. */
export function clearNamedBufferSubData(
  gl: Context,
  buffer: number,
  internalformat: number,
  offset: number,
  size: number,
  format: number,
  type: number,
  data: ArrayBufferView | null,
): void {
  clear(gl, findBuffer(gl, buffer), internalformat, offset, size, format, type, data);
}

const bufferToInvalidate = (gl: Context, name: number): BufferObject =>
  gl.shared.buffers.get(name) ?? invalidValue(whyNotABuffer(gl, name));

/** Gives up the contents of part of a buffer. */
export function invalidateBufferSubData(gl: Context, buffer: number, offset: number, length: number): void {
  const object = bufferToInvalidate(gl, buffer);
  checkWithin(object, offset, length);
  checkRangeUsable(gl, object, offset, length);
  if (length === 0) return;
  const { waits } = gl.device;
  object.storage.invalidate(offset, length);
  noteWaits(gl, object, waits, 'Writing');
}

/** Gives up a buffer's contents, which orphans its storage: earlier draws keep the old bytes. */
export function invalidateBufferData(gl: Context, buffer: number): void {
  invalidateBufferSubData(gl, buffer, 0, bufferToInvalidate(gl, buffer).size);
}
