import type { Context } from '../context';

/** Lets later draws read the texels that earlier ones wrote, though the texture is still their target. */
export function textureBarrier(gl: Context): void {
  gl.device.memoryBarrier();
}
