// What the small programs beside this file start from. With the argument "corrected", each does the right thing.
import { createContext } from 'anygl';
import { createCanvas } from 'anygl/webgl';

export const faulty = !process.argv.includes('corrected');
export const TRIANGLE = Float32Array.of(-0.8, -0.8, 0.8, -0.8, 0, 0.8);
export const VERTEX = 'layout(location = 0) in vec2 position; void main() { gl_Position = vec4(position, 0.0, 1.0); }';
export const FRAGMENT = 'out vec4 colour; void main() { colour = vec4(1.0); }';

export function useShaders(gl, vertex, fragment, version = '#version 460') {
  const program = gl.createProgram();
  for (const [type, source] of [
    [gl.VERTEX_SHADER, vertex],
    [gl.FRAGMENT_SHADER, fragment],
  ]) {
    const shader = gl.createShader(type);
    gl.shaderSource(shader, `${version}\n${source}`);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  gl.useProgram(program);
  return program;
}

function feedTriangle(gl, array, buffer) {
  gl.bindVertexArray(array);
  gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
  gl.bufferData(gl.ARRAY_BUFFER, TRIANGLE, gl.DYNAMIC_DRAW);
  gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
  gl.enableVertexAttribArray(0);
  return gl;
}

/** A 32×32 context that is ready to draw a triangle. */
export function start(vertex = VERTEX, fragment = FRAGMENT, errors = 'record') {
  const gl = createContext({ width: 32, height: 32, errors });
  useShaders(gl, vertex, fragment);
  return feedTriangle(gl, gl.createVertexArrays(1)[0], gl.createBuffers(1)[0]);
}

export function startWebGL() {
  const gl = createCanvas(32, 32).getContext('webgl2');
  useShaders(gl, VERTEX, FRAGMENT, '#version 300 es\nprecision highp float;');
  return feedTriangle(gl, gl.createVertexArray(), gl.createBuffer());
}

export function filled(gl, data) {
  const [buffer] = gl.createBuffers(1);
  gl.namedBufferData(buffer, data, gl.STATIC_DRAW);
  return buffer;
}

export const draw = (gl) => gl.drawArrays(gl.TRIANGLES, 0, 3);
