/** Giving textures compressed blocks, and reading them back. */
import * as GL from '../../constants.generated';
import type { Box } from '../../device/resources';
import type { CompressedFormat } from '../../formats';
import { checkCount } from '../arguments';
import type { Context } from '../context';
import { enumName, invalidEnum, invalidOperation, invalidValue } from '../errors';
import { type Blocks, compressedBytes, copyBlocks, decodeBlocks, keptBlocks, writeBlocks } from '../images/blocks';
import type { Image } from '../images/image';
import { compressedFormat, type InternalFormat } from '../images/internal-formats';
import { blockMemory, layOutBlocks } from '../pixels/block-transfer';
import type { Extent, Pixels } from '../pixels/transfer';
import {
  checkBorder,
  checkFormatSuits,
  checkImageSize,
  checkMutable,
  checkWebGLBlocks,
  defineFilled,
  newImage,
  texelsChanged,
} from './define';
import {
  BY_DIMENSIONS,
  boundImageOwner,
  checkLevel,
  NAMED_BY_DIMENSIONS,
  namedTexture,
  SINGLE_SAMPLED,
} from './lookup';
import { proxyOf, tryImage } from './proxies';
import { EVERY_FACE, Region } from './region';
import { faceOf } from './targets';
import type { Texture } from './texture';

function findFormat(gl: Context, name: number): InternalFormat {
  const lack = gl.api.es ? ', or getExtension has not enabled it' : '';
  return compressedFormat(gl.api, name) ?? invalidEnum(`${enumName(name)} is not a compressed format${lack}`);
}

function unpack(gl: Context, format: CompressedFormat, extent: Extent, imageSize: number, data: Pixels): Blocks | null {
  checkCount(imageSize, 'the image size');
  const needed = compressedBytes(format, extent);
  if (imageSize !== needed) {
    const size = `${extent.width}×${extent.height}${extent.dimensions === 3 ? `×${extent.depth}` : ''}`;
    invalidValue(`${size} texels of ${enumName(format.internalFormat)} take ${needed} bytes, not ${imageSize}`);
  }
  const layout = layOutBlocks(gl, 'unpack', format, extent);
  const bytes = blockMemory(gl, 'unpack', layout.length, data);
  return bytes && { ...layout, bytes };
}

/** WebGL can neither read blocks back nor copy them, so it does not keep them. */
function write(gl: Context, image: Image, box: Box, blocks: Blocks): void {
  (gl.api.es ? decodeBlocks : writeBlocks)(image, box, blocks);
}

function define(
  gl: Context,
  target: number,
  level: number,
  name: number,
  extent: Extent,
  border: number,
  imageSize: number,
  data: Pixels,
): void {
  const shapes = BY_DIMENSIONS[extent.dimensions];
  const proxy = proxyOf(gl, target, shapes);
  const texture = proxy ?? boundImageOwner(gl, target, shapes);
  const format = findFormat(gl, name);
  checkBorder(border);
  if (proxy) return tryImage(gl, proxy, level, format, extent);
  checkFormatSuits(texture, format);
  checkImageSize(gl, texture, level, extent);
  checkWebGLBlocks(gl, format, level, extent);
  checkMutable(texture);
  const blocks = unpack(gl, format.compressed!, extent, imageSize, data);
  const image = newImage(gl, texture, format, extent);
  defineFilled(gl, texture, level, faceOf(target), image, () => blocks && write(gl, image, image.box, blocks));
}

function update(
  gl: Context,
  texture: Texture,
  level: number,
  face: number,
  box: Box & Extent,
  name: number,
  imageSize: number,
  data: Pixels,
): void {
  const format = findFormat(gl, name).compressed!;
  const region = new Region(texture, level, face, box);
  const held = region.image.format;
  if (held.compressed !== format)
    invalidOperation(`the image has the format ${enumName(held.name)}, not ${enumName(name)}`);
  if (name === GL.ETC1_RGB8_OES) invalidOperation('an ETC1 image can only be replaced as a whole');
  region.checkWholeBlocks();
  const blocks = unpack(gl, format, box, imageSize, data);
  for (const { image, box: part, slice } of region.pieces) {
    if (!blocks) invalidValue('there is no data, and no buffer is bound to PIXEL_UNPACK_BUFFER');
    write(gl, image, part, { ...blocks, offset: blocks.offset + slice * blocks.imageBytes });
  }
  texelsChanged(gl, texture, level);
}

function updateBound(
  gl: Context,
  target: number,
  level: number,
  box: Box & Extent,
  name: number,
  imageSize: number,
  data: Pixels,
): void {
  update(
    gl,
    boundImageOwner(gl, target, BY_DIMENSIONS[box.dimensions]),
    level,
    faceOf(target),
    box,
    name,
    imageSize,
    data,
  );
}

function updateNamed(
  gl: Context,
  texture: number,
  level: number,
  box: Box & Extent,
  name: number,
  imageSize: number,
  data: Pixels,
): void {
  update(
    gl,
    namedTexture(gl, texture, NAMED_BY_DIMENSIONS[box.dimensions]),
    level,
    EVERY_FACE,
    box,
    name,
    imageSize,
    data,
  );
}

/** OpenGL has no compressed format for 1D textures, so this is always INVALID_ENUM. */
export function compressedTexImage1D(
  gl: Context,
  target: number,
  level: number,
  internalformat: number,
  width: number,
  border: number,
  imageSize: number,
  data: Pixels,
): void {
  define(gl, target, level, internalformat, { width, height: 1, depth: 1, dimensions: 1 }, border, imageSize, data);
}

