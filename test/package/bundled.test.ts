// Users' programs where packages that load files of their own tend to fail: in a bundle, under Jest, with fake timers.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { createCanvas, loadImage } from 'anygl/webgl';
import { buildSync } from 'esbuild';
import { afterAll, expect, test } from 'vitest';
import { texelsOf } from '../support/canvases';
import { imageFile, profiledPNG, PROFILES } from '../support/image-files';
import { DRAW_ON_WORKERS, DRAWN } from '../support/user-programs';

const checkout = path.resolve(import.meta.dirname, '../..');
const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'anygl-bundled-'));
afterAll(() => fs.rmSync(folder, { recursive: true }));

/** Between them, these need every codec. */
const FILES = [
  ...['420.jpg', 'ycck.jpg', 'alpha.webp', 'linear.avif', 'plain.gif'].map(imageFile),
  profiledPNG(PROFILES.swapped),
];
FILES.forEach((file, nth) => fs.writeFileSync(path.join(folder, `image-${nth}`), file));

const USE_CODECS = `
async function useCodecs({ createCanvas, loadImage }) {
  const canvas = createCanvas(3, 2);
  const gl = canvas.getContext('webgl2');
  const results = [];
  for (let nth = 0; nth < ${FILES.length}; nth++) {
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, await loadImage('image-' + nth));
    gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, gl.getParameter(gl.TEXTURE_BINDING_2D), 0);
    const texel = new Uint8Array(4);
    gl.readPixels(9, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, texel);
    results.push(texel.join());
  }
  for (const type of ['image/png', 'image/jpeg']) {
    const blob = await new Promise((resolve) => canvas.toBlob(resolve, type));
    for (const file of [await canvas.toBufferAsync(type), blob]) results.push((await loadImage(file)).width);
  }
  return results.join(' ');
}`;

const gl = createCanvas(1, 1).getContext('webgl2');
const texels = (await Promise.all(FILES.map(loadImage))).map((image) => texelsOf(gl, image)[9]);
const DECODED = `${texels.join(' ')} 3 3 3 3`;

function run(...operands: string[]) {
  const env = { ...process.env, NODE_OPTIONS: '', NO_COLOR: '1' };
  const result = spawnSync(process.execPath, operands, { cwd: folder, env, encoding: 'utf8', timeout: 100_000 });
  expect(result.status, result.stdout + result.stderr.slice(-2000)).toBe(0);
  return result;
}

/** What `npm install --omit=optional` leaves. Bundles are written outside it. */
const bare = path.join(folder, 'bare');
for (const name of ['dist', 'package.json']) {
  fs.cpSync(path.join(checkout, name), path.join(bare, 'node_modules/anygl', name), { recursive: true });
}
for (const name of ['gl-matrix', 'mrmime', 'saxes']) {
  fs.symlinkSync(path.join(checkout, 'node_modules', name), path.join(bare, 'node_modules', name));
}

test.each([
  ['app.cjs', 'with', 'cjs', checkout],
  ['app.mjs', 'with', 'esm', checkout],
  ['bare.mjs', 'without', 'esm', bare],
] as const)(
  '%s, bundled %s optional packages, draws on workers and uses every codec',
  (name, _, format, resolveDir) => {
    const contents = `import { createContext } from 'anygl';
    import createGL from 'anygl/headless-gl';
    import * as webgl from 'anygl/webgl';
    ${DRAW_ON_WORKERS} ${USE_CODECS}
    (async () => {
      console.log(await draw(createContext, process));
      console.log(await useCodecs(webgl));
      const legacy = createContext({ width: 1, height: 1, profile: 'compatibility' });
      legacy.translatef(5, 0, 0);
      console.log(legacy.getParameter(legacy.MODELVIEW_MATRIX)[12], createGL(7, 1).drawingBufferWidth, typeof ImageData);
    })();`;
    const outfile = path.join(folder, name);
    const options = { bundle: true, minify: true, platform: 'node', format, outfile } as const;
    expect(buildSync({ stdin: { contents, resolveDir }, ...options }).warnings).toEqual([]);
    const { stdout, stderr } = run(outfile);
    expect([stdout, stderr]).toEqual([`${DRAWN}\n${DECODED}\n5 7 undefined\n`, '']);
  },
);

const WEBGL = `require(${JSON.stringify(path.join(checkout, 'dist/webgl.js'))})`;

test.each(['node', 'jsdom'])("every codec works under Jest's fake timers, in its %s environment", (environment) => {
  const script = `jest.useFakeTimers(); ${USE_CODECS}
    test('codecs', async () => expect(await useCodecs(${WEBGL})).toBe('${DECODED}'), 60000);`;
  fs.writeFileSync(path.join(folder, 'codecs.test.js'), script);
  const testEnvironment = path.join(checkout, `node_modules/jest-environment-${environment}`);
  const config = JSON.stringify({ rootDir: folder, testEnvironment, transform: {} });
  const { stdout } = run(path.join(checkout, 'node_modules/jest/bin/jest.js'), '--json', '--config', config);
  expect(JSON.parse(stdout)).toMatchObject({ numPassedTests: 1, numFailedTests: 0 });
});

test("every codec works when the process's own timers, nextTick and queueMicrotask never fire", () => {
  const script = `require('node:test').mock.timers.enable();
    process.nextTick = globalThis.queueMicrotask = () => {};
    ${USE_CODECS}
    useCodecs(${WEBGL}).then((result) => require('node:fs').writeSync(1, result));`;
  fs.writeFileSync(path.join(folder, 'stalled.cjs'), script);
  expect(run('stalled.cjs').stdout).toBe(DECODED);
});
