/** S3TC, and RGTC, whose channels are each coded as DXT5's alpha is. */
import { type Decoder, EVEN_BYTES, OPAQUE, toByte } from './block';

const palette = new Int32Array(8);

/** Rounded, by a multiplication. It is exact for sums of up to seven bytes. */
const divided = (sum: number, by: number): number => ((sum + (by >> 1)) * Math.ceil(65536 / by)) >> 16;

const from565 = (colour: number): number =>
  toByte(colour >> 11, 5) | (toByte((colour >> 5) & 63, 6) << 8) | (toByte(colour & 31, 5) << 16);

/** The colour that lies `sixths` of the way from one to another. Red and blue are weighed together. */
function between(first: number, second: number, sixths: number): number {
  const even = (first & EVEN_BYTES) * (6 - sixths) + (second & EVEN_BYTES) * sixths;
  const green = ((first >> 8) & 255) * (6 - sixths) + ((second >> 8) & 255) * sixths;
  return divided(even & 0xffff, 6) | (divided(green, 6) << 8) | (divided(even >> 16, 6) << 16);
}

/** `alpha` is that of the colours. Only DXT1 has blocks of three colours and a `black`, so others give null. */
function colours(alpha: number, black: number | null): Decoder {
  return (blocks, at, texels, to, pitch) => {
    const code0 = blocks.getUint16(at, true);
    const code1 = blocks.getUint16(at + 2, true);
    const first = from565(code0);
    const second = from565(code1);
    const hasFour = black === null || code0 > code1;
    palette[0] = first | alpha;
    palette[1] = second | alpha;
    palette[2] = between(first, second, hasFour ? 2 : 3) | alpha;
    palette[3] = hasFour ? between(first, second, 4) | alpha : black;
    for (let y = 0; y < 4; y++, to += pitch) {
      const row = blocks.getUint8(at + 4 + y);
      texels[to] = palette[row & 3];
      texels[to + 1] = palette[(row >> 2) & 3];
      texels[to + 2] = palette[(row >> 4) & 3];
      texels[to + 3] = palette[row >> 6];
    }
  };
}

/** Sets the byte at bit `shift` of each texel. The lowest byte is set first, and clears the others. */
function channel(signed: boolean, shift: number): Decoder {
  const [least, most] = signed ? [-127, 127] : [0, 255];
  const kept = shift === 0 ? 0 : -1;
  return (blocks, at, texels, to, pitch) => {
    const code0 = signed ? blocks.getInt8(at) : blocks.getUint8(at);
    const code1 = signed ? blocks.getInt8(at + 1) : blocks.getUint8(at + 1);
    // Counting from the least value keeps the sums positive.
    const first = Math.max(code0 - least, 0);
    const second = Math.max(code1 - least, 0);
    palette[0] = first;
    palette[1] = second;
    if (code0 > code1) {
      for (let step = 1; step < 7; step++) palette[step + 1] = divided(first * (7 - step) + second * step, 7);
    } else {
      for (let step = 1; step < 5; step++) palette[step + 1] = divided(first * (5 - step) + second * step, 5);
      palette[6] = 0;
      palette[7] = most - least;
    }
    for (let index = 0; index < 8; index++) palette[index] = ((palette[index] + least) & 255) << shift;
    for (let y = 0; y < 4; y++, to += pitch) {
      const row = blocks.getUint16(at + 2 + ((3 * y) >> 1), true) >> (4 * (y & 1));
      texels[to] = (texels[to] & kept) | palette[row & 7];
      texels[to + 1] = (texels[to + 1] & kept) | palette[(row >> 3) & 7];
      texels[to + 2] = (texels[to + 2] & kept) | palette[(row >> 6) & 7];
      texels[to + 3] = (texels[to + 3] & kept) | palette[(row >> 9) & 7];
    }
  };
}

export const dxt1 = (hasAlpha: boolean): Decoder => colours(OPAQUE, hasAlpha ? 0 : OPAQUE);

const coloursAlone = colours(0, null);

export const dxt3: Decoder = (blocks, at, texels, to, pitch) => {
  coloursAlone(blocks, at + 8, texels, to, pitch);
  for (let y = 0; y < 4; y++, to += pitch) {
    const row = blocks.getUint16(at + 2 * y, true);
    for (let x = 0; x < 4; x++) texels[to + x] |= (((row >> (4 * x)) & 15) * 17) << 24;
  }
};

const alphaChannel = channel(false, 24);

export const dxt5: Decoder = (blocks, at, texels, to, pitch) => {
  coloursAlone(blocks, at + 8, texels, to, pitch);
  alphaChannel(blocks, at, texels, to, pitch);
};

export const rgtc1 = (signed: boolean): Decoder => channel(signed, 0);

export function rgtc2(signed: boolean): Decoder {
  const [red, green] = [channel(signed, 0), channel(signed, 8)];
  return (blocks, at, texels, to, pitch) => {
    red(blocks, at, texels, to, pitch);
    green(blocks, at + 8, texels, to, pitch);
  };
}
