/** Copies between images, bit for bit. */
import * as GL from '../../constants.generated';
import type { Box } from '../../device/resources';
import { naturalTransferFormat } from '../../formats';
import { checkIndex } from '../arguments';
import type { Context } from '../context';
import { describeValue, enumName, invalidEnum, invalidOperation, invalidValue } from '../errors';
import { compressedBytes, copyBlocks, inBlocks, keptBlocks, packedBlocks, writeBlocks } from '../images/blocks';
import type { Image } from '../images/image';
import { haveLikeTexels, type InternalFormat, isColour, texelBits } from '../images/internal-formats';
import { tightly } from '../pixels/transfer';
import { checkLevel, existingTexture } from './lookup';
import { checkBox, checkWithin, EVERY_FACE, type Piece, Region, swapLayers } from './region';
import { kindOf } from './targets';

/** One end of a copy. */
interface Side {
  readonly image: Image;
  /** Checks a box, and gives it slice by slice. */
  slices(box: Box): Piece[];
}

function renderbufferSide(gl: Context, name: number, level: number): Side {
  const image =
    gl.shared.renderbuffers.get(name)?.image() ??
    invalidValue(`${describeValue(name)} is not a renderbuffer with storage`);
  checkIndex(level, 1, 'the level');
  return {
    image,
    slices(box) {
      checkBox(box);
      checkWithin(box, image);
      return box.width * box.height * box.depth > 0 ? [{ image, box, slice: 0 }] : [];
    },
  };
}

const split = (piece: Piece): Piece[] =>
  Array.from({ length: piece.box.depth }, (_, z) => ({
    ...piece,
    box: { ...piece.box, z: piece.box.z + z, depth: 1 },
  }));

function sideOf(gl: Context, name: number, target: number, level: number): Side {
  if (target === GL.RENDERBUFFER) return renderbufferSide(gl, name, level);
  const kind = kindOf(gl.api, target);
  const texture = existingTexture(gl, name);
  if (kind !== texture.kind || kind.shape.buffer)
    invalidEnum(`${texture.describe()} cannot be copied as a ${enumName(target)}`);
  checkLevel(texture, level);
  return {
    image: texture.image(level) ?? invalidValue(`level ${level} of ${texture.describe()} has no image`),
    slices(box) {
      // This call alone counts a 1D array's layers with z.
      const region = new Region(texture, level, EVERY_FACE, swapLayers(texture, box));
      region.checkWholeBlocks(invalidValue);
      return region.pieces.flatMap(split);
    },
  };
}

/** A block may stand for a plain texel of its size (OpenGL 4.6, table 18.4). */
function canCopy(from: InternalFormat, to: InternalFormat): boolean {
  const [plain, { compressed }] = from.compressed ? [to, from] : [from, to];
  if (plain.compressed || !compressed) return haveLikeTexels(from, to);
  return isColour(plain.storage) && texelBits(plain.storage) === 8 * compressed.bytes;
}

/** How many texels `length` of the source become. A last block may reach past the `room` that the destination has. */
function lengthThere(length: number, room: number, fromBlock = 1, toBlock = 1): number {
  const texels = fromBlock === toBlock ? length : Math.ceil(length / fromBlock) * toBlock;
  return texels > room && texels - room < toBlock ? room : texels;
}

/** One or both of the images are compressed. */
function copyAsBlocks(from: Piece, to: Piece): void {
  const { image, box } = from.image.format.compressed ? from : to;
  const format = image.format.compressed!;
  const blocks = packedBlocks(format, box, new Uint8Array(compressedBytes(format, box)));
  const { width, height } = inBlocks(format, box);
  const asTexels = (plain: Image): ReturnType<typeof tightly> =>
    tightly(blocks.bytes, naturalTransferFormat(plain.format.storage), width, height);
  if (from.image.format.compressed) copyBlocks(format, box, keptBlocks(image, box), blocks);
  else from.image.texture.read(from.image.level, from.box, asTexels(from.image));
  if (to.image.format.compressed) writeBlocks(to.image, to.box, blocks);
  else to.image.texture.write(to.image.level, to.box, asTexels(to.image));
}

/** Copies texels bit for bit between textures or renderbuffers whose texels or blocks have one size. */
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
  const source = sideOf(gl, srcName, srcTarget, srcLevel);
  const sources = source.slices({ x: srcX, y: srcY, z: srcZ, width: srcWidth, height: srcHeight, depth: srcDepth });
  const destination = sideOf(gl, dstName, dstTarget, dstLevel);
  const [from, to] = [source.image.format, destination.image.format];
  const width = lengthThere(srcWidth, destination.image.width - dstX, from.compressed?.width, to.compressed?.width);
  const height = lengthThere(
    srcHeight,
    destination.image.height - dstY,
    from.compressed?.height,
    to.compressed?.height,
  );
  const destinations = destination.slices({ x: dstX, y: dstY, z: dstZ, width, height, depth: srcDepth });
  if (!canCopy(from, to)) invalidOperation(`${enumName(from.name)} and ${enumName(to.name)} differ in size or coding`);
  if (source.image.samples !== destination.image.samples) invalidOperation('the two images differ in their samples');
  for (const [index, piece] of destinations.entries()) {
    const [slice, { image, box }] = [sources[index], piece];
    if (from.compressed || to.compressed) copyAsBlocks(slice, piece);
    else image.texture.copyFrom(slice.image.texture, slice.image.level, slice.box, image.level, box.x, box.y, box.z);
  }
}
