import * as GL from '../../constants.generated';
import type { Context } from '../context';
import { enumName, invalidEnum, invalidOperation, invalidValue } from '../errors';
import { clamp } from '../state/values';
import { transformPlane } from './algebra';
import { COMBINE_SETTINGS } from './combine';
import { answer, checkOneOf, floatsFrom, fromIntegers, settingOf, type Settings, single } from './settings';
import { TEXTURE_UNITS } from './slots';
import { legacyOf, Part } from './state';

/** The active texture unit, which must be one that fixed function has. */
export function activeUnit(gl: Context): number {
  const unit = gl.textures.activeUnit;
  if (unit >= TEXTURE_UNITS)
    invalidOperation(`fixed function has ${TEXTURE_UNITS} texture units, and unit ${unit} is active`);
  return unit;
}

/** The number of a unit from TEXTURE0 on. */
export function coordinateUnit(texture: number): number {
  if (!(Number.isInteger(texture) && texture >= GL.TEXTURE0 && texture < GL.TEXTURE0 + TEXTURE_UNITS)) {
    invalidEnum(`${enumName(texture)} is not a unit from TEXTURE0 to TEXTURE${TEXTURE_UNITS - 1}`);
  }
  return texture - GL.TEXTURE0;
}

function environmentOf(gl: Context, target: number): Settings {
  checkOneOf(target, [GL.TEXTURE_ENV, GL.POINT_SPRITE], 'the target');
  const { environment, sprite } = legacyOf(gl).units[activeUnit(gl)];
  return target === GL.TEXTURE_ENV ? environment : sprite;
}

function checkEnvironmentValue(pname: number, value: number): void {
  const isEnum = pname !== GL.COORD_REPLACE && pname !== GL.RGB_SCALE && pname !== GL.ALPHA_SCALE;
  const modes = [GL.MODULATE, GL.REPLACE, GL.DECAL, GL.BLEND, GL.ADD, GL.COMBINE];
  const choices = COMBINE_SETTINGS.get(pname)?.choices ?? (isEnum ? modes : [GL.FALSE, GL.TRUE]);
  if (isEnum) checkOneOf(value, choices, enumName(pname));
  else if (!choices.includes(value))
    invalidValue(`${enumName(pname)} must be ${choices.join(' or ')}, and is ${value}`);
}

/** Sets how the active unit's texture is combined with the colour, or with POINT_SPRITE, its COORD_REPLACE. */
export function texEnvfv(gl: Context, target: number, pname: number, params: ArrayLike<number | boolean>): void {
  const environment = environmentOf(gl, target);
  const values = floatsFrom(params, settingOf(environment, pname, 'texture environment parameter').length);
  if (pname === GL.TEXTURE_ENV_COLOR) {
    environment[pname] = values.map((value) => clamp(value, 0, 1));
    return legacyOf(gl).touch(Part.OTHER);
  }
  checkEnvironmentValue(pname, values[0]);
  environment[pname] = values;
  legacyOf(gl).reshape();
}

/** Sets a texture environment parameter that is one number. */
export function texEnvf(gl: Context, target: number, pname: number, param: number | boolean): void {
  texEnvfv(gl, target, pname, single(pname, param));
}

/** Sets a texture environment parameter from integers. */
export function texEnviv(gl: Context, target: number, pname: number, params: ArrayLike<number>): void {
  texEnvfv(gl, target, pname, fromIntegers(pname, params));
}

/** A parameter of the active unit's texture environment. */
export function getTexEnv(gl: Context, target: number, pname: number): number | number[] {
  return answer(settingOf(environmentOf(gl, target), pname, 'texture environment parameter'));
}

/** The settings of S, T, R or Q on the active unit. */
function generatorOf(gl: Context, coord: number): Settings {
  if (!(Number.isInteger(coord) && coord >= GL.S && coord <= GL.Q))
    invalidEnum(`${enumName(coord)} is not S, T, R or Q`);
  return legacyOf(gl).units[activeUnit(gl)].generators[coord - GL.S];
}

/** Sets how a texture coordinate is generated, or a plane for that. EYE_PLANE goes through the model-view matrix. */
export function texGenfv(gl: Context, coord: number, pname: number, params: ArrayLike<number | boolean>): void {
  const legacy = legacyOf(gl);
  const generator = generatorOf(gl, coord);
  const values = floatsFrom(params, settingOf(generator, pname, 'texture generation parameter').length);
  if (pname === GL.TEXTURE_GEN_MODE) {
    const modes = [GL.OBJECT_LINEAR, GL.EYE_LINEAR, GL.NORMAL_MAP, GL.REFLECTION_MAP, GL.SPHERE_MAP];
    checkOneOf(values[0], modes.slice(0, coord === GL.Q ? 2 : coord === GL.R ? 4 : 5), 'the mode');
    legacy.reshape();
  }
  generator[pname] = pname === GL.EYE_PLANE ? transformPlane(values, legacy.modelView.top) : values;
  legacy.touch(Part.OTHER);
}

/** Sets a texture coordinate's TEXTURE_GEN_MODE. */
export function texGenf(gl: Context, coord: number, pname: number, param: number): void {
  texGenfv(gl, coord, pname, single(pname, param));
}

/** A parameter of a texture coordinate's generation. */
export function getTexGen(gl: Context, coord: number, pname: number): number | number[] {
  return answer(settingOf(generatorOf(gl, coord), pname, 'texture generation parameter'));
}
