import * as GL from '../../constants.generated';
import { LIMITS } from '../../limits';
import { EnumGroup } from '../api';
import { checkIndex } from '../arguments';
import type { Context } from '../context';
import { Dirty } from '../dirty';
import { enumName, invalidEnum } from '../errors';
import { SWITCHES } from './switches';

export const CAPABILITIES = new EnumGroup('capability', [GL.BLEND, ...SWITCHES.keys()]);
export const INDEXED_CAPABILITIES = new EnumGroup('capability with an index', [GL.BLEND, GL.SCISSOR_TEST]);
export const HINT_TARGETS = new EnumGroup('hint target', [
  GL.LINE_SMOOTH_HINT,
  GL.POLYGON_SMOOTH_HINT,
  GL.TEXTURE_COMPRESSION_HINT,
  GL.FRAGMENT_SHADER_DERIVATIVE_HINT,
]);

/** Other APIs add some of these. */
export const OLDER_HINTS = [GL.PERSPECTIVE_CORRECTION_HINT, GL.POINT_SMOOTH_HINT, GL.FOG_HINT, GL.GENERATE_MIPMAP_HINT];

function setBlend(gl: Context, first: number, end: number, enabled: boolean): void {
  const { state } = gl;
  for (let index = first; index < end; index++) {
    if (state.colours[index].blend === enabled) continue;
    state.colours[index].blend = enabled;
    state.touch(Dirty.OUTPUT);
  }
}

function rejectCapability(gl: Context, cap: number): never {
  const isLegacy =
    gl.api.name === 'core' &&
    /^(LIGHT(ING|\d)|TEXTURE_([123]D|CUBE_MAP)|FOG|ALPHA_TEST|COLOR_MATERIAL|NORMALIZE)$/.test(enumName(cap));
  invalidEnum(
    `${enumName(cap)} is not a capability${isLegacy ? " without createContext({ profile: 'compatibility' })" : ''}`,
  );
}

export function setCapability(gl: Context, cap: number, enabled: boolean): void {
  if (!gl.api.allows(CAPABILITIES, cap)) rejectCapability(gl, cap);
  const entry = SWITCHES.get(cap);
  if (entry === undefined) return setBlend(gl, 0, LIMITS.drawBuffers, enabled);
  const { state } = gl;
  if (state.on[entry.name] === enabled) return;
  state.on[entry.name] = enabled;
  state.touch(entry.dirty);
  if (enabled && (cap === GL.LINE_SMOOTH || cap === GL.POLYGON_SMOOTH)) reportNoSmoothing(gl, cap);
}

export function reportNoSmoothing(gl: Context, cap: number): void {
  const advice = `${enumName(cap)} has no effect: draw to a multisampled framebuffer for smooth edges`;
  gl.debug.report(GL.DEBUG_TYPE_PORTABILITY, cap, GL.DEBUG_SEVERITY_MEDIUM, advice);
}

function checkIndexed(gl: Context, target: number, index: number): void {
  gl.api.check(INDEXED_CAPABILITIES, target);
  checkIndex(index, target === GL.BLEND ? LIMITS.drawBuffers : 1, 'the index');
}

function setIndexed(gl: Context, target: number, index: number, enabled: boolean): void {
  checkIndexed(gl, target, index);
  if (target === GL.BLEND) setBlend(gl, index, index + 1, enabled);
  else setCapability(gl, target, enabled);
}

/** Turns a capability on. */
export function enable(gl: Context, cap: number): void {
  setCapability(gl, cap, true);
}

/** Turns a capability off. */
export function disable(gl: Context, cap: number): void {
  setCapability(gl, cap, false);
}

/** Whether a capability is on. */
export function isEnabled(gl: Context, cap: number): boolean {
  gl.api.check(CAPABILITIES, cap);
  return cap === GL.BLEND ? gl.state.colours[0].blend : gl.state.isEnabled(cap);
}

/** Turns blending on for one draw buffer. */
export function enablei(gl: Context, target: number, index: number): void {
  setIndexed(gl, target, index, true);
}

/** Turns blending off for one draw buffer. */
export function disablei(gl: Context, target: number, index: number): void {
  setIndexed(gl, target, index, false);
}

/** Whether blending is on for one draw buffer. */
export function isEnabledi(gl: Context, target: number, index: number): boolean {
  checkIndexed(gl, target, index);
  return target === GL.BLEND ? gl.state.colours[index].blend : gl.state.isEnabled(target);
}

/** Records a preference for speed or quality. Results are the same whatever it is. */
export function hint(gl: Context, target: number, mode: number): void {
  gl.api.check(HINT_TARGETS, target);
  if (mode !== GL.DONT_CARE && mode !== GL.FASTEST && mode !== GL.NICEST) {
    invalidEnum(`${enumName(mode)} is not FASTEST, NICEST or DONT_CARE`);
  }
  gl.state.hints = new Map(gl.state.hints).set(target, mode);
}
