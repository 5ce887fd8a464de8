import * as GL from '../../constants.generated';
import type { Stage } from '../../glsl/ir/ir';
import { STAGE_BITS } from '../../glsl/link/reflection';
import { checkUint, makeNames } from '../arguments';
import type { Context } from '../context';
import { Dirty } from '../dirty';
import { describeValue, invalidOperation, invalidValue, Rejection } from '../errors';
import { describeObject } from '../names';
import { deleteNamed } from '../object-names';
import { joinStages } from './join';
import { linkageOf, lookUpProgram } from './objects';
import { checkNotCapturing } from './programs';
import { samplerConflict } from './sampler-conflict';
import { LEFT_OUT_STAGES, lengthInC, stageOf } from './shaders';
import { PipelineObject, replaceProgram } from './state';

const STAGES = Object.keys(STAGE_BITS) as Stage[];
const EVERY_STAGE_BIT = 63;

/** Any use of a generated name makes its object. */
function lookUpPipeline(gl: Context, name: number): PipelineObject {
  const { pipelines } = gl.programs;
  if (!pipelines.isInUse(name)) invalidOperation(`${describeValue(name)} is not the name of a program pipeline`);
  return pipelines.get(name) ?? pipelines.set(name, new PipelineObject(name));
}

/** Why the pipeline cannot run, if it cannot. */
export function pipelineFault(pipeline: PipelineObject): string | null {
  const { stages } = pipeline;
  if (!stages.vertex && !stages.fragment && !stages.compute) {
    return `${describeObject('program pipeline', pipeline)} has no programs`;
  }
  for (const stage of STAGES) {
    const program = stages[stage];
    if (!program) continue;
    const { linked } = program.linkage!;
    if (!linked.separable) return `${describeObject('program', program)} was linked again without PROGRAM_SEPARABLE`;
    const unused = STAGES.find((other) => linked.stages[other] && stages[other] !== program);
    if (unused) return `the pipeline uses ${describeObject('program', program)}, but not its ${unused} stage`;
  }
  return null;
}

/** Reserves names for program pipelines. */
export function genProgramPipelines(gl: Context, n: number): number[] {
  return makeNames(n, () => gl.programs.pipelines.reserve());
}

/** Makes program pipelines and returns their names. */
export function createProgramPipelines(gl: Context, n: number): number[] {
  return makeNames(n, () => lookUpPipeline(gl, gl.programs.pipelines.reserve()).name);
}

/** Deletes program pipelines, and unbinds the one that is bound. */
export function deleteProgramPipelines(gl: Context, pipelines: ArrayLike<number>): void {
  const { programs } = gl;
  deleteNamed(programs.pipelines, pipelines, (object) => {
    if (object === programs.pipeline) {
      programs.pipeline = null;
      gl.dirty |= Dirty.PROGRAM | Dirty.RESOURCES;
    }
    object.release();
  });
}

/** Whether the name is that of a program pipeline. */
export function isProgramPipeline(gl: Context, pipeline: number): boolean {
  return gl.programs.pipelines.get(pipeline) !== undefined;
}

/** Binds the pipeline that runs while no program is in use; 0 is none. */
export function bindProgramPipeline(gl: Context, pipeline: number): void {
  checkNotCapturing(gl);
  gl.programs.pipeline = pipeline === 0 ? null : lookUpPipeline(gl, pipeline);
  gl.dirty |= Dirty.PROGRAM | Dirty.RESOURCES;
}

/** Takes some of a pipeline's stages from a separable program; 0 empties them. */
export function useProgramStages(gl: Context, pipeline: number, stages: number, program: number): void {
  checkUint(stages, 'the stages');
  if (stages !== GL.ALL_SHADER_BITS && stages > EVERY_STAGE_BIT)
    invalidValue(`0x${stages.toString(16)} has bits that name no stage`);
  const source = program === 0 ? null : lookUpProgram(gl, program);
  const linked = source && linkageOf(source).linked;
  if (linked && !linked.separable)
    invalidOperation(`${describeObject('program', source)} was linked without PROGRAM_SEPARABLE`);
  const object = lookUpPipeline(gl, pipeline);
  if (object === gl.programs.pipeline && !gl.programs.current) checkNotCapturing(gl);
  for (const stage of STAGES) {
    if (!(stages & STAGE_BITS[stage])) continue;
    object.stages[stage] = replaceProgram(object.stages[stage], linked?.stages[stage] ? source : null);
  }
  gl.dirty |= Dirty.PROGRAM | Dirty.RESOURCES;
}

/** Chooses the program that `uniform…` calls set while the pipeline is bound. */
export function activeShaderProgram(gl: Context, pipeline: number, program: number): void {
  const active = program === 0 ? null : lookUpProgram(gl, program);
  if (active) linkageOf(active);
  const object = lookUpPipeline(gl, pipeline);
  object.active = replaceProgram(object.active, active);
}

function stageFault(gl: Context, { stages }: PipelineObject): string | null {
  const [vertex, fragment] = [stages.vertex?.linkage, stages.fragment?.linkage];
  try {
    if (vertex && fragment && vertex !== fragment) joinStages(gl, vertex, fragment);
  } catch (error) {
    if (error instanceof Rejection) return error.rule;
    throw error;
  }
  return samplerConflict(
    Object.values(stages).flatMap((program) => program?.linkage ?? []),
    null,
  );
}

/** Checks whether the pipeline could run now; `VALIDATE_STATUS` and the info log tell the result. */
export function validateProgramPipeline(gl: Context, pipeline: number): void {
  const object = lookUpPipeline(gl, pipeline);
  const fault = pipelineFault(object) ?? stageFault(gl, object);
  object.validateStatus = fault === null;
  object.infoLog = fault === null ? '' : `error: ${fault}\n`;
}

/** Returns a pipeline's status, its active program, or the program of one stage. */
export function getProgramPipelineParameter(gl: Context, pipeline: number, pname: number): number | boolean {
  const object = lookUpPipeline(gl, pipeline);
  if (pname === GL.ACTIVE_PROGRAM) return object.active?.name ?? 0;
  if (pname === GL.VALIDATE_STATUS) return object.validateStatus;
  if (pname === GL.INFO_LOG_LENGTH) return lengthInC(object.infoLog);
  return LEFT_OUT_STAGES.has(pname) ? 0 : (object.stages[stageOf(gl, pname)]?.name ?? 0);
}

/** Returns what the pipeline's last validation found. */
export function getProgramPipelineInfoLog(gl: Context, pipeline: number): string {
  if (!gl.programs.pipelines.isInUse(pipeline))
    invalidValue(`${describeValue(pipeline)} is not the name of a program pipeline`);
  return gl.programs.pipelines.get(pipeline)?.infoLog ?? '';
}
