import type { GLboolean } from '../arguments';
import type { Context } from '../context';
import { FLOATS, INTS, matrixShape, UINTS } from './uniform-shape';
import { namedLinkage, setMatrices, setValue, setValues } from './uniform-values';

/** Sets a `float` uniform of a program. */
export function programUniform1f(gl: Context, program: number, location: number, v0: number): void {
  setValue(gl, namedLinkage(gl, program), location, FLOATS + 1, v0, 0, 0, 0);
}

/** Sets a `float` uniform of a program, or consecutive elements of an array. */
export function programUniform1fv(gl: Context, program: number, location: number, value: ArrayLike<number>): void {
  setValues(gl, namedLinkage(gl, program), location, FLOATS + 1, value);
}

/** Sets a `vec2` uniform of a program. */
export function programUniform2f(gl: Context, program: number, location: number, v0: number, v1: number): void {
  setValue(gl, namedLinkage(gl, program), location, FLOATS + 2, v0, v1, 0, 0);
}

/** Sets a `vec2` uniform of a program, or consecutive elements of an array. */
export function programUniform2fv(gl: Context, program: number, location: number, value: ArrayLike<number>): void {
  setValues(gl, namedLinkage(gl, program), location, FLOATS + 2, value);
}

/** Sets a `vec3` uniform of a program. */
export function programUniform3f(
  gl: Context,
  program: number,
  location: number,
  v0: number,
  v1: number,
  v2: number,
): void {
  setValue(gl, namedLinkage(gl, program), location, FLOATS + 3, v0, v1, v2, 0);
}

/** Sets a `vec3` uniform of a program, or consecutive elements of an array. */
export function programUniform3fv(gl: Context, program: number, location: number, value: ArrayLike<number>): void {
  setValues(gl, namedLinkage(gl, program), location, FLOATS + 3, value);
}

/** Sets a `vec4` uniform of a program. */
export function programUniform4f(
  gl: Context,
  program: number,
  location: number,
  v0: number,
  v1: number,
  v2: number,
  v3: number,
): void {
  setValue(gl, namedLinkage(gl, program), location, FLOATS + 4, v0, v1, v2, v3);
}

/** Sets a `vec4` uniform of a program, or consecutive elements of an array. */
export function programUniform4fv(gl: Context, program: number, location: number, value: ArrayLike<number>): void {
  setValues(gl, namedLinkage(gl, program), location, FLOATS + 4, value);
}

/** Sets an `int`, `bool`, sampler or image uniform of a program. */
export function programUniform1i(gl: Context, program: number, location: number, v0: number): void {
  setValue(gl, namedLinkage(gl, program), location, INTS + 1, v0, 0, 0, 0);
}

/** Sets an `int`, `bool`, sampler or image uniform of a program, or consecutive elements of an array. */
export function programUniform1iv(gl: Context, program: number, location: number, value: ArrayLike<number>): void {
  setValues(gl, namedLinkage(gl, program), location, INTS + 1, value);
}

/** Sets an `ivec2` uniform of a program. */
export function programUniform2i(gl: Context, program: number, location: number, v0: number, v1: number): void {
  setValue(gl, namedLinkage(gl, program), location, INTS + 2, v0, v1, 0, 0);
}

/** Sets an `ivec2` uniform of a program, or consecutive elements of an array. */
export function programUniform2iv(gl: Context, program: number, location: number, value: ArrayLike<number>): void {
  setValues(gl, namedLinkage(gl, program), location, INTS + 2, value);
}

/** Sets an `ivec3` uniform of a program. */
export function programUniform3i(
  gl: Context,
  program: number,
  location: number,
  v0: number,
  v1: number,
  v2: number,
): void {
  setValue(gl, namedLinkage(gl, program), location, INTS + 3, v0, v1, v2, 0);
}

/** Sets an `ivec3` uniform of a program, or consecutive elements of an array. */
export function programUniform3iv(gl: Context, program: number, location: number, value: ArrayLike<number>): void {
  setValues(gl, namedLinkage(gl, program), location, INTS + 3, value);
}

/** Sets an `ivec4` uniform of a program. */
export function programUniform4i(
  gl: Context,
  program: number,
  location: number,
  v0: number,
  v1: number,
  v2: number,
  v3: number,
): void {
  setValue(gl, namedLinkage(gl, program), location, INTS + 4, v0, v1, v2, v3);
}

/** Sets an `ivec4` uniform of a program, or consecutive elements of an array. */
export function programUniform4iv(gl: Context, program: number, location: number, value: ArrayLike<number>): void {
  setValues(gl, namedLinkage(gl, program), location, INTS + 4, value);
}

/** Sets a `uint` uniform of a program. */
export function programUniform1ui(gl: Context, program: number, location: number, v0: number): void {
  setValue(gl, namedLinkage(gl, program), location, UINTS + 1, v0, 0, 0, 0);
}

/** Sets a `uint` uniform of a program, or consecutive elements of an array. */
export function programUniform1uiv(gl: Context, program: number, location: number, value: ArrayLike<number>): void {
  setValues(gl, namedLinkage(gl, program), location, UINTS + 1, value);
}

