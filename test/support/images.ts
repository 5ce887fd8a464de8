// Small helpers for tests of textures and framebuffers.
import { buildProgram, drawFullScreen, FULL_SCREEN_VERTEX } from './helpers';

export const RED = [255, 0, 0, 255];
export const GREEN = [0, 255, 0, 255];
export const BLUE = [0, 0, 255, 255];
export const BLACK = [0, 0, 0, 255];

export const solid = (colour: number[], texels: number) =>
  Uint8Array.from({ length: 4 * texels }, (_, i) => colour[i % 4]);
export const counting = (length: number) => Uint8Array.from({ length }, (_, i) => i);

export function bindNewTexture(gl, target: number = gl.TEXTURE_2D): number {
  const [texture] = gl.genTextures(1);
  gl.bindTexture(target, texture);
  return texture;
}

export function storedTexture(gl, format: number, width: number, height: number, levels = 1): number {
  const [texture] = gl.createTextures(gl.TEXTURE_2D, 1);
  gl.textureStorage2D(texture, levels, format, width, height);
  return texture;
}

/** Binds a new framebuffer with a renderbuffer of each `[attachment, format]`. */
export function bindNewFramebuffer(gl, size: number, parts: number[][], samples = 0): number {
  const [framebuffer] = gl.createFramebuffers(1);
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  for (const [attachment, format] of parts) {
    const [renderbuffer] = gl.createRenderbuffers(1);
    gl.namedRenderbufferStorageMultisample(renderbuffer, samples, format, size, size);
    gl.framebufferRenderbuffer(gl.FRAMEBUFFER, attachment, gl.RENDERBUFFER, renderbuffer);
  }
  return framebuffer;
}

/** Fills the viewport with an expression of `uv` and of `t`, a uniform of the type given. */
export function drawSampled(gl, type: string, expression: string): void {
  buildProgram(gl, FULL_SCREEN_VERTEX, `uniform ${type} t; in vec2 uv; out vec4 c; void main() { c = ${expression}; }`);
  drawFullScreen(gl);
}

export function texels(gl, texture: number, level: number, count: number): number[] {
  const bytes = new Uint8Array(4 * count);
  gl.getTextureImage(texture, level, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
  return [...bytes];
}

export function clearTo(gl, red: number, green: number, blue: number, alpha: number): void {
  gl.clearColor(red, green, blue, alpha);
  gl.clear(gl.COLOR_BUFFER_BIT);
}
