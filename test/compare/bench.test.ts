import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { disagreement } from '../../bench/runner/measure';
import type { Outcome } from '../../bench/runner/session';

test('the benchmark runs, and finds that anygl and llvmpipe agree on the headline scenes', () => {
  const command = ['--import', 'tsx', 'bench/main.ts', 'headline', '--once', '--size', 'small', '--markdown'];
  expect(execFileSync(process.execPath, command, { encoding: 'utf8' }).match(/^\|.*\d× \|/gm)).toHaveLength(8);
});

test('it notices a blank picture, a wrong picture and wrong numbers', () => {
  const outcome = (kind: Outcome['kind'], { buffer }) => ({ renderer: '', kind, bytes: new Uint8Array(buffer) });
  const rows = (lit: number) => outcome('picture', new Uint8Array(16 * 16 * 4).fill(255, 0, lit * 16 * 4));
  expect(disagreement(rows(4), rows(4), 16)).toBeNull();
  expect(disagreement(rows(0), rows(0), 16)).toMatch(/blank/);
  expect(disagreement(rows(4), rows(8), 16)).toMatch(/pixels differ/);
  expect(disagreement(outcome('floats', Float32Array.of(1)), outcome('floats', Float32Array.of(NaN)), 1)).toMatch(
    /NaN/,
  );
});
