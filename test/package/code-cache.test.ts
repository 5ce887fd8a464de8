// The build keeps bytecode beside its large chunks. Each test changes a copy of it.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { inflateSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';

const PROGRAM = `const vm = require('node:vm'), accepted = [];
vm.Script = class extends vm.Script {
  constructor(...operands) { super(...operands); if (operands[1]?.cachedData) accepted.push(!this.cachedDataRejected); }
};
const gl = require('./index.js').createContext({ width: 1, height: 1, device: 'software' }), pixel = new Uint8Array(4);
gl.clearColor(1, 0, 1, 1);
gl.clear(gl.COLOR_BUFFER_BIT);
gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
console.log(JSON.stringify({ accepted, pixel: pixel.join(), renderer: gl.getString(gl.RENDERER) }));`;
const pixel = '255,0,255,255';

function runCopy(ending: string, change: (bytes: Buffer) => Buffer | string, flags: string[] = []) {
  const cwd = fs.mkdtempSync(path.join(os.tmpdir(), 'anygl-cache-'));
  onTestFinished(() => fs.rmSync(cwd, { recursive: true }));
  for (const name of ['chunks', 'platform', 'index.js', 'package.json']) {
    fs.cpSync(path.resolve(import.meta.dirname, '../../dist', name), path.join(cwd, name), { recursive: true });
  }
  for (const file of fs.readdirSync(path.join(cwd, 'chunks')).filter((name) => name.endsWith(ending))) {
    fs.writeFileSync(path.join(cwd, 'chunks', file), change(fs.readFileSync(path.join(cwd, 'chunks', file))));
  }
  return JSON.parse(execFileSync(process.execPath, [...flags, '-e', PROGRAM], { cwd, env: {}, encoding: 'utf8' }));
}

test('the Node that made the build takes its caches', () => {
  const result = runCopy('.cache', (bytes) => bytes);
  expect([new Set(result.accepted), result.pixel]).toEqual([new Set([true]), pixel]);
});

test('a cache does not tell where it was built', () => {
  const chunks = path.resolve(import.meta.dirname, '../../dist/chunks');
  const caches = fs.readdirSync(chunks).filter((name) => name.endsWith('.cache'));
  const tells = (name: string) => {
    const dictionary = fs.readFileSync(path.join(chunks, name.replace(/(?<=\.js)\..*/, '')));
    return inflateSync(fs.readFileSync(path.join(chunks, name)), { dictionary }).includes(chunks);
  };
  expect(new Set(caches.map(tells))).toEqual(new Set([false]));
});

test('with other flags V8 refuses them, and the source serves', () => {
  const result = runCopy('.cache', (bytes) => bytes, ['--no-lazy-feedback-allocation']);
  expect([new Set(result.accepted), result.pixel]).toEqual([new Set([false]), pixel]);
});

test('a damaged cache never reaches V8', () => {
  const damage = (bytes: Buffer) => bytes.fill(7, bytes.length >> 1, (bytes.length >> 1) + 8);
  expect(runCopy('.cache', damage)).toMatchObject({ accepted: [], pixel });
});

test('a patch takes effect, though it keeps the length of its chunk', () => {
  const patch = (bytes: Buffer) => String(bytes).replace('anygl software (', 'anygl patched! (');
  expect(runCopy('.js', patch)).toMatchObject({ pixel, renderer: expect.stringContaining('patched!') });
});
