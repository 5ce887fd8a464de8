import * as GL from '../../constants.generated';
import type { Box, PixelData } from '../../device/resources';
import type { TransferFormat } from '../../formats';
import type { Context } from '../context';
import { enumName, invalidOperation, invalidValue } from '../errors';
import { compressTexels } from '../images/blocks';
import { checkEsFormatAndType, checkEsUpdate, esFormatFor } from '../images/es-formats';
import type { Image } from '../images/image';
import { checkTakesPlainTexels, isColour, type InternalFormat } from '../images/internal-formats';
import {
  advance,
  checkConvertible,
  findTransferFormat,
  locatePixels,
  type Extent,
  type Pixels,
} from '../pixels/transfer';
import { flipAndPremultiply, locatePicture, Picture } from '../pixels/webgl-unpack';
import {
  checkBorder,
  checkFormatSuits,
  checkImageSize,
  checkMutable,
  defineFilled,
  findDesktopFormat,
  newImage,
  texelsChanged,
} from './define';
import { boundImageOwner, BY_DIMENSIONS, NAMED_BY_DIMENSIONS, namedTexture } from './lookup';
import { proxyOf, tryImage } from './proxies';
import { EVERY_FACE, Region, rowsAsLayers, swapLayers } from './region';
import { faceOf } from './targets';
import type { Texture } from './texture';

/** WebGL can also upload a picture. */
export type Source = Pixels | Picture;

function transferFor(gl: Context, internal: InternalFormat, format: number, type: number): TransferFormat {
  const plain = gl.api.es && (format === GL.SRGB || format === GL.SRGB_ALPHA) ? internal.base : format;
  const transfer = findTransferFormat(gl, plain, type);
  // Depth alone may fill a depth and stencil image, and the other way round.
  if (!(transfer.depth && internal.storage.depth)) checkConvertible(internal.storage, transfer);
  return transfer;
}

function write(texture: Texture, image: Image, box: Box, data: PixelData): void {
  image.texture.write(image.level, box, rowsAsLayers(texture, data));
  compressTexels(image, box);
}

function locate(gl: Context, format: TransferFormat, extent: Extent, source: Source): PixelData | null {
  if (source instanceof Picture) return locatePicture(gl, source, format, extent);
  const data = locatePixels(gl, 'unpack', format, extent, source);
  if (
    data &&
    gl.api.es &&
    (format.type === GL.FLOAT_32_UNSIGNED_INT_24_8_REV || (format.depth && gl.api.name === 'webgl1'))
  ) {
    if (ArrayBuffer.isView(data.memory))
      invalidOperation(`WebGL takes no array of ${enumName(format.format)} in this type`);
  }
  return data && (gl.pixels.flipY || gl.pixels.premultiplyAlpha) ? flipAndPremultiply(gl, data, extent) : data;
}

/** The body of `texImage1D` to `texImage3D`. */
export function uploadImage(
  gl: Context,
  target: number,
  level: number,
  name: number,
  extent: Extent,
  border: number,
  format: number,
  type: number,
  source: Source,
): void {
  const shapes = BY_DIMENSIONS[extent.dimensions];
  const proxy = proxyOf(gl, target, shapes);
  const texture = proxy ?? boundImageOwner(gl, target, shapes);
  const face = faceOf(target);
  const size = swapLayers(texture, extent);
  if (!proxy) checkImageSize(gl, texture, level, size);
  checkBorder(border);
  const internal = gl.api.es ? esFormatFor(gl.api, name, format, type) : findDesktopFormat(gl, name, invalidValue);
  const transfer = transferFor(gl, internal, format, type);
  if (proxy) return tryImage(gl, proxy, level, internal, size);
  checkFormatSuits(texture, internal);
  if (gl.api.name === 'webgl1' && !isColour(transfer) && (target !== GL.TEXTURE_2D || level > 0)) {
    invalidOperation('in WebGL 1 a depth texture is level 0 of a TEXTURE_2D');
  }
  checkMutable(texture);
  const data = locate(gl, transfer, extent, source);
  if (data) checkTakesPlainTexels(gl.api, internal);

  // Streamed frames replace an image with its like, and keep its storage.
  const old = texture.image(level, face);
  if (
    data &&
    old &&
    !old.isEmpty &&
    old.matches(internal, size) &&
    old.format.name === name &&
    old.format.type === internal.type
  ) {
    write(texture, old, old.box, data);
    return texelsChanged(gl, texture, level);
  }
  const image = newImage(gl, texture, internal, size);
  defineFilled(gl, texture, level, face, image, () => data && write(texture, image, image.box, data));
}

