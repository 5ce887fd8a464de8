// Small pictures, and ways to see what a WebGL context makes of them.
import { PNG } from 'pngjs';
import { inFours } from './lookups';

export const [RED, GREEN, BLUE] = [
  [255, 0, 0, 255],
  [0, 255, 0, 255],
  [0, 0, 255, 255],
];
export const HAZE = [200, 100, 50, 102];
/** 2×2, top row first. */
export const QUARTERS = [RED, GREEN, BLUE, HAZE];
export const QUARTERS_PNG = PNG.sync.write(
  Object.assign(new PNG(), { width: 2, height: 2, data: Buffer.from(QUARTERS.flat()) }),
);
export const QUARTERS_URL = `data:image/png;base64,${QUARTERS_PNG.toString('base64')}`;

/** The texels that an image source uploads as, first row first. */
export function texelsOf(gl, source): number[][] {
  const texture = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, source);
  gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
  const texels = new Uint8Array(source.width * source.height * 4);
  gl.readPixels(0, 0, source.width, source.height, gl.RGBA, gl.UNSIGNED_BYTE, texels);
  gl.bindFramebuffer(gl.FRAMEBUFFER, null);
  return inFours(texels);
}

export function clearTo(gl, rgba: number[]): void {
  gl.clearColor(...rgba.map((value) => value / 255));
  gl.clear(gl.COLOR_BUFFER_BIT);
}

/** From a PNG file or its `data:` URL. */
export const pixelsIn = (png: Buffer | string): number[][] =>
  inFours(PNG.sync.read(typeof png === 'string' ? Buffer.from(png.split(',')[1], 'base64') : png).data);
