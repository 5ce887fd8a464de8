/** ETC2, which includes ETC1, and EAC. Their blocks are big-endian, and list texels column by column. */
import { clamp, clampToByte, type Decoder, OPAQUE, packClamped, toByte } from './block';

/** By table: the small and the large change of brightness. */
const MODIFIERS = Uint8Array.of(2, 8, 5, 17, 9, 29, 13, 42, 18, 60, 24, 80, 33, 106, 47, 183);
const DISTANCES = Uint8Array.of(3, 6, 11, 16, 23, 32, 41, 64);

/** Four colours for each half of the block. */
const palette = new Int32Array(8);

const field = (word: number, lowest: number, count: number): number => (word >>> lowest) & ~(-1 << count);

/** Colours have 10 bits for each channel here, so one sum changes all three. Red is highest, as the H mode compares them. */
const EACH = 0x100401;

function colourOf(red: number, green: number, blue: number, bits: number): number {
  const colour = ((red << 20) | (green << 10) | blue) << (8 - bits);
  return colour | ((colour >> bits) & ((255 >> bits) * EACH));
}

/** With 256 added, a channel has bit 8 set if it is in range, and bit 9 if it is too large. */
function brightened(colour: number, by: number): number {
  const sums = colour + (by + 256) * EACH;
  const clamped = (sums & (((sums >> 8) & EACH) * 255)) | (((sums >> 9) & EACH) * 255);
  return (clamped >> 20) | ((clamped >> 2) & 0xff00) | ((clamped & 255) << 16) | OPAQUE;
}

function paintHalf(start: number, colour: number, table: number, opaque: boolean): void {
  const small = opaque ? MODIFIERS[2 * table] : 0;
  const large = MODIFIERS[2 * table + 1];
  palette[start] = brightened(colour, small);
  palette[start + 1] = brightened(colour, large);
  palette[start + 2] = brightened(colour, -small);
  palette[start + 3] = brightened(colour, -large);
}

function paintHalves(high: number, first: number, second: number, opaque: boolean): void {
  paintHalf(0, first, field(high, 5, 3), opaque);
  paintHalf(4, second, field(high, 2, 3), opaque);
}

function paintT(high: number): void {
  const first = colourOf((field(high, 27, 2) << 2) | field(high, 24, 2), field(high, 20, 4), field(high, 16, 4), 4);
  const second = colourOf(field(high, 12, 4), field(high, 8, 4), field(high, 4, 4), 4);
  const distance = DISTANCES[(field(high, 2, 2) << 1) | (high & 1)];
  palette[0] = palette[4] = brightened(first, 0);
  palette[1] = palette[5] = brightened(second, distance);
  palette[2] = palette[6] = brightened(second, 0);
  palette[3] = palette[7] = brightened(second, -distance);
}

function paintH(high: number): void {
  const green = (field(high, 24, 3) << 1) | field(high, 20, 1);
  const first = colourOf(field(high, 27, 4), green, (field(high, 19, 1) << 3) | field(high, 15, 3), 4);
  const second = colourOf(field(high, 11, 4), field(high, 7, 4), field(high, 3, 4), 4);
  const distance = DISTANCES[(high & 4) | ((high & 1) << 1) | (first >= second ? 1 : 0)];
  palette[0] = palette[4] = brightened(first, distance);
  palette[1] = palette[5] = brightened(first, -distance);
  palette[2] = palette[6] = brightened(second, distance);
  palette[3] = palette[7] = brightened(second, -distance);
}

const onPlane = (origin: number, across: number, up: number, x: number, y: number): number =>
  (x * (across - origin) + y * (up - origin) + 4 * origin + 2) >> 2;

function planar(high: number, low: number, texels: Int32Array, to: number, pitch: number): void {
  const red = toByte(field(high, 25, 6), 6);
  const green = toByte((field(high, 24, 1) << 6) | field(high, 17, 6), 7);
  const blue = toByte((field(high, 16, 1) << 5) | (field(high, 11, 2) << 3) | field(high, 7, 3), 6);
  const redAcross = toByte((field(high, 2, 5) << 1) | (high & 1), 6);
  const greenAcross = toByte(field(low, 25, 7), 7);
  const blueAcross = toByte(field(low, 19, 6), 6);
  const redUp = toByte(field(low, 13, 6), 6);
  const greenUp = toByte(field(low, 6, 7), 7);
  const blueUp = toByte(field(low, 0, 6), 6);
  for (let y = 0; y < 4; y++, to += pitch) {
    for (let x = 0; x < 4; x++) {
      texels[to + x] = packClamped(
        onPlane(red, redAcross, redUp, x, y),
        onPlane(green, greenAcross, greenUp, x, y),
        onPlane(blue, blueAcross, blueUp, x, y),
        255,
      );
    }
  }
}

