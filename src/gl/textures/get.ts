import * as GL from '../../constants.generated';
import { ALL_SHAPES } from '../../formats';
import { LIMITS } from '../../limits';
import { EnumGroup } from '../api';
import type { Context } from '../context';
import { enumName, invalidEnum, invalidOperation } from '../errors';
import { compressedBytes } from '../images/blocks';
import { Image, type Size } from '../images/image';
import { colourBits, componentType, desktopFormat, type InternalFormat } from '../images/internal-formats';
import { findRenderableFormat, mostSamples, renderableFormat } from '../images/renderable';
import { textureFormat } from './define';
import { boundImageOwner, boundTexture, checkLevel, namedSampler, namedTexture, WITH_IMAGES } from './lookup';
import { proxyOf } from './proxies';
import { swapLayers } from './region';
import type { Sampling } from './sampler';
import { isLegacyParameter, SAMPLER_PARAMETERS, SWIZZLES, TEXTURE_PARAMETERS } from './set-parameters';
import { faceOf, kindOf } from './targets';
import type { Texture } from './texture';

type Value = number | boolean | number[];

const OF_TEXTURE: Record<number, (texture: Texture) => Value> = {
  [GL.TEXTURE_BASE_LEVEL]: ({ baseLevel }) => baseLevel,
  [GL.TEXTURE_MAX_LEVEL]: ({ maxLevel }) => maxLevel,
  [GL.DEPTH_STENCIL_TEXTURE_MODE]: ({ depthStencilMode }) => depthStencilMode,
  [GL.DEPTH_TEXTURE_MODE]: ({ depthMode }) => depthMode,
  [GL.GENERATE_MIPMAP]: ({ generatesMipmaps }) => generatesMipmaps,
  [GL.TEXTURE_SWIZZLE_RGBA]: ({ swizzle }) => [...swizzle],
  ...Object.fromEntries(SWIZZLES.map((pname, index) => [pname, ({ swizzle }: Texture) => swizzle[index]])),
  [GL.TEXTURE_IMMUTABLE_FORMAT]: ({ immutableLevels }) => immutableLevels > 0,
  [GL.TEXTURE_IMMUTABLE_LEVELS]: ({ origin, immutableLevels }) => origin?.levels ?? immutableLevels,
  [GL.TEXTURE_VIEW_MIN_LEVEL]: ({ origin }) => origin?.level ?? 0,
  [GL.TEXTURE_VIEW_NUM_LEVELS]: ({ immutableLevels }) => immutableLevels,
  [GL.TEXTURE_VIEW_MIN_LAYER]: ({ origin }) => origin?.layer ?? 0,
  [GL.TEXTURE_VIEW_NUM_LAYERS]: (texture) => (texture.immutableLevels > 0 ? texture.layers : 0),
  [GL.TEXTURE_TARGET]: ({ kind }) => kind.target,
  [GL.IMAGE_FORMAT_COMPATIBILITY_TYPE]: () => GL.IMAGE_FORMAT_COMPATIBILITY_BY_SIZE,
};

export const READ_ONLY_TEXTURE_PARAMETERS = new EnumGroup('texture parameter', [
  GL.TEXTURE_IMMUTABLE_FORMAT,
  GL.TEXTURE_IMMUTABLE_LEVELS,
  GL.TEXTURE_VIEW_MIN_LEVEL,
  GL.TEXTURE_VIEW_NUM_LEVELS,
  GL.TEXTURE_VIEW_MIN_LAYER,
  GL.TEXTURE_VIEW_NUM_LAYERS,
  GL.TEXTURE_TARGET,
  GL.IMAGE_FORMAT_COMPATIBILITY_TYPE,
]);

function samplingParameter(sampling: Sampling, pname: number): Value {
  return pname === GL.TEXTURE_BORDER_COLOR ? [...sampling.border] : sampling.get(pname);
}

