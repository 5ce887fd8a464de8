/** The values that attributes take while their arrays are disabled. Missing components are 0, 0 and 1. */
import type { NumberClass } from '../../glsl/program-code';
import { checkNumber, checkUint, checkValues, type GLboolean } from '../arguments';
import type { Context } from '../context';
import { checkAttributeIndex } from './formats';
import { normalise, unpack } from './packed';

type Values = ArrayLike<number>;

function set(gl: Context, index: number, numberClass: NumberClass, x: number, y: number, z: number, w: number): void {
  checkAttributeIndex(index);
  checkNumber(x, 'x');
  checkNumber(y, 'y');
  checkNumber(z, 'z');
  checkNumber(w, 'w');
  gl.vertexArrays.setConstant(index, numberClass, x, y, z, w);
}

function setList(gl: Context, index: number, numberClass: NumberClass, v: Values, count: number): void {
  checkValues(v, count);
  set(gl, index, numberClass, v[0], count > 1 ? v[1] : 0, count > 2 ? v[2] : 0, count > 3 ? v[3] : 1);
}

function setNormalised(gl: Context, index: number, v: Values, largest: number): void {
  checkValues(v, 4);
  const values = [v[0], v[1], v[2], v[3]];
  for (const value of values) checkNumber(value, 'each value');
  setList(
    gl,
    index,
    'float',
    values.map((value) => normalise(value, largest)),
    4,
  );
}

function setPacked(
  gl: Context,
  index: number,
  type: number,
  normalized: GLboolean,
  value: number,
  count: number,
): void {
  checkUint(value, 'the packed value');
  setList(gl, index, 'float', unpack(type, normalized, value, count), count);
}

function firstOf(v: Values): number {
  checkValues(v, 1);
  return v[0];
}

/** Sets an attribute's constant value from one float. */
export function vertexAttrib1f(gl: Context, index: number, x: number): void {
  set(gl, index, 'float', x, 0, 0, 1);
}

/** Sets an attribute's constant value from an array of one float. */
export function vertexAttrib1fv(gl: Context, index: number, v: Values): void {
  setList(gl, index, 'float', v, 1);
}

/** Sets an attribute's constant value from two floats. */
export function vertexAttrib2f(gl: Context, index: number, x: number, y: number): void {
  set(gl, index, 'float', x, y, 0, 1);
}

/** Sets an attribute's constant value from an array of two floats. */
export function vertexAttrib2fv(gl: Context, index: number, v: Values): void {
  setList(gl, index, 'float', v, 2);
}

/** Sets an attribute's constant value from three floats. */
export function vertexAttrib3f(gl: Context, index: number, x: number, y: number, z: number): void {
  set(gl, index, 'float', x, y, z, 1);
}

/** Sets an attribute's constant value from an array of three floats. */
export function vertexAttrib3fv(gl: Context, index: number, v: Values): void {
  setList(gl, index, 'float', v, 3);
}

/** Sets an attribute's constant value from four floats. */
export function vertexAttrib4f(gl: Context, index: number, x: number, y: number, z: number, w: number): void {
  set(gl, index, 'float', x, y, z, w);
}

/** Sets an attribute's constant value from an array of four floats. */
export function vertexAttrib4fv(gl: Context, index: number, v: Values): void {
  setList(gl, index, 'float', v, 4);
}

/** Sets an attribute's constant value from one integer. */
export function vertexAttribI1i(gl: Context, index: number, x: number): void {
  set(gl, index, 'int', x, 0, 0, 1);
}

/** Sets an attribute's constant value from an array of one integer. */
export function vertexAttribI1iv(gl: Context, index: number, v: Values): void {
  setList(gl, index, 'int', v, 1);
}

/** Sets an attribute's constant value from two integers. */
export function vertexAttribI2i(gl: Context, index: number, x: number, y: number): void {
  set(gl, index, 'int', x, y, 0, 1);
}

