// Draws one picture four times, with new vertices for every draw, by each pattern of streaming/patterns.ts.
// Usage: tsx examples/streaming.ts [out.png] [curves]
import { createContext } from 'anygl';
import { writeFileSync } from 'node:fs';
import { PATTERNS } from './streaming/patterns';

const [file = 'streaming.png', curves = '400'] = process.argv.slice(2);
const POINTS = 512;
const STRIDE = 12;

const SHADERS = {
  VERTEX_SHADER: `#version 460
    layout(location = 0) in vec3 point; // position and hue
    out vec3 tint;
    void main() {
      tint = 0.55 + 0.45 * cos(6.283 * (point.z + vec3(0.0, 0.33, 0.67)));
      gl_Position = vec4(point.xy, 0.0, 1.0);
    }`,
  FRAGMENT_SHADER: `#version 460
    in vec3 tint;
    out vec4 colour;
    void main() { colour = vec4(tint, 1.0); }`,
};

function traceCurve(vertices: Float32Array, along: number): void {
  for (let i = 0; i < POINTS; i++) {
    const x = (2 * i) / (POINTS - 1) - 1;
    vertices.set([x, 0.7 - 1.4 * along + 0.2 * Math.sin(9 * x + 12 * along) * Math.cos(2 * x), along], 3 * i);
  }
}

const pictures = Object.entries(PATTERNS).map(([name, pattern]) => {
  const gl = createContext({ width: 512, height: 512 });
  const program = gl.createProgram();
  for (const stage of ['VERTEX_SHADER', 'FRAGMENT_SHADER'] as const) {
    const shader = gl.createShader(gl[stage]);
    gl.shaderSource(shader, SHADERS[stage]);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  gl.useProgram(program);

  gl.bindVertexArray(gl.createVertexArrays(1)[0]);
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffers(1)[0]);
  gl.vertexAttribPointer(0, 3, gl.FLOAT, false, STRIDE, 0);
  gl.enableVertexAttribArray(0);
  const send = pattern(gl, POINTS * STRIDE);

  gl.clearColor(0, 0, 0, 1);
  gl.clear(gl.COLOR_BUFFER_BIT);
  const vertices = new Float32Array(3 * POINTS);
  for (let curve = 0; curve < Number(curves); curve++) {
    traceCurve(vertices, curve / Number(curves));
    send(vertices, (offset) => gl.drawArrays(gl.LINE_STRIP, offset / STRIDE, POINTS));
  }

  const { bytesSent, waits } = gl.inspect().totals;
  console.log(`${name}: ${bytesSent} bytes copied, ${waits} waits`);
  const picture = gl.toPNG();
  gl.destroy();
  return picture;
});

writeFileSync(file, pictures[0]);
const same = pictures.every((picture) => Buffer.compare(picture, pictures[0]) === 0);
console.log(same ? `All four pictures are the same: ${file}` : 'The pictures differ');
