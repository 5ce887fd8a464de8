import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PNG } from 'pngjs';
import { expect, onTestFinished, test } from 'vitest';

test('the four streaming patterns go round their rings without a wait, and give one picture', () => {
  const folder = mkdtempSync(join(tmpdir(), 'anygl-streaming-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const file = join(folder, 'out.png');
  const output = execFileSync(process.execPath, ['--import', 'tsx', 'examples/streaming.ts', file], {
    encoding: 'utf8',
  });
  const bytes = 400 * 512 * 12;
  expect(output.split('\n').slice(0, 5)).toEqual([
    `sub-data: ${bytes} bytes copied, 0 waits`,
    `orphaning: ${bytes} bytes copied, 0 waits`,
    `unsynchronised-ring: ${bytes} bytes copied, 0 waits`,
    'persistent-ring: 0 bytes copied, 0 waits',
    `All four pictures are the same: ${file}`,
  ]);
  const lit = PNG.sync.read(readFileSync(file)).data.filter((byte, at) => at % 4 === 0 && byte > 0);
  expect(lit.length).toBeGreaterThan(100_000);
});