function textureParameter(gl: Context, texture: Texture, pname: number): Value {
  if (gl.api.allows(SAMPLER_PARAMETERS, pname)) return samplingParameter(texture.sampling, pname);
  if (!gl.api.allows(TEXTURE_PARAMETERS, pname) && !isLegacyParameter(gl, pname))
    gl.api.check(READ_ONLY_TEXTURE_PARAMETERS, pname);
  return OF_TEXTURE[pname](texture);
}

/** A parameter of the bound texture. */
export function getTexParameter(gl: Context, target: number, pname: number): Value {
  return textureParameter(gl, boundTexture(gl, target, WITH_IMAGES), pname);
}

/** A parameter of a texture. */
export function getTextureParameter(gl: Context, texture: number, pname: number): Value {
  return textureParameter(gl, namedTexture(gl, texture, WITH_IMAGES), pname);
}

/** A parameter of a sampler object. */
export function getSamplerParameter(gl: Context, sampler: number, pname: number): Value {
  const { sampling } = namedSampler(gl, sampler);
  gl.api.check(SAMPLER_PARAMETERS, pname);
  return samplingParameter(sampling, pname);
}

type ImageProperty = (image: Image, texture: Texture) => number;

function channelProperties(
  size: number,
  type: number,
  bits: (format: InternalFormat) => number,
): Record<number, ImageProperty> {
  return {
    [size]: ({ format }) => bits(format),
    [type]: ({ format }) => (bits(format) > 0 ? componentType(format.storage) : GL.NONE),
  };
}

const greyBits = (bases: number[]) => (format: InternalFormat) =>
  bases.includes(format.base) ? format.storage.colour[0]!.bits : 0;

/** Each is 0 for a level with no image. */
const OF_IMAGE: Record<number, ImageProperty | undefined> = {
  [GL.TEXTURE_WIDTH]: ({ width }) => width,
  [GL.TEXTURE_HEIGHT]: (image, texture) => swapLayers<Size>(texture, image).height,
  [GL.TEXTURE_DEPTH]: (image, texture) => swapLayers<Size>(texture, image).depth,
  [GL.TEXTURE_SAMPLES]: ({ samples }) => samples,
  [GL.TEXTURE_COMPRESSED]: ({ format }) => (format.compressed ? 1 : 0),
  [GL.TEXTURE_BORDER]: () => 0,
  [GL.TEXTURE_STENCIL_SIZE]: ({ format }) => format.storage.stencil?.bits ?? 0,
  [GL.TEXTURE_SHARED_SIZE]: ({ format }) => (format.name === GL.RGB9_E5 ? 5 : 0),
  ...channelProperties(GL.TEXTURE_RED_SIZE, GL.TEXTURE_RED_TYPE, (format) => colourBits(format)[0]),
  ...channelProperties(GL.TEXTURE_GREEN_SIZE, GL.TEXTURE_GREEN_TYPE, (format) => colourBits(format)[1]),
  ...channelProperties(GL.TEXTURE_BLUE_SIZE, GL.TEXTURE_BLUE_TYPE, (format) => colourBits(format)[2]),
  ...channelProperties(GL.TEXTURE_ALPHA_SIZE, GL.TEXTURE_ALPHA_TYPE, (format) => colourBits(format)[3]),
  ...channelProperties(GL.TEXTURE_DEPTH_SIZE, GL.TEXTURE_DEPTH_TYPE, ({ storage }) => storage.depth?.bits ?? 0),
  ...channelProperties(
    GL.TEXTURE_LUMINANCE_SIZE,
    GL.TEXTURE_LUMINANCE_TYPE,
    greyBits([GL.LUMINANCE, GL.LUMINANCE_ALPHA]),
  ),
  ...channelProperties(GL.TEXTURE_INTENSITY_SIZE, GL.TEXTURE_INTENSITY_TYPE, greyBits([GL.INTENSITY])),
};

/** A buffer texture's texels, described as an image. */
function imageOfView({ view }: Texture): Image | undefined {
  if (!view?.buffer) return undefined;
  const { format, offset, size, buffer } = view;
  const texels = Math.floor(Math.max(Math.min(size, buffer.size - offset), 0) / format.bytes);
  return new Image(desktopFormat(format.internalFormat, false)!, Math.min(texels, LIMITS.textureBufferTexels), 1, 1);
}