/** Sets an attribute's constant value from an array of two integers. */
export function vertexAttribI2iv(gl: Context, index: number, v: Values): void {
  setList(gl, index, 'int', v, 2);
}

/** Sets an attribute's constant value from three integers. */
export function vertexAttribI3i(gl: Context, index: number, x: number, y: number, z: number): void {
  set(gl, index, 'int', x, y, z, 1);
}

/** Sets an attribute's constant value from an array of three integers. */
export function vertexAttribI3iv(gl: Context, index: number, v: Values): void {
  setList(gl, index, 'int', v, 3);
}

/** Sets an attribute's constant value from four integers. */
export function vertexAttribI4i(gl: Context, index: number, x: number, y: number, z: number, w: number): void {
  set(gl, index, 'int', x, y, z, w);
}

/** Sets an attribute's constant value from an array of four integers. */
export function vertexAttribI4iv(gl: Context, index: number, v: Values): void {
  setList(gl, index, 'int', v, 4);
}

/** Sets an attribute's constant value from one unsigned integer. */
export function vertexAttribI1ui(gl: Context, index: number, x: number): void {
  set(gl, index, 'uint', x, 0, 0, 1);
}

/** Sets an attribute's constant value from an array of one unsigned integer. */
export function vertexAttribI1uiv(gl: Context, index: number, v: Values): void {
  setList(gl, index, 'uint', v, 1);
}

/** Sets an attribute's constant value from two unsigned integers. */
export function vertexAttribI2ui(gl: Context, index: number, x: number, y: number): void {
  set(gl, index, 'uint', x, y, 0, 1);
}

/** Sets an attribute's constant value from an array of two unsigned integers. */
export function vertexAttribI2uiv(gl: Context, index: number, v: Values): void {
  setList(gl, index, 'uint', v, 2);
}

/** Sets an attribute's constant value from three unsigned integers. */
export function vertexAttribI3ui(gl: Context, index: number, x: number, y: number, z: number): void {
  set(gl, index, 'uint', x, y, z, 1);
}

/** Sets an attribute's constant value from an array of three unsigned integers. */
export function vertexAttribI3uiv(gl: Context, index: number, v: Values): void {
  setList(gl, index, 'uint', v, 3);
}

/** Sets an attribute's constant value from four unsigned integers. */
export function vertexAttribI4ui(gl: Context, index: number, x: number, y: number, z: number, w: number): void {
  set(gl, index, 'uint', x, y, z, w);
}

/** Sets an attribute's constant value from an array of four unsigned integers. */
export function vertexAttribI4uiv(gl: Context, index: number, v: Values): void {
  setList(gl, index, 'uint', v, 4);
}

/** Sets an attribute's constant value from an array of four bytes, normalised. */
export function vertexAttrib4Nbv(gl: Context, index: number, v: Values): void {
  setNormalised(gl, index, v, 0x7f);
}

/** Sets an attribute's constant value from an array of four shorts, normalised. */
export function vertexAttrib4Nsv(gl: Context, index: number, v: Values): void {
  setNormalised(gl, index, v, 0x7fff);
}

/** Sets an attribute's constant value from an array of four integers, normalised. */
export function vertexAttrib4Niv(gl: Context, index: number, v: Values): void {
  setNormalised(gl, index, v, 0x7fffffff);
}

/** Sets an attribute's constant value from an array of four unsigned bytes, normalised. */
export function vertexAttrib4Nubv(gl: Context, index: number, v: Values): void {
  setNormalised(gl, index, v, 0xff);
}

/** Sets an attribute's constant value from an array of four unsigned shorts, normalised. */
export function vertexAttrib4Nusv(gl: Context, index: number, v: Values): void {
  setNormalised(gl, index, v, 0xffff);
}

/** Sets an attribute's constant value from an array of four unsigned integers, normalised. */
export function vertexAttrib4Nuiv(gl: Context, index: number, v: Values): void {
  setNormalised(gl, index, v, 0xffffffff);
}

