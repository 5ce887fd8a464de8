import { expect, test } from 'vitest';
import { GEOMETRY, RASTER } from '../../src/device/software/draw/scratch';
import { SCRATCH_BYTES } from '../../src/device/software/runtime/protocol';
import { SHADER_SCRATCH_BYTES } from '../../src/device/software/shader/host';

test.each(Object.entries({ GEOMETRY, RASTER }))(
  "%s fits in a thread's scratch, after the shader's part",
  (_, layout) => {
    expect(layout.polygon).toBeGreaterThanOrEqual(SHADER_SCRATCH_BYTES);
    expect(layout.BYTES).toBeLessThanOrEqual(SCRATCH_BYTES);
  },
);
