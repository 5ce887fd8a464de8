/** `begin`, `end`, and the calls that set the current attribute values. They all record themselves in display lists. */
import * as GL from '../../constants.generated';
import { checkNumber, checkValues } from '../arguments';
import type { Context } from '../context';
import { checkDirectMode } from '../draw/prepare';
import { reportWarnings } from '../draw/warnings';
import { COLOUR, FOG_COORD, NORMAL, POSITION, SECONDARY_COLOUR, TEXTURE_COORD } from './slots';
import { legacyOf } from './state';
import { BEGIN, END } from './tape';
import { coordinateUnit } from './texturing';

type Values = ArrayLike<number>;

function checkNumbers(...values: number[]): void {
  for (const value of values) checkNumber(value, 'each value');
}

/** Kept short, so that V8 inlines it into a program's loop along with all that it calls. */
function set(gl: Context, slot: number, x: number, y: number, z: number, w: number): void {
  const { compiler, immediate } = gl.legacy!;
  if (
    compiler === null &&
    typeof x === 'number' &&
    typeof y === 'number' &&
    typeof z === 'number' &&
    typeof w === 'number'
  )
    immediate.attribute(slot, x, y, z, w);
  else checkAndSet(gl, slot, x, y, z, w);
}

function checkAndSet(gl: Context, slot: number, x: number, y: number, z: number, w: number): void {
  checkNumbers(x, y, z, w);
  const { compiler, immediate } = legacyOf(gl);
  if (compiler !== null) compiler.tape.attribute(slot, x, y, z, w);
  if (compiler === null || compiler.executes) immediate.attribute(slot, x, y, z, w);
}

export { set as setAttribute };

export function setAttributeWords(gl: Context, slot: number, from: Int32Array, at: number): void {
  const { compiler, immediate } = legacyOf(gl);
  if (compiler !== null) compiler.tape.attributeWords(slot, from, at);
  if (compiler === null || compiler.executes) immediate.attributeWords(slot, from, at);
}

/** For integers, of which `one` stands for 1. */
function setScaled(gl: Context, slot: number, one: number, x: number, y: number, z: number, w: number): void {
  checkNumbers(x, y, z, w);
  set(gl, slot, Math.max(x / one, -1), Math.max(y / one, -1), Math.max(z / one, -1), Math.max(w / one, -1));
}

function setList(gl: Context, slot: number, count: number, v: Values, one = 1): void {
  checkValues(v, count);
  if (one === 1) set(gl, slot, v[0], count > 1 ? v[1] : 0, count > 2 ? v[2] : 0, count > 3 ? v[3] : 1);
  else setScaled(gl, slot, one, v[0], v[1], v[2], count > 3 ? v[3] : one);
}

/** Starts a primitive, whose vertices the `vertex…` calls give. */
export function begin(gl: Context, mode: number): void {
  checkDirectMode(gl, mode);
  const { compiler, immediate } = legacyOf(gl);
  if (compiler === null || compiler.executes) immediate.begin(mode);
  if (compiler !== null) compiler.tape.mark(BEGIN, mode);
}

/** Ends the primitive that `begin` started. */
export function end(gl: Context): void {
  const { compiler, immediate } = legacyOf(gl);
  if (compiler === null || compiler.executes) immediate.end();
  if (compiler !== null) compiler.tape.mark(END);
  reportWarnings(gl);
}

/** Draws a rectangle with two opposite corners, at z = 0. */
export function rectf(gl: Context, x1: number, y1: number, x2: number, y2: number): void {
  checkNumbers(x1, y1, x2, y2);
  begin(gl, GL.QUADS);
  set(gl, POSITION, x1, y1, 0, 1);
  set(gl, POSITION, x2, y1, 0, 1);
  set(gl, POSITION, x2, y2, 0, 1);
  set(gl, POSITION, x1, y2, 0, 1);
  end(gl);
}

/** Draws a rectangle with two opposite corners from arrays, at z = 0. */
export function rectfv(gl: Context, v1: ArrayLike<number>, v2: ArrayLike<number>): void {
  checkValues(v1, 2);
  checkValues(v2, 2);
  rectf(gl, v1[0], v1[1], v2[0], v2[1]);
}

/** Adds a vertex with the current attributes. */
export function vertex2f(gl: Context, x: number, y: number): void {
  set(gl, POSITION, x, y, 0, 1);
}

