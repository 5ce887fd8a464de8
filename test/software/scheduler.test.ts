import { createContext } from 'anygl';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { randomFrom } from '../../bench/scene';
import { tilingFor } from '../../src/device/software/draw/partition';
import { openContext } from '../support/context';
import { buildProgram, drawFullScreen, FULL_SCREEN_VERTEX, makeBuffer } from '../support/helpers';
import { readBuffer, readPicture, readPixel } from '../support/helpers';
import { HOSTILE_LOADS, HOSTILE_SIDE } from '../support/hostile-loads';
import { drawRandomFrame } from '../support/random-frames';
import { drawRasterScene, HEIGHT, RASTER_SCENES, WIDTH } from '../support/raster-scenes';
import { runtimeInUse, turnsOfWorkers } from '../support/runtime';
import { drawHeavyFrame } from '../support/workers';

const MOST_THREADS = 64;
const sum = (counts: Map<number, number>) => [...counts.values()].reduce((a, b) => a + b, 0);

/** Workers leave when idle, and by themselves start only in proportion to the work. */
const startWorkers = (threads: number) => runtimeInUse().pool.grow(threads, threads, Infinity);

beforeAll(async () => {
  const gl = createContext({ width: 512, height: 512, threads: MOST_THREADS });
  const takeJobs = async () => {
    startWorkers(MOST_THREADS);
    drawHeavyFrame(gl, 500);
    await gl.finishAsync();
    return turnsOfWorkers().size >= MOST_THREADS - 1;
  };
  await vi.waitUntil(takeJobs, { timeout: 100_000, interval: 1 });
  return () => gl.destroy();
});

/** Other contexts that come and go at random, each cancelled in the middle of work that would never end. */
function neighbours(seed: number, threads: number) {
  const random = randomFrom(seed);
  const loads = Object.values(HOSTILE_LOADS);
  let gl = null;
  const stop = () => (gl = gl?.destroy());
  const step = () => {
    if (random() > 0.02) return;
    if (gl) return stop();
    gl = createContext({ width: HOSTILE_SIDE, height: HOSTILE_SIDE, threads: Math.min(threads, 3) });
    loads[Math.floor(random() * loads.length)](gl);
    if (threads > 1) gl.finishAsync({ signal: random() < 0.5 ? AbortSignal.timeout(1) : undefined }).catch(() => {});
  };
  return { step, stop };
}

const SEEDS = Number(process.env.ANYGL_STRESS_SEEDS ?? 5);

test.each(Array.from({ length: SEEDS }, (_, seed) => seed))(
  'random frame %i has the same bytes on 1 to 64 threads, beside contexts that are cancelled',
  (seed) => {
    const options = { seed, steps: 300, inexact: true };
    const expected = drawRandomFrame(openContext({ threads: 1 }), { ...options, stepwise: true });
    const before = sum(turnsOfWorkers());
    for (const threads of [1, 2, 3 + (seed % 13), MOST_THREADS]) {
      const others = neighbours(seed * MOST_THREADS + threads, threads);
      const gl = openContext({ threads });
      startWorkers(threads);
      const actual = drawRandomFrame(gl, { ...options, afterStep: others.step });
      others.stop();
      for (const [name, values] of expected) {
        const isSame = (actual.get(name) as number[]).every((value, at) => Object.is(value, values[at]));
        expect(isSame, `${name} on ${threads} threads`).toBe(true);
      }
    }
    expect(sum(turnsOfWorkers())).toBeGreaterThan(before + 100);
  },
);

test.each(Object.entries(RASTER_SCENES))('%s give the same bytes in small rectangles as in bands', (_, scene) => {
  const [bands, rectangles] = [1, MOST_THREADS].map((threads) =>
    Buffer.from(drawRasterScene(openContext({ width: WIDTH, height: HEIGHT, threads }), scene).data),
  );
  expect(rectangles.equals(bands)).toBe(true);
});

test.each([
  [16384, 1],
  [1, 16384],
  [64, 64],
  [1920, 1080],
])('a target of %i×%i has regions enough for 16 threads, which cover it', (width, height) => {
  const { regions, columns, bandShift, columnShift } = tilingFor({ width, height, samples: 1 }, 16, true);
  expect(regions).toBeGreaterThanOrEqual(64);
  expect([columns << columnShift >= width, (regions / columns) << bandShift >= height]).toEqual([true, true]);
});

