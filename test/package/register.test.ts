// The one-line set-ups of the manual, each in a project of its own.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { QUARTERS, QUARTERS_PNG } from '../support/canvases';

const checkout = path.resolve(import.meta.dirname, '../..');
const project = fs.mkdtempSync(path.join(os.tmpdir(), 'anygl-register-'));
afterAll(() => fs.rmSync(project, { recursive: true }));

const modules = path.join(project, 'node_modules');
for (const name of ['dist', 'package.json']) {
  fs.cpSync(path.join(checkout, name), path.join(modules, 'anygl', name), { recursive: true });
}
fs.symlinkSync(path.join(checkout, 'node_modules/mrmime'), path.join(modules, 'mrmime'));
fs.writeFileSync(path.join(project, 'quarters.png'), QUARTERS_PNG);

const READ_IMAGE = `async function readImage() {
  const image = document.createElement('img');
  image.src = 'quarters.png';
  await new Promise((resolve, reject) => Object.assign(image, { onload: resolve, onerror: reject }));
  const gl = document.body.appendChild(document.createElement('canvas')).getContext('webgl2');
  const texture = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, await createImageBitmap(image, { premultiplyAlpha: 'none' }));
  gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
  const pixels = new Uint8Array(16);
  gl.readPixels(0, 0, 2, 2, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  return [gl instanceof WebGL2RenderingContext, gl.canvas.toDataURL().slice(0, 14), ...pixels].join();
}`;
const EXPECTED = `true,data:image/png,${QUARTERS}`;
const TEST = `${READ_IMAGE}\ntest('reads', async () => expect(await readImage()).toBe('${EXPECTED}'), 60000);`;

function run(files: Record<string, string>, ...operands: string[]): string {
  for (const [name, text] of Object.entries(files)) fs.writeFileSync(path.join(project, name), text);
  const env = { ...process.env, NODE_OPTIONS: '' };
  return execFileSync(process.execPath, operands, {
    cwd: project,
    env,
    encoding: 'utf8',
    timeout: 100_000,
    stdio: 'pipe',
  });
}

const tool = (name: string) => path.join(checkout, 'node_modules/.bin', name);

test('node --import anygl/register', () => {
  const files = { 'app.cjs': `${READ_IMAGE}\nreadImage().then(console.log);` };
  expect(run(files, '--import', 'anygl/register', 'app.cjs').trim()).toBe(EXPECTED);
});

test("Jest's setupFiles, in Node and in jsdom", () => {
  const files = {
    'jest.config.js': "module.exports = { setupFiles: ['anygl/register'], testRegex: 'jest.js$' };",
    'node.jest.js': TEST,
    'jsdom.jest.js': `/** @jest-environment jsdom */\n${TEST}`,
  };
  expect(JSON.parse(run(files, tool('jest'), '--json', '--runInBand'))).toMatchObject({ numPassedTests: 2 });
});

test("Vitest's setupFiles", () => {
  const files = {
    'vitest.config.mjs':
      "export default { test: { globals: true, environment: 'jsdom', setupFiles: ['anygl/register'] } };",
    'jsdom.test.js': TEST,
  };
  expect(JSON.parse(run(files, tool('vitest'), 'run', '--reporter', 'json'))).toMatchObject({ numPassedTests: 1 });
});
