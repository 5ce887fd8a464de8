import type { GLboolean } from '../arguments';
import type { Context } from '../context';
import { FLOATS, INTS, matrixShape, UINTS } from './uniform-shape';
import { currentLinkage, setMatrices, setValue, setValues } from './uniform-values';

/** Sets a `float` uniform of the current program. */
export function uniform1f(gl: Context, location: number, v0: number): void {
  setValue(gl, currentLinkage(gl), location, FLOATS + 1, v0, 0, 0, 0);
}

/** Sets a `float` uniform of the current program, or consecutive elements of an array. */
export function uniform1fv(gl: Context, location: number, value: ArrayLike<number>): void {
  setValues(gl, currentLinkage(gl), location, FLOATS + 1, value);
}

/** Sets a `vec2` uniform of the current program. */
export function uniform2f(gl: Context, location: number, v0: number, v1: number): void {
  setValue(gl, currentLinkage(gl), location, FLOATS + 2, v0, v1, 0, 0);
}

/** Sets a `vec2` uniform of the current program, or consecutive elements of an array. */
export function uniform2fv(gl: Context, location: number, value: ArrayLike<number>): void {
  setValues(gl, currentLinkage(gl), location, FLOATS + 2, value);
}

/** Sets a `vec3` uniform of the current program. */
export function uniform3f(gl: Context, location: number, v0: number, v1: number, v2: number): void {
  setValue(gl, currentLinkage(gl), location, FLOATS + 3, v0, v1, v2, 0);
}

/** Sets a `vec3` uniform of the current program, or consecutive elements of an array. */
export function uniform3fv(gl: Context, location: number, value: ArrayLike<number>): void {
  setValues(gl, currentLinkage(gl), location, FLOATS + 3, value);
}

/** Sets a `vec4` uniform of the current program. */
export function uniform4f(gl: Context, location: number, v0: number, v1: number, v2: number, v3: number): void {
  setValue(gl, currentLinkage(gl), location, FLOATS + 4, v0, v1, v2, v3);
}

/** Sets a `vec4` uniform of the current program, or consecutive elements of an array. */
export function uniform4fv(gl: Context, location: number, value: ArrayLike<number>): void {
  setValues(gl, currentLinkage(gl), location, FLOATS + 4, value);
}

/** Sets an `int`, `bool`, sampler or image uniform of the current program. */
export function uniform1i(gl: Context, location: number, v0: number): void {
  setValue(gl, currentLinkage(gl), location, INTS + 1, v0, 0, 0, 0);
}

/** Sets an `int`, `bool`, sampler or image uniform of the current program, or consecutive elements of an array. */
export function uniform1iv(gl: Context, location: number, value: ArrayLike<number>): void {
  setValues(gl, currentLinkage(gl), location, INTS + 1, value);
}

/** Sets an `ivec2` uniform of the current program. */
export function uniform2i(gl: Context, location: number, v0: number, v1: number): void {
  setValue(gl, currentLinkage(gl), location, INTS + 2, v0, v1, 0, 0);
}

/** Sets an `ivec2` uniform of the current program, or consecutive elements of an array. */
export function uniform2iv(gl: Context, location: number, value: ArrayLike<number>): void {
  setValues(gl, currentLinkage(gl), location, INTS + 2, value);
}

/** Sets an `ivec3` uniform of the current program. */
export function uniform3i(gl: Context, location: number, v0: number, v1: number, v2: number): void {
  setValue(gl, currentLinkage(gl), location, INTS + 3, v0, v1, v2, 0);
}

/** Sets an `ivec3` uniform of the current program, or consecutive elements of an array. */
export function uniform3iv(gl: Context, location: number, value: ArrayLike<number>): void {
  setValues(gl, currentLinkage(gl), location, INTS + 3, value);
}

/** Sets an `ivec4` uniform of the current program. */
export function uniform4i(gl: Context, location: number, v0: number, v1: number, v2: number, v3: number): void {
  setValue(gl, currentLinkage(gl), location, INTS + 4, v0, v1, v2, v3);
}

/** Sets an `ivec4` uniform of the current program, or consecutive elements of an array. */
export function uniform4iv(gl: Context, location: number, value: ArrayLike<number>): void {
  setValues(gl, currentLinkage(gl), location, INTS + 4, value);
}

/** Sets a `uint` uniform of the current program. */
export function uniform1ui(gl: Context, location: number, v0: number): void {
  setValue(gl, currentLinkage(gl), location, UINTS + 1, v0, 0, 0, 0);
}

