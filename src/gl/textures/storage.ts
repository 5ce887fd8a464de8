/** Textures whose storage is given without pixels: immutable or multisampled. */
import { SHAPES, type TextureShape } from '../../formats';
import { LIMITS } from '../../limits';
import { checkRange, INT32_MAX } from '../arguments';
import type { Context } from '../context';
import { enumName, invalidEnum, invalidOperation } from '../errors';
import { esFormat } from '../images/es-formats';
import { Image, type Size } from '../images/image';
import { compressedFormat, isSized } from '../images/internal-formats';
import { renderableFormat, samplesFor } from '../images/renderable';
import {
  checkFormatSuits,
  checkImageSize,
  checkMutable,
  checkWebGLBlocks,
  findDesktopFormat,
  newImage,
} from './define';
import { boundTexture, BY_DIMENSIONS, namedTexture } from './lookup';
import { proxyOf, tryImage } from './proxies';
import { swapLayers } from './region';
import type { Texture } from './texture';

function checkCanFreeze(texture: Texture, name: number): void {
  if (!isSized(name)) invalidEnum(`immutable storage needs a sized format, not ${enumName(name)}`);
  if (texture.name === 0) invalidOperation(`no texture is bound to ${enumName(texture.kind.target)}`);
  checkMutable(texture);
}

const boundOrProxy = (gl: Context, target: number, shapes: readonly TextureShape[]): Texture =>
  proxyOf(gl, target, shapes) ?? boundTexture(gl, target, shapes);

const isProxy = (gl: Context, texture: Texture): boolean =>
  texture.name === 0 && texture === gl.textures.proxy(texture.kind);

function freeze(gl: Context, texture: Texture, levels: number, name: number, given: Size): void {
  const size = swapLayers(texture, given);
  const format = gl.api.es
    ? (esFormat(gl.api, name) ?? compressedFormat(gl.api, name))
    : findDesktopFormat(gl, name, invalidEnum);
  if (!format) invalidEnum(`${enumName(name)} is not an internal format here`);
  checkRange(levels, 1, INT32_MAX, 'the number of levels');
  if (isProxy(gl, texture)) {
    tryImage(gl, texture, 0, format, size);
    for (let level = 1; level < texture.kind.mostLevels; level++) {
      const { width, height, depth } = texture.halved(size, level);
      texture.define(
        gl,
        level,
        0,
        level < levels && texture.image(0) ? new Image(format, width, height, depth) : undefined,
      );
    }
    return;
  }
  checkImageSize(gl, texture, 0, size, 1);
  checkCanFreeze(texture, name);
  checkFormatSuits(texture, format);
  checkWebGLBlocks(gl, format, 0, size);
  const most = texture.levelsFor(size);
  if (levels > most) invalidOperation(`an image of ${size.width}×${size.height} has ${most} levels, not ${levels}`);
  texture.defineImmutable(gl, levels, new Image(format, size.width, size.height, size.depth));
  if (!gl.api.es) return;
  for (let level = 0; level < levels; level++) {
    for (let face = 0; face < texture.kind.faces; face++) texture.image(level, face)!.clearDepthToFar(gl.device);
  }
}

/** Gives the bound 1D texture all its levels, for good. */
export function texStorage1D(gl: Context, target: number, levels: number, internalformat: number, width: number): void {
  freeze(gl, boundOrProxy(gl, target, BY_DIMENSIONS[1]), levels, internalformat, { width, height: 1, depth: 1 });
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
  freeze(gl, boundOrProxy(gl, target, BY_DIMENSIONS[2]), levels, internalformat, { width, height, depth: 1 });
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
  freeze(gl, boundOrProxy(gl, target, BY_DIMENSIONS[3]), levels, internalformat, { width, height, depth });
}

/** Gives a 1D texture all its levels, for good. */
export function textureStorage1D(
  gl: Context,
  texture: number,
  levels: number,
  internalformat: number,
  width: number,
): void {
  freeze(gl, namedTexture(gl, texture, BY_DIMENSIONS[1]), levels, internalformat, { width, height: 1, depth: 1 });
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
  freeze(gl, namedTexture(gl, texture, BY_DIMENSIONS[2]), levels, internalformat, { width, height, depth: 1 });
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
  freeze(gl, namedTexture(gl, texture, BY_DIMENSIONS[3]), levels, internalformat, { width, height, depth });
}

function defineMultisampled(
  gl: Context,
  texture: Texture,
  samples: number,
  name: number,
  size: Size,
  fixed: boolean | number,
): void {
  checkRange(samples, 1, INT32_MAX, 'the sample count');
  const format = renderableFormat(gl, name);
  if (isProxy(gl, texture)) {
    tryImage(gl, texture, 0, format, size, LIMITS.samples);
    if (samples > LIMITS.samples) texture.define(gl, 0, 0, undefined);
  } else {
    checkImageSize(gl, texture, 0, size);
    checkMutable(texture);
    texture.define(gl, 0, 0, newImage(gl, texture, format, size, samplesFor(gl, format, samples)));
  }
  texture.fixedSampleLocations = Boolean(fixed);
}

function freezeMultisampled(
  gl: Context,
  texture: Texture,
  samples: number,
  name: number,
  size: Size,
  fixed: boolean | number,
): void {
  if (isProxy(gl, texture)) return defineMultisampled(gl, texture, samples, name, size, fixed);
  checkImageSize(gl, texture, 0, size, 1);
  checkCanFreeze(texture, renderableFormat(gl, name).name);
  defineMultisampled(gl, texture, samples, name, size, fixed);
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
  const object = boundOrProxy(gl, target, [SHAPES.multisample]);
  defineMultisampled(gl, object, samples, internalformat, { width, height, depth: 1 }, fixedsamplelocations);
}

/** Defines the bound multisample array texture, with 4 samples a pixel. */
export function texImage3DMultisample(
  gl: Context,
  target: number,
  samples: number,
  internalformat: number,
  width: number,
  height: number,
  depth: number,
  fixedsamplelocations: boolean | number,
): void {
  const object = boundOrProxy(gl, target, [SHAPES.multisampleArray]);
  defineMultisampled(gl, object, samples, internalformat, { width, height, depth }, fixedsamplelocations);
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
  const object = boundOrProxy(gl, target, [SHAPES.multisample]);
  freezeMultisampled(gl, object, samples, internalformat, { width, height, depth: 1 }, fixedsamplelocations);
}

/** Defines the bound multisample array texture for good, with 4 samples a pixel. */
export function texStorage3DMultisample(
  gl: Context,
  target: number,
  samples: number,
  internalformat: number,
  width: number,
  height: number,
  depth: number,
  fixedsamplelocations: boolean | number,
): void {
  const object = boundOrProxy(gl, target, [SHAPES.multisampleArray]);
  freezeMultisampled(gl, object, samples, internalformat, { width, height, depth }, fixedsamplelocations);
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
  const object = namedTexture(gl, texture, [SHAPES.multisample]);
  freezeMultisampled(gl, object, samples, internalformat, { width, height, depth: 1 }, fixedsamplelocations);
}

/** Defines a multisample array texture for good, with 4 samples a pixel. */
export function textureStorage3DMultisample(
  gl: Context,
  texture: number,
  samples: number,
  internalformat: number,
  width: number,
  height: number,
  depth: number,
  fixedsamplelocations: boolean | number,
): void {
  const object = namedTexture(gl, texture, [SHAPES.multisampleArray]);
  freezeMultisampled(gl, object, samples, internalformat, { width, height, depth }, fixedsamplelocations);
}
