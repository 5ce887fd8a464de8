/** Reading, clearing and copying texels without a framebuffer. */
import * as GL from '../../constants.generated';
import type { Box } from '../../device/resources';
import type { StorageFormat, TransferFormat } from '../../formats';
import { bytesOf } from '../../platform/views';
import { checkIndex, checkView } from '../arguments';
import type { Context } from '../context';
import { describeValue, enumName, invalidEnum, invalidOperation, invalidValue } from '../errors';
import { copyArea } from '../images/copy-area';
import { Image } from '../images/image';
import { isColour, LEGACY_SWIZZLES } from '../images/internal-formats';
import {
  advance,
  checkConvertible,
  findTransferFormat,
  locatePixels,
  noteReadWaits,
  tightly,
  type Pixels,
} from '../pixels/transfer';
import { boundImageOwner, checkLevel, MIPMAPPED, namedTexture, WITH_IMAGES } from './lookup';
import { checkBox, checkWithin, EVERY_FACE, Region, type Piece } from './region';
import { faceOf, kindOf } from './targets';
import type { Texture } from './texture';

/** A clear writes this many rows at a time. */
const STRIP_ROWS = 32;

function read(
  gl: Context,
  texture: Texture,
  level: number,
  face: number,
  box: Box | null,
  format: number,
  type: number,
  pixels: Pixels,
): void {
  const transfer = findTransferFormat(gl, format, type);
  checkLevel(texture, level);
  if (!box && face !== EVERY_FACE && !texture.image(level, face)) return;
  const region = new Region(texture, level, face, box);
  checkConvertible(region.image.format.storage, transfer);
  const { base } = region.image.format;
  if (base in LEGACY_SWIZZLES && format !== base && (format !== GL.RED || base === GL.ALPHA)) {
    invalidOperation(`anygl leaves out reading a texture of ${enumName(base)} as ${enumName(format)}`);
  }
  const flat = texture.kind.shape === '2d' || (texture.kind.faces > 1 && face !== EVERY_FACE);
  const data = locatePixels(gl, 'pack', transfer, { ...region.box, dimensions: flat ? 2 : 3 }, pixels);
  if (!data) invalidValue('the pixels are null, and no buffer is bound to PIXEL_PACK_BUFFER');
  const { waits } = gl.device;
  for (const { image, box: part, slice } of region.pieces) {
    image.texture.read(image.level, part, advance(data, 0, 0, slice));
  }
  noteReadWaits(gl, waits);
}

/** Reads one level of the bound texture, or of a cube map's face. */
export function getTexImage(
  gl: Context,
  target: number,
  level: number,
  format: number,
  type: number,
  pixels: Pixels,
): void {
  read(gl, boundImageOwner(gl, target, MIPMAPPED), level, faceOf(target), null, format, type, pixels);
}

/** Reads one level of a texture; of a cube map, all six faces. */
export function getTextureImage(
  gl: Context,
  texture: number,
  level: number,
  format: number,
  type: number,
  pixels: Pixels,
): void {
  read(gl, namedTexture(gl, texture, MIPMAPPED), level, EVERY_FACE, null, format, type, pixels);
}

/** Reads a box of one level of a texture. */
export function getTextureSubImage(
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
  read(gl, namedTexture(gl, texture, MIPMAPPED), level, EVERY_FACE, box, format, type, pixels);
}

function fill(gl: Context, { image, box }: Piece, format: TransferFormat, pixel: Uint8Array): void {
  const rows = Math.min(box.height, STRIP_ROWS);
  const bytes = new Uint8Array(box.width * rows * format.bytes);
  bytes.set(pixel);
  for (let filled = format.bytes; filled < bytes.length; filled *= 2) bytes.copyWithin(filled, 0, filled);
  const strip = tightly(bytes, format, box.width, rows);
  // Every sample of a multisampled image gets the value by way of a blit.
  const stage = image.samples > 0 ? new Image(image.format, box.width, rows, 1).allocate(gl.device, '2d') : null;
  stage?.texture.write(0, stage.box, strip);
  for (let z = box.z; z < box.z + box.depth; z++) {
    for (let y = box.y; y < box.y + box.height; y += rows) {
      const part = { ...box, y, z, height: Math.min(rows, box.y + box.height - y), depth: 1 };
      if (stage) copyArea(gl.device, stage.surface(), { ...part, x: 0, y: 0 }, image.surface(), box.x, y);
      else image.texture.write(image.level, part, strip);
    }
  }
  stage?.release();
}

function clearRegion(
  gl: Context,
  name: number,
  level: number,
  box: Box | null,
  format: number,
  type: number,
  data: ArrayBufferView | null,
): void {
  const region = new Region(namedTexture(gl, name, WITH_IMAGES), level, EVERY_FACE, box, invalidOperation);
  const transfer = findTransferFormat(gl, format, type);
  const { storage } = region.image.format;
  checkConvertible(storage, transfer);
  if (!isColour(storage) && format !== storage.baseFormat)
    invalidOperation(`the format must be ${enumName(storage.baseFormat)}`);
  if (data !== null) checkView(data, 'the value');
  const pixel = data ? bytesOf(data).subarray(0, transfer.bytes) : new Uint8Array(transfer.bytes);
  if (pixel.length < transfer.bytes) invalidValue(`the value needs ${transfer.bytes} bytes, and has ${pixel.length}`);
  for (const piece of region.pieces) fill(gl, piece, transfer, pixel);
}

