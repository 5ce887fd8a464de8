import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { SIGNATURES } from '../../src/device/native/functions';
import { openContext } from '../support/context';
import { commands } from '../support/mesa/registry';

function run(script: string, env = {}) {
  const source = `const { createContext } = require('anygl'); ${script}`;
  return spawnSync(process.execPath, ['--input-type=commonjs', '-e', source], {
    encoding: 'utf8',
    env: { ...process.env, ...env },
  });
}

const OPEN = `try { createContext({ device: 'native' }); } catch (error) { console.log(error.message); }`;

test('RENDERER names the driver and the EGL device', () => {
  const gl = openContext();
  expect(gl.getParameter(gl.RENDERER)).toMatch(/.+ \(native, EGL device \d+, 4\.\d.*\)/);
});

test('the software device never loads koffi', () => {
  const { stdout } = run(
    `createContext().toPNG(); console.log(Object.keys(require.cache).some((f) => /koffi/.test(f)));`,
  );
  expect(stdout).toBe('false\n');
});

const WITHOUT_KOFFI = `require.cache[require.resolve('koffi')] = { loaded: true, get exports() { throw new Error('absent'); } };`;

test.each([
  ['koffi', WITHOUT_KOFFI, {}, /npm install koffi/],
  ['Linux', `Object.defineProperty(process, 'platform', { value: 'darwin' });`, {}, /needs Linux, and this is darwin/],
  ['a driver', '', { __EGL_VENDOR_LIBRARY_FILENAMES: '/absent.json' }, /driver/],
  ['the chosen device', '', { ANYGL_EGL_DEVICE: '99' }, /"99", and EGL lists only 0/],
])('without %s, the error says so', (_, setUp, env, message) => {
  const { stdout } = run(setUp + OPEN, env);
  expect(stdout).toMatch(/^The native device is not available: /);
  expect(stdout).toMatch(message);
});

test('worker threads draw at once, and may end with their contexts open', () => {
  const draw = `
    const gl = require(${JSON.stringify(process.cwd())}).createContext({ width: 64, height: 64, device: 'native' });
    const { workerData, parentPort } = require('node:worker_threads');
    const pixel = new Uint8Array(4);
    for (let i = 0; i < 50; i++) {
      gl.clearColor(workerData / 255, 0, 0, 1);
      gl.clear(gl.COLOR_BUFFER_BIT);
      gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
    }
    parentPort.postMessage(pixel[0]);`;
  const { stdout, stderr, status } = run(`
    const { Worker } = require('node:worker_threads');
    const drawn = (workerData) => new Promise((resolve) => {
      const worker = new Worker(${JSON.stringify(draw)}, { eval: true, workerData });
      worker.on('message', (red) => worker.on('exit', () => resolve(red)));
    });
    Promise.all([10, 20, 30].map(drawn)).then(async (reds) => console.log(...reds, await drawn(40)));`);
  expect({ stdout, stderr, status }).toEqual({ stdout: '10 20 30 40\n', stderr: '', status: 0 });
});

test('every signature agrees with the Khronos registry', () => {
  const letters = { void: 'v', GLboolean: 'b', GLint: 'i', GLsizei: 'i', GLuint: 'u', GLenum: 'u', GLbitfield: 'u' };
  Object.assign(letters, { GLuint64: 'U', GLintptr: 'p', GLsizeiptr: 'p', GLsync: 'p', GLfloat: 'f', GLdouble: 'd' });
  const letterOf = ({ type, stars }) => (stars > 0 ? 'p' : letters[type]);
  for (const [name, signature] of Object.entries(SIGNATURES)) {
    const { result, parameters } = commands[name[0].toUpperCase() + name.slice(1).replace(/(ARB|EXT)$/, '')];
    expect(signature.replace(/[zsS]/g, 'p'), name).toBe(`${letterOf(result)}:${parameters.map(letterOf).join('')}`);
  }
});

test("collecting what an earlier copy of anygl left, as between Jest's files, does not harm a later one", () => {
  const { stdout } = run(`
    require('node:v8').setFlagsFromString('--expose-gc');
    let view = (() => {
      const gl = createContext({ device: 'native' });
      const [buffer] = gl.createBuffers(1);
      gl.namedBufferStorage(buffer, 64, gl.MAP_READ_BIT | gl.MAP_PERSISTENT_BIT);
      const mapped = gl.mapNamedBufferRange(buffer, 0, 64, gl.MAP_READ_BIT | gl.MAP_PERSISTENT_BIT);
      gl.destroy();
      return mapped;
    })();
    for (const file of Object.keys(require.cache)) if (!file.includes('koffi')) delete require.cache[file];
    const gl = require('anygl').createContext({ device: 'native' });
    const [buffer] = gl.createBuffers(1);
    gl.namedBufferData(buffer, Uint8Array.of(7), gl.STATIC_DRAW);
    view = null;
    (async () => {
      for (let turn = 0; turn < 3; turn++) {
        require('node:vm').runInNewContext('gc')();
        await new Promise((resolve) => setTimeout(resolve, 1));
      }
      const byte = new Uint8Array(1);
      gl.getNamedBufferSubData(buffer, 0, byte);
      console.log(byte.join());
    })();`);
  expect(stdout).toBe('7\n');
});
