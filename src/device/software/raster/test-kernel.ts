/** Runs the early stencil and depth tests over the quads that have just been found, and queues the survivors. */
import { f32x4, type FunctionBuilder, i32, type I32, i32x4, type Local, signature } from '../../../kernel';
import { POINTER, type Pointer } from '../layout/pointers';
import { QUAD, SETUP } from '../layout/records';
import { QUEUE_BYTES, RASTER } from '../layout/scratch';
import { type DepthStencilKey, DepthStencilTests } from '../output/depth-stencil';
import { type KernelBuilder, type Kernels, stopIfAsked } from '../runtime';
import { queueShader } from './fragment-queue';
import {
  addToQuery,
  atSample,
  clampToDepthRange,
  columnOf,
  coveredLanes,
  depthPlane,
  displacementOf,
  loadOrigin,
  loadQuad,
  pixelColumns,
  pixelRows,
  pixelsOfQuad,
  type QueuedQuad,
  rowOf,
  sampleOffsets,
  type SamplingKey,
} from './quad';

/** state, the end of the scratch's `found`, scratch */
export const TEST_SIGNATURE = signature([POINTER.state, 'i32', POINTER.scratch]);

export interface TestKey extends SamplingKey {
  readonly tests: DepthStencilKey;
  readonly depthClamp: boolean;
  readonly counts: boolean;
  /** Without shading, no quad is kept. */
  readonly shades: boolean;
}

interface Site {
  readonly state: Pointer<'state'>;
  readonly tests: DepthStencilTests;
  readonly queueEnd: Local<'i32'>;
  readonly passed: Local<'i32'>;
}

function testStretch(
  f: FunctionBuilder,
  key: TestKey,
  { state, tests, queueEnd, passed }: Site,
  stretch: QueuedQuad,
): void {
  const { setup, coverage } = stretch;
  const hasTests = key.tests.depth !== null || key.tests.stencil !== null;
  const position = f.let(stretch.position);
  const end = f.let(i32.add(position, i32.shrU(coverage, 16)));
  const y = f.let(rowOf(position));
  const columns = f.let(pixelColumns(pixelsOfQuad(position)));
  const rows = f.let(pixelRows(pixelsOfQuad(position)));
  const geometry = key.tests.depth && { origin: loadOrigin(f, setup), depthAt: depthPlane(f, setup) };
  const covered = sampleOffsets(key).map((_, sample) => f.let(coveredLanes(coverage, sample)));
  const front = key.tests.stencil ? f.let(i32.load(setup, SETUP.front)) : i32.const(0);

  const survivors = (): I32 => {
    const x = f.let(columnOf(position));
    const masks = sampleOffsets(key).map((offset, sample) => {
      const depth = geometry
        ? geometry.depthAt(atSample(displacementOf(geometry.origin, columns, rows), offset))
        : rows;
      const z = key.depthClamp ? clampToDepthRange(state, depth) : depth;
      return i32.shl(i32x4.bitmask(tests.run({ x, y, sample, z, mask: covered[sample], front })), 4 * sample);
    });
    return masks.reduce((a, b) => i32.or(a, b));
  };
  f.loop((again) => {
    const bits = f.let(hasTests ? survivors() : i32.and(coverage, 0xffff));
    if (key.counts) f.increase(passed, i32.popcnt(bits));
    if (key.shades) {
      f.do(
        i32.store(queueEnd, QUAD.position, position),
        i32.store(queueEnd, QUAD.setup, setup),
        i32.store(queueEnd, QUAD.coverage, bits),
      );
      f.increase(queueEnd, hasTests ? i32.select(bits, QUAD.BYTES, 0) : QUAD.BYTES);
    }
    f.set(columns, f32x4.add(columns, 2));
    f.increase(position, 2);
    f.branchIf(again, i32.ltU(position, end));
  });
}

export function testKernel(kernels: Kernels, key: TestKey): KernelBuilder {
  return (module) =>
    module.function('test', TEST_SIGNATURE, (f, state, foundEnd, scratch) => {
      stopIfAsked(f, scratch);
      const site = {
        state,
        tests: new DepthStencilTests(f, key.tests, i32.load(scratch, RASTER.batch), state),
        queueEnd: f.let(i32.load(scratch, RASTER.queueEnd)),
        passed: f.local('i32'),
      };
      f.for(i32.add(scratch, RASTER.found), foundEnd, QUAD.BYTES, (entry) =>
        testStretch(f, key, site, loadQuad(f, entry)),
      );
      if (key.counts) addToQuery(f, state, site.passed);
      f.do(i32.store(scratch, RASTER.queueEnd, site.queueEnd));
      f.if(i32.gtU(site.queueEnd, i32.add(scratch, RASTER.queue + QUEUE_BYTES)), () =>
        f.call(queueShader(kernels), scratch),
      );
    });
}
