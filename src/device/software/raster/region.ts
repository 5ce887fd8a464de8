/** Draws one region: finds the primitives that touch it, in order, and hands them to their draws' kernels. */
import { i16x8, i32, i32x4, i8x16, signature, tableEntry, v128 } from '../../../kernel';
import type { Callee, DefinedFunction, FunctionBuilder, I32, Local, ModuleBuilder, V128 } from '../../../kernel';
import { POINTER, type Pointer } from '../layout/pointers';
import { BATCH, DRAW, Flags, JOB, PRIMITIVE, RUN, SETUP, STATE, Tag } from '../layout/records';
import {
  CLIP_VERTICES,
  EXPANSION_BYTES,
  EXPANSION_BYTES_PER_PRIMITIVE,
  RASTER,
  RASTER_PRIMITIVES,
  RUN_BYTES,
  SETUP_BYTES,
} from '../layout/scratch';
import { type Kernels, stopIfAsked } from '../runtime';
import { EXPANSION_SIGNATURE } from './expansion';
import { queueShader } from './fragment-queue';
import { addWork, RASTER_SIGNATURE } from './raster-kernel';

/** Points one of the scratch's cursors at the start of its area. */
function rewind(f: FunctionBuilder, scratch: Pointer<'scratch'>, cursor: number, area: number): void {
  f.do(i32.store(scratch, cursor, i32.add(scratch, area)));
}

const isPast = (scratch: Pointer<'scratch'>, cursor: number, limit: number): I32 =>
  i32.gtU(i32.load(scratch, cursor), i32.add(scratch, limit));

function resetQueue(f: FunctionBuilder, scratch: Pointer<'scratch'>): void {
  rewind(f, scratch, RASTER.queueEnd, RASTER.queue);
  rewind(f, scratch, RASTER.runEnd, RASTER.runs);
  rewind(f, scratch, RASTER.setupEnd, RASTER.setups);
  f.do(i32.store(scratch, RASTER.queuedFlags, 0));
}

function defineFlush(kernels: Kernels, module: ModuleBuilder): DefinedFunction {
  return module.function('flush', signature([POINTER.scratch]), (f, scratch) => {
    f.if(isPast(scratch, RASTER.queueEnd, RASTER.queue), () => f.call(queueShader(kernels), scratch));
    resetQueue(f, scratch);
  });
}

/** Whether the queue must be shaded before a draw with this state adds to it. */
function mustFlushFor(f: FunctionBuilder, state: Pointer<'state'>, scratch: Pointer<'scratch'>): I32 {
  const flags = f.let(i32.load(state, STATE.flags));
  const queued = f.let(i32.load(scratch, RASTER.queuedFlags));
  // Queued late tests have depths still to write, which only more of the same kind can do without.
  const sameTests = i32.eq(i32.load(state, STATE.testKernel), i32.load(scratch, RASTER.testKernel));
  const joinsLateRuns = i32.select(sameTests, flags, 0);
  const setupBytes = i32.select(i32.and(queued, Flags.COSTLY), SETUP_BYTES.costly, SETUP_BYTES.cheap);
  const setupsEnd = i32.add(i32.add(scratch, setupBytes), RASTER.setups - (RASTER_PRIMITIVES / 4) * SETUP.BYTES);
  return [
    i32.and(flags, Flags.IMMEDIATE),
    i32.and(i32.and(queued, Flags.LATE_TESTS), i32.xor(joinsLateRuns, -1)),
    i32.gtU(i32.load(scratch, RASTER.setupEnd), setupsEnd),
    isPast(scratch, RASTER.runEnd, RASTER.runs + RUN_BYTES - RUN.BYTES),
  ].reduce((a, b) => i32.or(a, b));
}

