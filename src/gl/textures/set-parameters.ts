import * as GL from '../../constants.generated';
import { IDENTITY_SWIZZLE } from '../../device/swizzle';
import type { Vector4 } from '../../device/state';
import { LIMITS } from '../../limits';
import { EnumGroup } from '../api';
import { checkCount, checkList, checkNumber } from '../arguments';
import type { Context } from '../context';
import { Dirty } from '../dirty';
import { enumName, invalidEnum, invalidOperation, invalidValue } from '../errors';
import { COMPARISONS } from '../state/depth-stencil';
import { boundTexture, namedSampler, namedTexture, WITH_IMAGES } from './lookup';
import { SAMPLER_DEFAULTS, type Sampling, suitsRectangle } from './sampler';
import type { Texture } from './texture';

export const SWIZZLES: readonly number[] = [
  GL.TEXTURE_SWIZZLE_R,
  GL.TEXTURE_SWIZZLE_G,
  GL.TEXTURE_SWIZZLE_B,
  GL.TEXTURE_SWIZZLE_A,
];

export const SAMPLER_PARAMETERS = new EnumGroup('sampler parameter', [
  ...SAMPLER_DEFAULTS.keys(),
  GL.TEXTURE_BORDER_COLOR,
]);

/** Those that can be set, beside the sampler's. */
export const TEXTURE_PARAMETERS = new EnumGroup('texture parameter', [
  GL.TEXTURE_BASE_LEVEL,
  GL.TEXTURE_MAX_LEVEL,
  GL.DEPTH_STENCIL_TEXTURE_MODE,
  GL.TEXTURE_SWIZZLE_RGBA,
  ...SWIZZLES,
]);

export const WRAP_MODES = new EnumGroup('wrap mode', [
  GL.REPEAT,
  GL.MIRRORED_REPEAT,
  GL.CLAMP_TO_EDGE,
  GL.CLAMP_TO_BORDER,
  GL.MIRROR_CLAMP_TO_EDGE,
]);

const FILTERS = [GL.NEAREST, GL.LINEAR];
const CHOICES: Record<number, readonly number[] | undefined> = {
  [GL.TEXTURE_MAG_FILTER]: FILTERS,
  [GL.TEXTURE_MIN_FILTER]: [
    ...FILTERS,
    GL.NEAREST_MIPMAP_NEAREST,
    GL.NEAREST_MIPMAP_LINEAR,
    GL.LINEAR_MIPMAP_NEAREST,
    GL.LINEAR_MIPMAP_LINEAR,
  ],
  [GL.TEXTURE_COMPARE_MODE]: [GL.NONE, GL.COMPARE_REF_TO_TEXTURE],
  [GL.TEXTURE_COMPARE_FUNC]: [...COMPARISONS.values],
  [GL.DEPTH_STENCIL_TEXTURE_MODE]: [GL.DEPTH_COMPONENT, GL.STENCIL_INDEX],
  [GL.DEPTH_TEXTURE_MODE]: [GL.RED, GL.LUMINANCE, GL.INTENSITY, GL.ALPHA],
};

export function isLegacyParameter(gl: Context, pname: number): boolean {
  return gl.api.name === 'compatibility' && (pname === GL.GENERATE_MIPMAP || pname === GL.DEPTH_TEXTURE_MODE);
}

function choice(pname: number, value: number, choices = CHOICES[pname]!): number {
  return choices.includes(value) ? value : invalidEnum(`${enumName(value)} is not a value of ${enumName(pname)}`);
}

function fourOf(pname: number, values: readonly number[]): Vector4 {
  if (values.length < 4) (values.length === 1 ? invalidEnum : invalidValue)(`${enumName(pname)} takes four values`);
  return [values[0], values[1], values[2], values[3]];
}

