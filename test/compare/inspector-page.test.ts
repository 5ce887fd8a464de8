// Each job has a faulty and a corrected program. Their pages are opened from files, with no network.
import { pathToFileURL } from 'node:url';
import { PNG } from 'pngjs';
import { afterAll, afterEach, assert, describe, expect, test } from 'vitest';
import { launchChromium } from '../support/chromium';
import { inspect, inspectStatements } from '../support/inspector';

const browser = await launchChromium();
const page = await browser.newPage({ offline: true });
afterAll(() => browser.close());

const WIDE = { width: 1280, height: 800 };
const NARROW = { width: 375, height: 667 };

// A test fails on a script error, and on a request for something that is not in the file.
const faults: string[] = [];
page.on('pageerror', (error) => faults.push(error.message));
page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
page.on('request', (request) => request.isNavigationRequest() || faults.push(request.url()));
afterEach(() => assert.deepEqual(faults.splice(0), []));

async function open(file: string, size = WIDE) {
  await page.setViewportSize(size);
  await page.goto(pathToFileURL(file).href);
  const heading = () => page.locator('h2').textContent();
  await heading();
  return {
    heading,
    text: async (selector = 'main') => (await page.locator(selector).first().innerText()).replaceAll(/\s+/g, ' '),
    texts: (selector: string) => page.locator(selector).allTextContents(),
    async go(hash: string) {
      const before = await heading();
      await page.evaluate((each) => (location.hash = each), hash);
      await expect.poll(heading, { timeout: 20_000 }).not.toBe(before);
    },
    /** The pixels of a canvas, once the viewer has drawn this attachment. */
    async pixels(canvas: string, slot = 'colour') {
      await page.waitForSelector(`[data-shown="${slot}"]`);
      const address = await page.locator(canvas).evaluate((each: HTMLCanvasElement) => each.toDataURL());
      const bytes = [...PNG.sync.read(Buffer.from(address.split(',')[1], 'base64')).data];
      return Array.from({ length: bytes.length / 4 }, (_, at) => bytes.slice(4 * at, 4 * at + 4));
    },
    async expectOnFirstScreen(selector: string) {
      const { y, height } = (await page.locator(selector).first().boundingBox())!;
      expect(y + height).toBeLessThan(size.height);
    },
  };
}

const run = (file: string, args: string[], options: string[] = []) =>
  inspect(`test/support/inspected/${file}.mjs`, args, 'report.html', options).file;

const faulty = (file: string, job: string, size = WIDE) => open(run(file, [job]), size);

async function corrected(file: string, job: string, ...rest: string[]) {
  const opened = await open(run(file, [job, 'corrected', ...rest]));
  expect(await opened.heading()).toBe('Nothing was found');
  return opened;
}

