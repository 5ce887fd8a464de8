// The one-line set-ups of the manual, each in a project of its own.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { buildSync } from 'esbuild';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { QUARTERS, QUARTERS_PNG } from '../support/canvases';

const checkout = path.resolve(import.meta.dirname, '../..');
const project = fs.mkdtempSync(path.join(os.tmpdir(), 'anygl-register-'));
afterAll(() => fs.rmSync(project, { recursive: true }));

const modules = path.join(project, 'node_modules');
for (const name of ['dist', 'package.json']) {
  fs.cpSync(path.join(checkout, name), path.join(modules, 'anygl', name), { recursive: true });
}
for (const name of ['gl-matrix', 'mrmime', 'saxes'])
  fs.symlinkSync(path.join(checkout, 'node_modules', name), path.join(modules, name));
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
  const file = await (await fetch(new Request('quarters.png', { signal: new AbortController().signal }))).arrayBuffer();
  const worker = new Worker(URL.createObjectURL(new Blob(['onmessage = ({ data }) => postMessage(new Float32Array(data.byteLength))'])));
  worker.postMessage(file);
  const { data } = await new Promise((resolve) => (worker.onmessage = resolve));
  gl.canvas.style.width = '4em';
  const { width } = await new Promise((resolve) => new ResizeObserver(([entry]) => resolve(entry.contentRect)).observe(gl.canvas));
  const classes = [file instanceof ArrayBuffer, data instanceof Float32Array && data.length === file.byteLength];
  return [gl instanceof WebGL2RenderingContext, gl.canvas.toDataURL().slice(0, 14), ...pixels, ...classes, width].join();
}`;
const EXPECTED = `true,data:image/png,${QUARTERS},true,true,64`;
const TEST = `${READ_IMAGE}\ntest('reads', async () => expect(await readImage()).toBe('${EXPECTED}'), 60000);`;
// In two parts, or Vitest would take it for this file's own.
const IN_JSDOM = '/** @jest' + '-environment jsdom */';

function run(files: Record<string, string>, ...operands: string[]): string {
  for (const [name, text] of Object.entries(files)) fs.writeFileSync(path.join(project, name), text);
  const env = { ...process.env, NODE_OPTIONS: '', NODE_PATH: '' };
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

test.each(['cjs', 'esm'] as const)('a bundle in %s form, far from any package', (format) => {
  const elsewhere = fs.mkdtempSync(path.join(os.tmpdir(), 'anygl-bundle-'));
  onTestFinished(() => fs.rmSync(elsewhere, { recursive: true }));
  const outfile = path.join(elsewhere, format === 'cjs' ? 'app.cjs' : 'app.mjs');
  const stdin = {
    contents: `import 'anygl/register';\n${READ_IMAGE}\nreadImage().then(console.log);`,
    resolveDir: project,
  };
  expect(buildSync({ stdin, bundle: true, minify: true, platform: 'node', format, outfile }).warnings).toEqual([]);
  expect(run({}, outfile).trim()).toBe(EXPECTED);
});

test('without the optional packages, a 2D context names what it needs', () => {
  const source = `try { document.createElement('canvas').getContext('2d'); } catch ({ message }) { console.log(typeof Path2D, message); }`;
  expect(run({ 'flat.cjs': source }, '--import', 'anygl/register', 'flat.cjs')).toMatch(
    /^undefined .*npm install @napi-rs\/canvas/,
  );
});

test("Jest's setupFiles, in Node and in jsdom", () => {
  const files = {
    'jest.config.js': "module.exports = { setupFiles: ['anygl/register'], testRegex: 'jest.js$' };",
    'node.jest.js': TEST,
    'jsdom.jest.js': `${IN_JSDOM}\n${TEST}`,
    'faked.jest.js': `${IN_JSDOM}\njest.useFakeTimers();\n${TEST}`,
  };
  expect(JSON.parse(run(files, tool('jest'), '--json', '--runInBand'))).toMatchObject({ numPassedTests: 3 });
});

test('a mock of 2D in a later set-up file of Jest keeps its classes, and WebGL is real', () => {
  const files = {
    'mock.config.js':
      "module.exports = { setupFiles: ['anygl/register', './mock.js'], testRegex: 'mocked.js$', testEnvironment: 'jsdom' };",
    'mock.js': `window.CanvasRenderingContext2D ??= class { isMock = true; };
      HTMLCanvasElement.prototype.getContext = jest.fn((kind) => (kind === '2d' ? new CanvasRenderingContext2D() : null));`,
    'mocked.js': `${TEST}\ntest('mocks', () => expect(document.createElement('canvas').getContext('2d').isMock).toBe(true));`,
  };
  expect(JSON.parse(run(files, tool('jest'), '--json', '-c', 'mock.config.js'))).toMatchObject({ numPassedTests: 2 });
});

test("Vitest's setupFiles", () => {
  const files = {
    'vitest.config.mjs':
      "export default { test: { globals: true, environment: 'jsdom', setupFiles: ['anygl/register'] } };",
    'jsdom.test.js': TEST,
  };
  expect(JSON.parse(run(files, tool('vitest'), 'run', '--reporter', 'json'))).toMatchObject({ numPassedTests: 1 });
});
