// `anygl view`, with a socket in the place of its page.
import { once } from 'node:events';
import fs from 'node:fs';
import { get } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { WebSocket } from 'ws';
import type { State } from '../../src/viewer/messages';
import { makeProject, PAINT, startCommand, startViewer, WITH_OPENGL, WITH_PAGE } from '../support/viewer';

const until = (condition: () => unknown) => vi.waitUntil(condition, { timeout: 60_000, interval: 10 });

async function openTab(address: string) {
  const socket = new WebSocket(address.replace('http', 'ws'), { origin: new URL(address).origin });
  const send = (request: object) => socket.send(JSON.stringify(request));
  const tab = { socket, send, state: {} as State, updates: 0, red: -1, isSlow: false };
  socket.on('message', (data: Buffer, isBinary) => {
    if (isBinary) return void (tab.red = data[0]);
    tab.state = JSON.parse(String(data));
    tab.updates++;
    if (!tab.isSlow) send({ kind: 'ready' });
  });
  await once(socket, 'open');
  return tab;
}

async function view(files: Record<string, string>) {
  const project = makeProject(files);
  const viewer = await startViewer(project.folder, [Object.keys(files)[0]]);
  onTestFinished(() => viewer.stop().then(project.remove));
  return { project, viewer, tab: await openTab(viewer.address) };
}

const isAlive = (pid: number) => fs.existsSync(`/proc/${pid}/fd/0`);

describe('the server', () => {
  const project = makeProject({ 'empty.mjs': '' });
  let viewer: Awaited<ReturnType<typeof startViewer>>;
  beforeAll(async () => void (viewer = await startViewer(project.folder, ['empty.mjs'])));
  afterAll(() => viewer.stop().then(project.remove));

  /** Whatever the headers say, it connects to the viewer's own address. */
  async function statusOf(query: string, headers: Record<string, string>, isSocket: boolean) {
    const upgrade = { Connection: 'Upgrade', Upgrade: 'websocket', 'Sec-WebSocket-Version': '13' };
    const key = { 'Sec-WebSocket-Key': Buffer.alloc(16).toString('base64') };
    const request = get(new URL(`/${query}`, viewer.address), {
      headers: { ...(isSocket && { ...upgrade, ...key }), ...headers },
    });
    const [response] = await Promise.race([once(request, 'response'), once(request, 'upgrade')]);
    response.socket.destroy();
    return response.statusCode;
  }

  test.each([false, true])('wants the token, its own host and its own origin (socket: %s)', async (isSocket) => {
    const { origin, search, port, hostname } = new URL(viewer.address);
    expect([hostname, search]).toEqual(['127.0.0.1', expect.stringMatching(/^\?token=[\w-]{32}$/)]);
    expect(await statusOf(search, { origin }, isSocket)).toBe(isSocket ? 101 : 200);
    expect(await statusOf(search, { host: 'localhost:1', origin: 'http://localhost:1' }, isSocket)).not.toBe(403);
    expect(await statusOf(search, {}, isSocket)).toBe(isSocket ? 403 : 200);
    for (const [query, headers] of [
      ['', { origin }],
      [`?token=${'a'.repeat(32)}`, { origin }],
      [search, { origin: 'http://other.invalid' }],
      [search, { origin: 'http://127.0.0.1:1' }],
      [search, { origin: 'null' }],
      [search, { host: `other.invalid:${port}`, origin: `http://other.invalid:${port}` }],
      [search, { host: 'localhost.invalid', origin: 'http://localhost.invalid' }],
    ] as const) {
      expect(await statusOf(query, headers, isSocket), JSON.stringify([query, headers])).toBe(403);
    }
  });

  test('closes a socket that talks nonsense, and goes on', async () => {
    for (const text of ['{', '{"kind":"input"}', 'x'.repeat(10_000)]) {
      const { socket } = await openTab(viewer.address);
      socket.send(text);
      await once(socket, 'close');
    }
    const tab = await openTab(viewer.address);
    await until(() => tab.updates > 0);
    expect(tab.state.script).toBe('empty.mjs');
  });

  test('says when its port is in use', async () => {
    const { port } = new URL(viewer.address);
    expect(await startCommand(project.folder, ['view', 'empty.mjs', '--port', port]).ended).toMatchObject({
      status: 1,
      stderr: `anygl: cannot listen on port ${port}: it is in use. Without --port, a free one is chosen.\n`,
    });
  });
});