describe('a draw', () => {
  test('shows its blocks, its textures and whether they are complete, its target and its fixed state', async () => {
    const { text, texts, go } = await faulty('opengl', 'state');
    expect(await text('.finding')).toMatch(/opaque black from wood.*level 1 is missing.*gl.generateMipmap/);
    await go('draw-1');
    expect(await text('.sampler')).toMatch(/wood sampler2D, unit 0.*incomplete: TEXTURE_MIN_FILTER.*2×2.*RGBA8/);
    expect(await text('.blocks')).toMatch(/Look uniform block at binding 0.*tint vec3, offset 0 1, 0.5, 0.25/);
    expect(await texts('.matrix span')).toEqual(['1', '2', '3', '4']);
    expect(await text('.fixed-state')).toMatch(
      /the default framebuffer size 32×32.*cull BACK.*depth test off.*blend off/,
    );

    const sound = await corrected('opengl', 'state');
    await sound.go('draw-1');
    expect(await sound.text('.sampler')).toContain('status complete size 2×2, 2 levels');
  });

  test('of three.js that is black, or whose texture was never uploaded, says so', async () => {
    const unlit = await faulty('three', 'black');
    expect(await unlit.text('.finding')).toMatch(/Mesh "crate", painted only black.*the scene has none/);
    await unlit.go('draw-1');
    expect(await unlit.text('.uniforms')).toContain('ambientLightColor vec3, all zeros');

    const bare = await faulty('three', 'texture');
    expect(await bare.text('.finding')).toMatch(/never uploaded.*material.map.needsUpdate = true/);
    await bare.go('draw-1');
    expect(await bare.text('.textures')).toMatch(/map sampler2D.*every texel is 0 size 1×1/);

    const textured = await corrected('three', 'texture');
    await textured.go('draw-1');
    expect(await textured.text('.textures')).toContain('status complete size 4×4');
  });

  test('has a picture that marks what it painted, can be enlarged, and scales its depth', async () => {
    const { go, text, pixels } = await corrected('three', 'black');
    await go('draw-1');
    expect(await text()).toContain('MeshLambertMaterial "clay"');
    const [picture, marks] = [await pixels('.picture'), await pixels('.marks')];
    // The marks have several dots to a pixel.
    const scale = Math.sqrt(marks.length / picture.length);
    const under = (dot: number) =>
      picture[96 * Math.floor(dot / (96 * scale * scale)) + Math.floor((dot % (96 * scale)) / scale)];
    const marked = marks.flatMap(([, , , alpha], dot) => (alpha > 0 ? [under(dot)] : []));
    expect(marked.length).toBeGreaterThan(30);
    expect(marked.filter((pixel) => String(pixel) === String(picture[0]))).toEqual([]);

    const width = async () => (await page.locator('.picture').boundingBox())!.width;
    const before = await width();
    await page.getByTitle('Zoom in').click();
    expect(await width()).toBeGreaterThan(1.8 * before);

    await page.getByLabel('Attachment').selectOption('depth');
    const greys = (await pixels('.picture', 'depth')).map(([red]) => red);
    expect([Math.min(...greys), Math.max(...greys.filter((grey) => grey < 255)), greys[0]]).toEqual([0, 200, 255]);
  });
});

describe('a run of 1,000 draws', () => {
  test('is a tree that can be searched and stepped through, and draw 737 opens with all its state', async () => {
    const { heading, text, texts } = await faulty('opengl', 'thousandDraws');
    const press = async (...keys: string[]) => {
      for (const key of keys) await page.keyboard.press(key);
      return heading();
    };
    expect(await texts('.finding .message')).toEqual([
      expect.stringMatching(/^Draw 737 made no pixel: every vertex has the same/),
    ]);
    expect(await press('/', '7', '3', '7', 'Enter')).toBe('Draw 737: drawArrays');
    expect(await text()).toMatch(/frame 3 › row15.*tint vec4 1, 1, 1, 737.*gl_Position.*viewport 32×32/);
    expect(await text('[aria-selected=true]')).toContain('Draw 737');
    expect([
      await press('ArrowRight'),
      await press('ArrowUp', 'k'),
      await press(']', 'j'),
      await press('[', 'j'),
    ]).toEqual([738, 736, 751, 501].map((number) => `Draw ${number}: drawArrays`));

    await press('/');
    await page.keyboard.type('no pixel row15');
    expect(await texts('[role=treeitem] .label')).toEqual([
      'Frame 3',
      'Pass: the screen',
      'row15',
      'Draw 737: drawArrays',
    ]);
    await press('Escape', 'Home', 'ArrowLeft');
    expect((await texts('[role=treeitem] .label')).slice(0, 2)).toEqual(['Frame 1', 'Frame 2']);
    await corrected('opengl', 'thousandDraws');
  });

  test('keeps the frames that an option chooses, and says how to get another draw', async () => {
    const { text, texts, go } = await open(run('opengl', ['thousandDraws', 'corrected'], ['--frames', '2']));
    expect(await text()).toContain('750 draws left out, as --frames chose');
    expect((await texts('[role=treeitem]'))[0]).toBe('Frame 2250 draws');
    await go('draw-737');
    expect(await text()).toContain('--draws 737');
  });
});

