/** Textures whose texels are a buffer's bytes. */
import { SHAPES, texelBufferFormat } from '../../formats';
import { LIMITS } from '../../limits';
import { checkSize } from '../arguments';
import { describeBuffer, rebind } from '../buffers/buffer-object';
import { findBuffer } from '../buffers/use';
import type { Context } from '../context';
import { enumName, invalidEnum, invalidValue } from '../errors';
import { boundTexture, namedTexture } from './lookup';
import type { Texture } from './texture';

/** A null range is the whole buffer, whatever its size becomes. */
function showBuffer(
  gl: Context,
  texture: Texture,
  name: number,
  bufferName: number,
  range: { offset: number; size: number } | null,
): void {
  const format = texelBufferFormat(name) ?? invalidEnum(`${enumName(name)} is not a format for buffer textures`);
  const buffer = bufferName === 0 ? null : findBuffer(gl, bufferName);
  if (buffer && range) {
    const { offset, size } = range;
    checkSize(offset, 'the offset');
    checkSize(size, 'the size');
    if (offset % LIMITS.textureBufferAlignment !== 0)
      invalidValue(`the offset ${offset} is not a multiple of ${LIMITS.textureBufferAlignment}`);
    if (size === 0 || offset + size > buffer.size) {
      invalidValue(`${size} bytes at ${offset} are not a range of ${describeBuffer(buffer)}, which has ${buffer.size}`);
    }
  }
  texture.view = {
    buffer: rebind(texture.view?.buffer ?? null, buffer),
    format,
    ...((buffer && range) ?? { offset: 0, size: Infinity }),
  };
  texture.changed(gl);
}

/** Makes the bound buffer texture show a buffer's bytes as texels. */
export function texBuffer(gl: Context, target: number, internalformat: number, buffer: number): void {
  showBuffer(gl, boundTexture(gl, target, [SHAPES.buffer]), internalformat, buffer, null);
}

/** Makes the bound buffer texture show part of a buffer. */
export function texBufferRange(
  gl: Context,
  target: number,
  internalformat: number,
  buffer: number,
  offset: number,
  size: number,
): void {
  showBuffer(gl, boundTexture(gl, target, [SHAPES.buffer]), internalformat, buffer, { offset, size });
}

/** Makes a buffer texture show a buffer's bytes as texels. */
export function textureBuffer(gl: Context, texture: number, internalformat: number, buffer: number): void {
  showBuffer(gl, namedTexture(gl, texture, [SHAPES.buffer]), internalformat, buffer, null);
}

/** Makes a buffer texture show part of a buffer. */
export function textureBufferRange(
  gl: Context,
  texture: number,
  internalformat: number,
  buffer: number,
  offset: number,
  size: number,
): void {
  showBuffer(gl, namedTexture(gl, texture, [SHAPES.buffer]), internalformat, buffer, { offset, size });
}
