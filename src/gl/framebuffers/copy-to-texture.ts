/** Copies from the read framebuffer into a texture. */
import * as GL from '../../constants.generated';
import type { Box } from '../../device/resources';
import type { Rectangle } from '../../device/state';
import { checkInt } from '../arguments';
import type { Context } from '../context';
import { enumName, invalidEnum, invalidOperation } from '../errors';
import { compressTexels } from '../images/blocks';
import { copyArea } from '../images/copy-area';
import { esFormat } from '../images/es-formats';
import type { Image } from '../images/image';
import {
  checkTakesPlainTexels,
  colourBits,
  componentType,
  isColour,
  isSized,
  type InternalFormat,
} from '../images/internal-formats';
import {
  checkBorder,
  checkFormatSuits,
  checkImageSize,
  checkMutable,
  defineFilled,
  findDesktopFormat,
  newImage,
  texelsChanged,
} from '../textures/define';
import { boundImageOwner, BY_DIMENSIONS, NAMED_BY_DIMENSIONS, namedTexture } from '../textures/lookup';
import { EVERY_FACE, Region, swapLayers } from '../textures/region';
import { faceOf } from '../textures/targets';
import type { Texture } from '../textures/texture';
import { readSource, type ReadSource } from './read-source';

/** OpenGL ES converts less than desktop OpenGL does, and invents no component. */
function esCopies(from: InternalFormat, to: InternalFormat): boolean {
  const has = colourBits(from);
  const hasAll = colourBits(to).every((bits, channel) => bits === 0 || has[channel] > 0);
  return hasAll && componentType(from.storage) === componentType(to.storage) && from.storage.srgb === to.storage.srgb;
}

function refuseCopy(from: InternalFormat, name: number): never {
  invalidOperation(`a framebuffer of ${enumName(from.storage.internalFormat)} cannot be copied to ${enumName(name)}`);
}

function sourceFor(gl: Context, format: InternalFormat, { x, y }: Rectangle): ReadSource {
  checkInt(x, 'x');
  checkInt(y, 'y');
  if (gl.api.es && !isColour(format.storage)) invalidOperation('WebGL cannot copy depth or stencil into a texture');
  return readSource(gl, format.storage);
}

function checkCopy(
  gl: Context,
  source: ReadSource,
  format: InternalFormat,
  destination: Image | undefined,
  layer: number,
): void {
  const sameClass = !isColour(format.storage) || source.format.storage.numberClass === format.storage.numberClass;
  if (!sameClass || (gl.api.es && !esCopies(source.format, format))) refuseCopy(source.format, format.name);
  const { image, owner } = source.attachment;
  if (gl.api.es && image === destination && source.attachment.layer === layer) {
    invalidOperation(`this image of ${owner.describe()} is also the read buffer: a feedback loop`);
  }
}

/** `box` is in the image's storage. Texels whose source lies outside the framebuffer stay as they are. */
function copy(gl: Context, source: ReadSource, area: Rectangle, image: Image, box: Box): void {
  // Only a 1D array takes more than one layer: one for each row.
  for (let layer = 0; layer < box.depth; layer++) {
    const rows = { ...area, y: area.y + layer, height: box.height };
    const inside = source.clip(rows);
    if (!inside) continue;
    const surface = image.surface(box.z - image.layer + layer);
    copyArea(
      gl.device,
      source.surface(gl, inside),
      inside,
      surface,
      box.x + inside.x - rows.x,
      box.y + inside.y - rows.y,
    );
  }
  compressTexels(image, box);
}

/** An unsized format takes after the framebuffer's, and a sized one must have its widths. */
function esFormatToCopy(gl: Context, named: InternalFormat, from: InternalFormat): InternalFormat {
  const has = colourBits(from);
  if (isSized(named.name)) {
    return colourBits(named).every((bits, channel) => bits === 0 || bits === has[channel])
      ? named
      : refuseCopy(from, named.name);
  }
  if (has[0] <= 8) return named;
  const type = has[0] === 16 ? GL.HALF_FLOAT_OES : GL.FLOAT;
  return esFormat(gl.api, named.name, type) ?? refuseCopy(from, named.name);
}

function copyImage(
  gl: Context,
  texture: Texture,
  level: number,
  face: number,
  internalformat: number,
  area: Rectangle,
  border: number,
): void {
  const size = swapLayers(texture, { width: area.width, height: area.height, depth: 1 });
  checkImageSize(gl, texture, level, size);
  checkBorder(border);
  const named = gl.api.es ? esFormat(gl.api, internalformat) : findDesktopFormat(gl, internalformat, invalidEnum);
  if (!named) invalidEnum(`${enumName(internalformat)} is not an internal format here`);
  checkFormatSuits(texture, named);
  checkTakesPlainTexels(gl.api, named);
  checkMutable(texture);
  const source = sourceFor(gl, named, area);
  const format = gl.api.es ? esFormatToCopy(gl, named, source.format) : named;
  checkCopy(gl, source, format, texture.image(level, face), 0);
  const image = newImage(gl, texture, format, size);
  defineFilled(gl, texture, level, face, image, () => copy(gl, source, area, image, image.box));
}

