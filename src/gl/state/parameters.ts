import * as GL from '../../constants.generated';
import type { Rectangle } from '../../device/state';
import { LIMITS } from '../../limits';
import { checkIndex } from '../arguments';
import type { Context } from '../context';
import type { IndexedParameterTable, ParameterTable, ParameterValue } from '../parameter-table';
import { HINT_TARGETS, OLDER_HINTS } from './capabilities';
import type { ColourSettings } from './state';
import { SWITCHES } from './switches';
import { clamp } from './values';

type Getter = ParameterTable[number];

const corners = ({ x, y, width, height }: Rectangle): number[] => [x, y, width, height];
const reference = (gl: Context, value: number): number => (gl.api.es ? value : clamp(value, 0, 255));

function hintOf({ api, state }: Context, target: number): number {
  api.check(HINT_TARGETS, target);
  return state.hints.get(target) ?? GL.DONT_CARE;
}

const PER_DRAW_BUFFER: [number, (colour: ColourSettings) => ParameterValue][] = [
  [GL.BLEND, (colour) => colour.blend],
  [GL.BLEND_EQUATION_RGB, (colour) => colour.equationRgb],
  [GL.BLEND_EQUATION_ALPHA, (colour) => colour.equationAlpha],
  [GL.BLEND_SRC, (colour) => colour.sourceRgb],
  [GL.BLEND_SRC_RGB, (colour) => colour.sourceRgb],
  [GL.BLEND_SRC_ALPHA, (colour) => colour.sourceAlpha],
  [GL.BLEND_DST, (colour) => colour.destinationRgb],
  [GL.BLEND_DST_RGB, (colour) => colour.destinationRgb],
  [GL.BLEND_DST_ALPHA, (colour) => colour.destinationAlpha],
  [GL.COLOR_WRITEMASK, (colour) => [1, 2, 4, 8].map((bit) => (colour.writeMask & bit) !== 0)],
];

const PER_VIEWPORT: [number, Getter][] = [
  [GL.VIEWPORT, ({ state }) => corners(state.viewport)],
  [GL.SCISSOR_BOX, ({ state }) => corners(state.scissorBox)],
  [GL.DEPTH_RANGE, ({ state }) => [state.near, state.far]],
];

export const parameters: ParameterTable = {
  ...Object.fromEntries<Getter>([
    ...PER_VIEWPORT,
    ...PER_DRAW_BUFFER.map(([name, get]) => [name, (gl: Context) => get(gl.state.colours[0])] as const),
    ...[...SWITCHES.keys()].map((name) => [name, (gl: Context) => gl.state.isEnabled(name)] as const),
    ...[...HINT_TARGETS.values, ...OLDER_HINTS].map((name) => [name, (gl: Context) => hintOf(gl, name)] as const),
  ]),
  [GL.CONTEXT_PROFILE_MASK]: ({ api }) =>
    api.name === 'compatibility' ? GL.CONTEXT_COMPATIBILITY_PROFILE_BIT : GL.CONTEXT_CORE_PROFILE_BIT,

  [GL.CULL_FACE_MODE]: ({ state }) => state.cullMode,
  [GL.FRONT_FACE]: ({ state }) => state.frontFace,
  [GL.POLYGON_MODE]: ({ state }) => [state.frontMode, state.backMode],
  [GL.POLYGON_OFFSET_FACTOR]: ({ state }) => state.offsetFactor,
  [GL.POLYGON_OFFSET_UNITS]: ({ state }) => state.offsetUnits,
  [GL.POLYGON_OFFSET_CLAMP]: ({ state }) => state.offsetClamp,
  [GL.LINE_WIDTH]: ({ state }) => state.lineWidth,
  [GL.POINT_SIZE]: ({ state }) => state.pointSize,
  [GL.POINT_SIZE_RANGE]: ({ device }) => [1, device.largestPoint],
  [GL.ALIASED_POINT_SIZE_RANGE]: ({ device }) => [1, device.largestPoint],
  [GL.POINT_FADE_THRESHOLD_SIZE]: ({ state }) => state.pointFadeThreshold,
  [GL.POINT_SPRITE_COORD_ORIGIN]: ({ state }) => state.pointOrigin,
  [GL.PROVOKING_VERTEX]: ({ state }) => state.provokingVertex,
  [GL.CLIP_ORIGIN]: ({ state }) => state.clipOrigin,
  [GL.CLIP_DEPTH_MODE]: ({ state }) => state.clipDepthMode,
  [GL.MIN_SAMPLE_SHADING_VALUE]: ({ state }) => state.minSampleShading,
  [GL.SAMPLE_COVERAGE_VALUE]: ({ state }) => state.coverageValue,
  [GL.SAMPLE_COVERAGE_INVERT]: ({ state }) => state.coverageInverted,
  [GL.PRIMITIVE_RESTART_INDEX]: ({ state }) => state.restartIndex,

  [GL.DEPTH_WRITEMASK]: ({ state }) => state.depthWrite,
  [GL.DEPTH_FUNC]: ({ state }) => state.depthFunc,
  [GL.STENCIL_FUNC]: ({ state }) => state.front.func,
  [GL.STENCIL_REF]: (gl) => reference(gl, gl.state.front.reference),
  [GL.STENCIL_VALUE_MASK]: ({ state }) => state.front.readMask,
  [GL.STENCIL_WRITEMASK]: ({ state }) => state.front.writeMask,
  [GL.STENCIL_FAIL]: ({ state }) => state.front.fail,
  [GL.STENCIL_PASS_DEPTH_FAIL]: ({ state }) => state.front.depthFail,
  [GL.STENCIL_PASS_DEPTH_PASS]: ({ state }) => state.front.pass,
  [GL.STENCIL_BACK_FUNC]: ({ state }) => state.back.func,
  [GL.STENCIL_BACK_REF]: (gl) => reference(gl, gl.state.back.reference),
  [GL.STENCIL_BACK_VALUE_MASK]: ({ state }) => state.back.readMask,
  [GL.STENCIL_BACK_WRITEMASK]: ({ state }) => state.back.writeMask,
  [GL.STENCIL_BACK_FAIL]: ({ state }) => state.back.fail,
  [GL.STENCIL_BACK_PASS_DEPTH_FAIL]: ({ state }) => state.back.depthFail,
  [GL.STENCIL_BACK_PASS_DEPTH_PASS]: ({ state }) => state.back.pass,

  [GL.BLEND_COLOR]: ({ state }) => [...state.blendColour],
  [GL.LOGIC_OP_MODE]: ({ state }) => state.logicOp,
  [GL.CLAMP_READ_COLOR]: ({ state }) => state.clampReadColour,
};

function below(limit: number, get: IndexedParameterTable[number]): IndexedParameterTable[number] {
  return (gl, index) => {
    checkIndex(index, limit, 'the index');
    return get(gl, index);
  };
}

export const indexedParameters: IndexedParameterTable = {
  ...Object.fromEntries([
    ...PER_VIEWPORT.map(([name, get]) => [name, below(1, get)] as const),
    ...PER_DRAW_BUFFER.map(
      ([name, get]) => [name, below(LIMITS.drawBuffers, (gl, index) => get(gl.state.colours[index]))] as const,
    ),
  ]),
  [GL.SAMPLE_MASK_VALUE]: below(1, ({ state }) => state.sampleMask),
  [GL.MAX_COMPUTE_WORK_GROUP_COUNT]: below(3, () => LIMITS.workGroupCount),
  [GL.MAX_COMPUTE_WORK_GROUP_SIZE]: below(3, (_gl, axis) => LIMITS.workGroupSize[axis]),
};
