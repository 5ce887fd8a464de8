/** Lights, materials, fog and texture environments are all tables of short lists of numbers, named by enums. */
import * as GL from '../../constants.generated';
import { checkValues } from '../arguments';
import { enumName, invalidEnum, invalidValue } from '../errors';
import { toFloat } from '../state/values';

export type Settings = Record<number, number[]>;

const COLOURS = new Set<number>([
  GL.AMBIENT,
  GL.DIFFUSE,
  GL.SPECULAR,
  GL.EMISSION,
  GL.AMBIENT_AND_DIFFUSE,
  GL.LIGHT_MODEL_AMBIENT,
  GL.FOG_COLOR,
  GL.TEXTURE_ENV_COLOR,
]);

const VECTORS = new Set<number>([GL.POSITION, GL.SPOT_DIRECTION, GL.OBJECT_PLANE, GL.EYE_PLANE]);

export function settingOf(settings: Settings, pname: number, noun: string): number[] {
  return (
    (typeof pname === 'number' ? settings[pname] : undefined) ?? invalidEnum(`${enumName(pname)} is not a ${noun}`)
  );
}

export function floatsFrom(values: ArrayLike<number | boolean>, count: number): number[] {
  checkValues(values, count);
  const floats: number[] = [];
  for (let i = 0; i < count; i++) {
    const value = values[i];
    floats.push(typeof value === 'boolean' ? Number(value) : toFloat(value, 'each value'));
  }
  return floats;
}

/** The argument of a call that takes one number, as the list that its `v` form takes. */
export function single(pname: number, param: number | boolean): (number | boolean)[] {
  if (COLOURS.has(pname) || VECTORS.has(pname)) {
    invalidEnum(`${enumName(pname)} has several values, so it needs the call whose name ends in v`);
  }
  return [param];
}

/** The `iv` calls scale colours so that the largest integer is 1. */
export function fromIntegers(pname: number, params: ArrayLike<number>): ArrayLike<number> {
  return COLOURS.has(pname) ? floatsFrom(params, 4).map((value) => value / 2 ** 31) : params;
}

export function checkBetween(value: number, low: number, high: number, pname: number): void {
  if (!(value >= low && value <= high))
    invalidValue(`${enumName(pname)} must be from ${low} to ${high}, and is ${value}`);
}

export function checkOneOf(value: number, choices: number[], what: string): void {
  if (!choices.includes(value)) {
    invalidEnum(`${what} must be one of ${choices.map(enumName).join(', ')}, and is ${enumName(value)}`);
  }
}

/** As getters give it. */
export const answer = (values: readonly number[]): number | number[] => (values.length === 1 ? values[0] : [...values]);
