import type { Context } from '../context';
import { enumName, invalidOperation } from '../errors';
import { compressTexels } from '../images/blocks';
import { isEsFilterable, isEsRenderable } from '../images/es-formats';
import { isPowerOfTwo } from '../images/image';
import { isColour, isSized, takesPlainTexels, type InternalFormat } from '../images/internal-formats';
import { boundTexture, MIPMAPPED, namedTexture } from './lookup';
import type { Texture } from './texture';

/** The first level must be complete. */
export function fillMipmaps(gl: Context, texture: Texture): void {
  const first = texture.firstLevel;
  const top = texture.image(first)!;
  const levels = texture.lastLevel - first + 1;
  if (levels <= 1) return;
  if (texture.settle(gl.device) < levels) {
    texture.defineChain(gl.device, first, levels, top);
    texture.changed(gl);
  }
  top.texture.generateMipmaps(top.level, top.level + levels - 1);
  if (!top.format.compressed) return;
  for (let level = first + 1; level < first + levels; level++) {
    for (let face = 0; face < texture.kind.faces; face++) {
      const image = texture.image(level, face)!;
      compressTexels(image, image.box);
    }
  }
}

function canAverage({ api }: Context, format: InternalFormat): boolean {
  const { storage, name } = format;
  if (storage.numberClass !== 'float' || storage.stencil || !takesPlainTexels(api, format)) return false;
  if (!api.es) return true;
  if (!isColour(storage) || !isEsFilterable(api, format)) return false;
  return isSized(name) ? isEsRenderable(api, format) : !storage.srgb;
}

function generate(gl: Context, texture: Texture): void {
  const top = texture.image(texture.firstLevel);
  if (texture.settle(gl.device) === 0) {
    if (!gl.api.es && texture.kind.faces === 1) return;
    const lack = top && !top.isEmpty ? 'six faces of one size and format' : 'an image';
    invalidOperation(`the base level of ${texture.describe()} needs ${lack}`);
  }
  if (!canAverage(gl, top!.format))
    invalidOperation(`mipmaps cannot be made for the format ${enumName(top!.format.name)}`);
  if (gl.api.name === 'webgl1' && !isPowerOfTwo(top!)) {
    invalidOperation(`WebGL 1 has mipmaps only for sizes that are powers of two, not ${top!.width}×${top!.height}`);
  }
  fillMipmaps(gl, texture);
}

/** Makes every smaller level of the bound texture from its base level. */
export function generateMipmap(gl: Context, target: number): void {
  generate(gl, boundTexture(gl, target, MIPMAPPED));
}

/** Makes every smaller level of a texture from its base level. */
export function generateTextureMipmap(gl: Context, texture: number): void {
  generate(gl, namedTexture(gl, texture, MIPMAPPED));
}
