import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { PNG } from 'pngjs';
import { expect, onTestFinished, test } from 'vitest';

test('the culling example draws the 21×21 squares that are in view', () => {
  const folder = mkdtempSync(path.join(tmpdir(), 'anygl-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const file = path.join(folder, 'culling.png');
  const output = execFileSync(process.execPath, ['--import', 'tsx', 'examples/compute-culling.ts', file]);
  expect(String(output)).toContain('Drew 441 of 40000 squares');

  const { data, width } = PNG.sync.read(readFileSync(file));
  const centre = (square: number) => Math.min(Math.round((square * width) / 20), width - 1);
  for (let square = 0; square < 441; square++) {
    const at = 4 * (centre(square % 21) + width * centre(Math.floor(square / 21)));
    expect(Math.max(...data.subarray(at, at + 3)), `square ${square}`).toBeGreaterThan(128);
  }
});
