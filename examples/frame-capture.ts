// Captures every frame of an animation without waiting for it: each is read into one of a ring of pixel buffers, and
// mapped some frames later, once its fence has signalled. The frames become the strip frames.png.
import { createContext } from 'anygl';
import { writeFileSync } from 'node:fs';
import { PNG } from 'pngjs';

const SIDE = 128;
const FRAMES = 8;
const RING = 3;
const ROW_BYTES = 4 * SIDE;

const VERTEX = `#version 460
layout(location = 0) uniform float turn;
out vec3 colour;
void main() {
  float angle = turn + radians(120.0) * float(gl_VertexID);
  colour = vec3(equal(ivec3(gl_VertexID), ivec3(0, 1, 2)));
  gl_Position = vec4(0.9 * sin(angle), 0.9 * cos(angle), 0.0, 1.0);
}`;
const FRAGMENT = `#version 460
in vec3 colour;
out vec4 result;
void main() { result = vec4(colour, 1.0); }`;

const gl = createContext({ width: SIDE, height: SIDE });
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
gl.bindVertexArray(gl.createVertexArrays(1)[0]);
gl.clearColor(0.1, 0.1, 0.1, 1);

const buffers = gl.createBuffers(RING);
for (const buffer of buffers) gl.namedBufferStorage(buffer, SIDE * ROW_BYTES, gl.MAP_READ_BIT);
const fences: number[] = [];
const strip = new PNG({ width: FRAMES * SIDE, height: SIDE });

function draw(frame: number): void {
  gl.clear(gl.COLOR_BUFFER_BIT);
  gl.uniform1f(0, frame / 4);
  gl.drawArrays(gl.TRIANGLES, 0, 3);
  // With a pack buffer bound, the last argument is an offset, and the call returns at once.
  gl.bindBuffer(gl.PIXEL_PACK_BUFFER, buffers[frame % RING]);
  gl.readPixels(0, 0, SIDE, SIDE, gl.RGBA, gl.UNSIGNED_BYTE, 0);
  fences[frame] = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
}

function collect(frame: number): void {
  gl.clientWaitSync(fences[frame], gl.SYNC_FLUSH_COMMANDS_BIT, gl.TIMEOUT_IGNORED);
  gl.deleteSync(fences[frame]);
  const buffer = buffers[frame % RING];
  const pixels = gl.mapNamedBuffer(buffer, gl.READ_ONLY)!;
  // OpenGL's first row is the bottom one, and a PNG's is the top.
  for (let row = 0; row < SIDE; row++) {
    strip.data.set(
      pixels.subarray(row * ROW_BYTES, (row + 1) * ROW_BYTES),
      ((SIDE - 1 - row) * FRAMES + frame) * ROW_BYTES,
    );
  }
  gl.unmapNamedBuffer(buffer);
}

for (let frame = 0; frame < FRAMES + RING; frame++) {
  if (frame >= RING) collect(frame - RING);
  if (frame < FRAMES) draw(frame);
}
gl.destroy();

const file = process.argv[2] ?? 'frames.png';
writeFileSync(file, PNG.sync.write(strip));
console.log(`Captured ${FRAMES} frames of ${SIDE}×${SIDE} through ${RING} pixel buffers into ${file}`);
