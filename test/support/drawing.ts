// Small drawings whose results can be written down.
import { buildProgram, makeBuffer, readBuffer, readPicture } from './helpers';

export const RED = [255, 0, 0, 255];
export const GREEN = [0, 255, 0, 255];
export const BLUE = [0, 0, 255, 255];
export const WHITE = [255, 255, 255, 255];
export const EMPTY = [0, 0, 0, 0];

export const bindNewVertexArray = (gl) => gl.bindVertexArray(gl.genVertexArrays(1)[0]);

/** Feeds a float attribute from a new buffer. */
export function feed(gl, location: number, size: number, values: number[]) {
  const buffer = makeBuffer(gl, gl.ARRAY_BUFFER, Float32Array.from(values));
  gl.enableVertexAttribArray(location);
  gl.vertexAttribPointer(location, size, gl.FLOAT, false, 0, 0);
  return buffer;
}

/** Clears, and draws in one colour at a time. `vertexExtra` and `fragmentExtra` are statements for the end of each `main`. */
export function painter(gl, { vertexExtra = '', fragmentExtra = '' } = {}) {
  const program = buildProgram(
    gl,
    `layout(location = 0) in vec4 position; void main() { gl_Position = position; ${vertexExtra} }`,
    `uniform vec4 paint; out vec4 colour; void main() { colour = paint; ${fragmentExtra} }`,
  );
  const paint = gl.getUniformLocation(program, 'paint');
  const [, , width, height] = gl.getParameter(gl.VIEWPORT);
  bindNewVertexArray(gl);
  gl.clear(gl.COLOR_BUFFER_BIT);

  /** Four clip coordinates for each vertex. */
  function clipSpace(mode: number, coordinates: number[], colour = WHITE) {
    gl.uniform4fv(
      paint,
      colour.map((byte) => byte / 255),
    );
    feed(gl, 0, 4, coordinates);
    gl.drawArrays(mode, 0, coordinates.length / 4);
  }
  /** Each point is x and y in pixels, and perhaps z from -1 to 1. */
  function pixels(mode: number, points: number[][], colour = WHITE) {
    clipSpace(
      mode,
      points.flatMap(([x, y, z = 0]) => [(2 * x) / width - 1, (2 * y) / height - 1, z, 1]),
      colour,
    );
  }
  /** The whole viewport, facing the front. */
  function cover(colour = WHITE, z = 0) {
    clipSpace(gl.TRIANGLES, [-1, -1, z, 1, 3, -1, z, 1, -1, 3, z, 1], colour);
  }
  return { clipSpace, pixels, cover };
}

/** The picture as text, top row first: `.` is black, `#` has all of red, green and blue, and r, g and b have one. */
export function sketch(gl, width: number, height: number): string[] {
  const { data } = readPicture(gl, width, height);
  const letter = (at: number) =>
    '.rgybmc#'[Number(data[at] > 127) | (Number(data[at + 1] > 127) << 1) | (Number(data[at + 2] > 127) << 2)];
  return Array.from({ length: height }, (_, row) =>
    Array.from({ length: width }, (_unused, x) => letter(4 * ((height - 1 - row) * width + x))).join(''),
  );
}

/** What a draw's vertex shader saw: `expression` is a vec4, and `value` is the float attribute 0. */
export function recorder(gl, expression: string, declarations = '') {
  buildProgram(
    gl,
    `#version 460
    layout(location = 0) in float value; ${declarations} out vec4 seen;
    void main() { seen = ${expression}; gl_Position = vec4(0.0, 0.0, 0.0, 1.0); }`,
    null,
    { varyings: ['seen'] },
  );
  bindNewVertexArray(gl);
  gl.enable(gl.RASTERIZER_DISCARD);
  return (draw: () => void, primitive: number = gl.POINTS): number[][] => {
    const buffer = makeBuffer(gl, gl.TRANSFORM_FEEDBACK_BUFFER, new Float32Array(4096).fill(NaN));
    gl.bindBufferBase(gl.TRANSFORM_FEEDBACK_BUFFER, 0, buffer);
    gl.beginTransformFeedback(primitive);
    try {
      draw();
    } finally {
      gl.endTransformFeedback();
    }
    const floats = readBuffer(gl, buffer, Float32Array).filter((float) => !Number.isNaN(float));
    return Array.from({ length: floats.length / 4 }, (_, i) => floats.slice(4 * i, 4 * i + 4));
  };
}
