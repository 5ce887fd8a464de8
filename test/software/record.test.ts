// `anygl record`, on scripts that paint a number as their red, so that each frame says what the script saw.
import fs from 'node:fs';
import { inflateSync } from 'node:zlib';
import { PNG } from 'pngjs';
import { afterAll, describe, expect, test, vi } from 'vitest';
import { CHECKOUT, makeProject, PAINT, startCommand, WITH_OPENGL, WITH_PAGE } from '../support/viewer';

const project = makeProject({});
afterAll(project.remove);
let runs = 0;

/** Each whole frame of an animated PNG whose rows all have the filter "up". */
function readMovie(file: string) {
  const bytes = fs.readFileSync(file);
  const { width, height } = PNG.sync.read(bytes);
  const movie = { width, height, count: 0, fps: 0, frames: [] as Buffer[] };
  const screen = Buffer.alloc(4 * width * height);
  let area: number[] = [];
  for (let at = 8; at < bytes.length; at += 12 + bytes.readUInt32BE(at)) {
    const type = bytes.toString('latin1', at + 4, at + 8);
    const data = bytes.subarray(at + 8, at + 8 + bytes.readUInt32BE(at));
    if (type === 'acTL') movie.count = data.readUInt32BE(0);
    if (type === 'fcTL') {
      area = [4, 8, 12, 16].map((offset) => data.readUInt32BE(offset));
      movie.fps = data.readUInt16BE(22) / data.readUInt16BE(20);
    }
    if (type !== 'IDAT' && type !== 'fdAT') continue;
    const [across, down, left, top] = area;
    const rows = inflateSync(type === 'IDAT' ? data : data.subarray(4));
    for (let y = 0; y < down; y++) {
      for (let x = 0, to = 4 * ((top + y) * width + left); x < 4 * across; x++, to++) {
        screen[to] = rows[y * (4 * across + 1) + 1 + x] + (y > 0 ? screen[to - 4 * width] : 0);
      }
    }
    movie.frames.push(Buffer.from(screen));
  }
  return movie;
}

function start(source: string, options: string[] = [], extension = 'mjs', env = {}) {
  const name = `script${++runs}`;
  project.write(`${name}.${extension}`, source);
  const args = ['record', `${name}.${extension}`, '--out', `${name}.png`, '--frames', '4', '--fps', '50', ...options];
  const [out, partial] = [project.at(`${name}.png`), project.at(`${name}.partial.png`)];
  return { ...startCommand(project.folder, args, env), out, partial };
}

async function record(...operands: Parameters<typeof start>) {
  const { ended, out, partial } = start(...operands);
  const result = await ended;
  const movie = fs.existsSync(out) ? readMovie(out) : null;
  return { ...result, out, partial, movie: movie!, reds: movie?.frames.map((frame) => frame[0]) };
}

describe('each frame is 1 / fps later', () => {
  test.each([
    ['swapBuffers', `${WITH_OPENGL} while (true) { paint(gl, 1 + performance.now()); await gl.swapBuffers(); }`],
    [
      'requestAnimationFrame',
      `${WITH_PAGE} requestAnimationFrame(function draw(time) { paint(gl, time); requestAnimationFrame(draw); });`,
    ],
    [
      'an interval, on a canvas with no page',
      `import { createCanvas } from 'anygl/webgl'; ${PAINT}
      const gl = createCanvas(8, 6).getContext('webgl2'), start = Date.now();
      const draw = () => paint(gl, 1 + (new Date() - start));
      draw();
      setInterval(draw, 10);`,
    ],
    [
      "Node's promised timers, with no swap",
      `${WITH_OPENGL} import { setTimeout, scheduler } from 'node:timers/promises';
      for (;;) {
        paint(gl, 1 + Number(process.hrtime.bigint()) / 1e6);
        await setTimeout(2);
        await scheduler.wait(3);
      }`,
    ],
  ])('for %s', async (_, source) => {
    const { reds, movie, status, stderr } = await record(source);
    expect(stderr).toMatch(/^(anygl: frame .*\n)*anygl: wrote script\d+.png \(4 frames, 1 kB\)\n$/);
    expect({ status, reds, ...movie, frames: 0 }).toEqual({
      ...{ status: 0, reds: [1, 21, 41, 61] },
      ...{ width: 8, height: 6, count: 4, fps: 50, frames: 0 },
    });
  });

  test('for CommonJS, as the main module and with its arguments', async () => {
    const source = `${PAINT} const gl = require('anygl/headless-gl')(8, 6);
      const draw = () => (paint(gl, Number(process.argv[2]) + 1000 * process.uptime()), setTimeout(draw, 20));
      if (require.main === module) draw();`;
    expect((await record(source, ['--', '7'], 'cjs')).reds).toEqual([7, 27, 47, 67]);
  });
});

