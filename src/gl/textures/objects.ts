import * as GL from '../../constants.generated';
import { imageFormat } from '../../formats';
import { LIMITS } from '../../limits';
import { checkCount, checkIndex, makeNames } from '../arguments';
import { bindEach } from '../buffers/binding';
import type { Context } from '../context';
import { describeValue, enumName, invalidEnum, invalidOperation, invalidValue } from '../errors';
import { checkBindable, createNamed, deleteNamed } from '../object-names';
import { namedSampler, namedTexture } from './lookup';
import { Sampler } from './sampler';
import { EMPTY_IMAGE_UNIT } from './state';
import { ALL_KINDS, kindOf } from './targets';
import { Texture } from './texture';

/** Reserves `n` texture names. Each becomes a texture when first bound. */
export function genTextures(gl: Context, n: number): number[] {
  return makeNames(n, () => gl.shared.textures.reserve());
}

/** Creates `n` textures of one kind. */
export function createTextures(gl: Context, target: number, n: number): number[] {
  const kind = kindOf(gl.api, target);
  return makeNames(n, () => createNamed(gl.shared.textures, (name) => new Texture(name, kind)));
}

/** Deletes textures, unbinds them, and detaches them from the bound framebuffers. */
export function deleteTextures(gl: Context, textures: ArrayLike<number>): void {
  deleteNamed(gl.shared.textures, textures, (texture) => {
    gl.textures.unbindEverywhere(texture);
    gl.framebuffers.detachFromBound(texture);
    texture.release();
  });
}

/** Whether the name is a texture. */
export function isTexture(gl: Context, texture: number): boolean {
  return gl.shared.textures.get(texture) !== undefined;
}

/** Chooses the texture unit that `bindTexture` and the `tex…` calls work on. */
export function activeTexture(gl: Context, texture: number): void {
  if (!(Number.isInteger(texture) && texture >= GL.TEXTURE0 && texture < GL.TEXTURE0 + LIMITS.textureUnits)) {
    invalidEnum(`${enumName(texture)} is not one of TEXTURE0 to TEXTURE0 + ${LIMITS.textureUnits - 1}`);
  }
  gl.textures.activeUnit = texture - GL.TEXTURE0;
}

/** Binds a texture to the active unit; 0 unbinds. The first bind fixes the texture's kind. */
export function bindTexture(gl: Context, target: number, texture: number): void {
  const kind = kindOf(gl.api, target);
  const names = gl.shared.textures;
  let object = names.get(texture) ?? null;
  if (!object && texture !== 0) {
    checkBindable(gl, names, texture, 'texture');
    object = names.set(texture, new Texture(texture, kind));
  }
  if (object && object.kind !== kind) {
    invalidOperation(`${object.describe()} is a ${enumName(object.kind.target)}, not a ${enumName(target)}`);
  }
  gl.textures.bind(kind, gl.textures.activeUnit, object);
}

function bindToUnit(gl: Context, unit: number, name: number): void {
  if (name === 0) {
    for (const kind of ALL_KINDS) gl.textures.bind(kind, unit, null);
    return;
  }
  const texture = namedTexture(gl, name);
  gl.textures.bind(texture.kind, unit, texture);
}

/** Binds a texture to a unit; 0 unbinds every kind. */
export function bindTextureUnit(gl: Context, unit: number, texture: number): void {
  checkIndex(unit, LIMITS.textureUnits, 'the unit');
  bindToUnit(gl, unit, texture);
}

/** Binds textures to consecutive units. A count in place of the array unbinds that many. */
export function bindTextures(gl: Context, first: number, textures: ArrayLike<number> | number): void {
  bindEach(first, textures, LIMITS.textureUnits, (unit, name) => bindToUnit(gl, unit, name));
}

/** Creates `count` sampler objects. */
export function createSamplers(gl: Context, count: number): number[] {
  return makeNames(count, () => createNamed(gl.shared.samplers, (name) => new Sampler(name)));
}

/** Creates `count` sampler objects. */
export function genSamplers(gl: Context, count: number): number[] {
  return createSamplers(gl, count);
}

/** Deletes sampler objects, and unbinds them. */
export function deleteSamplers(gl: Context, samplers: ArrayLike<number>): void {
  deleteNamed(gl.shared.samplers, samplers, (sampler) => {
    for (const [unit, bound] of gl.textures.samplers.entries())
      if (bound === sampler) gl.textures.bindSampler(unit, null);
  });
}

/** Whether the name is a sampler object. */
export function isSampler(gl: Context, sampler: number): boolean {
  return gl.shared.samplers.get(sampler) !== undefined;
}

/** Makes a sampler object override the filtering and wrapping of a unit's textures; 0 unbinds. */
export function bindSampler(gl: Context, unit: number, sampler: number): void {
  checkIndex(unit, LIMITS.textureUnits, 'the unit');
  gl.textures.bindSampler(unit, sampler === 0 ? null : namedSampler(gl, sampler));
}

/** Binds sampler objects to consecutive units. A count in place of the array unbinds that many. */
export function bindSamplers(gl: Context, first: number, samplers: ArrayLike<number> | number): void {
  bindEach(first, samplers, LIMITS.textureUnits, (unit, name) => bindSampler(gl, unit, name));
}

/** Binds a level of a texture to an image unit, for `imageLoad` and `imageStore`; 0 unbinds. */
export function bindImageTexture(
  gl: Context,
  unit: number,
  texture: number,
  level: number,
  layered: boolean | number,
  layer: number,
  access: number,
  format: number,
): void {
  checkIndex(unit, LIMITS.imageUnits, 'the unit');
  checkCount(level, 'the level');
  checkCount(layer, 'the layer');
  if (access !== GL.READ_ONLY && access !== GL.WRITE_ONLY && access !== GL.READ_WRITE) {
    invalidValue(`the access must be READ_ONLY, WRITE_ONLY or READ_WRITE, and is ${enumName(access)}`);
  }
  if (!imageFormat(format)) invalidValue(`${enumName(format)} is not a format for image units`);
  if (texture !== 0 && !isTexture(gl, texture)) invalidValue(`${describeValue(texture)} is not a texture`);
  const object = gl.shared.textures.get(texture) ?? null;
  gl.textures.bindImage(unit, { texture: object, level, layered: Boolean(layered), layer, access, format });
}

/** Binds level 0 of textures to consecutive image units. A count in place of the array unbinds that many. */
export function bindImageTextures(gl: Context, first: number, textures: ArrayLike<number> | number): void {
  bindEach(first, textures, LIMITS.imageUnits, (unit, name) => {
    if (name === 0) return gl.textures.bindImage(unit, EMPTY_IMAGE_UNIT);
    const texture = namedTexture(gl, name);
    const held = texture.image(0)?.format;
    const format = (texture.view?.format ?? held?.compressed ?? held?.storage)?.internalFormat ?? GL.NONE;
    if (!imageFormat(format)) invalidOperation(`level 0 of ${texture.describe()} has no format for image units`);
    gl.textures.bindImage(unit, { texture, level: 0, layered: true, layer: 0, access: GL.READ_WRITE, format });
  });
}
