import { expect, test } from 'vitest';
import { buildProgram, drawFullScreen, FULL_SCREEN_VERTEX, openContext, readPixel } from '../support/context';
import { linkSources } from '../support/linking';

function compiles(gl, source: string): boolean {
  const shader = gl.createShader(gl.VERTEX_SHADER);
  gl.shaderSource(shader, `${source}\nvoid main() { gl_Position = vec4(0); }`);
  gl.compileShader(shader);
  return gl.getShaderParameter(shader, gl.COMPILE_STATUS);
}

/** `statements` define the int `value`. */
function valueOf(globals: string, statements: string): number {
  const gl = openContext();
  const ending = 'colour = vec4(ivec4(value, value >> 8, value >> 16, 0) & 255) / 255.0;';
  buildProgram(gl, FULL_SCREEN_VERTEX, `${globals}\nout vec4 colour; void main() { ${statements} ${ending} }`);
  drawFullScreen(gl);
  return readPixel(gl).reduceRight((sum, byte) => 256 * sum + byte);
}

test('in GLSL ES, a block must have one matrix order in both stages, even with no matrix in it', () => {
  const gl = openContext();
  const start = (order: string) => `#version 300 es\nlayout(std140, ${order}) uniform Block { highp vec4 value; };`;
  const program = linkSources(gl, {
    VERTEX_SHADER: `${start('row_major')} void main() { gl_Position = value; }`,
    FRAGMENT_SHADER: `${start('column_major')} out highp vec4 colour; void main() { colour = value; }`,
  });
  expect(gl.getProgramParameter(program, gl.LINK_STATUS)).toBe(false);
});

test.each(['varying vec4 v;', 'attribute vec4 a;', 'const int n = gl_MaxVaryingFloats;'])(
  "%s left the core profile's GLSL with 4.20",
  (declaration) => {
    const [core, compatibility] = [openContext(), openContext({ profile: 'compatibility' })];
    expect(compiles(core, `#version 410 core\n${declaration}`)).toBe(true);
    expect(compiles(core, `#version 420 core\n${declaration}`)).toBe(false);
    expect(compiles(compatibility, `#version 420 core\n${declaration}`)).toBe(false);
    expect(compiles(compatibility, `#version 420 compatibility\n${declaration}`)).toBe(true);
  },
);

test.each(['#define JOIN(a, b) a ## b\nfloat JOIN(x, y);', '#undef __VERSION__'])(
  'only desktop GLSL has %j',
  (text) => {
    const gl = openContext();
    expect(['330', '300 es'].map((version) => compiles(gl, `#version ${version}\n${text}`))).toEqual([true, false]);
  },
);

test("__LINE__ in a macro's body is the line on which its call ends", () => {
  expect(valueOf('#define AT(x) __LINE__\n#line 100\nconst int line = AT(\n0);', 'int value = line;')).toBe(101);
});

test('a very large array has a length', () => {
  expect(valueOf('float z[70000];', 'int value = z.length();')).toBe(70000);
  expect(valueOf('', 'float z[2][700000]; int value = z[1].length();')).toBe(700000);
});

test('precise arithmetic is done as it is written', () => {
  const statements = 'precise float lost = (small + large) - large; int value = int(lost) + 1;';
  expect(valueOf('uniform float small = 3.0, large = 1e10;', statements)).toBe(1);
});