test('a slow tab has one update on its way, and then gets the newest', async () => {
  const { viewer, tab } = await view({
    'main.mjs': `${WITH_OPENGL} for (let red = 1; red <= 30; red++) { paint(gl, red); await gl.swapBuffers(); }`,
  });
  const slow = await openTab(viewer.address);
  slow.isSlow = true;
  await until(() => tab.red === 30);
  const before = slow.updates;
  expect(before).toBeLessThanOrEqual(2);
  slow.send({ kind: 'ready' });
  await until(() => slow.red === 30);
  expect(slow.updates).toBe(before + 1);
});

test('a pause holds frames, timers and the clock, and a step is one frame', async () => {
  const { viewer, tab } = await view({
    'main.mjs': `${WITH_PAGE} let ticks = 0;
      setInterval(() => ticks++, 1000 / 240);
      requestAnimationFrame(function draw() { paint(gl, ticks % 256); requestAnimationFrame(draw); });
      // Input goes on during a pause, and comes in order with it.
      addEventListener('keydown', () => console.log(performance.now(), ticks));`,
  });
  async function probe() {
    const { length } = viewer.output.stdout;
    tab.send({ kind: 'input', panel: tab.state.panels[0].id, input: { type: 'keydown', key: 'a' } });
    await until(() => viewer.output.stdout.length > length);
    return viewer.output.stdout.slice(length).split(' ').map(Number);
  }
  await until(() => tab.state.frames > 2);
  tab.send({ kind: 'pause', isPaused: true });
  const [time, ticks] = await probe();
  expect(await probe()).toEqual([time, ticks]);
  const { frames } = tab.state;
  tab.send({ kind: 'step' });
  await until(() => tab.state.frames > frames);
  const after = await probe();
  expect([after[0] - time, tab.state.frames]).toEqual([expect.closeTo(1000 / 60), frames + 1]);
  expect([4, 5]).toContain(after[1] - ticks);
  tab.send({ kind: 'pause', isPaused: false });
  await until(() => tab.state.frames > frames + 5);
});

test('an OpenGL program gets its input from swapBuffers, with movements merged', async () => {
  const { viewer, tab } = await view({
    'main.mjs': `${WITH_OPENGL} for (;;) for (const input of await gl.swapBuffers()) console.log(JSON.stringify(input));`,
  });
  await until(() => tab.state.frames > 0);
  tab.send({ kind: 'pause', isPaused: true });
  const move = { type: 'pointermove', pointerId: 1, buttons: 1, movementY: 0 };
  const [resize, key] = [
    { type: 'resize', width: 30, height: 20 },
    { type: 'keyup', key: 'w' },
  ];
  for (const input of [resize, { ...move, offsetX: 2, movementX: 2 }, { ...move, offsetX: 5, movementX: 3 }, key]) {
    tab.send({ kind: 'input', panel: tab.state.panels[0].id, input });
  }
  tab.send({ kind: 'step' });
  await until(() => viewer.output.stdout.includes('keyup'));
  const inputs = viewer.output.stdout.trim().split('\n');
  expect(inputs.map((line) => JSON.parse(line))).toEqual([resize, { ...move, offsetX: 5, movementX: 5 }, key]);
});

test.each([
  ['follows the tab, and starts at its size after a restart', '', [1024, 90, 90]],
  ['keeps a viewport that the script has set', 'innerWidth = 70;', [70, 70, 70]],
])('the window %s', async (_, setUp, expected) => {
  const { viewer, tab } = await view({
    'main.mjs': `${WITH_PAGE} ${setUp} paint(gl, 1); console.log(innerWidth);
      addEventListener('keydown', () => console.log(innerWidth));`,
  });
  const widths = () => viewer.output.stdout.split('\n').slice(0, -1).map(Number);
  await until(() => tab.red === 1);
  tab.send({ kind: 'input', panel: 0, input: { type: 'resize', width: 90, height: 60 } });
  tab.send({ kind: 'input', panel: 1, input: { type: 'keydown' } });
  await until(() => widths().length === 2);
  tab.send({ kind: 'restart' });
  await until(() => widths().length === 3);
  expect(widths()).toEqual(expected);
});

