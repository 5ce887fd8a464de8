import * as GL from '../../constants.generated';
import { buildShader } from '../../glsl/cache/build';
import type { Stage } from '../../glsl/ir/ir';
import { EnumGroup } from '../api';
import { checkString } from '../arguments';
import type { Context } from '../context';
import { enumName, invalidEnum } from '../errors';
import { lookUpShader, SHADER_TYPES, ShaderObject } from './objects';

const STAGES = new Map(Object.entries(SHADER_TYPES).map(([stage, type]) => [type, stage as Stage]));

export const LEFT_OUT_STAGES: ReadonlyMap<number, string> = new Map([
  [GL.GEOMETRY_SHADER, 'geometry'],
  [GL.TESS_CONTROL_SHADER, 'tessellation control'],
  [GL.TESS_EVALUATION_SHADER, 'tessellation evaluation'],
]);

export const SHADER_PARAMETERS = new EnumGroup('shader parameter', [
  GL.SHADER_TYPE,
  GL.DELETE_STATUS,
  GL.COMPILE_STATUS,
  GL.INFO_LOG_LENGTH,
  GL.SHADER_SOURCE_LENGTH,
  GL.SPIR_V_BINARY,
]);

export function stageOf(gl: Context, type: number): Stage {
  const stage = STAGES.get(type);
  if (stage && !(gl.api.es && stage === 'compute')) return stage;
  const leftOut = gl.api.es ? undefined : LEFT_OUT_STAGES.get(type);
  invalidEnum(leftOut ? `${leftOut} shaders are not supported` : `${enumName(type)} is not a shader type`);
}

/** The length that C would report: in bytes, with the terminator, or 0 for an empty string. */
export function lengthInC(text: string): number {
  return text === '' ? 0 : new Blob([text]).size + 1;
}

/** Makes a vertex, fragment or compute shader and returns its name. */
export function createShader(gl: Context, type: number): number {
  const stage = stageOf(gl, type);
  const names = gl.shared.programs;
  const name = names.reserve();
  return names.set(name, new ShaderObject(name, names, stage)).name;
}

/** Deletes a shader, once no program has it attached. */
export function deleteShader(gl: Context, shader: number): void {
  if (shader !== 0) lookUpShader(gl, shader).delete();
}

/** Whether the name is that of a shader. */
export function isShader(gl: Context, shader: number): boolean {
  return gl.shared.programs.get(shader) instanceof ShaderObject;
}

export function joinSource(source: string | readonly string[]): string {
  const parts: readonly string[] = Array.isArray(source) ? source : [source];
  for (const part of parts) checkString(part, 'the source');
  return parts.join('');
}

/** Sets a shader's GLSL source, from one string or several. */
export function shaderSource(gl: Context, shader: number, source: string | readonly string[]): void {
  lookUpShader(gl, shader).source = joinSource(source);
}

/** Compiles a shader's source; `COMPILE_STATUS` and `getShaderInfoLog` tell how it went. */
export function compileShader(gl: Context, shader: number): void {
  const object = lookUpShader(gl, shader);
  const result = buildShader(object.source, {
    stage: object.stage,
    api: gl.api.name,
    webglExtensions: gl.api.extensions,
  });
  object.compiled = result.shader;
  object.infoLog = result.log;
}

/** Does nothing: what the compiler keeps is bounded, and serves other contexts too. */
export function releaseShaderCompiler(_gl: Context): void {}

/** Returns a shader's type, status or text lengths. */
export function getShaderParameter(gl: Context, shader: number, pname: number): number | boolean {
  const object = lookUpShader(gl, shader);
  gl.api.check(SHADER_PARAMETERS, pname);
  switch (pname) {
    case GL.SHADER_TYPE:
      return SHADER_TYPES[object.stage];
    case GL.DELETE_STATUS:
      return object.deleted;
    case GL.COMPILE_STATUS:
      return object.compiled !== null;
    case GL.SPIR_V_BINARY:
      return false;
    default:
      return lengthInC(pname === GL.INFO_LOG_LENGTH ? object.infoLog : object.source);
  }
}

/** Returns the errors and warnings of a shader's last compilation. */
export function getShaderInfoLog(gl: Context, shader: number): string {
  return lookUpShader(gl, shader).infoLog;
}

/** Returns a shader's source. */
export function getShaderSource(gl: Context, shader: number): string {
  return lookUpShader(gl, shader).source;
}

export interface PrecisionFormat {
  rangeMin: number;
  rangeMax: number;
  precision: number;
}

/** Returns the range and precision of a GLSL ES precision qualifier. All of them have 32 bits. */
export function getShaderPrecisionFormat(gl: Context, shaderType: number, precisionType: number): PrecisionFormat {
  if (stageOf(gl, shaderType) === 'compute') invalidEnum('the shader type must be VERTEX_SHADER or FRAGMENT_SHADER');
  switch (precisionType) {
    case GL.LOW_FLOAT:
    case GL.MEDIUM_FLOAT:
    case GL.HIGH_FLOAT:
      return { rangeMin: 127, rangeMax: 127, precision: 23 };
    case GL.LOW_INT:
    case GL.MEDIUM_INT:
    case GL.HIGH_INT:
      return { rangeMin: 31, rangeMax: 30, precision: 0 };
    default:
      invalidEnum(`${enumName(precisionType)} is not a precision type`);
  }
}
