// Unchanged programs, moved to this device by ANYGL_DEVICE, draw what they draw on the software device.
import 'anygl/register';
import { createContext } from 'anygl';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { PNG } from 'pngjs';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { comparePictures, type Picture } from '../support/helpers';
import { makeAssets, pictureIn, SCENES } from '../support/libraries';
import { runScene } from '../support/libraries/scene';

afterEach(() => vi.unstubAllEnvs());

async function expectSameOnBoth(draw: () => Picture | Promise<Picture>) {
  vi.stubEnv('ANYGL_DEVICE', 'software');
  const software = await draw();
  vi.stubEnv('ANYGL_DEVICE', 'native');
  const { wrong, edges } = comparePictures(await draw(), software, 8);
  expect(wrong / (software.width * software.height)).toBeLessThan(0.002);
  expect(edges / (software.width * software.height)).toBeLessThan(0.04);
}

test('ANYGL_DEVICE chooses the device unless the option does', () => {
  vi.stubEnv('ANYGL_DEVICE', 'native');
  const contexts = [createContext(), createContext({ device: 'software' })];
  onTestFinished(() => contexts.forEach((gl) => gl.destroy()));
  expect(contexts.map((gl) => gl.getParameter(gl.RENDERER).includes('(native'))).toEqual([true, false]);
});

const assets = await makeAssets();

test.each(SCENES.three)('the three.js scene %s', async (name) => {
  const scenes = await import('../support/libraries/three');
  await expectSameOnBoth(async () => pictureIn(await runScene(scenes[name], assets)));
});

test.each([
  ['compute-culling'],
  ['four-ways', '200'],
  ['frame-capture'],
  ['particles', '2000'],
  ['streaming'],
  ['three-scene'],
])('the example %s', async (name, ...size) => {
  const cwd = mkdtempSync(path.join(tmpdir(), 'anygl-native-'));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  const command = ['--import', import.meta.resolve('tsx'), path.resolve(`examples/${name}.ts`), `${name}.png`, ...size];
  await expectSameOnBoth(() => {
    execFileSync(process.execPath, command, { cwd });
    return PNG.sync.read(readFileSync(path.join(cwd, `${name}.png`)));
  });
});
