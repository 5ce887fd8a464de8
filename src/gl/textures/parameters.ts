import * as GL from '../../constants.generated';
import { LIMITS } from '../../limits';
import { checkIndex } from '../arguments';
import type { Context } from '../context';
import { listedCompressedFormats } from '../images/internal-formats';
import type { IndexedParameterTable, ParameterTable, ParameterValue } from '../parameter-table';
import type { ImageUnit } from './state';
import { ALL_KINDS } from './targets';

export const parameters: ParameterTable = {
  [GL.ACTIVE_TEXTURE]: (gl) => GL.TEXTURE0 + gl.textures.activeUnit,
  [GL.COMPRESSED_TEXTURE_FORMATS]: ({ api }) => listedCompressedFormats(api),
  [GL.NUM_COMPRESSED_TEXTURE_FORMATS]: ({ api }) => listedCompressedFormats(api).length,
  [GL.SAMPLER_BINDING]: ({ textures }) => textures.samplers[textures.activeUnit]?.name ?? 0,
  ...Object.fromEntries(ALL_KINDS.map((kind) => [kind.binding, (gl: Context) => gl.textures.bound(kind).name])),
};

const ofUnit = (get: (gl: Context, unit: number) => number) => (gl: Context, unit: number) => {
  checkIndex(unit, LIMITS.textureUnits, 'the unit');
  return get(gl, unit);
};

const ofImageUnit = (get: (binding: ImageUnit) => ParameterValue) => (gl: Context, unit: number) => {
  checkIndex(unit, LIMITS.imageUnits, 'the unit');
  return get(gl.textures.imageUnits[unit]);
};

export const indexedParameters: IndexedParameterTable = {
  ...Object.fromEntries(
    ALL_KINDS.map((kind) => [kind.binding, ofUnit((gl, unit) => gl.textures.bound(kind, unit).name)]),
  ),
  [GL.SAMPLER_BINDING]: ofUnit((gl, unit) => gl.textures.samplers[unit]?.name ?? 0),
  [GL.IMAGE_BINDING_NAME]: ofImageUnit(({ texture }) => texture?.name ?? 0),
  [GL.IMAGE_BINDING_LEVEL]: ofImageUnit(({ level }) => level),
  [GL.IMAGE_BINDING_LAYERED]: ofImageUnit(({ layered }) => layered),
  [GL.IMAGE_BINDING_LAYER]: ofImageUnit(({ layer }) => layer),
  [GL.IMAGE_BINDING_ACCESS]: ofImageUnit(({ access }) => access),
  [GL.IMAGE_BINDING_FORMAT]: ofImageUnit(({ format }) => format),
};
