// Each load here would outlast the test's time limit many times over, so to end at all is the proof.
import { createContext } from 'anygl';
import { createCanvas } from 'anygl/webgl';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { buildProgram, drawFullScreen, FULL_SCREEN_VERTEX, makeBuffer } from '../support/helpers';
import { openContext, readBuffer, readPixel } from '../support/context';
import { HOSTILE_LOADS, HOSTILE_SIDE } from '../support/hostile-loads';
import { resultOf } from '../support/processes';
import { runtimeInUse } from '../support/runtime';
import { drawHeavyFrame } from '../support/workers';

const LOADS = Object.entries(HOSTILE_LOADS);
const [[, loopInEachPixel]] = LOADS;
const TIMED_OUT = /CONTEXT_LOST.*longer than the context's `timeout` of 50 ms/;

const openHostile = (options = {}) =>
  openContext({ width: HOSTILE_SIDE, height: HOSTILE_SIDE, threads: 2, ...options });

/** Resolves once the load is holding a worker. */
async function start(gl, load): Promise<{ waiting: Promise<unknown> }> {
  load(gl);
  const waiting = gl.finishAsync().catch((error) => error);
  const isRunning = () => [...runtimeInUse()['listed']].some((queue) => queue.isBeingRun);
  await vi.waitUntil(isRunning, { timeout: 60_000, interval: 5 });
  return { waiting };
}

function smallPicture() {
  const gl = openContext({ width: 32, height: 32, threads: 2 });
  drawHeavyFrame(gl, 10);
  return gl;
}

function webglLoops(attributes, side = HOSTILE_SIDE) {
  const canvas = createCanvas(side, side);
  onTestFinished(() => canvas[Symbol.dispose]());
  const gl = canvas.getContext('webgl2', { threads: 2, ...attributes });
  const head = '#version 300 es\nprecision highp float;\n';
  const fragment = `out vec4 colour; uniform int rounds;
    void main() { colour = gl_FragCoord; for (int i = 0; i < rounds; i++) colour = fract(colour.yzwx * 1.01 + 0.1); }`;
  gl.uniform1i(gl.getUniformLocation(buildProgram(gl, head + FULL_SCREEN_VERTEX, head + fragment), 'rounds'), 9e6);
  gl.drawArrays(gl.TRIANGLES, 0, 3);
  return { canvas, gl };
}

describe.each(LOADS)('beside %s', (_, load) => {
  test('other contexts get their pictures, and destroying it leaves nothing behind', async () => {
    const expected = smallPicture().toPNG();
    const [bystander, plain] = [smallPicture(), openContext({ threads: 2 })];
    const buffer = makeBuffer(bystander, bystander.ARRAY_BUFFER, Uint32Array.of(1, 2, 3));
    const runAndDestroy = async () => {
      const hostile = openHostile();
      const { waiting } = await start(hostile, load);
      await sleep(40);
      drawFullScreen(bystander);
      expect(await bystander.toPNGAsync()).toEqual(expected);
      drawFullScreen(bystander);
      expect(bystander.toPNG()).toEqual(expected);
      plain.clear(plain.COLOR_BUFFER_BIT);
      await plain.finishAsync();
      hostile.destroy();
      await waiting;
      const { heap, blocks, arenas, pool } = runtimeInUse();
      for (const spares of [blocks, arenas]) spares.drain();
      return heap.usedBytes - 8 * 2 ** 20 * pool['workers'].size;
    };
    const [first, second] = [await runAndDestroy(), await runAndDestroy()];
    // The bystander's command memory may have grown to its full chunk.
    expect(second - first).toBeLessThanOrEqual(128 * 1024);
    expect(readBuffer(bystander, buffer, Uint32Array)).toEqual([1, 2, 3]);
  });

  test.each([1, 2])('a timeout ends a blocking wait and an asynchronous one, on %i threads', async (threads) => {
    const [blocking, awaiting] = [0, 1].map(() => openHostile({ threads, timeout: 50 }));
    load(blocking);
    expect(() => blocking.finish()).toThrow(TIMED_OUT);
    load(awaiting);
    await expect(awaiting.toPNGAsync()).rejects.toThrow(TIMED_OUT);
  });
});

test('several hostile contexts hold up neither a picture nor the event loop', async () => {
  const hostile = LOADS.map(([, load]) => {
    const gl = openHostile();
    load(gl);
    return { gl, waiting: gl.finishAsync() };
  });
  await sleep(200);
  expect(await smallPicture().toPNGAsync()).toEqual(smallPicture().toPNG());
  for (const { gl } of hostile) gl.destroy();
  await Promise.all(hostile.map(({ waiting }) => waiting));
});

