import * as GL from '../../constants.generated';
import { checkIndex } from '../arguments';
import type { Context } from '../context';
import type { IndexedParameterTable, ParameterTable } from '../parameter-table';
import { indexedBindingsOf } from './binding';
import type { IndexedBinding } from './indexed-binding';
import { TARGET_BINDINGS } from './targets';

export const parameters: ParameterTable = Object.fromEntries(
  TARGET_BINDINGS.map(([, pname], slot) => [pname, (gl: Context) => gl.buffers.bound[slot]?.name ?? 0]),
);

function rangeParameters(target: number, binding: number, start: number, size: number): IndexedParameterTable {
  const find = (gl: Context, index: number): IndexedBinding => {
    const bindings = indexedBindingsOf(gl, target);
    checkIndex(index, bindings.length, 'the binding index');
    return bindings[index];
  };
  return {
    [binding]: (gl, index) => find(gl, index).buffer?.name ?? 0,
    [start]: (gl, index) => find(gl, index).offset,
    [size]: (gl, index) => find(gl, index).size,
  };
}

export const indexedParameters: IndexedParameterTable = {
  ...rangeParameters(GL.UNIFORM_BUFFER, GL.UNIFORM_BUFFER_BINDING, GL.UNIFORM_BUFFER_START, GL.UNIFORM_BUFFER_SIZE),
  ...rangeParameters(
    GL.SHADER_STORAGE_BUFFER,
    GL.SHADER_STORAGE_BUFFER_BINDING,
    GL.SHADER_STORAGE_BUFFER_START,
    GL.SHADER_STORAGE_BUFFER_SIZE,
  ),
  ...rangeParameters(
    GL.ATOMIC_COUNTER_BUFFER,
    GL.ATOMIC_COUNTER_BUFFER_BINDING,
    GL.ATOMIC_COUNTER_BUFFER_START,
    GL.ATOMIC_COUNTER_BUFFER_SIZE,
  ),
  ...rangeParameters(
    GL.TRANSFORM_FEEDBACK_BUFFER,
    GL.TRANSFORM_FEEDBACK_BUFFER_BINDING,
    GL.TRANSFORM_FEEDBACK_BUFFER_START,
    GL.TRANSFORM_FEEDBACK_BUFFER_SIZE,
  ),
};
