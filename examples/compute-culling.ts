// Culls a field of squares in a compute shader, which appends a draw command for each one in view and counts them.
// One indirect-count draw then runs the list, so the program never has to learn what was visible.
import { createContext } from 'anygl';
import { writeFileSync } from 'node:fs';

const FIELD = 200;
const SQUARES = FIELD * FIELD;
const COMMAND_BYTES = 16;

const SCENE = `#version 460
struct Square { vec2 centre; float radius; float hue; };
layout(std430, binding = 0) readonly buffer Squares { Square squares[]; };
layout(location = 0) uniform vec3 view; // Its centre, and half its width.
`;
const CULL = `${SCENE}
layout(local_size_x = 64) in;
struct Command { uint count, instanceCount, first, baseInstance; };
layout(std430, binding = 1) writeonly buffer Commands { Command commands[]; };
layout(binding = 0) uniform atomic_uint visible;
void main() {
  uint index = gl_GlobalInvocationID.x;
  if (index >= uint(squares.length())) return;
  Square square = squares[index];
  if (any(greaterThan(abs(square.centre - view.xy), vec2(view.z + square.radius)))) return;
  commands[atomicCounterIncrement(visible)] = Command(4u, 1u, 0u, index);
}`;
const VERTEX = `${SCENE}
out vec3 colour;
void main() {
  Square square = squares[gl_BaseInstance];
  vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
  colour = 0.55 + 0.4 * cos(square.hue + vec3(0.0, 2.1, 4.2));
  gl_Position = vec4((square.centre + square.radius * corner - view.xy) / view.z, 0.0, 1.0);
}`;
const FRAGMENT = `#version 460
in vec3 colour;
out vec4 result;
void main() { result = vec4(colour, 1.0); }`;

const gl = createContext({ width: 512, height: 512 });

function link(...stages: [type: number, source: string][]): number {
  const program = gl.createProgram();
  for (const [type, source] of stages) {
    const shader = gl.createShader(type);
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  gl.programUniform3f(program, 0, 120, 70, 10);
  return program;
}

const field = new Float32Array(4 * SQUARES);
for (let index = 0; index < SQUARES; index++) {
  const [x, y] = [index % FIELD, Math.floor(index / FIELD)];
  field.set([x, y, 0.3 + 0.15 * Math.sin(x / 2) * Math.cos(y / 3), (x + y) / 5], 4 * index);
}
const [squares, commands, counter] = gl.createBuffers(3);
gl.namedBufferStorage(squares, field, 0);
gl.namedBufferStorage(commands, SQUARES * COMMAND_BYTES, 0);
gl.namedBufferStorage(counter, Uint32Array.of(0), 0);

gl.useProgram(link([gl.COMPUTE_SHADER, CULL]));
gl.bindBuffersBase(gl.SHADER_STORAGE_BUFFER, 0, [squares, commands]);
gl.bindBufferBase(gl.ATOMIC_COUNTER_BUFFER, 0, counter);
gl.dispatchCompute(Math.ceil(SQUARES / 64), 1, 1);
gl.memoryBarrier(gl.COMMAND_BARRIER_BIT | gl.BUFFER_UPDATE_BARRIER_BIT);

gl.useProgram(link([gl.VERTEX_SHADER, VERTEX], [gl.FRAGMENT_SHADER, FRAGMENT]));
gl.bindVertexArray(gl.createVertexArrays(1)[0]);
gl.bindBuffer(gl.DRAW_INDIRECT_BUFFER, commands);
gl.bindBuffer(gl.PARAMETER_BUFFER, counter);
gl.clearColor(0.1, 0.1, 0.1, 1);
gl.clear(gl.COLOR_BUFFER_BIT);
gl.multiDrawArraysIndirectCount(gl.TRIANGLE_STRIP, 0, 0, SQUARES, COMMAND_BYTES);

const file = process.argv[2] ?? 'culling.png';
writeFileSync(file, gl.toPNG());
const visible = new Uint32Array(1);
gl.getNamedBufferSubData(counter, 0, visible);
gl.destroy();
console.log(`Drew ${visible[0]} of ${SQUARES} squares into ${file}`);
