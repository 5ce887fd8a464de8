/** Runs the early stencil and depth tests over quads that have just been found, and closes up the survivors. */
import { i32, type I32, i32x4 } from '../../../wasm';
import { QUAD, SETUP } from '../draw/records';
import { type DepthStencilKey, DepthStencilTests } from '../output/depth-stencil';
import type { KernelBuilder } from '../runtime';
import { TEST_PARAMETERS } from './fragment-queue';
import {
  addToQuery,
  atSample,
  centreDisplacement,
  clampToDepthRange,
  columnOf,
  coveredLanes,
  depthAt,
  loadQuad,
  pixelsOfQuad,
  rowOf,
  sampleOffsets,
  type SamplingKey,
} from './quad';

export interface TestKey extends SamplingKey {
  readonly tests: DepthStencilKey;
  readonly depthClamp: boolean;
  readonly counts: boolean;
  /** Without shading, no quad is kept. */
  readonly shades: boolean;
}

export function testKernel(key: TestKey): KernelBuilder {
  return (module) =>
    module.function('test', TEST_PARAMETERS, ['i32'], (f, state, batch, start, end) => {
      const tests = new DepthStencilTests(f, key.tests, batch, state);
      const kept = f.let(start);
      const passed = f.local('i32');
      f.for(start, end, QUAD.BYTES, (quad) => {
        const { position, setup, coverage } = loadQuad(f, quad);
        const centre = centreDisplacement(f, setup, f.let(pixelsOfQuad(position)));
        const [x, y] = [f.let(columnOf(position)), f.let(rowOf(position))];
        let bits: I32 = i32.const(0);
        for (const [sample, offset] of sampleOffsets(key).entries()) {
          const depth = depthAt(setup, atSample(centre, offset));
          const z = key.depthClamp ? clampToDepthRange(state, depth) : depth;
          const covered = f.let(coveredLanes(coverage, sample));
          const mask = tests.run({ x, y, sample, z, mask: covered, front: i32.load(setup, SETUP.front) });
          bits = f.let(i32.or(bits, i32.shl(i32x4.bitmask(mask), 4 * sample)));
        }
        if (key.counts) f.increase(passed, i32.popcnt(bits));
        if (!key.shades) return;
        f.do(
          i32.store(kept, QUAD.position, position),
          i32.store(kept, QUAD.setup, setup),
          i32.store(kept, QUAD.coverage, bits),
        );
        f.increase(kept, i32.select(bits, QUAD.BYTES, 0));
      });
      if (key.counts) addToQuery(f, state, passed);
      f.return(kept);
    });
}
