import * as GL from '../../../constants.generated';
import { IDENTITY_SWIZZLE } from '../../swizzle';
import { type Format, SHAPES, type TextureShape } from '../../../formats';
import type { SampledTexture, TexelBuffer } from '../../state';
import type { SlotUse } from './descriptor';
import { asColour } from './texture';

/** All of a binding that its sampling functions depend on. State that cannot matter is made the same. */
export interface SamplerKey {
  readonly shape: TextureShape;
  readonly format: Format;
  readonly swizzle: readonly number[];
  readonly compare: number;
  readonly magLinear: boolean;
  readonly minLinear: boolean;
  readonly mip: 'none' | 'nearest' | 'linear';
  readonly hasLevels: boolean;
  readonly anisotropic: boolean;
  readonly seamless: boolean;
  readonly wraps: readonly number[];
}

const UNFILTERED = {
  swizzle: IDENTITY_SWIZZLE,
  compare: GL.NONE,
  magLinear: false,
  minLinear: false,
  mip: 'none',
  hasLevels: false,
  anisotropic: false,
  seamless: false,
  wraps: [],
} as const;

export const bufferKey = ({ format }: TexelBuffer): SamplerKey => ({ ...UNFILTERED, shape: SHAPES.buffer, format });

function sampledFormat({ texture, readsStencil }: SampledTexture): Format {
  const { format } = texture.description;
  if (format.stencil && (readsStencil || !format.depth)) return asColour(format, 'stencil');
  return format.depth ? asColour(format, 'depth') : format;
}

export function textureKey(binding: SampledTexture, { shape, shadow }: SlotUse): SamplerKey {
  const { sampler, swizzle } = binding;
  const { minFilter } = sampler;
  const format = sampledFormat(binding);
  const filterable = format.numberClass === 'float';
  const hasLevels = binding.lastLevel > binding.baseLevel;
  const blendsLevels = minFilter === GL.NEAREST_MIPMAP_LINEAR || minFilter === GL.LINEAR_MIPMAP_LINEAR;
  const usesLevels = hasLevels && minFilter !== GL.NEAREST && minFilter !== GL.LINEAR;
  const minLinear =
    filterable &&
    (minFilter === GL.LINEAR || minFilter === GL.LINEAR_MIPMAP_NEAREST || minFilter === GL.LINEAR_MIPMAP_LINEAR);
  const seamless = shape.cube && sampler.seamless;
  const wraps = [sampler.wrapS, sampler.wrapT, sampler.wrapR].slice(0, shape.dimensions);
  return {
    shape,
    format,
    swizzle,
    compare: shadow && filterable && binding.texture.description.format.depth ? sampler.compare : GL.NONE,
    magLinear: filterable && sampler.magFilter === GL.LINEAR,
    minLinear,
    mip: !usesLevels ? 'none' : blendsLevels && filterable ? 'linear' : 'nearest',
    hasLevels,
    anisotropic: sampler.anisotropy > 1 && usesLevels && minLinear && shape.axes === 2,
    seamless,
    wraps: seamless ? [GL.CLAMP_TO_EDGE, GL.CLAMP_TO_EDGE] : wraps,
  };
}

export const hasBorder = (wrap: number): boolean => wrap === GL.CLAMP_TO_BORDER || wrap === GL.CLAMP;

export function describeKey(key: SamplerKey): string {
  return Object.values({ ...key, shape: key.shape.name, format: `${key.format.name} ${key.format.id}` }).join(' ');
}
