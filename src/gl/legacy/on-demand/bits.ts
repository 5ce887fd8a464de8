/** Pictures of one bit a pixel, laid out as the pixel store state says. The leftmost pixel is a byte's highest bit. */
import { bytesOf } from '../../../platform/views';
import { checkSize, checkView } from '../../arguments';
import { checkHolds, checkUsable } from '../../buffers/use';
import type { Context } from '../../context';
import { invalidOperation } from '../../errors';
import type { Pixels } from '../../pixels/transfer';

export class Bits {
  private readonly bytes: Uint8Array;
  private readonly rowBits: number;
  private readonly skipped: number;
  /** Sends what `set` changed back to a pixel buffer, if that is where the bits came from. */
  readonly flush = (): void => {};

  /** Neither side is 0. */
  constructor(gl: Context, direction: 'pack' | 'unpack', width: number, height: number, pixels: Pixels) {
    const { rowLength, alignment, skipRows, skipPixels } = gl.pixels[direction];
    this.rowBits = 8 * alignment * Math.ceil((rowLength || width) / (8 * alignment));
    this.skipped = skipRows * this.rowBits + skipPixels;
    const size = Math.ceil((this.skipped + (height - 1) * this.rowBits + width) / 8);
    const buffer = direction === 'pack' ? gl.buffers.pixelPack : gl.buffers.pixelUnpack;
    if (buffer === null) {
      checkView(pixels as ArrayBufferView, 'the bits');
      const { length } = (this.bytes = bytesOf(pixels as ArrayBufferView));
      if (length >= size) return;
      invalidOperation(
        `${width}×${height} bits with an alignment of ${alignment} need ${size} bytes, and the array has ${length}`,
      );
    }
    const offset = (pixels ?? 0) as number;
    checkSize(offset, 'the offset into the bound pixel buffer');
    checkUsable(gl, buffer);
    checkHolds(buffer, offset, size, 'the bits');
    buffer.storage.read(offset, (this.bytes = new Uint8Array(size)));
    this.flush = () => buffer.storage.write(offset, this.bytes);
  }

  get(x: number, y: number): number {
    const at = this.skipped + y * this.rowBits + x;
    return (this.bytes[Math.floor(at / 8)] >> (7 - (at & 7))) & 1;
  }

  set(x: number, y: number, bit: number): void {
    const at = this.skipped + y * this.rowBits + x;
    this.bytes[Math.floor(at / 8)] ^= (this.get(x, y) ^ bit) << (7 - (at & 7));
  }
}
