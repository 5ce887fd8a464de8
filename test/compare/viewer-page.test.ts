// The viewer's page in Chromium, and recordings as Chromium and ffmpeg read them.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import type { Browser, Page } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { launchChromium } from '../support/chromium';
import { CHECKOUT, makeProject, startCommand, startViewer, WITH_OPENGL, WITH_PAGE } from '../support/viewer';

const PATIENTLY = { timeout: 60_000 };
const project = makeProject({}, ['three']);
let browser: Browser;
beforeAll(async () => void (browser = await launchChromium()));
afterAll(() => browser.close().then(project.remove));

async function open(folder: string, script: string, viewport = { width: 900, height: 400 }) {
  const viewer = await startViewer(folder, [script]);
  const page = await browser.newPage({ viewport });
  onTestFinished(async () => void (await Promise.all([page.close(), viewer.stop()])));
  page.setDefaultTimeout(PATIENTLY.timeout);
  await page.goto(viewer.address);
  return { viewer, page };
}

function openSource(source: string, viewport?: { width: number; height: number }) {
  project.write('main.mjs', source);
  return open(project.folder, 'main.mjs', viewport);
}

const pictureIn = (page: Page) => page.locator('canvas').evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL());
const framesIn = async (page: Page) => Number(await page.textContent('#frames'));

async function waitForFrames(page: Page, count: number) {
  const frames = await framesIn(page);
  await expect.poll(() => framesIn(page), PATIENTLY).toBeGreaterThanOrEqual(frames + count);
}

async function drag(page: Page) {
  await page.mouse.move(450, 220);
  await page.mouse.down();
  await page.mouse.move(500, 250, { steps: 3 });
  await page.mouse.up();
}

async function expectChange(page: Page, act: () => Promise<void>) {
  const before = await pictureIn(page);
  await act();
  await expect.poll(async () => (await pictureIn(page)) !== before, PATIENTLY).toBe(true);
}

const orbiting = (start: string) => `
  ${start}
  import * as THREE from 'three';
  import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
  const renderer = new THREE.WebGLRenderer({ canvas });
  renderer.setSize(300, 200);
  const camera = new THREE.PerspectiveCamera(50, 1.5).translateZ(3);
  const scene = new THREE.Scene().add(new THREE.Mesh(new THREE.BoxGeometry(), new THREE.MeshNormalMaterial()));
  const controls = new OrbitControls(camera, canvas);
  const render = () => renderer.render(scene, camera);
  controls.addEventListener('end', () => console.log(controls.getAzimuthalAngle()));`;
const ON_DEMAND = "controls.addEventListener('change', render); render();";
const IN_MEMORY = "import 'anygl/register'; const canvas = document.createElement('canvas');";

test.each([
  [
    'in a page, with an animation loop',
    `${orbiting(IN_MEMORY)} document.body.append(canvas); renderer.setAnimationLoop(render);`,
  ],
  ['outside its page, drawn on demand', orbiting(IN_MEMORY) + ON_DEMAND],
  ['with no page', orbiting("import { createCanvas } from 'anygl/webgl'; const canvas = createCanvas();") + ON_DEMAND],
])('OrbitControls turns and zooms a three.js scene %s', async (_, source) => {
  const { page, viewer } = await openSource(source);
  await expectChange(page, () => drag(page));
  // OrbitControls makes a whole turn in the canvas's height.
  await expect.poll(() => parseFloat(viewer.output.stdout), PATIENTLY).toBeCloseTo((-2 * Math.PI * 50) / 200);
  await expectChange(page, () => page.mouse.wheel(0, 300));
});

test('the OpenGL example follows the size of the tab, a key, a drag and the wheel', async () => {
  const { page } = await open(CHECKOUT, 'examples/orbit.ts');
  await expect.poll(() => page.textContent('#size'), PATIENTLY).toMatch(/^900×3\d\d$/);
  await page.keyboard.press('Space');
  await expect
    .poll(async () => {
      const before = await pictureIn(page);
      await waitForFrames(page, 10);
      return before === (await pictureIn(page));
    }, PATIENTLY)
    .toBe(true);
  await expectChange(page, () => drag(page));
  await waitForFrames(page, 10);
  await expectChange(page, () => page.mouse.wheel(0, 300));
});

