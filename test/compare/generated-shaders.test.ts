import { createContext } from 'anygl';
import { afterAll, expect, test } from 'vitest';
import { generateShader, runGeneratedShader, shaderSeeds } from '../support/generated-shaders';
import { createMesaContext } from '../support/mesa';

const ours = createContext({ width: 8, height: 8 });
const mesa = createMesaContext({ width: 8, height: 8 });
afterAll(() => [ours, mesa].forEach((gl) => gl.destroy()));

test.each(shaderSeeds(24))('generated shader %i gives the words that Mesa does', (seed) => {
  const shader = generateShader(seed);
  expect(runGeneratedShader(ours, shader), shader.source).toEqual(runGeneratedShader(mesa, shader));
});