/** Adds a vertex with the current attributes from an array. */
export function vertex2fv(gl: Context, v: ArrayLike<number>): void {
  setList(gl, POSITION, 2, v);
}

/** Adds a vertex with the current attributes. */
export function vertex3f(gl: Context, x: number, y: number, z: number): void {
  set(gl, POSITION, x, y, z, 1);
}

/** Adds a vertex with the current attributes from an array. */
export function vertex3fv(gl: Context, v: ArrayLike<number>): void {
  setList(gl, POSITION, 3, v);
}

/** Adds a vertex with the current attributes. */
export function vertex4f(gl: Context, x: number, y: number, z: number, w: number): void {
  set(gl, POSITION, x, y, z, w);
}

/** Adds a vertex with the current attributes from an array. */
export function vertex4fv(gl: Context, v: ArrayLike<number>): void {
  setList(gl, POSITION, 4, v);
}

/** Sets the current normal. */
export function normal3f(gl: Context, nx: number, ny: number, nz: number): void {
  set(gl, NORMAL, nx, ny, nz, 1);
}

/** Sets the current normal from an array. */
export function normal3fv(gl: Context, v: ArrayLike<number>): void {
  setList(gl, NORMAL, 3, v);
}

/** Sets the current normal from signed bytes. */
export function normal3b(gl: Context, nx: number, ny: number, nz: number): void {
  setScaled(gl, NORMAL, 0x7f, nx, ny, nz, 0x7f);
}

/** Sets the current normal from an array of signed bytes. */
export function normal3bv(gl: Context, v: ArrayLike<number>): void {
  setList(gl, NORMAL, 3, v, 0x7f);
}

/** Sets the current normal from shorts. */
export function normal3s(gl: Context, nx: number, ny: number, nz: number): void {
  setScaled(gl, NORMAL, 0x7fff, nx, ny, nz, 0x7fff);
}

/** Sets the current normal from an array of shorts. */
export function normal3sv(gl: Context, v: ArrayLike<number>): void {
  setList(gl, NORMAL, 3, v, 0x7fff);
}

/** Sets the current normal from integers. */
export function normal3i(gl: Context, nx: number, ny: number, nz: number): void {
  setScaled(gl, NORMAL, 0x7fffffff, nx, ny, nz, 0x7fffffff);
}

/** Sets the current normal from an array of integers. */
export function normal3iv(gl: Context, v: ArrayLike<number>): void {
  setList(gl, NORMAL, 3, v, 0x7fffffff);
}

/** Sets the current colour. */
export function color3f(gl: Context, red: number, green: number, blue: number): void {
  set(gl, COLOUR, red, green, blue, 1);
}

/** Sets the current colour from an array. */
export function color3fv(gl: Context, v: ArrayLike<number>): void {
  setList(gl, COLOUR, 3, v);
}

/** Sets the current colour from unsigned bytes. */
export function color3ub(gl: Context, red: number, green: number, blue: number): void {
  setScaled(gl, COLOUR, 0xff, red, green, blue, 0xff);
}

/** Sets the current colour from an array of unsigned bytes. */
export function color3ubv(gl: Context, v: ArrayLike<number>): void {
  setList(gl, COLOUR, 3, v, 0xff);
}

/** Sets the current colour from unsigned shorts. */
export function color3us(gl: Context, red: number, green: number, blue: number): void {
  setScaled(gl, COLOUR, 0xffff, red, green, blue, 0xffff);
}

/** Sets the current colour from an array of unsigned shorts. */
export function color3usv(gl: Context, v: ArrayLike<number>): void {
  setList(gl, COLOUR, 3, v, 0xffff);
}

/** Sets the current colour from unsigned integers. */
export function color3ui(gl: Context, red: number, green: number, blue: number): void {
  setScaled(gl, COLOUR, 0xffffffff, red, green, blue, 0xffffffff);
}

/** Sets the current colour from an array of unsigned integers. */
export function color3uiv(gl: Context, v: ArrayLike<number>): void {
  setList(gl, COLOUR, 3, v, 0xffffffff);
}

/** Sets the current colour from signed bytes. */
export function color3b(gl: Context, red: number, green: number, blue: number): void {
  setScaled(gl, COLOUR, 0x7f, red, green, blue, 0x7f);
}

