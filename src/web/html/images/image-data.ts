import { viewTypeOf } from '../../../platform/views';

/** RGBA bytes, top row first, not premultiplied. */
export class ImageData {
  readonly width: number;
  readonly height: number;
  readonly data: Uint8ClampedArray<ArrayBuffer>;
  readonly colorSpace = 'srgb';

  constructor(width: number, height: number);
  constructor(data: Uint8ClampedArray, width: number, height?: number);
  constructor(first: Uint8ClampedArray | number, second: number, third?: number) {
    const given = ArrayBuffer.isView(first);
    if (given && viewTypeOf(first) !== 'Uint8ClampedArray') throw new TypeError('ImageData needs a Uint8ClampedArray.');
    this.width = (given ? second : first) >>> 0;
    this.height = (given ? (third ?? first.length / 4 / this.width) : second) >>> 0;
    const bytes = this.width * this.height * 4;
    if (bytes === 0 || (given && first.length !== bytes)) {
      const fault = bytes === 0 ? 'would be empty' : `needs ${bytes} bytes, not ${(first as Uint8ClampedArray).length}`;
      throw new DOMException(`ImageData of ${this.width}×${this.height} ${fault}.`, 'IndexSizeError');
    }
    this.data = given ? (first as Uint8ClampedArray<ArrayBuffer>) : new Uint8ClampedArray(bytes);
  }

  get [Symbol.toStringTag](): string {
    return 'ImageData';
  }
}
