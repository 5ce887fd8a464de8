/** How ASTC's integers make the two colours at the ends of a partition's line. */
import { packClamped } from './block';

/** Opaque magenta, for illegal blocks and for those of high dynamic range. */
export const ERROR_COLOUR = 0xffff00ff | 0;

/** Red, green, blue and alpha, each for the first end and then the second. */
const pairs = new Int32Array(8);

function setPair(channel: number, first: number, second: number): void {
  pairs[2 * channel] = first;
  pairs[2 * channel + 1] = second;
}

/** With `stepped`, the second integer is a signed step from the first, to which it also lends a highest bit. */
function readPair(channel: number, values: Uint8Array, at: number, stepped: boolean): void {
  const first = stepped ? (values[at] >> 1) | (values[at + 1] & 128) : values[at];
  setPair(channel, first, stepped ? first + ((values[at + 1] << 25) >> 26) : values[at + 1]);
}

const plain = (end: number): number => packClamped(pairs[end], pairs[2 + end], pairs[4 + end], pairs[6 + end]);

const nearerBlue = (end: number): number =>
  packClamped(
    (pairs[end] + pairs[4 + end]) >> 1,
    (pairs[2 + end] + pairs[4 + end]) >> 1,
    pairs[4 + end],
    pairs[6 + end],
  );

export const integersOf = (mode: number): number => 2 * (mode >> 2) + 2;

/** Reads the integers from `at` on, and sets `ends[end]` and the next. */
export function readEnds(mode: number, values: Uint8Array, at: number, ends: Int32Array, end: number): void {
  const stepped = (mode & 1) === 1;
  let swapped = false;
  setPair(3, 255, 255);
  if (mode === 0 || mode === 4 || mode === 5) {
    for (let channel = 0; channel < 3; channel++) readPair(channel, values, at, stepped);
    if (mode > 0) readPair(3, values, at + 2, stepped);
  } else if (mode === 1) {
    const grey = (values[at] >> 2) | (values[at + 1] & 0xc0);
    for (let channel = 0; channel < 3; channel++) setPair(channel, grey, grey + (values[at + 1] & 63));
  } else if (mode === 6 || mode === 10) {
    const scale = values[at + 3];
    for (let channel = 0; channel < 3; channel++)
      setPair(channel, (values[at + channel] * scale) >> 8, values[at + channel]);
    if (mode === 10) readPair(3, values, at + 4, false);
  } else if ((mode & 10) === 8) {
    for (let channel = 0; channel < integersOf(mode) >> 1; channel++)
      readPair(channel, values, at + 2 * channel, stepped);
    // Giving the brighter end first asks for more precision near grey.
    swapped = pairs[1] + pairs[3] + pairs[5] < pairs[0] + pairs[2] + pairs[4];
  } else {
    ends[end] = ends[end + 1] = ERROR_COLOUR;
    return;
  }
  ends[end] = swapped ? nearerBlue(1) : plain(0);
  ends[end + 1] = swapped ? nearerBlue(0) : plain(1);
}