test('a task waits for no other than those that share its storage, even in one context', async () => {
  const gl = openHostile({ threads: 4 });
  HOSTILE_LOADS['a dispatch of 65535³'](gl);
  const [source, copy] = [Uint32Array.of(7, 8), 8].map((data) => makeBuffer(gl, gl.COPY_READ_BUFFER, data));
  gl.copyNamedBufferSubData(source, copy, 0, 0, 8);
  gl.clearColor(0, 1, 0, 1);
  gl.clear(gl.COLOR_BUFFER_BIT);
  expect(readPixel(gl)).toEqual([0, 255, 0, 255]);
  expect(readBuffer(gl, copy, Uint32Array)).toEqual([7, 8]);
});

test('a fence behind a long draw can be polled, and waited on for a time', () => {
  const gl = openHostile();
  loopInEachPixel(gl);
  const fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
  expect([0, 0, 1e8].map((wait) => gl.clientWaitSync(fence, 0, wait))).toEqual(Array(3).fill(gl.TIMEOUT_EXPIRED));
});

test("a context that shares is destroyed at once, and its work goes on until the group's last is", async () => {
  const first = openHostile();
  const second = createContext({ width: 4096, height: 4096, threads: 2, share: first });
  const { waiting } = await start(second, loopInEachPixel);
  second.destroy();
  await waiting;
  expect(first.getGraphicsResetStatus()).toBe(first.NO_ERROR);
});

test('a context with long work pending can free its textures and shrink its canvas', async () => {
  const { canvas, gl } = webglLoops({}, 2048);
  await expect(canvas.toBufferAsync(AbortSignal.timeout(50))).rejects.toThrow('timeout');
  canvas.width = canvas.height = 1;
  expect([gl.drawingBufferWidth, gl.isContextLost()]).toEqual([1, false]);
});

test.each([1, 2])('a context that holds much memory makes no other run its work, on %i threads', (threads) => {
  const hostile = createContext({ width: 8192, height: 8192, threads });
  onTestFinished(() => hostile.destroy());
  loopInEachPixel(hostile);
  hostile.resize(1, 1);
  const gl = openContext({ threads });
  gl.clearColor(0, 1, 0, 1);
  gl.clear(gl.COLOR_BUFFER_BIT);
  expect(readPixel(gl)).toEqual([0, 255, 0, 255]);
});

test('many layers of a long shader with no loop leave the event loop free, though all workers are held', async () => {
  await start(openHostile(), loopInEachPixel);
  await sleep(200);
  const gl = openHostile();
  const body = 'colour = fract(sin(colour.yzwx) * 43.7);'.repeat(300);
  buildProgram(gl, FULL_SCREEN_VERTEX, `out vec4 colour; void main() { colour = gl_FragCoord; ${body} }`);
  gl.bindVertexArray(gl.genVertexArrays(1)[0]);
  gl.enable(gl.BLEND);
  gl.blendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA);
  gl.drawArraysInstanced(gl.TRIANGLES, 0, 3, 16_000);
  await expect(gl.finishAsync(AbortSignal.timeout(300))).rejects.toThrow('timeout');
});

test.each(['earlier', 'in the same turn'])('the process exits beside long work, with a listener added %s', (when) => {
  const body = `const gl = createContext({ width: 512, height: 512 });
    drawHeavily(gl, 3000);
    gl.finish = () => gl.finishAsync();
    drawHeavily(gl, 9000000);
    await sleep(300);
    process.on('exit', () => console.log('"heard"'));
    ${when === 'earlier' ? 'await sleep(1);' : ''}
    process.exit(0);`;
  expect(resultOf(body, { env: { ANYGL_THREADS: '2' } })).toBe('heard');
});

describe('an AbortSignal', () => {
  test.each(['finishAsync', 'toPNGAsync'])('ends %s with its reason, and the context lives on', async (wait) => {
    const gl = openHostile();
    loopInEachPixel(gl);
    const controller = new AbortController();
    const waiting = gl[wait]({ signal: controller.signal });
    setTimeout(() => controller.abort('enough'), 20);
    await expect(waiting).rejects.toBe('enough');
    await expect(gl[wait](controller.signal)).rejects.toBe('enough');
    expect([gl.getGraphicsResetStatus(), gl.getError()]).toEqual([gl.NO_ERROR, gl.NO_ERROR]);
  });

  test('ends toBufferAsync, after whichever arguments it comes', async () => {
    const { canvas } = webglLoops({});
    for (const before of [[], ['image/png'], ['image/jpeg', 0.5]]) {
      const waiting = canvas.toBufferAsync(...before, { signal: AbortSignal.timeout(10) });
      await expect(waiting).rejects.toMatchObject({ name: 'TimeoutError' });
    }
  });

  test('that never aborts changes nothing, and what is no signal is refused', async () => {
    const gl = smallPicture();
    expect(await gl.toPNGAsync({ signal: new AbortController().signal })).toEqual(gl.toPNG());
    await expect(gl.finishAsync({ signal: 100 })).rejects.toThrow('must be an AbortSignal');
  });
});

