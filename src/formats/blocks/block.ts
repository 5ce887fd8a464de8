/** What the coders of blocks share. The Khronos Data Format Specification describes every format. */

/** Turns the block at byte `at` into rows of texels, which start at word `to` and are `pitch` words apart. */
export type Decoder = (blocks: DataView, at: number, texels: Int32Array, to: number, pitch: number) => void;

/** The reverse, with the same arguments. */
export type Encoder = Decoder;

export const OPAQUE = 0xff << 24;

export const clamp = (value: number, least: number, most: number): number =>
  value < least ? least : value > most ? most : value;

/** With no branch, since a processor would guess badly on noisy blocks. */
export const clampToByte = (value: number): number => ((value & ~(value >> 31)) | ((255 - value) >> 31)) & 255;

/** An RGBA8 texel, of channels that are first brought into range. */
export const packClamped = (red: number, green: number, blue: number, alpha: number): number =>
  clampToByte(red) | (clampToByte(green) << 8) | (clampToByte(blue) << 16) | (clampToByte(alpha) << 24);

/** Widens 4 to 8 bits to a byte, by repeating the highest ones. */
export const toByte = (value: number, bits: number): number => (value << (8 - bits)) | (value >> (2 * bits - 8));

/** Every other byte of a texel. Two channels then have the room to be weighed in one multiplication. */
export const EVEN_BYTES = 0x00ff00ff;

/** The even bytes of two texels, weighed by 64ths. */
export const weighEven = (first: number, second: number, weight: number): number =>
  (Math.imul(first & EVEN_BYTES, 64 - weight) + Math.imul(second & EVEN_BYTES, weight)) | 0;

/** The RGBA8 texel that lies `weight` 64ths of the way from one to another, rounded. */
export const mix = (first: number, second: number, weight: number): number =>
  (((weighEven(first, second, weight) + 0x00200020) >> 6) & EVEN_BYTES) |
  (((weighEven(first >> 8, second >> 8, weight) + 0x00200020) << 2) & ~EVEN_BYTES);

export function fillBlock(
  texel: number,
  width: number,
  height: number,
  texels: Int32Array,
  to: number,
  pitch: number,
): void {
  for (let y = 0; y < height; y++) for (let x = 0; x < width; x++) texels[to + y * pitch + x] = texel;
}

/** The 128 bits of one block, read or written from the lowest up. */
export class Bits {
  /** With room to read past the end, where there are zeros. */
  readonly words = new Int32Array(6);
  position = 0;

  load(blocks: DataView, at: number): void {
    for (let word = 0; word < 4; word++) this.words[word] = blocks.getInt32(at + 4 * word, true);
    this.position = 0;
  }

  /** Up to 31 bits. */
  at(position: number, count: number): number {
    const word = position >> 5;
    return ((this.words[word] >>> position) | ((this.words[word + 1] << 1) << ~position)) & ~(-1 << count);
  }

  take(count: number): number {
    const value = this.at(this.position, count);
    this.position += count;
    return value;
  }

  clear(): void {
    this.words.fill(0);
    this.position = 0;
  }

  put(value: number, count: number): void {
    const { words, position } = this;
    const field = value & ~(-1 << count);
    words[position >> 5] |= field << position;
    words[(position >> 5) + 1] |= (field >>> 1) >>> ~position;
    this.position += count;
  }

  /** Stores the whole words that have been put. */
  store(blocks: DataView, at: number): void {
    for (let word = 0; word < this.position >> 5; word++) blocks.setInt32(at + 4 * word, this.words[word], true);
  }
}
