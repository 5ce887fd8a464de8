/** Finds the quads that primitives cover within a band, tests them early, and queues the survivors for shading. */
import {
  type FunctionBuilder,
  i32,
  type I32,
  i32x4,
  LANES,
  type Local,
  type ModuleBuilder,
  type V128,
} from '../../../wasm';
import { DRAW, QUAD, SETUP } from '../draw/records';
import { QUEUE_BYTES, RASTER } from '../draw/scratch';
import { type DepthStencilKey, DepthStencilTests } from '../output/depth-stencil';
import type { KernelBuilder, Kernels } from '../runtime';
import { queueShader } from './fragment-queue';
import {
  addToQuery,
  atSample,
  centreDisplacement,
  clampToDepthRange,
  columnOf,
  depthAt,
  rowOf,
  sampleOffsets,
  type SamplingKey,
} from './quad';
import { type SetupKey, setUpPoints, setUpTriangles } from './setup';
import { type Walk, walkLargeTriangle, walkPoint, walkSmallTriangle } from './walkers';

/** draw, a list of primitives' addresses with three valid ones after its end, their number, scratch */
export const RASTER_PARAMETERS = ['i32', 'i32', 'i32', 'i32'] as const;

export interface RasterKey extends SetupKey, SamplingKey {
  readonly points: boolean;
  readonly tests: DepthStencilKey;
  readonly depthClamp: boolean;
  readonly sampleMask: number;
  readonly counts: boolean;
  /** Changes no code, but keeps a draw with late tests from sharing a kernel, and so a queue, with one without. */
  readonly late: boolean;
}

interface Site {
  readonly state: I32;
  readonly tests: DepthStencilTests;
  readonly queueEnd: Local<'i32'>;
  readonly passed: Local<'i32'>;
}

function quadVisitor(
  f: FunctionBuilder,
  key: RasterKey,
  { state, tests, queueEnd, passed }: Site,
  setup: I32,
): Walk['visit'] {
  return (position: I32, pixels: V128, coverageOf: (sample: number) => V128) => {
    const centre = centreDisplacement(f, setup, pixels);
    const [x, y] = [f.let(columnOf(position)), f.let(rowOf(position))];
    let bits: I32 = i32.const(0);
    for (const [sample, offset] of sampleOffsets(key).entries()) {
      if (!(key.sampleMask & (1 << sample))) continue;
      const depth = depthAt(setup, atSample(centre, offset));
      const z = key.depthClamp ? clampToDepthRange(state, depth) : depth;
      const mask = tests.run({ x, y, sample, z, mask: f.let(coverageOf(sample)), front: i32.load(setup, SETUP.front) });
      bits = f.let(sample === 0 ? i32x4.bitmask(mask) : i32.or(bits, i32.shl(i32x4.bitmask(mask), 4 * sample)));
    }
    if (key.counts) f.increase(passed, i32.popcnt(bits));
    if (!key.shades) return;
    f.do(
      i32.store(queueEnd, QUAD.position, position),
      i32.store(queueEnd, QUAD.setup, setup),
      i32.store(queueEnd, QUAD.coverage, bits),
    );
    f.increase(queueEnd, i32.select(bits, QUAD.BYTES, 0));
  };
}

function rasterise(kernels: Kernels, module: ModuleBuilder, f: FunctionBuilder, key: RasterKey, operands: I32[]): void {
  const [draw, list, count, scratch] = operands;
  const state = f.let(i32.load(draw, DRAW.state));
  const queueEnd = f.let(i32.load(scratch, RASTER.queueEnd));
  const setupEnd = f.let(i32.load(scratch, RASTER.setupEnd));
  const tests = new DepthStencilTests(f, key.tests, i32.load(scratch, RASTER.batch), state);
  const site = { state, tests, queueEnd, passed: f.local('i32') };
  const makeRoom = (): void => {
    if (!key.shades) return;
    f.if(i32.gtU(queueEnd, i32.add(scratch, RASTER.queue + QUEUE_BYTES)), () => {
      f.do(i32.store(scratch, RASTER.queueEnd, queueEnd));
      f.call(queueShader(kernels, module), scratch);
      f.set(queueEnd, i32.load(scratch, RASTER.queueEnd));
    });
  };

  f.for(0, count, 4, (first) => {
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
      const walk = { lane, setup, offsets: sampleOffsets(key), visit: quadVisitor(f, key, site, setup), makeRoom };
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
    if (key.shades) f.increase(setupEnd, SETUP.BYTES);
  });
  f.do(i32.store(scratch, RASTER.queueEnd, queueEnd), i32.store(scratch, RASTER.setupEnd, setupEnd));
  if (key.counts) addToQuery(f, state, site.passed);
}

export function rasterKernel(kernels: Kernels, key: RasterKey): KernelBuilder {
  return (module) =>
    module.function('raster', RASTER_PARAMETERS, [], (f, ...operands) => rasterise(kernels, module, f, key, operands));
}