/** Defines one level of the bound 1D texture from a row of the read framebuffer. */
export function copyTexImage1D(
  gl: Context,
  target: number,
  level: number,
  internalformat: number,
  x: number,
  y: number,
  width: number,
  border: number,
): void {
  const texture = boundImageOwner(gl, target, BY_DIMENSIONS[1]);
  copyImage(gl, texture, level, 0, internalformat, { x, y, width, height: 1 }, border);
}

/** Defines one level of the bound 2D texture, or of a cube map's face, from the read framebuffer. */
export function copyTexImage2D(
  gl: Context,
  target: number,
  level: number,
  internalformat: number,
  x: number,
  y: number,
  width: number,
  height: number,
  border: number,
): void {
  const texture = boundImageOwner(gl, target, BY_DIMENSIONS[2]);
  copyImage(gl, texture, level, faceOf(target), internalformat, { x, y, width, height }, border);
}

function copyRegion(
  gl: Context,
  texture: Texture,
  level: number,
  face: number,
  [x, y, z]: number[],
  area: Rectangle,
): void {
  const region = new Region(texture, level, face, { x, y, z, width: area.width, height: area.height, depth: 1 });
  checkTakesPlainTexels(gl.api, region.image.format);
  region.checkWholeBlocks();
  const source = sourceFor(gl, region.image.format, area);
  checkCopy(gl, source, region.image.format, region.image, z);
  for (const { image, box } of region.pieces) copy(gl, source, area, image, box);
  texelsChanged(gl, texture, level);
}

/** Replaces a stretch of the bound 1D texture from a row of the read framebuffer. */
export function copyTexSubImage1D(
  gl: Context,
  target: number,
  level: number,
  xoffset: number,
  x: number,
  y: number,
  width: number,
): void {
  copyRegion(gl, boundImageOwner(gl, target, BY_DIMENSIONS[1]), level, 0, [xoffset, 0, 0], { x, y, width, height: 1 });
}

/** Replaces a rectangle of the bound 2D texture, or of a cube map's face, from the read framebuffer. */
export function copyTexSubImage2D(
  gl: Context,
  target: number,
  level: number,
  xoffset: number,
  yoffset: number,
  x: number,
  y: number,
  width: number,
  height: number,
): void {
  copyRegion(gl, boundImageOwner(gl, target, BY_DIMENSIONS[2]), level, faceOf(target), [xoffset, yoffset, 0], {
    x,
    y,
    width,
    height,
  });
}

/** Replaces a rectangle in one slice of the bound 3D or array texture, from the read framebuffer. */
export function copyTexSubImage3D(
  gl: Context,
  target: number,
  level: number,
  xoffset: number,
  yoffset: number,
  zoffset: number,
  x: number,
  y: number,
  width: number,
  height: number,
): void {
  copyRegion(gl, boundImageOwner(gl, target, BY_DIMENSIONS[3]), level, 0, [xoffset, yoffset, zoffset], {
    x,
    y,
    width,
    height,
  });
}

/** Replaces a stretch of a 1D texture from a row of the read framebuffer. */
export function copyTextureSubImage1D(
  gl: Context,
  texture: number,
  level: number,
  xoffset: number,
  x: number,
  y: number,
  width: number,
): void {
  copyRegion(gl, namedTexture(gl, texture, BY_DIMENSIONS[1]), level, 0, [xoffset, 0, 0], { x, y, width, height: 1 });
}

/** Replaces a rectangle of a 2D texture, from the read framebuffer. */
export function copyTextureSubImage2D(
  gl: Context,
  texture: number,
  level: number,
  xoffset: number,
  yoffset: number,
  x: number,
  y: number,
  width: number,
  height: number,
): void {
  copyRegion(gl, namedTexture(gl, texture, NAMED_BY_DIMENSIONS[2]), level, 0, [xoffset, yoffset, 0], {
    x,
    y,
    width,
    height,
  });
}

/** Replaces a rectangle in one slice, layer or face of a texture, from the read framebuffer. */
export function copyTextureSubImage3D(
  gl: Context,
  texture: number,
  level: number,
  xoffset: number,
  yoffset: number,
  zoffset: number,
  x: number,
  y: number,
  width: number,
  height: number,
): void {
  const object = namedTexture(gl, texture, NAMED_BY_DIMENSIONS[3]);
  copyRegion(gl, object, level, EVERY_FACE, [xoffset, yoffset, zoffset], { x, y, width, height });
}
