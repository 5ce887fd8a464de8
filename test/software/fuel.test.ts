import { expect, test } from 'vitest';
import { bindStorage, runCompute } from '../support/compute';
import { buildCompute, buildProgram, drawFullScreen, expectGLError, expectPixel } from '../support/context';
import { FULL_SCREEN_VERTEX, openContext, readPixel } from '../support/context';

const ENDLESS = 'float x = 0.0; while (x < 2.0) x = fract(x + 0.3);';
const HEAVY = `float x = 0.5; while (x < 2.0) { ${'x = sin(x * 3.0) * cos(x + 1.0);'.repeat(100)} }`;
const COLOUR = 'out vec4 colour; void main() { colour = vec4(1.0); }';

function draw(gl, vertex: string, fragment: string): void {
  buildProgram(gl, vertex, fragment);
  drawFullScreen(gl);
}

function compute(gl, size: number, body: string): void {
  buildCompute(
    gl,
    `layout(local_size_x = ${size}) in; layout(binding = 0) buffer B { float b; }; void main() { ${body} }`,
  );
  bindStorage(gl, 0, 4);
  gl.dispatchCompute(100, 1, 1);
}

const RUNAWAYS = {
  'a vertex shader': (gl) => draw(gl, FULL_SCREEN_VERTEX.replace('uv =', `${ENDLESS} uv = x +`), COLOUR),
  'a fragment shader': (gl) => draw(gl, FULL_SCREEN_VERTEX, COLOUR.replace('colour =', `${ENDLESS} colour = x *`)),
  'a loop that does nothing': (gl) => compute(gl, 64, 'for (;;) {}'),
  'a heavy loop': (gl) => compute(gl, 64, `${HEAVY} b = x;`),
  'one invocation of many': (gl) => compute(gl, 64, 'while (gl_GlobalInvocationID.x == 777u) b += 1.0;'),
  'nested loops that each end': (gl) => compute(gl, 1, `${'for (int i = 0; i < 1000; i++) {'.repeat(5)} b++; }}}}}`),
  'a loop with a barrier': (gl) => compute(gl, 1024, 'while (b < 1.0) barrier();'),
};

function expectLoss(gl, start): void {
  const run = () => {
    start(gl);
    gl.finish();
    readPixel(gl);
  };
  expectGLError(gl, gl.CONTEXT_LOST, run, /loop.*`fuel` option/);
}

test.each(Object.entries(RUNAWAYS))('running out of fuel loses the context: %s', (_, start) => {
  expectLoss(openContext({ fuel: 100_000 }), start);
});

test('the default budget ends an endless shader, and other contexts go on', () => {
  const [lost, other] = [openContext(), openContext()];
  expectLoss(lost, RUNAWAYS['a fragment shader']);
  draw(other, FULL_SCREEN_VERTEX, COLOUR);
  expectPixel(other, 3, 3, [255, 255, 255, 255]);
});

test('each invocation has the whole budget', () => {
  const source = `layout(local_size_x = 64) in;
    void main() { uint i = gl_GlobalInvocationID.x, rounds = data[i]; for (uint k = 0u; k < rounds; k++) data[i]++; }`;
  const results = runCompute(openContext({ fuel: 1000 }), source, new Uint32Array(640).fill(990), [10]);
  expect(results).toEqual(Array(640).fill(1980));
});

test('a ray marcher with shadows needs under a hundredth of the default budget', () => {
  const gl = openContext({ fuel: 2 ** 17 });
  draw(
    gl,
    FULL_SCREEN_VERTEX,
    `in vec2 uv; out vec4 colour;
    float scene(vec3 p) {
      float nearest = p.y + 1.0;
      for (int i = 0; i < 40; i++) nearest = min(nearest, length(p - vec3(sin(float(i)), cos(float(i)), 4.0)) - 0.2);
      return nearest;
    }
    float march(vec3 from, vec3 along) {
      float t = 0.01;
      for (int i = 0; i < 256; i++) t += min(scene(from + t * along), 0.1);
      return t;
    }
    void main() {
      vec3 ray = normalize(vec3(uv - 0.5, 1.0)), hit = ray * march(vec3(0.0), ray);
      colour = vec4(0.0, march(hit, vec3(0.0, 1.0, 0.0)) > 0.0, 0.0, 1.0);
    }`,
  );
  expectPixel(gl, 8, 15, [0, 255, 0, 255]);
});

test('a compute loop of a million rounds needs under a tenth of the default budget', () => {
  const source = `layout(local_size_x = 4) in;
    void main() {
      uint x = data[gl_LocalInvocationIndex];
      for (int i = 0; i < 1000000; i++) x = x * 1664525u + 1013904223u;
      data[gl_LocalInvocationIndex] = x;
    }`;
  let x = 1;
  for (let i = 0; i < 1_000_000; i++) x = (Math.imul(x, 1664525) + 1013904223) >>> 0;
  expect(runCompute(openContext({ fuel: 2 ** 20 }), source, Uint32Array.of(1, 1, 1, 1))).toEqual([x, x, x, x]);
});

test.each(['toPNG', 'toPNGAsync'])('a loss that %s brings to light is CONTEXT_LOST', async (call) => {
  const gl = openContext({ fuel: 100_000, threads: 1 });
  RUNAWAYS['a fragment shader'](gl);
  await expect(async () => gl[call]()).rejects.toMatchObject({ name: 'GLError', call, code: gl.CONTEXT_LOST });
  expect(gl.getError()).toBe(gl.CONTEXT_LOST);
});
