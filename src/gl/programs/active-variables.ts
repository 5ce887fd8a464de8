/** The reflection calls that came before the program interface queries, as views of them. */
import * as GL from '../../constants.generated';
import { EnumGroup } from '../api';
import { checkList } from '../arguments';
import type { Context } from '../context';
import { describeValue, invalidValue } from '../errors';
import { linkageOf, lookUpProgram } from './objects';
import { propertyOf } from './resource-properties';
import {
  getProgramResource,
  getProgramResourceIndex,
  getProgramResourceLocation,
  getProgramResourceLocationIndex,
  getProgramResourceName,
} from './resource-queries';
import { placeAt, valuesAt } from './uniform-values';

export interface ActiveInfo {
  name: string;
  /** The number of elements; 1 for what is no array. */
  size: number;
  type: number;
}

function activeInfo(gl: Context, program: number, programInterface: number, index: number): ActiveInfo {
  const [size, type] = getProgramResource(gl, program, programInterface, index, [GL.ARRAY_SIZE, GL.TYPE]);
  return { name: getProgramResourceName(gl, program, programInterface, index), size, type };
}

/** Returns the name, size and type of an active attribute. */
export function getActiveAttrib(gl: Context, program: number, index: number): ActiveInfo {
  if (!lookUpProgram(gl, program).linked?.stages.vertex) {
    invalidValue(`the program has no active attributes, and the index is ${describeValue(index)}`);
  }
  return activeInfo(gl, program, GL.PROGRAM_INPUT, index);
}

/** Returns the name, size and type of an active uniform. */
export function getActiveUniform(gl: Context, program: number, index: number): ActiveInfo {
  return activeInfo(gl, program, GL.UNIFORM, index);
}

/** Returns the name, size and type of a varying that transform feedback captures. */
export function getTransformFeedbackVarying(gl: Context, program: number, index: number): ActiveInfo {
  return activeInfo(gl, program, GL.TRANSFORM_FEEDBACK_VARYING, index);
}

/** Returns the location of an attribute, or -1. */
export function getAttribLocation(gl: Context, program: number, name: string): number {
  const location = getProgramResourceLocation(gl, program, GL.PROGRAM_INPUT, name);
  return lookUpProgram(gl, program).linked!.stages.vertex ? location : -1;
}

/** Returns the draw buffer of a fragment output, or -1. */
export function getFragDataLocation(gl: Context, program: number, name: string): number {
  return getFragDataIndex(gl, program, name) < 0
    ? -1
    : getProgramResourceLocation(gl, program, GL.PROGRAM_OUTPUT, name);
}

/** Returns the dual-source blending index of a fragment output, or -1. */
export function getFragDataIndex(gl: Context, program: number, name: string): number {
  return getProgramResourceLocationIndex(gl, program, GL.PROGRAM_OUTPUT, name);
}

/** Returns the location of a uniform or of one of its elements, or -1. */
export function getUniformLocation(gl: Context, program: number, name: string): number {
  return getProgramResourceLocation(gl, program, GL.UNIFORM, name);
}

/** Returns the value at a uniform location: a scalar, or an array for a vector or matrix. */
export function getUniform(gl: Context, program: number, location: number): number | boolean | number[] | boolean[] {
  const linkage = linkageOf(lookUpProgram(gl, program));
  const values = valuesAt(linkage, placeAt(linkage, location));
  return values.length === 1 ? values[0] : values;
}

/** Returns the index of each named uniform, or `INVALID_INDEX`. */
export function getUniformIndices(gl: Context, program: number, uniformNames: readonly string[]): number[] {
  lookUpProgram(gl, program);
  checkList(uniformNames, 'the names');
  return Array.from(uniformNames, (name) => getProgramResourceIndex(gl, program, GL.UNIFORM, name));
}

/** Returns the name of an active uniform. */
export function getActiveUniformName(gl: Context, program: number, uniformIndex: number): string {
  return getProgramResourceName(gl, program, GL.UNIFORM, uniformIndex);
}

/** Returns the index of a uniform block, or `INVALID_INDEX`. */
export function getUniformBlockIndex(gl: Context, program: number, uniformBlockName: string): number {
  return getProgramResourceIndex(gl, program, GL.UNIFORM_BLOCK, uniformBlockName);
}

/** Returns the name of a uniform block. */
export function getActiveUniformBlockName(gl: Context, program: number, uniformBlockIndex: number): string {
  return getProgramResourceName(gl, program, GL.UNIFORM_BLOCK, uniformBlockIndex);
}

const UNIFORM_PROPERTIES = new Map<number, number>([
  [GL.UNIFORM_TYPE, GL.TYPE],
  [GL.UNIFORM_SIZE, GL.ARRAY_SIZE],
  [GL.UNIFORM_NAME_LENGTH, GL.NAME_LENGTH],
  [GL.UNIFORM_BLOCK_INDEX, GL.BLOCK_INDEX],
  [GL.UNIFORM_OFFSET, GL.OFFSET],
  [GL.UNIFORM_ARRAY_STRIDE, GL.ARRAY_STRIDE],
  [GL.UNIFORM_MATRIX_STRIDE, GL.MATRIX_STRIDE],
  [GL.UNIFORM_IS_ROW_MAJOR, GL.IS_ROW_MAJOR],
  [GL.UNIFORM_ATOMIC_COUNTER_BUFFER_INDEX, GL.ATOMIC_COUNTER_BUFFER_INDEX],
]);
export const UNIFORM_PARAMETERS = new EnumGroup('uniform parameter', UNIFORM_PROPERTIES.keys());