/** Defines one level of the bound 2D texture, or of a cube map's face, from compressed blocks. */
export function compressedTexImage2D(
  gl: Context,
  target: number,
  level: number,
  internalformat: number,
  width: number,
  height: number,
  border: number,
  imageSize: number,
  data: Pixels,
): void {
  define(gl, target, level, internalformat, { width, height, depth: 1, dimensions: 2 }, border, imageSize, data);
}

/** Defines one level of the bound array or 3D texture from compressed blocks. Only BPTC suits a 3D texture. */
export function compressedTexImage3D(
  gl: Context,
  target: number,
  level: number,
  internalformat: number,
  width: number,
  height: number,
  depth: number,
  border: number,
  imageSize: number,
  data: Pixels,
): void {
  define(gl, target, level, internalformat, { width, height, depth, dimensions: 3 }, border, imageSize, data);
}

/** OpenGL has no compressed format for 1D textures, so this always fails. */
export function compressedTexSubImage1D(
  gl: Context,
  target: number,
  level: number,
  xoffset: number,
  width: number,
  format: number,
  imageSize: number,
  data: Pixels,
): void {
  const box = { x: xoffset, y: 0, z: 0, width, height: 1, depth: 1, dimensions: 1 } as const;
  updateBound(gl, target, level, box, format, imageSize, data);
}

/** Replaces whole blocks of the bound 2D texture, or of a cube map's face. */
export function compressedTexSubImage2D(
  gl: Context,
  target: number,
  level: number,
  xoffset: number,
  yoffset: number,
  width: number,
  height: number,
  format: number,
  imageSize: number,
  data: Pixels,
): void {
  const box = { x: xoffset, y: yoffset, z: 0, width, height, depth: 1, dimensions: 2 } as const;
  updateBound(gl, target, level, box, format, imageSize, data);
}

/** Replaces whole blocks of the bound array or 3D texture. */
export function compressedTexSubImage3D(
  gl: Context,
  target: number,
  level: number,
  xoffset: number,
  yoffset: number,
  zoffset: number,
  width: number,
  height: number,
  depth: number,
  format: number,
  imageSize: number,
  data: Pixels,
): void {
  const box = { x: xoffset, y: yoffset, z: zoffset, width, height, depth, dimensions: 3 } as const;
  updateBound(gl, target, level, box, format, imageSize, data);
}

/** OpenGL has no compressed format for 1D textures, so this always fails. */
export function compressedTextureSubImage1D(
  gl: Context,
  texture: number,
  level: number,
  xoffset: number,
  width: number,
  format: number,
  imageSize: number,
  data: Pixels,
): void {
  const box = { x: xoffset, y: 0, z: 0, width, height: 1, depth: 1, dimensions: 1 } as const;
  updateNamed(gl, texture, level, box, format, imageSize, data);
}

/** Replaces whole blocks of a 2D texture. */
export function compressedTextureSubImage2D(
  gl: Context,
  texture: number,
  level: number,
  xoffset: number,
  yoffset: number,
  width: number,
  height: number,
  format: number,
  imageSize: number,
  data: Pixels,
): void {
  const box = { x: xoffset, y: yoffset, z: 0, width, height, depth: 1, dimensions: 2 } as const;
  updateNamed(gl, texture, level, box, format, imageSize, data);
}

/** Replaces whole blocks of an array or 3D texture, or of a cube map, whose faces `zoffset` counts. */
export function compressedTextureSubImage3D(
  gl: Context,
  texture: number,
  level: number,
  xoffset: number,
  yoffset: number,
  zoffset: number,
  width: number,
  height: number,
  depth: number,
  format: number,
  imageSize: number,
  data: Pixels,
): void {
  const box = { x: xoffset, y: yoffset, z: zoffset, width, height, depth, dimensions: 3 } as const;
  updateNamed(gl, texture, level, box, format, imageSize, data);
}

function read(gl: Context, texture: Texture, level: number, face: number, box: Box | null, pixels: Pixels): void {
  checkLevel(texture, level);
  const region = new Region(texture, level, face, box);
  const format =
    region.image.format.compressed ?? invalidOperation(`level ${level} of ${texture.describe()} is not compressed`);
  region.checkWholeBlocks(invalidValue);
  const layout = layOutBlocks(gl, 'pack', format, region.extent);
  const bytes = blockMemory(gl, 'pack', layout.length, pixels);
  if (!bytes) invalidValue('the pixels are null, and no buffer is bound to PIXEL_PACK_BUFFER');
  for (const { image, box: part, slice } of region.pieces) {
    const offset = layout.offset + slice * layout.imageBytes;
    copyBlocks(format, part, keptBlocks(image, part), { ...layout, bytes, offset });
  }
  if (bytes.length > 0) gl.buffers.pixelPack?.storage.write((pixels as number | null) ?? 0, bytes);
}

/** Reads the blocks of one level of the bound texture, or of a cube map's face. */
export function getCompressedTexImage(gl: Context, target: number, level: number, pixels: Pixels): void {
  read(gl, boundImageOwner(gl, target, SINGLE_SAMPLED), level, faceOf(target), null, pixels);
}

/** Reads the blocks of one level of a texture; of a cube map, all six faces. */
export function getCompressedTextureImage(gl: Context, texture: number, level: number, pixels: Pixels): void {
  read(gl, namedTexture(gl, texture, SINGLE_SAMPLED), level, EVERY_FACE, null, pixels);
}

/** Reads the blocks of a box in one level of a texture. */
export function getCompressedTextureSubImage(
  gl: Context,
  texture: number,
  level: number,
  xoffset: number,
  yoffset: number,
  zoffset: number,
  width: number,
  height: number,
  depth: number,
  pixels: Pixels,
): void {
  const box = { x: xoffset, y: yoffset, z: zoffset, width, height, depth };
  read(gl, namedTexture(gl, texture, SINGLE_SAMPLED), level, EVERY_FACE, box, pixels);
}