/** Sets a `uvec2` uniform of a program. */
export function programUniform2ui(gl: Context, program: number, location: number, v0: number, v1: number): void {
  setValue(gl, namedLinkage(gl, program), location, UINTS + 2, v0, v1, 0, 0);
}

/** Sets a `uvec2` uniform of a program, or consecutive elements of an array. */
export function programUniform2uiv(gl: Context, program: number, location: number, value: ArrayLike<number>): void {
  setValues(gl, namedLinkage(gl, program), location, UINTS + 2, value);
}

/** Sets a `uvec3` uniform of a program. */
export function programUniform3ui(
  gl: Context,
  program: number,
  location: number,
  v0: number,
  v1: number,
  v2: number,
): void {
  setValue(gl, namedLinkage(gl, program), location, UINTS + 3, v0, v1, v2, 0);
}

/** Sets a `uvec3` uniform of a program, or consecutive elements of an array. */
export function programUniform3uiv(gl: Context, program: number, location: number, value: ArrayLike<number>): void {
  setValues(gl, namedLinkage(gl, program), location, UINTS + 3, value);
}

/** Sets a `uvec4` uniform of a program. */
export function programUniform4ui(
  gl: Context,
  program: number,
  location: number,
  v0: number,
  v1: number,
  v2: number,
  v3: number,
): void {
  setValue(gl, namedLinkage(gl, program), location, UINTS + 4, v0, v1, v2, v3);
}

/** Sets a `uvec4` uniform of a program, or consecutive elements of an array. */
export function programUniform4uiv(gl: Context, program: number, location: number, value: ArrayLike<number>): void {
  setValues(gl, namedLinkage(gl, program), location, UINTS + 4, value);
}

/** Sets a `mat2` uniform of a program, or consecutive elements of an array. */
export function programUniformMatrix2fv(
  gl: Context,
  program: number,
  location: number,
  transpose: GLboolean,
  value: ArrayLike<number>,
): void {
  setMatrices(gl, namedLinkage(gl, program), location, matrixShape(2, 2), transpose, value);
}

/** Sets a `mat2x3` uniform of a program, or consecutive elements of an array. */
export function programUniformMatrix2x3fv(
  gl: Context,
  program: number,
  location: number,
  transpose: GLboolean,
  value: ArrayLike<number>,
): void {
  setMatrices(gl, namedLinkage(gl, program), location, matrixShape(2, 3), transpose, value);
}

/** Sets a `mat2x4` uniform of a program, or consecutive elements of an array. */
export function programUniformMatrix2x4fv(
  gl: Context,
  program: number,
  location: number,
  transpose: GLboolean,
  value: ArrayLike<number>,
): void {
  setMatrices(gl, namedLinkage(gl, program), location, matrixShape(2, 4), transpose, value);
}

/** Sets a `mat3x2` uniform of a program, or consecutive elements of an array. */
export function programUniformMatrix3x2fv(
  gl: Context,
  program: number,
  location: number,
  transpose: GLboolean,
  value: ArrayLike<number>,
): void {
  setMatrices(gl, namedLinkage(gl, program), location, matrixShape(3, 2), transpose, value);
}

/** Sets a `mat3` uniform of a program, or consecutive elements of an array. */
export function programUniformMatrix3fv(
  gl: Context,
  program: number,
  location: number,
  transpose: GLboolean,
  value: ArrayLike<number>,
): void {
  setMatrices(gl, namedLinkage(gl, program), location, matrixShape(3, 3), transpose, value);
}

/** Sets a `mat3x4` uniform of a program, or consecutive elements of an array. */
export function programUniformMatrix3x4fv(
  gl: Context,
  program: number,
  location: number,
  transpose: GLboolean,
  value: ArrayLike<number>,
): void {
  setMatrices(gl, namedLinkage(gl, program), location, matrixShape(3, 4), transpose, value);
}

/** Sets a `mat4x2` uniform of a program, or consecutive elements of an array. */
export function programUniformMatrix4x2fv(
  gl: Context,
  program: number,
  location: number,
  transpose: GLboolean,
  value: ArrayLike<number>,
): void {
  setMatrices(gl, namedLinkage(gl, program), location, matrixShape(4, 2), transpose, value);
}

/** Sets a `mat4x3` uniform of a program, or consecutive elements of an array. */
export function programUniformMatrix4x3fv(
  gl: Context,
  program: number,
  location: number,
  transpose: GLboolean,
  value: ArrayLike<number>,
): void {
  setMatrices(gl, namedLinkage(gl, program), location, matrixShape(4, 3), transpose, value);
}

/** Sets a `mat4` uniform of a program, or consecutive elements of an array. */
export function programUniformMatrix4fv(
  gl: Context,
  program: number,
  location: number,
  transpose: GLboolean,
  value: ArrayLike<number>,
): void {
  setMatrices(gl, namedLinkage(gl, program), location, matrixShape(4, 4), transpose, value);
}