test('timers keep their order, and can be cleared, refreshed and aborted', async () => {
  const { stdout } = await record(
    `${WITH_OPENGL} import { promisify } from 'node:util'; import { setTimeout as sleep } from 'node:timers/promises';
    paint(gl, 1);
    const say = (name) => console.log(name + ' ' + performance.now());
    clearTimeout(Number(setTimeout(say, 5, 'cleared')));
    const late = setTimeout(say, 10, 'refreshed');
    setTimeout(() => (late.refresh(), say('first'), queueMicrotask(() => say('microtask'))), 7);
    setTimeout(say, 7, 'second');
    const stopper = new AbortController();
    sleep(50, null, { signal: stopper.signal }).catch(({ name }) => say(name));
    setTimeout(say, 1000, 'unreferenced').unref();
    await promisify(setTimeout)(30);
    stopper.abort();
    for (const end = Date.now() + 2; Date.now() < end; );
    console.log(new Date().toISOString(), new Date(0) instanceof Date);`,
    ['--frames', '100'],
  );
  expect(stdout.trim().split('\n')).toEqual([
    ...['first 7', 'microtask 7', 'second 7', 'refreshed 17'],
    '2025-01-01T00:00:00.032Z true',
    expect.stringMatching(/^AbortError 32/),
  ]);
});

test('files, the network, workers and fences all end before the clock moves', async () => {
  const { reds } =
    await record(`${WITH_PAGE} import { createServer } from 'node:http'; import { execFile } from 'node:child_process';
    const pauseReally = (then) => execFile(process.execPath, ['-e', 'setTimeout(() => {}, 100)'], then);
    const server = createServer((_, response) => pauseReally(() => response.setHeader('Connection', 'close').end('2')));
    let red = 0;
    const steps = [
      () => fetch(import.meta.url).then(() => (red += 1)),
      () => server.listen(0, '127.0.0.1', async () => (red += await (await fetch('http://127.0.0.1:' + server.address().port)).json())),
      () => (new Worker('data:text/javascript,setTimeout(() => postMessage(4), 100)').onmessage = ({ data }) => (red += data)),
      () => {
        const fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
        setTimeout(() => gl.getSyncParameter(fence, gl.SYNC_STATUS) === gl.SIGNALED && (red += 8), 2);
      },
    ];
    steps.shift()();
    requestAnimationFrame(function draw() { paint(gl, red); steps.shift()?.(); requestAnimationFrame(draw); });`);
  expect(reds).toEqual([1, 3, 7, 15]);
});

test('two recordings are the same file, random numbers and dates included', async () => {
  const source = `${WITH_OPENGL} gl.enable(gl.SCISSOR_TEST);
    for (let x = 0; ; x++) { gl.scissor(x, x, 2, 1); paint(gl, (Date.now() + Math.random() * 255) % 255); await gl.swapBuffers(); }`;
  const [one, other] = await Promise.all([record(source), record(source, [], 'mjs', { ANYGL_THREADS: '1' })]);
  expect(fs.readFileSync(one.out)).toEqual(fs.readFileSync(other.out));
  const last = one.movie.frames[3];
  const painted = [0, 1, 2, 3].map((x) => last[4 * ((5 - x) * 8 + x + 1)]);
  expect(new Set([0, ...painted]).size).toBe(5);
  expect([...last.subarray(0, 4)]).toEqual([0, 0, 0, 255]);
});