/** Fills one level of a texture with a value; null is zeros. */
export function clearTexImage(
  gl: Context,
  texture: number,
  level: number,
  format: number,
  type: number,
  data: ArrayBufferView | null,
): void {
  clearRegion(gl, texture, level, null, format, type, data);
}

/** Fills a box of one level of a texture with a value; null is zeros. */
export function clearTexSubImage(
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
  data: ArrayBufferView | null,
): void {
  clearRegion(gl, texture, level, { x: xoffset, y: yoffset, z: zoffset, width, height, depth }, format, type, data);
}

function existingTexture(gl: Context, name: number): Texture {
  return gl.shared.textures.get(name) ?? invalidValue(`${describeValue(name)} is not a texture`);
}

/** Says that a level's texels are no longer needed. They are kept. */
export function invalidateTexImage(gl: Context, texture: number, level: number): void {
  checkLevel(existingTexture(gl, texture), level);
}

/** Says that a box of a level's texels is no longer needed. They are kept. */
export function invalidateTexSubImage(
  gl: Context,
  texture: number,
  level: number,
  xoffset: number,
  yoffset: number,
  zoffset: number,
  width: number,
  height: number,
  depth: number,
): void {
  const object = existingTexture(gl, texture);
  checkLevel(object, level);
  const box = { x: xoffset, y: yoffset, z: zoffset, width, height, depth };
  const image = object.image(level);
  checkBox(box);
  checkWithin(box, {
    width: image?.width ?? 0,
    height: image?.height ?? 0,
    depth: (image?.depth ?? 0) * object.kind.faces,
  });
}

/** One end of `copyImageSubData`, slice by slice. */
function slicesOf(
  gl: Context,
  name: number,
  target: number,
  level: number,
  box: Box,
): { image: Image; slices: Piece[] } {
  if (target === GL.RENDERBUFFER) {
    const image =
      gl.shared.renderbuffers.get(name)?.image() ??
      invalidValue(`${describeValue(name)} is not a renderbuffer with storage`);
    checkIndex(level, 1, 'the level');
    checkBox(box);
    checkWithin(box, image);
    return { image, slices: box.width * box.height * box.depth > 0 ? [{ image, box, slice: 0 }] : [] };
  }
  const kind = kindOf(gl.api, target);
  const texture = existingTexture(gl, name);
  if (kind !== texture.kind || kind.shape === 'buffer')
    invalidEnum(`${texture.describe()} cannot be copied as a ${enumName(target)}`);
  checkLevel(texture, level);
  if (!texture.image(level)) invalidValue(`level ${level} of ${texture.describe()} has no image`);
  const region = new Region(texture, level, EVERY_FACE, box);
  const split = (piece: Piece): Piece[] =>
    Array.from({ length: piece.box.depth }, (_, z) => ({
      ...piece,
      box: { ...piece.box, z: piece.box.z + z, depth: 1 },
    }));
  return { image: region.image, slices: region.pieces.flatMap(split) };
}

/** Without the padding of RGB formats. */
function texelBits({ colour }: StorageFormat): number {
  return colour[0]!.kind === 'shared-exponent' ? 32 : colour.reduce((sum, channel) => sum + (channel?.bits ?? 0), 0);
}

/** Copies texels bit for bit between textures or renderbuffers whose formats have one size. */
export function copyImageSubData(
  gl: Context,
  srcName: number,
  srcTarget: number,
  srcLevel: number,
  srcX: number,
  srcY: number,
  srcZ: number,
  dstName: number,
  dstTarget: number,
  dstLevel: number,
  dstX: number,
  dstY: number,
  dstZ: number,
  srcWidth: number,
  srcHeight: number,
  srcDepth: number,
): void {
  const size = { width: srcWidth, height: srcHeight, depth: srcDepth };
  const source = slicesOf(gl, srcName, srcTarget, srcLevel, { x: srcX, y: srcY, z: srcZ, ...size });
  const destination = slicesOf(gl, dstName, dstTarget, dstLevel, { x: dstX, y: dstY, z: dstZ, ...size });
  const [from, to] = [source.image.format.storage, destination.image.format.storage];
  if (
    from !== to &&
    !(isColour(from) && isColour(to) && from.bytes === to.bytes && texelBits(from) === texelBits(to))
  ) {
    invalidOperation(`${enumName(from.internalFormat)} and ${enumName(to.internalFormat)} differ in size`);
  }
  if (source.image.samples !== destination.image.samples) invalidOperation('the two images differ in their samples');
  for (const [index, { image, box }] of destination.slices.entries()) {
    const slice = source.slices[index];
    image.texture.copyFrom(slice.image.texture, slice.image.level, slice.box, image.level, box.x, box.y, box.z);
  }
}
