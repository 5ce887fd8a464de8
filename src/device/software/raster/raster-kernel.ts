/** Finds the quads that primitives cover within a region, and hands them to the draw's test kernel. */
import { type FunctionBuilder, i32, type I32, i32x4, LANES, type Local, signature, tableEntry } from '../../../kernel';
import { POINTER, type Pointer } from '../layout/pointers';
import { DRAW, QUAD, SETUP, STATE } from '../layout/records';
import { RASTER, UNTESTED_QUADS } from '../layout/scratch';
import type { KernelBuilder } from '../runtime';
import { sampleOffsets, type SamplingKey } from './quad';
import { type SetupKey, setUpPoints, setUpTriangles } from './setup';
import { TEST_SIGNATURE } from './test-kernel';
import { type Walk, walkLargeTriangle, walkPoint, walkSmallTriangle } from './walkers';

/** draw, a list of primitives' addresses with three valid ones after its end, their number, scratch */
export const RASTER_SIGNATURE = signature([POINTER.draw, 'i32', 'i32', POINTER.scratch]);

export interface RasterKey extends SetupKey, SamplingKey {
  readonly points: boolean;
  readonly sampleMask: number;
}

export function addWork(f: FunctionBuilder, scratch: Pointer<'scratch'>, amount: I32): void {
  f.do(i32.store(scratch, RASTER.work, i32.add(i32.load(scratch, RASTER.work), amount)));
}

function quadAppender(
  f: FunctionBuilder,
  key: RasterKey,
  foundEnd: Local<'i32'>,
  setup: Pointer<'setup'>,
): Walk['visit'] {
  return (position, width, coverageOf) => {
    const bits = sampleOffsets(key)
      .flatMap((_, sample) => (key.sampleMask & (1 << sample) ? [i32.shl(coverageOf(sample), 4 * sample)] : []))
      .reduce((a, b) => i32.or(a, b), i32.const(0));
    const coverage = f.let(bits);
    f.do(
      i32.store(foundEnd, QUAD.position, position),
      i32.store(foundEnd, QUAD.setup, setup),
      i32.store(foundEnd, QUAD.coverage, i32.or(coverage, i32.shl(width, 16))),
    );
    f.increase(foundEnd, i32.select(coverage, QUAD.BYTES, 0));
  };
}

function rasterise(f: FunctionBuilder, key: RasterKey, operands: I32[]): void {
  const [draw, list, count, scratch] = operands;
  const state = f.let(i32.load(draw, DRAW.state));
  const setupEnd = f.let(i32.load(scratch, RASTER.setupEnd));
  const foundStart = i32.add(scratch, RASTER.found);
  const foundEnd = f.let(foundStart);
  // Counts the quads in stretches as if each had its own entry.
  const stretchedBytes = f.local('i32');
  const foundBytes = i32.add(i32.sub(foundEnd, foundStart), stretchedBytes);
  const testFound = (): void => {
    addWork(f, scratch, i32.divU(foundBytes, QUAD.BYTES));
    f.call(tableEntry(i32.load(state, STATE.testKernel), TEST_SIGNATURE), state, foundEnd, scratch);
    f.set(foundEnd, foundStart);
    f.set(stretchedBytes, i32.const(0));
  };
  const makeRoom: Walk['makeRoom'] = (stretchWidth) => {
    f.if(i32.gtU(foundBytes, UNTESTED_QUADS * QUAD.BYTES), testFound);
    f.increase(stretchedBytes, i32.mul(stretchWidth, QUAD.BYTES / 2));
  };

  f.for(0, count, 4, (first) => {
    makeRoom(0);
    const group = f.let(i32.add(list, i32.shl(first, 2)));
    const primitives = LANES.map((lane) => f.let(i32.load(group, 4 * lane)));
    const prepared = (key.points ? setUpPoints : setUpTriangles)(f, key, {
      state,
      scratch,
      setup: setupEnd,
      primitives,
    });
    const present = i32.sub(i32.shl(1, i32.minU(i32.sub(count, first), 4)), 1);
    const visible = f.let(i32.and(i32x4.bitmask(prepared.visible), present));
    const small = f.let(i32x4.bitmask(prepared.small));
    f.while(visible, () => {
      const laneOffset = f.let(i32.shl(i32.ctz(visible), 2));
      const setup = f.let(i32.add(setupEnd, laneOffset));
      const lane = f.let(i32.add(scratch, laneOffset));
      const walk = { lane, setup, offsets: sampleOffsets(key), visit: quadAppender(f, key, foundEnd, setup), makeRoom };
      const isSmall = i32.and(i32.and(visible, i32.sub(0, visible)), small);
      if (key.points) walkPoint(f, walk);
      else {
        f.if(
          isSmall,
          () => walkSmallTriangle(f, walk),
          () => walkLargeTriangle(f, walk),
        );
      }
      f.set(visible, i32.and(visible, i32.sub(visible, 1)));
    });
    f.increase(setupEnd, SETUP.BYTES);
  });
  f.do(i32.store(scratch, RASTER.setupEnd, setupEnd));
  testFound();
}

export function rasterKernel(key: RasterKey): KernelBuilder {
  return (module) => module.function('raster', RASTER_SIGNATURE, (f, ...operands) => rasterise(f, key, operands));
}