function update(
  gl: Context,
  texture: Texture,
  level: number,
  face: number,
  box: Box,
  dimensions: Extent['dimensions'],
  format: number,
  type: number,
  source: Source,
): void {
  if (gl.api.es) checkEsFormatAndType(gl.api, format, type);
  const region = new Region(texture, level, face, box);
  checkTakesPlainTexels(gl.api, region.image.format);
  region.checkWholeBlocks();
  if (gl.api.es) checkEsUpdate(gl.api, region.image.format, format, type);
  const extent = { width: box.width, height: box.height, depth: box.depth, dimensions };
  const data = locate(gl, transferFor(gl, region.image.format, format, type), extent, source);
  const { pieces } = region;
  if (!data && (gl.api.es || pieces.length > 0)) {
    (typeof source === 'number' ? invalidOperation : invalidValue)(
      'there are no pixels, and no buffer is bound to PIXEL_UNPACK_BUFFER',
    );
  }
  for (const piece of pieces) write(texture, piece.image, piece.box, advance(data!, 0, 0, piece.slice));
  texelsChanged(gl, texture, level);
}

/** The body of `texSubImage1D` to `texSubImage3D`. */
export function uploadRegion(
  gl: Context,
  target: number,
  level: number,
  box: Box,
  dimensions: Extent['dimensions'],
  format: number,
  type: number,
  source: Source,
): void {
  const texture = boundImageOwner(gl, target, BY_DIMENSIONS[dimensions]);
  update(gl, texture, level, faceOf(target), box, dimensions, format, type, source);
}

/** Defines one level of the bound 1D texture. With null it starts as zeros. */
export function texImage1D(
  gl: Context,
  target: number,
  level: number,
  internalformat: number,
  width: number,
  border: number,
  format: number,
  type: number,
  pixels: Pixels,
): void {
  const extent = { width, height: 1, depth: 1, dimensions: 1 } as const;
  uploadImage(gl, target, level, internalformat, extent, border, format, type, pixels);
}

/** Defines one level of the bound 2D, rectangle or 1D array texture, or of a cube map's face. With null it starts as zeros. */
export function texImage2D(
  gl: Context,
  target: number,
  level: number,
  internalformat: number,
  width: number,
  height: number,
  border: number,
  format: number,
  type: number,
  pixels: Pixels,
): void {
  uploadImage(
    gl,
    target,
    level,
    internalformat,
    { width, height, depth: 1, dimensions: 2 },
    border,
    format,
    type,
    pixels,
  );
}

/** Defines one level of the bound 3D or array texture. With null it starts as zeros. */
export function texImage3D(
  gl: Context,
  target: number,
  level: number,
  internalformat: number,
  width: number,
  height: number,
  depth: number,
  border: number,
  format: number,
  type: number,
  pixels: Pixels,
): void {
  uploadImage(gl, target, level, internalformat, { width, height, depth, dimensions: 3 }, border, format, type, pixels);
}

/** Replaces a stretch of the bound 1D texture. */
export function texSubImage1D(
  gl: Context,
  target: number,
  level: number,
  xoffset: number,
  width: number,
  format: number,
  type: number,
  pixels: Pixels,
): void {
  uploadRegion(gl, target, level, { x: xoffset, y: 0, z: 0, width, height: 1, depth: 1 }, 1, format, type, pixels);
}

/** Replaces a rectangle of the bound 2D texture, or of a cube map's face. */
export function texSubImage2D(
  gl: Context,
  target: number,
  level: number,
  xoffset: number,
  yoffset: number,
  width: number,
  height: number,
  format: number,
  type: number,
  pixels: Pixels,
): void {
  uploadRegion(gl, target, level, { x: xoffset, y: yoffset, z: 0, width, height, depth: 1 }, 2, format, type, pixels);
}

/** Replaces a box of the bound 3D or array texture. */
export function texSubImage3D(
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
  type: number,
  pixels: Pixels,
): void {
  uploadRegion(
    gl,
    target,
    level,
    { x: xoffset, y: yoffset, z: zoffset, width, height, depth },
    3,
    format,
    type,
    pixels,
  );
}

/** Replaces a stretch of a 1D texture. */
export function textureSubImage1D(
  gl: Context,
  texture: number,
  level: number,
  xoffset: number,
  width: number,
  format: number,
  type: number,
  pixels: Pixels,
): void {
  const box = { x: xoffset, y: 0, z: 0, width, height: 1, depth: 1 };
  update(gl, namedTexture(gl, texture, NAMED_BY_DIMENSIONS[1]), level, 0, box, 1, format, type, pixels);
}

/** Replaces a rectangle of a 2D texture. */
export function textureSubImage2D(
  gl: Context,
  texture: number,
  level: number,
  xoffset: number,
  yoffset: number,
  width: number,
  height: number,
  format: number,
  type: number,
  pixels: Pixels,
): void {
  const box = { x: xoffset, y: yoffset, z: 0, width, height, depth: 1 };
  update(gl, namedTexture(gl, texture, NAMED_BY_DIMENSIONS[2]), level, 0, box, 2, format, type, pixels);
}

/** Replaces a box of a 3D or array texture, or of a cube map, whose faces `zoffset` counts. */
export function textureSubImage3D(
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
  type: number,
  pixels: Pixels,
): void {
  const box = { x: xoffset, y: yoffset, z: zoffset, width, height, depth };
  update(gl, namedTexture(gl, texture, NAMED_BY_DIMENSIONS[3]), level, EVERY_FACE, box, 3, format, type, pixels);
}
