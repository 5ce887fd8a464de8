// A short run of tools/kernel-fuzz.
import { afterAll, expect, test } from 'vitest';
import { differenceBetween } from '../../tools/kernel-fuzz/cases';
import { compareCase, Runner } from '../../tools/kernel-fuzz/compare';
import { MACHINE_ENCODERS } from '../support/encoders';
import { shaderSeeds } from '../support/generated-shaders';

const runners = ['wasm', ...MACHINE_ENCODERS].map((encoder) => new Runner(encoder, '.', encoder));
afterAll(() => runners.forEach((runner) => runner.stop()));

test.each(shaderSeeds(60))('case %i gives the same bytes under every encoder', async (seed) => {
  const { outcome, faults } = await compareCase(seed, runners, null);
  expect(faults, outcome?.sources.join('\n')).toEqual([]);
});

test('a word that differs is found, and so is a loss on one side', () => {
  const results = (...words: number[]) => new Map([['picture', words]]);
  expect(differenceBetween(results(1, 255), results(1, 254))).toBe('gave ff for fe at 1 of picture');
  expect(differenceBetween(null, results(1))).toBe('ran out of fuel');
  expect(differenceBetween(results(1), null)).toBe('did not run out of fuel');
});
