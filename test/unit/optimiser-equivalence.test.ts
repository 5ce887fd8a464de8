import { afterAll, expect, test, vi } from 'vitest';
import '../support/from-source';
import { createContext } from '../../src/entries/index';
import { generateShader, runGeneratedShader, shaderSeeds } from '../support/generated-shaders';

const optimiser = vi.hoisted(() => ({ enabled: true, skipped: 0 }));
vi.mock('../../src/glsl/ir/optimise', async (original) => {
  const { optimise } = await original<typeof import('../../src/glsl/ir/optimise')>();
  return { optimise: (shader) => (optimiser.enabled ? optimise(shader) : (optimiser.skipped++, shader)) };
});

const gl = createContext({ width: 8, height: 8, threads: 1 });
afterAll(() => gl.destroy());

test.each(shaderSeeds(24))('generated shader %i gives the same words with and without the optimiser', (seed) => {
  const shader = generateShader(seed);
  const [plain, optimised] = [false, true].map((enabled) => {
    optimiser.enabled = enabled;
    return runGeneratedShader(gl, shader);
  });
  expect(optimised, shader.source).toEqual(plain);
  expect(optimiser.skipped).toBeGreaterThan(0);
});