/** Sets the current colour from an array of signed bytes. */
export function color3bv(gl: Context, v: ArrayLike<number>): void {
  setList(gl, COLOUR, 3, v, 0x7f);
}

/** Sets the current colour from shorts. */
export function color3s(gl: Context, red: number, green: number, blue: number): void {
  setScaled(gl, COLOUR, 0x7fff, red, green, blue, 0x7fff);
}

/** Sets the current colour from an array of shorts. */
export function color3sv(gl: Context, v: ArrayLike<number>): void {
  setList(gl, COLOUR, 3, v, 0x7fff);
}

/** Sets the current colour from integers. */
export function color3i(gl: Context, red: number, green: number, blue: number): void {
  setScaled(gl, COLOUR, 0x7fffffff, red, green, blue, 0x7fffffff);
}

/** Sets the current colour from an array of integers. */
export function color3iv(gl: Context, v: ArrayLike<number>): void {
  setList(gl, COLOUR, 3, v, 0x7fffffff);
}

/** Sets the current colour. */
export function color4f(gl: Context, red: number, green: number, blue: number, alpha: number): void {
  set(gl, COLOUR, red, green, blue, alpha);
}

/** Sets the current colour from an array. */
export function color4fv(gl: Context, v: ArrayLike<number>): void {
  setList(gl, COLOUR, 4, v);
}

/** Sets the current colour from unsigned bytes. */
export function color4ub(gl: Context, red: number, green: number, blue: number, alpha: number): void {
  setScaled(gl, COLOUR, 0xff, red, green, blue, alpha);
}

/** Sets the current colour from an array of unsigned bytes. */
export function color4ubv(gl: Context, v: ArrayLike<number>): void {
  setList(gl, COLOUR, 4, v, 0xff);
}

/** Sets the current colour from unsigned shorts. */
export function color4us(gl: Context, red: number, green: number, blue: number, alpha: number): void {
  setScaled(gl, COLOUR, 0xffff, red, green, blue, alpha);
}

/** Sets the current colour from an array of unsigned shorts. */
export function color4usv(gl: Context, v: ArrayLike<number>): void {
  setList(gl, COLOUR, 4, v, 0xffff);
}

/** Sets the current colour from unsigned integers. */
export function color4ui(gl: Context, red: number, green: number, blue: number, alpha: number): void {
  setScaled(gl, COLOUR, 0xffffffff, red, green, blue, alpha);
}

/** Sets the current colour from an array of unsigned integers. */
export function color4uiv(gl: Context, v: ArrayLike<number>): void {
  setList(gl, COLOUR, 4, v, 0xffffffff);
}

/** Sets the current colour from signed bytes. */
export function color4b(gl: Context, red: number, green: number, blue: number, alpha: number): void {
  setScaled(gl, COLOUR, 0x7f, red, green, blue, alpha);
}

/** Sets the current colour from an array of signed bytes. */
export function color4bv(gl: Context, v: ArrayLike<number>): void {
  setList(gl, COLOUR, 4, v, 0x7f);
}

/** Sets the current colour from shorts. */
export function color4s(gl: Context, red: number, green: number, blue: number, alpha: number): void {
  setScaled(gl, COLOUR, 0x7fff, red, green, blue, alpha);
}

/** Sets the current colour from an array of shorts. */
export function color4sv(gl: Context, v: ArrayLike<number>): void {
  setList(gl, COLOUR, 4, v, 0x7fff);
}

/** Sets the current colour from integers. */
export function color4i(gl: Context, red: number, green: number, blue: number, alpha: number): void {
  setScaled(gl, COLOUR, 0x7fffffff, red, green, blue, alpha);
}

/** Sets the current colour from an array of integers. */
export function color4iv(gl: Context, v: ArrayLike<number>): void {
  setList(gl, COLOUR, 4, v, 0x7fffffff);
}

/** Sets the current secondary colour. */
export function secondaryColor3f(gl: Context, red: number, green: number, blue: number): void {
  set(gl, SECONDARY_COLOUR, red, green, blue, 1);
}

/** Sets the current secondary colour from an array. */
export function secondaryColor3fv(gl: Context, v: ArrayLike<number>): void {
  setList(gl, SECONDARY_COLOUR, 3, v);
}

