import { expect, test } from 'vitest';
import { openContext } from '../support/context';
import { compileLookup, makeTexture } from '../support/lookups';

const BYTES = Array.from({ length: 256 }, (_, byte) => byte);
const toByte = (linear: number) => 255 * (linear <= 0.0031308 ? 12.92 * linear : 1.055 * linear ** (1 / 2.4) - 0.055);

function sampleEveryByte(format: string, filter: string): number[] {
  const gl = openContext();
  const parameters = { MIN_FILTER: gl[filter], MAG_FILTER: gl[filter] };
  makeTexture(gl, { size: [256, 2], format: gl[format] }, (x) => [0, x / 255, 0, 1], parameters);
  const lookUp = compileLookup(gl, 'sampler2D', 'textureLod(t, p.xy, 0.0)');
  return lookUp(BYTES.map((byte) => [(byte + 0.5) / 256, 0.25])).map(([, green]) => green);
}

test('a linear filter gives the very texel at its centre', () => {
  expect(sampleEveryByte('RGBA8', 'LINEAR')).toEqual(sampleEveryByte('RGBA8', 'NEAREST'));
});

test.each([
  ['NEAREST', 0.01],
  ['LINEAR', 1 / 15],
])('sRGB through %s is within %d of a step, and exact at black and white', (filter, tolerance) => {
  const linear = sampleEveryByte('SRGB8_ALPHA8', filter);
  expect(Math.max(...linear.map((value, byte) => Math.abs(toByte(value) - byte)))).toBeLessThan(tolerance);
  expect([linear[0], linear[255]]).toEqual([0, 1]);
});

test('linear filtering of halves keeps infinities and NaNs at their own texels, and from their neighbours', () => {
  const gl = openContext();
  const texels = [
    [Infinity, -Infinity, NaN, 65504],
    [1, 2, 3, 4],
  ];
  const linear = { MIN_FILTER: gl.LINEAR, MAG_FILTER: gl.LINEAR };
  makeTexture(gl, { format: gl.RGBA16F, size: [2, 1] }, (x) => texels[x], linear);
  const lookup = compileLookup(gl, 'sampler2D', 'textureLod(t, p.xy, 0.0)');
  expect(lookup([0.25, 0.75].map((s) => [s, 0.5, 0, 0]))).toEqual(texels);
});

test.each(['RGBA16F', 'RGBA32F', 'R11F_G11F_B10F'])('what lies past a clamped edge of %s has no effect', (format) => {
  const gl = openContext();
  const edge = { MIN_FILTER: gl.LINEAR, MAG_FILTER: gl.LINEAR, WRAP_S: gl.CLAMP_TO_EDGE, WRAP_T: gl.CLAMP_TO_EDGE };
  // In memory, a row's last texel is followed by the next row's first, and a layer's last row by the next layer.
  const texel = (x, _y, layer) => Array(4).fill(x === 0 || layer === 1 ? NaN : 2);
  makeTexture(gl, { target: gl.TEXTURE_2D_ARRAY, format: gl[format], size: [4, 2, 2] }, texel, edge);
  const lookup = compileLookup(gl, 'sampler2DArray', 'textureLod(t, p.xyz, 0.0).rgbr');
  const corners = [0.875, 1, 7, Infinity].flatMap((s) => [-3, 0.25, 0.75, 1, 9].map((t) => [s, t, 0, 0]));
  expect(lookup(corners)).toEqual(corners.map(() => [2, 2, 2, 2]));
});

test('a power whose exponent all lanes share is an exact square at 2, and is 0 for a negative base at any exponent', () => {
  const gl = openContext();
  const lookup = compileLookup(gl, 'float', 'pow(p.x, t + 2.0), pow(p.x, t + 3.0), 0, 0');
  const [[square, cube], negative] = lookup([[3], [-3]]);
  expect([square, negative]).toEqual([9, [0, 0, 0, 0]]);
  expect(cube).toBeCloseTo(27, 3);
});

test('the next layer does not decide the sign of a zero at a clamped edge', () => {
  const gl = openContext();
  const edge = { MIN_FILTER: gl.LINEAR, MAG_FILTER: gl.LINEAR, WRAP_S: gl.CLAMP_TO_EDGE, WRAP_T: gl.CLAMP_TO_EDGE };
  const lookup = compileLookup(gl, 'sampler2DArray', 'textureLod(t, p.xyz, 0.0)');
  const [belowPositive, belowNegative] = [1, -1].map((next) => {
    const texel = (_x, _y, layer) => Array(4).fill(layer === 0 ? -0 : next);
    makeTexture(gl, { target: gl.TEXTURE_2D_ARRAY, format: gl.RGBA16F, size: [2, 2, 2] }, texel, edge);
    return lookup([[0.4, 1, 0, 0]]);
  });
  expect(belowPositive).toEqual(belowNegative);
});
