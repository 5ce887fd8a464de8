import * as GL from '../../constants.generated';
import { checkNumber } from '../arguments';
import type { Context } from '../context';
import { invalidValue, Rejection } from '../errors';
import { mat4, type Matrix } from './algebra';
import { checkOneOf, floatsFrom } from './settings';
import { legacyOf, MATRIX_STACK_DEPTH, type MatrixStack } from './state';
import { activeUnit } from './texturing';

const scratch = new Float32Array(16);

function currentStack(gl: Context): MatrixStack {
  const legacy = legacyOf(gl);
  if (legacy.matrixMode === GL.MODELVIEW) return legacy.modelView;
  return legacy.matrixMode === GL.PROJECTION ? legacy.projection : legacy.textureMatrices[activeUnit(gl)];
}

/** The current matrix, for the caller to change. */
function edit(gl: Context): Matrix {
  const stack = currentStack(gl);
  legacyOf(gl).touch(stack.part);
  return stack.top;
}

function multiply(gl: Context, factor: Matrix): void {
  const matrix = edit(gl);
  mat4.multiply(matrix, matrix, factor);
}

function checkVector(x: number, y: number, z: number): void {
  checkNumber(x, 'x');
  checkNumber(y, 'y');
  checkNumber(z, 'z');
}

function checkVolume(...sides: number[]): void {
  for (const side of sides) checkNumber(side, 'each side');
  const [left, right, bottom, top, near, far] = sides;
  if (left === right || bottom === top || near === far) invalidValue(`the volume (${sides.join(', ')}) is flat`);
}

const matrixFrom = (m: ArrayLike<number>): Matrix => floatsFrom(m, 16) as Matrix;

/** Chooses the stack that matrix calls act on: MODELVIEW, PROJECTION or TEXTURE. */
export function matrixMode(gl: Context, mode: number): void {
  checkOneOf(mode, [GL.MODELVIEW, GL.PROJECTION, GL.TEXTURE], 'the mode');
  legacyOf(gl).matrixMode = mode;
}

/** Saves a copy of the current matrix. */
export function pushMatrix(gl: Context): void {
  const stack = currentStack(gl);
  if (stack.depth === MATRIX_STACK_DEPTH) {
    throw new Rejection(GL.STACK_OVERFLOW, `the stack already holds ${MATRIX_STACK_DEPTH} matrices`);
  }
  mat4.copy((stack.matrices[stack.depth] ??= mat4.create()), stack.top);
  stack.depth++;
}

/** Brings back the matrix that `pushMatrix` saved. */
export function popMatrix(gl: Context): void {
  const stack = currentStack(gl);
  if (stack.depth === 1) throw new Rejection(GL.STACK_UNDERFLOW, 'no matrix has been pushed');
  stack.depth--;
  legacyOf(gl).touch(stack.part);
}

/** Makes the current matrix the identity. */
export function loadIdentity(gl: Context): void {
  mat4.identity(edit(gl));
}

/** Replaces the current matrix with 16 numbers, column by column. */
export function loadMatrixf(gl: Context, m: ArrayLike<number>): void {
  const matrix = matrixFrom(m);
  mat4.copy(edit(gl), matrix);
}

/** Replaces the current matrix with 16 numbers, row by row. */
export function loadTransposeMatrixf(gl: Context, m: ArrayLike<number>): void {
  const matrix = matrixFrom(m);
  mat4.transpose(edit(gl), matrix);
}

/** Multiplies the current matrix by 16 numbers, column by column. */
export function multMatrixf(gl: Context, m: ArrayLike<number>): void {
  multiply(gl, matrixFrom(m));
}

/** Multiplies the current matrix by 16 numbers, row by row. */
export function multTransposeMatrixf(gl: Context, m: ArrayLike<number>): void {
  multiply(gl, mat4.transpose(scratch, matrixFrom(m)));
}

/** Multiplies the current matrix by a translation. */
export function translatef(gl: Context, x: number, y: number, z: number): void {
  checkVector(x, y, z);
  const matrix = edit(gl);
  mat4.translate(matrix, matrix, [x, y, z]);
}

/** Multiplies the current matrix by a scaling. */
export function scalef(gl: Context, x: number, y: number, z: number): void {
  checkVector(x, y, z);
  const matrix = edit(gl);
  mat4.scale(matrix, matrix, [x, y, z]);
}

/** Multiplies the current matrix by a rotation of `angle` degrees about an axis. */
export function rotatef(gl: Context, angle: number, x: number, y: number, z: number): void {
  checkNumber(angle, 'the angle');
  checkVector(x, y, z);
  const matrix = edit(gl);
  mat4.rotate(matrix, matrix, (angle * Math.PI) / 180, [x, y, z]);
}

/** Multiplies the current matrix by a parallel projection. */
export function ortho(
  gl: Context,
  left: number,
  right: number,
  bottom: number,
  top: number,
  near: number,
  far: number,
): void {
  checkVolume(left, right, bottom, top, near, far);
  multiply(gl, mat4.ortho(scratch, left, right, bottom, top, near, far));
}

/** Multiplies the current matrix by a perspective projection. */
export function frustum(
  gl: Context,
  left: number,
  right: number,
  bottom: number,
  top: number,
  near: number,
  far: number,
): void {
  checkVolume(left, right, bottom, top, near, far);
  if (!(near > 0 && far > 0)) invalidValue(`near and far must be more than 0, and are ${near} and ${far}`);
  multiply(gl, mat4.frustum(scratch, left, right, bottom, top, near, far));
}
