import { expect, test } from 'vitest';
import { bindStorage, runCompute } from '../support/compute';
import {
  buildProgram,
  drawFullScreen,
  expectPixel,
  FULL_SCREEN_VERTEX,
  openContext,
  readBuffer,
} from '../support/context';

/** Each is both the body of a GLSL function and, with `let` for `int`, of a JavaScript one. */
const BODIES = {
  'nested branches': `int r = 0; if (x < 8) { if (x % 2 == 0) r = 1; else r = 2; } else if (x > 20) r = x; return r;`,
  'a counter that is read after its loop': `int i = 0; for (; i < 40; i++) if (i * i > 9 * x) break; return i;`,
  'break and continue in nested loops': `int r = 0;
    for (int i = 0; i < x; i++) {
      if (i % 3 == 1) continue;
      for (int j = 0; j < 50; j++) { if (j > i) break; if (j == 2) continue; r += j; }
      if (r > 200) break;
    }
    return r;`,
  'a return from inside two loops': `for (int i = 2; i < 9; i++) for (int j = i; j < x; j++) if (i * j == x) return i;
    return -1;`,
  'a loop that only a condition inside it ends': `int steps = 0; x++;
    while (true) { if (x == 1) return steps; x = x % 2 == 0 ? x / 2 : 3 * x + 1; steps++; }`,
  'do-while with continue': `int r = 0; do { x -= 3; if (x % 2 == 0) continue; r += x; } while (x > 0); return r;`,
  'a switch that falls through, in a loop': `int r = 0;
    for (int i = 0; i < 3; i++) {
      switch ((x + i) % 5) { case 0: r += 1; case 1: r += 10; break; default: r += 100; case 3: continue; }
      r *= 2;
    }
    return r;`,
  'operands that are skipped': `int r = 0; if (x > 9 && ++r > 0 || x < 3 && (r += 5) > 9) r += 20; return r;`,
};

test.each(Object.entries(BODIES))('neighbouring invocations go their own ways: %s', (_, body) => {
  const inputs = Array.from({ length: 30 }, (_, index) => (index * 7) % 30);
  const source = `layout(local_size_x = 10) in;
    int f(int x) { ${body} }
    void main() { data[gl_GlobalInvocationID.x] = f(data[gl_GlobalInvocationID.x]); }`;
  const inJavaScript = new Function('x', body.replaceAll('int ', 'let '));
  const results = runCompute(openContext(), source, Int32Array.from(inputs), [3]);
  expect(results).toEqual(inputs.map((x) => inJavaScript(x)));
});

test('a return from a loop keeps what earlier rounds stored', () => {
  const source = `layout(local_size_x = 4) in;
    int kept = 7;
    void f(int x) { for (int i = 0; i < 50; i++) { if (i == x) return; kept = 10 * i; } kept = -1; }
    void main() { f(data[gl_LocalInvocationIndex]); data[gl_LocalInvocationIndex] = kept; }`;
  expect(runCompute(openContext(), source, Int32Array.of(0, 1, 5, 99))).toEqual([7, 0, 40, -1]);
});

test('a return from one branch does not see what the other stored before its own', () => {
  const source = `layout(local_size_x = 4) in;
    int kept = 7;
    void f(int x) {
      if (x < 2) { kept = 10; if (x == 0) return; } else if (x == 2) return;
      kept = data[4];
    }
    void main() { f(data[gl_LocalInvocationIndex]); data[gl_LocalInvocationIndex] = kept; }`;
  expect(runCompute(openContext(), source, Int32Array.of(0, 1, 2, 3, 50))).toEqual([10, 50, 7, 50, 50]);
});

test('a fragment may leave a loop by being discarded', () => {
  const gl = openContext();
  buildProgram(
    gl,
    FULL_SCREEN_VERTEX,
    `out vec4 colour;
    void main() {
      int x = int(gl_FragCoord.x), i = 0;
      while (true) {
        if (x % 2 == 1) discard;
        else if (++i > x) break;
      }
      colour = vec4(i, 0, 0, 255) / 255.0;
    }`,
  );
  drawFullScreen(gl);
  expectPixel(gl, 6, 3, [7, 0, 0, 255]);
  expectPixel(gl, 7, 3, [0, 0, 0, 0]);
});

test('derivatives hold after neighbours have left a loop at different times', () => {
  const gl = openContext();
  buildProgram(
    gl,
    FULL_SCREEN_VERTEX,
    `out vec4 colour;
    void main() {
      float sum = 0.0;
      for (float i = 1.0; i < gl_FragCoord.x; i++) sum += i;
      colour = vec4(dFdxFine(sum), dFdyFine(sum), 0, 255) / 255.0;
    }`,
  );
  drawFullScreen(gl);
  expectPixel(gl, 10, 5, [11, 0, 0, 255], 0);
});

test('fragments share out work with an atomic counter, in a shader that takes derivatives', () => {
  const gl = openContext({ width: 3, height: 3 });
  buildProgram(
    gl,
    FULL_SCREEN_VERTEX,
    `layout(std430, binding = 0) buffer Work { uint next; uint done; };
    in vec2 uv;
    out vec4 colour;
    void main() {
      colour = vec4(dFdx(uv.x));
      while (atomicAdd(next, 1u) < 100u) atomicAdd(done, 1u);
    }`,
  );
  const work = bindStorage(gl, 0, 8);
  drawFullScreen(gl);
  gl.memoryBarrier(gl.ALL_BARRIER_BITS);
  expect(readBuffer(gl, work, Uint32Array)).toEqual([109, 100]);
});
