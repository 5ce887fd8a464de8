/** `enable` and its kin, with the compatibility profile's capabilities. */
import * as GL from '../../constants.generated';
import { LIMITS } from '../../limits';
import type { Context } from '../context';
import { enumName, invalidEnum } from '../errors';
import * as core from '../state/capabilities';
import { slotOfArray } from './arrays';
import { trackColour } from './lighting';
import { legacyOf, LIGHTS, type Switches } from './state';
import { activeUnit } from './texturing';

const SWITCHES = new Set<number>([
  GL.LIGHTING,
  ...Array.from({ length: LIGHTS }, (_, light) => GL.LIGHT0 + light),
  GL.COLOR_MATERIAL,
  GL.NORMALIZE,
  GL.RESCALE_NORMAL,
  GL.COLOR_SUM,
  GL.FOG,
  GL.ALPHA_TEST,
  GL.VERTEX_PROGRAM_TWO_SIDE,
  GL.LINE_STIPPLE,
  GL.POLYGON_STIPPLE,
  GL.POINT_SPRITE,
  // Points are never smoothed.
  GL.POINT_SMOOTH,
]);
const UNIT_SWITCHES = new Set<number>([
  GL.TEXTURE_1D,
  GL.TEXTURE_2D,
  GL.TEXTURE_RECTANGLE,
  GL.TEXTURE_3D,
  GL.TEXTURE_CUBE_MAP,
  GL.TEXTURE_GEN_S,
  GL.TEXTURE_GEN_T,
  GL.TEXTURE_GEN_R,
  GL.TEXTURE_GEN_Q,
]);
/** They are off, and may be turned off. */
const LEFT_OUT = new Set<number>([GL.AUTO_NORMAL]);

function holderOf(gl: Context, cap: number): Switches | null {
  if (SWITCHES.has(cap)) return legacyOf(gl);
  return UNIT_SWITCHES.has(cap) ? legacyOf(gl).units[activeUnit(gl)] : null;
}

function set(gl: Context, cap: number, enabled: boolean): void {
  const legacy = legacyOf(gl);
  const holder = holderOf(gl, cap);
  if (holder !== null) {
    if (holder.enabled.has(cap) === enabled) return;
    trackColour(legacy);
    const next = new Set(holder.enabled);
    next[enabled ? 'add' : 'delete'](cap);
    holder.enabled = next;
    legacy.reshape();
    if (enabled && cap === GL.POINT_SMOOTH) core.reportNoSmoothing(gl, cap);
  } else if (LEFT_OUT.has(cap)) {
    if (enabled) invalidEnum(`anygl leaves out ${enumName(cap)}`);
  } else {
    core.setCapability(gl, cap, enabled);
    if (cap >= GL.CLIP_PLANE0 && cap < GL.CLIP_PLANE0 + LIMITS.clipDistances) legacy.reshape();
  }
}

export function enable(gl: Context, cap: number): void {
  set(gl, cap, true);
}

export function disable(gl: Context, cap: number): void {
  set(gl, cap, false);
}

/** Undefined for what is not one of this profile's own capabilities. */
export function legacySwitch(gl: Context, cap: number): boolean | undefined {
  const slot = slotOfArray(gl, cap);
  if (slot !== undefined) return gl.vertexArrays.bound.attributes[slot].enabled;
  return LEFT_OUT.has(cap) ? false : holderOf(gl, cap)?.enabled.has(cap);
}

export function isEnabled(gl: Context, cap: number): boolean {
  return legacySwitch(gl, cap) ?? core.isEnabled(gl, cap);
}
