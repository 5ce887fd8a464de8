import * as GL from '../../constants.generated';
import { EnumGroup } from '../api';
import type { Context } from '../context';
import { enumName, invalidEnum, invalidOperation } from '../errors';
import { checkBindingIndex } from './bindings';
import { checkAttributeIndex } from './formats';
import { boundVertexArray, findVertexArray } from './lifetime';
import type { Attribute, VertexArray, VertexBinding } from './vertex-array';

const ATTRIBUTE_GETTERS: Record<number, (attribute: Attribute, binding: VertexBinding) => number | boolean> = {
  [GL.VERTEX_ATTRIB_ARRAY_ENABLED]: (attribute) => attribute.enabled,
  [GL.VERTEX_ATTRIB_ARRAY_SIZE]: (attribute) => attribute.format.size,
  [GL.VERTEX_ATTRIB_ARRAY_TYPE]: (attribute) => attribute.format.type,
  [GL.VERTEX_ATTRIB_ARRAY_NORMALIZED]: (attribute) => attribute.format.normalized,
  [GL.VERTEX_ATTRIB_ARRAY_INTEGER]: (attribute) => attribute.format.numberClass !== 'float',
  [GL.VERTEX_ATTRIB_ARRAY_LONG]: () => false,
  [GL.VERTEX_ATTRIB_ARRAY_STRIDE]: (attribute) => attribute.givenStride,
  [GL.VERTEX_ATTRIB_RELATIVE_OFFSET]: (attribute) => attribute.relativeOffset,
  [GL.VERTEX_ATTRIB_BINDING]: (attribute) => attribute.binding,
  [GL.VERTEX_ATTRIB_ARRAY_DIVISOR]: (_, binding) => binding.divisor,
  [GL.VERTEX_ATTRIB_ARRAY_BUFFER_BINDING]: (_, binding) => binding.buffer?.name ?? 0,
};

export const BINDING_GETTERS: ReadonlyMap<number, (binding: VertexBinding) => number> = new Map([
  [GL.VERTEX_BINDING_BUFFER, (binding: VertexBinding) => binding.buffer?.name ?? 0],
  [GL.VERTEX_BINDING_OFFSET, (binding: VertexBinding) => binding.offset],
  [GL.VERTEX_BINDING_STRIDE, (binding: VertexBinding) => binding.stride],
  [GL.VERTEX_BINDING_DIVISOR, (binding: VertexBinding) => binding.divisor],
]);

export const ATTRIBUTE_PARAMETERS = new EnumGroup(
  'vertex attribute parameter',
  Object.keys(ATTRIBUTE_GETTERS).map(Number),
);

function attributeParameter(gl: Context, array: VertexArray, index: number, pname: number): number | boolean {
  checkAttributeIndex(index);
  gl.api.check(ATTRIBUTE_PARAMETERS, pname);
  const attribute = array.attributes[index];
  return ATTRIBUTE_GETTERS[pname](attribute, array.bindings[attribute.binding]);
}

export function bindingParameter(array: VertexArray, index: number, pname: number): number {
  checkBindingIndex(index);
  return BINDING_GETTERS.get(pname)!(array.bindings[index]);
}

function constantOf(gl: Context, index: number): number[] {
  checkAttributeIndex(index);
  if (index === 0 && gl.api.name === 'compatibility') {
    invalidOperation('attribute 0 is the vertex position in the compatibility profile, and has no current value');
  }
  const { constantClasses, constantFloats, constantInts } = gl.vertexArrays;
  const numberClass = constantClasses[index];
  const values = [...(numberClass === 'float' ? constantFloats : constantInts).subarray(index * 4, index * 4 + 4)];
  return numberClass === 'uint' ? values.map((value) => value >>> 0) : values;
}

/** A setting of one attribute of the bound vertex array, or its constant value in the type that it was given. */
export function getVertexAttrib(gl: Context, index: number, pname: number): number | boolean | number[] {
  if (pname === GL.CURRENT_VERTEX_ATTRIB) return constantOf(gl, index);
  return attributeParameter(gl, boundVertexArray(gl), index, pname);
}

/** The offset that `vertexAttribPointer` was given. */
export function getVertexAttribOffset(gl: Context, index: number, pname: number): number {
  const array = boundVertexArray(gl);
  checkAttributeIndex(index);
  if (pname !== GL.VERTEX_ATTRIB_ARRAY_POINTER) invalidEnum(`${enumName(pname)} is not VERTEX_ATTRIB_ARRAY_POINTER`);
  return array.attributes[index].givenOffset;
}

/** The element buffer of a vertex array. */
export function getVertexArrayParameter(gl: Context, vaobj: number, pname: number): number {
  const array = findVertexArray(gl, vaobj);
  if (pname !== GL.ELEMENT_ARRAY_BUFFER_BINDING) invalidEnum(`${enumName(pname)} is not ELEMENT_ARRAY_BUFFER_BINDING`);
  return array.elementBuffer?.name ?? 0;
}

/** A setting of one attribute, or of one binding, of a vertex array. */
export function getVertexArrayIndexedParameter(
  gl: Context,
  vaobj: number,
  index: number,
  pname: number,
): number | boolean {
  const array = findVertexArray(gl, vaobj);
  return BINDING_GETTERS.has(pname)
    ? bindingParameter(array, index, pname)
    : attributeParameter(gl, array, index, pname);
}
