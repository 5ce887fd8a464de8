/** Where bitmaps and pixels are drawn, and with what colour and texture coordinates. */
import * as GL from '../../../constants.generated';
import { saturate } from '../../../glsl/link/variant';
import { checkNumber, checkValues } from '../../arguments';
import type { Context } from '../../context';
import { clamp } from '../../state/values';
import { Draw, type Geometry } from '../geometry';
import { COLOUR, FOG_COORD, POSITION, SECONDARY_COLOUR, SLOTS, TEXTURE_COORD, TEXTURE_UNITS } from '../slots';
import type { LegacyEffect } from '../source';
import { legacyOf } from '../state';
import { capture, PLACE_WORDS, placeOf } from './capture';
import { placeAt, ViewVolume } from './clipping';

/** Every attribute takes its current value. */
export const NO_ARRAYS: Geometry = { attributes: Array.from({ length: SLOTS }, () => null), untyped: true };

const KEPT_OUTPUTS = Object.entries({
  gl_FrontColor: 4,
  gl_FrontSecondaryColor: 4,
  gl_TexCoord: 4 * TEXTURE_UNITS,
  gl_FogFragCoord: 1,
});

const CAPTURE_VERTEX: LegacyEffect = {
  name: 'raster position',
  words: 0,
  captures: {
    words: KEPT_OUTPUTS.reduce((sum, [, length]) => sum + length, PLACE_WORDS),
    values: (b, outputs, written) => [
      ...placeOf(b, outputs),
      ...KEPT_OUTPUTS.flatMap(([name, length]) =>
        Array.from({ length }, (_, at) => {
          const value = written.named(name)[at] ?? b.float(0);
          return name.endsWith('Color') ? saturate(b, value) : value;
        }),
      ),
    ],
  },
};

/** Sets the raster position, which goes through the vertex stage as a point would. If it is clipped, it is not valid. */
export function rasterPos4f(gl: Context, x: number, y: number, z: number, w: number): void {
  for (const value of [x, y, z, w]) checkNumber(value, 'each coordinate');
  const legacy = legacyOf(gl);
  const draw = new Draw(GL.POINTS, 0, 1);
  draw.geometry = NO_ARRAYS;
  const [oldX, oldY, oldZ, oldW] = legacy.immediate.currentValue(POSITION);
  let captured: Float32Array;
  legacy.immediate.attribute(POSITION, x, y, z, w);
  try {
    captured = capture(gl, CAPTURE_VERTEX, draw, Uint32Array.of(0));
  } finally {
    legacy.immediate.attribute(POSITION, oldX, oldY, oldZ, oldW);
  }
  const [inWindow] = new ViewVolume(gl).visiblePart([placeAt(captured, 0)]);
  if (inWindow === undefined) {
    legacy.raster = { ...legacy.raster, isValid: false };
    return;
  }
  const values = Array.from(captured.subarray(PLACE_WORDS));
  const [colour, secondary, coordinates, [fog]] = KEPT_OUTPUTS.map(([, length]) => values.splice(0, length));
  const position = [...inWindow, captured[3]].map(Math.fround);
  legacy.raster = { isValid: true, position, colour, secondary, coordinates, distance: Math.abs(fog) };
  legacy.selection?.hit(position[2]);
}

/** Sets the raster position in window coordinates, with the current colour and texture coordinates as they are. */
export function windowPos3f(gl: Context, x: number, y: number, z: number): void {
  for (const value of [x, y, z]) checkNumber(value, 'each coordinate');
  const legacy = legacyOf(gl);
  const { immediate, fog, units } = legacy;
  const { near, far } = gl.state;
  const [colour, secondary] = [COLOUR, SECONDARY_COLOUR].map((slot) =>
    immediate.currentValue(slot).map((value) => clamp(value, 0, 1)),
  );
  legacy.raster = {
    isValid: true,
    position: [x, y, near + clamp(z, 0, 1) * (far - near), 1].map(Math.fround),
    colour,
    secondary,
    coordinates: units.flatMap((_, unit) => immediate.currentValue(TEXTURE_COORD + unit)),
    distance: fog[GL.FOG_COORD_SRC][0] === GL.FOG_COORD ? immediate.currentValue(FOG_COORD)[0] : 0,
  };
  legacy.selection?.hit(legacy.raster.position[2]);
}

/** Sets the raster position. */
export function rasterPos2f(gl: Context, x: number, y: number): void {
  rasterPos4f(gl, x, y, 0, 1);
}

/** Sets the raster position from an array. */
export function rasterPos2fv(gl: Context, v: ArrayLike<number>): void {
  checkValues(v, 2);
  rasterPos2f(gl, v[0], v[1]);
}

/** Sets the raster position. */
export function rasterPos3f(gl: Context, x: number, y: number, z: number): void {
  rasterPos4f(gl, x, y, z, 1);
}

/** Sets the raster position from an array. */
export function rasterPos3fv(gl: Context, v: ArrayLike<number>): void {
  checkValues(v, 3);
  rasterPos3f(gl, v[0], v[1], v[2]);
}

/** Sets the raster position from an array. */
export function rasterPos4fv(gl: Context, v: ArrayLike<number>): void {
  checkValues(v, 4);
  rasterPos4f(gl, v[0], v[1], v[2], v[3]);
}

/** Sets the raster position in window coordinates. */
export function windowPos2f(gl: Context, x: number, y: number): void {
  windowPos3f(gl, x, y, 0);
}

/** Sets the raster position in window coordinates from an array. */
export function windowPos2fv(gl: Context, v: ArrayLike<number>): void {
  checkValues(v, 2);
  windowPos2f(gl, v[0], v[1]);
}

/** Sets the raster position in window coordinates from an array. */
export function windowPos3fv(gl: Context, v: ArrayLike<number>): void {
  checkValues(v, 3);
  windowPos3f(gl, v[0], v[1], v[2]);
}
