import * as run from '../../gl/commands';
import type { Context } from '../../gl/context';
import { linkageOf, lookUpProgram } from '../../gl/programs/objects';
import { BOOLS, FLOATS, INTS, kindOf, matrixShape, UINTS } from '../../gl/programs/uniform-shape';
import { placeAt, setMatrices, setValue, setValues } from '../../gl/programs/uniform-values';
import type { Implementations } from '../facade';
import { partOfList } from '../idl';
import { locationIn, PROGRAMS } from '../objects';
import type { Session } from '../session';

type Vectors = (session: Session, location: unknown, data: unknown, offset?: number, length?: number) => void;
type Matrices = (
  session: Session,
  location: unknown,
  transpose: boolean,
  data: unknown,
  offset?: number,
  length?: number,
) => void;

/** A null location is ignored, even with no program in use. */
function set(gl: Context, location: unknown, shape: number, x: number, y: number, z: number, w: number): void {
  if (location == null) return;
  const linkage = gl.programs.current?.linkage;
  setValue(gl, linkage!, locationIn(linkage, location), shape, x, y, z, w);
}

function vectors(shape: number): Vectors {
  return ({ gl }, location, data, offset = 0, length = 0) => {
    if (location == null) return;
    const linkage = gl.programs.current?.linkage;
    setValues(gl, linkage!, locationIn(linkage, location), shape, partOfList(data, offset, length));
  };
}

function matrices(columns: number, rows: number): Matrices {
  const shape = matrixShape(columns, rows);
  return ({ gl }, location, transpose, data, offset = 0, length = 0) => {
    if (location == null) return;
    const linkage = gl.programs.current?.linkage;
    setMatrices(gl, linkage!, locationIn(linkage, location), shape, !!transpose, partOfList(data, offset, length));
  };
}

function getUniform({ gl }: Session, program: unknown, location: unknown): unknown {
  const name = PROGRAMS.nameWhileAlive(gl, program);
  const object = lookUpProgram(gl, name);
  const index = locationIn(object.linkage, location);
  const value = run.getUniform(gl, name, index);
  const kind = kindOf(placeAt(linkageOf(object), index).shape);
  if (!Array.isArray(value) || kind === BOOLS) return value;
  return new (kind === FLOATS ? Float32Array : kind === INTS ? Int32Array : Uint32Array)(value as number[]);
}

export const webgl1 = {
  getUniform,
  uniform1f: ({ gl }, at, x) => set(gl, at, FLOATS + 1, +x, 0, 0, 0),
  uniform2f: ({ gl }, at, x, y) => set(gl, at, FLOATS + 2, +x, +y, 0, 0),
  uniform3f: ({ gl }, at, x, y, z) => set(gl, at, FLOATS + 3, +x, +y, +z, 0),
  uniform4f: ({ gl }, at, x, y, z, w) => set(gl, at, FLOATS + 4, +x, +y, +z, +w),
  uniform1i: ({ gl }, at, x) => set(gl, at, INTS + 1, x | 0, 0, 0, 0),
  uniform2i: ({ gl }, at, x, y) => set(gl, at, INTS + 2, x | 0, y | 0, 0, 0),
  uniform3i: ({ gl }, at, x, y, z) => set(gl, at, INTS + 3, x | 0, y | 0, z | 0, 0),
  uniform4i: ({ gl }, at, x, y, z, w) => set(gl, at, INTS + 4, x | 0, y | 0, z | 0, w | 0),
  uniform1fv: vectors(FLOATS + 1),
  uniform2fv: vectors(FLOATS + 2),
  uniform3fv: vectors(FLOATS + 3),
  uniform4fv: vectors(FLOATS + 4),
  uniform1iv: vectors(INTS + 1),
  uniform2iv: vectors(INTS + 2),
  uniform3iv: vectors(INTS + 3),
  uniform4iv: vectors(INTS + 4),
  uniformMatrix2fv: matrices(2, 2),
  uniformMatrix3fv: matrices(3, 3),
  uniformMatrix4fv: matrices(4, 4),
} satisfies Implementations<WebGLRenderingContext>;

export const webgl2 = {
  uniform1ui: ({ gl }, at, x) => set(gl, at, UINTS + 1, x >>> 0, 0, 0, 0),
  uniform2ui: ({ gl }, at, x, y) => set(gl, at, UINTS + 2, x >>> 0, y >>> 0, 0, 0),
  uniform3ui: ({ gl }, at, x, y, z) => set(gl, at, UINTS + 3, x >>> 0, y >>> 0, z >>> 0, 0),
  uniform4ui: ({ gl }, at, x, y, z, w) => set(gl, at, UINTS + 4, x >>> 0, y >>> 0, z >>> 0, w >>> 0),
  uniform1uiv: vectors(UINTS + 1),
  uniform2uiv: vectors(UINTS + 2),
  uniform3uiv: vectors(UINTS + 3),
  uniform4uiv: vectors(UINTS + 4),
  uniformMatrix2x3fv: matrices(2, 3),
  uniformMatrix2x4fv: matrices(2, 4),
  uniformMatrix3x2fv: matrices(3, 2),
  uniformMatrix3x4fv: matrices(3, 4),
  uniformMatrix4x2fv: matrices(4, 2),
  uniformMatrix4x3fv: matrices(4, 3),
} satisfies Implementations<WebGL2RenderingContext>;