test("three.js's animation loop records the same file twice, at the size of the viewport", async () => {
  const files = ['three1.png', 'three2.png'].map(project.at);
  const args = ['record', 'examples/orbit-three.mjs', '--frames', '3', '--fps', '2', '--viewport', '64x48', '--out'];
  await Promise.all(files.map((file) => startCommand(CHECKOUT, [...args, file]).ended));
  const { width, height, frames } = readMovie(files[0]);
  expect([width, height, new Set(frames.map(String)).size]).toEqual([64, 48, 3]);
  expect(fs.readFileSync(files[0])).toEqual(fs.readFileSync(files[1]));
});

test.each([
  ['ends', `${WITH_OPENGL} paint(gl, 9);`],
  ['waits, and then exits', `${WITH_OPENGL} setTimeout(() => (paint(gl, 9), process.exit()), 500);`],
  ['frees its context', `${WITH_OPENGL} paint(gl, 9); gl.destroy();`],
  ['frees its canvas', `${WITH_PAGE} paint(gl, 9); canvas[Symbol.dispose]();`],
  [
    'loses its context',
    `${WITH_PAGE} canvas.remove(); paint(gl, 9); gl.getExtension('WEBGL_lose_context').loseContext();`,
  ],
])('a script that draws once and %s gives one frame', async (_, source) => {
  const { reds, stderr } = await record(source);
  expect(reds).toEqual([9]);
  expect(stderr).toContain('(1 frame, 1 kB; the script ended there)');
});

describe('of several canvases', () => {
  const source = `${WITH_PAGE} paint(gl, 1);
    paint(document.body.appendChild(makeCanvas(9, 9)).getContext('webgl'), 2);
    paint(makeCanvas(20, 20).getContext('webgl'), 3);`;

  test('the largest in the page is recorded', async () => {
    const { reds, stderr } = await record(source);
    expect(reds).toEqual([2]);
    expect(stderr).toContain('recording the largest of 8×6, 9×9; --canvas chooses another');
  });

  test('--canvas chooses', async () => {
    expect((await record(source, ['--canvas', '1'])).reds).toEqual([1]);
    expect((await record(source, ['--canvas', '3'])).stderr).toContain('the first frame has only 2 (8×6, 9×9)');
  });

  test('outside a page, textures and contexts that draw nothing are passed over', async () => {
    const { reds } = await record(`${WITH_PAGE} canvas.remove(); paint(gl, 5);
      makeCanvas(30, 30).getContext('webgl');
      for (let made = 0; made < 100; made++) makeCanvas(40, 40).getContext('2d').fillRect(0, 0, 9, 9);`);
    expect(reds).toEqual([5]);
  });
});

test('a picture that changes its size is cropped or padded about its middle', async () => {
  const { movie, stderr } = await record(`${WITH_OPENGL}
    for (const size of [[8, 6], [2, 2], [20, 20]]) { gl.resize(...size); paint(gl, 7); await gl.swapBuffers(); }`);
  const painted = movie.frames.map((frame) => [...Array(48).keys()].filter((pixel) => frame[4 * pixel] === 7));
  expect([painted[0].length, painted[1], painted[2].length]).toEqual([48, [19, 20, 27, 28], 48]);
  expect(stderr).toContain("the picture became 2×2, and is cropped or padded to the movie's 8×6");
});

