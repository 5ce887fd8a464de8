import * as GL from '../../constants.generated';
import { LIMITS } from '../../limits';
import * as core from '../commands';
import type { Context } from '../context';
import { Dirty } from '../dirty';
import { Rejection } from '../errors';
import { toMask } from '../state/values';
import { disable, enable, isEnabled } from './capabilities';
import { trackColour } from './lighting';
import { TEXTURE_UNITS } from './slots';
import { legacyOf, type LegacyState, LIGHTS, Part } from './state';

export const ATTRIBUTE_STACK_DEPTH = 16;

export type Restore = () => void;

const series = (first: number, length: number): number[] => Array.from({ length }, (_, i) => first + i);

/** The capabilities that each group has besides ENABLE_BIT, which has them all. */
const CAPABILITIES: readonly [number, number[]][] = [
  [GL.POINT_BIT, [GL.POINT_SMOOTH, GL.POINT_SPRITE]],
  [GL.LINE_BIT, [GL.LINE_SMOOTH, GL.LINE_STIPPLE]],
  [
    GL.POLYGON_BIT,
    [
      GL.CULL_FACE,
      GL.POLYGON_SMOOTH,
      GL.POLYGON_STIPPLE,
      GL.POLYGON_OFFSET_FILL,
      GL.POLYGON_OFFSET_LINE,
      GL.POLYGON_OFFSET_POINT,
    ],
  ],
  [GL.LIGHTING_BIT, [GL.LIGHTING, GL.COLOR_MATERIAL, ...series(GL.LIGHT0, LIGHTS)]],
  [GL.FOG_BIT, [GL.FOG, GL.COLOR_SUM]],
  [GL.DEPTH_BUFFER_BIT, [GL.DEPTH_TEST]],
  [GL.STENCIL_BUFFER_BIT, [GL.STENCIL_TEST]],
  [
    GL.TRANSFORM_BIT,
    [GL.NORMALIZE, GL.RESCALE_NORMAL, GL.DEPTH_CLAMP, ...series(GL.CLIP_PLANE0, LIMITS.clipDistances)],
  ],
  [GL.COLOR_BUFFER_BIT, [GL.ALPHA_TEST, GL.DITHER, GL.COLOR_LOGIC_OP, GL.FRAMEBUFFER_SRGB]],
  [GL.SCISSOR_BIT, [GL.SCISSOR_TEST]],
  [
    GL.MULTISAMPLE_BIT,
    [GL.MULTISAMPLE, GL.SAMPLE_ALPHA_TO_COVERAGE, GL.SAMPLE_ALPHA_TO_ONE, GL.SAMPLE_COVERAGE, GL.SAMPLE_SHADING],
  ],
  [0, [GL.PROGRAM_POINT_SIZE, GL.VERTEX_PROGRAM_TWO_SIDE]],
];

const TEXTURE_BINDINGS = [
  [GL.TEXTURE_1D, GL.TEXTURE_BINDING_1D],
  [GL.TEXTURE_2D, GL.TEXTURE_BINDING_2D],
  [GL.TEXTURE_RECTANGLE, GL.TEXTURE_BINDING_RECTANGLE],
  [GL.TEXTURE_3D, GL.TEXTURE_BINDING_3D],
  [GL.TEXTURE_CUBE_MAP, GL.TEXTURE_BINDING_CUBE_MAP],
];

/** Commands replace a field's value and never change it, so a shallow copy will do. With no keys, every field. */
export function keep<Holder extends object>(holder: Holder, ...keys: (keyof Holder)[]): Restore {
  const saved = keys.length === 0 ? { ...holder } : Object.fromEntries(keys.map((key) => [key, holder[key]]));
  return () => Object.assign(holder, saved);
}

const keepEach = (holders: readonly object[]): Restore[] => holders.map((holder) => keep(holder));

function keepParameter(gl: Context, pname: number, set: (gl: Context, ...values: number[]) => void): Restore {
  const values = [core.getParameter(gl, pname)].flat() as number[];
  return () => set(gl, ...values);
}

function keepTextureBindings(gl: Context): Restore {
  const active = gl.textures.activeUnit;
  const onEachUnit = (action: (unit: number) => void): void => {
    for (let unit = 0; unit < TEXTURE_UNITS; unit++) {
      core.activeTexture(gl, GL.TEXTURE0 + unit);
      action(unit);
    }
    core.activeTexture(gl, GL.TEXTURE0 + active);
  };
  const names: number[][] = [];
  onEachUnit(() => names.push(TEXTURE_BINDINGS.map(([, binding]) => core.getParameter(gl, binding) as number)));
  return () =>
    onEachUnit((unit) => {
      for (const [i, name] of names[unit].entries())
        core.bindTexture(gl, TEXTURE_BINDINGS[i][0], core.isTexture(gl, name) ? name : 0);
    });
}

function keepCurrentValues({ immediate }: LegacyState): Restore {
  const words = immediate.words.slice();
  return () => immediate.words.set(words);
}