function defineRasterise(module: ModuleBuilder, flush: Callee): DefinedFunction {
  return module.function('rasterise', RASTER_SIGNATURE, (f, draw, list, count, scratch) => {
    const state = f.let(i32.load(draw, DRAW.state));
    f.if(mustFlushFor(f, state, scratch), () => f.call(flush, scratch));
    stopIfAsked(f, scratch);
    // A clear finds no quads, and may fill the region.
    addWork(f, scratch, i32.select(i32.and(i32.load(state, STATE.flags), Flags.IMMEDIATE), 4096, count));
    const run = f.let(i32.load(scratch, RASTER.runEnd));
    f.do(
      i32.store(run, RUN.draw, draw),
      i32.store(run, RUN.start, i32.load(scratch, RASTER.queueEnd)),
      i32.store(scratch, RASTER.runEnd, i32.add(run, RUN.BYTES)),
      i32.store(
        scratch,
        RASTER.queuedFlags,
        i32.or(i32.load(scratch, RASTER.queuedFlags), i32.load(state, STATE.flags)),
      ),
      i32.store(scratch, RASTER.testKernel, i32.load(state, STATE.testKernel)),
    );
    // The kernel reads whole groups of four, and what follows in the list may be another draw's, or a clear.
    const listEnd = f.let(i32.add(list, i32.shl(count, 2)));
    const following = f.let(v128.load(listEnd));
    f.do(v128.store(listEnd, 0, v128.load32Splat(list)));
    f.call(tableEntry(i32.load(state, STATE.rasterKernel), RASTER_SIGNATURE), draw, list, count, scratch);
    f.do(v128.store(listEnd, 0, following));
    f.do(i32.store(i32.sub(i32.load(scratch, RASTER.runEnd), RUN.BYTES), RUN.end, i32.load(scratch, RASTER.queueEnd)));
  });
}

/** For lines, outlines and clipped triangles, which become plain triangles first. */
function defineExpandAndRasterise(module: ModuleBuilder, flush: Callee, rasterise: Callee): DefinedFunction {
  return module.function('expandAndRasterise', RASTER_SIGNATURE, (f, draw, list, count, scratch) => {
    const expand = tableEntry(i32.load(i32.load(draw, DRAW.state), STATE.expansionKernel), EXPANSION_SIGNATURE);
    const expanded = f.let(i32.add(scratch, RASTER.expanded));
    const memoryIsLow = isPast(
      scratch,
      RASTER.expansionEnd,
      RASTER.expansion + EXPANSION_BYTES - EXPANSION_BYTES_PER_PRIMITIVE,
    );
    const listIsFull = isPast(
      scratch,
      RASTER.expandedEnd,
      RASTER.expanded + 4 * (RASTER_PRIMITIVES - 2 * CLIP_VERTICES),
    );
    const end = f.let(i32.add(list, i32.shl(count, 2)));
    f.while(i32.ltU(list, end), () => {
      f.if(memoryIsLow, () => {
        f.call(flush, scratch);
        rewind(f, scratch, RASTER.expansionEnd, RASTER.expansion);
      });
      rewind(f, scratch, RASTER.expandedEnd, RASTER.expanded);
      f.while(i32.and(i32.ltU(list, end), i32.eqz(i32.or(memoryIsLow, listIsFull))), () => {
        f.call(expand, draw, i32.load(list), scratch);
        f.increase(list, 4);
      });
      const triangles = f.let(i32.shrU(i32.sub(i32.load(scratch, RASTER.expandedEnd), expanded), 2));
      f.if(triangles, () => f.call(rasterise, draw, expanded, triangles, scratch));
    });
  });
}

/** `limits` holds a band or column and 255 minus it, so a span includes that when neither of its bytes is greater. */
const touching = (spans: V128, limits: V128): V128 => i16x8.eq(i8x16.subSatU(spans, limits), 0);

const limitsOf = (number: I32): I32 => i32.or(number, i32.shl(i32.xor(number, 255), 8));

/** A bit for each of 32 spans. */
function matchesAmong(spans: I32, limits: V128): I32 {
  const sixteen = (offset: number): I32 =>
    i8x16.bitmask(
      i8x16.narrowS(touching(v128.load(spans, offset), limits), touching(v128.load(spans, offset + 16), limits)),
    );
  return i32.or(sixteen(0), i32.shl(sixteen(32), 16));
}

/** `limits` has the band's in its lower half, and the column's in its upper. */
function listMatches(f: FunctionBuilder, job: Pointer<'job'>, limits: I32, listEnd: Local<'i32'>): void {
  const [band, column] = [limits, i32.shrU(limits, 16)].map((half) => f.let(i16x8.splat(half)));
  const [bands, columns] = [JOB.bands, JOB.columns].map((field) => f.let(i32.load(job, field)));
  const first = f.let(i32.load(job, JOB.primitives));
  f.for(0, f.let(i32.shl(i32.load(job, JOB.count), 1)), 64, (offset) => {
    const matches = f.let(matchesAmong(f.let(i32.add(bands, offset)), band));
    f.if(i32.select(columns, matches, 0), () =>
      f.set(matches, i32.and(matches, matchesAmong(f.let(i32.add(columns, offset)), column))),
    );
    f.while(matches, () => {
      f.do(i32.store(listEnd, 0, i32.add(first, i32.mul(i32.ctz(matches), PRIMITIVE.BYTES))));
      f.increase(listEnd, 4);
      f.set(matches, i32.and(matches, i32.sub(matches, 1)));
    });
    f.increase(first, 32 * PRIMITIVE.BYTES);
  });
}

