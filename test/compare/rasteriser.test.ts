import { createContext } from 'anygl';
import { expect, test } from 'vitest';
import { comparePictures } from '../support/helpers';
import { createMesaContext } from '../support/mesa';
import { drawRasterScene, HEIGHT, RASTER_SCENES, WIDTH } from '../support/raster-scenes';

test.each(Object.entries(RASTER_SCENES))('%s match Mesa apart from edge pixels', (_, scene) => {
  const [ours, theirs] = [createContext, createMesaContext].map((create) => {
    using gl = create({ width: WIDTH, height: HEIGHT });
    return drawRasterScene(gl, scene);
  });
  expect(new Set(new Uint32Array(theirs.data.buffer)).size, 'colours in the picture').toBeGreaterThan(10);
  const { wrong, edges } = comparePictures(ours, theirs, 3);
  // Where tiny triangles meet, a pixel that changes hands need not resemble its neighbours.
  expect(wrong).toBeLessThanOrEqual(3);
  expect(edges).toBeLessThanOrEqual(0.002 * WIDTH * HEIGHT);
});