test('a script is held while no tab can see it, and a new tab gets its last picture', async () => {
  const { viewer, tab } = await view({
    'main.mjs': `${WITH_OPENGL} for (;;) { paint(gl, 9); await gl.swapBuffers(); }`,
  });
  const setVisible = (isVisible: boolean) => tab.send({ kind: 'visibility', isVisible });
  await until(() => tab.state.frames > 2);
  setVisible(false);
  const other = await openTab(viewer.address);
  await until(() => other.red === 9);
  other.socket.close();
  const isStill = async () => {
    const { frames } = tab.state;
    await sleep(300);
    return tab.state.frames === frames;
  };
  await until(isStill);
  setVisible(true);
  await until(async () => !(await isStill()));
  expect(tab.state).toMatchObject({ status: 'running', isPaused: false });
});

test('saving the script, a module or a shader restarts it, in place or by renaming', async () => {
  const { project, tab } = await view({
    'main.mjs': `${WITH_OPENGL} import { readFileSync } from 'node:fs'; import { a } from './a.mjs'; import b from './b.cjs';
      paint(gl, a + b + Number(readFileSync(new URL('c.frag', import.meta.url))));`,
    'a.mjs': 'export const a = 1;',
    'b.cjs': "module.exports = require('./b.json');",
    'b.json': '0',
    'c.frag': '0',
  });
  await until(() => tab.red === 1);
  for (const a of [2, 3]) {
    project.write('a.tmp', `export const a = ${a};`);
    fs.renameSync(project.at('a.tmp'), project.at('a.mjs'));
    await until(() => tab.red === a);
  }
  project.write('b.json', '10');
  await until(() => tab.red === 13);
  project.write('c.frag', '100');
  await until(() => tab.red === 113);
  project.write('main.mjs', `${WITH_OPENGL} paint(gl, 200); process.exit();`);
  await until(() => tab.state.status === 'ended');
  expect(tab.red).toBe(200);
});

test('a syntax error, a missing module and an exception are each shown, until they are mended', async () => {
  const { project, tab } = await view({ 'main.mjs': '\nconst a = ;' });
  await until(() => tab.state.problem && tab.state.log.includes('SyntaxError'));
  expect(tab.state.log).toBe("main.mjs:2\nconst a = ;\n          ^\n\nSyntaxError: Unexpected token ';'");
  project.write('main.mjs', "import './later.mjs';");
  await until(() => tab.state.problem.includes("Cannot find module 'later.mjs'"));
  project.write('later.mjs', `${WITH_OPENGL} paint(gl, 5);\nsetTimeout(() => gl.bindBuffer(gl.ARRAY_BUFFER, 9));`);
  await until(() => tab.state.problem.includes('bindBuffer') && tab.state.log.includes('later.mjs:4'));
  expect([tab.state.status, tab.red, tab.state.log]).toEqual(['failed', 5, expect.not.stringMatching(/node:|chunks/)]);
  project.write('later.mjs', `${WITH_OPENGL} paint(gl, 6);`);
  await until(() => tab.red === 6);
  expect(tab.state).toMatchObject({ status: 'running', problem: '', log: '' });
});

test('a lost context is told of, and the script goes on', async () => {
  const { tab } = await view({
    'main.mjs': `import { createCanvas } from 'anygl/webgl'; ${PAINT}
      const canvas = createCanvas(4, 4), gl = canvas.getContext('webgl2');
      paint(gl, 3);
      canvas.width = 20000;
      canvas.onkeydown = () => ((canvas.width = 4), paint(gl, 8));`,
  });
  await until(() => tab.state.log?.includes('anygl: There is no picture of the canvas'));
  tab.send({ kind: 'input', panel: 1, input: { type: 'keydown' } });
  await until(() => tab.red === 8);
  expect(tab.state.status).toBe('running');
});

test.runIf(process.platform === 'linux')('an endless loop is told of, and ended by a save or by Ctrl-C', async () => {
  const source = 'console.log(process.pid); for (;;);';
  const { project, viewer, tab } = await view({ 'main.mjs': source });
  const pids = () => viewer.output.stdout.split('\n').slice(0, -1).map(Number);
  await until(() => tab.state.status === 'busy' && pids().length === 1);
  project.write('main.mjs', source);
  await until(() => pids().length === 2 && !isAlive(pids()[0]));
  expect(isAlive(pids()[1])).toBe(true);
  expect((await viewer.stop()).status).toBe(0);
  await until(() => !isAlive(pids()[1]));
});
