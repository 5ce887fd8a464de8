// Makes textures and evaluates GLSL lookups in them.
import { buildCompute, buildProgram, drawFullScreen, FULL_SCREEN_VERTEX, makeBuffer, readBuffer } from './helpers';

/** The same numbers in 0–1 for the same seed. */
export function randomNumbers(seed: number): () => number {
  return () => ((seed = (Math.imul(seed, 1664525) + 1013904223) | 0) >>> 8) / 2 ** 24;
}

export interface TextureShape {
  target?: number;
  format?: number;
  /** Width, height and, for three dimensions, depth or layers. */
  size: number[];
  levels?: number;
}

export type Texel = (x: number, y: number, z: number, level: number) => number[];

export function setParameters(gl, texture: number, parameters: Record<string, number>): void {
  for (const [name, value] of Object.entries(parameters)) gl.textureParameterf(texture, gl[`TEXTURE_${name}`], value);
}

/** Fills every level from floats (one for a depth format, else four), and binds the texture to unit 0. */
export function makeTexture(gl, shape: TextureShape, texel: Texel, parameters: Record<string, number> = {}): number {
  const { target = gl.TEXTURE_2D, format = gl.RGBA8, size, levels = 1 } = shape;
  const [texture] = gl.createTextures(target, 1);
  if (size.length === 2) gl.textureStorage2D(texture, levels, format, ...size);
  else gl.textureStorage3D(texture, levels, format, ...size);
  for (let level = 0; level < levels; level++) {
    const [width, height, slices] = size.map((length) => Math.max(1, length >> level));
    const depth = target === gl.TEXTURE_CUBE_MAP ? 6 : target === gl.TEXTURE_3D ? slices : (size[2] ?? 1);
    const values = Array.from({ length: width * height * depth }, (_, at) =>
      texel(at % width, Math.floor(at / width) % height, Math.floor(at / width / height), level),
    );
    const pixels = [values[0].length === 1 ? gl.DEPTH_COMPONENT : gl.RGBA, gl.FLOAT, Float32Array.from(values.flat())];
    if (target === gl.TEXTURE_2D) gl.textureSubImage2D(texture, level, 0, 0, width, height, ...pixels);
    else gl.textureSubImage3D(texture, level, 0, 0, 0, width, height, depth, ...pixels);
  }
  setParameters(gl, texture, parameters);
  gl.bindTextureUnit(0, texture);
  return texture;
}

export const inFours = (values: Iterable<number>): number[][] =>
  [...values].flatMap((_, at, all) => (at % 4 === 0 ? [all.slice(at, at + 4)] : []));

/** Compiles an expression of the uniform `t` and the vec4 `p`, and gives a function from points to its values. */
export function compileLookup(gl, type: string, expression: string): (points: number[][]) => number[][] {
  const program = buildCompute(
    gl,
    `layout(local_size_x = 4) in;
    ${type.includes('uniform') ? type : `uniform ${type}`} t;
    layout(std430, binding = 0) buffer Points { vec4 points[]; };
    void main() {
      vec4 p = points[gl_GlobalInvocationID.x];
      points[gl_GlobalInvocationID.x] = vec4(${expression});
    }`,
  );
  return (points) => {
    const groups = Math.ceil(points.length / 4);
    const data = new Float32Array(groups * 16);
    points.forEach((point, index) => data.set(point, 4 * index));
    const buffer = makeBuffer(gl, gl.SHADER_STORAGE_BUFFER, data);
    gl.bindBufferBase(gl.SHADER_STORAGE_BUFFER, 0, buffer);
    gl.useProgram(program);
    gl.dispatchCompute(groups, 1, 1);
    gl.memoryBarrier(gl.ALL_BARRIER_BITS);
    return inFours(readBuffer(gl, buffer, Float32Array)).slice(0, points.length);
  };
}

/** Shades a 16×16 context with an expression of `t` and `uv`, and gives its pixels within 0–1. */
export function shadeLookup(gl, type: string, expression: string): number[][] {
  const fragment = `uniform ${type} t; in vec2 uv; out vec4 colour; void main() { colour = vec4(${expression}); }`;
  buildProgram(gl, FULL_SCREEN_VERTEX, fragment);
  drawFullScreen(gl);
  const pixels = new Float32Array(16 * 16 * 4);
  gl.readPixels(0, 0, 16, 16, gl.RGBA, gl.FLOAT, pixels);
  return inFours(pixels);
}

/** The first few vectors that differ by more than the tolerance, described. */
export function mismatches(actual: number[][], expected: number[][], tolerance: number): string[] {
  const differs = (index: number) =>
    expected[index].some((value, n) => !(Math.abs(actual[index][n] - value) <= tolerance));
  return [...expected.keys()]
    .filter(differs)
    .slice(0, 4)
    .map((index) => `#${index}: ${actual[index]}, not ${expected[index]}`);
}
