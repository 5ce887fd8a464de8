import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createContext } from 'anygl';
import { expect, onTestFinished, test } from 'vitest';
import { CONSTANTS } from '../../src/constants.evaluated';
import { resultAssertions } from '../support/getter-results';

const pathOf = (relative: string) => fileURLToPath(new URL(relative, import.meta.url));

function expectToCompile(file: string) {
  const options = '--ignoreConfig --noEmit --strict --module nodenext --target esnext --types node'.split(' ');
  const { stdout, status } = spawnSync(pathOf('../../node_modules/.bin/tsc'), [...options, file], { encoding: 'utf8' });
  expect([stdout, status]).toEqual(['', 0]);
}

test("the built types accept C's forms and the short ones, and nothing else", () => {
  expectToCompile(pathOf('../support/c-form-calls.mts'));
});

test("a getter's type is that of what it returns, for every enum that it takes", () => {
  using gl = createContext({ profile: 'compatibility', errors: 'record' });
  const assertions = resultAssertions(gl, Object.keys(CONSTANTS));
  expect(assertions.length).toBeGreaterThan(600);
  const folder = mkdtempSync(join(tmpdir(), 'anygl-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const file = join(folder, 'getter-results.mts');
  const start = `import { createContext } from ${JSON.stringify(pathOf('../../dist/index.mjs'))}; const gl = createContext();`;
  writeFileSync(file, [start, ...assertions].join('\n'));
  expectToCompile(file);
});
