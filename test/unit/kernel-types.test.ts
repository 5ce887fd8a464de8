import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';

const pathOf = (relative: string) => fileURLToPath(new URL(relative, import.meta.url));

test('operands of the wrong kind, and fields of the wrong record, do not compile', () => {
  const options = '--ignoreConfig --noEmit --strict --module preserve --target esnext --types node'.split(' ');
  const { stdout, status } = spawnSync(
    pathOf('../../node_modules/.bin/tsc'),
    [...options, pathOf('../support/kernels/mistakes.ts')],
    { encoding: 'utf8' },
  );
  expect([stdout, status]).toEqual(['', 0]);
});
