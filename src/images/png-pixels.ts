/** The pixels of a PNG: inflated, unfiltered, and widened to RGBA. */
import { inflate } from '../platform/zlib';
import { damaged, viewOf } from './format';
import type { Raster } from './raster';

export interface Header {
  readonly width: number;
  readonly height: number;
  /** The bits of one sample. */
  readonly depth: number;
  readonly colourType: number;
  readonly interlaced: boolean;
}

const [GREY, RGB, INDEXED, GREY_ALPHA, RGBA] = [0, 2, 3, 4, 6];
const SAMPLES_BY_COLOUR_TYPE = [1, 0, 3, 1, 2, 0, 4];

export const isGrey = ({ colourType }: Header): boolean => colourType === GREY || colourType === GREY_ALPHA;

/** The first column and row of each interlaced pass, and its steps (section 8.1). */
const ADAM7 = ['0088', '4088', '0448', '2044', '0224', '1022', '0112'];

interface Pass {
  readonly left: number;
  readonly top: number;
  readonly across: number;
  readonly down: number;
  readonly columns: number;
  readonly rows: number;
  /** Without the byte that names the row's filter. */
  readonly rowBytes: number;
}

function passesOf({ width, height, interlaced }: Header, pixelBits: number): Pass[] {
  const passes = (interlaced ? ADAM7 : ['0011']).map((digits) => {
    const [left, top, across, down] = Array.from(digits, Number);
    const [columns, rows] = [Math.ceil((width - left) / across), Math.ceil((height - top) / down)];
    return { left, top, across, down, columns, rows, rowBytes: Math.ceil((columns * pixelBits) / 8) };
  });
  return passes.filter(({ columns }) => columns > 0);
}

/** Deflate cannot expand its input by more. */
const MOST_EXPANSION = 1032;

/** Some tools write more rows than the header says. Browsers ignore those, but a file may not inflate without end. */
function inflateRows(compressed: Uint8Array, needed: number): Uint8Array {
  let rows: Uint8Array;
  try {
    rows = inflate(compressed, Math.min(needed, compressed.length * MOST_EXPANSION), 2 * needed + 2 ** 20);
  } catch (cause) {
    const { code, message } = cause as Error & { code?: string };
    if (code === 'ERR_BUFFER_TOO_LARGE')
      throw damaged('PNG', `it holds far more than the ${needed} bytes of its pixels`);
    throw code?.startsWith('Z_') ? damaged('PNG', message) : cause;
  }
  if (rows.length < needed) throw damaged('PNG', `its pixels need ${needed} bytes, and have ${rows.length}`);
  return rows;
}

function paeth(left: number, above: number, corner: number): number {
  const toLeft = Math.abs(above - corner);
  const toAbove = Math.abs(left - corner);
  const toCorner = Math.abs(left + above - 2 * corner);
  return toLeft <= toAbove && toLeft <= toCorner ? left : toAbove <= toCorner ? above : corner;
}

/** Adds to each byte what the filter predicts from its neighbours (section 9.2). `step` is the bytes of a pixel. */
function unfilter(filter: number, row: Uint8Array, above: Uint8Array, step: number): void {
  const { length } = row;
  if (filter === 1) {
    for (let at = step; at < length; at++) row[at] += row[at - step];
  } else if (filter === 2) {
    for (let at = 0; at < length; at++) row[at] += above[at];
  } else if (filter === 3) {
    for (let at = 0; at < step; at++) row[at] += above[at] >> 1;
    for (let at = step; at < length; at++) row[at] += (row[at - step] + above[at]) >> 1;
  } else if (filter === 4) {
    for (let at = 0; at < step; at++) row[at] += above[at];
    for (let at = step; at < length; at++) row[at] += paeth(row[at - step], above[at], above[at - step]);
  } else if (filter !== 0) {
    throw damaged('PNG', `a row has filter ${filter}`);
  }
}