describe('in WebGL', () => {
  test('loseContext stops the work, and fails the picture that was awaited', async () => {
    const { canvas, gl } = webglLoops({});
    const waiting = canvas.toBufferAsync();
    await sleep(100);
    gl.getExtension('WEBGL_lose_context').loseContext();
    await expect(waiting).rejects.toThrow('loseContext was called');
  });

  test('toBlob leaves the event loop free, and gives null if the context is then lost', async () => {
    const { canvas, gl } = webglLoops({});
    const blob = new Promise((resolve) => canvas.toBlob(resolve));
    gl.getExtension('WEBGL_lose_context').loseContext();
    expect(await blob).toBe(null);
  });

  test('a timeout loses the context, with the event and the reason', async () => {
    const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
    onTestFinished(() => warn.mockRestore());
    const { canvas, gl } = webglLoops({ timeout: 50, threads: 1 });
    const lost = new Promise<WebGLContextEvent>((resolve) => canvas.addEventListener('webglcontextlost', resolve));
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
    expect((await lost).statusMessage).toMatch('`timeout` of 50 ms');
    expect(() => canvas.toBuffer()).toThrow('`timeout` of 50 ms');
  });
});

describe('a timeout', () => {
  test('covers a call that is many short waits', () => {
    const gl = openHostile({ threads: 1, timeout: 50 });
    buildProgram(gl, 'void main() { gl_Position = vec4(2, 2, 2, 1); }', 'void main() {}');
    gl.bindVertexArray(gl.genVertexArrays(1)[0]);
    const draws = 1_000_000;
    const [firsts, counts] = [new Int32Array(draws), new Int32Array(draws).fill(300_000)];
    expect(() => gl.multiDrawArrays(gl.TRIANGLES, firsts, counts)).toThrow(TIMED_OUT);
  });

  test('counts each wait apart, and not the time between them', async () => {
    const gl = openContext({ width: 32, height: 32, timeout: 2000, threads: 1 });
    drawHeavyFrame(gl, 10);
    gl.finish();
    drawFullScreen(gl);
    await sleep(2200);
    expect(await gl.toPNGAsync()).toEqual(smallPicture().toPNG());
  });

  test('ends a wait that is made of polls', async () => {
    const gl = openHostile({ timeout: 50, errors: 'record' });
    loopInEachPixel(gl);
    const fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
    while (gl.clientWaitSync(fence, 0, 0) === gl.TIMEOUT_EXPIRED) await sleep(4);
    expect(() => gl.toPNG()).toThrow(TIMED_OUT);
  });

  test("leaves out the time for which another context's work holds the thread", async () => {
    const [innocent, hostile] = [1500, 2000].map((timeout) => openHostile({ threads: 1, timeout }));
    innocent.clear(innocent.COLOR_BUFFER_BIT);
    loopInEachPixel(hostile);
    const waiting = innocent.finishAsync();
    expect(() => hostile.finish()).toThrow('timeout');
    await waiting;
    expect(innocent.getGraphicsResetStatus()).toBe(innocent.NO_ERROR);
  });

  test('is the same for all contexts that share', () => {
    const first = openHostile({ timeout: 50 });
    expect(() => createContext({ share: first, timeout: 60 })).toThrow('give it to the first');
    const second = openHostile({ share: first });
    loopInEachPixel(second);
    expect(() => readPixel(second)).toThrow(TIMED_OUT);
  });

  test('is a whole number, and needs the software device', () => {
    expect(() => createContext({ timeout: 0 })).toThrow(/timeout must be a whole number from 1/);
    expect(() => createContext({ timeout: 10, device: 'native' })).toThrow('needs the software device');
  });

  test('is set by ANYGL_TIMEOUT for contexts that give none, and keeps no process alive', () => {
    const body = `const draw = (options, rounds) => messageOf(() => drawHeavily(createContext({ width: 256, height: 256, ...options }), rounds));
      return [draw({}, 9000000), draw({ timeout: Infinity }, 5000) ?? 'drawn'];`;
    expect(resultOf(body, { env: { ANYGL_TIMEOUT: '50' } })).toEqual([expect.stringMatching(TIMED_OUT), 'drawn']);
  });
});
