import { expect, test } from 'vitest';
import { COMPUTE, GEOMETRY, RASTER, SCRATCH_BYTES, SHADER } from '../../src/device/software/layout/scratch';

test.each(Object.entries({ COMPUTE, GEOMETRY, RASTER }))("%s fits in a thread's scratch", (_, layout) => {
  expect(layout.BYTES).toBeLessThanOrEqual(SCRATCH_BYTES);
});

test('whole vectors lie within cache lines', () => {
  for (const start of [SHADER.lanes, SHADER.arrays, COMPUTE.shared, COMPUTE.states, RASTER.frames, RASTER.carried]) {
    expect(start % 64).toBe(0);
  }
});
