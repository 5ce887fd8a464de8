/** Runs the vertex stage alone and reads its results back, through a transform feedback of its own. */
import * as GL from '../../../constants.generated';
import type { Builder } from '../../../glsl/ir/builder';
import type { Output, Value } from '../../../glsl/ir/ir';
import { LIMITS } from '../../../limits';
import type { Context } from '../../context';
import { newCall, prepareDraw } from '../../draw/prepare';
import { invalidOperation } from '../../errors';
import { checkFits, type Draw, STREAMED } from '../geometry';
import type { LegacyEffect } from '../source';
import { legacyOf } from '../state';

/** Every capture starts with a vertex's clip coordinates and its clip distances. */
export const PLACE_WORDS = 4 + LIMITS.clipDistances;

export function placeOf(b: Builder, outputs: readonly Output[]): Value[] {
  const valuesOf = (name: Output['name'], length: number): Value[] =>
    Array.from(
      { length },
      (_, index) => outputs.find((each) => each.name === name && each.index === index)?.value ?? b.float(0),
    );
  return [...valuesOf('position', 4), ...valuesOf('clipDistance', LIMITS.clipDistances)];
}

export const CAPTURE_PLACES: LegacyEffect = {
  name: 'places',
  words: 0,
  captures: { words: PLACE_WORDS, values: placeOf },
};

/** A device cannot change its program under a transform feedback. */
export function useEffect(gl: Context, effect: LegacyEffect | null): void {
  if (effect !== null && gl.feedback.bound.active)
    invalidOperation('anygl leaves out stipple, sprites, selection and raster commands during transform feedback');
  legacyOf(gl).source.setEffect(effect);
}

/** What the effect captures for each of `vertices`, one instance after another. It waits for the device. */
export function capture(gl: Context, effect: LegacyEffect, draw: Draw, vertices: Uint32Array): Float32Array {
  const { source } = legacyOf(gl);
  const { device } = gl;
  const size = 4 * effect.captures!.words * vertices.length * draw.instances;
  checkFits(size, 'the transformed vertices');
  useEffect(gl, effect);
  source.use(draw.geometry, source.indexStream.buffer);
  prepareDraw(gl, GL.POINTS);
  source.indexStream.buffer.allocate(vertices.byteLength, STREAMED, vertices);
  const { instances, baseVertex, baseInstance, drawId } = draw;
  const call = newCall(gl, GL.POINTS, 4);
  Object.assign(call, { restartIndex: -1, count: vertices.length, instances, baseVertex, baseInstance, drawId });

  const { state } = gl.draws;
  const [buffer, feedback] = [device.createBuffer(), device.createFeedback()];
  try {
    buffer.allocate(size, { hint: GL.STREAM_READ }, null);
    feedback.begin(state.program, GL.POINTS, [{ buffer, offset: 0, size }]);
    try {
      device.draw({ ...state, feedback, raster: { ...state.raster, discard: true } }, call);
    } finally {
      feedback.end();
    }
    const results = new Float32Array(size / 4);
    buffer.read(0, results);
    return results;
  } finally {
    feedback.destroy();
    buffer.destroy();
  }
}
