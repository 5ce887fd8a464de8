// Real libraries draw the same scenes on anygl and in Chromium. ANYGL_PICTURES=folder keeps both pictures of each.
import 'anygl/register';
import { build } from 'esbuild';
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { PNG } from 'pngjs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { launchChromium } from '../support/chromium';
import { comparePictures } from '../support/helpers';
import { countColours, makeAssets, pictureIn, SCENES } from '../support/libraries';
import { runScene, SIDE } from '../support/libraries/scene';

/** Out of 255 a channel. A pixel beyond it is an edge pixel if it lies within the range of the other's neighbours. */
const TOLERANCE = 8;
const WRONG_SHARE = 0.001;
const EDGE_SHARE = 0.02;
const MEAN_DIFFERENCE = 1;

const assets = await makeAssets();
let browser;
beforeAll(async () => (browser = await launchChromium()) && (() => browser.close()));

async function openPage(library: string) {
  const contents = `export * as scenes from './${library}'; export { runScene } from './scene';`;
  const stdin = { contents, resolveDir: path.join(import.meta.dirname, '../support/libraries') };
  const { outputFiles } = await build({ stdin, bundle: true, write: false, globalName: 'library', logLevel: 'error' });
  const page = await browser.newPage();
  await page.addScriptTag({ content: outputFiles[0].text });
  return page;
}

function keep(name: string, picture: PNG): void {
  const folder = process.env.ANYGL_PICTURES;
  if (!folder) return;
  mkdirSync(folder, { recursive: true });
  writeFileSync(path.join(folder, `${name}.png`), PNG.sync.write(picture));
}

describe.each(Object.entries(SCENES))('%s', (library, names) => {
  let page;
  beforeAll(async () => void (page = await openPage(library)));
  afterAll(() => page?.close());

  test.each(names)('%s agrees with Chromium', async (name) => {
    const theirs = pictureIn(
      await page.evaluate(`library.runScene(library.scenes.${name}, ${JSON.stringify(assets)})`),
    );
    keep(`${library}-${name}-chromium`, theirs);
    const scenes = await import(`../support/libraries/${library}.ts`);
    const ours = pictureIn(await runScene(scenes[name], assets));
    keep(`${library}-${name}-anygl`, ours);

    expect(countColours(theirs), 'colours').toBeGreaterThan(100);
    const { wrong, edges } = comparePictures(ours, theirs, TOLERANCE);
    const mean = ours.data.reduce((sum, value, at) => sum + Math.abs(value - theirs.data[at]), 0) / ours.data.length;
    if (process.env.ANYGL_PICTURES) console.log(library, name, { wrong, edges, mean });
    expect(wrong, 'pixels that differ away from any edge').toBeLessThanOrEqual(WRONG_SHARE * SIDE * SIDE);
    expect(edges, 'pixels that differ on edges').toBeLessThanOrEqual(EDGE_SHARE * SIDE * SIDE);
    expect(mean, 'mean difference').toBeLessThanOrEqual(MEAN_DIFFERENCE);
  });
});
