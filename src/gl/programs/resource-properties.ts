/** The program interfaces, and the properties that the resources of each one have. */
import { CONSTANTS } from '../../constants.evaluated';
import * as GL from '../../constants.generated';
import {
  STAGE_BITS,
  type BufferResource,
  type LeafType,
  type Reflection,
  type Resource,
  type VariableResource,
} from '../../glsl/link/reflection';
import { describeValue, enumName, invalidEnum, invalidOperation, invalidValue } from '../errors';
import { describeObject } from '../names';
import type { Linkage } from './linkage';
import type { ProgramObject } from './objects';

const INTERFACES = new Map<number, keyof Reflection>([
  [GL.PROGRAM_INPUT, 'inputs'],
  [GL.PROGRAM_OUTPUT, 'outputs'],
  [GL.UNIFORM, 'uniforms'],
  [GL.BUFFER_VARIABLE, 'bufferVariables'],
  [GL.TRANSFORM_FEEDBACK_VARYING, 'feedbackVaryings'],
  [GL.UNIFORM_BLOCK, 'uniformBlocks'],
  [GL.SHADER_STORAGE_BLOCK, 'storageBlocks'],
  [GL.ATOMIC_COUNTER_BUFFER, 'counterBuffers'],
  [GL.TRANSFORM_FEEDBACK_BUFFER, 'feedbackBuffers'],
]);

/** These are always empty. */
const isSubroutineInterface = (value: number): boolean =>
  Number.isInteger(value) && value >= GL.VERTEX_SUBROUTINE && value <= GL.COMPUTE_SUBROUTINE_UNIFORM;

export const NAMELESS_INTERFACES: readonly number[] = [GL.ATOMIC_COUNTER_BUFFER, GL.TRANSFORM_FEEDBACK_BUFFER];
const SHADER_BUFFERS = [GL.UNIFORM_BLOCK, GL.SHADER_STORAGE_BLOCK, GL.ATOMIC_COUNTER_BUFFER];
export const BUFFER_INTERFACES: readonly number[] = [...SHADER_BUFFERS, GL.TRANSFORM_FEEDBACK_BUFFER];
const MEMBERS = [GL.UNIFORM, GL.BUFFER_VARIABLE];
const EDGES = [GL.PROGRAM_INPUT, GL.PROGRAM_OUTPUT];
const VARIABLES = [...MEMBERS, ...EDGES, GL.TRANSFORM_FEEDBACK_VARYING];
const REFERENCED = [...MEMBERS, ...EDGES, ...SHADER_BUFFERS];

/** Empty unless the program's last link succeeded. */
export function resourcesOf(program: ProgramObject, programInterface: number): readonly Resource[] {
  const list = INTERFACES.get(programInterface);
  if (!list && !isSubroutineInterface(programInterface))
    invalidEnum(`${enumName(programInterface)} is not a program interface`);
  return (list && program.linked?.reflection[list]) || [];
}

export function resourceAt(program: ProgramObject, programInterface: number, index: number): Resource {
  const list = resourcesOf(program, programInterface);
  if (Number.isInteger(index) && list[index]) return list[index];
  const owner = describeObject('program', program);
  invalidValue(
    `${owner} has ${list.length} of ${enumName(programInterface)}, and the index is ${describeValue(index)}`,
  );
}

const SCALAR_NAMES = { float: 'FLOAT', int: 'INT', uint: 'UNSIGNED_INT', bool: 'BOOL' };

function typeName(type: LeafType): string {
  if (type.kind === 'void') return 'NONE';
  if (type.kind === 'counter') return 'UNSIGNED_INT_ATOMIC_COUNTER';
  if (type.kind === 'numeric') {
    const suffix = type.columns > 1 ? `_MAT${type.name.slice(3)}` : type.rows > 1 ? `_VEC${type.rows}` : '';
    return SCALAR_NAMES[type.scalar] + suffix;
  }
  const prefix = type.numberClass === 'float' ? '' : `${SCALAR_NAMES[type.numberClass]}_`;
  const suffix = type.kind === 'sampler' && type.shadow ? '_SHADOW' : '';
  return `${prefix}${type.kind}_${type.shape.name}${suffix}`.toUpperCase();
}

type Property = [
  interfaces: readonly number[],
  read: (resource: VariableResource & BufferResource, linkage: Linkage) => number | readonly number[],
];

const referencedBy = (bit: number): Property => [REFERENCED, ({ stages }) => (stages & bit ? 1 : 0)];