/** WebAssembly has no prefetch, but a tight loop of loads has many cache misses under way at once. */
function touchVertices(f: FunctionBuilder, list: I32, listEnd: I32): void {
  f.for(list, listEnd, 4, (entry) => {
    const primitive = f.let(i32.load(entry));
    f.do(...[0, 8].map((corner) => i32.load(i32.load(primitive, PRIMITIVE.corners + corner))));
  });
}

/** batch, the region's number, scratch */
const REGION_SIGNATURE = signature([POINTER.batch, 'i32', POINTER.scratch]);

export function defineRegion(kernels: Kernels, module: ModuleBuilder): DefinedFunction<typeof REGION_SIGNATURE> {
  const flush = defineFlush(kernels, module);
  const rasterise = defineRasterise(module, flush);
  const expandAndRasterise = defineExpandAndRasterise(module, flush, rasterise);

  const drawJob = module.function(
    'drawJob',
    signature([POINTER.job, 'i32', POINTER.scratch]),
    (f, job, limits, scratch) => {
      const start = f.let(i32.add(scratch, RASTER.matches));
      const listEnd = f.let(start);
      listMatches(f, job, limits, listEnd);
      touchVertices(f, start, listEnd);
      const tagAt = (entry: I32): I32 => i32.load(i32.load(entry), PRIMITIVE.tag);
      f.while(i32.ltU(start, listEnd), () => {
        const tag = f.let(tagAt(start));
        const limit = f.let(i32.minU(i32.add(start, 4 * RASTER_PRIMITIVES), listEnd));
        const end = f.let(i32.add(start, 4));
        f.while(i32.ltU(end, limit), (done) => {
          f.branchIf(done, i32.ne(tagAt(end), tag));
          f.increase(end, 4);
        });
        const operands = [i32.and(tag, ~Tag.ALL), start, i32.shrU(i32.sub(end, start), 2), scratch] as const;
        f.if(
          i32.and(tag, Tag.EXPAND),
          () => f.call(expandAndRasterise, ...operands),
          () => f.call(rasterise, ...operands),
        );
        f.set(start, end);
      });
    },
  );

  return module.function('region', REGION_SIGNATURE, (f, batch, region, scratch) => {
    const columns = f.let(i32.load(batch, BATCH.columns));
    const band = f.let(i32.divU(region, columns));
    const column = f.let(i32.sub(region, i32.mul(band, columns)));
    const limits = f.let(i32.or(limitsOf(band), i32.shl(limitsOf(column), 16)));
    const misses = (job: I32): I32 =>
      i32x4.extractLane(i8x16.subSatU(v128.load32Splat(job, JOB.spans), i32x4.splat(limits)), 0);
    const first = f.let(i32.load(batch, BATCH.jobs));
    const jobsEnd = f.let(i32.add(first, i32.mul(i32.load(batch, BATCH.jobCount), JOB.BYTES)));
    f.while(i32.ltU(first, jobsEnd), (found) => {
      f.branchIf(found, i32.eqz(misses(first)));
      f.increase(first, JOB.BYTES);
    });
    f.if(i32.eq(first, jobsEnd), () => f.return());

    const storeBounds = (number: I32, shift: number, size: number, least: number, most: number): void => {
      const startOf = (at: I32): I32 => i32.shl(at, i32.load(batch, shift));
      const end = f.let(i32.minU(f.let(startOf(i32.add(number, 1))), i32.load(batch, size)));
      f.do(i32.store(scratch, least, startOf(number)), i32.store(scratch, most, i32.sub(end, 1)));
    };
    storeBounds(column, BATCH.columnShift, BATCH.width, RASTER.minX, RASTER.maxX);
    storeBounds(band, BATCH.bandShift, BATCH.height, RASTER.minY, RASTER.maxY);
    f.do(i32.store(scratch, RASTER.batch, batch));
    resetQueue(f, scratch);
    rewind(f, scratch, RASTER.expansionEnd, RASTER.expansion);
    f.for(first, jobsEnd, JOB.BYTES, (job) => f.if(i32.eqz(misses(job)), () => f.call(drawJob, job, limits, scratch)));
    f.call(flush, scratch);
  });
}
