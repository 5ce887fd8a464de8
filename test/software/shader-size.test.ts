import { expect, test } from 'vitest';
import { runCompute } from '../support/compute';
import { buildProgram, drawFullScreen, expectGLError, expectPixel } from '../support/context';
import { FULL_SCREEN_VERTEX, openContext } from '../support/context';

const repeat = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, i) => line(i)).join('');
const main = (size: number, body: string) =>
  `layout(local_size_x = ${size}) in; void main() { uint i = gl_LocalInvocationIndex, x = data[i]; ${body} data[i] = x; }`;

test('a function with a thousand early returns runs', () => {
  const returns = repeat(1000, (n) => `if (x == ${n}u) return ${n * n}u;`);
  const source = `uint square(uint x) { ${returns} return 1u; } ${main(4, 'x = square(x);')}`;
  expect(runCompute(openContext(), source, Uint32Array.of(3, 999, 40, 1000))).toEqual([9, 998001, 1600, 1]);
});

test('a draw with a shader that is too large for one kernel is refused, and the context goes on', () => {
  const gl = openContext();
  const fragment = (body: string) => `in vec2 uv; out vec4 c; void main() { c = uv.xyxy + vec4(0, 0, 1, 1); ${body} }`;
  buildProgram(gl, FULL_SCREEN_VERTEX, fragment('c = sin(c);'.repeat(2500)));
  expectGLError(gl, gl.OUT_OF_MEMORY, () => drawFullScreen(gl), /fragment shader compiles to .* limit of 150000/);
  buildProgram(gl, FULL_SCREEN_VERTEX, fragment('c = floor(c);'));
  drawFullScreen(gl);
  expectPixel(gl, 2, 2, [0, 0, 255, 255]);
});

test('a work group that keeps too much across a barrier is refused', () => {
  const gl = openContext();
  const source = main(1024, 'uint kept[2000]; kept[x] = i; barrier(); x = kept[i];');
  const run = () => runCompute(gl, source, new Uint32Array(1024));
  expectGLError(gl, gl.OUT_OF_MEMORY, run, /keeps \d+ bytes of variables across barriers/);
});

test('many variables that change deep inside many loops are refused when linking', () => {
  const loops = repeat(100, (n) => `while (x > ${n}u) {`);
  const body = `${repeat(1400, (n) => `uvec4 v${n};`)} ${loops} ${repeat(1400, (n) => `v${n} += x;`)} ${'}'.repeat(100)}`;
  expect(() => runCompute(openContext(), main(1, body), new Uint32Array(1))).toThrow(/limit of \d+/);
});

test.each([
  [
    'that every phase would repeat',
    `uint h = uint(n); ${repeat(800, (i) => `h = (h << n) + ${i}u;`)} ${'c.x = sin(c.x + float(h & 1u));'.repeat(80)}`,
  ],
  [
    'that no round of a loop changes',
    `for (int i = 0; i < n; i++) { ${repeat(4200, (i) => `c += gl_FragCoord * ${i}.5;`)} }`,
  ],
])('much work %s does not take a shader past a limit', (_, body) => {
  const gl = openContext();
  const main = `void main() { c = gl_FragCoord; ${body} c = vec4(step(-2.0, c.x), step(0.0, c.yzw)); }`;
  buildProgram(gl, FULL_SCREEN_VERTEX, `uniform int n = 1; out vec4 c; ${main}`);
  drawFullScreen(gl);
  expectPixel(gl, 2, 2, [255, 255, 255, 255]);
});
