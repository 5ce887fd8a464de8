import { createCanvas } from 'anygl/webgl';
import { expect, onTestFinished, test } from 'vitest';

function open(kind = 'webgl2') {
  const gl = createCanvas(4, 4).getContext(kind);
  onTestFinished(() => gl.getExtension('WEBGL_lose_context').loseContext());
  return gl;
}

function link(gl, vertex: string, fragment: string) {
  const program = gl.createProgram();
  [vertex, fragment].forEach((source, i) => {
    const shader = gl.createShader(i === 0 ? gl.VERTEX_SHADER : gl.FRAGMENT_SHADER);
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  });
  gl.linkProgram(program);
  return program;
}

const EMPTY = 'void main() {}';
const vertex = (declarations: string, value: string) => `${declarations} void main() { gl_Position = vec4(${value}); }`;
const fragment = (declarations: string, value: string) =>
  `precision mediump float; ${declarations} void main() { gl_FragColor = vec4(${value}); }`;
const withBlock = (order: string) => `#version 300 es\nlayout(${order}) uniform B { highp vec4 v; }; ${EMPTY}`;

test.each([
  [/different precisions/, vertex('uniform float u;', 'u'), fragment('uniform float u;', 'u')],
  [/different invariance/, vertex('invariant varying float v;', '0'), fragment('varying float v;', 'v')],
  [/one version/, `#version 300 es\n${EMPTY}`, EMPTY],
  [/varyings do not pack/, vertex('varying vec3 v[33];', '0'), fragment('varying vec3 v[33];', 'v[0], 1')],
  [/uniforms do not pack/, vertex('uniform float u[4097];', 'u[0]'), EMPTY],
  [/different matrix orders/, withBlock('row_major'), withBlock('column_major')],
])('linking fails: %s', (message, vertexSource, fragmentSource) => {
  const gl = open();
  expect(gl.getProgramInfoLog(link(gl, vertexSource, fragmentSource))).toMatch(message);
});

test('the names of shadow images are reserved from GLSL ES 3.00', () => {
  const gl = open();
  const links = (version: string) => {
    const program = link(gl, `${version}\nint image2DShadow; ${EMPTY}`, `${version}\n${EMPTY}`);
    return gl.getProgramParameter(program, gl.LINK_STATUS);
  };
  expect([links('#version 100'), links('#version 300 es')]).toEqual([true, false]);
});

test('variables that fill the rows exactly do link', () => {
  const gl = open('webgl');
  const varyings = 'varying vec4 a[8]; varying vec3 b[8]; varying vec2 c[16]; varying vec2 d[16]; varying float e[8];';
  const program = link(gl, vertex(varyings, '0'), fragment(varyings, 'a[0].x + b[0].x + c[0].x + d[0].x + e[0]'));
  expect(gl.getProgramInfoLog(program)).toBe('');
});

test('attributes may not alias, and a failed link stops the program in use from drawing', () => {
  const gl = open();
  const program = link(gl, vertex('attribute vec2 a, b;', 'a, b'), fragment('', '1'));
  gl.useProgram(program);
  gl.drawArrays(gl.POINTS, 0, 1);
  expect(gl.getError()).toBe(gl.NO_ERROR);
  for (const name of ['a', 'b']) gl.bindAttribLocation(program, 2, name);
  gl.linkProgram(program);
  expect(gl.getProgramInfoLog(program)).toMatch(/'a' and 'b' overlap at location 2/);
  gl.drawArrays(gl.POINTS, 0, 1);
  expect(gl.getError()).toBe(gl.INVALID_OPERATION);
});

test('a uniform block needs a buffer that is large enough', () => {
  const gl = open();
  gl.useProgram(
    link(
      gl,
      vertex('#version 300 es\nuniform B { vec4 a, b; };', 'a + b'),
      '#version 300 es\nout highp vec4 c; void main() { c = vec4(1); }',
    ),
  );
  gl.bindBufferBase(gl.UNIFORM_BUFFER, 0, gl.createBuffer());
  const errors = [28, 32].map((bytes) => {
    gl.bufferData(gl.UNIFORM_BUFFER, bytes, gl.STATIC_DRAW);
    gl.drawArrays(gl.POINTS, 0, 1);
    return gl.getError();
  });
  expect(errors).toEqual([gl.INVALID_OPERATION, gl.NO_ERROR]);
});
