import * as GL from '../../constants.generated';
import type { Context } from '../context';
import { enumName, invalidEnum } from '../errors';
import { FACES } from '../state/depth-stencil';
import { vec4 } from './algebra';
import {
  answer,
  checkBetween,
  checkOneOf,
  floatsFrom,
  fromIntegers,
  settingOf,
  type Settings,
  single,
} from './settings';
import { COLOUR } from './slots';
import { legacyOf, type LegacyState, LIGHTS, Part } from './state';

type Values = ArrayLike<number | boolean>;

function lightOf(gl: Context, light: number): Settings {
  const settings = typeof light === 'number' ? legacyOf(gl).lights[light - GL.LIGHT0] : undefined;
  return settings ?? invalidEnum(`${enumName(light)} is not a light from LIGHT0 to LIGHT${LIGHTS - 1}`);
}

/** 0 is the front, and 1 the back. */
const sidesOf = (face: number): number[] => (face === GL.FRONT_AND_BACK ? [0, 1] : [face === GL.FRONT ? 0 : 1]);
const propertiesOf = (pname: number): number[] =>
  pname === GL.AMBIENT_AND_DIFFUSE ? [GL.AMBIENT, GL.DIFFUSE] : [pname];

/** The properties of one side's material that follow the colour. */
export function trackedProperties(legacy: LegacyState, side: number): number[] {
  const tracks = legacy.enabled.has(GL.COLOR_MATERIAL) && sidesOf(legacy.colourMaterialFace).includes(side);
  return tracks ? propertiesOf(legacy.colourMaterialMode) : [];
}

/** Brings the tracked properties up to date. Colour calls leave that until someone looks. */
export function trackColour(legacy: LegacyState): void {
  if (!legacy.enabled.has(GL.COLOR_MATERIAL)) return;
  const colour = legacy.immediate.currentValue(COLOUR);
  for (const [side, material] of legacy.materials.entries()) {
    for (const property of trackedProperties(legacy, side)) {
      if (material[property].every((value, i) => value === colour[i])) continue;
      material[property] = colour;
      legacy.touch(Part.MATERIALS);
    }
  }
}

/** Sets a property of a light. Positions and directions go through the current model-view matrix. */
export function lightfv(gl: Context, light: number, pname: number, params: Values): void {
  const legacy = legacyOf(gl);
  const settings = lightOf(gl, light);
  let values = floatsFrom(params, settingOf(settings, pname, 'light parameter').length);
  if (pname === GL.POSITION || pname === GL.SPOT_DIRECTION) {
    const [x, y, z, w = 0] = values;
    values = [...vec4.transformMat4(vec4.create(), [x, y, z, w], legacy.modelView.top)].slice(0, values.length);
  } else if (pname === GL.SPOT_CUTOFF) {
    if (values[0] !== 180) checkBetween(values[0], 0, 90, pname);
  } else if (values.length === 1) checkBetween(values[0], 0, pname === GL.SPOT_EXPONENT ? 128 : Infinity, pname);
  settings[pname] = values;
  legacy.touch(Part.LIGHTS);
}

/** Sets a property of a light that is one number. */
export function lightf(gl: Context, light: number, pname: number, param: number): void {
  lightfv(gl, light, pname, single(pname, param));
}

/** Sets a property of a light from integers. */
export function lightiv(gl: Context, light: number, pname: number, params: ArrayLike<number>): void {
  lightfv(gl, light, pname, fromIntegers(pname, params));
}

/** A property of a light; positions and directions are in eye coordinates. */
export function getLight(gl: Context, light: number, pname: number): number | number[] {
  return answer(settingOf(lightOf(gl, light), pname, 'light parameter'));
}

/** Sets the scene's ambient light, or how lighting is computed. */
export function lightModelfv(gl: Context, pname: number, params: Values): void {
  const legacy = legacyOf(gl);
  const values = floatsFrom(params, settingOf(legacy.lightModel, pname, 'light model parameter').length);
  if (pname === GL.LIGHT_MODEL_COLOR_CONTROL)
    checkOneOf(values[0], [GL.SINGLE_COLOR, GL.SEPARATE_SPECULAR_COLOR], 'the control');
  legacy.lightModel[pname] = values;
  if (pname === GL.LIGHT_MODEL_AMBIENT) legacy.touch(Part.LIGHTS);
  else legacy.reshape();
}

/** Sets how lighting is computed. */
export function lightModelf(gl: Context, pname: number, param: number | boolean): void {
  lightModelfv(gl, pname, single(pname, param));
}

/** Sets a light model parameter from integers. */
export function lightModeliv(gl: Context, pname: number, params: ArrayLike<number>): void {
  lightModelfv(gl, pname, fromIntegers(pname, params));
}

/** Sets a property of the material of front faces, back faces or both. */
export function materialfv(gl: Context, face: number, pname: number, params: Values): void {
  const legacy = legacyOf(gl);
  gl.api.check(FACES, face);
  const properties = propertiesOf(pname);
  const values = floatsFrom(params, settingOf(legacy.materials[0], properties[0], 'material parameter').length);
  if (pname === GL.SHININESS) checkBetween(values[0], 0, 128, pname);
  legacy.immediate.flush();
  for (const side of sidesOf(face)) for (const property of properties) legacy.materials[side][property] = values;
  legacy.touch(Part.MATERIALS);
}

/** Sets a material's SHININESS. */
export function materialf(gl: Context, face: number, pname: number, param: number): void {
  materialfv(gl, face, pname, single(pname, param));
}

/** Sets a property of a material from integers. */
export function materialiv(gl: Context, face: number, pname: number, params: ArrayLike<number>): void {
  materialfv(gl, face, pname, fromIntegers(pname, params));
}

/** A property of the material of front faces or of back faces. */
export function getMaterial(gl: Context, face: number, pname: number): number | number[] {
  const legacy = legacyOf(gl);
  checkOneOf(face, [GL.FRONT, GL.BACK], 'the face');
  trackColour(legacy);
  return answer(settingOf(legacy.materials[sidesOf(face)[0]], pname, 'material parameter'));
}

/** Chooses the material property that follows the colour while COLOR_MATERIAL is enabled. */
export function colorMaterial(gl: Context, face: number, mode: number): void {
  const legacy = legacyOf(gl);
  gl.api.check(FACES, face);
  checkOneOf(mode, [GL.EMISSION, GL.AMBIENT, GL.DIFFUSE, GL.SPECULAR, GL.AMBIENT_AND_DIFFUSE], 'the mode');
  trackColour(legacy);
  legacy.colourMaterialFace = face;
  legacy.colourMaterialMode = mode;
  legacy.reshape();
}

/** Sets whether colours blend across a primitive (SMOOTH) or come from one vertex (FLAT). */
export function shadeModel(gl: Context, mode: number): void {
  const legacy = legacyOf(gl);
  if (mode === legacy.shadeModel) return;
  checkOneOf(mode, [GL.FLAT, GL.SMOOTH], 'the mode');
  legacy.shadeModel = mode;
  legacy.reshape();
}
