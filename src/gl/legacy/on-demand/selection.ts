/** In selection mode nothing is drawn, and the names of what would be are listed. */
import * as GL from '../../../constants.generated';
import { checkCount, checkUint } from '../../arguments';
import { checkOutput, type Output, store } from '../../c-forms/outputs';
import type { Context } from '../../context';
import { invalidOperation, Rejection } from '../../errors';
import type { Draw } from '../geometry';
import { checkOneOf } from '../settings';
import { legacyOf, NAME_STACK_DEPTH } from '../state';
import { capture, CAPTURE_PLACES } from './capture';
import { placeAt, ViewVolume } from './clipping';
import { verticesOf, visitPrimitives } from './topology';

const FARTHEST = 2 ** 32 - 1;

/** One stay in selection mode. */
export class Selection {
  readonly names: number[] = [];
  readonly records: number[] = [];
  /** -1 once a record has not fitted. */
  hits = 0;
  private nearest = Infinity;
  private farthest = -Infinity;

  constructor(private readonly room: number) {}

  hit(depth: number): void {
    this.nearest = Math.min(this.nearest, depth);
    this.farthest = Math.max(this.farthest, depth);
  }

  /** Comes before each change to the names. */
  closeRecord(): void {
    if (this.nearest > this.farthest) return;
    const depths = [this.nearest, this.farthest].map((depth) => Math.round(depth * FARTHEST));
    const record = [this.names.length, ...depths, ...this.names];
    const left = this.room - this.records.length;
    this.records.push(...record.slice(0, left));
    this.hits = record.length > left ? -1 : this.hits + 1;
    [this.nearest, this.farthest] = [Infinity, -Infinity];
  }
}

/** Sets where the hit records go when selection mode ends: at most `size` numbers. */
export function selectBuffer(gl: Context, size: number, buffer: Output): void {
  const legacy = legacyOf(gl);
  checkCount(size, 'the size');
  checkOutput(buffer, 'uint', size);
  if (legacy.selection !== null) invalidOperation('the buffer cannot change in selection mode');
  legacy.selectBuffer = { size, buffer };
}

/** Chooses RENDER or SELECT. On leaving SELECT it gives the number of hit records, or -1 if they did not fit. */
export function renderMode(gl: Context, mode: number): number {
  const legacy = legacyOf(gl);
  if (mode === GL.FEEDBACK) invalidOperation('anygl leaves out feedback mode: use transform feedback');
  checkOneOf(mode, [GL.RENDER, GL.SELECT], 'the mode');
  const { selection: ended, selectBuffer: chosen } = legacy;
  if (mode === GL.SELECT && chosen === null) invalidOperation('call selectBuffer first');
  legacy.selection = mode === GL.SELECT ? new Selection(chosen!.size) : null;
  if (ended === null) return 0;
  ended.closeRecord();
  store(chosen!.buffer, 'uint', ended.records);
  return ended.hits;
}

/** Outside selection mode, the commands for names do nothing. */
function changeNames(gl: Context, check: (depth: number) => void, change: (names: number[]) => void): void {
  const { selection } = legacyOf(gl);
  if (selection === null) return;
  check(selection.names.length);
  selection.closeRecord();
  change(selection.names);
}

/** Empties the stack of names. */
export function initNames(gl: Context): void {
  changeNames(
    gl,
    () => {},
    (names) => names.splice(0),
  );
}

/** Puts a name on the stack that hit records list. */
export function pushName(gl: Context, name: number): void {
  checkUint(name, 'the name');
  const check = (depth: number): void => {
    if (depth === NAME_STACK_DEPTH) throw new Rejection(GL.STACK_OVERFLOW, `the stack already holds ${depth} names`);
  };
  changeNames(gl, check, (names) => names.push(name));
}

/** Takes the top name off the stack. */
export function popName(gl: Context): void {
  const check = (depth: number): void => {
    if (depth === 0) throw new Rejection(GL.STACK_UNDERFLOW, 'no name has been pushed');
  };
  changeNames(gl, check, (names) => names.pop());
}

/** Replaces the top name of the stack. */
export function loadName(gl: Context, name: number): void {
  checkUint(name, 'the name');
  const check = (depth: number): void => {
    if (depth === 0) invalidOperation('there is no name to replace: call pushName first');
  };
  changeNames(gl, check, (names) => names.splice(-1, 1, name));
}

/** A primitive hits if any of it is left after clipping and culling, whatever the polygon mode. */
export function select(gl: Context, selection: Selection, draw: Draw): void {
  const vertices = verticesOf(gl, draw);
  const places = capture(gl, CAPTURE_PLACES, draw, vertices);
  const volume = new ViewVolume(gl);
  for (let instance = 0; instance < draw.instances; instance++) {
    visitPrimitives(draw.mode, vertices, (corners) => {
      const visible = volume.visiblePart(corners.map((at) => placeAt(places, instance * vertices.length + at)));
      if (corners.length > 2 && volume.faceOf(visible) === null) return;
      for (const [, , depth] of visible) selection.hit(depth);
    });
  }
}
