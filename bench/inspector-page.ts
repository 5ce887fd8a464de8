// Times the inspector on 100,000 draws of a three.js scene, and its page in Chromium: npx tsx bench/inspector-page.ts
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { launchChromium } from '../test/support/chromium';

const OPENINGS = 5;
const local = (file: string): string => fileURLToPath(new URL(file, import.meta.url));

async function secondsOf(action: () => unknown): Promise<number> {
  const start = performance.now();
  await action();
  return (performance.now() - start) / 1000;
}

const folder = mkdtempSync(path.join(tmpdir(), 'anygl-bench-'));
const [script, file] = [local('scenes/many-meshes.mjs'), path.join(folder, 'report.html')];
const alone = await secondsOf(() => execFileSync(process.execPath, [script]));
const inspected = await secondsOf(() =>
  execFileSync(process.execPath, [local('../dist/cli.js'), 'inspect', script, '--out', file]),
);
console.log(`The script takes ${alone.toFixed(1)} s alone, and ${inspected.toFixed(1)} s under the inspector.`);
console.log(`Its page is ${(statSync(file).size / 2 ** 20).toFixed(1)} MB.`);

const browser = await launchChromium();
for (const hash of ['findings', 'draw-737']) {
  const times: number[] = [];
  for (let opening = 0; opening < OPENINGS; opening++) {
    const page = await browser.newPage();
    times.push(
      await secondsOf(async () => {
        await page.goto(`${pathToFileURL(file)}#${hash}`);
        await page.waitForSelector('[data-shown]');
      }),
    );
    await page.close();
  }
  times.sort((a, b) => a - b);
  console.log(`#${hash} opens, with its picture, in ${times[OPENINGS >> 1].toFixed(2)} s (median of ${OPENINGS}).`);
}
await browser.close();
rmSync(folder, { recursive: true });
