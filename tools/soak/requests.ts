// The kinds of request that the soak serves. Each draws a picture of its own, and says what every pixel must be.
import { createContext } from 'anygl';
import { createCanvas } from 'anygl/webgl';
import * as THREE from 'three';

export interface Request {
  readonly width: number;
  readonly height: number;
  /** Of the left half. The right half is left untouched, so that another request's bytes would show there. */
  readonly colour: readonly [number, number, number];
  /** Whether it frees what it made, or merely drops it. */
  readonly frees: boolean;
}

const VERTEX = `#version 300 es
  void main() { gl_Position = vec4(-(gl_VertexID & 1), (gl_VertexID & 2) - 1, 0, 1); }`;
const FRAGMENT = `#version 300 es
  precision highp float;
  uniform sampler2D image;
  out vec4 colour;
  void main() { colour = texture(image, vec2(0.5)); }`;

async function withWebGL({ width, height, colour, frees }: Request): Promise<Uint8Array> {
  const canvas = createCanvas(width, height);
  const gl = canvas.getContext('webgl2');
  const program = gl.createProgram();
  for (const [stage, source] of [
    [gl.VERTEX_SHADER, VERTEX],
    [gl.FRAGMENT_SHADER, FRAGMENT],
  ] as const) {
    const shader = gl.createShader(stage)!;
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  gl.useProgram(program);
  gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 1, 1, 0, gl.RGBA, gl.UNSIGNED_BYTE, Uint8Array.of(...colour, 255));
  gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
  const file = await canvas.toBufferAsync();
  if (frees) canvas[Symbol.dispose]();
  return file;
}

/** three.js keeps hold of a renderer that has drawn a standard material, so a dropped one is never collected. */
async function withThree({ width, height, colour, frees }: Request): Promise<Uint8Array> {
  const canvas = createCanvas(width, height);
  const renderer = new THREE.WebGLRenderer({ canvas, antialias: true, alpha: true });
  renderer.outputColorSpace = THREE.LinearSRGBColorSpace;
  const emissive = new THREE.Color().fromArray(colour.map((byte) => byte / 255));
  const material = new THREE.MeshStandardMaterial({ color: 'black', emissive });
  const half = new THREE.Mesh(new THREE.PlaneGeometry(1, 2), material).translateX(-0.5);
  renderer.render(half, new THREE.OrthographicCamera(-1, 1, 1, -1, -1, 1));
  const file = canvas.toBuffer();
  if (!frees) return file;
  renderer.dispose();
  canvas[Symbol.dispose]();
  return file;
}

async function withOpenGL({ width, height, colour, frees }: Request): Promise<Uint8Array> {
  const gl = createContext({ width, height });
  gl.enable(gl.SCISSOR_TEST);
  gl.scissor(0, 0, width / 2, height);
  gl.clearColor(colour[0] / 255, colour[1] / 255, colour[2] / 255, 1);
  gl.clear(gl.COLOR_BUFFER_BIT);
  const file = await gl.toPNGAsync();
  if (frees) gl.destroy();
  return file;
}

export const KINDS = [withWebGL, withOpenGL, withWebGL, withThree, withWebGL];

export function isRight(
  { width, height, colour }: Request,
  picture: { width: number; height: number; data: Buffer },
): boolean {
  const row = Buffer.alloc(4 * width).fill(Uint8Array.of(...colour, 255), 0, 2 * width);
  return picture.width === width && picture.data.equals(Buffer.alloc(row.length * height, row));
}
