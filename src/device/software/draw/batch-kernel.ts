/** The kernel of every batch of draws: its first jobs do geometry, and the rest each draw a band. */
import { atomic, i32, i8x16, signature, tableEntry, v128 } from '../../../kernel';
import type { DefinedFunction, FunctionBuilder, I32, ModuleBuilder } from '../../../kernel';
import { GEOMETRY_SIGNATURE, takeFromArena } from '../geometry/geometry-kernel';
import { defineBand } from '../raster/band';
import type { Kernel, Kernels } from '../runtime';
import { BATCH, DRAW, JOB, PRIMITIVE, SHARE } from '../layout/records';
import { RASTER, THREAD } from '../layout/scratch';

/** A band looks at 32 primitives at a time, and culling writes one record more than it keeps. */
const BAND_PADDING_BYTES = 64;

function defineGeometryJob(module: ModuleBuilder): DefinedFunction {
  return module.function('geometryJob', signature(['i32', 'i32', 'i32']), (f, batch, job, scratch) => {
    const capacity = f.let(i32.add(i32.load(job, JOB.capacity), 1));
    const bands = takeFromArena(f, job, i32.add(i32.shl(capacity, 1), BAND_PADDING_BYTES));
    f.do(
      i32.store(job, JOB.bands, bands),
      i32.store(job, JOB.primitives, takeFromArena(f, job, i32.mul(capacity, PRIMITIVE.BYTES))),
      i32.store(job, JOB.count, 0),
    );
    const draw = f.let(i32.load(job, JOB.firstDraw));
    f.while(draw, () => {
      f.call(tableEntry(i32.load(draw, DRAW.geometryKernel), GEOMETRY_SIGNATURE), draw, job, batch, scratch);
      f.set(draw, i32.load(draw, DRAW.next));
    });

    // All ones touches no band.
    const end = f.let(i32.add(bands, i32.shl(i32.load(job, JOB.count), 1)));
    for (let offset = 0; offset < BAND_PADDING_BYTES; offset += 16) f.do(v128.store(end, offset, v128.ones));
    const least = f.let(v128.ones);
    f.for(bands, end, 16, (group) => f.set(least, i8x16.minU(least, v128.load(group))));
    for (const distance of [8, 4, 2]) {
      const rotation = Array.from({ length: 16 }, (_, byte) => (byte + distance) & 15);
      f.set(least, i8x16.minU(least, i8x16.shuffle(least, least, rotation)));
    }
    f.do(v128.store16Lane(job, JOB.allBands, least, 0));
  });
}

/** A band job takes band after band until they have had about this many quads and primitives. */
const WORK_OF_A_BAND_JOB = 256;

const NONE_LEFT = -1;

/** The next job or band of this thread's share, or else of another's. */
function claim(f: FunctionBuilder, batch: I32, scratch: I32, next: number, end: number): I32 {
  const [thread, count] = [f.let(i32.load(scratch, THREAD.number)), f.let(i32.load(batch, BATCH.shareCount))];
  const claimed = f.let(i32.const(NONE_LEFT));
  f.for(0, count, 1, (step, skip, found) => {
    const place = i32.mul(i32.remU(i32.add(thread, step), count), SHARE.BYTES);
    const share = f.let(i32.add(i32.load(batch, BATCH.shares), place));
    const number = f.let(atomic.add(share, next, 1));
    f.branchIf(skip, i32.geU(number, i32.load(share, end)));
    f.set(claimed, number);
    f.branch(found);
  });
  return claimed;
}

/** The queue runs it once for each geometry job and each band, or until a run says that no band is left. */
export function batchKernel(kernels: Kernels): Kernel {
  return kernels.shared('batch', (module) => {
    const geometryJob = defineGeometryJob(module);
    const drawBand = defineBand(kernels, module);
    return module.function('batch', signature(['i32', 'i32', 'i32'], ['i32']), (f, batch, run, scratch) => {
      f.if(i32.ltU(run, i32.load(batch, BATCH.jobCount)), () => {
        const job = claim(f, batch, scratch, SHARE.job, SHARE.jobEnd);
        f.call(geometryJob, batch, i32.add(i32.load(batch, BATCH.jobs), i32.mul(job, JOB.BYTES)), scratch);
        f.return(i32.const(0));
      });
      f.do(i32.store(scratch, RASTER.work, 0));
      f.while(i32.ltU(i32.load(scratch, RASTER.work), WORK_OF_A_BAND_JOB), () => {
        const band = claim(f, batch, scratch, SHARE.band, SHARE.bandEnd);
        f.if(i32.eq(band, NONE_LEFT), () => f.return(i32.const(1)));
        f.call(drawBand, batch, band, scratch);
      });
      f.return(i32.const(0));
    });
  });
}
