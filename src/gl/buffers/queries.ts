import * as GL from '../../constants.generated';
import { EnumGroup } from '../api';
import type { Context } from '../context';
import { enumName, invalidEnum } from '../errors';
import type { BufferObject } from './buffer-object';
import { boundBuffer, findBuffer } from './use';

function accessEnumOf({ mapping }: BufferObject): number {
  const bits = (mapping?.access ?? 0) & (GL.MAP_READ_BIT | GL.MAP_WRITE_BIT);
  if (bits === GL.MAP_READ_BIT) return GL.READ_ONLY;
  return bits === GL.MAP_WRITE_BIT ? GL.WRITE_ONLY : GL.READ_WRITE;
}

const GETTERS: Record<number, (buffer: BufferObject) => number | boolean> = {
  [GL.BUFFER_SIZE]: (buffer) => buffer.size,
  [GL.BUFFER_USAGE]: (buffer) => buffer.usage,
  [GL.BUFFER_IMMUTABLE_STORAGE]: (buffer) => buffer.immutable,
  [GL.BUFFER_STORAGE_FLAGS]: (buffer) => buffer.storageFlags,
  [GL.BUFFER_MAPPED]: (buffer) => buffer.mapping !== null,
  [GL.BUFFER_ACCESS]: accessEnumOf,
  [GL.BUFFER_ACCESS_FLAGS]: (buffer) => buffer.mapping?.access ?? 0,
  [GL.BUFFER_MAP_OFFSET]: (buffer) => buffer.mapping?.offset ?? 0,
  [GL.BUFFER_MAP_LENGTH]: (buffer) => buffer.mapping?.length ?? 0,
};

export const BUFFER_PARAMETERS = new EnumGroup('buffer parameter', Object.keys(GETTERS).map(Number));

function parameterOf(gl: Context, buffer: BufferObject, pname: number): number | boolean {
  gl.api.check(BUFFER_PARAMETERS, pname);
  return GETTERS[pname](buffer);
}

/** The size, usage, flags or mapping state of the bound buffer. */
export function getBufferParameter(gl: Context, target: number, pname: number): number | boolean {
  return parameterOf(gl, boundBuffer(gl, target), pname);
}

/** The size, usage, flags or mapping state of a buffer. */
export function getNamedBufferParameter(gl: Context, buffer: number, pname: number): number | boolean {
  return parameterOf(gl, findBuffer(gl, buffer), pname);
}

function checkPointerName(pname: number): void {
  if (pname !== GL.BUFFER_MAP_POINTER) invalidEnum(`${enumName(pname)} is not BUFFER_MAP_POINTER`);
}

/** The view that the bound buffer is mapped as, or null. */
export function getBufferPointer(gl: Context, target: number, pname: number): ArrayBufferView | null {
  checkPointerName(pname);
  return boundBuffer(gl, target).mapping?.view ?? null;
}

/** The view that a buffer is mapped as, or null. */
export function getNamedBufferPointer(gl: Context, buffer: number, pname: number): ArrayBufferView | null {
  checkPointerName(pname);
  return findBuffer(gl, buffer).mapping?.view ?? null;
}
