/** Which formats can be drawn to, and with how many samples. */
import * as GL from '../../constants.generated';
import { LIMITS } from '../../limits';
import { checkCount } from '../arguments';
import type { Context } from '../context';
import { enumName, invalidEnum, invalidOperation } from '../errors';
import { esFormat, isEsRenderable } from './es-formats';
import { desktopFormat, isColour, isSized, LEGACY_SWIZZLES, type InternalFormat } from './internal-formats';

export function isRenderable(gl: Context, format: InternalFormat): boolean {
  if (format.compressed) return false;
  if (gl.api.es) return isEsRenderable(gl.api, format);
  return !(format.base in LEGACY_SWIZZLES) && format.storage.internalFormat !== GL.RGB9_E5;
}

function isOffered({ api }: Context, name: number): boolean {
  if (!api.es || name === GL.DEPTH_STENCIL || name === GL.STENCIL_INDEX8) return true;
  if (api.name === 'webgl2') return isSized(name) && esFormat(api, name) !== undefined;
  if (name === GL.SRGB8_ALPHA8) return api.extensions.has('EXT_sRGB');
  return [GL.RGBA4, GL.RGB565, GL.RGB5_A1, GL.DEPTH_COMPONENT16, GL.RGBA32F, GL.RGBA16F, GL.RGB16F].includes(name);
}

export function findRenderableFormat(gl: Context, name: number): InternalFormat | undefined {
  const format = isOffered(gl, name) ? desktopFormat(name, false) : undefined;
  return format && isRenderable(gl, format) ? format : undefined;
}

export function renderableFormat(gl: Context, name: number): InternalFormat {
  return findRenderableFormat(gl, name) ?? invalidEnum(`${enumName(name)} is not a format that can be rendered to`);
}

/** WebGL multisamples neither integers nor the unsized DEPTH_STENCIL. */
export function mostSamples(gl: Context, { name, storage }: InternalFormat): number {
  if (gl.api.es && name === GL.DEPTH_STENCIL) return 0;
  return gl.api.es && isColour(storage) && storage.numberClass !== 'float' ? 0 : LIMITS.samples;
}

/** The count that an image gets: any request for multisampling gives the one count there is. */
export function samplesFor(gl: Context, format: InternalFormat, samples: number): number {
  checkCount(samples, 'the sample count');
  const most = mostSamples(gl, format);
  if (samples > most) invalidOperation(`${enumName(format.name)} can have ${most} samples, not ${samples}`);
  return samples === 0 ? 0 : most;
}