const PROPERTIES = new Map<number, Property>([
  [GL.NAME_LENGTH, [[...VARIABLES, GL.UNIFORM_BLOCK, GL.SHADER_STORAGE_BLOCK], ({ name }) => name.length + 1]],
  [GL.TYPE, [VARIABLES, ({ type }) => CONSTANTS[typeName(type)]]],
  [GL.ARRAY_SIZE, [VARIABLES, (variable) => variable.arraySize]],
  [GL.OFFSET, [[...MEMBERS, GL.TRANSFORM_FEEDBACK_VARYING], (variable) => variable.offset]],
  [GL.BLOCK_INDEX, [MEMBERS, (variable) => variable.blockIndex]],
  [GL.ARRAY_STRIDE, [MEMBERS, (variable) => variable.arrayStride]],
  [GL.MATRIX_STRIDE, [MEMBERS, (variable) => variable.matrixStride]],
  [GL.IS_ROW_MAJOR, [MEMBERS, (variable) => Number(variable.rowMajor)]],
  [GL.ATOMIC_COUNTER_BUFFER_INDEX, [[GL.UNIFORM], (variable) => variable.counterBufferIndex]],
  [GL.TOP_LEVEL_ARRAY_SIZE, [[GL.BUFFER_VARIABLE], (variable) => variable.topLevelArraySize]],
  [GL.TOP_LEVEL_ARRAY_STRIDE, [[GL.BUFFER_VARIABLE], (variable) => variable.topLevelArrayStride]],
  [GL.LOCATION, [[GL.UNIFORM, ...EDGES], (variable) => variable.location]],
  [GL.LOCATION_INDEX, [[GL.PROGRAM_OUTPUT], (variable) => variable.colourIndex]],
  [GL.LOCATION_COMPONENT, [EDGES, (variable) => variable.component]],
  [GL.IS_PER_PATCH, [EDGES, () => 0]],
  [GL.TRANSFORM_FEEDBACK_BUFFER_INDEX, [[GL.TRANSFORM_FEEDBACK_VARYING], (variable) => variable.feedbackBufferIndex]],
  [GL.BUFFER_BINDING, [BUFFER_INTERFACES, ({ slot, binding }, linkage) => linkage.bufferBindings[slot] ?? binding]],
  [GL.BUFFER_DATA_SIZE, [SHADER_BUFFERS, (buffer) => buffer.bytes]],
  [GL.TRANSFORM_FEEDBACK_BUFFER_STRIDE, [[GL.TRANSFORM_FEEDBACK_BUFFER], (buffer) => buffer.bytes]],
  [GL.NUM_ACTIVE_VARIABLES, [BUFFER_INTERFACES, (buffer) => buffer.variables.length]],
  [GL.ACTIVE_VARIABLES, [BUFFER_INTERFACES, (buffer) => buffer.variables]],
  [GL.REFERENCED_BY_VERTEX_SHADER, referencedBy(STAGE_BITS.vertex)],
  [GL.REFERENCED_BY_FRAGMENT_SHADER, referencedBy(STAGE_BITS.fragment)],
  [GL.REFERENCED_BY_COMPUTE_SHADER, referencedBy(STAGE_BITS.compute)],
  [GL.REFERENCED_BY_GEOMETRY_SHADER, referencedBy(0)],
  [GL.REFERENCED_BY_TESS_CONTROL_SHADER, referencedBy(0)],
  [GL.REFERENCED_BY_TESS_EVALUATION_SHADER, referencedBy(0)],
  [GL.NUM_COMPATIBLE_SUBROUTINES, [[], () => 0]],
  [GL.COMPATIBLE_SUBROUTINES, [[], () => []]],
]);

/** One number, except for `ACTIVE_VARIABLES`. */
export function propertyOf(
  program: ProgramObject,
  programInterface: number,
  index: number,
  property: number,
): number[] {
  const resource = resourceAt(program, programInterface, index) as VariableResource & BufferResource;
  const [interfaces, read] =
    PROPERTIES.get(property) ?? invalidEnum(`${enumName(property)} is not a resource property`);
  if (!interfaces.includes(programInterface)) {
    invalidOperation(`${enumName(programInterface)} has no property ${enumName(property)}`);
  }
  return [read(resource, program.linkage!)].flat();
}

export function longestName(resources: readonly Resource[]): number {
  return resources.reduce((longest, { name }) => Math.max(longest, name.length + 1), 0);
}
