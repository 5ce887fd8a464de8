import * as GL from '../../constants.generated';
import { Dirty } from '../dirty';

/** The capabilities of `enable`, with what each makes dirty. BLEND has one switch per draw buffer, so is not here. */
const TABLE = {
  scissorTest: [GL.SCISSOR_TEST, Dirty.VIEW],
  discard: [GL.RASTERIZER_DISCARD, Dirty.RASTER],
  cullFace: [GL.CULL_FACE, Dirty.RASTER],
  offsetFill: [GL.POLYGON_OFFSET_FILL, Dirty.RASTER],
  offsetLine: [GL.POLYGON_OFFSET_LINE, Dirty.RASTER],
  offsetPoint: [GL.POLYGON_OFFSET_POINT, Dirty.RASTER],
  programPointSize: [GL.PROGRAM_POINT_SIZE, Dirty.RASTER],
  depthClamp: [GL.DEPTH_CLAMP, Dirty.RASTER],
  multisample: [GL.MULTISAMPLE, Dirty.RASTER],
  sampleShading: [GL.SAMPLE_SHADING, Dirty.RASTER],
  alphaToCoverage: [GL.SAMPLE_ALPHA_TO_COVERAGE, Dirty.RASTER],
  alphaToOne: [GL.SAMPLE_ALPHA_TO_ONE, Dirty.RASTER],
  sampleCoverage: [GL.SAMPLE_COVERAGE, Dirty.RASTER],
  sampleMask: [GL.SAMPLE_MASK, Dirty.RASTER],
  clip0: [GL.CLIP_DISTANCE0, Dirty.RASTER],
  clip1: [GL.CLIP_DISTANCE1, Dirty.RASTER],
  clip2: [GL.CLIP_DISTANCE2, Dirty.RASTER],
  clip3: [GL.CLIP_DISTANCE3, Dirty.RASTER],
  clip4: [GL.CLIP_DISTANCE4, Dirty.RASTER],
  clip5: [GL.CLIP_DISTANCE5, Dirty.RASTER],
  clip6: [GL.CLIP_DISTANCE6, Dirty.RASTER],
  clip7: [GL.CLIP_DISTANCE7, Dirty.RASTER],
  restart: [GL.PRIMITIVE_RESTART, 0],
  fixedRestart: [GL.PRIMITIVE_RESTART_FIXED_INDEX, 0],
  depthTest: [GL.DEPTH_TEST, Dirty.DEPTH_STENCIL],
  stencilTest: [GL.STENCIL_TEST, Dirty.DEPTH_STENCIL],
  srgb: [GL.FRAMEBUFFER_SRGB, Dirty.OUTPUT],
  logicOp: [GL.COLOR_LOGIC_OP, Dirty.OUTPUT],
  seamlessCubeMaps: [GL.TEXTURE_CUBE_MAP_SEAMLESS, Dirty.RESOURCES],
  debugOutput: [GL.DEBUG_OUTPUT, 0],
  debugSynchronous: [GL.DEBUG_OUTPUT_SYNCHRONOUS, 0],
  dither: [GL.DITHER, 0],
  lineSmooth: [GL.LINE_SMOOTH, 0],
  polygonSmooth: [GL.POLYGON_SMOOTH, 0],
} as const;

export type SwitchName = keyof typeof TABLE;

const NAMES = Object.keys(TABLE) as SwitchName[];
const INITIALLY_ON = new Set<SwitchName>(['multisample', 'dither', 'debugOutput']);

export const SWITCHES: ReadonlyMap<number, { name: SwitchName; dirty: number }> = new Map(
  NAMES.map((name) => [TABLE[name][0], { name, dirty: TABLE[name][1] }]),
);

export function defaultSwitches(): Record<SwitchName, boolean> {
  return Object.fromEntries(NAMES.map((name) => [name, INITIALLY_ON.has(name)])) as Record<SwitchName, boolean>;
}
