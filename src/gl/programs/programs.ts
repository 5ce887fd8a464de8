import { LinkError } from '../../glsl/shader';
import type { Context } from '../context';
import { Dirty } from '../dirty';
import { invalidOperation } from '../errors';
import { describeObject } from '../names';
import { Linkage } from './linkage';
import { linkageOf, lookUpProgram, lookUpShader, ProgramObject } from './objects';
import { samplerConflict } from './sampler-conflict';
import { compileShader, createShader, deleteShader, joinSource, shaderSource } from './shaders';
import { replaceProgram } from './state';

/** Makes an empty program and returns its name. */
export function createProgram(gl: Context): number {
  const names = gl.shared.programs;
  const name = names.reserve();
  return names.set(name, new ProgramObject(name, names)).name;
}

/** Deletes a program, once no context uses it. */
export function deleteProgram(gl: Context, program: number): void {
  if (program !== 0) lookUpProgram(gl, program).delete();
}

/** Whether the name is that of a program. */
export function isProgram(gl: Context, program: number): boolean {
  return gl.shared.programs.get(program) instanceof ProgramObject;
}

/** Adds a shader to those that the program's next link will use. */
export function attachShader(gl: Context, program: number, shader: number): void {
  const object = lookUpProgram(gl, program);
  const added = lookUpShader(gl, shader);
  if (object.shaders.includes(added)) invalidOperation(`${describeObject('shader', added)} is already attached`);
  if (gl.api.es && object.shaders.some(({ stage }) => stage === added.stage)) {
    invalidOperation(`${describeObject('program', object)} already has a ${added.stage} shader`);
  }
  added.retain();
  object.shaders.push(added);
}

/** Removes a shader from a program. What has been linked stays as it is. */
export function detachShader(gl: Context, program: number, shader: number): void {
  const object = lookUpProgram(gl, program);
  const removed = lookUpShader(gl, shader);
  const index = object.shaders.indexOf(removed);
  if (index < 0)
    invalidOperation(`${describeObject('shader', removed)} is not attached to ${describeObject('program', object)}`);
  object.shaders.splice(index, 1);
  removed.release();
}

/** Returns the names of a program's shaders. */
export function getAttachedShaders(gl: Context, program: number): number[] {
  return lookUpProgram(gl, program).shaders.map(({ name }) => name);
}

function link(gl: Context, program: ProgramObject): Linkage {
  const units = program.shaders.map((shader) => {
    if (shader.compiled) return shader.compiled;
    const cause = shader.infoLog === '' ? 'has not been compiled' : `did not compile:\n${shader.infoLog.trimEnd()}`;
    throw new LinkError(`the ${describeObject(`${shader.stage} shader`, shader)} ${cause}`);
  });
  const { separable, attributeBindings, colourBindings, feedbackVaryings, separateFeedback } = program;
  const settings = { separable, attributeBindings, colourBindings, feedbackVaryings, separateFeedback };
  return new Linkage(gl.device, { units, webgl: gl.api.es, ...settings });
}

/** Links a program's shaders; `LINK_STATUS` and `getProgramInfoLog` tell how it went. */
export function linkProgram(gl: Context, program: number): void {
  const object = lookUpProgram(gl, program);
  if (gl.shared.contexts.some((context) => context.feedback.usesProgram(object))) {
    invalidOperation(`transform feedback is capturing from ${describeObject('program', object)}`);
  }
  try {
    object.install(link(gl, object));
    object.linkStatus = true;
    object.infoLog = '';
  } catch (error) {
    if (!(error instanceof LinkError)) throw error;
    if (gl.api.es) object.install(null);
    object.linkStatus = false;
    object.infoLog = `error: ${error.message}\n`;
  }
  object.validateStatus = false;
  gl.touchShared(Dirty.PROGRAM | Dirty.RESOURCES);
}

/** Every call that changes which programs run starts with this. */
export function checkNotCapturing(gl: Context): void {
  const { active, paused } = gl.feedback.bound;
  if (active && !paused)
    invalidOperation('the program cannot change while transform feedback is active and not paused');
}

/** Makes a linked program the one that draws, dispatches and `uniform…` calls use; 0 is none. */
export function useProgram(gl: Context, program: number): void {
  const object = program === 0 ? null : lookUpProgram(gl, program);
  if (object) linkageOf(object);
  checkNotCapturing(gl);
  if (object === gl.programs.current) return;
  gl.programs.current = replaceProgram(gl.programs.current, object);
  gl.dirty |= Dirty.PROGRAM | Dirty.RESOURCES;
}

/** Checks whether the program could run now; `VALIDATE_STATUS` and `getProgramInfoLog` tell the result. */
export function validateProgram(gl: Context, program: number): void {
  const object = lookUpProgram(gl, program);
  const fault = object.linkStatus ? samplerConflict([object.linkage!], null) : null;
  object.validateStatus = object.linkStatus && fault === null;
  if (object.linkStatus) object.infoLog = fault === null ? '' : `error: ${fault}\n`;
}

/** Compiles and links a separable program with one shader, and returns its name. */
export function createShaderProgramv(gl: Context, type: number, strings: string | readonly string[]): number {
  const source = joinSource(strings);
  const shader = createShader(gl, type);
  shaderSource(gl, shader, source);
  compileShader(gl, shader);
  const program = createProgram(gl);
  lookUpProgram(gl, program).separable = true;
  attachShader(gl, program, shader);
  deleteShader(gl, shader);
  linkProgram(gl, program);
  detachShader(gl, program, shader);
  return program;
}
