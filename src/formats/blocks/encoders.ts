/**
 * Compression, for programs that give plain pixels to an S3TC, RGTC or BPTC texture. Each block gets one line through its
 * two most distant texels. That is quick, and coarser than what a tool makes ahead of time.
 */
import { Bits, clamp, type Encoder } from './block';

const bits = new Bits();
/** Four numbers for each texel. */
const points = new Int32Array(64);
/** For each texel, how many steps along the line it lies. */
const steps = new Uint8Array(16);

function farthestFrom(texel: number, skipped: number): number {
  let [farthest, most] = [texel, 0];
  for (let other = 0; other < 16; other++) {
    const distance = (skipped >> other) & 1 ? 0 : along(texel, other, other);
    if (distance > most) [farthest, most] = [other, distance];
  }
  return farthest;
}

/** The dot product of the ways from one texel to two others. */
function along(origin: number, first: number, second: number): number {
  let sum = 0;
  for (let axis = 0; axis < 4; axis++) {
    const start = points[4 * origin + axis];
    sum += (points[4 * first + axis] - start) * (points[4 * second + axis] - start);
  }
  return sum;
}

/** The two texels at the ends of the line. `skipped` has a bit for each that does not count. */
function findEnds(skipped = 0): number[] {
  const first = farthestFrom(Math.max(31 - Math.clz32(~skipped & 0xffff), 0), skipped);
  return [first, farthestFrom(first, skipped)];
}

function findSteps([first, second]: readonly number[], count: number): void {
  const length = along(first, second, second) || 1;
  for (let texel = 0; texel < 16; texel++) {
    steps[texel] = clamp(Math.round((count * along(first, second, texel)) / length), 0, count);
  }
}

const wordOf = (texel: number, pitch: number, words = 1): number => (texel >> 2) * pitch + words * (texel & 3);

/** Takes `count` of each texel's bytes, from byte `first` on. */
function loadBytes(
  texels: Int32Array,
  from: number,
  pitch: number,
  first: number,
  count: number,
  signed = false,
): void {
  points.fill(0);
  for (let texel = 0; texel < 16; texel++) {
    for (let axis = 0; axis < count; axis++) {
      const atTop = texels[from + wordOf(texel, pitch)] << (24 - 8 * (first + axis));
      points[4 * texel + axis] = signed ? Math.max(atTop >> 24, -127) : atTop >>> 24;
    }
  }
}

function to565(texel: number): number {
  const scaled = (axis: number, most: number): number => Math.round((points[4 * texel + axis] * most) / 255);
  return (scaled(0, 31) << 11) | (scaled(1, 63) << 5) | scaled(2, 31);
}

/** In S3TC and RGTC, the two ends have the first indices and the steps between them follow. */
const indexOf = (step: number, count: number): number => (step === 0 ? 0 : step === count ? 1 : step + 1);

function putColours(texels: Int32Array, from: number, pitch: number, hasHoles: boolean): void {
  let holes = 0;
  for (let texel = 0; hasHoles && texel < 16; texel++) holes |= (~texels[from + wordOf(texel, pitch)] >>> 31) << texel;
  loadBytes(texels, from, pitch, 0, 3);
  // The order of the ends chooses between four colours, and three with a transparent one.
  const ends = findEnds(holes).toSorted((a, b) => (to565(a) - to565(b)) * (holes === 0 ? -1 : 1));
  const count = holes === 0 && to565(ends[0]) !== to565(ends[1]) ? 3 : 2;
  findSteps(ends, count);
  for (const end of ends) bits.put(to565(end), 16);
  for (let texel = 0; texel < 16; texel++) bits.put((holes >> texel) & 1 ? 3 : indexOf(steps[texel], count), 2);
}

function putChannel(texels: Int32Array, from: number, pitch: number, byte: number, signed: boolean): void {
  loadBytes(texels, from, pitch, byte, 1, signed);
  const ends = findEnds().toSorted((a, b) => points[4 * b] - points[4 * a]);
  findSteps(ends, 7);
  for (const end of ends) bits.put(points[4 * end], 8);
  for (const step of steps) bits.put(indexOf(step, 7), 3);
}

function encoder(put: (texels: Int32Array, from: number, pitch: number) => void): Encoder {
  return (blocks, at, texels, from, pitch) => {
    bits.clear();
    put(texels, from, pitch);
    bits.store(blocks, at);
  };
}

export const dxt1 = (hasAlpha: boolean): Encoder =>
  encoder((texels, from, pitch) => putColours(texels, from, pitch, hasAlpha));

export const dxt3 = encoder((texels, from, pitch) => {
  for (let texel = 0; texel < 16; texel++) bits.put(Math.round((texels[from + wordOf(texel, pitch)] >>> 24) / 17), 4);
  putColours(texels, from, pitch, false);
});

export const dxt5 = encoder((texels, from, pitch) => {
  putChannel(texels, from, pitch, 3, false);
  putColours(texels, from, pitch, false);
});

export const rgtc = (channels: number, signed: boolean): Encoder =>
  encoder((texels, from, pitch) => {
    for (let byte = 0; byte < channels; byte++) putChannel(texels, from, pitch, byte, signed);
  });

/** BPTC leaves out the highest bit of the first texel's index, so that texel must be nearer the first end. */
function findBptcEnds(): number[] {
  const ends = findEnds();
  findSteps(ends, 15);
  if (steps[0] < 8) return ends;
  for (let texel = 0; texel < 16; texel++) steps[texel] ^= 15;
  return ends.toReversed();
}

function putBptcIndices(): void {
  for (let texel = 0; texel < 16; texel++) bits.put(steps[texel], texel === 0 ? 3 : 4);
}

/** Mode 6. An end's four channels share their lowest bit, which alpha decides so that opaque stays opaque. */
export const bptc = encoder((texels, from, pitch) => {
  loadBytes(texels, from, pitch, 0, 4);
  const ends = findBptcEnds();
  bits.put(1 << 6, 7);
  for (let axis = 0; axis < 4; axis++) for (const end of ends) bits.put(points[4 * end + axis] >> 1, 7);
  for (const end of ends) bits.put(points[4 * end + 3], 1);
  putBptcIndices();
});

const LARGEST_HALF = 0x7bff;

/** Mode 3, whose ends have 10 bits. The line runs through the bits of the half floats, not their values. */
export const bptcFloat = (signed: boolean): Encoder =>
  encoder((texels, from, pitch) => {
    points.fill(0);
    for (let texel = 0; texel < 16; texel++) {
      for (let axis = 0; axis < 3; axis++) {
        const half = texels[from + wordOf(texel, pitch, 2) + (axis >> 1)] >> (16 * (axis & 1));
        const size = Math.min(half & 0x7fff, LARGEST_HALF);
        points[4 * texel + axis] = (half & 0x8000) === 0 ? size : signed ? -size : 0;
      }
    }
    const ends = findBptcEnds();
    bits.put(3, 5);
    for (const end of ends) {
      for (let axis = 0; axis < 3; axis++) bits.put(Math.trunc(points[4 * end + axis] / (signed ? 62 : 31)), 10);
    }
    putBptcIndices();
  });
