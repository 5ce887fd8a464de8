/** The rules that every kind of draw shares. Those about state run only after it has changed. */
import * as GL from '../../constants.generated';
import type { DrawCall, DrawState } from '../../device/state';
import type { BufferObject } from '../buffers/buffer-object';
import type { Context } from '../context';
import { Dirty } from '../dirty';
import { enumName, invalidEnum, invalidOperation } from '../errors';
import { checkFeedbackMode, feedbackForDraw } from '../feedback/for-draw';
import { targetForDraw } from '../framebuffers/for-draw';
import { resourcesForDraw } from '../programs/for-draw';
import { DUAL_SOURCE_FACTORS } from '../state/blending';
import { elementBufferForDraw } from '../vertex-arrays/for-draw';
import { warnOfVertexStage } from './warnings';
import { checkWebGLState } from './webgl-rules';

function rejectMode(gl: Context, mode: number): never {
  const name = enumName(mode);
  if (gl.api.es) invalidEnum(`${name} is not a primitive mode`);
  if (isPolygonal(mode)) {
    invalidEnum("QUADS, QUAD_STRIP and POLYGON need a direct draw and createContext({ profile: 'compatibility' })");
  }
  if (mode === GL.PATCHES) invalidOperation('PATCHES need the tessellation stages, which anygl leaves out');
  if (Number.isInteger(mode) && mode >= GL.LINES_ADJACENCY && mode <= GL.TRIANGLE_STRIP_ADJACENCY) {
    invalidEnum('modes with adjacency serve the geometry stage, which anygl leaves out');
  }
  invalidEnum(`${name} is not a primitive mode`);
}

export function checkMode(gl: Context, mode: number): void {
  if (!(typeof mode === 'number' && mode >>> 0 === mode && mode <= GL.TRIANGLE_FAN)) rejectMode(gl, mode);
}

export const isPolygonal = (mode: number): boolean =>
  mode === GL.QUADS || mode === GL.QUAD_STRIP || mode === GL.POLYGON;

/** For a draw whose range is known, which the compatibility profile can cut into triangles. */
export function checkDirectMode(gl: Context, mode: number): void {
  if (gl.legacy === null || !isPolygonal(mode)) checkMode(gl, mode);
}

/** Checks the type of indices, and gives their size. */
export function indexBytesOf(gl: Context, type: number): number {
  if (type === GL.UNSIGNED_SHORT) return 2;
  if (type === GL.UNSIGNED_BYTE) return 1;
  if (type !== GL.UNSIGNED_INT) invalidEnum(`${enumName(type)} is not UNSIGNED_BYTE, UNSIGNED_SHORT or UNSIGNED_INT`);
  if (gl.api.es && gl.api.name === 'webgl1' && !gl.api.extensions.has('OES_element_index_uint')) {
    invalidEnum('UNSIGNED_INT indices need the extension OES_element_index_uint');
  }
  return 4;
}

/** The index that restarts a primitive, or -1. */
export function restartIndexOf({ state }: Context, indexBytes: number): number {
  if (state.on.fixedRestart) return indexBytes === 4 ? 0xffffffff : (1 << (8 * indexBytes)) - 1;
  return state.on.restart ? state.restartIndex : -1;
}

function checkDualSource({ target, output }: DrawState): void {
  if (!target.colours.some((surface, index) => index > 0 && surface !== null)) return;
  const dual = output.colours.some(
    ({ blend, sourceRgb, sourceAlpha, destinationRgb, destinationAlpha }) =>
      blend &&
      [sourceRgb, sourceAlpha, destinationRgb, destinationAlpha].some((each) => DUAL_SOURCE_FACTORS.includes(each)),
  );
  if (dual) invalidOperation('the SRC1 blend factors work with one draw buffer only');
}

/** The bits stay set if a rule is broken, so that the next draw looks again. */
function revalidate(gl: Context): void {
  const { draws } = gl;
  const { state, source } = draws;
  source.beforeValidation?.(gl);
  const { dirty } = gl;
  if (dirty & Dirty.TARGET) state.target = targetForDraw(gl);
  if (dirty & Dirty.PROGRAM) draws.executable = source.executable(gl);
  const { executable } = draws;
  if (dirty & (Dirty.VERTEX_INPUT | Dirty.PROGRAM)) {
    state.vertexInput = source.vertexInput(gl);
    state.constantAttributes = source.constantAttributes(gl);
    draws.elements = null;
  }
  if (executable !== null && dirty & (Dirty.RESOURCES | Dirty.PROGRAM)) {
    state.resources = resourcesForDraw(gl, executable);
    state.program = executable.program;
    state.uniforms = executable.uniforms;
  }
  state.feedback = feedbackForDraw(gl);
  state.view = gl.state.view;
  state.raster = gl.state.raster;
  state.depthStencil = gl.state.depthStencil;
  state.output = gl.state.output;
  if (dirty & (Dirty.OUTPUT | Dirty.TARGET)) checkDualSource(state);
  if (gl.api.es && executable !== null) checkWebGLState(gl, executable.code, dirty);
  if (!gl.api.es && dirty & (Dirty.VERTEX_INPUT | Dirty.PROGRAM) && gl.debug.listening) warnOfVertexStage(gl);
  draws.runs = executable !== null && executable.code.vertex !== null && !gl.queries.discards();
  source.afterValidation?.(gl);
  gl.dirty = 0;
}

/** Validates the state for a draw of `mode`, which `checkMode` has passed. */
export function prepareDraw(gl: Context, mode: number): void {
  if (gl.dirty !== 0) revalidate(gl);
  if (gl.draws.state.feedback !== null) checkFeedbackMode(gl, mode);
}

/** After `prepareDraw`. */
export function elementsForDraw(gl: Context): BufferObject {
  const { draws } = gl;
  if (draws.state.feedback !== null && gl.api.es) {
    invalidOperation('indexed draws are not allowed while transform feedback is active and not paused');
  }
  return (draws.elements ??= elementBufferForDraw(gl));
}

/** Starts the reused call afresh, as one instance of no vertices. */
export function newCall(gl: Context, mode: number, indexBytes: number): DrawCall {
  const { call } = gl.draws;
  call.mode = mode;
  call.indexBytes = indexBytes;
  call.restartIndex = indexBytes === 0 ? -1 : restartIndexOf(gl, indexBytes);
  call.first = 0;
  call.count = 0;
  call.instances = 1;
  call.baseVertex = 0;
  call.baseInstance = 0;
  call.drawId = 0;
  return call;
}

export function submit({ device, draws }: Context, call: DrawCall): void {
  if (draws.runs && call.count > 0 && call.instances > 0) device.draw(draws.state, call);
}
