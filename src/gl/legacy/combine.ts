/** The COMBINE texture environment (OpenGL 4.6 compatibility profile, section 16.1), as settings and as GLSL. */
import * as GL from '../../constants.generated';
import type { Settings } from './settings';
import { TEXTURE_UNITS } from './slots';

/** By enum. */
export type CombineShape = Readonly<Record<number, number>>;

const DOT3 = 'vec3(4.0 * dot(A - 0.5, B - 0.5))';

/** A, B and C stand for the three arguments. */
const FUNCTIONS: Readonly<Record<number, string>> = {
  [GL.REPLACE]: 'A',
  [GL.MODULATE]: 'A * B',
  [GL.ADD]: 'A + B',
  [GL.ADD_SIGNED]: 'A + B - 0.5',
  [GL.INTERPOLATE]: 'A * C + B * (1.0 - C)',
  [GL.SUBTRACT]: 'A - B',
  [GL.DOT3_RGB]: DOT3,
  [GL.DOT3_RGBA]: DOT3,
};

const SOURCES = [
  GL.TEXTURE,
  GL.PREVIOUS,
  GL.CONSTANT,
  GL.PRIMARY_COLOR,
  ...Array.from({ length: TEXTURE_UNITS }, (_, unit) => GL.TEXTURE0 + unit),
];
const ALPHAS = [GL.SRC_ALPHA, GL.ONE_MINUS_SRC_ALPHA];
const EVERY_FUNCTION = Object.keys(FUNCTIONS).map(Number);

/** Each setting with its initial value, and the values that it can have. */
export const COMBINE_SETTINGS = new Map<number, { initial: number; choices: number[] }>([
  [GL.COMBINE_RGB, { initial: GL.MODULATE, choices: EVERY_FUNCTION }],
  [GL.COMBINE_ALPHA, { initial: GL.MODULATE, choices: EVERY_FUNCTION.filter((each) => FUNCTIONS[each] !== DOT3) }],
  [GL.RGB_SCALE, { initial: 1, choices: [1, 2, 4] }],
  [GL.ALPHA_SCALE, { initial: 1, choices: [1, 2, 4] }],
]);
for (let argument = 0; argument < 3; argument++) {
  const source = { initial: SOURCES[argument], choices: SOURCES };
  const initial = argument === 2 ? GL.SRC_ALPHA : GL.SRC_COLOR;
  COMBINE_SETTINGS.set(GL.SRC0_RGB + argument, source)
    .set(GL.SRC0_ALPHA + argument, source)
    .set(GL.OPERAND0_RGB + argument, { initial, choices: [GL.SRC_COLOR, GL.ONE_MINUS_SRC_COLOR, ...ALPHAS] })
    .set(GL.OPERAND0_ALPHA + argument, { initial: GL.SRC_ALPHA, choices: ALPHAS });
}

export const initialCombine = (): Settings =>
  Object.fromEntries([...COMBINE_SETTINGS].map(([pname, { initial }]) => [pname, [initial]]));

export const combineShape = (environment: Settings): CombineShape =>
  Object.fromEntries([...COMBINE_SETTINGS.keys()].map((pname) => [pname, environment[pname][0]]));

/** The new colour and alpha. `enabled` lists the units that have a `texelN`; any other reads as white. */
export function combineCode(unit: number, shape: CombineShape, enabled: readonly number[]): [string, string] {
  const named: Record<number, string | undefined> = {
    [GL.TEXTURE]: 'texel',
    [GL.PREVIOUS]: 'colour',
    [GL.CONSTANT]: `gl_TextureEnvColor[${unit}]`,
    [GL.PRIMARY_COLOR]: 'gl_Color',
    ...Object.fromEntries(enabled.map((each) => [GL.TEXTURE0 + each, `texel${each}`])),
  };
  const combined = (func: number, sources: number, operands: number): string =>
    FUNCTIONS[shape[func]].replace(/[ABC]/g, (letter) => {
      const argument = 'ABC'.indexOf(letter);
      const operand = shape[operands + argument];
      const value = `${named[shape[sources + argument]] ?? 'vec4(1.0)'}.${ALPHAS.includes(operand) ? 'aaa' : 'rgb'}`;
      return operand === GL.SRC_COLOR || operand === GL.SRC_ALPHA ? value : `(1.0 - ${value})`;
    });
  const scaled = (value: string, scale: number): string => `clamp((${value}) * ${shape[scale]}.0, 0.0, 1.0)`;
  const rgb = scaled(combined(GL.COMBINE_RGB, GL.SRC0_RGB, GL.OPERAND0_RGB), GL.RGB_SCALE);
  if (shape[GL.COMBINE_RGB] === GL.DOT3_RGBA) return [rgb, `${rgb}.r`];
  return [rgb, `${scaled(combined(GL.COMBINE_ALPHA, GL.SRC0_ALPHA, GL.OPERAND0_ALPHA), GL.ALPHA_SCALE)}.r`];
}