test.each([
  ['instances of a few points', 5, 2_000_003],
  ['a few instances of many points', 2_999_999, 3],
])('a draw too long to record, of %s, draws each once and in order', (_, count, instances) => {
  const [width, height] = [64, 64];
  const draw = (threads: number, parts: number) => {
    const gl = openContext({ width, height, threads });
    const vertex = `#version 460
      flat out vec4 paint; out float id;
      void main() {
        uint number = uint(gl_InstanceID + gl_BaseInstance) * ${count}u + uint(gl_VertexID), place = number * 2654435761u >> 16;
        paint = unpackUnorm4x8(number); id = float(number);
        gl_Position = vec4((vec2(place & 63u, place >> 6) + 0.5) / 32.0 - 1.0, 0, 1);
      }`;
    buildProgram(gl, vertex, '#version 460\nflat in vec4 paint; out vec4 colour; void main() { colour = paint; }', {
      varyings: ['id'],
    });
    gl.bindVertexArray(gl.genVertexArrays(1)[0]);
    const captured = makeBuffer(gl, gl.TRANSFORM_FEEDBACK_BUFFER, 4 * 5000);
    gl.bindBufferBase(gl.TRANSFORM_FEEDBACK_BUFFER, 0, captured);
    const [query] = gl.genQueries(1);
    gl.beginQuery(gl.SAMPLES_PASSED, query);
    gl.beginTransformFeedback(gl.POINTS);
    const each = Math.ceil(instances / parts);
    for (let first = 0; first < instances; first += each) {
      gl.drawArraysInstancedBaseInstance(gl.POINTS, 0, count, Math.min(each, instances - first), first);
    }
    gl.endTransformFeedback();
    gl.endQuery(gl.SAMPLES_PASSED);
    const picture = Buffer.from(readPicture(gl, width, height).data).toString('base64');
    return [picture, gl.getQueryObjectuiv(query, gl.QUERY_RESULT), readBuffer(gl, captured, Float32Array)];
  };
  const inParts = draw(1, 3);
  expect(inParts[1]).toBeGreaterThan(500_000);
  expect(draw(1, 1)).toEqual(inParts);
  expect(draw(8, 1)).toEqual(inParts);
});

test.each(['before', 'after'])('a read-back ends earlier draws for a persistent mapping that is made %s it', (when) => {
  const gl = openContext({ threads: 1 });
  const flags = gl.MAP_WRITE_BIT | gl.MAP_PERSISTENT_BIT | gl.MAP_COHERENT_BIT;
  const [[buffer], [texture], [other]] = [
    gl.createBuffers(1),
    gl.createTextures(gl.TEXTURE_2D, 1),
    gl.createFramebuffers(1),
  ];
  gl.namedBufferStorage(buffer, Float32Array.of(0, 1, 0, 1), flags);
  const map = () => gl.mapNamedBufferRange(buffer, 0, 16, flags | gl.MAP_UNSYNCHRONIZED_BIT, Float32Array);
  const early = when === 'before' ? map() : null;
  gl.bindBufferBase(gl.UNIFORM_BUFFER, 0, buffer);
  buildProgram(gl, FULL_SCREEN_VERTEX, 'uniform Paint { vec4 paint; }; out vec4 c; void main() { c = paint; }');
  drawFullScreen(gl);

  gl.textureStorage2D(texture, 1, gl.RGBA8, 1, 1);
  gl.namedFramebufferTexture(other, gl.COLOR_ATTACHMENT0, texture, 0);
  gl.bindFramebuffer(gl.FRAMEBUFFER, other);
  gl.clear(gl.COLOR_BUFFER_BIT);
  readPixel(gl);
  (early ?? map()).fill(1);
  gl.bindFramebuffer(gl.FRAMEBUFFER, 0);
  expect(readPixel(gl)).toEqual([0, 255, 0, 255]);
});

describe('draws to surfaces that are then deleted', () => {
  const SIDE = 1536;

  function scene() {
    const gl = openContext({ threads: 1 });
    const attach = (attachment: number, format: number) => {
      const [texture] = gl.createTextures(gl.TEXTURE_2D, 1);
      gl.textureStorage2D(texture, 1, format, SIDE, SIDE);
      gl.framebufferTexture(gl.FRAMEBUFFER, attachment, texture, 0);
      return texture;
    };
    gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffers(1)[0]);
    gl.viewport(0, 0, SIDE, SIDE);
    const newColour = () => attach(gl.COLOR_ATTACHMENT0, gl.RGBA8);
    const textures = [newColour(), attach(gl.DEPTH_ATTACHMENT, gl.DEPTH_COMPONENT24)];
    buildProgram(gl, FULL_SCREEN_VERTEX, 'out vec4 colour; void main() { colour = vec4(1); }');
    gl.enable(gl.DEPTH_TEST);
    gl.clearColor(0, 1, 0, 1);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    return { gl, textures, newColour };
  }

  test('are dropped, however long they would take', () => {
    const { gl, textures } = scene();
    gl.disable(gl.DEPTH_TEST);
    HOSTILE_LOADS['a million blended layers'](gl);
    gl.deleteTextures(textures);
    gl.finish();
    expect(gl.getGraphicsResetStatus()).toBe(gl.NO_ERROR);
  });

  test('still reach a copy that was made of them', () => {
    const { gl, textures } = scene();
    gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, 0);
    gl.blitFramebuffer(0, 0, 1, 1, 0, 0, 1, 1, gl.COLOR_BUFFER_BIT, gl.NEAREST);
    gl.deleteTextures(textures);
    gl.bindFramebuffer(gl.READ_FRAMEBUFFER, 0);
    expect(readPixel(gl)).toEqual([0, 255, 0, 255]);
  });

  test('still leave their depths for a later draw that is seen', () => {
    const { gl, textures, newColour } = scene();
    newColour();
    drawFullScreen(gl);
    gl.deleteTextures(textures);
    expect(readPixel(gl)).toEqual([255, 255, 255, 255]);
  });

  test('still count for a query', () => {
    const { gl, textures } = scene();
    const [query] = gl.genQueries(1);
    gl.flush();
    gl.beginQuery(gl.SAMPLES_PASSED, query);
    drawFullScreen(gl);
    gl.endQuery(gl.SAMPLES_PASSED);
    gl.deleteTextures(textures);
    expect(gl.getQueryObjectuiv(query, gl.QUERY_RESULT)).toBe(SIDE * SIDE);
  });
});