/** Gives a row's samples as numbers of their own. What it gives lasts until its next call. */
function sampleReader(
  depth: number,
  mostSamples: number,
): (row: Uint8Array, count: number) => Uint8Array | Uint16Array {
  if (depth === 8) return (row) => row;
  const samples = new Uint16Array(mostSamples);
  const [perByte, mask] = [8 / depth, (1 << depth) - 1];
  return (row, count) => {
    if (depth === 16) for (let nth = 0; nth < count; nth++) samples[nth] = (row[2 * nth] << 8) | row[2 * nth + 1];
    else {
      for (let nth = 0; nth < count; nth++) {
        samples[nth] = (row[Math.floor(nth / perByte)] >> (8 - depth - (nth % perByte) * depth)) & mask;
      }
    }
    return samples;
  };
}

/** Makes the pixel whose samples start at `at` into a little-endian word of RGBA. */
type PixelReader = (samples: Uint8Array | Uint16Array, at: number) => number;

function pixelReader({ colourType, depth }: Header, palette?: Uint8Array, transparency?: Uint8Array): PixelReader {
  if (colourType === INDEXED) {
    if (!palette) throw damaged('PNG', 'it has no palette');
    const words = Int32Array.from({ length: 256 }, (_, index) => {
      const [red = 0, green = 0, blue = 0] = palette.subarray(3 * index, 3 * index + 3);
      return red | (green << 8) | (blue << 16) | ((transparency?.[index] ?? 255) << 24);
    });
    return (samples, at) => words[samples[at]];
  }
  const most = 2 ** depth - 1;
  const bytes = new Uint8Array(most + 1);
  for (let sample = 0; sample <= most; sample++) bytes[sample] = Math.round((sample * 255) / most);
  // Without a palette, tRNS names the one colour that is transparent. It keeps that colour.
  const [keyRed, keyGreen, keyBlue] = [0, 2, 4].map((at) =>
    transparency && at + 2 <= transparency.length ? viewOf(transparency).getUint16(at) & most : -1,
  );
  const OPAQUE = 255 << 24;
  const colour: PixelReader = (samples, at) =>
    bytes[samples[at]] | (bytes[samples[at + 1]] << 8) | (bytes[samples[at + 2]] << 16);
  switch (colourType) {
    case GREY:
      return (samples, at) => (bytes[samples[at]] * 0x10101) | (samples[at] === keyRed ? 0 : OPAQUE);
    case GREY_ALPHA:
      return (samples, at) => (bytes[samples[at]] * 0x10101) | (bytes[samples[at + 1]] << 24);
    case RGB:
      return (samples, at) =>
        colour(samples, at) |
        (samples[at] === keyRed && samples[at + 1] === keyGreen && samples[at + 2] === keyBlue ? 0 : OPAQUE);
    default:
      return (samples, at) => colour(samples, at) | (bytes[samples[at + 3]] << 24);
  }
}

export function decodePixels(
  header: Header,
  compressed: Uint8Array,
  palette: Uint8Array | undefined,
  transparency: Uint8Array | undefined,
): Raster {
  const { width, height, depth, colourType } = header;
  const samplesPerPixel = SAMPLES_BY_COLOUR_TYPE[colourType];
  const passes = passesOf(header, depth * samplesPerPixel);
  const needed = passes.reduce((sum, { rows, rowBytes }) => sum + rows * (1 + rowBytes), 0);
  const filtered = inflateRows(compressed, needed);
  const samplesIn = sampleReader(depth, width * samplesPerPixel);
  const pixelAt = pixelReader(header, palette, transparency);
  const pixels = new Int32Array(width * height);
  const bytes = new Uint8Array(pixels.buffer);
  let at = 0;
  for (const { left, top, across, down, columns, rows, rowBytes } of passes) {
    let above: Uint8Array = new Uint8Array(rowBytes);
    for (let y = 0; y < rows; y++, at += 1 + rowBytes) {
      const row = filtered.subarray(at + 1, at + 1 + rowBytes);
      unfilter(filtered[at], row, above, Math.ceil((depth * samplesPerPixel) / 8));
      above = row;
      const first = (top + y * down) * width + left;
      if (colourType === RGBA && depth === 8 && across === 1) bytes.set(row, 4 * first);
      else {
        const samples = samplesIn(row, columns * samplesPerPixel);
        for (let x = 0; x < columns; x++) pixels[first + x * across] = pixelAt(samples, x * samplesPerPixel);
      }
    }
  }
  return { width, height, bytes };
}
