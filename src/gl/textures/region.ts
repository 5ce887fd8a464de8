import type { Box } from '../../device/resources';
import { checkCount } from '../arguments';
import { invalidOperation, invalidValue } from '../errors';
import type { Image, Size } from '../images/image';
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

/** A checked box within one level of a texture. */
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
    this.box = box ?? { x: 0, y: 0, z: 0, ...size };
    checkWithin(this.box, size, refuse);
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
