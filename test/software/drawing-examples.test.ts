import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PNG } from 'pngjs';
import { expect, onTestFinished, test } from 'vitest';

function runExample(name: string, size: number) {
  const folder = mkdtempSync(join(tmpdir(), 'anygl-example-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const file = join(folder, 'out.png');
  const output = execFileSync(process.execPath, ['--import', 'tsx', `examples/${name}.ts`, file, String(size)], {
    encoding: 'utf8',
  });
  const { data } = PNG.sync.read(readFileSync(file));
  return { output, bright: (channel: number) => data.filter((byte, at) => at % 4 === channel && byte > 45).length };
}

test('the four ways give one picture, and tell what each sends', () => {
  const { output, bright } = runExample('four-ways', 200);
  expect([...output.matchAll(/(\d+) bytes sent/g)].map(([, bytes]) => Number(bytes))).toEqual([14112, 4704, 0, 0]);
  expect(output).toContain('All four pictures are the same');
  expect(bright(0)).toBeGreaterThan(50_000);
});

test('the particles, which begin out of sight, come into the picture', () => {
  expect(runExample('particles', 2000).bright(2)).toBeGreaterThan(1500);
});
