// Every scene, on anygl and in Chromium. ANYGL_PICTURES=folder keeps both pictures of each.
import { readdirSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { judge } from './runner/judge';
import { bundleForBrowser, type Peer, startAnygl, startChromium } from './runner/peers';

const scenes = readdirSync(new URL('scenes', import.meta.url)).flatMap((file) => /^(.*)\.js$/.exec(file)?.[1] ?? []);

test.each(scenes)('%s agrees with Chromium', { timeout: 180_000 }, async (scene) => {
  await bundleForBrowser(scene);
  async function pictureFrom(start: Peer): Promise<string> {
    const running = await start(scene);
    onTestFinished(async () => void (await running.stop()));
    return running.draw(0);
  }
  const [ours, theirs] = await Promise.all([startAnygl, startChromium].map(pictureFrom));
  expect(judge(scene, ours, theirs)).toEqual([]);
});
