/** Shades the quads that a region has queued, in order, leaving out those that later opaque ones hide. */
import { i32, memory, signature, tableEntry } from '../../../kernel';
import type { Callee, DefinedFunction, FunctionBuilder, I32, ModuleBuilder } from '../../../kernel';
import { POINTER, type Pointer } from '../layout/pointers';
import { DRAW, Flags, QUAD, RUN, STATE } from '../layout/records';
import { RASTER } from '../layout/scratch';
import type { Kernels } from '../runtime';
import { loadQuad } from './quad';

/** draw, first quad, end of the quads, scratch */
export const SHADE_SIGNATURE = signature([POINTER.draw, 'i32', 'i32', POINTER.scratch]);

const QUEUE_SIGNATURE = signature([POINTER.scratch]);

/** V8 swaps in optimised code only between calls. */
const SHADE_CALL_BYTES = 2048 * QUAD.BYTES;
/** Fewer quads than this do not repay clearing the region's coverage map. */
const WORTH_FILTERING_BYTES = 256 * QUAD.BYTES;

const stateOfRun = (run: I32): I32 => i32.load(i32.load(run, RUN.draw), DRAW.state);

/** The region's width or height, in whole quads' pixels. */
const evenLength = (scratch: Pointer<'scratch'>, least: number, most: number): I32 =>
  i32.and(i32.add(i32.sub(i32.load(scratch, most), i32.load(scratch, least)), 2), ~1);

/** Goes from the newest quad to the oldest, noting which samples are already spoken for. */
function dropHiddenQuads(f: FunctionBuilder, scratch: Pointer<'scratch'>, firstRun: I32, runEnd: I32): void {
  const [minX, minY] = [RASTER.minX, RASTER.minY].map((field) => f.let(i32.load(scratch, field)));
  const rowBytes = f.let(evenLength(scratch, RASTER.minX, RASTER.maxX));
  const rows = i32.shrU(evenLength(scratch, RASTER.minY, RASTER.maxY), 1);
  const covered = f.let(i32.add(scratch, RASTER.covered));
  f.do(memory.fill(covered, 0, i32.mul(rows, rowBytes)));
  f.set(covered, i32.sub(covered, i32.add(minX, i32.mul(i32.shrU(minY, 1), rowBytes))));

  const run = f.let(runEnd);
  f.while(i32.gtU(run, firstRun), () => {
    f.increase(run, -RUN.BYTES);
    const flags = f.let(i32.load(stateOfRun(run), STATE.flags));
    f.if(i32.eqz(i32.and(flags, Flags.INDISPENSABLE)), () => {
      const hides = f.let(i32.select(i32.and(flags, Flags.OPAQUE), -1, 0));
      const start = f.let(i32.load(run, RUN.start));
      const [quad, kept] = [f.let(i32.load(run, RUN.end)), f.let(i32.load(run, RUN.end))];
      f.while(i32.gtU(quad, start), () => {
        f.increase(quad, -QUAD.BYTES);
        const { position, setup, coverage } = loadQuad(f, quad);
        const cell = f.let(
          i32.add(i32.add(covered, i32.and(position, 0xffff)), i32.mul(i32.shrU(position, 17), rowBytes)),
        );
        const hidden = f.let(i32.load16U(cell));
        const visible = f.let(i32.and(coverage, i32.xor(hidden, -1)));
        const slot = f.let(i32.sub(kept, QUAD.BYTES));
        f.do(
          i32.store16(cell, 0, i32.or(hidden, i32.and(coverage, hides))),
          i32.store(slot, QUAD.position, position),
          i32.store(slot, QUAD.setup, setup),
          i32.store(slot, QUAD.coverage, visible),
        );
        f.set(kept, i32.select(visible, slot, kept));
      });
      f.do(i32.store(run, RUN.start, kept));
    });
  });
}

/** For cheap shaders, only when there are twice as many quads as the region has, so that half must be hidden. */
function isWorthFiltering(f: FunctionBuilder, scratch: Pointer<'scratch'>, queuedBytes: I32): I32 {
  const flags = f.let(i32.load(scratch, RASTER.queuedFlags));
  const pixels = i32.mul(evenLength(scratch, RASTER.minX, RASTER.maxX), evenLength(scratch, RASTER.minY, RASTER.maxY));
  const least = i32.select(i32.and(flags, Flags.COSTLY), WORTH_FILTERING_BYTES, i32.mul(pixels, QUAD.BYTES / 2));
  return i32.select(i32.and(flags, Flags.OPAQUE), i32.geU(queuedBytes, least), 0);
}

function buildQueueShader(module: ModuleBuilder): DefinedFunction {
  return module.function('shadeQueue', QUEUE_SIGNATURE, (f, scratch) => {
    const queue = f.let(i32.add(scratch, RASTER.queue));
    const queueEnd = f.let(i32.load(scratch, RASTER.queueEnd));
    const firstRun = f.let(i32.add(scratch, RASTER.runs));
    const runEnd = f.let(i32.load(scratch, RASTER.runEnd));
    const lastRun = f.let(i32.sub(runEnd, RUN.BYTES));
    f.do(i32.store(lastRun, RUN.end, queueEnd));

    f.if(isWorthFiltering(f, scratch, i32.sub(queueEnd, queue)), () => dropHiddenQuads(f, scratch, firstRun, runEnd));

    f.for(firstRun, runEnd, RUN.BYTES, (run) => {
      const end = f.let(i32.load(run, RUN.end));
      f.for(i32.load(run, RUN.start), end, SHADE_CALL_BYTES, (start) => {
        const shade = tableEntry(i32.load(stateOfRun(run), STATE.shadeKernel), SHADE_SIGNATURE);
        f.call(shade, i32.load(run, RUN.draw), start, i32.minU(i32.add(start, SHADE_CALL_BYTES), end), scratch);
      });
    });

    // The last run stays open, since its rasteriser may be in the middle of a triangle.
    f.do(
      i32.store(firstRun, RUN.draw, i32.load(lastRun, RUN.draw)),
      i32.store(firstRun, RUN.start, queue),
      i32.store(scratch, RASTER.runEnd, i32.add(firstRun, RUN.BYTES)),
      i32.store(scratch, RASTER.queueEnd, queue),
    );
  });
}

/** `shadeQueue(scratch)`, for a queue that has a run. The primitives' setups are left in place. */
export function queueShader(kernels: Kernels): Callee<typeof QUEUE_SIGNATURE> {
  return tableEntry(i32.const(kernels.shared('shade queue', buildQueueShader).slot), QUEUE_SIGNATURE);
}