describe('a recording that is cut short keeps its frames apart, and leaves an older file alone', () => {
  const twoFrames = `${WITH_OPENGL} for (const red of [1, 2]) { paint(gl, red); await gl.swapBuffers(); }`;

  test.concurrent.each([
    ['an exception', `throw new Error('on purpose');`, /on purpose.*the script exited with code 1\./s],
    ['an endless loop', 'for (;;);', /frame 3 has not come in 8 s: the script is still busy/],
    [
      'something that never ends',
      `(await import('node:fs')).watch('node_modules', () => {});`,
      /frame 3 has not come in 8 s: the script is still waiting for .*FSEventWrap/,
    ],
  ])('by %s', async (_, ending, message) => {
    const { ended, out, partial } = start(twoFrames + ending, ['--timeout', '8']);
    fs.writeFileSync(out, 'older');
    expect(await ended).toMatchObject({ status: 1, stderr: expect.stringMatching(message) });
    expect([readMovie(partial).count, fs.readFileSync(out, 'utf8')]).toEqual([2, 'older']);
  });

  test('by Ctrl-C', async () => {
    const { child, output, ended, partial } = start(`${twoFrames} console.log('stuck'); for (;;);`);
    await vi.waitUntil(() => output.stdout, 60_000);
    child.kill('SIGINT');
    expect(await ended).toMatchObject({ status: 130, stderr: expect.stringContaining('holds 2 frames') });
    expect(readMovie(partial).count).toBe(2);
  });
});

test.each([
  ['console.log(1)', [], 1, 'the script drew nothing'],
  ['setInterval(() => {}, 1000)', ['--fps', '1'], 1, "nothing has been drawn after 10 seconds on the script's clock"],
  [`${WITH_OPENGL} for (;;) gl.swapBuffers();`, [], 1, 'swapBuffers was called twice with no await'],
  ['', ['--frames', '0'], 2, '--frames must be a whole number from 1 to'],
  ['', ['--fps', 'fast'], 2, '--fps must be a number from 0.01 to 240, and is fast'],
  ['', ['--viewport', '640'], 2, '--viewport must be a width and a height such as 640x360'],
  ['', ['--out', 'nowhere/movie.png'], 2, 'nowhere'],
  ['', ['--out', 'movie.mp4'], 2, 'movie.mp4 needs ffmpeg, which is not on the PATH; a .png needs nothing\n'],
])('%# is refused with its cause', async (source, options, status, message) => {
  const result = await record(source, options, 'mjs', { PATH: '' });
  expect(result).toMatchObject({ status, movie: null, stderr: expect.stringContaining(message) });
});

describe('TypeScript', () => {
  const files = {
    'red.ts': 'export enum Red { Chosen = 77 }',
    'main.mts': `${WITH_OPENGL} const { Red } = await import('./red.ts'); const red: number = Red.Chosen; paint(gl, red);`,
    'main.cts': `${PAINT} enum Red { Chosen = 77 } paint(require('anygl').createContext(), Red.Chosen as number);`,
    'fails.ts': `${WITH_OPENGL}\n\ntype Unused = 1;\ngl.bindBuffer(gl.ARRAY_BUFFER, 5 as number);`,
    'package.json': '{ "type": "module" }',
  };
  const withTsx = makeProject(files, ['tsx']);
  afterAll(withTsx.remove);

  test.each(['main.mts', 'main.cts'])("%s runs through the project's tsx", async (script) => {
    await startCommand(withTsx.folder, ['record', script, '--out', `${script}.png`]).ended;
    expect(readMovie(withTsx.at(`${script}.png`)).frames[0][0]).toBe(77);
  });

  test('the inspector gives the lines of the source', async () => {
    await startCommand(withTsx.folder, ['inspect', 'fails.ts', '--out', 'report.json']).ended;
    expect(fs.readFileSync(withTsx.at('report.json'), 'utf8')).toMatch(/fails\.ts","line":6\b/);
  });

  test.each(['view', 'record', 'inspect'])('%s says in one line what it needs', async (command) => {
    project.write('scene.tsx', '');
    const { status, stderr } = await startCommand(project.folder, [command, 'scene.tsx'], { NODE_PATH: '' }).ended;
    expect(stderr).toBe(
      `anygl: Node ${process.versions.node} needs tsx to run scene.tsx: npm install --save-dev tsx\n`,
    );
    expect(status).toBe(2);
  });
});
