import { Failure } from './programs';
import { floatOf, type Commands, type Session } from './session';

function readColours({ gl, readSize, windowSize }: Session, area: number[], integer: boolean) {
  const length = 4 * area[2] * area[3];
  const [pixels, format, type, scale] = integer
    ? [new Int32Array(length), gl.RGBA_INTEGER, gl.INT, 1]
    : readSize === windowSize
      ? [new Uint8Array(length), gl.RGBA, gl.UNSIGNED_BYTE, 1 / 255]
      : [new Float32Array(length), gl.RGBA, gl.FLOAT, 1];
  gl.readPixels(...area, format, type, pixels);
  return { pixels, scale };
}

function probe(session: Session, area: number[], words: string[], channels: number, integer = false): void {
  const expected = words.slice(0, channels).map(floatOf);
  if (expected.length < channels) throw new Failure(`the probe has fewer than ${channels} values`);
  const { pixels, scale } = readColours(session, area, integer);
  for (let channel = 0; channel < channels; channel++) {
    const [value, tolerance] = [expected[channel], session.tolerance[channel]];
    for (let at = channel; at < pixels.length; at += 4) {
      if (Math.abs(pixels[at] * scale - value) <= tolerance) continue;
      const pixel = at >> 2;
      const seen = [...pixels.subarray(4 * pixel, 4 * pixel + channels)].map((part) => +(part * scale).toFixed(3));
      const place = `${area[0] + (pixel % area[2])}, ${area[1] + Math.floor(pixel / area[2])}`;
      throw new Failure(`pixel (${place}) is ${seen.join(' ')}`);
    }
  }
}

const wholeNumbers = (words: string[], count: number) => words.slice(0, count).map((word) => Math.trunc(floatOf(word)));

function scaled({ readSize }: Session, words: string[], count: number): number[] {
  return words.slice(0, count).map((word, i) => {
    const pixels = Math.trunc(Math.fround(Math.fround(floatOf(word)) * readSize[i % 2]));
    return i < 2 ? Math.min(pixels, readSize[i] - 1) : pixels;
  });
}

function colourProbes(name: string, channels: number): Commands {
  return {
    [`probe ${name}`]: (session, words) => probe(session, [...wholeNumbers(words, 2), 1, 1], words.slice(2), channels),
    [`probe all ${name}`]: (session, words) => probe(session, [0, 0, ...session.readSize], words, channels),
    [`probe warn all ${name}`]: (session, words) => probe(session, [0, 0, ...session.readSize], words, channels),
    [`probe rect ${name}`]: (session, words) => probe(session, wholeNumbers(words, 4), words.slice(4), channels),
    [`relative probe ${name}`]: (session, words) =>
      probe(session, [...scaled(session, words, 2), 1, 1], words.slice(2), channels),
    [`relative probe rect ${name}`]: (session, words) =>
      probe(session, scaled(session, words, 4), words.slice(4), channels),
  };
}

export const PROBE_COMMANDS: Commands = {
  ...colourProbes('rgb', 3),
  ...colourProbes('rgba', 4),
  'relative probe rect rgba int': (session, words) =>
    probe(session, scaled(session, words, 4), words.slice(4), 4, true),
  'probe depth'({ gl }, words) {
    const depth = new Float32Array(1);
    gl.readPixels(...wholeNumbers(words, 2), 1, 1, gl.DEPTH_COMPONENT, gl.FLOAT, depth);
    if (!(Math.abs(depth[0] - floatOf(words[2])) < 0.01)) throw new Failure(`the depth is ${depth[0]}`);
  },
  tolerance(session, words) {
    session.tolerance = words.map(floatOf);
  },
};
