import * as GL from '../../constants.generated';
import type { TextureShape } from '../../formats';
import { checkIndex, checkRange, INT32_MAX } from '../arguments';
import type { Context } from '../context';
import { describeValue, enumName, invalidOperation, invalidValue } from '../errors';
import { Image } from '../images/image';
import { haveLikeTexels, isSized, type InternalFormat } from '../images/internal-formats';
import { findDesktopFormat } from './define';
import { existingTexture } from './lookup';
import { kindOf } from './targets';
import { Texture } from './texture';

/** OpenGL 4.6, table 8.21. Only a layered texture can be seen as cubes. */
const canShow = (view: TextureShape, original: TextureShape): boolean =>
  view.dimensions === original.dimensions &&
  view.multisampled === original.multisampled &&
  view.normalised === original.normalised &&
  !view.buffer &&
  (!view.cube || original.layered);

function viewFormat(gl: Context, name: number, original: InternalFormat): InternalFormat {
  const format = findDesktopFormat(gl, name, invalidOperation);
  if (!isSized(name) || !haveLikeTexels(format, original)) {
    invalidOperation(`a texture of ${enumName(original.name)} cannot be viewed as ${enumName(name)}`);
  }
  // Compressed texels are decoded once, for the texture and all its views.
  const kinds = [format, original].map(({ storage }) => storage.colour[0]?.kind);
  if (format.compressed && name !== original.name && (kinds[0] !== kinds[1] || kinds[0] === 'float')) {
    invalidOperation('anygl leaves out views that change the sign of a compressed format: use copyImageSubData');
  }
  return format;
}

function checkLayers({ cube, arrayed }: TextureShape, asked: number, layers: number): void {
  if (cube && (arrayed ? layers % 6 !== 0 : layers !== 6)) invalidValue(`a cube has 6 layers, and the view ${layers}`);
  if (!cube && !arrayed && asked !== 1) invalidValue(`a view that is no array has 1 layer, not ${asked}`);
}

/** Makes a new name a texture that shares levels and layers of an immutable one, perhaps in another kind or format. */
export function textureView(
  gl: Context,
  texture: number,
  target: number,
  origtexture: number,
  internalformat: number,
  minlevel: number,
  numlevels: number,
  minlayer: number,
  numlayers: number,
): void {
  const names = gl.shared.textures;
  const original = existingTexture(gl, origtexture);
  if (original.immutableLevels === 0) invalidOperation(`${original.describe()} needs immutable storage to be viewed`);
  if (texture === 0) invalidValue('the view needs a name from genTextures, not 0');
  if (!names.isInUse(texture) || names.get(texture)) {
    invalidOperation(`${describeValue(texture)} is not a name from genTextures that has never been bound`);
  }
  const kind = kindOf(gl.api, target);
  if (!canShow(kind.shape, original.kind.shape)) {
    invalidOperation(`a ${enumName(original.kind.target)} cannot be viewed as a ${enumName(target)}`);
  }
  checkIndex(minlevel, original.immutableLevels, 'the first level');
  checkIndex(minlayer, original.layers, 'the first layer');
  // C programs pass the greatest count for "all the rest".
  checkRange(numlevels, 1, 2 * INT32_MAX + 1, 'the number of levels');
  checkRange(numlayers, 1, 2 * INT32_MAX + 1, 'the number of layers');
  const { format, width, height, depth, samples } = original.image(minlevel)!;
  const shown = viewFormat(gl, internalformat, format);
  const layers = Math.min(numlayers, original.layers - minlayer);
  checkLayers(kind.shape, numlayers, layers);
  if (kind.shape.cube && width !== height) invalidOperation(`a cube map's faces are square, not ${width}×${height}`);

  const view = new Texture(texture, kind);
  const top = new Image(shown, width, height, target === GL.TEXTURE_3D ? depth : layers / kind.faces, samples);
  view.defineView(original, minlevel, Math.min(numlevels, original.immutableLevels - minlevel), minlayer, top);
  names.set(texture, view);
}
