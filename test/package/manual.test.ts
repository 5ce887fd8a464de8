// Runs every `ts` block of the README and the docs as a program of its own. Blocks marked `ts fragment` are parts of one.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { transformSync } from 'esbuild';
import { afterAll, expect, test } from 'vitest';

const checkout = path.resolve(import.meta.dirname, '../..');
const pages = ['README.md', ...fs.readdirSync(path.join(checkout, 'docs')).map((name) => `docs/${name}`)]
  .filter((page) => page.endsWith('.md'))
  .map((page) => ({ page, text: fs.readFileSync(path.join(checkout, page), 'utf8') }));
const blocks = pages.flatMap(({ page, text }) =>
  [...text.matchAll(/^```ts\n(.*?)^```/gms)].map(({ 1: code, index }) => ({
    place: `${page}:${text.slice(0, index).split('\n').length}`,
    code,
  })),
);

const project = fs.mkdtempSync(path.join(os.tmpdir(), 'anygl-manual-'));
fs.mkdirSync(path.join(project, 'node_modules'));
fs.symlinkSync(checkout, path.join(project, 'node_modules/anygl'));
for (const name of ['three', 'gl-matrix']) {
  fs.symlinkSync(path.join(checkout, 'node_modules', name), path.join(project, 'node_modules', name));
}
afterAll(() => fs.rmSync(project, { recursive: true }));

test.each(blocks)('the program at $place runs', ({ code }) => {
  fs.writeFileSync(path.join(project, 'block.mjs'), transformSync(code, { loader: 'ts', target: 'node20' }).code);
  expect(() =>
    execFileSync(process.execPath, ['block.mjs'], { cwd: project, timeout: 60_000, stdio: 'pipe' }),
  ).not.toThrow();
});

test.each(pages)('the links of $page lead somewhere', ({ page, text }) => {
  const links = [...text.matchAll(/\]\((?!https?:|#)([^)#]+)/g)].map(([, target]) => target);
  expect(links.filter((link) => !fs.existsSync(path.join(checkout, path.dirname(page), link)))).toEqual([]);
});
