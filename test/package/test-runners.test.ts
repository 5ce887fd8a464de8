// What test runners do to a library: fake its timers, and load it anew for each file.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { MACHINE_ENCODERS } from '../support/encoders';
import { resultOf } from '../support/processes';
import { HOT_DRAWS } from '../support/user-programs';

const checkout = path.resolve(import.meta.dirname, '../..');

const EVERY_WAIT = `
  const canvas = createCanvas(256, 256);
  const gl = canvas.getContext('webgl2');
  gl.clear(gl.COLOR_BUFFER_BIT);
  const file = await canvas.toBufferAsync();
  const blob = await new Promise((resolve) => canvas.toBlob(resolve));
  const image = await loadImage(file);
  const png = await createContext({ width: 8 }).toPNGAsync();
  const results = [file.readUInt32BE(16), blob.type, image.width, png.readUInt32BE(16)];`;
const RESULTS = [256, 'image/png', 256, 8];

/** Runs the files in one process, and gives what each wrote with `report`. */
function runJest(files: string[]): unknown[] {
  const project = fs.mkdtempSync(path.join(os.tmpdir(), 'anygl-jest-'));
  onTestFinished(() => fs.rmSync(project, { recursive: true }));
  fs.mkdirSync(path.join(project, 'node_modules'));
  fs.symlinkSync(checkout, path.join(project, 'node_modules/anygl'));
  fs.writeFileSync(path.join(project, 'jest.config.js'), 'module.exports = { transform: {} };');
  const prelude = `const { createContext } = require('anygl');
    const { createCanvas, loadImage } = require('anygl/webgl');
    const report = (value) => require('node:fs').appendFileSync('reports', JSON.stringify(value) + '\\n');`;
  files.forEach((body, index) => {
    const source = `${prelude}\ntest('it', async () => { ${body} }, 60000);`;
    fs.writeFileSync(path.join(project, `${index}.test.js`), source);
  });
  const jest = [path.join(checkout, 'node_modules/.bin/jest'), '--runInBand'];
  const env = { ...process.env, NODE_OPTIONS: '' };
  const { status, stderr } = spawnSync(process.execPath, jest, { cwd: project, env, encoding: 'utf8', timeout: 1e5 });
  expect(status === 0 ? '' : stderr).toBe('');
  const lines = fs.readFileSync(path.join(project, 'reports'), 'utf8').trim().split('\n');
  return lines.map((line) => JSON.parse(line));
}

const FAKE = "require('node:test').mock.timers.enable();";

test.each([
  ['before', FAKE, ''],
  ['after', '', FAKE],
])("node:test's fake timers, enabled %s anygl loads, stall no wait", (_, before, after) => {
  expect(resultOf(`${after} ${EVERY_WAIT} return results;`, { before })).toEqual(RESULTS);
});

test("Jest's fake timers stall no wait", () => {
  expect(runJest([`jest.useFakeTimers(); ${EVERY_WAIT} report(results);`])).toEqual([RESULTS]);
});

test("Jest's files share one heap, and each one's contexts end with it", () => {
  const body = `
    let heaps = 0;
    WebAssembly.Memory = new Proxy(WebAssembly.Memory, { construct: (Memory, [limits]) => (heaps++, new Memory(limits)) });
    const gl = (globalThis.kept = createContext({ width: 64, height: 64 }));
    gl.namedBufferData(gl.createBuffers(1)[0], 2 ** 31 - 1, gl.STATIC_DRAW);
    gl.clear(gl.COLOR_BUFFER_BIT);
    await gl.toPNGAsync();

    jest.resetModules();
    const again = require('anygl').createContext({ errors: 'record' });
    again.namedBufferData(again.createBuffers(1)[0], 2 ** 31 - 1, again.STATIC_DRAW);
    report([heaps, again.getError() === gl.OUT_OF_MEMORY, gl.toPNG().length > 0]);`;
  // Two such buffers do not fit: the last file's must have gone, and a file's second registry must meet its first's.
  expect(runJest([body, body, body])).toEqual([
    [1, true, true],
    [0, true, true],
    [0, true, true],
  ]);
});

test.runIf(MACHINE_ENCODERS.length > 0)("in each of Jest's files, hot kernels become machine code", () => {
  const picture = resultOf(`${HOT_DRAWS} return hotPicture(createContext);`, { env: { ANYGL_KERNELS: 'wasm' } });
  const body = `${HOT_DRAWS}
    createContext();
    const before = codeBytes();
    report([hotPicture(createContext, { threads: 2 }), codeBytes() > before]);`;
  expect(runJest([body, body])).toEqual(Array(2).fill([picture, true]));
});

test("a kernel that turns hot as one of Jest's files ends is not compiled by that file's modules", () => {
  const body = `
    const gl = (globalThis.kept = createContext({ width: 8, height: 8, threads: 1 }));
    report(gl.getError());
    // One job makes the kernel hot, and the next is left waiting.
    const program = gl.createShaderProgramv(gl.COMPUTE_SHADER, [\`#version 450
      layout(local_size_x = 64) in; layout(binding = 0) buffer B { float b[]; };
      void main() { for (int i = 0; i < 300000; i++) b[gl_LocalInvocationIndex] += sin(float(i)); }\`]);
    gl.useProgram(program);
    gl.bindBufferBase(gl.SHADER_STORAGE_BUFFER, 0, gl.createBuffers(1)[0]);
    gl.bufferData(gl.SHADER_STORAGE_BUFFER, 256, gl.STATIC_DRAW);
    gl.dispatchCompute(1, 1, 1);
    gl.finish();
    gl.dispatchCompute(1000, 1, 1);`;
  expect(runJest([body, body])).toEqual([0, 0]);
});
