import * as GL from '../../constants.generated';
import { ALL_SHAPES, SHAPES, type TextureShape } from '../../formats';
import { checkIndex } from '../arguments';
import type { Context } from '../context';
import { describeValue, enumName, invalidOperation, invalidValue } from '../errors';
import type { Image } from '../images/image';
import type { Sampler } from './sampler';
import { isCubeFace, kindOf, kindOfShape, refuseTarget, type TextureKind } from './targets';
import type { Texture } from './texture';

function boundOfKind(gl: Context, kind: TextureKind): Texture {
  const texture = gl.textures.bound(kind);
  if (texture.name === 0 && gl.api.es) invalidOperation(`no texture is bound to ${enumName(kind.target)}`);
  return texture;
}

/** `shapes` are those that the call works on; all, if left out. */
export function boundTexture(gl: Context, target: number, shapes?: readonly TextureShape[]): Texture {
  const kind = kindOf(gl.api, target);
  if (shapes && !shapes.includes(kind.shape)) refuseTarget(target, 'target of this call');
  return boundOfKind(gl, kind);
}

/** For calls on one image, which name a cube map by one of its faces. */
export function boundImageOwner(gl: Context, target: number, shapes: readonly TextureShape[]): Texture {
  if (isCubeFace(target) && shapes.includes(SHAPES.cube)) return boundOfKind(gl, kindOfShape(SHAPES.cube));
  if (target === GL.TEXTURE_CUBE_MAP) refuseTarget(target, 'target of this call, which needs one face');
  return boundTexture(gl, target, shapes);
}

export function namedTexture(gl: Context, name: number, shapes?: readonly TextureShape[]): Texture {
  const texture = gl.shared.textures.get(name);
  if (!texture) {
    const unbound = gl.shared.textures.isInUse(name) ? ': it was generated, and has never been bound' : '';
    invalidOperation(`${describeValue(name)} is not a texture${unbound}`);
  }
  if (shapes && !shapes.includes(texture.kind.shape)) {
    invalidOperation(`this call does not work on ${texture.describe()}, a ${enumName(texture.kind.target)}`);
  }
  return texture;
}

/** For the calls in which a bad name is INVALID_VALUE. */
export function existingTexture(gl: Context, name: number): Texture {
  return gl.shared.textures.get(name) ?? invalidValue(`${describeValue(name)} is not a texture`);
}

export function namedSampler(gl: Context, name: number): Sampler {
  return gl.shared.samplers.get(name) ?? invalidOperation(`${describeValue(name)} is not a sampler`);
}

export function checkLevel(texture: Texture, level: number): void {
  checkIndex(level, texture.kind.mostLevels, 'the level');
}

export function definedImage(texture: Texture, level: number, face: number): Image {
  checkLevel(texture, level);
  return texture.image(level, face) ?? invalidOperation(`level ${level} of ${texture.describe()} has no image`);
}

export const WITH_IMAGES = ALL_SHAPES.filter(({ buffer }) => !buffer);
export const SINGLE_SAMPLED = WITH_IMAGES.filter(({ multisampled }) => !multisampled);
export const MIPMAPPED = WITH_IMAGES.filter(({ normalised }) => normalised);

const byDimensions = (count: (shape: TextureShape) => number): (readonly TextureShape[])[] =>
  [0, 1, 2, 3].map((dimensions) => SINGLE_SAMPLED.filter((shape) => count(shape) === dimensions));

/** The shapes of the calls whose names end in 1D, 2D and 3D. */
export const BY_DIMENSIONS = byDimensions(({ sizes }) => sizes);
/** The same for the calls on part of a named texture, to which a cube map's faces are layers. */
export const NAMED_BY_DIMENSIONS = byDimensions(({ cube, sizes }) => (cube ? 3 : sizes));
