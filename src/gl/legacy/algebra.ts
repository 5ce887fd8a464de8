/** gl-matrix, loaded with the first compatibility context so that core contexts start without it. */
import type * as Library from 'gl-matrix';

export type Matrix = Library.mat4;
export type Vector3 = Library.vec3;
export type Vector4 = Library.vec4;

export let mat3: typeof Library.mat3;
export let mat4: typeof Library.mat4;
export let vec3: typeof Library.vec3;
export let vec4: typeof Library.vec4;

export function loadAlgebra(): void {
  ({ mat3, mat4, vec3, vec4 } = require('gl-matrix') as typeof Library);
}

/** A matrix that has no inverse gives the identity. */
export const inverseOf = (matrix: Matrix): Matrix => mat4.invert(mat4.create(), matrix) ?? mat4.create();

/** A plane's coefficients in the space that `matrix` leads to. */
export function transformPlane(plane: readonly number[], matrix: Matrix): number[] {
  const inverse = inverseOf(matrix);
  return [...vec4.transformMat4(vec4.create(), plane as Vector4, mat4.transpose(inverse, inverse))];
}