/** The halves are left and right, or if `flipped`, the first two rows and the last two. */
function spreadColours(indices: number, flipped: number, texels: Int32Array, to: number, pitch: number): void {
  for (let y = 0; y < 4; y++, to += pitch) {
    // A texel's two bits are 16 apart. This leaves them side by side, in one nibble for each column.
    const row = ((indices >> y) & 0x1111) | ((indices >> (y + 15)) & 0x2222);
    const left = (flipped & (y >> 1)) << 2;
    const right = left | ((flipped ^ 1) << 2);
    texels[to] = palette[left | (row & 3)];
    texels[to + 1] = palette[left | ((row >> 4) & 3)];
    texels[to + 2] = palette[right | ((row >> 8) & 3)];
    texels[to + 3] = palette[right | (row >> 12)];
  }
}

/** With `punchthrough`, the bit that would choose two separate colours says that the block has holes. */
export function etc2(punchthrough: boolean): Decoder {
  return (blocks, at, texels, to, pitch) => {
    const high = blocks.getInt32(at);
    const low = blocks.getInt32(at + 4);
    const opaque = !punchthrough || (high & 2) !== 0;
    if (!punchthrough && (high & 2) === 0) {
      const first = colourOf(field(high, 28, 4), field(high, 20, 4), field(high, 12, 4), 4);
      paintHalves(high, first, colourOf(field(high, 24, 4), field(high, 16, 4), field(high, 8, 4), 4), true);
    } else {
      const red = field(high, 27, 5);
      const green = field(high, 19, 5);
      const blue = field(high, 11, 5);
      // The second colour is a signed step from the first. A step out of range chooses one of ETC2's further modes.
      const otherRed = red + ((high << 5) >> 29);
      const otherGreen = green + ((high << 13) >> 29);
      const otherBlue = blue + ((high << 21) >> 29);
      if (otherRed & ~31) paintT(high);
      else if (otherGreen & ~31) paintH(high);
      else if (otherBlue & ~31) return planar(high, low, texels, to, pitch);
      else paintHalves(high, colourOf(red, green, blue, 5), colourOf(otherRed, otherGreen, otherBlue, 5), opaque);
    }
    if (!opaque) palette[2] = palette[6] = 0;
    spreadColours(low, high & 1, texels, to, pitch);
  };
}

/** By table: the sizes of the four negative steps, as hexadecimal digits. Each positive step is one smaller. */
const EAC_STEPS = Int8Array.from(
  '369f 37ad 258d 246d 368c 379b 478b 358b 268a 258a 248a 257a 347a 123a 4689 3579'.split(' ').flatMap((table) => {
    const sizes = [...table].map((digit) => parseInt(digit, 16));
    return [...sizes.map((size) => -size), ...sizes.map((size) => size - 1)];
  }),
);

/** Puts the palette's entries into the texels, of which the bits in `kept` stay. */
function spreadEac(blocks: DataView, at: number, kept: number, texels: Int32Array, to: number, pitch: number): void {
  // Each holds two columns of 12 bits.
  const left = blocks.getInt32(at + 1);
  const right = blocks.getInt32(at + 4);
  for (let shift = 9; shift >= 0; shift -= 3, to += pitch) {
    texels[to] = (texels[to] & kept) | palette[(left >> (shift + 12)) & 7];
    texels[to + 1] = (texels[to + 1] & kept) | palette[(left >> shift) & 7];
    texels[to + 2] = (texels[to + 2] & kept) | palette[(right >> (shift + 12)) & 7];
    texels[to + 3] = (texels[to + 3] & kept) | palette[(right >> shift) & 7];
  }
}

const opaqueColours = etc2(false);

export const etc2WithAlpha: Decoder = (blocks, at, texels, to, pitch) => {
  opaqueColours(blocks, at + 8, texels, to, pitch);
  const base = blocks.getUint8(at);
  const scaleAndTable = blocks.getUint8(at + 1);
  for (let index = 0; index < 8; index++) {
    palette[index] = clampToByte(base + EAC_STEPS[8 * (scaleAndTable & 15) + index] * (scaleAndTable >> 4)) << 24;
  }
  spreadEac(blocks, at, 0xffffff, texels, to, pitch);
};

function elevenBitsTo16(value: number, signed: boolean): number {
  if (!signed) return (value << 5) | (value >> 6);
  const size = Math.abs(value);
  const widened = (size << 5) | (size >> 5);
  return (value < 0 ? -widened : widened) & 0xffff;
}

/** Gives RG16 texels. */
export function eac(channels: number, signed: boolean): Decoder {
  const [least, most] = signed ? [-1023, 1023] : [0, 2047];
  return (blocks, at, texels, to, pitch) => {
    for (let channel = 0; channel < channels; channel++, at += 8) {
      const base = signed ? 8 * Math.max(blocks.getInt8(at), -127) : 8 * blocks.getUint8(at) + 4;
      const scaleAndTable = blocks.getUint8(at + 1);
      const scale = 8 * (scaleAndTable >> 4) || 1;
      for (let index = 0; index < 8; index++) {
        const value = clamp(base + EAC_STEPS[8 * (scaleAndTable & 15) + index] * scale, least, most);
        palette[index] = elevenBitsTo16(value, signed) << (16 * channel);
      }
      spreadEac(blocks, at, channel === 0 ? 0 : 0xffff, texels, to, pitch);
    }
  };
}
