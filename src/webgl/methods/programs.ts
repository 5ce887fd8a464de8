import * as GL from '../../constants.generated';
import * as run from '../../gl/commands';
import type { Context } from '../../gl/context';
import { describeValue, invalidOperation, invalidValue } from '../../gl/errors';
import { linkageOf, lookUpProgram } from '../../gl/programs/objects';
import { alsoWhenLost, type Implementations } from '../facade';
import { INTERNAL, toEnums, toStrings } from '../idl';
import { activeInfo, precisionFormat, PROGRAMS, SHADERS, UniformLocation } from '../objects';
import type { Session } from '../session';
import { creator, deleter, tester } from './lifetime';

const programIn = (gl: Context, program: unknown): number => PROGRAMS.nameWhileAlive(gl, program);
const shaderIn = (gl: Context, shader: unknown): number => SHADERS.nameWhileAlive(gl, shader);

/** A name that is to be looked up in a program, or bound in it. */
function variableName(gl: Context, value: string): string {
  const name = `${value}`;
  const most = gl.api.name === 'webgl1' ? 256 : 1024;
  if (name.length > most) invalidValue(`a name has at most ${most} characters, and this one has ${name.length}`);
  if (/[^\t-\r -~]|["$'@\\`]/.test(name)) invalidValue(`${describeValue(name)} has a character that GLSL does not`);
  return name;
}

/** Compiling and linking end before their calls return. */
const isCompletionStatus = (gl: Context, pname: number): boolean =>
  pname >>> 0 === GL.COMPLETION_STATUS_KHR && gl.api.extensions.has('KHR_parallel_shader_compile');

function parameterGetter(
  nameIn: typeof programIn,
  get: (gl: Context, name: number, pname: number) => unknown,
): (session: Session, object: unknown, pname: number) => unknown {
  return alsoWhenLost(
    ({ gl }: Session, object: unknown, pname: number) => {
      const name = nameIn(gl, object);
      return isCompletionStatus(gl, pname) || get(gl, name, pname >>> 0);
    },
    ({ gl }, _object, pname) => isCompletionStatus(gl, pname) || null,
  );
}

export const webgl1 = {
  createShader: alsoWhenLost(
    ({ gl }: Session, type: number) => SHADERS.wrap(gl, run.createShader(gl, type >>> 0)),
    ({ gl }) => SHADERS.wrap(gl, 0),
  ),
  deleteShader: deleter(SHADERS, (gl, [name]) => run.deleteShader(gl, name)),
  isShader: tester(SHADERS),
  shaderSource: ({ gl }, shader, source) => run.shaderSource(gl, shaderIn(gl, shader), `${source}`),
  compileShader: ({ gl }, shader) => run.compileShader(gl, shaderIn(gl, shader)),
  getShaderParameter: parameterGetter(shaderIn, run.getShaderParameter),
  getShaderInfoLog: ({ gl }, shader) => run.getShaderInfoLog(gl, shaderIn(gl, shader)),
  getShaderSource: ({ gl }, shader) => run.getShaderSource(gl, shaderIn(gl, shader)),
  getShaderPrecisionFormat: ({ gl }, stage, precision) =>
    precisionFormat(run.getShaderPrecisionFormat(gl, stage >>> 0, precision >>> 0)),

  createProgram: creator(PROGRAMS, (gl) => [run.createProgram(gl)]),
  deleteProgram: deleter(PROGRAMS, (gl, [name]) => run.deleteProgram(gl, name)),
  isProgram: tester(PROGRAMS),
  attachShader: ({ gl }, program, shader) => run.attachShader(gl, programIn(gl, program), shaderIn(gl, shader)),
  detachShader: ({ gl }, program, shader) => run.detachShader(gl, programIn(gl, program), shaderIn(gl, shader)),
  getAttachedShaders: ({ gl }, program) =>
    lookUpProgram(gl, programIn(gl, program)).shaders.map((shader) => SHADERS.holding(gl, shader)!),
  linkProgram: ({ gl }, program) => run.linkProgram(gl, programIn(gl, program)),
  validateProgram: ({ gl }, program) => run.validateProgram(gl, programIn(gl, program)),
  useProgram: ({ gl }, program) => run.useProgram(gl, PROGRAMS.nameOrZero(gl, program)),
  getProgramParameter: parameterGetter(programIn, run.getProgramParameter),
  getProgramInfoLog: ({ gl }, program) => run.getProgramInfoLog(gl, programIn(gl, program)),

  bindAttribLocation: ({ gl }, program, index, value) => {
    const programName = programIn(gl, program);
    const name = variableName(gl, value);
    if (/^_?webgl_/.test(name))
      invalidOperation(`${describeValue(name)} starts with a prefix that WebGL keeps for itself`);
    run.bindAttribLocation(gl, programName, index >>> 0, name);
  },
  getActiveAttrib: ({ gl }, program, index) => activeInfo(run.getActiveAttrib(gl, programIn(gl, program), index >>> 0)),
  getActiveUniform: ({ gl }, program, index) =>
    activeInfo(run.getActiveUniform(gl, programIn(gl, program), index >>> 0)),
  getAttribLocation: ({ gl }, program, name) =>
    run.getAttribLocation(gl, programIn(gl, program), variableName(gl, name)),
  getUniformLocation: ({ gl }, program, name) => {
    const programName = programIn(gl, program);
    const location = run.getUniformLocation(gl, programName, variableName(gl, name));
    return location < 0 ? null : new UniformLocation(INTERNAL, lookUpProgram(gl, programName).linkage!, location);
  },
} satisfies Implementations<WebGLRenderingContext>;

export const webgl2 = {
  getFragDataLocation: ({ gl }, program, name) =>
    run.getFragDataLocation(gl, programIn(gl, program), variableName(gl, name)),
  transformFeedbackVaryings: ({ gl }, program, varyings, mode) =>
    run.transformFeedbackVaryings(gl, programIn(gl, program), toStrings(varyings), mode >>> 0),
  getTransformFeedbackVarying: ({ gl }, program, index) =>
    activeInfo(run.getTransformFeedbackVarying(gl, programIn(gl, program), index >>> 0)),
  getUniformIndices: ({ gl }, program, names) => run.getUniformIndices(gl, programIn(gl, program), toStrings(names)),
  getActiveUniforms: ({ gl }, program, indices, pname) =>
    run.getActiveUniforms(gl, programIn(gl, program), toEnums(indices), pname >>> 0),
  getUniformBlockIndex: ({ gl }, program, name) =>
    run.getUniformBlockIndex(gl, programIn(gl, program), variableName(gl, name)),
  getActiveUniformBlockName: ({ gl }, program, index) => {
    linkageOf(lookUpProgram(gl, programIn(gl, program)));
    return run.getActiveUniformBlockName(gl, programIn(gl, program), index >>> 0);
  },
  getActiveUniformBlockParameter: ({ gl }, program, index, pname) => {
    const value = run.getActiveUniformBlockParameter(gl, programIn(gl, program), index >>> 0, pname >>> 0);
    return Array.isArray(value) ? new Uint32Array(value) : value;
  },
  uniformBlockBinding: ({ gl }, program, index, binding) =>
    run.uniformBlockBinding(gl, programIn(gl, program), index >>> 0, binding >>> 0),
} satisfies Implementations<WebGL2RenderingContext>;
