/** The first frame of a GIF (GIF89a). */
import { checkSize, concatenate, cutShort, damaged, MOST_PIXELS, type StoredImage, viewOf } from './format';

const [EXTENSION, FRAME, GRAPHIC_CONTROL] = [0x21, 0x2c, 0xf9];
const [HAS_PALETTE, INTERLACED] = [0x80, 0x40];
const MOST_CODES = 4096;

class Reader {
  private at = 0;

  constructor(private readonly file: Uint8Array) {}

  take(count: number): Uint8Array {
    if (this.at + count > this.file.length) throw cutShort('GIF');
    return this.file.subarray(this.at, (this.at += count));
  }

  byte(): number {
    return this.take(1)[0];
  }

  words(count: number): number[] {
    return Array.from({ length: count }, () => viewOf(this.take(2)).getUint16(0, true));
  }

  palette(flags: number): Uint8Array | null {
    return flags & HAS_PALETTE ? this.take(6 << (flags & 7)) : null;
  }

  /** Data comes in blocks that each start with their length, up to an empty one (section 15). */
  blocks(): Uint8Array {
    const blocks: Uint8Array[] = [];
    for (let length = this.byte(); length > 0; length = this.byte()) blocks.push(this.take(length));
    return concatenate(blocks);
  }
}

/** LZW (appendix F). Each new code stands for a stretch of what has been written already, so it is kept as that. */
function decompress(data: Uint8Array, literalBits: number, count: number): Uint8Array {
  if (literalBits > 11) throw damaged('GIF', `it has codes of ${literalBits} bits`);
  const indices = new Uint8Array(count);
  const [starts, lengths] = [new Int32Array(MOST_CODES), new Int32Array(MOST_CODES)];
  const clear = 1 << literalBits;
  // `newest` is the code that the next one read will complete. Before the first, that is the end code, never looked up.
  let [newest, codeBits, written] = [clear + 1, literalBits + 1, 0];
  for (let bit = 0; written < count;) {
    const at = Math.floor(bit / 8);
    const code = ((data[at] | (data[at + 1] << 8) | (data[at + 2] << 16)) >> (bit % 8)) & ((1 << codeBits) - 1);
    bit += codeBits;
    if (bit > 8 * data.length || code === clear + 1) throw damaged('GIF', 'its pixels end too soon');
    if (code === clear) {
      [newest, codeBits] = [clear + 1, literalBits + 1];
      continue;
    }
    if (code > newest) throw damaged('GIF', 'it uses a code that it has not defined');
    const length = code < clear ? 1 : lengths[code];
    if (code < clear) indices[written] = code;
    else for (let nth = 0; nth < length; nth++) indices[written + nth] = indices[starts[code] + nth];
    if (newest + 1 < MOST_CODES) {
      starts[++newest] = written;
      lengths[newest] = length + 1;
      if (newest === 1 << codeBits) codeBits++;
    }
    written += length;
  }
  return indices;
}

/** The first row and the step of each pass of an interlaced frame (appendix E). */
const PASSES = [
  [0, 8],
  [4, 8],
  [2, 4],
  [1, 2],
];

export function decode(file: Uint8Array): StoredImage {
  const reader = new Reader(file);
  reader.take(6);
  const screen = reader.words(2);
  const sharedPalette = reader.palette(reader.take(3)[0]);
  let transparent = -1;
  for (let kind = reader.byte(); kind !== FRAME; kind = reader.byte()) {
    if (kind !== EXTENSION) throw damaged('GIF', 'it has no frame');
    const [label, data] = [reader.byte(), reader.blocks()];
    if (label === GRAPHIC_CONTROL) transparent = data[0] & 1 ? data[3] : -1;
  }
  const [left, top, columns, rows] = reader.words(4);
  // Browsers enlarge a screen that the first frame does not fit.
  const [width, height] = [Math.max(screen[0], left + columns), Math.max(screen[1], top + rows)];
  checkSize(width, height, MOST_PIXELS);
  const flags = reader.byte();
  const palette = reader.palette(flags) ?? sharedPalette ?? [];
  const literalBits = reader.byte();
  const indices = decompress(reader.blocks(), literalBits, columns * rows);

  const colours = new Uint8Array(4 * 256);
  for (let index = 0; index < 256; index++) {
    if (index === transparent) continue;
    colours.set(palette.slice(3 * index, 3 * index + 3), 4 * index);
    colours[4 * index + 3] = 255;
  }
  const [words, pixels] = [new Uint32Array(colours.buffer), new Uint32Array(width * height)];
  let next = 0;
  for (const [first, step] of flags & INTERLACED ? PASSES : [[0, 1]]) {
    for (let y = first; y < rows; y += step) {
      for (let x = 0; x < columns; x++) pixels[(top + y) * width + left + x] = words[indices[next++]];
    }
  }
  return { raster: { width, height, bytes: new Uint8Array(pixels.buffer) }, orientation: 1, colourSpace: null };
}
