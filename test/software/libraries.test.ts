// Real libraries run unchanged. test/compare/libraries.test.ts holds the same pictures against Chromium's.
import 'anygl/register';
import { describe, expect, test } from 'vitest';
import { countColours, makeAssets, pictureIn, SCENES } from '../support/libraries';
import { runScene } from '../support/libraries/scene';

const assets = await makeAssets();

describe.each(Object.entries(SCENES))('%s', (library, names) => {
  test.each(names)('%s draws a shaded picture with no error', async (name) => {
    const scenes = await import(`../support/libraries/${library}.ts`);
    expect(countColours(pictureIn(await runScene(scenes[name], assets)))).toBeGreaterThan(100);
  });
});