/** Sets the current secondary colour from unsigned bytes. */
export function secondaryColor3ub(gl: Context, red: number, green: number, blue: number): void {
  setScaled(gl, SECONDARY_COLOUR, 0xff, red, green, blue, 0xff);
}

/** Sets the current secondary colour from an array of unsigned bytes. */
export function secondaryColor3ubv(gl: Context, v: ArrayLike<number>): void {
  setList(gl, SECONDARY_COLOUR, 3, v, 0xff);
}

/** Sets the current fog coordinate. */
export function fogCoordf(gl: Context, coord: number): void {
  set(gl, FOG_COORD, coord, 0, 0, 1);
}

/** Sets the current fog coordinate from an array. */
export function fogCoordfv(gl: Context, v: ArrayLike<number>): void {
  setList(gl, FOG_COORD, 1, v);
}

/** Sets unit 0's current texture coordinates. */
export function texCoord1f(gl: Context, s: number): void {
  set(gl, TEXTURE_COORD, s, 0, 0, 1);
}

/** Sets unit 0's current texture coordinates from an array. */
export function texCoord1fv(gl: Context, v: ArrayLike<number>): void {
  setList(gl, TEXTURE_COORD, 1, v);
}

/** Sets unit 0's current texture coordinates. */
export function texCoord2f(gl: Context, s: number, t: number): void {
  set(gl, TEXTURE_COORD, s, t, 0, 1);
}

/** Sets unit 0's current texture coordinates from an array. */
export function texCoord2fv(gl: Context, v: ArrayLike<number>): void {
  setList(gl, TEXTURE_COORD, 2, v);
}

/** Sets unit 0's current texture coordinates. */
export function texCoord3f(gl: Context, s: number, t: number, r: number): void {
  set(gl, TEXTURE_COORD, s, t, r, 1);
}

/** Sets unit 0's current texture coordinates from an array. */
export function texCoord3fv(gl: Context, v: ArrayLike<number>): void {
  setList(gl, TEXTURE_COORD, 3, v);
}

/** Sets unit 0's current texture coordinates. */
export function texCoord4f(gl: Context, s: number, t: number, r: number, q: number): void {
  set(gl, TEXTURE_COORD, s, t, r, q);
}

/** Sets unit 0's current texture coordinates from an array. */
export function texCoord4fv(gl: Context, v: ArrayLike<number>): void {
  setList(gl, TEXTURE_COORD, 4, v);
}

/** Sets a unit's current texture coordinates. */
export function multiTexCoord1f(gl: Context, target: number, s: number): void {
  set(gl, TEXTURE_COORD + coordinateUnit(target), s, 0, 0, 1);
}

/** Sets a unit's current texture coordinates from an array. */
export function multiTexCoord1fv(gl: Context, target: number, v: ArrayLike<number>): void {
  setList(gl, TEXTURE_COORD + coordinateUnit(target), 1, v);
}

/** Sets a unit's current texture coordinates. */
export function multiTexCoord2f(gl: Context, target: number, s: number, t: number): void {
  set(gl, TEXTURE_COORD + coordinateUnit(target), s, t, 0, 1);
}

/** Sets a unit's current texture coordinates from an array. */
export function multiTexCoord2fv(gl: Context, target: number, v: ArrayLike<number>): void {
  setList(gl, TEXTURE_COORD + coordinateUnit(target), 2, v);
}

/** Sets a unit's current texture coordinates. */
export function multiTexCoord3f(gl: Context, target: number, s: number, t: number, r: number): void {
  set(gl, TEXTURE_COORD + coordinateUnit(target), s, t, r, 1);
}

/** Sets a unit's current texture coordinates from an array. */
export function multiTexCoord3fv(gl: Context, target: number, v: ArrayLike<number>): void {
  setList(gl, TEXTURE_COORD + coordinateUnit(target), 3, v);
}

/** Sets a unit's current texture coordinates. */
export function multiTexCoord4f(gl: Context, target: number, s: number, t: number, r: number, q: number): void {
  set(gl, TEXTURE_COORD + coordinateUnit(target), s, t, r, q);
}

/** Sets a unit's current texture coordinates from an array. */
export function multiTexCoord4fv(gl: Context, target: number, v: ArrayLike<number>): void {
  setList(gl, TEXTURE_COORD + coordinateUnit(target), 4, v);
}
