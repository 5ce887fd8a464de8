import { createCanvas } from 'anygl/webgl';
import { expect, test } from 'vitest';
import { buildProgram, readPicture } from '../support/helpers';

const VERTEX = `#version 300 es
  uniform vec2 centre;
  void main() { gl_Position = vec4(centre, 0, 1); gl_PointSize = 2000.0; }`;
const FRAGMENT = `#version 300 es
  precision highp float;
  out vec4 colour;
  void main() { colour = vec4(gl_PointCoord.x, 1.0 - gl_PointCoord.y, 0, 1); }`;

const LENGTH = 16384;
const CENTRES = [-9000, -513, -511, -100, 3, 8000, LENGTH - 3, LENGTH + 100, LENGTH + 510, LENGTH + 512, 70_000];

test.each([
  [0, false],
  [1, false],
  [0, true],
  [1, true],
])('a point of 1023 pixels shows from anywhere within reach, along axis %i (antialias: %s)', (axis, antialias) => {
  const [width, height] = axis === 0 ? [LENGTH, 1] : [1, LENGTH];
  const gl = createCanvas(width, height).getContext('webgl2', { antialias });
  expect([...gl.getParameter(gl.ALIASED_POINT_SIZE_RANGE)]).toEqual([1, 1023]);
  const location = gl.getUniformLocation(buildProgram(gl, VERTEX, FRAGMENT), 'centre');
  for (const centre of CENTRES) {
    gl.clear(gl.COLOR_BUFFER_BIT);
    const position = [0, 0];
    position[axis] = (2 * (centre + 0.5)) / LENGTH - 1;
    gl.uniform2fv(location, position);
    gl.drawArrays(gl.POINTS, 0, 1);
    const { data } = readPicture(gl, width, height);
    const firstWrong = Array.from({ length: LENGTH }).findIndex((_, at) => {
      if (Math.abs(at - centre) > 511) return data[4 * at + 3] !== 0;
      return data[4 * at + 3] !== 255 || Math.abs(data[4 * at + axis] - 255 * (0.5 + (at - centre) / 1023)) > 1;
    });
    expect(firstWrong, `centred on ${centre}`).toBe(-1);
  }
});