/** Sets a `uint` uniform of the current program, or consecutive elements of an array. */
export function uniform1uiv(gl: Context, location: number, value: ArrayLike<number>): void {
  setValues(gl, currentLinkage(gl), location, UINTS + 1, value);
}

/** Sets a `uvec2` uniform of the current program. */
export function uniform2ui(gl: Context, location: number, v0: number, v1: number): void {
  setValue(gl, currentLinkage(gl), location, UINTS + 2, v0, v1, 0, 0);
}

/** Sets a `uvec2` uniform of the current program, or consecutive elements of an array. */
export function uniform2uiv(gl: Context, location: number, value: ArrayLike<number>): void {
  setValues(gl, currentLinkage(gl), location, UINTS + 2, value);
}

/** Sets a `uvec3` uniform of the current program. */
export function uniform3ui(gl: Context, location: number, v0: number, v1: number, v2: number): void {
  setValue(gl, currentLinkage(gl), location, UINTS + 3, v0, v1, v2, 0);
}

/** Sets a `uvec3` uniform of the current program, or consecutive elements of an array. */
export function uniform3uiv(gl: Context, location: number, value: ArrayLike<number>): void {
  setValues(gl, currentLinkage(gl), location, UINTS + 3, value);
}

/** Sets a `uvec4` uniform of the current program. */
export function uniform4ui(gl: Context, location: number, v0: number, v1: number, v2: number, v3: number): void {
  setValue(gl, currentLinkage(gl), location, UINTS + 4, v0, v1, v2, v3);
}

/** Sets a `uvec4` uniform of the current program, or consecutive elements of an array. */
export function uniform4uiv(gl: Context, location: number, value: ArrayLike<number>): void {
  setValues(gl, currentLinkage(gl), location, UINTS + 4, value);
}

/** Sets a `mat2` uniform of the current program, or consecutive elements of an array. */
export function uniformMatrix2fv(gl: Context, location: number, transpose: GLboolean, value: ArrayLike<number>): void {
  setMatrices(gl, currentLinkage(gl), location, matrixShape(2, 2), transpose, value);
}

/** Sets a `mat2x3` uniform of the current program, or consecutive elements of an array. */
export function uniformMatrix2x3fv(
  gl: Context,
  location: number,
  transpose: GLboolean,
  value: ArrayLike<number>,
): void {
  setMatrices(gl, currentLinkage(gl), location, matrixShape(2, 3), transpose, value);
}

/** Sets a `mat2x4` uniform of the current program, or consecutive elements of an array. */
export function uniformMatrix2x4fv(
  gl: Context,
  location: number,
  transpose: GLboolean,
  value: ArrayLike<number>,
): void {
  setMatrices(gl, currentLinkage(gl), location, matrixShape(2, 4), transpose, value);
}

/** Sets a `mat3x2` uniform of the current program, or consecutive elements of an array. */
export function uniformMatrix3x2fv(
  gl: Context,
  location: number,
  transpose: GLboolean,
  value: ArrayLike<number>,
): void {
  setMatrices(gl, currentLinkage(gl), location, matrixShape(3, 2), transpose, value);
}

/** Sets a `mat3` uniform of the current program, or consecutive elements of an array. */
export function uniformMatrix3fv(gl: Context, location: number, transpose: GLboolean, value: ArrayLike<number>): void {
  setMatrices(gl, currentLinkage(gl), location, matrixShape(3, 3), transpose, value);
}

/** Sets a `mat3x4` uniform of the current program, or consecutive elements of an array. */
export function uniformMatrix3x4fv(
  gl: Context,
  location: number,
  transpose: GLboolean,
  value: ArrayLike<number>,
): void {
  setMatrices(gl, currentLinkage(gl), location, matrixShape(3, 4), transpose, value);
}

/** Sets a `mat4x2` uniform of the current program, or consecutive elements of an array. */
export function uniformMatrix4x2fv(
  gl: Context,
  location: number,
  transpose: GLboolean,
  value: ArrayLike<number>,
): void {
  setMatrices(gl, currentLinkage(gl), location, matrixShape(4, 2), transpose, value);
}

/** Sets a `mat4x3` uniform of the current program, or consecutive elements of an array. */
export function uniformMatrix4x3fv(
  gl: Context,
  location: number,
  transpose: GLboolean,
  value: ArrayLike<number>,
): void {
  setMatrices(gl, currentLinkage(gl), location, matrixShape(4, 3), transpose, value);
}

/** Sets a `mat4` uniform of the current program, or consecutive elements of an array. */
export function uniformMatrix4fv(gl: Context, location: number, transpose: GLboolean, value: ArrayLike<number>): void {
  setMatrices(gl, currentLinkage(gl), location, matrixShape(4, 4), transpose, value);
}
