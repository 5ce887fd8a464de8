/** Stipple is a test that is compiled into the fragment stage. */
import * as GL from '../../../constants.generated';
import type { Builder } from '../../../glsl/ir/builder';
import type { Value } from '../../../glsl/ir/ir';
import { checkInt } from '../../arguments';
import type { Context } from '../../context';
import { Dirty } from '../../dirty';
import type { Pixels } from '../../pixels/transfer';
import { clamp } from '../../state/values';
import type { Draw } from '../geometry';
import type { LegacyEffect } from '../source';
import { legacyOf, STIPPLE_SIZE } from '../state';
import { Bits } from './bits';
import { placeAt, ViewVolume } from './clipping';
import { drawPart } from './topology';

/** Sets the 16 bits that LINE_STIPPLE draws lines with, from the lowest on, each `factor` pixels long. */
export function lineStipple(gl: Context, factor: number, pattern: number): void {
  checkInt(factor, 'the factor');
  checkInt(pattern, 'the pattern');
  legacyOf(gl).lineStipple = { factor: clamp(factor, 1, 256), pattern: pattern & 0xffff };
}

/** Sets the 32×32 bits that POLYGON_STIPPLE fills polygons with, bottom row first. */
export function polygonStipple(gl: Context, mask: Pixels): void {
  const bits = new Bits(gl, 'unpack', STIPPLE_SIZE, STIPPLE_SIZE, mask);
  const rows = new Int32Array(STIPPLE_SIZE);
  for (let y = 0; y < STIPPLE_SIZE; y++) for (let x = 0; x < STIPPLE_SIZE; x++) rows[y] |= bits.get(x, y) << x;
  legacyOf(gl).polygonStipple = rows;
  gl.dirty |= Dirty.BUILT_INS;
}

/** Writes the polygon stipple's 32×32 bits. */
export function getPolygonStipple(gl: Context, mask: Pixels): void {
  const bits = new Bits(gl, 'pack', STIPPLE_SIZE, STIPPLE_SIZE, mask);
  for (const [y, row] of legacyOf(gl).polygonStipple.entries())
    for (let x = 0; x < STIPPLE_SIZE; x++) bits.set(x, y, (row >> x) & 1);
  bits.flush();
}

function discardUnlessSet(b: Builder, word: Value, bit: Value): void {
  b.if(b.op('ieq', b.op('iand', b.op('ushr', word, bit), b.int(1)), b.int(0)), () => b.mark('discard'));
}

export const POLYGON_STIPPLE: LegacyEffect = {
  name: 'polygon stipple',
  words: STIPPLE_SIZE,
  write: (legacy, words) => words.set(legacy.polygonStipple),
  finish(b, { load }) {
    const [x, y] = [0, 1].map((axis) =>
      b.op('iand', b.op('floatToSigned', b.system('fragCoord', axis)), b.int(STIPPLE_SIZE - 1)),
    );
    discardUnlessSet(b, load('int', 0, y), x);
    return [];
  },
};

/**
 * A fragment's place in the pattern depends on where its line starts, which no stage knows. So the lines are captured
 * first, and then drawn a few at a time, with three numbers for each that turn a fragment's x and y into that place.
 */
const LINES_AT_ONCE = 128;
const Word = { FACTOR: 0, PATTERN: 1, LINES: 4 } as const;
const lineWords = new Int32Array(3 * LINES_AT_ONCE);
const lineFloats = new Float32Array(lineWords.buffer);

export const LINE_STIPPLE: LegacyEffect = {
  name: 'line stipple',
  words: Word.LINES + lineWords.length,
  write({ lineStipple: { factor, pattern } }, words) {
    words.set([factor, pattern], Word.FACTOR);
    words.set(lineWords, Word.LINES);
  },
  finish(b, { load }) {
    const line = b.op('imul', b.system('primitiveId'), b.int(3));
    const [perX, perY, atOrigin] = [0, 1, 2].map((word) => load('float', Word.LINES + word, line));
    const [across, up] = [perX, perY].map((slope, axis) => b.op('fmul', slope, b.system('fragCoord', axis)));
    const counter = b.op('floatToSigned', b.op('fadd', b.op('fadd', across, up), atOrigin));
    const bit = b.op('iand', b.op('sdiv', counter, load('int', Word.FACTOR)), b.int(15));
    discardUnlessSet(b, load('int', Word.PATTERN), bit);
    return [];
  },
};

/** Keeps rounding from deciding the bit where a line starts at a pixel's centre. */
const SUBPIXEL = 1 / 256;

/** Its ends are places in a draw's list of vertices. */
export interface Line {
  readonly ends: readonly number[];
  readonly restartsPattern: boolean;
}

/** The pattern moves on by one for each pixel along a line's longer side (OpenGL 4.6 compatibility profile, 14.5.2.3). */
export function drawStippled(
  gl: Context,
  draw: Draw,
  vertices: Uint32Array,
  places: Float32Array,
  lines: readonly Line[],
): void {
  const volume = new ViewVolume(gl);
  const period = 16 * legacyOf(gl).lineStipple.factor;
  let counter = 0;
  for (let first = 0; first < lines.length; first += LINES_AT_ONCE) {
    const some = lines.slice(first, first + LINES_AT_ONCE);
    lineFloats.fill(0);
    for (const [at, { ends, restartsPattern }] of some.entries()) {
      if (restartsPattern) counter = 0;
      const [from, to] = volume.visiblePart(ends.map((end) => placeAt(places, end)));
      if (to === undefined) continue;
      const axis = Number(Math.abs(to[1] - from[1]) > Math.abs(to[0] - from[0]));
      const direction = Math.sign(to[axis] - from[axis]);
      lineFloats[3 * at + axis] = direction;
      lineFloats[3 * at + 2] = counter - direction * from[axis] + SUBPIXEL;
      counter = (counter + Math.abs(to[axis] - from[axis])) % period;
    }
    gl.dirty |= Dirty.BUILT_INS;
    drawPart(
      gl,
      draw,
      GL.LINES,
      some.flatMap(({ ends }) => ends.map((end) => vertices[end])),
      LINE_STIPPLE,
    );
  }
}
