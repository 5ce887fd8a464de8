import { LIMITS } from '../../../limits';
import { type DefinedFunction, i32, i64, type ModuleBuilder } from '../../../kernel';
import type { WorkGroups } from '../../device';
import type { ProgramState } from '../../state';
import type { SoftwareBuffer } from '../buffer/buffer';
import { type Crossing, JOB_SIGNATURE, stopIfAsked, type Stream } from '../runtime';
import type { SoftwareProgram } from '../shader';
import { DISPATCH, WorkGroup } from './work-group';

const NANOSECONDS_PER_INSTRUCTION = 0.4;
const JOB_NANOSECONDS = 50_000;
const MOST_JOBS = 4096;
/** Stands in for the counts of an indirect dispatch that pending work has yet to write. */
const UNKNOWN_NANOSECONDS = 128 * JOB_NANOSECONDS;

const workGroups = new WeakMap<SoftwareProgram, { group: WorkGroup; nanoseconds: number }>();

/** A job is long enough unless it is the only one, and then there is nothing to lose. */
const always: Crossing = () => i32.const(1);

/** Each job takes an equal run of work groups, counted along x, then y, then z. */
function buildKernel(module: ModuleBuilder, group: WorkGroup): DefinedFunction {
  return module.function('dispatch', JOB_SIGNATURE, (f, args, job, scratch) => {
    const countsAddress = f.let(i32.load(args, DISPATCH.countsAddress));
    const counts = [0, 4, 8].map((offset) => f.let(i32.load(countsAddress, offset)));
    // An indirect dispatch with a count of zero, or past the limit, does nothing.
    for (const count of counts) f.if(i32.geU(i32.sub(count, 1), LIMITS.workGroupCount), () => f.return());
    const [width, height, depth] = counts.map((count) => i64.extendI32U(count));
    const total = f.let(i64.mul(i64.mul(width, height), depth));
    const jobs = i64.extendI32U(i32.load(args, DISPATCH.jobs));
    const [index, end] = [job, i32.add(job, 1)].map((at) => f.let(i64.divU(i64.mul(total, i64.extendI32U(at)), jobs)));
    const row = f.let(i64.divU(index, width));
    const [x, y, z] = [i64.remU(index, width), i64.remU(row, height), i64.divU(row, height)].map((id) =>
      f.let(i32.wrapI64(id)),
    );

    f.while(i64.ltU(index, end), () => {
      stopIfAsked(f, scratch);
      group.emit(module, f, [args, scratch, x, y, z]);
      f.set(index, i64.add(index, 1));
      f.increase(x, 1);
      for (const [axis, [id, carry]] of [
        [x, y],
        [y, z],
      ].entries()) {
        f.if(i32.eq(id, counts[axis]), () => {
          f.set(id, i32.const(0));
          f.increase(carry, 1);
        });
      }
    });
  });
}

function prepare(program: SoftwareProgram): { group: WorkGroup; nanoseconds: number } {
  let prepared = workGroups.get(program);
  if (!prepared) {
    const group = new WorkGroup(program);
    workGroups.set(program, (prepared = { group, nanoseconds: group.instructions * NANOSECONDS_PER_INSTRUCTION }));
  }
  return prepared;
}

export function dispatch(stream: Stream, state: ProgramState, groups: WorkGroups): void {
  const program = state.program as SoftwareProgram;
  const { group, nanoseconds } = prepare(program);
  const kernel = program.variant(
    'compute',
    (module) => buildKernel(module, group),
    () => (group.mostBlocks > 1 ? always : null),
  );
  const args = stream.beginTask(DISPATCH.BYTES);
  const buffer = 'buffer' in groups ? (groups.buffer as SoftwareBuffer) : null;
  const pending = buffer !== null && stream.isBeingWritten(buffer.usage);
  const uniforms = program.writeUniforms(stream, state.uniforms);
  const resources = program.writeResources(stream, state.resources);

  const { u32 } = stream.heap;
  const source = 'buffer' in groups ? buffer!.address + groups.offset : 0;
  const counts = 'buffer' in groups ? u32.subarray(source / 4, source / 4 + 3) : groups;
  const total = pending ? MOST_JOBS : counts[0] * counts[1] * counts[2];
  const estimate = pending ? UNKNOWN_NANOSECONDS : total * nanoseconds;
  // One job even for no work groups, since the resources are marked as used by this task.
  const jobs = Math.max(Math.min(Math.ceil(estimate / JOB_NANOSECONDS), total, MOST_JOBS), 1);
  if (pending) stream.reads(buffer.usage);
  u32[(args + DISPATCH.uniforms) / 4] = uniforms;
  u32[(args + DISPATCH.resources) / 4] = resources;
  u32[(args + DISPATCH.fuel) / 4] = stream.fuel;
  u32[(args + DISPATCH.jobs) / 4] = jobs;
  u32[(args + DISPATCH.countsAddress) / 4] = pending ? source : args + DISPATCH.counts;
  u32.set(counts, (args + DISPATCH.counts) / 4);
  if (group.loops || jobs === MOST_JOBS) stream.noteUnbounded(group.loops);
  // Some shaders wait for the work groups before their own, though no specification promises that those have begun.
  stream.submit(kernel, args, jobs, estimate, true);
}
