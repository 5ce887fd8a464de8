/** Copies from the read framebuffer into a texture. */
import * as GL from '../../constants.generated';
import type { Rectangle } from '../../device/state';
import { checkInt } from '../arguments';
import type { Context } from '../context';
import { enumName, invalidEnum, invalidOperation } from '../errors';
import { copyArea } from '../images/copy-area';
import { esFormat } from '../images/es-formats';
import type { Image } from '../images/image';
import { colourBits, componentType, isColour, isSized, type InternalFormat } from '../images/internal-formats';
import {
  checkBorder,
  checkImageSize,
  checkMutable,
  defineFilled,
  findDesktopFormat,
  newImage,
  texelsChanged,
} from '../textures/define';
import { boundImageOwner, DEEP, FLAT, namedTexture } from '../textures/lookup';
import { EVERY_FACE, Region } from '../textures/region';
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

/** Texels whose source lies outside the framebuffer stay as they are. */
function copy(
  gl: Context,
  source: ReadSource,
  area: Rectangle,
  image: Image,
  x: number,
  y: number,
  layer: number,
): void {
  const inside = source.clip(area);
  if (inside)
    copyArea(
      gl.device,
      source.surface(gl, inside),
      inside,
      image.surface(layer),
      x + inside.x - area.x,
      y + inside.y - area.y,
    );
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
  const texture = boundImageOwner(gl, target, FLAT);
  const face = faceOf(target);
  const size = { width, height, depth: 1 };
  const area = { x, y, width, height };
  checkImageSize(gl, texture, level, size);
  checkBorder(border);
  const named = gl.api.es ? esFormat(gl.api, internalformat) : findDesktopFormat(gl, internalformat, invalidEnum);
  if (!named) invalidEnum(`${enumName(internalformat)} is not an internal format here`);
  checkMutable(texture);
  const source = sourceFor(gl, named, area);
  const format = gl.api.es ? esFormatToCopy(gl, named, source.format) : named;
  checkCopy(gl, source, format, texture.image(level, face), 0);
  const image = newImage(gl, texture, format, size);
  defineFilled(gl, texture, level, face, image, () => copy(gl, source, area, image, 0, 0, 0));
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
  const source = sourceFor(gl, region.image.format, area);
  checkCopy(gl, source, region.image.format, region.image, z);
  for (const { image, box } of region.pieces) copy(gl, source, area, image, x, y, box.z - image.layer);
  texelsChanged(gl, texture, level);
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
  copyRegion(gl, boundImageOwner(gl, target, FLAT), level, faceOf(target), [xoffset, yoffset, 0], {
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
  copyRegion(gl, boundImageOwner(gl, target, DEEP), level, 0, [xoffset, yoffset, zoffset], { x, y, width, height });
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
  copyRegion(gl, namedTexture(gl, texture, ['2d']), level, 0, [xoffset, yoffset, 0], { x, y, width, height });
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
  const object = namedTexture(gl, texture, [...DEEP, 'cube']);
  copyRegion(gl, object, level, EVERY_FACE, [xoffset, yoffset, zoffset], { x, y, width, height });
}
