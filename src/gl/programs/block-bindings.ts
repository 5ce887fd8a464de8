import * as GL from '../../constants.generated';
import type { BufferResource } from '../../glsl/link/reflection';
import { LIMITS } from '../../limits';
import { checkIndex } from '../arguments';
import type { Context } from '../context';
import { Dirty } from '../dirty';
import { lookUpProgram } from './objects';
import { resourceAt } from './resource-properties';

function bindBlock(
  gl: Context,
  program: number,
  programInterface: number,
  index: number,
  binding: number,
  bindings: number,
): void {
  const object = lookUpProgram(gl, program);
  const { slot } = resourceAt(object, programInterface, index) as BufferResource;
  checkIndex(binding, bindings, 'the binding');
  object.linkage!.bufferBindings[slot] = binding;
  gl.touchShared(Dirty.RESOURCES);
}

/** Chooses the `UNIFORM_BUFFER` binding that a uniform block reads. */
export function uniformBlockBinding(
  gl: Context,
  program: number,
  uniformBlockIndex: number,
  uniformBlockBinding: number,
): void {
  bindBlock(gl, program, GL.UNIFORM_BLOCK, uniformBlockIndex, uniformBlockBinding, LIMITS.uniformBufferBindings);
}

/** Chooses the `SHADER_STORAGE_BUFFER` binding that a storage block uses. */
export function shaderStorageBlockBinding(
  gl: Context,
  program: number,
  storageBlockIndex: number,
  storageBlockBinding: number,
): void {
  bindBlock(gl, program, GL.SHADER_STORAGE_BLOCK, storageBlockIndex, storageBlockBinding, LIMITS.storageBufferBindings);
}
