/** Reading and clearing texels without a framebuffer. */
import * as GL from '../../constants.generated';
import type { Box } from '../../device/resources';
import { SHAPES, type TransferFormat } from '../../formats';
import { bytesOf } from '../../platform/views';
import { checkView } from '../arguments';
import type { Context } from '../context';
import { enumName, invalidOperation, invalidValue } from '../errors';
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
import { boundImageOwner, checkLevel, existingTexture, namedTexture, SINGLE_SAMPLED, WITH_IMAGES } from './lookup';
import { checkBox, checkWithin, EVERY_FACE, Region, type Piece, rowsAsLayers, swapLayers } from './region';
import { faceOf } from './targets';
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
  const data = locatePixels(gl, 'pack', transfer, region.extent, pixels);
  if (!data) invalidValue('the pixels are null, and no buffer is bound to PIXEL_PACK_BUFFER');
  const { waits } = gl.device;
  for (const { image, box: part, slice } of region.pieces) {
    image.texture.read(image.level, part, advance(rowsAsLayers(texture, data), 0, 0, slice));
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
  read(gl, boundImageOwner(gl, target, SINGLE_SAMPLED), level, faceOf(target), null, format, type, pixels);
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
  read(gl, namedTexture(gl, texture, SINGLE_SAMPLED), level, EVERY_FACE, null, format, type, pixels);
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
  read(gl, namedTexture(gl, texture, SINGLE_SAMPLED), level, EVERY_FACE, box, format, type, pixels);
}

function fill(gl: Context, { image, box }: Piece, format: TransferFormat, pixel: Uint8Array): void {
  const rows = Math.min(box.height, STRIP_ROWS);
  const bytes = new Uint8Array(box.width * rows * format.bytes);
  bytes.set(pixel);
  for (let filled = format.bytes; filled < bytes.length; filled *= 2) bytes.copyWithin(filled, 0, filled);
  const strip = tightly(bytes, format, box.width, rows);
  // Every sample of a multisampled image gets the value by way of a blit.
  const stage = image.samples > 0 ? new Image(image.format, box.width, rows, 1).allocate(gl.device, SHAPES.flat) : null;
  stage?.texture.write(0, stage.box, strip);
  for (let z = box.z; z < box.z + box.depth; z++) {
    for (let y = box.y; y < box.y + box.height; y += rows) {
      const part = { ...box, y, z, height: Math.min(rows, box.y + box.height - y), depth: 1 };
      if (stage) copyArea(gl.device, stage.surface(), { ...part, x: 0, y: 0 }, image.surface(z), box.x, y);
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
  const { storage, compressed } = region.image.format;
  if (compressed) invalidOperation('a compressed image cannot be cleared');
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
  checkWithin(swapLayers(object, box), {
    width: image?.width ?? 0,
    height: image?.height ?? 0,
    depth: (image?.depth ?? 0) * object.kind.faces,
  });
}
