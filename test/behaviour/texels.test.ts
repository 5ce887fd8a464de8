import { expect, test } from 'vitest';
import { openContext } from '../support/context';

test.each([
  ['whole short rows', 6, 0, 6],
  ['parts of short rows', 6, 1, 4],
  ['parts of long rows', 1030, 3, 1025],
])('%s that need no conversion move without their neighbours', (_, width, x, count) => {
  const gl = openContext();
  const [texture] = gl.createTextures(gl.TEXTURE_2D_ARRAY, 1);
  gl.textureStorage3D(texture, 1, gl.RGBA8, width, 3, 2);
  const source = Uint32Array.from({ length: width * 6 }, (_, at) => at + 1);
  for (const side of ['PACK', 'UNPACK']) {
    gl.pixelStorei(gl[`${side}_ROW_LENGTH`], width);
    gl.pixelStorei(gl[`${side}_IMAGE_HEIGHT`], 3);
  }
  const inBox = (at: number) => at % width >= x && at % width < x + count && at % (3 * width) >= width;
  const box = [texture, 0, x, 1, 0, count, 2, 2, gl.RGBA, gl.UNSIGNED_BYTE] as const;

  gl.textureSubImage3D(...box, source.subarray(width + x));
  const stored = new Uint32Array(source.length);
  gl.getTextureImage(texture, 0, gl.RGBA, gl.UNSIGNED_BYTE, stored);
  expect(stored.join()).toBe(source.map((value, at) => (inBox(at) ? value : 0)).join());

  const read = new Uint32Array(source.length).fill(7);
  gl.getTextureSubImage(...box, read.subarray(width + x));
  expect(read.join()).toBe(source.map((value, at) => (inBox(at) ? value : 7)).join());
});
