import { mat3, mat4, vec3, vec4 } from 'gl-matrix';

export { mat3, mat4, vec3, vec4 };

export type Matrix = mat4;
export type Vector3 = vec3;
export type Vector4 = vec4;

/** A matrix that has no inverse gives the identity. */
export const inverseOf = (matrix: Matrix): Matrix => mat4.invert(mat4.create(), matrix) ?? mat4.create();

/** A plane's coefficients in the space that `matrix` leads to. */
export function transformPlane(plane: readonly number[], matrix: Matrix): number[] {
  const inverse = inverseOf(matrix);
  return [...vec4.transformMat4(vec4.create(), plane as Vector4, mat4.transpose(inverse, inverse))];
}
