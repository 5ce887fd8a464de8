/** Puts the report's patches together into pictures, and makes those visible. */
import { bytesPerPixel, channelsOf, contains, numbersOf, type Pixels } from '../../data/pixels';
import type { Report } from '../../data/report';
import { valueText } from '../../data/words';

const MOST_KEPT_BYTES = 128 * 2 ** 20;
const MOST_KEPT_PICTURES = 4;
/** The report's PNG files have one chunk of data, between these. */
const [PNG_HEAD_BYTES, PNG_TAIL_BYTES] = [41, 16];

export function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = characters.charCodeAt(at);
  return bytes;
}

/** A `Response` would do this too, but takes several times as long to start, and a picture has thousands of patches. */
export async function inflate(packed: Uint8Array<ArrayBuffer>): Promise<Uint8Array> {
  const { readable, writable } = new DecompressionStream('deflate');
  const [reader, writer] = [readable.getReader(), writable.getWriter()];
  void writer.write(packed).then(() => writer.close());
  const chunks: Uint8Array[] = [];
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) chunks.push(chunk.value);
  const bytes = new Uint8Array(chunks.reduce((sum, { length }) => sum + length, 0));
  let at = 0;
  for (const chunk of chunks) {
    bytes.set(chunk, at);
    at += chunk.length;
  }
  return bytes;
}

/** A browser's own decoding would multiply the bytes by their alpha. Each row is the difference from the one above. */
async function decode(png: string, rowBytes: number, height: number): Promise<Uint8Array<ArrayBuffer>> {
  const rows = await inflate(fromBase64(png).subarray(PNG_HEAD_BYTES, -PNG_TAIL_BYTES));
  const bytes = new Uint8Array(rowBytes * height);
  for (let row = 0; row < height; row++) {
    const [from, to] = [row * (rowBytes + 1) + 1, (height - 1 - row) * rowBytes];
    for (let at = 0; at < rowBytes; at++)
      bytes[to + at] = rows[from + at] + (row === 0 ? 0 : bytes[to + rowBytes + at]);
  }
  return bytes;
}

export class Pictures {
  private readonly decoded = new Map<number, Promise<Pixels>>();
  private decodedBytes = 0;
  private readonly composed = new Map<number, Pixels>();

  constructor(private readonly report: Report) {}

  /** One patch alone. */
  patch(index: number): Promise<Pixels> {
    if (this.decoded.has(index)) return this.decoded.get(index)!;
    const patch = this.report.patches[index];
    const rowBytes = patch.width * bytesPerPixel(patch.encoding);
    if ((this.decodedBytes += rowBytes * patch.height) > MOST_KEPT_BYTES) {
      this.decoded.clear();
      this.decodedBytes = 0;
    }
    const pixels = decode(this.report.pictures[patch.picture], rowBytes, patch.height).then((bytes) => ({
      ...patch,
      bytes,
    }));
    this.decoded.set(index, pixels);
    return pixels;
  }

  /** A patch laid over all those before it. */
  async picture(index: number): Promise<Pixels> {
    const { patches } = this.report;
    const chain: number[] = [];
    let first = index;
    for (; !this.composed.has(first) && patches[first].over >= 0; first = patches[first].over) chain.push(first);
    const base = this.composed.get(first) ?? (await this.patch(first));
    const picture = { ...base, bytes: base.bytes.slice() };
    const size = bytesPerPixel(base.encoding);
    for (const { x, y, width, height, bytes } of await Promise.all(chain.reverse().map((each) => this.patch(each)))) {
      for (let row = 0; row < height; row++) {
        picture.bytes.set(
          bytes.subarray(row * width * size, (row + 1) * width * size),
          ((y + row) * base.width + x) * size,
        );
      }
    }
    this.composed.set(index, picture);
    if (this.composed.size > MOST_KEPT_PICTURES) this.composed.delete(this.composed.keys().next().value!);
    return picture;
  }

  /** The channels of one pixel of a picture, or null if it has no such pixel. */
  async valueAt(index: number, x: number, y: number): Promise<number[] | null> {
    const { patches } = this.report;
    while (index >= 0 && !contains(patches[index], x, y)) index = patches[index].over;
    if (index < 0) return null;
    const patch = await this.patch(index);
    const size = bytesPerPixel(patch.encoding);
    const at = ((y - patch.y) * patch.width + x - patch.x) * size;
    return Array.from(numbersOf({ ...patch, bytes: patch.bytes.slice(at, at + size) }));
  }
}

const NOT_A_NUMBER = [255, 0, 255, 255];

/** The values that are shown as black and as white. */
function rangeOf({ encoding }: Pixels, numbers: ArrayLike<number>): [low: number, high: number] {
  if (encoding === 'bytes') return [0, 255];
  const isColour = channelsOf(encoding) === 4;
  let [low, high] = [Infinity, -Infinity];
  for (let at = 0; at < numbers.length; at++) {
    const value = numbers[at];
    // Depths crowd together, far from the values that a buffer is cleared to.
    if ((isColour && at % 4 === 3) || !Number.isFinite(value) || (encoding === 'depth' && (value === 0 || value === 1)))
      continue;
    low = Math.min(low, value);
    high = Math.max(high, value);
  }
  if (encoding === 'depth') return low <= high ? [low, high] : [0, 1];
  const isLight = (encoding === 'halves' || encoding === 'floats') && low >= 0;
  return isLight || low > high ? [0, 1] : [Math.min(low, 0), Math.max(high, 1)];
}

/** Draws the pixels, and says how their values were scaled, if they were. */
export function paint(canvas: HTMLCanvasElement, pixels: Pixels, showsAlpha: boolean): string {
  const { width, height, encoding } = pixels;
  const numbers = numbersOf(pixels);
  const channels = channelsOf(encoding);
  const [low, high] = rangeOf(pixels, numbers);
  // The nearest depth is black and the furthest is grey, which leaves white for the background.
  const brightest = encoding === 'depth' ? 200 : 255;
  const opaque = { bytes: 255, halves: 1, floats: 1 }[encoding as string];
  const image = new ImageData(width, height);
  const { data } = image;
  for (let row = 0, from = 0; row < height; row++) {
    for (let to = (height - 1 - row) * width * 4, end = to + width * 4; to < end; to += 4, from += channels) {
      let sum = 0;
      for (let channel = 0; channel < 3; channel++) {
        const value = numbers[from + (channels === 1 ? 0 : channel)];
        data[to + channel] =
          encoding === 'depth' && value === 1 ? 255 : ((value - low) / (high - low || 1)) * brightest;
        sum += value;
      }
      data[to + 3] = showsAlpha && opaque ? (numbers[from + 3] / opaque) * 255 : 255;
      if (Number.isNaN(sum)) data.set(NOT_A_NUMBER, to);
    }
  }
  Object.assign(canvas, { width, height });
  canvas.getContext('2d')!.putImageData(image, 0, 0);
  if (encoding === 'depth') return `Depth from ${valueText(low)} (black) to ${valueText(high)} (grey); 1 is white.`;
  return encoding === 'bytes'
    ? ''
    : `Values from ${valueText(low)} (black) to ${valueText(high)} (white); NaN is magenta.`;
}
