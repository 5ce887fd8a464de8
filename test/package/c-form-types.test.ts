import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';

const pathOf = (relative: string) => fileURLToPath(new URL(relative, import.meta.url));

test("the built types accept C's forms and the short ones, and nothing else", () => {
  const options = '--ignoreConfig --noEmit --strict --module nodenext --target esnext --types node'.split(' ');
  const { stdout, status } = spawnSync(
    pathOf('../../node_modules/.bin/tsc'),
    [...options, pathOf('../support/c-form-calls.mts')],
    { encoding: 'utf8' },
  );
  expect([stdout, status]).toEqual(['', 0]);
});
