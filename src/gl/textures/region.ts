import type { Box, PixelData } from '../../device/resources';
import { SHAPES } from '../../formats';
import { checkCount } from '../arguments';
import { invalidOperation, invalidValue } from '../errors';
import type { Image, Size } from '../images/image';
import type { Extent } from '../pixels/transfer';
import { definedImage } from './lookup';
import type { Texture } from './texture';

/** The part of a region that lies in one image. */
export interface Piece {
  readonly image: Image;
  /** In the image's storage. */
  readonly box: Box;
  /** How many of the region's slices come before it. */
  readonly slice: number;
}

/** Stands in place of a face, for calls that count a cube map's faces with `z`. */
export const EVERY_FACE = -1;

export function checkBox({ x, y, z, width, height, depth }: Box): void {
  checkCount(x, 'the x offset');
  checkCount(y, 'the y offset');
  checkCount(z, 'the z offset');
  checkCount(width, 'the width');
  checkCount(height, 'the height');
  checkCount(depth, 'the depth');
}

export function checkWithin(box: Box, { width, height, depth }: Size, refuse = invalidValue): void {
  if (box.x + box.width <= width && box.y + box.height <= height && box.z + box.depth <= depth) return;
  const region = `${box.width}×${box.height}×${box.depth} texels at (${box.x}, ${box.y}, ${box.z})`;
  refuse(`${region} do not fit an image of ${width}×${height}×${depth}`);
}

const isEmptyBox = ({ width, height, depth }: Size): boolean => width === 0 || height === 0 || depth === 0;

/** Calls count a 1D array's layers with y, and images with z. This turns either way into the other. */
export function swapLayers<Part extends Size & Partial<Box>>({ kind }: Texture, part: Part): Part {
  if (kind.shape !== SHAPES.lineArray) return part;
  return { ...part, y: part.z, z: part.y, height: part.depth, depth: part.height };
}

/** Each row of pixels is a layer of a 1D array. */
export function rowsAsLayers({ kind }: Texture, data: PixelData): PixelData {
  return kind.shape === SHAPES.lineArray ? { ...data, imageBytes: data.rowBytes } : data;
}

/** A checked box within one level of a texture. It is given as calls give it, and kept as images have it. */
export class Region {
  /** Its format is that of every piece. */
  readonly image: Image;
  readonly box: Box;
  private readonly spansFaces: boolean;

  /** A null box is the whole level. */
  constructor(
    readonly texture: Texture,
    readonly level: number,
    face: number,
    box: Box | null,
    refuse = invalidValue,
  ) {
    if (box) checkBox(box);
    this.spansFaces = face === EVERY_FACE && texture.kind.faces > 1;
    const image = (this.image = definedImage(texture, level, Math.max(face, 0)));
    if (this.spansFaces && !texture.hasLevel(level, image.format, image)) {
      invalidOperation(`the six faces of level ${level} of ${texture.describe()} differ in size or format`);
    }
    const size = {
      width: image.width,
      height: image.height,
      depth: this.spansFaces ? texture.kind.faces : image.depth,
    };
    this.box = box ? swapLayers(texture, box) : { x: 0, y: 0, z: 0, ...size };
    checkWithin(box ?? swapLayers(texture, this.box), swapLayers(texture, size), refuse);
  }

  /** Of its pixels in client memory. */
  get extent(): Extent {
    const { width, height, depth } = swapLayers(this.texture, this.box);
    return { width, height, depth, dimensions: this.spansFaces || this.texture.kind.shape.sizes === 3 ? 3 : 2 };
  }

  /** Only at the image's edge may a compressed block be cut. */
  checkWholeBlocks(refuse = invalidOperation): void {
    const { box, image } = this;
    const format = image.format.compressed;
    if (!format) return;
    const isWhole = (start: number, length: number, side: number, block: number): boolean =>
      start % block === 0 && (length % block === 0 || start + length === side);
    if (isWhole(box.x, box.width, image.width, format.width) && isWhole(box.y, box.height, image.height, format.height))
      return;
    refuse(
      `${box.width}×${box.height} texels at (${box.x}, ${box.y}) are not whole blocks of ${format.width}×${format.height}`,
    );
  }

  get pieces(): Piece[] {
    const { box, image } = this;
    if (isEmptyBox(box)) return [];
    if (!this.spansFaces) return [{ image, box: { ...box, z: image.layer + box.z }, slice: 0 }];
    return Array.from({ length: box.depth }, (_, slice) => {
      const face = this.texture.image(this.level, box.z + slice)!;
      return { image: face, box: { ...box, z: face.layer, depth: 1 }, slice };
    });
  }
}