/** What each group holds apart from the capabilities above. */
function groups(gl: Context): [number, () => Restore[]][] {
  const { state } = gl;
  const legacy = legacyOf(gl);
  const keepUnitSwitches = (): Restore[] => legacy.units.map((unit) => keep(unit, 'enabled'));
  return [
    [GL.CURRENT_BIT, () => [keepCurrentValues(legacy), keep(legacy, 'raster')]],
    [GL.PIXEL_MODE_BIT, () => [keep(legacy, 'zoom')]],
    [GL.POLYGON_STIPPLE_BIT, () => [keep(legacy, 'polygonStipple')]],
    [
      GL.POINT_BIT,
      () => [
        keep(state, 'pointSize', 'pointFadeThreshold', 'pointOrigin'),
        ...keepEach(legacy.units.map(({ sprite }) => sprite)),
      ],
    ],
    [GL.LINE_BIT, () => [keep(state, 'lineWidth'), keep(legacy, 'lineStipple')]],
    [
      GL.POLYGON_BIT,
      () => [
        keep(state, 'cullMode', 'frontFace', 'frontMode', 'backMode', 'offsetFactor', 'offsetUnits', 'offsetClamp'),
      ],
    ],
    [
      GL.LIGHTING_BIT,
      () => [
        ...keepEach([...legacy.lights, ...legacy.materials, legacy.lightModel]),
        keep(legacy, 'colourMaterialFace', 'colourMaterialMode', 'shadeModel'),
        keep(state, 'provokingVertex'),
      ],
    ],
    [GL.FOG_BIT, () => [keep(legacy.fog)]],
    [
      GL.DEPTH_BUFFER_BIT,
      () => [keep(state, 'depthFunc', 'depthWrite'), keepParameter(gl, GL.DEPTH_CLEAR_VALUE, core.clearDepth)],
    ],
    [
      GL.STENCIL_BUFFER_BIT,
      () => [keep(state.front), keep(state.back), keepParameter(gl, GL.STENCIL_CLEAR_VALUE, core.clearStencil)],
    ],
    [GL.VIEWPORT_BIT, () => [keep(state, 'viewport', 'near', 'far')]],
    [
      GL.TRANSFORM_BIT,
      () => [keep(legacy, 'matrixMode'), keep(legacy.clipPlanes), keep(state, 'clipOrigin', 'clipDepthMode')],
    ],
    [GL.ENABLE_BIT, () => [...keepUnitSwitches(), ...state.colours.map((colour) => keep(colour, 'blend'))]],
    [
      GL.COLOR_BUFFER_BIT,
      () => [
        ...keepEach(state.colours),
        keep(state, 'blendColour', 'logicOp'),
        keep(legacy, 'alphaFunc', 'alphaReference'),
        keepParameter(gl, GL.COLOR_CLEAR_VALUE, core.clearColor),
      ],
    ],
    [GL.HINT_BIT, () => [keep(state, 'hints')]],
    [GL.LIST_BIT, () => [keep(legacy, 'listBase')]],
    [
      GL.TEXTURE_BIT,
      () => [
        ...keepUnitSwitches(),
        ...keepEach(legacy.units.flatMap((unit) => [unit.environment, ...unit.generators])),
        keepTextureBindings(gl),
      ],
    ],
    [GL.SCISSOR_BIT, () => [keep(state, 'scissorBox')]],
    [GL.MULTISAMPLE_BIT, () => [keep(state, 'coverageValue', 'coverageInverted', 'minSampleShading')]],
  ];
}

/** Saves the groups of state that the bits name, such as LIGHTING_BIT or ALL_ATTRIB_BITS. */
export function pushAttrib(gl: Context, mask: number): void {
  const legacy = legacyOf(gl);
  const bits = toMask(mask, 'the mask');
  if (legacy.attributeStack.length === ATTRIBUTE_STACK_DEPTH) {
    throw new Rejection(GL.STACK_OVERFLOW, `the stack already holds ${ATTRIBUTE_STACK_DEPTH} entries`);
  }
  trackColour(legacy);
  const switches = CAPABILITIES.flatMap(([bit, caps]) => (bits & (bit | GL.ENABLE_BIT) ? caps : [])).map(
    (cap): Restore => {
      const set = isEnabled(gl, cap) ? enable : disable;
      return () => set(gl, cap);
    },
  );
  legacy.attributeStack.push([...switches, ...groups(gl).flatMap(([bit, save]) => (bits & bit ? save() : []))]);
}

/** Brings back the state that `pushAttrib` saved. */
export function popAttrib(gl: Context): void {
  const legacy = legacyOf(gl);
  const saved = legacy.attributeStack.pop();
  if (saved === undefined) throw new Rejection(GL.STACK_UNDERFLOW, 'no state has been pushed');
  trackColour(legacy);
  for (const restore of saved) restore();
  for (const part of [Part.LIGHTS, Part.MATERIALS, Part.OTHER]) legacy.touch(part);
  gl.state.touch(Dirty.ALL);
}
