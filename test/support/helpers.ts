// Small steps that tests and benchmarks share. They work on anygl and on raw Mesa, and need no test runner.

export interface ProgramOptions {
  /** Outputs to capture by transform feedback. */
  varyings?: string[];
  /** INTERLEAVED_ATTRIBS unless given. */
  bufferMode?: number;
}

function link(gl, stages: [number, string | null][], { varyings, bufferMode }: ProgramOptions = {}) {
  const program = gl.createProgram();
  for (const [type, source] of stages) {
    if (source === null) continue;
    const shader = gl.createShader(type);
    gl.shaderSource(shader, source.includes('#version') ? source.trimStart() : `#version 450\n${source}`);
    gl.compileShader(shader);
    if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) throw new Error(gl.getShaderInfoLog(shader));
    gl.attachShader(program, shader);
    gl.deleteShader(shader);
  }
  if (varyings) gl.transformFeedbackVaryings(program, varyings, bufferMode ?? gl.INTERLEAVED_ATTRIBS);
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(gl.getProgramInfoLog(program));
  gl.useProgram(program);
  return program;
}

/** Compiles, links and uses a program, or throws its log. A source with no `#version` is GLSL 4.50. */
export function buildProgram(gl, vertex: string | null, fragment: string | null, options?: ProgramOptions) {
  return link(
    gl,
    [
      [gl.VERTEX_SHADER, vertex],
      [gl.FRAGMENT_SHADER, fragment],
    ],
    options,
  );
}

export function buildCompute(gl, source: string) {
  return link(gl, [[gl.COMPUTE_SHADER, source]]);
}

/** One triangle that covers the viewport, with `uv` from 0 to 1 across it. It reads no attribute. */
export const FULL_SCREEN_VERTEX = `
out vec2 uv;
void main() {
  uv = vec2((gl_VertexID & 1) * 2, gl_VertexID & 2);
  gl_Position = vec4(uv * 2.0 - 1.0, 0.0, 1.0);
}`;

/** Draws with the program in use, which has FULL_SCREEN_VERTEX. Binds an empty vertex array if none is bound. */
export function drawFullScreen(gl): void {
  if (!gl.getParameter(gl.VERTEX_ARRAY_BINDING)) gl.bindVertexArray(gl.genVertexArrays(1)[0]);
  gl.drawArrays(gl.TRIANGLES, 0, 3);
}

/** Makes a buffer, binds it and fills it. */
export function makeBuffer(gl, target: number, dataOrSize: ArrayBufferView | number, usage: number = gl.STATIC_DRAW) {
  const [buffer] = gl.genBuffers(1);
  gl.bindBuffer(target, buffer);
  gl.bufferData(target, dataOrSize, usage);
  return buffer;
}

/** RGBA8 from the read framebuffer, bottom row first. */
export interface Picture {
  width: number;
  height: number;
  data: Uint8Array;
}

export function readPicture(gl, width: number, height: number): Picture {
  const data = new Uint8Array(width * height * 4);
  gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, data);
  return { width, height, data };
}

/** `[r, g, b, a]`, each 0–255. */
export function readPixel(gl, x = 0, y = 0): number[] {
  const pixel = new Uint8Array(4);
  gl.readPixels(x, y, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
  return [...pixel];
}

/** The whole buffer, as a plain array of `View`'s elements. */
export function readBuffer(
  gl,
  buffer: number,
  View: { new (bytes: ArrayBuffer): Iterable<number> } = Uint8Array,
): number[] {
  const bytes = new Uint8Array(gl.getNamedBufferParameter(buffer, gl.BUFFER_SIZE));
  gl.getNamedBufferSubData(buffer, 0, bytes);
  return [...new View(bytes.buffer)];
}

/** The error code of `action` in either error mode, or NO_ERROR. */
export function errorOf(gl, action: () => unknown): number {
  try {
    action();
  } catch (error) {
    if ((error as Error).name !== 'GLError') throw error;
    gl.getError();
    return (error as { code: number }).code;
  }
  return gl.getError();
}

/** Whether each channel of a pixel lies, within `tolerance`, in the range of the 3×3 pixels around it in `other`. */
function fitsNeighbours({ width, height, data }: Picture, other: Uint8Array, x: number, y: number, tolerance: number) {
  for (let channel = 0; channel < 4; channel++) {
    let low = 255;
    let high = 0;
    for (let row = Math.max(0, y - 1); row <= Math.min(height - 1, y + 1); row++) {
      for (let column = Math.max(0, x - 1); column <= Math.min(width - 1, x + 1); column++) {
        const value = other[(row * width + column) * 4 + channel];
        low = Math.min(low, value);
        high = Math.max(high, value);
      }
    }
    const value = data[(y * width + x) * 4 + channel];
    if (value < low - tolerance || value > high + tolerance) return false;
  }
  return true;
}

/** Counts pixels that differ by more than `tolerance`: `edges` where an edge moved by a pixel explains it, else `wrong`. */
export function comparePictures(a: Picture, b: Picture, tolerance = 2): { wrong: number; edges: number } {
  if (a.width !== b.width || a.height !== b.height) throw new Error('The pictures differ in size');
  const counts = { wrong: 0, edges: 0 };
  for (let at = 0; at < a.data.length; at++) {
    if (Math.abs(a.data[at] - b.data[at]) <= tolerance) continue;
    const x = (at >> 2) % a.width;
    const y = Math.floor((at >> 2) / a.width);
    const onEdge = fitsNeighbours(a, b.data, x, y, tolerance) || fitsNeighbours(b, a.data, x, y, tolerance);
    counts[onEdge ? 'edges' : 'wrong']++;
    at |= 3;
  }
  return counts;
}
