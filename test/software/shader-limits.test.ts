import { once } from 'node:events';
import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';
import { afterAll, expect, test } from 'vitest';
import { SHADER_LIMITS } from '../../src/glsl/shader-limits';
import { GROWING, PAST_A_LIMIT } from '../support/extreme-shaders';
import { FULL_SCREEN_VERTEX } from '../support/helpers';

/** Draws with a fragment shader, and answers with the log that stopped it or with the red of a pixel. */
const DRAW = `
  const { parentPort, workerData } = require('node:worker_threads');
  const { createContext } = require(workerData.anygl);
  function draw(gl, fragment) {
    const program = gl.createProgram();
    for (const [type, source] of [[gl.VERTEX_SHADER, workerData.vertex], [gl.FRAGMENT_SHADER, fragment]]) {
      const shader = gl.createShader(type);
      gl.shaderSource(shader, '#version 450\\n' + source);
      gl.compileShader(shader);
      if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) return gl.getShaderInfoLog(shader);
      gl.attachShader(program, shader);
    }
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, gl.LINK_STATUS)) return gl.getProgramInfoLog(program);
    gl.useProgram(program);
    gl.uniform1f(gl.getUniformLocation(program, 'u'), 1);
    gl.bindVertexArray(gl.createVertexArrays(1)[0]);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    const pixel = new Uint8Array(4);
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
    return pixel[0];
  }
  parentPort.on('message', (fragment) => {
    const gl = createContext({ width: 1, height: 1, threads: 1 });
    parentPort.postMessage(draw(gl, fragment));
    gl.destroy();
  });`;

// A worker can be given a cap on its memory, and the same stack as Node's main thread.
const worker = new Worker(DRAW, {
  eval: true,
  execArgv: [],
  workerData: { anygl: createRequire(import.meta.url).resolve('anygl'), vertex: FULL_SCREEN_VERTEX },
  resourceLimits: { maxOldGenerationSizeMb: 256, stackSizeMb: 1 },
});
afterAll(() => worker.terminate());

async function draw(fragment: string): Promise<string | number> {
  worker.postMessage(fragment);
  return (await once(worker, 'message'))[0];
}

test.each(Object.entries(PAST_A_LIMIT))('refuses %s', async (_, [source, message]) => {
  const log = await draw(source());
  expect(log).toContain(message);
  expect(log).toContain('limit');
});

test.each(Object.entries(GROWING))('draws with hundreds of %s', async (_, source) => {
  expect(await draw(source(300))).toBeTypeOf('number');
});

const nesting = SHADER_LIMITS.nesting - 4;
const operators = SHADER_LIMITS.expressionDepth - 4;

test.each([
  ['calls', `o = ${'abs('.repeat(nesting)}u${')'.repeat(nesting)};`],
  ['sums', `o = u${' + uv.x'.repeat(operators)};`],
  ['choices', `o = ${'u < o-- ? 0.0 : '.repeat(nesting)}u;`],
  ['conjunctions', `bool b = true${' && o++ < uv.x'.repeat(operators)};`],
  ['branches', `${'if (sin(o += uv.x) < 2.0) '.repeat(nesting)}o++;`],
  ['loops', `${'while (o < u) '.repeat(nesting)}o++;`],
])('the deepest %s that the limits allow are drawn', async (_, body) => {
  expect(await draw(`uniform float u; in vec2 uv; out float o; void main() { o = 0.0; ${body} }`)).toBe(255);
});
