/** Sends each draw by the way that selection, stipple, point sprites and edge flags call for. */
import * as GL from '../../../constants.generated';
import type { Context } from '../../context';
import { invalidOperation } from '../../errors';
import type { Draw, Steering } from '../geometry';
import { cornersOf } from '../primitives';
import type { LegacyEffect } from '../source';
import { legacyOf, type LegacyState } from '../state';
import { capture, CAPTURE_PLACES, useEffect } from './capture';
import { placeAt, ViewVolume } from './clipping';
import { edgeFlagsOf } from './edge-flags';
import { select } from './selection';
import { drawStippled, type Line, LINE_STIPPLE, POLYGON_STIPPLE } from './stipple';
import { drawPart, RESTART, verticesOf, visitPrimitives } from './topology';

/** By the bits of the units whose coordinates are replaced. */
const spriteEffects: LegacyEffect[] = [];

function spriteEffect({ enabled, units }: LegacyState): LegacyEffect | null {
  if (!enabled.has(GL.POINT_SPRITE)) return null;
  const replaced = units.reduce((bits, { sprite }, unit) => bits | (sprite[GL.COORD_REPLACE][0] << unit), 0);
  if (replaced === 0) return null;
  return (spriteEffects[replaced] ??= {
    name: `sprite ${replaced}`,
    words: 0,
    input(b, name, values) {
      if (name !== 'gl_TexCoord') return values;
      const onSprite = [b.system('pointCoord', 0), b.system('pointCoord', 1), b.float(0), b.float(1)];
      return values.map((value, at) => (replaced & (1 << (at >> 2)) ? onSprite[at & 3] : value));
    },
  });
}

/** `form` is POINT, LINE or FILL. */
function effectFor(legacy: LegacyState, form: number): LegacyEffect | null {
  if (form === GL.POINT) return spriteEffect(legacy);
  if (form === GL.FILL) return legacy.enabled.has(GL.POLYGON_STIPPLE) ? POLYGON_STIPPLE : null;
  return legacy.enabled.has(GL.LINE_STIPPLE) && legacy.lineStipple.pattern !== 0xffff ? LINE_STIPPLE : null;
}

/** What the front and the back of a mode's primitives are drawn as. */
function formsOf({ state }: Context, mode: number): number[] {
  if (mode >= GL.TRIANGLES) return [state.frontMode, state.backMode];
  return mode === GL.POINTS ? [GL.POINT, GL.POINT] : [GL.LINE, GL.LINE];
}

/** Undefined where primitives need more than one effect, or numbers of their own. */
function plainEffect(gl: Context, mode: number): LegacyEffect | null | undefined {
  const [front, back] = formsOf(gl, mode).map((form) => effectFor(legacyOf(gl), form));
  return front === back && front !== LINE_STIPPLE ? front : undefined;
}

/** Draws what each primitive's face, edge flags and polygon mode make of it: first the fills, then lines, then points. */
function drawByForm(gl: Context, draw: Draw, vertices: Uint32Array, flags: readonly boolean[]): void {
  const { mode } = draw;
  const legacy = legacyOf(gl);
  const [front, back] = formsOf(gl, mode);
  const needsFaces = mode >= GL.TRIANGLES && (front !== back || gl.state.on.cullFace);
  const isStippled = (front === GL.LINE || back === GL.LINE) && effectFor(legacy, GL.LINE) !== null;
  if (draw.instances > 1 && (needsFaces || isStippled))
    invalidOperation(
      'anygl leaves out line stipple, and edge flags with culling or two polygon modes, in instanced draws',
    );
  const places = needsFaces || isStippled ? capture(gl, CAPTURE_PLACES, draw, vertices) : null;
  const volume = new ViewVolume(gl);
  const [fills, points, lines]: [number[], number[], Line[]] = [[], [], []];
  visitPrimitives(mode, vertices, (corners, startsStrip) => {
    if (corners.length === 2) return void lines.push({ ends: corners, restartsPattern: startsStrip });
    const face = needsFaces ? volume.faceOf(volume.visiblePart(corners.map((at) => placeAt(places!, at)))) : GL.FRONT;
    if (face === null) return;
    const form = face === GL.FRONT ? front : back;
    const first = lines.length;
    for (const [corner, at] of corners.entries()) {
      if (form === GL.FILL) fills.push(vertices[at]);
      else if (flags[at] && form === GL.POINT) points.push(vertices[at]);
      else if (flags[at])
        lines.push({ ends: [at, corners[corner + 1] ?? corners[0]], restartsPattern: lines.length === first });
    }
    if (form === GL.FILL && mode === GL.POLYGON) fills.push(RESTART);
  });
  const apart = cornersOf(mode) > 0 || mode === GL.POLYGON ? mode : mode === GL.QUAD_STRIP ? GL.QUADS : GL.TRIANGLES;
  drawPart(gl, draw, apart, fills, effectFor(legacy, GL.FILL));
  if (isStippled) drawStippled(gl, draw, vertices, places!, lines);
  else
    drawPart(
      gl,
      draw,
      GL.LINES,
      lines.flatMap(({ ends }) => ends.map((at) => vertices[at])),
      null,
    );
  drawPart(gl, draw, GL.POINTS, points, effectFor(legacy, GL.POINT));
}

export const STEERING: Steering = {
  prepare(gl, mode, isDirect) {
    const effect = legacyOf(gl).selection === null ? plainEffect(gl, mode) : undefined;
    if (effect === undefined && !isDirect)
      invalidOperation('anygl leaves out selection and line stipple in this kind of draw');
    useEffect(gl, effect ?? null);
  },

  takeOver(gl, draw) {
    const { selection } = legacyOf(gl);
    if (draw.count === 0) return false;
    if (selection !== null) {
      select(gl, selection, draw);
      return true;
    }
    const isPlain = plainEffect(gl, draw.mode) !== undefined;
    const isUnfilled = draw.mode >= GL.TRIANGLES && formsOf(gl, draw.mode).some((form) => form !== GL.FILL);
    if (isPlain && (!isUnfilled || gl.feedback.bound.active)) return false;
    const vertices = verticesOf(gl, draw);
    const flags = edgeFlagsOf(gl, draw, vertices);
    if (isPlain && flags.every((flag, at) => flag || vertices[at] === RESTART)) return false;
    drawByForm(gl, draw, vertices, flags);
    return true;
  },
};