test('events reach the right canvas and the window, in its own pixels, however the tab has shrunk it', async () => {
  const { page, viewer } = await openSource(
    `${WITH_PAGE}
    const large = document.body.appendChild(makeCanvas(1600, 400));
    large.style.cssText = 'position: absolute; left: 7px';
    large.getContext('2d').fillRect(0, 0, 9, 9);
    for (const type of ['pointerdown', 'mousedown', 'click', 'keydown', 'keyup']) {
      addEventListener(type, (event) => {
        const where = event.key ?? [event.offsetX, event.clientX].map(Math.round);
        console.log([type, event.constructor.name, event.target.width, where].join());
      });
    }`,
    { width: 400, height: 700 },
  );
  await page
    .locator('canvas')
    .nth(1)
    .click({ position: { x: 100, y: 50 } });
  await page.keyboard.down('w');
  await page.locator('#pause').focus();
  await expect.poll(() => viewer.output.stdout, PATIENTLY).toContain('keyup');
  expect(viewer.output.stdout.trim().split('\n')).toEqual([
    'pointerdown,PointerEvent,1600,400,407',
    'mousedown,MouseEvent,1600,400,407',
    'click,MouseEvent,1600,400,407',
    'keydown,KeyboardEvent,1600,w',
    'keyup,KeyboardEvent,1600,w',
  ]);
});

test('a page hears of the size of the tab, and its buttons pause, step and restart', async () => {
  const { page, viewer } = await open(CHECKOUT, 'examples/orbit-three.mjs', { width: 375, height: 300 });
  await expect.poll(() => page.textContent('#size'), PATIENTLY).toMatch(/^375×\d+$/);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
  await page.click('text=Pause');
  await page.getByText('Paused').waitFor();
  await page.click('text=Restart');
  await expect.poll(() => framesIn(page), PATIENTLY).toBe(1);
  await expectChange(page, () => page.click('text=Step'));
  expect(await framesIn(page)).toBe(2);
  await page.click('text=Resume');
  await waitForFrames(page, 3);
  expect(await page.textContent('#cost')).toMatch(/^\d+\.\d$/);
  await viewer.stop();
  await page.getByText('The viewer has stopped').waitFor();
});

test('an exception is shown as text', async () => {
  const { page } = await openSource("throw new Error('<img src=x><b>bold</b>');");
  await expect.poll(() => page.innerText('#log'), PATIENTLY).toContain('main.mjs:1');
  expect(await page.innerText('#headline')).toBe('Error: <img src=x><b>bold</b>');
  expect(await page.locator('#messages :is(img, b)').count()).toBe(0);
});

test('the page is refused without its token, and its socket to another origin', async () => {
  const { page, viewer } = await openSource('');
  const { origin } = new URL(viewer.address);
  // The refusal is itself a page, of another origin than the socket's.
  const response = await page.goto(origin.replace('127.0.0.1', 'localhost'));
  expect([response!.status(), await response!.text()]).toEqual([403, expect.stringContaining('with its token')]);
  const outcome = await page.evaluate(
    (url) =>
      new Promise((resolve) =>
        Object.assign(new WebSocket(url), { onopen: () => resolve('open'), onerror: () => resolve('refused') }),
      ),
    viewer.address.replace('http', 'ws'),
  );
  expect(outcome).toBe('refused');
});

async function recordFades(name: string) {
  project.write(
    'fade.mjs',
    `${WITH_OPENGL} gl.resize(33, 17); for (let red = 40; ; red += 40) { paint(gl, red); await gl.swapBuffers(); }`,
  );
  await startCommand(project.folder, ['record', 'fade.mjs', '--frames', '5', '--fps', '25', '--out', name]).ended;
  return fs.readFileSync(project.at(name));
}

test('Chromium plays an animated PNG', async () => {
  const bytes = await recordFades('fade.png');
  const { page } = await openSource('');
  const frames = await page.evaluate(async (data) => {
    const decoder = new ImageDecoder({ data: new Uint8Array(data), type: 'image/png' });
    await Promise.all([decoder.tracks.ready, decoder.completed]);
    const context = new OffscreenCanvas(1, 1).getContext('2d')!;
    const found = [];
    for (let frameIndex = 0; frameIndex < decoder.tracks.selectedTrack!.frameCount; frameIndex++) {
      const { image } = await decoder.decode({ frameIndex });
      context.drawImage(image, 0, 0);
      found.push([context.getImageData(0, 0, 1, 1).data[0], image.duration]);
    }
    return found;
  }, Array.from(bytes));
  expect(frames).toEqual([40, 80, 120, 160, 200].map((red) => [red, 40_000]));
});

test.each(['mp4', 'gif'])('ffmpeg writes the same %s twice, with every frame', async (extension) => {
  const name = `fade.${extension}`;
  expect(await recordFades(name)).toEqual(await recordFades(name));
  const args = [
    '-loglevel',
    'error',
    '-i',
    project.at(name),
    '-vf',
    'format=rgb24,crop=1:1:8:8',
    '-f',
    'rawvideo',
    '-',
  ];
  const reds = execFileSync('ffmpeg', args).filter((_, at) => at % 3 === 0);
  expect([...reds].map((red) => Math.round(red / 10))).toEqual([4, 8, 12, 16, 20]);
});
