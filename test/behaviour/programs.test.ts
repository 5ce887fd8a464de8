import { expect, test } from 'vitest';
import {
  buildProgram,
  drawFullScreen,
  expectGLError,
  expectPixel,
  FULL_SCREEN_VERTEX,
  openContext,
} from '../support/context';
import { linkSources } from '../support/linking';

test.each([
  [/geometry shaders/, (gl) => gl.createShader(gl.GEOMETRY_SHADER)],
  [/tessellation/, (gl) => gl.createShader(gl.TESS_CONTROL_SHADER)],
  [/tessellation/, (gl) => gl.patchParameteri(gl.PATCH_VERTICES, 3)],
  [/64-bit/, (gl) => gl.uniform1d(0, 1)],
  [/subroutines/, (gl) => gl.uniformSubroutinesuiv(gl.VERTEX_SHADER, [0])],
  [/SPIR-V/, (gl) => gl.shaderBinary([], gl.SHADER_BINARY_FORMAT_SPIR_V, new Uint8Array(4))],
  [/program binary/, (gl) => gl.getProgramBinary(gl.createProgram())],
])('what is left out is named: %s', (message, call) => {
  expect(() => call(openContext())).toThrow(message);
});

test('using a program whose shader did not compile shows the compile error', () => {
  const gl = openContext();
  const [program, shader] = [gl.createProgram(), gl.createShader(gl.VERTEX_SHADER)];
  gl.shaderSource(shader, ['#version 450\n', 'void main() { gl_Position = misspelt; }']);
  gl.compileShader(shader);
  gl.attachShader(program, shader);
  gl.linkProgram(program);
  expectGLError(
    gl,
    gl.INVALID_OPERATION,
    () => gl.useProgram(program),
    /vertex shader \d+ did not compile[^]*misspelt/,
  );
});

test.each([
  ['out vec2 a;', 'in vec3 a;', /'a' with different types: vec2 and vec3/],
  ['', 'in vec3 a;', /reads 'a', but the vertex shader does not declare it/],
  ['out float a[20000];', 'in vec3 a;', /20000 output components; the limit is 16384/],
  ['', 'struct S { float f; }; buffer B { vec3 a; S s[1][999][999]; };', /more than 65536 variables/],
  ['uniform int a;', 'uniform vec3 a;', /uniform 'a' with different types: int and vec3/],
  ['', 'uniform B { vec4 big[4096]; vec3 a; };', /'B' has 65552 bytes; the limit is 65536/],
  ['', 'struct S { vec3 v; }; uniform S s[10000];\n#define a s[1].v\n', /30000 uniform components; the limit is 16384/],
  [
    'layout(location = 3) out vec3 a; layout(location = 2) out mat2 b;',
    'in vec3 a;',
    /'a' and 'b' overlap at location 3/,
  ],
])('the link log names the cause: %s %s', (vertex, fragment, message) => {
  const gl = openContext();
  const program = linkSources(gl, {
    VERTEX_SHADER: `${vertex} void main() {}`,
    FRAGMENT_SHADER: `${fragment} out vec4 colour; void main() { colour = a.xyzz; }`,
  });
  expect(gl.getProgramInfoLog(program)).toMatch(message);
});

test('values that are not numbers are refused, and change nothing', () => {
  const gl = openContext();
  const program = buildProgram(
    gl,
    FULL_SCREEN_VERTEX,
    'uniform vec2 v[2]; out vec4 colour; void main() { colour = vec4(v[0], v[1]); }',
  );
  const location = gl.getUniformLocation(program, 'v');
  gl.uniform2fv(location, [1, 2, 3, 4]);
  for (const value of [
    [9, 9, 9, '9'],
    [9, 9, 9],
    null,
    'text',
    new BigInt64Array(2),
    new DataView(new ArrayBuffer(8)),
  ]) {
    expectGLError(gl, gl.INVALID_VALUE, () => gl.uniform2fv(location, value));
  }
  expectGLError(gl, gl.INVALID_VALUE, () => gl.uniform2f(location, 9), /undefined/);
  for (const wrong of [null, '0', 'length', 0.5, NaN, -2])
    expectGLError(gl, gl.INVALID_OPERATION, () => gl.uniform2f(wrong, 9, 9));
  expect([0, 1].map((element) => gl.getUniform(program, location + element))).toEqual([
    [1, 2],
    [3, 4],
  ]);
});

test('a block with no buffer reads as zeros, and a debug message says so', () => {
  const gl = openContext();
  const messages: string[] = [];
  gl.debugMessageCallback((...parts) => messages.push(parts[4]));
  buildProgram(
    gl,
    FULL_SCREEN_VERTEX,
    'layout(binding = 2) uniform Tint { vec4 tint; }; out vec4 colour; void main() { colour = tint + 0.2; }',
  );
  drawFullScreen(gl);
  expectPixel(gl, 3, 3, [51, 51, 51, 51]);
  expect(messages.join()).toMatch(/'Tint' needs 16 bytes, and no buffer is bound at index 2/);
});

test('a colour output with no alpha is opaque', () => {
  const gl = openContext();
  buildProgram(gl, FULL_SCREEN_VERTEX, 'out vec3 colour; void main() { colour = vec3(0, 1, 0); }');
  drawFullScreen(gl);
  expectPixel(gl, 3, 3, [0, 255, 0, 255]);
});

test('with no stated layout, a uniform block is std140 and a storage block std430', () => {
  const gl = openContext();
  const program = linkSources(gl, {
    VERTEX_SHADER: 'uniform U { float u[2]; }; buffer B { float b[]; }; void main() { gl_PointSize = u[1] + b[1]; }',
  });
  const strides = [gl.UNIFORM, gl.BUFFER_VARIABLE].flatMap((list) =>
    gl.getProgramResource(program, list, 0, [gl.ARRAY_STRIDE]),
  );
  expect(strides).toEqual([16, 4]);
});