/** Sets an attribute's constant value from four unsigned bytes, normalised. */
export function vertexAttrib4Nub(gl: Context, index: number, x: number, y: number, z: number, w: number): void {
  setNormalised(gl, index, [x, y, z, w], 0xff);
}

/** Sets an attribute's constant value from one component of a packed word. */
export function vertexAttribP1ui(gl: Context, index: number, type: number, normalized: GLboolean, value: number): void {
  setPacked(gl, index, type, normalized, value, 1);
}

/** Sets an attribute's constant value from one component of an array's first packed word. */
export function vertexAttribP1uiv(
  gl: Context,
  index: number,
  type: number,
  normalized: GLboolean,
  value: Values,
): void {
  setPacked(gl, index, type, normalized, firstOf(value), 1);
}

/** Sets an attribute's constant value from two components of a packed word. */
export function vertexAttribP2ui(gl: Context, index: number, type: number, normalized: GLboolean, value: number): void {
  setPacked(gl, index, type, normalized, value, 2);
}

/** Sets an attribute's constant value from two components of an array's first packed word. */
export function vertexAttribP2uiv(
  gl: Context,
  index: number,
  type: number,
  normalized: GLboolean,
  value: Values,
): void {
  setPacked(gl, index, type, normalized, firstOf(value), 2);
}

/** Sets an attribute's constant value from three components of a packed word. */
export function vertexAttribP3ui(gl: Context, index: number, type: number, normalized: GLboolean, value: number): void {
  setPacked(gl, index, type, normalized, value, 3);
}

/** Sets an attribute's constant value from three components of an array's first packed word. */
export function vertexAttribP3uiv(
  gl: Context,
  index: number,
  type: number,
  normalized: GLboolean,
  value: Values,
): void {
  setPacked(gl, index, type, normalized, firstOf(value), 3);
}

/** Sets an attribute's constant value from four components of a packed word. */
export function vertexAttribP4ui(gl: Context, index: number, type: number, normalized: GLboolean, value: number): void {
  setPacked(gl, index, type, normalized, value, 4);
}

/** Sets an attribute's constant value from four components of an array's first packed word. */
export function vertexAttribP4uiv(
  gl: Context,
  index: number,
  type: number,
  normalized: GLboolean,
  value: Values,
): void {
  setPacked(gl, index, type, normalized, firstOf(value), 4);
}

// These differ in C only by the type of their numbers.
export {
  vertexAttrib1f as vertexAttrib1s,
  vertexAttrib1fv as vertexAttrib1sv,
  vertexAttrib1f as vertexAttrib1d,
  vertexAttrib1fv as vertexAttrib1dv,
  vertexAttrib2f as vertexAttrib2s,
  vertexAttrib2fv as vertexAttrib2sv,
  vertexAttrib2f as vertexAttrib2d,
  vertexAttrib2fv as vertexAttrib2dv,
  vertexAttrib3f as vertexAttrib3s,
  vertexAttrib3fv as vertexAttrib3sv,
  vertexAttrib3f as vertexAttrib3d,
  vertexAttrib3fv as vertexAttrib3dv,
  vertexAttrib4f as vertexAttrib4s,
  vertexAttrib4fv as vertexAttrib4sv,
  vertexAttrib4f as vertexAttrib4d,
  vertexAttrib4fv as vertexAttrib4dv,
  vertexAttrib4fv as vertexAttrib4bv,
  vertexAttrib4fv as vertexAttrib4iv,
  vertexAttrib4fv as vertexAttrib4ubv,
  vertexAttrib4fv as vertexAttrib4usv,
  vertexAttrib4fv as vertexAttrib4uiv,
  vertexAttribI4iv as vertexAttribI4bv,
  vertexAttribI4iv as vertexAttribI4sv,
  vertexAttribI4uiv as vertexAttribI4ubv,
  vertexAttribI4uiv as vertexAttribI4usv,
};
