// OpenGL's usual loop, with input: npx anygl view examples/orbit.ts
// Drag to turn the ring, scroll to come closer, and press the space bar to stop the wave.
import { createContext } from 'anygl';
import { mat4 } from 'gl-matrix';

const COLUMNS = 16;

const VERTEX = `
uniform mat4 camera;
uniform float phase;
flat out vec3 shade;
void main() {
  // Two triangles on each of six faces, from the vertex's number alone.
  int face = gl_VertexID / 6, corner = int[](0, 1, 2, 2, 1, 3)[gl_VertexID % 6];
  vec3 p = vec3(corner & 1, corner >> 1, face & 1) * 2 - 1;
  p = face < 2 ? p : face < 4 ? p.zxy : p.yzx;
  float angle = radians(360) * gl_InstanceID / ${COLUMNS}, height = 0.45 + 0.33 * sin(2 * angle + phase);
  vec2 ground = mat2(cos(angle), sin(angle), -sin(angle), cos(angle)) * (p.xz * 0.17 + vec2(1.25, 0));
  gl_Position = camera * vec4(ground.x, (p.y + 1) * height / 2 - 0.2, ground.y, 1);
  shade = (0.6 + 0.4 * cos(angle + vec3(0, 2, 4))) * float[](0.6, 0.78, 1)[face / 2];
}`;
const FRAGMENT = 'flat in vec3 shade; out vec4 colour; void main() { colour = vec4(shade, 1); }';

const [width = 640, height = 400] = process.argv.slice(2).map(Number);
const gl = createContext({ width, height, samples: 4 });
const program = gl.createProgram();
for (const [stage, source] of [
  [gl.VERTEX_SHADER, VERTEX],
  [gl.FRAGMENT_SHADER, FRAGMENT],
] as const) {
  const shader = gl.createShader(stage);
  gl.shaderSource(shader, `#version 460\n${source}`);
  gl.compileShader(shader);
  gl.attachShader(program, shader);
}
gl.linkProgram(program);
gl.useProgram(program);
gl.bindVertexArray(gl.genVertexArrays(1)[0]);
gl.enable(gl.DEPTH_TEST);
gl.clearColor(0.09, 0.1, 0.14, 1);

let [yaw, pitch, distance] = [0.2, 0.6, 4.2];
let isWaving = true;

while (true) {
  const aspect = gl.drawingBufferWidth / gl.drawingBufferHeight;
  const camera = mat4.perspective(mat4.create(), 2 * Math.atan(0.34 * Math.max(1, 1.4 / aspect)), aspect, 0.1, 100);
  mat4.translate(camera, camera, [0, 0.1, -distance]);
  mat4.rotateY(camera, mat4.rotateX(camera, camera, pitch), yaw);
  gl.uniformMatrix4fv(gl.getUniformLocation(program, 'camera'), false, camera);
  if (isWaving) gl.uniform1f(gl.getUniformLocation(program, 'phase'), (Math.PI * performance.now()) / 1000);
  gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
  gl.drawArraysInstanced(gl.TRIANGLES, 0, 36, COLUMNS);

  for (const event of await gl.swapBuffers()) {
    if (event.type === 'pointermove' && event.buttons !== 0) {
      yaw += event.movementX / 150;
      pitch += event.movementY / 150;
    } else if (event.type === 'wheel') {
      distance = Math.min(Math.max(distance * 1.001 ** event.deltaY, 2), 20);
    } else if (event.type === 'keydown' && event.code === 'Space') {
      isWaving = !isWaving;
    } else if (event.type === 'resize') {
      gl.resize(event.width, event.height);
      gl.viewport(0, 0, event.width, event.height);
    }
  }
}
