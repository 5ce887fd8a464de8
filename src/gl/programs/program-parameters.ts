import * as GL from '../../constants.generated';
import type { Resource } from '../../glsl/link/reflection';
import { EnumGroup } from '../api';
import type { Context } from '../context';
import { invalidOperation } from '../errors';
import { describeObject } from '../names';
import { linkageOf, lookUpProgram, type ProgramObject } from './objects';
import { longestName, resourcesOf } from './resource-properties';
import { lengthInC } from './shaders';

type Getter = (program: ProgramObject) => number | boolean | number[];

function attributesOf(program: ProgramObject): readonly Resource[] {
  return program.linked?.stages.vertex ? resourcesOf(program, GL.PROGRAM_INPUT) : [];
}

function workGroupSize(program: ProgramObject): number[] {
  const { compute } = linkageOf(program).linked.stages;
  if (!compute) invalidOperation(`${describeObject('program', program)} has no compute shader`);
  return [...compute.layout.workGroupSize!];
}

const countOf =
  (programInterface: number): Getter =>
  (program) =>
    resourcesOf(program, programInterface).length;
const longestOf =
  (programInterface: number): Getter =>
  (program) =>
    longestName(resourcesOf(program, programInterface));
const needsGeometry: Getter = () => invalidOperation('geometry shaders are not supported');
const needsTessellation: Getter = () => invalidOperation('tessellation is not supported');

const GETTERS: Readonly<Record<number, Getter>> = {
  [GL.DELETE_STATUS]: (program) => program.deleted,
  [GL.LINK_STATUS]: (program) => program.linkStatus,
  [GL.VALIDATE_STATUS]: (program) => program.validateStatus,
  [GL.INFO_LOG_LENGTH]: (program) => lengthInC(program.infoLog),
  [GL.ATTACHED_SHADERS]: (program) => program.shaders.length,
  [GL.PROGRAM_SEPARABLE]: (program) => program.separable,
  [GL.PROGRAM_BINARY_RETRIEVABLE_HINT]: (program) => program.binaryRetrievable,
  [GL.PROGRAM_BINARY_LENGTH]: () => 0,
  [GL.ACTIVE_ATTRIBUTES]: (program) => attributesOf(program).length,
  [GL.ACTIVE_ATTRIBUTE_MAX_LENGTH]: (program) => longestName(attributesOf(program)),
  [GL.ACTIVE_UNIFORMS]: countOf(GL.UNIFORM),
  [GL.ACTIVE_UNIFORM_MAX_LENGTH]: longestOf(GL.UNIFORM),
  [GL.ACTIVE_UNIFORM_BLOCKS]: countOf(GL.UNIFORM_BLOCK),
  [GL.ACTIVE_UNIFORM_BLOCK_MAX_NAME_LENGTH]: longestOf(GL.UNIFORM_BLOCK),
  [GL.ACTIVE_ATOMIC_COUNTER_BUFFERS]: countOf(GL.ATOMIC_COUNTER_BUFFER),
  [GL.TRANSFORM_FEEDBACK_VARYINGS]: countOf(GL.TRANSFORM_FEEDBACK_VARYING),
  [GL.TRANSFORM_FEEDBACK_VARYING_MAX_LENGTH]: longestOf(GL.TRANSFORM_FEEDBACK_VARYING),
  [GL.TRANSFORM_FEEDBACK_BUFFER_MODE]: (program) =>
    (program.linked ?? program).separateFeedback ? GL.SEPARATE_ATTRIBS : GL.INTERLEAVED_ATTRIBS,
  [GL.COMPUTE_WORK_GROUP_SIZE]: workGroupSize,
  [GL.GEOMETRY_VERTICES_OUT]: needsGeometry,
  [GL.GEOMETRY_INPUT_TYPE]: needsGeometry,
  [GL.GEOMETRY_OUTPUT_TYPE]: needsGeometry,
  [GL.GEOMETRY_SHADER_INVOCATIONS]: needsGeometry,
  [GL.TESS_CONTROL_OUTPUT_VERTICES]: needsTessellation,
  [GL.TESS_GEN_MODE]: needsTessellation,
  [GL.TESS_GEN_SPACING]: needsTessellation,
  [GL.TESS_GEN_VERTEX_ORDER]: needsTessellation,
  [GL.TESS_GEN_POINT_MODE]: needsTessellation,
};

export const PROGRAM_PARAMETERS = new EnumGroup('program parameter', Object.keys(GETTERS).map(Number));

/** Returns a program's status, how many of each thing it has, or its work group size. */
export function getProgramParameter(gl: Context, program: number, pname: number): number | boolean | number[] {
  const object = lookUpProgram(gl, program);
  gl.api.check(PROGRAM_PARAMETERS, pname);
  return GETTERS[pname](object);
}

/** Returns what the program's last link or validation found. */
export function getProgramInfoLog(gl: Context, program: number): string {
  return lookUpProgram(gl, program).infoLog;
}
