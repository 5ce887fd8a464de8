import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { expectGLError, expectPixel, openContext } from '../support/context';
import { painter } from '../support/drawing';

test('srgb: false leaves colours linear', () => {
  const gl = openContext({ srgb: false });
  gl.enable(gl.FRAMEBUFFER_SRGB);
  gl.clearColor(0.5, 0.5, 0.5, 1);
  gl.clear(gl.COLOR_BUFFER_BIT);
  expectPixel(gl, 0, 0, [128, 128, 128, 255]);
});

test('readPixels gives the mean of the samples', () => {
  const gl = openContext({ samples: 4 });
  painter(gl).pixels(gl.TRIANGLES, [
    [2.5, -99],
    [2.5, 99],
    [-99, 0],
  ]);
  expectPixel(gl, 2, 1, [128, 128, 128, 128]);
});

test('a bad option is named with its choices', () => {
  expect(() => openContext({ samples: 8 })).toThrow('The option samples must be 0 or 4, and is 8');
  expect(() => openContext({ srgb: 1 })).toThrow('The option srgb must be true or false, and is 1');
});

test('a new size clears the buffers; the same size, or a bad one, changes nothing', async () => {
  const gl = openContext({ samples: 4 });
  gl.clearColor(1, 0, 0, 1);
  gl.clear(gl.COLOR_BUFFER_BIT);
  gl.resize(16, 16);
  for (const bad of [0, 1.5, 1e6, '8']) expectGLError(gl, gl.INVALID_VALUE, () => gl.resize(8, bad), /the height/);
  const before = gl.toPNGAsync();
  gl.resize(3, 2);
  expect([gl.drawingBufferWidth, gl.drawingBufferHeight]).toEqual([3, 2]);
  expect(PNG.sync.read(Buffer.from(gl.toPNG()))).toMatchObject({ width: 3, height: 2, data: Buffer.alloc(24) });
  const { width, data } = PNG.sync.read(Buffer.from(await before));
  expect([width, ...data.subarray(-4)]).toEqual([16, 255, 0, 0, 255]);
});
