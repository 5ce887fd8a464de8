/** The rules for giving a texture new images, which uploads, copies and immutable storage share. */
import * as GL from '../../constants.generated';
import { checkRange } from '../arguments';
import type { Context } from '../context';
import { describeValue, enumName, invalidOperation, invalidValue } from '../errors';
import { Image, isPowerOfTwo, type Size } from '../images/image';
import { desktopFormat, isColour, refuseCompressed, type InternalFormat } from '../images/internal-formats';
import { checkLevel } from './lookup';
import { fillMipmaps } from './mipmaps';
import type { Texture } from './texture';

export function checkMutable(texture: Texture): void {
  if (texture.immutableLevels > 0) invalidOperation(`${texture.describe()} has immutable storage`);
}

export function checkBorder(border: number): void {
  if (border !== 0) invalidValue(`the border must be 0, and is ${describeValue(border)}`);
}

export function findDesktopFormat(gl: Context, name: number, refuse: (rule: string) => never): InternalFormat {
  const format = desktopFormat(name, gl.api.name === 'compatibility');
  if (format) return format;
  refuseCompressed(name);
  return refuse(`${enumName(name)} is not an internal format`);
}

export function checkImageSize(gl: Context, texture: Texture, level: number, size: Size, least = 0): void {
  const { shape, mostSize, mostDepth } = texture.kind;
  const { width, height, depth } = size;
  checkLevel(texture, level);
  checkRange(width, least, mostSize >> level, 'the width');
  checkRange(height, least, mostSize >> level, 'the height');
  checkRange(depth, least, shape === '3d' ? mostDepth >> level : mostDepth, 'the depth');
  if (shape === 'cube' && width !== height) invalidValue(`a cube map's faces are square, not ${width}×${height}`);
  if (level > 0 && gl.api.name === 'webgl1' && !isPowerOfTwo(size)) {
    invalidValue(`WebGL 1 has mipmaps only for sizes that are powers of two, not ${width}×${height}`);
  }
}

export function checkFormatSuits({ kind }: Texture, { name, storage }: InternalFormat): void {
  if (kind.shape === '3d' && !isColour(storage))
    invalidOperation(`a 3D texture cannot have the format ${enumName(name)}`);
}

/** A zeroed image with storage of its own, to be filled and then given to `Texture.define`. */
export function newImage(gl: Context, texture: Texture, format: InternalFormat, size: Size, samples = 0): Image {
  const { shape } = texture.kind;
  const image = new Image(format, size.width, size.height, size.depth, samples);
  image.allocate(gl.device, shape === 'cube' || shape === 'buffer' ? '2d' : shape);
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
  const { storage } = texture.image(level)!.format;
  if (storage.numberClass === 'float' && storage.baseFormat !== GL.DEPTH_STENCIL) fillMipmaps(gl, texture);
}
