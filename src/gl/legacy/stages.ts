/** Chooses the fixed-function stages that the state calls for, and compiles each once for the share group. */
import * as GL from '../../constants.generated';
import { SHAPES } from '../../formats';
import { buildShader } from '../../glsl/cache/build';
import type { Context } from '../context';
import { Linkage } from '../programs/linkage';
import { textureForDraw } from '../textures/for-draw';
import { kindOfShape } from '../textures/targets';
import { combineShape } from './combine';
import {
  type CoordinateShape,
  type FragmentShape,
  fragmentSource,
  type LightingShape,
  type UnitShape,
  type VertexShape,
  vertexSource,
} from './fixed-function';
import { trackedProperties } from './lighting';
import { TEXTURE_UNITS } from './slots';
import type { LegacyState } from './state';

/** Of the targets that are enabled on a unit, the first here wins. */
const PRECEDENCE = [SHAPES.cube, SHAPES.volume, SHAPES.rectangle, SHAPES.flat, SHAPES.line];

/** Null if the unit is off, as it is when its texture is incomplete. */
function unitShape(gl: Context, legacy: LegacyState, unit: number): UnitShape | null {
  const { enabled, environment } = legacy.units[unit];
  const shape = enabled.size === 0 ? undefined : PRECEDENCE.find(({ target }) => enabled.has(target));
  if (shape === undefined) return null;
  const { target } = shape;
  const texture = gl.textures.bound(kindOfShape(shape), unit);
  const format = texture.image(texture.firstLevel)?.format;
  const isDepth = Boolean(format?.storage.depth);
  const { sampling } = gl.textures.samplers[unit] ?? texture;
  const shadow = isDepth && !shape.layered && sampling.state(gl.state.on.seamlessCubeMaps).compare !== GL.NONE;
  if (textureForDraw(gl, unit, { shape, numberClass: 'float', shadow }) === null) return null;
  const [mode] = environment[GL.TEXTURE_ENV_MODE];
  const combine = mode === GL.COMBINE ? combineShape(environment) : null;
  return { unit, target, shadow, mode, combine, baseFormat: isDepth ? texture.depthMode : format!.base };
}

export function unitShapes(gl: Context, legacy: LegacyState): UnitShape[] {
  const shapes: UnitShape[] = [];
  for (let unit = 0; unit < TEXTURE_UNITS; unit++) {
    const shape = unitShape(gl, legacy, unit);
    if (shape !== null) shapes.push(shape);
  }
  return shapes;
}

/** Leaves out the environment, whose changes are announced. */
export function sameTextures(a: readonly UnitShape[], b: readonly UnitShape[]): boolean {
  const same = ({ unit, target, shadow, baseFormat }: UnitShape, i: number): boolean =>
    unit === b[i].unit && target === b[i].target && shadow === b[i].shadow && baseFormat === b[i].baseFormat;
  return a.length === b.length && a.every(same);
}

export const lightsBothSides = ({ enabled, lightModel }: LegacyState): boolean =>
  enabled.has(GL.LIGHTING) && lightModel[GL.LIGHT_MODEL_TWO_SIDE][0] !== 0;

const separatesSpecular = ({ enabled, lightModel }: LegacyState): boolean =>
  enabled.has(GL.LIGHTING) && lightModel[GL.LIGHT_MODEL_COLOR_CONTROL][0] === GL.SEPARATE_SPECULAR_COLOR;

function lightingShape(legacy: LegacyState): LightingShape {
  const { enabled } = legacy;
  return {
    lights: [...legacy.lights.keys()].filter((light) => enabled.has(GL.LIGHT0 + light)),
    tracked: (lightsBothSides(legacy) ? [0, 1] : [0]).map((side) => trackedProperties(legacy, side)),
    localViewer: legacy.lightModel[GL.LIGHT_MODEL_LOCAL_VIEWER][0] !== 0,
    separateSpecular: separatesSpecular(legacy),
  };
}

function coordinateShape(legacy: LegacyState, unit: number): CoordinateShape {
  const { enabled, generators } = legacy.units[unit];
  const modes = generators.map((each, i) =>
    enabled.has(GL.TEXTURE_GEN_S + i) ? each[GL.TEXTURE_GEN_MODE][0] : GL.NONE,
  );
  return { unit, modes };
}

function link(gl: Context, stage: 'vertex' | 'fragment', source: string): Linkage {
  const { shader, log } = buildShader(source, { stage, api: 'compatibility' });
  if (shader === null) throw new Error(`anygl generated a faulty fixed-function shader: ${log}`);
  const linkage = new Linkage(gl.device, {
    units: [shader],
    webgl: false,
    separable: false,
    attributeBindings: new Map(),
    colourBindings: new Map(),
    feedbackVaryings: [],
    separateFeedback: false,
  });
  linkage.samplerUnits.set(linkage.linked.storage.samplers.map(({ name }) => Number(name.slice('unit'.length))));
  return linkage;
}

export function stageFor<Shape>(
  gl: Context,
  stage: 'vertex' | 'fragment',
  shape: Shape,
  sourceOf: (shape: Shape) => string,
): Linkage {
  const { stages } = gl.legacy!.shared;
  const key = JSON.stringify(shape);
  let linkage = stages.get(key);
  if (linkage === undefined) stages.set(key, (linkage = link(gl, stage, sourceOf(shape))));
  return linkage;
}

/** `units` is null for a user's fragment shader, which may read the coordinates of any. */
export function fixedVertexStage(gl: Context, legacy: LegacyState, units: readonly UnitShape[] | null): Linkage {
  const shape: VertexShape = {
    lighting: legacy.enabled.has(GL.LIGHTING) ? lightingShape(legacy) : null,
    normalize: legacy.enabled.has(GL.NORMALIZE),
    rescale: legacy.enabled.has(GL.RESCALE_NORMAL),
    units: (units?.map(({ unit }) => unit) ?? [...legacy.units.keys()]).map((unit) => coordinateShape(legacy, unit)),
    fogSource: legacy.fog[GL.FOG_COORD_SRC][0],
  };
  return stageFor(gl, 'vertex', shape, vertexSource);
}

export function fixedFragmentStage(gl: Context, legacy: LegacyState, units: readonly UnitShape[]): Linkage {
  const shape: FragmentShape = {
    units,
    addsSecondary: legacy.enabled.has(GL.COLOR_SUM) || separatesSpecular(legacy),
    fogMode: legacy.enabled.has(GL.FOG) ? legacy.fog[GL.FOG_MODE][0] : GL.NONE,
  };
  return stageFor(gl, 'fragment', shape, fragmentSource);
}
