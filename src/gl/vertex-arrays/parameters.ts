import * as GL from '../../constants.generated';
import type { Context } from '../context';
import type { IndexedParameterTable, ParameterTable } from '../parameter-table';
import { boundVertexArray } from './lifetime';
import { BINDING_GETTERS, bindingParameter } from './queries';

export const parameters: ParameterTable = {
  [GL.VERTEX_ARRAY_BINDING]: (gl) => gl.vertexArrays.bound.name,
  [GL.ELEMENT_ARRAY_BUFFER_BINDING]: (gl) => gl.vertexArrays.bound.elementBuffer?.name ?? 0,
};

export const indexedParameters: IndexedParameterTable = Object.fromEntries(
  Array.from(BINDING_GETTERS.keys(), (pname) => [
    pname,
    (gl: Context, index: number) => bindingParameter(boundVertexArray(gl), index, pname),
  ]),
);
