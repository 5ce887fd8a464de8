/** The kernel of every batch of draws: its first jobs do geometry, and the rest each draw a region. */
import { i32, i64, i8x16, signature, tableEntry, v128 } from '../../../kernel';
import type { DefinedFunction, FunctionBuilder, I32, ModuleBuilder } from '../../../kernel';
import { GEOMETRY_SIGNATURE, takeFromArena } from '../geometry/geometry-kernel';
import { POINTER, type Pointer } from '../layout/pointers';
import { BATCH, DRAW, JOB, PIECE, PRIMITIVE, SERIES, SHARE } from '../layout/records';
import { RASTER } from '../layout/scratch';
import { defineRegion } from '../raster/region';
import { JobResult, type Kernel, type Kernels, SOLE_JOB } from '../runtime';

/** A region looks at 32 primitives at a time, and culling writes one record more than it keeps. */
const SPAN_PADDING_BYTES = 64;

const JOB_OF_BATCH = signature([POINTER.batch, 'i32', POINTER.scratch], ['i32']);

/** Pads one of a job's lists of spans, and stores the span of them all. */
function closeSpans(f: FunctionBuilder, job: Pointer<'job'>, list: I32, total: number): void {
  // All ones touches nothing.
  const end = f.let(i32.add(list, i32.shl(i32.load(job, JOB.count), 1)));
  for (let offset = 0; offset < SPAN_PADDING_BYTES; offset += 16) f.do(v128.store(end, offset, v128.ones));
  const least = f.let(v128.ones);
  f.for(list, end, 16, (group) => f.set(least, i8x16.minU(least, v128.load(group))));
  for (const distance of [8, 4, 2]) {
    const rotation = Array.from({ length: 16 }, (_, byte) => (byte + distance) & 15);
    f.set(least, i8x16.minU(least, i8x16.shuffle(least, least, rotation)));
  }
  f.do(v128.store16Lane(job, total, least, 0));
}

/** Points the job's draw at its next unit of a series, and says whether there will be another. */
function takeUnit(f: FunctionBuilder, batch: Pointer<'batch'>, series: I32, job: Pointer<'job'>): I32 {
  const [share, draw] = [JOB.share, JOB.firstDraw].map((field) => f.let(i32.load(job, field)));
  const [unit, units] = [f.let(i64.load(share, SHARE.unit)), f.let(i64.load(series, SERIES.units))];
  const next = f.let(i64.add(unit, i64.extendI32U(i32.load(batch, BATCH.jobCount))));
  f.do(i64.store(share, SHARE.unit, next), i32.store(share, SHARE.next, i32.load(share, SHARE.start)));
  const fill = (): void => {
    const pieces = f.let(i64.extendI32U(i32.load(series, SERIES.pieceCount)));
    const place = i32.mul(i32.wrapI64(i64.remU(unit, pieces)), PIECE.BYTES);
    const piece = f.let(i32.add(i32.load(series, SERIES.pieces), place));
    for (let word = 0; word < PIECE.BYTES; word += 4) f.do(i32.store(draw, DRAW.begin + word, i32.load(piece, word)));
    const together = f.let(i32.load(series, SERIES.instancesInUnit));
    const first = f.let(i32.mul(i32.wrapI64(i64.divU(unit, pieces)), together));
    const left = f.let(i32.sub(i32.load(series, SERIES.instances), first));
    f.do(i32.store(draw, DRAW.firstInstance, first), i32.store(draw, DRAW.instances, i32.minU(left, together)));
  };
  f.if(i64.ltU(unit, units), fill, () => f.do(i32.store(job, JOB.firstDraw, 0)));
  return i64.ltU(next, units);
}

function defineGeometryJob(module: ModuleBuilder): DefinedFunction<typeof JOB_OF_BATCH> {
  return module.function('geometryJob', JOB_OF_BATCH, (f, batch, number, scratch) => {
    const job = f.let(i32.add(i32.load(batch, BATCH.jobs), i32.mul(number, JOB.BYTES)));
    const series = f.let(i32.load(batch, BATCH.series));
    const result = f.let(i32.const(JobResult.DONE));
    f.if(series, () => f.set(result, i32.select(takeUnit(f, batch, series, job), JobResult.AGAIN, JobResult.DONE)));

    const capacity = f.let(i32.add(i32.load(job, JOB.capacity), 1));
    const takeSpans = (): I32 => takeFromArena(f, job, i32.add(i32.shl(capacity, 1), SPAN_PADDING_BYTES));
    const hasColumns = f.let(i32.gtU(i32.load(batch, BATCH.columns), 1));
    f.do(
      i32.store(job, JOB.bands, takeSpans()),
      i32.store(job, JOB.primitives, takeFromArena(f, job, i32.mul(capacity, PRIMITIVE.BYTES))),
      ...[JOB.columns, JOB.count, JOB.spans].map((field) => i32.store(job, field, 0)),
    );
    f.if(hasColumns, () => f.do(i32.store(job, JOB.columns, takeSpans())));
    const draw = f.let(i32.load(job, JOB.firstDraw));
    f.while(draw, () => {
      f.call(tableEntry(i32.load(draw, DRAW.geometryKernel), GEOMETRY_SIGNATURE), draw, job, batch, scratch);
      f.set(draw, i32.load(draw, DRAW.next));
    });
    closeSpans(f, job, f.let(i32.load(job, JOB.bands)), JOB.spans);
    f.if(hasColumns, () => closeSpans(f, job, f.let(i32.load(job, JOB.columns)), JOB.spans + 2));
    f.return(result);
  });
}

export function batchKernel(kernels: Kernels): Kernel {
  return kernels.shared('batch', (module) => {
    const geometryJob = defineGeometryJob(module);
    const drawRegion = defineRegion(kernels, module);
    return module.function('batch', JOB_OF_BATCH, (f, batch, job, scratch) => {
      const geometryJobs = f.let(i32.load(batch, BATCH.jobCount));
      f.if(i32.ltU(job, geometryJobs), () => f.return(...f.call(geometryJob, batch, job, scratch)));
      const work = i32.load(scratch, RASTER.work);
      const isBrief = i32.ltU(work, i32.load(batch, BATCH.briefWork));
      f.if(i32.eq(job, SOLE_JOB), () => {
        f.call(geometryJob, batch, i32.const(0), scratch);
        f.do(i32.store(scratch, RASTER.work, 0));
        const region = f.let(i32.const(0));
        f.while(i32.and(isBrief, i32.ltU(region, i32.load(batch, BATCH.regions))), () => {
          f.call(drawRegion, batch, region, scratch);
          f.increase(region, 1);
        });
        f.return(i32.add(region, JobResult.AHEAD));
      });
      f.do(i32.store(scratch, RASTER.work, 0));
      f.call(drawRegion, batch, i32.sub(job, geometryJobs), scratch);
      f.return(i32.select(work, JobResult.DONE, JobResult.EMPTY));
    });
  });
}
