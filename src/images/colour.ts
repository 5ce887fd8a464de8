/** Converts pictures to sRGB. Colours that sRGB lacks are clipped, and alpha is left alone. */
import { mat3, vec3 } from 'gl-matrix';
import { SRGB_PRIMARIES, srgbTransfer } from './code-points';
import type { Calibration, Primaries } from './format';
import type { Raster } from './raster';

/** From XYZ to the responses of the eye's cones, by columns. Scaling those is how one white is adapted to another. */
const BRADFORD: mat3 = [0.8951, -0.7502, 0.0389, 0.2664, 1.7135, -0.0685, -0.1614, 0.0367, 1.0296];

const diagonal = ([x, y, z]: vec3): mat3 => [x, 0, 0, 0, y, 0, 0, 0, z];

/** From linear RGB to cone responses in which the space's white is (1, 1, 1). Null if the primaries span no space. */
function toCones(primaries: Primaries): mat3 | null {
  const xyzOf = (at: number): number[] => [primaries[at], primaries[at + 1], 1 - primaries[at] - primaries[at + 1]];
  const unscaled = mat3.multiply([], BRADFORD, [0, 2, 4].flatMap(xyzOf));
  const white = vec3.transformMat3([], xyzOf(6), BRADFORD);
  const inverse = mat3.invert([], unscaled);
  if (!inverse) return null;
  const scaled = mat3.multiply([], unscaled, diagonal(vec3.transformMat3([], white, inverse)));
  return mat3.multiply([], diagonal(vec3.inverse([], white)), scaled);
}

/** Enough that the darkest bytes, where sRGB's curve is steepest, are twenty steps apart. */
const LIGHT_STEPS = 0xffff;

/** The byte of sRGB for each step of light. */
const SRGB_BYTES = new Uint8Array(LIGHT_STEPS + 1);
for (let byte = 1; byte < 256; byte++) SRGB_BYTES.fill(byte, Math.ceil(LIGHT_STEPS * srgbTransfer((byte - 0.5) / 255)));

const byteOf = (light: number): number => SRGB_BYTES[(Math.min(Math.max(light, 0), 1) * LIGHT_STEPS + 0.5) | 0];

/** Gives null for primaries that make no sense. */
export function convertToSRGB(source: Raster, { primaries, transfer, systemGamma }: Calibration): Raster | null {
  const cones = toCones(primaries);
  if (!cones) return null;
  const matrix = mat3.multiply([], mat3.invert([], toCones(SRGB_PRIMARIES)!)!, cones);
  const lights = Float64Array.from({ length: 256 }, (_, byte) => transfer(byte / 255));
  const bytes = source.bytes.slice();
  for (let at = 0; at < bytes.length; at += 4) {
    const red = lights[bytes[at]];
    const green = lights[bytes[at + 1]];
    const blue = lights[bytes[at + 2]];
    // Only ITU-R BT.2100 has a system gamma, and these are its weights.
    const gain = systemGamma ? (0.2627 * red + 0.678 * green + 0.0593 * blue) ** (systemGamma - 1) : 1;
    for (let row = 0; row < 3; row++) {
      bytes[at + row] = byteOf(gain * (matrix[row] * red + matrix[row + 3] * green + matrix[row + 6] * blue));
    }
  }
  return { ...source, bytes };
}