/** Returns one property of each of several active uniforms. */
export function getActiveUniforms(
  gl: Context,
  program: number,
  uniformIndices: ArrayLike<number>,
  pname: number,
): number[] | boolean[] {
  const object = lookUpProgram(gl, program);
  checkList(uniformIndices, 'the indices');
  gl.api.check(UNIFORM_PARAMETERS, pname);
  const values = Array.from(
    uniformIndices,
    (index) => propertyOf(object, GL.UNIFORM, index, UNIFORM_PROPERTIES.get(pname)!)[0],
  );
  return pname === GL.UNIFORM_IS_ROW_MAJOR ? values.map(Boolean) : values;
}

/** Each property of a buffer, with its older names for uniform blocks and for atomic counter buffers. */
const BUFFER_PROPERTIES = [
  [GL.BUFFER_BINDING, GL.UNIFORM_BLOCK_BINDING, GL.ATOMIC_COUNTER_BUFFER_BINDING],
  [GL.BUFFER_DATA_SIZE, GL.UNIFORM_BLOCK_DATA_SIZE, GL.ATOMIC_COUNTER_BUFFER_DATA_SIZE],
  [GL.NUM_ACTIVE_VARIABLES, GL.UNIFORM_BLOCK_ACTIVE_UNIFORMS, GL.ATOMIC_COUNTER_BUFFER_ACTIVE_ATOMIC_COUNTERS],
  [
    GL.ACTIVE_VARIABLES,
    GL.UNIFORM_BLOCK_ACTIVE_UNIFORM_INDICES,
    GL.ATOMIC_COUNTER_BUFFER_ACTIVE_ATOMIC_COUNTER_INDICES,
  ],
  [
    GL.REFERENCED_BY_VERTEX_SHADER,
    GL.UNIFORM_BLOCK_REFERENCED_BY_VERTEX_SHADER,
    GL.ATOMIC_COUNTER_BUFFER_REFERENCED_BY_VERTEX_SHADER,
  ],
  [
    GL.REFERENCED_BY_TESS_CONTROL_SHADER,
    GL.UNIFORM_BLOCK_REFERENCED_BY_TESS_CONTROL_SHADER,
    GL.ATOMIC_COUNTER_BUFFER_REFERENCED_BY_TESS_CONTROL_SHADER,
  ],
  [
    GL.REFERENCED_BY_TESS_EVALUATION_SHADER,
    GL.UNIFORM_BLOCK_REFERENCED_BY_TESS_EVALUATION_SHADER,
    GL.ATOMIC_COUNTER_BUFFER_REFERENCED_BY_TESS_EVALUATION_SHADER,
  ],
  [
    GL.REFERENCED_BY_GEOMETRY_SHADER,
    GL.UNIFORM_BLOCK_REFERENCED_BY_GEOMETRY_SHADER,
    GL.ATOMIC_COUNTER_BUFFER_REFERENCED_BY_GEOMETRY_SHADER,
  ],
  [
    GL.REFERENCED_BY_FRAGMENT_SHADER,
    GL.UNIFORM_BLOCK_REFERENCED_BY_FRAGMENT_SHADER,
    GL.ATOMIC_COUNTER_BUFFER_REFERENCED_BY_FRAGMENT_SHADER,
  ],
  [
    GL.REFERENCED_BY_COMPUTE_SHADER,
    GL.UNIFORM_BLOCK_REFERENCED_BY_COMPUTE_SHADER,
    GL.ATOMIC_COUNTER_BUFFER_REFERENCED_BY_COMPUTE_SHADER,
  ],
  [GL.NAME_LENGTH, GL.UNIFORM_BLOCK_NAME_LENGTH],
];
export const UNIFORM_BLOCK_PARAMETERS = new EnumGroup(
  'uniform block parameter',
  BUFFER_PROPERTIES.map((names) => names[1]),
);
const COUNTER_BUFFER_PARAMETERS = new EnumGroup(
  'atomic counter buffer parameter',
  BUFFER_PROPERTIES.flatMap((names) => names.slice(2)),
);

function bufferParameter(
  gl: Context,
  program: number,
  programInterface: number,
  index: number,
  pname: number,
): number | boolean | number[] {
  const [property] = BUFFER_PROPERTIES.find((names) => names.includes(pname))!;
  const values = getProgramResource(gl, program, programInterface, index, [property]);
  if (property === GL.ACTIVE_VARIABLES) return values;
  const isReference = property >= GL.REFERENCED_BY_VERTEX_SHADER && property <= GL.REFERENCED_BY_COMPUTE_SHADER;
  return isReference ? values[0] !== 0 : values[0];
}

/** Returns a uniform block's binding, size, uniforms, or whether a stage uses it. */
export function getActiveUniformBlockParameter(
  gl: Context,
  program: number,
  uniformBlockIndex: number,
  pname: number,
): number | boolean | number[] {
  gl.api.check(UNIFORM_BLOCK_PARAMETERS, pname);
  return bufferParameter(gl, program, GL.UNIFORM_BLOCK, uniformBlockIndex, pname);
}

/** Returns an atomic counter buffer's binding, size, counters, or whether a stage uses it. */
export function getActiveAtomicCounterBufferParameter(
  gl: Context,
  program: number,
  bufferIndex: number,
  pname: number,
): number | boolean | number[] {
  gl.api.check(COUNTER_BUFFER_PARAMETERS, pname);
  return bufferParameter(gl, program, GL.ATOMIC_COUNTER_BUFFER, bufferIndex, pname);
}
