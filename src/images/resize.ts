/** Scales pictures as Chromium does for each `resizeQuality` of `createImageBitmap`. */
import { type Raster, rearrange } from './raster';

interface Filter {
  /** In pixels, how far from a sample's position the weights reach. */
  readonly radius: number;
  weight(distance: number): number;
}

const LINEAR: Filter = { radius: 1, weight: (distance) => 1 - distance };

/** Mitchell and Netravali's cubic, with both parameters a third. */
const CUBIC: Filter = {
  radius: 2,
  weight: (distance) =>
    distance < 1
      ? ((21 * distance - 36) * distance * distance + 16) / 18
      : (((36 - 7 * distance) * distance - 60) * distance + 32) / 18,
};

/** Along one axis: the old pixels that each new one mixes, and their weights, `count` of each to a pixel. */
interface Taps {
  readonly size: number;
  readonly count: number;
  readonly indices: Int32Array;
  readonly weights: Float32Array;
}

function tapsOf(size: number, count: number, tap: (pixel: number, nth: number) => [number, number]): Taps {
  const [indices, weights] = [new Int32Array(size * count), new Float32Array(size * count)];
  for (let at = 0; at < indices.length; at++) [indices[at], weights[at]] = tap(Math.floor(at / count), at % count);
  return { size, count, indices, weights };
}

const filterTaps = ({ radius, weight }: Filter, oldSize: number, size: number): Taps =>
  tapsOf(size, 2 * radius, (pixel, nth) => {
    const position = ((pixel + 0.5) * oldSize) / size - 0.5;
    const index = Math.floor(position) - radius + 1 + nth;
    return [Math.min(Math.max(index, 0), oldSize - 1), weight(Math.abs(index - position))];
  });

/** For the next level of a mipmap. An odd size takes three pixels at a time, so that none is left out. */
function halvingTaps(oldSize: number): Taps {
  const weights = oldSize === 1 ? [1] : oldSize % 2 === 0 ? [0.5, 0.5] : [0.25, 0.5, 0.25];
  return tapsOf(Math.max(oldSize >> 1, 1), weights.length, (pixel, nth) => [2 * pixel + nth, weights[nth]]);
}

/** Mixes old rows into one, then that row's pixels. `rounding` is added before a sum is cut to a whole number. */
function mix({ width, bytes: old }: Raster, across: Taps, down: Taps, rounding: number): Raster {
  const bytes = new Uint8Array(4 * across.size * down.size);
  const row = new Float32Array(4 * width);
  for (let y = 0, at = 0; y < down.size; y++) {
    row.fill(0);
    for (let tap = y * down.count; tap < (y + 1) * down.count; tap++) {
      const [start, weight] = [down.indices[tap] * row.length, down.weights[tap]];
      for (let byte = 0; byte < row.length; byte++) row[byte] += weight * old[start + byte];
    }
    for (let x = 0; x < across.size; x++) {
      for (let channel = 0; channel < 4; channel++) {
        let sum = rounding;
        for (let tap = x * across.count; tap < (x + 1) * across.count; tap++) {
          sum += across.weights[tap] * row[4 * across.indices[tap] + channel];
        }
        bytes[at++] = Math.min(Math.max(sum, 0), 255);
      }
    }
  }
  return { width: across.size, height: down.size, bytes };
}

const filtered = (source: Raster, width: number, height: number, filter: Filter): Raster =>
  mix(source, filterTaps(filter, source.width, width), filterTaps(filter, source.height, height), 0.5);

const halved = (source: Raster): Raster => mix(source, halvingTaps(source.width), halvingTaps(source.height), 0);

/** Blends the two levels of a mipmap that suit the change of area. Half a level is taken off, for sharpness. */
function fromMipmap(source: Raster, width: number, height: number): Raster {
  const level = Math.max(Math.log2((source.width * source.height) / (width * height)) / 2 - 0.5, 0);
  let finer = source;
  for (let nth = 0; nth < Math.floor(level); nth++) finer = halved(finer);
  const result = filtered(finer, width, height, LINEAR);
  const share = level % 1;
  if (share === 0) return result;
  const { bytes } = result;
  const coarser = filtered(halved(finer), width, height, LINEAR).bytes;
  for (let at = 0; at < bytes.length; at++) bytes[at] += (coarser[at] - bytes[at]) * share + 0.5;
  return result;
}

function pixelated(source: Raster, width: number, height: number): Raster {
  const nearest = (index: number, size: number, oldSize: number): number =>
    Math.ceil(((index + 0.5) * oldSize) / size) - 1;
  return rearrange(
    source,
    width,
    height,
    (x, y) => nearest(y, height, source.height) * source.width + nearest(x, width, source.width),
  );
}

/** Each channel is scaled by itself. */
export function resize(source: Raster, width: number, height: number, quality: ResizeQuality): Raster {
  if (quality === 'pixelated') return pixelated(source, width, height);
  if (quality === 'low') return filtered(source, width, height, LINEAR);
  const enlarges = width > source.width && height > source.height;
  return quality === 'high' && enlarges ? filtered(source, width, height, CUBIC) : fromMipmap(source, width, height);
}