function samplingValue(gl: Context, pname: number, value: number): number {
  if (pname in CHOICES) return choice(pname, value);
  if (pname === GL.TEXTURE_WRAP_S || pname === GL.TEXTURE_WRAP_T || pname === GL.TEXTURE_WRAP_R) {
    if (value !== GL.CLAMP || gl.api.name !== 'compatibility') gl.api.check(WRAP_MODES, value);
    return value;
  }
  if (pname !== GL.TEXTURE_MAX_ANISOTROPY) return Math.fround(value) || 0;
  if (!(value >= 1)) invalidValue(`the anisotropy must be 1 or more, and is ${value}`);
  return Math.fround(Math.min(value, LIMITS.anisotropy));
}

function setSampling(gl: Context, sampling: Sampling, pname: number, values: readonly number[]): void {
  if (pname === GL.TEXTURE_BORDER_COLOR) sampling.border = fourOf(pname, values);
  else if (!sampling.set(pname, samplingValue(gl, pname, values[0]))) return;
  gl.touchShared(Dirty.RESOURCES);
}

function levelValue(value: number): number {
  const level = Math.min(Math.round(value), 2 ** 31 - 1);
  checkCount(level, 'the level');
  return level;
}

function setTexture(gl: Context, texture: Texture, pname: number, values: readonly number[]): void {
  const { multisampled, normalised: hasLevels } = texture.kind.shape;
  if (gl.api.allows(SAMPLER_PARAMETERS, pname)) {
    if (multisampled) invalidEnum(`a multisample texture has no ${enumName(pname)}`);
    if (!hasLevels && !suitsRectangle(pname, values[0])) {
      invalidEnum(`${enumName(values[0])} is not a value of a rectangle texture's ${enumName(pname)}`);
    }
    return setSampling(gl, texture.sampling, pname, values);
  }
  if (!isLegacyParameter(gl, pname)) gl.api.check(TEXTURE_PARAMETERS, pname);
  const [value] = values;
  if (pname === GL.TEXTURE_BASE_LEVEL) {
    if (!hasLevels && levelValue(value) !== 0) invalidOperation(`a ${enumName(texture.kind.target)} has only level 0`);
    texture.baseLevel = levelValue(value);
  } else if (pname === GL.TEXTURE_MAX_LEVEL) texture.maxLevel = levelValue(value);
  else if (pname === GL.DEPTH_STENCIL_TEXTURE_MODE) texture.depthStencilMode = choice(pname, value);
  else if (pname === GL.DEPTH_TEXTURE_MODE) texture.depthMode = choice(pname, value);
  else if (pname === GL.GENERATE_MIPMAP) texture.generatesMipmaps = value !== 0;
  else {
    const swizzle = fourOf(
      pname,
      pname === GL.TEXTURE_SWIZZLE_RGBA ? values : texture.swizzle.with(SWIZZLES.indexOf(pname), value),
    );
    for (const source of swizzle) choice(pname, source, [...IDENTITY_SWIZZLE, GL.ZERO, GL.ONE]);
    texture.swizzle = swizzle;
  }
  texture.changed(gl);
}

/** TRUE is a boolean to a JavaScript caller. */
function one(param: number | boolean): number[] {
  const value = typeof param === 'boolean' ? Number(param) : param;
  checkNumber(value, 'the value');
  return [value];
}

function several(params: ArrayLike<number>): number[] {
  checkList(params, 'the values');
  return Array.from({ length: Math.max(Math.min(params.length, 4), 1) }, (_, index) => one(params[index])[0]);
}

/** Plain integers give a colour as fractions of the greatest one. */
function normalised(pname: number, params: ArrayLike<number>): number[] {
  const values = several(params);
  return pname === GL.TEXTURE_BORDER_COLOR ? values.map((value) => Math.max(value / (2 ** 31 - 1), -1)) : values;
}

function setBound(gl: Context, target: number, pname: number, values: readonly number[]): void {
  setTexture(gl, boundTexture(gl, target, WITH_IMAGES), pname, values);
}

function setNamed(gl: Context, texture: number, pname: number, values: readonly number[]): void {
  setTexture(gl, namedTexture(gl, texture, WITH_IMAGES), pname, values);
}

