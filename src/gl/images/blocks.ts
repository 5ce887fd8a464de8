/**
 * The contents of compressed images. Their storage holds decoded texels, which is all that a device sees, and beside
 * them the blocks, for reading back and copying.
 */
import type { Box, PixelData } from '../../device/resources';
import { codecOf, type CompressedFormat, transferFormat } from '../../formats';
import type { Image, Size } from './image';

/** Blocks in memory. The pitches are those of a row of blocks and of a layer. */
export interface Blocks {
  readonly bytes: Uint8Array;
  readonly offset: number;
  readonly rowBytes: number;
  readonly imageBytes: number;
}

export const inBlocks = (format: CompressedFormat, { width, height, depth }: Size): Size => ({
  width: Math.ceil(width / format.width),
  height: Math.ceil(height / format.height),
  depth,
});

export function compressedBytes(format: CompressedFormat, size: Size): number {
  const { width, height, depth } = inBlocks(format, size);
  return width * height * depth * format.bytes;
}

export function packedBlocks(format: CompressedFormat, size: Size, bytes: Uint8Array): Blocks {
  const { width, height } = inBlocks(format, size);
  return { bytes, offset: 0, rowBytes: width * format.bytes, imageBytes: width * height * format.bytes };
}

/** The blocks that the storage keeps, from the corner of a box in it. */
export function keptBlocks(image: Image, { x, y, z }: Box): Blocks {
  const format = image.format.compressed!;
  const whole = packedBlocks(
    format,
    image,
    image.storage!.blocks(image.level, compressedBytes(format, { ...image, depth: 1 })),
  );
  const offset = z * whole.imageBytes + (y / format.height) * whole.rowBytes + (x / format.width) * format.bytes;
  return { ...whole, offset };
}

/** `size` is in texels. */
export function copyBlocks(format: CompressedFormat, size: Size, from: Blocks, to: Blocks): void {
  const { width, height, depth } = inBlocks(format, size);
  for (let z = 0; z < depth; z++) {
    for (let y = 0; y < height; y++) {
      const start = from.offset + z * from.imageBytes + y * from.rowBytes;
      to.bytes.set(
        from.bytes.subarray(start, start + width * format.bytes),
        to.offset + z * to.imageBytes + y * to.rowBytes,
      );
    }
  }
}

/** Texels pass through this, in strips that stay in the CPU's cache. It holds a row of the widest blocks. */
const STRIP_WORDS = 2 ** 18;
const PREFERRED_WORDS = 2 ** 16;
let strip: Int32Array | undefined;

/** Whole rows of blocks in one layer. `code` runs a decoder or an encoder on each. */
type StripVisitor = (part: Box, pixels: PixelData, code: (coder: Coder) => void) => void;
type Coder = ReturnType<typeof codecOf>['decode'];

function codeRow(
  coder: Coder,
  blocks: DataView,
  at: number,
  blockBytes: number,
  texels: Int32Array,
  to: number,
  blockWords: number,
  pitch: number,
): void {
  for (const end = to + pitch; to < end; to += blockWords, at += blockBytes) coder(blocks, at, texels, to, pitch);
}

function forEachStrip(format: CompressedFormat, box: Box, blocks: Blocks, visit: StripVisitor): void {
  const codec = codecOf(format);
  const transfer = transferFormat(codec.format, codec.type)!;
  const texels = (strip ??= new Int32Array(STRIP_WORDS));
  const blockWords = (format.width * transfer.bytes) / 4;
  const pitch = inBlocks(format, box).width * blockWords;
  const rows = format.height * Math.max(Math.floor(PREFERRED_WORDS / (pitch * format.height)), 1);
  const memory = new Uint8Array(texels.buffer);
  const pixels = { memory, format: transfer, offset: 0, rowBytes: 4 * pitch, imageBytes: 4 * pitch * rows };
  const view = new DataView(blocks.bytes.buffer, blocks.bytes.byteOffset, blocks.bytes.length);
  for (let z = 0; z < box.depth; z++) {
    for (let y = 0; y < box.height; y += rows) {
      const height = Math.min(rows, box.height - y);
      const start = blocks.offset + z * blocks.imageBytes + (y / format.height) * blocks.rowBytes;
      visit({ ...box, y: box.y + y, z: box.z + z, height, depth: 1 }, pixels, (coder) => {
        for (let row = 0, at = start; row < height; row += format.height, at += blocks.rowBytes) {
          codeRow(coder, view, at, format.bytes, texels, row * pitch, blockWords, pitch);
        }
      });
    }
  }
}

/** Sets the texels of a box in the image's storage, and not the blocks that it keeps. */
export function decodeBlocks(image: Image, box: Box, blocks: Blocks): void {
  const format = image.format.compressed!;
  forEachStrip(format, box, blocks, (part, pixels, code) => {
    code(codecOf(format).decode);
    image.texture.write(image.level, part, pixels);
  });
}

export function writeBlocks(image: Image, box: Box, blocks: Blocks): void {
  decodeBlocks(image, box, blocks);
  copyBlocks(image.format.compressed!, box, blocks, keptBlocks(image, box));
}

/** Fills a strip's partial blocks with the nearest texels, so that what lies outside does not pull their colours away. */
function padStrip(
  format: CompressedFormat,
  { width, height }: Box,
  { memory, rowBytes, format: { bytes } }: PixelData,
): void {
  const texels = memory as Uint8Array;
  for (let y = 0; y < height; y++) {
    const end = y * rowBytes + width * bytes;
    for (let at = end; at < (y + 1) * rowBytes; at += bytes) texels.copyWithin(at, end - bytes, end);
  }
  for (let y = height; y % format.height !== 0; y++) texels.copyWithin(y * rowBytes, (y - 1) * rowBytes, y * rowBytes);
}

/** After plain texels were put in a box of an image: compresses them, if it is a compressed one. */
export function compressTexels(image: Image, box: Box): void {
  const format = image.format.compressed;
  if (!format) return;
  const { encode, decode } = codecOf(format);
  forEachStrip(format, box, keptBlocks(image, box), (part, pixels, code) => {
    image.texture.read(image.level, part, pixels);
    padStrip(format, part, pixels);
    code(encode!);
    code(decode);
    image.texture.write(image.level, part, pixels);
  });
}
