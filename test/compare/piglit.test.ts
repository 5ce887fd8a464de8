import { expect, test } from 'vitest';
import { runTests, sample } from '../../tools/piglit/run';
import { findPiglit, listTests } from '../../tools/piglit/suite';

test.each([
  ['software', 1500],
  ['native', 500],
] as const)('a seeded sample of piglit passes on the %s device', async (target, count) => {
  const root = findPiglit();
  const results = await runTests(sample(listTests(root), count, 1), { root, target, jobs: 1, timeoutSeconds: 60 });
  const withStatus = (status: string) => Object.entries(results).filter(([, outcome]) => outcome.status === status);
  expect(withStatus('failed').map(([name, { detail }]) => `${name}: ${detail}`)).toEqual([]);
  expect(withStatus('passed').length).toBeGreaterThan(count / 5);
});