function setSampler(gl: Context, sampler: number, pname: number, values: readonly number[]): void {
  const { sampling } = namedSampler(gl, sampler);
  gl.api.check(SAMPLER_PARAMETERS, pname);
  setSampling(gl, sampling, pname, values);
}

/** Sets a parameter of the bound texture. */
export function texParameteri(gl: Context, target: number, pname: number, param: number | boolean): void {
  setBound(gl, target, pname, one(param));
}

/** Sets a parameter of the bound texture. */
export function texParameterf(gl: Context, target: number, pname: number, param: number): void {
  setBound(gl, target, pname, one(param));
}

/** Sets a parameter of the bound texture from an array of integers, which are normalised for a colour. */
export function texParameteriv(gl: Context, target: number, pname: number, params: ArrayLike<number>): void {
  setBound(gl, target, pname, normalised(pname, params));
}

/** Sets a parameter of the bound texture from an array. */
export function texParameterfv(gl: Context, target: number, pname: number, params: ArrayLike<number>): void {
  setBound(gl, target, pname, several(params));
}

/** Sets a parameter of the bound texture from an array of signed integers. */
export function texParameterIiv(gl: Context, target: number, pname: number, params: ArrayLike<number>): void {
  setBound(gl, target, pname, several(params));
}

/** Sets a parameter of the bound texture from an array of unsigned integers. */
export function texParameterIuiv(gl: Context, target: number, pname: number, params: ArrayLike<number>): void {
  setBound(gl, target, pname, several(params));
}

/** Sets a parameter of a texture. */
export function textureParameteri(gl: Context, texture: number, pname: number, param: number | boolean): void {
  setNamed(gl, texture, pname, one(param));
}

/** Sets a parameter of a texture. */
export function textureParameterf(gl: Context, texture: number, pname: number, param: number): void {
  setNamed(gl, texture, pname, one(param));
}

/** Sets a parameter of a texture from an array of integers, which are normalised for a colour. */
export function textureParameteriv(gl: Context, texture: number, pname: number, params: ArrayLike<number>): void {
  setNamed(gl, texture, pname, normalised(pname, params));
}

/** Sets a parameter of a texture from an array. */
export function textureParameterfv(gl: Context, texture: number, pname: number, params: ArrayLike<number>): void {
  setNamed(gl, texture, pname, several(params));
}

/** Sets a parameter of a texture from an array of signed integers. */
export function textureParameterIiv(gl: Context, texture: number, pname: number, params: ArrayLike<number>): void {
  setNamed(gl, texture, pname, several(params));
}

/** Sets a parameter of a texture from an array of unsigned integers. */
export function textureParameterIuiv(gl: Context, texture: number, pname: number, params: ArrayLike<number>): void {
  setNamed(gl, texture, pname, several(params));
}

/** Sets a parameter of a sampler object. */
export function samplerParameteri(gl: Context, sampler: number, pname: number, param: number | boolean): void {
  setSampler(gl, sampler, pname, one(param));
}

/** Sets a parameter of a sampler object. */
export function samplerParameterf(gl: Context, sampler: number, pname: number, param: number): void {
  setSampler(gl, sampler, pname, one(param));
}

/** Sets a parameter of a sampler object from an array of integers, which are normalised for a colour. */
export function samplerParameteriv(gl: Context, sampler: number, pname: number, params: ArrayLike<number>): void {
  setSampler(gl, sampler, pname, normalised(pname, params));
}

/** Sets a parameter of a sampler object from an array. */
export function samplerParameterfv(gl: Context, sampler: number, pname: number, params: ArrayLike<number>): void {
  setSampler(gl, sampler, pname, several(params));
}

/** Sets a parameter of a sampler object from an array of signed integers. */
export function samplerParameterIiv(gl: Context, sampler: number, pname: number, params: ArrayLike<number>): void {
  setSampler(gl, sampler, pname, several(params));
}

/** Sets a parameter of a sampler object from an array of unsigned integers. */
export function samplerParameterIuiv(gl: Context, sampler: number, pname: number, params: ArrayLike<number>): void {
  setSampler(gl, sampler, pname, several(params));
}
