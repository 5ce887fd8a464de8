/** The rules for giving a texture new images, which uploads, copies and immutable storage share. */
import * as GL from '../../constants.generated';
import { SHAPES, storedShape } from '../../formats';
import { checkRange } from '../arguments';
import type { Context } from '../context';
import { describeValue, enumName, invalidEnum, invalidOperation, invalidValue } from '../errors';
import { Image, isPowerOfTwo, type Size } from '../images/image';
import {
  compressedFormat,
  desktopFormat,
  isColour,
  plainFormatOf,
  takesPlainTexels,
  type InternalFormat,
} from '../images/internal-formats';
import { checkLevel } from './lookup';
import { fillMipmaps } from './mipmaps';
import type { Texture } from './texture';

export function checkMutable(texture: Texture): void {
  if (texture.immutableLevels > 0) invalidOperation(`${texture.describe()} has immutable storage`);
}

export function checkBorder(border: number): void {
  if (border !== 0) invalidValue(`the border must be 0, and is ${describeValue(border)}`);
}

export function textureFormat({ api }: Context, name: number): InternalFormat | undefined {
  return desktopFormat(plainFormatOf(name), api.name === 'compatibility') ?? compressedFormat(api, name);
}

export function findDesktopFormat(gl: Context, name: number, refuse: (rule: string) => never): InternalFormat {
  return textureFormat(gl, name) ?? refuse(`${enumName(name)} is not an internal format`);
}

export function checkProportions({ kind: { shape } }: Texture, { width, height, depth }: Size): void {
  if (!shape.cube) return;
  if (width !== height) invalidValue(`a cube map's faces are square, not ${width}×${height}`);
  if (shape.arrayed && depth % 6 !== 0)
    invalidValue(`the depth of a cube map array counts faces, 6 a cube, and is ${depth}`);
}

/** `size` is as images have it, with a 1D array's layers as its depth. */
export function checkImageSize(gl: Context, texture: Texture, level: number, size: Size, least = 0): void {
  const { shape, mostSize, mostDepth } = texture.kind;
  const { width, height, depth } = size;
  checkLevel(texture, level);
  checkRange(width, least, mostSize >> level, 'the width');
  checkRange(height, least, mostSize >> level, 'the height');
  checkRange(
    depth,
    least,
    shape.dimensions === 3 ? mostDepth >> level : mostDepth,
    shape.sizes === 3 ? 'the depth' : 'the height',
  );
  checkProportions(texture, size);
  if (level > 0 && gl.api.name === 'webgl1' && !isPowerOfTwo(size)) {
    invalidValue(`WebGL 1 has mipmaps only for sizes that are powers of two, not ${width}×${height}`);
  }
}

export function checkFormatSuits({ kind }: Texture, { name, storage, compressed }: InternalFormat): void {
  const { dimensions, normalised, arrayed } = kind.shape;
  const refuse = (reject: (rule: string) => never): never =>
    reject(`a ${enumName(kind.target)} cannot have the format ${enumName(name)}`);
  if (compressed && (dimensions === 1 || !normalised)) refuse(invalidEnum);
  if (dimensions === 3 && (!isColour(storage) || (compressed && compressed.family !== 'bptc')))
    refuse(invalidOperation);
  if (arrayed && compressed?.family === 'etc1') refuse(invalidOperation);
}

/** WebGL takes the formats that come from Direct3D only where level 0 would be whole blocks. */
export function checkWebGLBlocks(
  gl: Context,
  { name, compressed }: InternalFormat,
  level: number,
  { width, height }: Size,
): void {
  if (!gl.api.es || !compressed || ['etc1', 'etc2', 'astc'].includes(compressed.family)) return;
  if (((width | height) << level) % 4 === 0) return;
  invalidOperation(
    `level 0 of ${enumName(name)} must be whole blocks of 4×4, and level ${level} is ${width}×${height}`,
  );
}

/** A zeroed image with storage of its own, to be filled and then given to `Texture.define`. */
export function newImage(gl: Context, texture: Texture, format: InternalFormat, size: Size, samples = 0): Image {
  const { shape } = texture.kind;
  const image = new Image(format, size.width, size.height, size.depth, samples);
  image.allocate(gl.device, shape === SHAPES.cube ? SHAPES.flat : storedShape(shape));
  if (gl.api.es) image.clearDepthToFar(gl.device);
  return image;
}

/** Defines the image, unless filling it fails. */
export function defineFilled(
  gl: Context,
  texture: Texture,
  level: number,
  face: number,
  image: Image,
  fill: () => void,
): void {
  try {
    if (!image.isEmpty) fill();
  } catch (error) {
    image.release();
    throw error;
  }
  texture.define(gl, level, face, image);
  texelsChanged(gl, texture, level);
}

/** For the compatibility profile's GENERATE_MIPMAP. */
export function texelsChanged(gl: Context, texture: Texture, level: number): void {
  if (!texture.generatesMipmaps || level !== texture.firstLevel || texture.settle(gl.device) === 0) return;
  const { format } = texture.image(level)!;
  const { storage } = format;
  if (takesPlainTexels(gl.api, format) && storage.numberClass === 'float' && storage.baseFormat !== GL.DEPTH_STENCIL)
    fillMipmaps(gl, texture);
}
