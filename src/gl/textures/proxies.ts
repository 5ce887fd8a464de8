/** A proxy target asks whether an image could be made. Its texture keeps the size and format, and has no texels. */
import type { TextureShape } from '../../formats';
import { checkCount } from '../arguments';
import type { Context } from '../context';
import { Image, type Size } from '../images/image';
import type { InternalFormat } from '../images/internal-formats';
import { checkFormatSuits, checkProportions } from './define';
import { checkLevel } from './lookup';
import { ALL_KINDS } from './targets';
import type { Texture } from './texture';

/** Undefined unless the target is the proxy of one of the shapes. */
export function proxyOf(gl: Context, target: number, shapes: readonly TextureShape[]): Texture | undefined {
  const kind = gl.api.es ? undefined : ALL_KINDS.find(({ proxy }) => proxy === target);
  return kind && shapes.includes(kind.shape) ? gl.textures.proxy(kind) : undefined;
}

/** An image that is too large is no error: its level then has no image (OpenGL 4.6, 8.22). */
export function tryImage(
  gl: Context,
  proxy: Texture,
  level: number,
  format: InternalFormat,
  size: Size,
  samples = 0,
): void {
  const { width, height, depth } = size;
  checkLevel(proxy, level);
  for (const side of [width, height, depth]) checkCount(side, 'each side');
  checkProportions(proxy, size);
  checkFormatSuits(proxy, format);
  const { mostSize, mostDepth, shape } = proxy.kind;
  const fits = Math.max(width, height) <= mostSize >> level && depth <= mostDepth >> (shape.arrayed ? 0 : level);
  proxy.define(gl, level, 0, fits ? new Image(format, width, height, depth, samples) : undefined);
}
