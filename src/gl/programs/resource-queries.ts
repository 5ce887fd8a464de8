/** The program interface queries. */
import * as GL from '../../constants.generated';
import { locationCount } from '../../glsl/link/interface';
import { findElement, indexOfName, type BufferResource, type VariableResource } from '../../glsl/link/reflection';
import { checkList, checkString } from '../arguments';
import type { Context } from '../context';
import { enumName, invalidEnum, invalidOperation, invalidValue } from '../errors';
import { linkageOf, lookUpProgram } from './objects';
import {
  BUFFER_INTERFACES,
  longestName,
  NAMELESS_INTERFACES,
  propertyOf,
  resourceAt,
  resourcesOf,
} from './resource-properties';

function checkNamed(programInterface: number, reject: (rule: string) => never): void {
  if (NAMELESS_INTERFACES.includes(programInterface)) reject(`${enumName(programInterface)} resources have no names`);
}

/** Returns how many resources an interface has, its longest name, or the most variables in one of its buffers. */
export function getProgramInterfaceParameter(
  gl: Context,
  program: number,
  programInterface: number,
  pname: number,
): number {
  const resources = resourcesOf(lookUpProgram(gl, program), programInterface);
  switch (pname) {
    case GL.ACTIVE_RESOURCES:
      return resources.length;
    case GL.MAX_NAME_LENGTH:
      checkNamed(programInterface, invalidOperation);
      return longestName(resources);
    case GL.MAX_NUM_ACTIVE_VARIABLES:
      if (!BUFFER_INTERFACES.includes(programInterface))
        invalidOperation(`${enumName(programInterface)} resources hold no variables`);
      return Math.max(0, ...(resources as BufferResource[]).map(({ variables }) => variables.length));
    case GL.MAX_NUM_COMPATIBLE_SUBROUTINES:
      return invalidOperation('shader subroutines are not supported');
    default:
      invalidEnum(`${enumName(pname)} is not a program interface parameter`);
  }
}

/** Returns the index of a named resource, or `INVALID_INDEX`. */
export function getProgramResourceIndex(gl: Context, program: number, programInterface: number, name: string): number {
  const resources = resourcesOf(lookUpProgram(gl, program), programInterface);
  checkNamed(programInterface, invalidEnum);
  checkString(name, 'the name');
  return /^gl_(NextBuffer|SkipComponents)/.test(name) ? GL.INVALID_INDEX : indexOfName(resources, name) >>> 0;
}

/** Returns the name of a resource. */
export function getProgramResourceName(gl: Context, program: number, programInterface: number, index: number): string {
  const object = lookUpProgram(gl, program);
  checkNamed(programInterface, invalidEnum);
  return resourceAt(object, programInterface, index).name;
}

/** Returns properties of a resource, one after another. */
export function getProgramResource(
  gl: Context,
  program: number,
  programInterface: number,
  index: number,
  props: ArrayLike<number>,
): number[] {
  const object = lookUpProgram(gl, program);
  checkList(props, 'the properties');
  if (props.length === 0) invalidValue('the list of properties is empty');
  return Array.from(props).flatMap((property) => propertyOf(object, programInterface, index, property));
}

function findLocated(
  gl: Context,
  program: number,
  programInterface: number,
  name: string,
): { entry: VariableResource; element: number | null } | null {
  const object = lookUpProgram(gl, program);
  const resources = resourcesOf(object, programInterface) as VariableResource[];
  linkageOf(object);
  checkString(name, 'the name');
  const found = findElement(resources, name);
  return found && found.entry.location >= 0 ? found : null;
}

/** Returns the location of a uniform, input or output, or of one of its elements; or -1. */
export function getProgramResourceLocation(
  gl: Context,
  program: number,
  programInterface: number,
  name: string,
): number {
  if ([...BUFFER_INTERFACES, GL.BUFFER_VARIABLE, GL.TRANSFORM_FEEDBACK_VARYING].includes(programInterface)) {
    invalidEnum(`${enumName(programInterface)} resources have no locations`);
  }
  const found = findLocated(gl, program, programInterface, name);
  if (!found) return -1;
  const { entry, element } = found;
  return entry.location + (element ?? 0) * (programInterface === GL.UNIFORM ? 1 : locationCount(entry.type));
}

/** Returns the dual-source blending index of a fragment output, or -1. */
export function getProgramResourceLocationIndex(
  gl: Context,
  program: number,
  programInterface: number,
  name: string,
): number {
  if (programInterface !== GL.PROGRAM_OUTPUT) invalidEnum(`${enumName(programInterface)} is not PROGRAM_OUTPUT`);
  return findLocated(gl, program, programInterface, name)?.entry.colourIndex ?? -1;
}
