/** Finds the quads that primitives cover within a band, and adds them to the band's queue. */
import { type FunctionBuilder, i32, type I32, i32x4, LANES, type Local, type ModuleBuilder } from '../../../wasm';
import { DRAW, QUAD, SETUP } from '../draw/records';
import { RASTER, UNTESTED_BYTES } from '../draw/scratch';
import type { KernelBuilder, Kernels } from '../runtime';
import { queueTester } from './fragment-queue';
import { sampleOffsets, type SamplingKey } from './quad';
import { type SetupKey, setUpPoints, setUpTriangles } from './setup';
import { type Walk, walkLargeTriangle, walkPoint, walkSmallTriangle } from './walkers';

/** draw, a list of primitives' addresses with three valid ones after its end, their number, scratch */
export const RASTER_PARAMETERS = ['i32', 'i32', 'i32', 'i32'] as const;

export interface RasterKey extends SetupKey, SamplingKey {
  readonly points: boolean;
  readonly sampleMask: number;
}

function quadAppender(f: FunctionBuilder, key: RasterKey, queueEnd: Local<'i32'>, setup: I32): Walk['visit'] {
  return (position, coverageOf) => {
    const bits = sampleOffsets(key)
      .flatMap((_, sample) => (key.sampleMask & (1 << sample) ? [i32.shl(coverageOf(sample), 4 * sample)] : []))
      .reduce((a, b) => i32.or(a, b), i32.const(0));
    const coverage = f.let(bits);
    f.do(
      i32.store(queueEnd, QUAD.position, position),
      i32.store(queueEnd, QUAD.setup, setup),
      i32.store(queueEnd, QUAD.coverage, coverage),
    );
    f.increase(queueEnd, i32.select(coverage, QUAD.BYTES, 0));
  };
}

function rasterise(kernels: Kernels, module: ModuleBuilder, f: FunctionBuilder, key: RasterKey, operands: I32[]): void {
  const [draw, list, count, scratch] = operands;
  const state = f.let(i32.load(draw, DRAW.state));
  const queueEnd = f.let(i32.load(scratch, RASTER.queueEnd));
  const setupEnd = f.let(i32.load(scratch, RASTER.setupEnd));
  const makeRoom = (): void => {
    f.if(i32.gtU(i32.sub(queueEnd, i32.load(scratch, RASTER.testedEnd)), UNTESTED_BYTES), () => {
      f.do(i32.store(scratch, RASTER.queueEnd, queueEnd));
      f.call(queueTester(kernels, module), state, scratch);
      f.set(queueEnd, i32.load(scratch, RASTER.queueEnd));
    });
  };

  f.for(0, count, 4, (first) => {
    makeRoom();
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
      const walk = { lane, setup, offsets: sampleOffsets(key), visit: quadAppender(f, key, queueEnd, setup), makeRoom };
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
  f.do(i32.store(scratch, RASTER.queueEnd, queueEnd), i32.store(scratch, RASTER.setupEnd, setupEnd));
}

export function rasterKernel(kernels: Kernels, key: RasterKey): KernelBuilder {
  return (module) =>
    module.function('raster', RASTER_PARAMETERS, [], (f, ...operands) => rasterise(kernels, module, f, key, operands));
}
