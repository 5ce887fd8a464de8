import { randomBytes } from 'node:crypto';
import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import * as inNode from '../../src/platform/png';
import * as inBrowsers from '../../src/platform/png.browser';

// Noise does not compress, so the larger picture fills every buffer on the way.
test.each([
  [1, 1],
  [701, 513],
])('noise of %d×%d is written alike by every encoder, and read back by another library', async (width, height) => {
  const rgba = randomBytes(4 * width * height);
  const file = inNode.encodePNG(width, height, rgba);
  expect((await inNode.encodePNGAsync(width, height, rgba)).equals(file)).toBe(true);
  for (const written of [file, Buffer.from(inBrowsers.encodePNG(width, height, rgba))]) {
    const read = PNG.sync.read(written);
    expect([read.width, read.height, read.data.equals(rgba)]).toEqual([width, height, true]);
  }
});
