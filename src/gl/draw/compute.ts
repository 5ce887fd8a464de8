import type { ProgramState } from '../../device/state';
import { LIMITS } from '../../limits';
import { checkRange } from '../arguments';
import type { Context } from '../context';
import { executableForDraw, resourcesForDraw } from '../programs/for-draw';
import { argumentBuffer, checkWordOffset } from './indirect';
import { reportWarnings } from './warnings';

const COMMAND_BYTES = 12;

function prepareDispatch(gl: Context): ProgramState {
  const executable = executableForDraw(gl, 'compute')!;
  return { program: executable.program, uniforms: executable.uniforms, resources: resourcesForDraw(gl, executable) };
}

/** Runs the compute shader over a grid of work groups. */
export function dispatchCompute(gl: Context, numGroupsX: number, numGroupsY: number, numGroupsZ: number): void {
  const state = prepareDispatch(gl);
  const groups = [numGroupsX, numGroupsY, numGroupsZ] as const;
  for (const count of groups) checkRange(count, 0, LIMITS.workGroupCount, 'each number of work groups');
  if (!groups.includes(0) && !gl.queries.discards()) gl.device.dispatch(state, groups);
  reportWarnings(gl);
}

/** Runs the compute shader over the grid whose size is at an offset in the DISPATCH_INDIRECT_BUFFER. */
export function dispatchComputeIndirect(gl: Context, indirect: number): void {
  const state = prepareDispatch(gl);
  checkWordOffset(indirect, 'the offset of the command');
  const bound = gl.buffers.dispatchIndirect;
  const buffer = argumentBuffer(gl, bound, 'DISPATCH_INDIRECT_BUFFER', indirect, COMMAND_BYTES, 'the command');
  if (!gl.queries.discards()) gl.device.dispatch(state, { buffer: buffer.storage, offset: indirect });
  reportWarnings(gl);
}