test('a pixel of the final picture lists the draws that covered it, and why each was kept or rejected', async () => {
  const history = async ({ texts }) => {
    await page.locator('.final .sheet').hover();
    await page.waitForSelector('.history');
    return texts('.history li');
  };
  expect(await history(await faulty('opengl', 'pixel'))).toEqual([
    'Draw 7: beyond rejected: clipped by a plane',
    'Draw 6: stencilled rejected: failed the stencil test',
    'Draw 5: clear rejected: discarded by the shader',
    'Draw 4: boxed rejected: outside the scissor box',
    'Draw 3: turned rejected: culled by its facing',
    expect.stringMatching(/^Draw 2: far rejected: failed the depth test \(LESS\) against 0\.7[45]/),
    expect.stringMatching(/^Draw 1: near kept, and blended, at depth 0\.7[45]\d* 255, 0, 0, 255$/),
    'Clear set it to 0, 0, 0, 0',
  ]);
  const sound = await history(await corrected('opengl', 'pixel'));
  expect(sound.filter((entry) => entry.includes(' kept')).length).toBe(7);
});

describe('the first screen', () => {
  test.each([
    ['exception', /^The script threw TypeError: Cannot read properties of undefined/, /^\d+ .*options.count/],
    ['shader', /^A shader failed The fragment shader did not compile: .*brightness/, /^4 colour = vec4\(brightness\)/],
    [
      'rejected',
      /^Draw 1 was rejected, which ended the run .*need 12 bytes.*0: position 2 0, 0.8 0 -0.8, -0.8/,
      /^\d+ gl.drawElements/,
    ],
  ])('starts with the failure of the job %s, and its numbered source', async (job, words, line) => {
    const { text, expectOnFirstScreen } = await faulty('opengl', job, NARROW);
    expect([await text('.card'), await text('.marked')]).toEqual([
      expect.stringMatching(words),
      expect.stringMatching(line),
    ]);
    await expectOnFirstScreen('.marked');
    await corrected('opengl', job);
  });

  test('names a count of 0', async () => {
    const { text, go } = await faulty('opengl', 'noCount');
    expect(await text('.card')).toMatch(/^Draw 1 made no pixel: its count is 0/);
    await go('draw-1');
    expect(await text('.vertices')).toContain('0 -0.8, -0.8');
    await corrected('opengl', 'noCount');
  });

  test('keeps apart the invisible meshes of one geometry and one line, each with its cause', async () => {
    const { texts } = await faulty('three', 'invisible');
    expect((await texts('.finding .message')).map((each) => each.replaceAll(/raw \d+, /g, 'raw ')).sort()).toEqual([
      expect.stringMatching(/^Draw Mesh "early", is not in the picture: later draws painted over.*"left"/),
      expect.stringMatching(/^Draw Mesh "flat", made no pixel: every vertex has the same gl_Position/),
      expect.stringMatching(/^Draw Mesh "late", made no pixel: it failed the depth test against.*"right"/),
      expect.stringMatching(/^three.js never drew Mesh "distant": it lies beyond the camera's far plane/),
    ]);
    expect(new Set(await texts('.finding .place')).size).toBe(1);
    await corrected('three', 'invisible');
  });
});

test.each(['strideOf12', 'strideOf0'])(
  'the job %s shows overlaps, unread bytes, values and vertex boundaries',
  async (job) => {
    const { text, texts, go } = await faulty('opengl', job);
    expect(await text('.finding')).toMatch(/byte 12 .* as position of vertex 1 and as tint of vertex 0.*the stride 24/);
    await go('draw-1');
    expect(await texts('.bytes .number')).toEqual(['0', '12', '24', '36', '48', '60']);
    expect(await text('.overlap')).toBe(
      '00 00 80 3f 00 00 00 00 00 00 00 00 position[1] = 1, 0, 0 tint[0] = 1, 0, 0 overlap',
    );
    expect([(await texts('.overlap')).length, (await texts('.unread')).length]).toEqual([2, 2]);

    const sound = await corrected('opengl', job);
    await sound.go('draw-1');
    expect([await sound.texts('.bytes .number'), await sound.texts('.overlap, .unread')]).toEqual([
      ['0', '24', '48'],
      [],
    ]);
  },
);

test('every wait is listed, and the memory page agrees', async () => {
  const waitsOf = async ({ go, texts }) => {
    await go('events');
    const calls = (await texts('.wait .message')).map((each) => each.split(' ')[1]);
    await go('memory');
    return [calls, await texts('td:nth-child(7)')];
  };
  expect(await waitsOf(await faulty('opengl', 'waits'))).toEqual([
    ['readPixels', 'finish', 'clientWaitSync', 'mapBuffer', 'toPNG'],
    ['1'],
  ]);
  expect(await waitsOf(await corrected('opengl', 'waits'))).toEqual([[], ['0']]);
});

test('a fix that is suggested to a WebGL script runs there, and cures it', async () => {
  const { text } = await faulty('opengl', 'fixInWebGL');
  const [fix] = /gl\.\w+\(\w*\)/.exec(await text('.finding .fix'))!;
  expect(fix).toBe('gl.bindVertexArray(null)');
  await corrected('opengl', 'fixInWebGL', fix);
});

test.each([[[]], [['corrected']]])('at 375 pixels, with %j, no text is small and nothing is too wide', async (args) => {
  const { go, heading } = await open(run('three', ['texture', ...args]), NARROW);
  for (const hash of ['draw-1', 'events', 'memory', 'program-0', 'findings']) {
    await go(hash);
    const [smallest, width] = await page.evaluate(() => [
      Math.min(...[...document.querySelectorAll('main *')].map((each) => parseFloat(getComputedStyle(each).fontSize))),
      document.documentElement.scrollWidth,
    ]);
    expect([hash, smallest >= 13, width]).toEqual([hash, true, NARROW.width]);
  }
  await page.getByRole('button', { name: 'Steps' }).click();
  await page.getByRole('treeitem', { name: 'Draw 1' }).click();
  await expect.poll(heading, { timeout: 20_000 }).toBe('Draw 1: Mesh "crate"');
});

test('labels, groups, shaders, lines and exceptions stay text', async () => {
  const MARKUP = `</script></title><b id="made">"bold" & 'not'</b><!--`;
  const { file } = inspectStatements(
    `const label = ${JSON.stringify(MARKUP)};
    for (const [kind, name] of [[gl.BUFFER, 1], [gl.VERTEX_ARRAY, 1], [gl.PROGRAM, program]]) gl.objectLabel(kind, name, label);
    gl.pushDebugGroup(gl.DEBUG_SOURCE_APPLICATION, 0, label);
    gl.drawArrays(gl.TRIANGLES, 0, 6); // <b id="made">
    throw new Error(label);`,
    'report.html',
    MARKUP,
  );
  const { go, text } = await open(file);
  for (const hash of ['draw-1', 'memory', 'program-0', 'findings']) {
    await go(hash);
    expect([await text(), await page.locator('#made').count()]).toEqual([expect.stringContaining(MARKUP), 0]);
  }
  expect(await text('.tree')).toContain(MARKUP);
});

test('a run of 100,000 draws keeps a late fault, and says what it left out', async () => {
  const { file } = inspectStatements(
    `for (let i = 1; i <= 100000; i++) gl.drawArrays(gl.POINTS, 2, i === 77777 ? 2 : 1);`,
    'report.html',
  );
  const { heading, text } = await open(file);
  expect(await text()).toMatch(/100,000 draws in 1 frame.*94,999 draws left out.*--draws 5001-6000/);
  await page.getByText('See draw 77777').first().click();
  await expect.poll(heading, { timeout: 20_000 }).toBe('Draw 77777: drawArrays');
  expect(await text('.vertices')).toContain('outside the buffer');
  expect(await page.getByRole('treeitem').count()).toBeLessThan(100);
});
