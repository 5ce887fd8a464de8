// Real libraries draw the same scenes on anygl and in Chromium. ANYGL_PICTURES=folder keeps both pictures of each.
import 'anygl/register';
import { build } from 'esbuild';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { launchChromium } from '../support/chromium';
import { makeAssets, SCENES } from '../support/libraries';
import { differences, keepPicture, pictureIn } from '../support/libraries/likeness';
import { runScene } from '../support/libraries/scene';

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

describe.each(Object.entries(SCENES))('%s', (library, names) => {
  let page;
  beforeAll(async () => void (page = await openPage(library)));
  afterAll(() => page?.close());

  test.each(names)('%s agrees with Chromium', async (name) => {
    const theirs = pictureIn(
      await page.evaluate(`library.runScene(library.scenes.${name}, ${JSON.stringify(assets)})`),
    );
    keepPicture(`${library}-${name}-chromium`, theirs);
    const scenes = await import(`../support/libraries/${library}.ts`);
    const ours = pictureIn(await runScene(scenes[name], assets));
    keepPicture(`${library}-${name}-anygl`, ours);
    expect(differences(`${library} ${name}`, ours, theirs)).toEqual([]);
  });
});
