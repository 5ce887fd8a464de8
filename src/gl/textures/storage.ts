/** Textures whose storage is given without pixels: immutable, multisampled, or a buffer's. */
import { texelBufferFormat } from '../../formats';
import { LIMITS } from '../../limits';
import { checkRange, checkSize, INT32_MAX } from '../arguments';
import { describeBuffer, rebind } from '../buffers/buffer-object';
import { findBuffer } from '../buffers/use';
import type { Context } from '../context';
import { enumName, invalidEnum, invalidOperation, invalidValue } from '../errors';
import { esFormat } from '../images/es-formats';
import { Image, type Size } from '../images/image';
import { isSized } from '../images/internal-formats';
import { renderableFormat, samplesFor } from '../images/renderable';
import { checkFormatSuits, checkImageSize, checkMutable, findDesktopFormat, newImage } from './define';
import { boundTexture, DEEP, FLAT, namedTexture } from './lookup';
import type { Texture } from './texture';

function checkCanFreeze(texture: Texture, name: number): void {
  if (!isSized(name)) invalidEnum(`immutable storage needs a sized format, not ${enumName(name)}`);
  if (texture.name === 0) invalidOperation(`no texture is bound to ${enumName(texture.kind.target)}`);
  checkMutable(texture);
}

function freeze(gl: Context, texture: Texture, levels: number, name: number, size: Size): void {
  const format = gl.api.es ? esFormat(gl.api, name) : findDesktopFormat(gl, name, invalidEnum);
  if (!format) invalidEnum(`${enumName(name)} is not an internal format here`);
  checkRange(levels, 1, INT32_MAX, 'the number of levels');
  checkImageSize(gl, texture, 0, size, 1);
  checkCanFreeze(texture, name);
  checkFormatSuits(texture, format);
  const most = texture.levelsFor(size);
  if (levels > most) invalidOperation(`an image of ${size.width}×${size.height} has ${most} levels, not ${levels}`);
  texture.defineImmutable(gl, levels, new Image(format, size.width, size.height, size.depth));
  if (!gl.api.es) return;
  for (let level = 0; level < levels; level++) {
    for (let face = 0; face < texture.kind.faces; face++) texture.image(level, face)!.clearDepthToFar(gl.device);
  }
}

/** Gives the bound 2D texture or cube map all its levels, for good. */
export function texStorage2D(
  gl: Context,
  target: number,
  levels: number,
  internalformat: number,
  width: number,
  height: number,
): void {
  freeze(gl, boundTexture(gl, target, FLAT), levels, internalformat, { width, height, depth: 1 });
}

/** Gives the bound 3D or array texture all its levels, for good. */
export function texStorage3D(
  gl: Context,
  target: number,
  levels: number,
  internalformat: number,
  width: number,
  height: number,
  depth: number,
): void {
  freeze(gl, boundTexture(gl, target, DEEP), levels, internalformat, { width, height, depth });
}

/** Gives a 2D texture or cube map all its levels, for good. */
export function textureStorage2D(
  gl: Context,
  texture: number,
  levels: number,
  internalformat: number,
  width: number,
  height: number,
): void {
  freeze(gl, namedTexture(gl, texture, FLAT), levels, internalformat, { width, height, depth: 1 });
}

/** Gives a 3D or array texture all its levels, for good. */
export function textureStorage3D(
  gl: Context,
  texture: number,
  levels: number,
  internalformat: number,
  width: number,
  height: number,
  depth: number,
): void {
  freeze(gl, namedTexture(gl, texture, DEEP), levels, internalformat, { width, height, depth });
}

function multisampledImage(gl: Context, texture: Texture, samples: number, name: number, size: Size): Image {
  checkRange(samples, 1, INT32_MAX, 'the sample count');
  const format = renderableFormat(gl, name);
  checkImageSize(gl, texture, 0, size);
  checkMutable(texture);
  return newImage(gl, texture, format, size, samplesFor(gl, format, samples));
}

function freezeMultisampled(
  gl: Context,
  texture: Texture,
  samples: number,
  name: number,
  size: Size,
  fixed: boolean | number,
): void {
  checkImageSize(gl, texture, 0, size, 1);
  checkCanFreeze(texture, renderableFormat(gl, name).name);
  texture.define(gl, 0, 0, multisampledImage(gl, texture, samples, name, size));
  texture.fixedSampleLocations = Boolean(fixed);
  texture.immutableLevels = 1;
}

/** Defines the bound multisample texture, with 4 samples a pixel. */
export function texImage2DMultisample(
  gl: Context,
  target: number,
  samples: number,
  internalformat: number,
  width: number,
  height: number,
  fixedsamplelocations: boolean | number,
): void {
  const texture = boundTexture(gl, target, ['2d-multisample']);
  texture.define(gl, 0, 0, multisampledImage(gl, texture, samples, internalformat, { width, height, depth: 1 }));
  texture.fixedSampleLocations = Boolean(fixedsamplelocations);
}

/** Defines the bound multisample texture for good, with 4 samples a pixel. */
export function texStorage2DMultisample(
  gl: Context,
  target: number,
  samples: number,
  internalformat: number,
  width: number,
  height: number,
  fixedsamplelocations: boolean | number,
): void {
  const texture = boundTexture(gl, target, ['2d-multisample']);
  freezeMultisampled(gl, texture, samples, internalformat, { width, height, depth: 1 }, fixedsamplelocations);
}

/** Defines a multisample texture for good, with 4 samples a pixel. */
export function textureStorage2DMultisample(
  gl: Context,
  texture: number,
  samples: number,
  internalformat: number,
  width: number,
  height: number,
  fixedsamplelocations: boolean | number,
): void {
  const object = namedTexture(gl, texture, ['2d-multisample']);
  freezeMultisampled(gl, object, samples, internalformat, { width, height, depth: 1 }, fixedsamplelocations);
}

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
  showBuffer(gl, boundTexture(gl, target, ['buffer']), internalformat, buffer, null);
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
  showBuffer(gl, boundTexture(gl, target, ['buffer']), internalformat, buffer, { offset, size });
}

/** Makes a buffer texture show a buffer's bytes as texels. */
export function textureBuffer(gl: Context, texture: number, internalformat: number, buffer: number): void {
  showBuffer(gl, namedTexture(gl, texture, ['buffer']), internalformat, buffer, null);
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
  showBuffer(gl, namedTexture(gl, texture, ['buffer']), internalformat, buffer, { offset, size });
}
