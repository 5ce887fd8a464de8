// A fountain whose particles never leave their buffers: a vertex shader moves them, transform feedback writes them
// into the other buffer, and the two swap places. Usage: tsx examples/particles.ts [out.png] [particles]
import { createContext } from 'anygl';
import { writeFileSync } from 'node:fs';

const STEPS = 240;
const [file = 'particles.png', particles = '200000'] = process.argv.slice(2);
const count = Number(particles);

const VERTEX = `#version 460
layout(location = 0) in vec4 state; // position and velocity
layout(xfb_offset = 0) out vec4 next;
out vec3 tint;
const float STEP = 1.0 / 60.0;
void main() {
  vec2 velocity = state.zw - vec2(0.0, 2.5 * STEP);
  vec2 position = state.xy + STEP * velocity;
  if (position.y < -1.0) {
    vec2 chance = vec2(uvec2(gl_VertexID) * uvec2(3242174889u, 2447445414u)) / 4294967296.0;
    position = vec2(0.0, -1.0);
    velocity = vec2(0.45 * sin(6.283 * chance.x) * chance.y, 3.1 - chance.y * chance.y);
  }
  next = vec4(position, velocity);
  tint = mix(vec3(0.12, 0.16, 0.2), vec3(0.02, 0.06, 0.2), min(0.5 * length(velocity), 1.0));
  gl_Position = vec4(position, 0.0, 1.0);
}`;
const FRAGMENT = `#version 460
in vec3 tint;
out vec4 colour;
void main() { colour = vec4(tint, 1.0); }`;

const gl = createContext({ width: 512, height: 512 });
const program = gl.createProgram();
for (const [type, source] of [
  [gl.VERTEX_SHADER, VERTEX],
  [gl.FRAGMENT_SHADER, FRAGMENT],
] as const) {
  const shader = gl.createShader(type);
  gl.shaderSource(shader, source);
  gl.compileShader(shader);
  gl.attachShader(program, shader);
}
gl.linkProgram(program);
gl.useProgram(program);

// They begin out of sight at different heights, so that they fall to the spout one after another.
const start = new Float32Array(4 * count);
for (let i = 0; i < count; i++) start.set([2, 7 * (i / count) ** 2 - 1], 4 * i);

// Each side can be read, through its vertex array, or written, through its transform feedback object.
const sides = gl.createBuffers(2).map((buffer) => {
  gl.namedBufferData(buffer, start, gl.DYNAMIC_COPY);
  const [vertexArray] = gl.createVertexArrays(1);
  gl.vertexArrayVertexBuffer(vertexArray, 0, buffer, 0, 16);
  gl.vertexArrayAttribFormat(vertexArray, 0, 4, gl.FLOAT, false, 0);
  gl.enableVertexArrayAttrib(vertexArray, 0);
  const [feedback] = gl.createTransformFeedbacks(1);
  gl.transformFeedbackBufferBase(feedback, 0, buffer);
  return { vertexArray, feedback };
});

function step(): void {
  const [from, to] = sides;
  gl.bindVertexArray(from.vertexArray);
  gl.bindTransformFeedback(gl.TRANSFORM_FEEDBACK, to.feedback);
  gl.beginTransformFeedback(gl.POINTS);
  gl.drawArrays(gl.POINTS, 0, count);
  gl.endTransformFeedback();
  sides.reverse();
}

gl.clearColor(0, 0, 0, 1);
gl.clear(gl.COLOR_BUFFER_BIT);
gl.enable(gl.BLEND);
gl.blendFunc(gl.ONE, gl.ONE);
const began = performance.now();
// Only the last step is drawn.
gl.enable(gl.RASTERIZER_DISCARD);
for (let i = 1; i < STEPS; i++) step();
gl.disable(gl.RASTERIZER_DISCARD);
step();
gl.finish();
const time = (performance.now() - began).toFixed(0);

writeFileSync(file, gl.toPNG());
gl.destroy();
console.log(`Moved ${count} particles through ${STEPS} steps in ${time} ms: ${file}`);