function levelParameter(texture: Texture, face: number, level: number, pname: number): number {
  checkLevel(texture, level);
  const { view } = texture;
  const image = texture.image(level, face) ?? imageOfView(texture);
  if (pname === GL.TEXTURE_INTERNAL_FORMAT) return image?.format.name ?? (texture.kind.shape.buffer ? GL.R8 : GL.RGBA);
  if (pname === GL.TEXTURE_COMPRESSED_IMAGE_SIZE) {
    const format =
      image?.format.compressed ?? invalidOperation(`level ${level} of ${texture.describe()} is not compressed`);
    return compressedBytes(format, image!);
  }
  if (pname === GL.TEXTURE_FIXED_SAMPLE_LOCATIONS) return Number(texture.fixedSampleLocations);
  if (pname === GL.TEXTURE_BUFFER_DATA_STORE_BINDING) return view?.buffer?.name ?? 0;
  if (pname === GL.TEXTURE_BUFFER_OFFSET) return view?.offset ?? 0;
  if (pname === GL.TEXTURE_BUFFER_SIZE) return view && view.size < Infinity ? view.size : (view?.buffer?.size ?? 0);
  const property =
    (typeof pname === 'number' && OF_IMAGE[pname]) || invalidEnum(`${enumName(pname)} is not a parameter of a level`);
  return image ? property(image, texture) : 0;
}

/** The size or format of one level of the bound texture, or of a cube map's face. */
export function getTexLevelParameter(gl: Context, target: number, level: number, pname: number): number {
  const texture = proxyOf(gl, target, ALL_SHAPES) ?? boundImageOwner(gl, target, ALL_SHAPES);
  return levelParameter(texture, faceOf(target), level, pname);
}

/** The size or format of one level of a texture. */
export function getTextureLevelParameter(gl: Context, texture: number, level: number, pname: number): number {
  return levelParameter(namedTexture(gl, texture), 0, level, pname);
}

/** A format's SAMPLES (an array), NUM_SAMPLE_COUNTS, INTERNALFORMAT_SUPPORTED, or what its blocks are like. */
export function getInternalformatParameter(
  gl: Context,
  target: number,
  internalformat: number,
  pname: number,
): number | number[] {
  if (gl.api.es && (target !== GL.RENDERBUFFER || pname !== GL.SAMPLES))
    invalidEnum('WebGL knows only the SAMPLES of a RENDERBUFFER');
  // OpenGL ES 3.0, 4.4.4, calls these colour-renderable, though no renderbuffer can have them.
  if (gl.api.es && (internalformat === GL.RGB || internalformat === GL.RGBA)) return [];
  const multisampled = target === GL.RENDERBUFFER || kindOf(gl.api, target).shape.multisampled;
  const renderable = (gl.api.es ? renderableFormat : findRenderableFormat)(gl, internalformat);
  const counts = multisampled && renderable && mostSamples(gl, renderable) > 0 ? [LIMITS.samples] : [];
  if (pname === GL.SAMPLES) return counts;
  if (pname === GL.NUM_SAMPLE_COUNTS) return counts.length;
  const blocks = textureFormat(gl, internalformat)?.compressed;
  if (pname === GL.TEXTURE_COMPRESSED) return blocks ? 1 : 0;
  if (pname === GL.TEXTURE_COMPRESSED_BLOCK_WIDTH) return blocks?.width ?? 0;
  if (pname === GL.TEXTURE_COMPRESSED_BLOCK_HEIGHT) return blocks?.height ?? 0;
  if (pname === GL.TEXTURE_COMPRESSED_BLOCK_SIZE) return blocks?.bytes ?? 0;
  if (pname !== GL.INTERNALFORMAT_SUPPORTED) invalidEnum(`anygl does not answer ${enumName(pname)} for a format`);
  return Number(Boolean(multisampled ? renderable : textureFormat(gl, internalformat)));
}
