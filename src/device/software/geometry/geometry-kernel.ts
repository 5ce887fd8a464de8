/** Takes one piece of a draw from its indices to a list of primitives. All programs share these kernels. */
import { atomic, type FunctionBuilder, i32, type I32, signature, tableEntry, v128 } from '../../../kernel';
import { POINTER, type Pointer } from '../layout/pointers';
import { DRAW, JOB, PRIMITIVE, SHARE, STATE, UNCLIPPED } from '../layout/records';
import { GEOMETRY } from '../layout/scratch';
import { cornersOf } from './topology';
import type { Kernel, Kernels } from '../runtime';
import { assemble, type AssemblyKey } from './assembly';
import { drawBounds } from './bounds';
import { clipper } from './clipper';
import { cullPrimitives, packSpans } from './culling';
import { addressCorners, repeatForInstances, shareVertices } from './vertex-sharing';

export const GEOMETRY_SIGNATURE = signature([POINTER.draw, POINTER.job, POINTER.batch, POINTER.scratch]);
/** draw, vertex count, where the vertices go, scratch */
export const VERTEX_SIGNATURE = signature([POINTER.draw, 'i32', 'i32', POINTER.scratch]);

export interface GeometryKey extends AssemblyKey {
  readonly rasterises: boolean;
  readonly captures: boolean;
  readonly sideEffects: boolean;
  readonly outlined: boolean;
  readonly primitiveIds: boolean;
}

const CACHE_LINE = 64;

/** The most that one piece takes from its batch's arena, its share of the job's lists included. */
export function arenaBytesFor(primitives: number, corners: number, vertexBytes: number): number {
  const bytes = (primitives * corners + 4) * vertexBytes + primitives * (PRIMITIVE.BYTES + 4 + UNCLIPPED.BYTES);
  return (bytes + 9 * CACHE_LINE) & -CACHE_LINE;
}

/** Whole cache lines, so that threads do not share one. */
export function takeFromArena(f: FunctionBuilder, job: Pointer<'job'>, bytes: I32): I32 {
  return f.let(atomic.add(i32.load(job, JOB.share), SHARE.next, i32.and(i32.add(bytes, CACHE_LINE - 1), -CACHE_LINE)));
}

function shadeAndCull(kernels: Kernels, f: FunctionBuilder, key: GeometryKey, operands: I32[]): void {
  const [draw, job, batch, scratch] = operands;
  const corners = cornersOf(key.mode);
  const shares = corners > 1 && !key.captures;
  const state = f.let(i32.load(draw, DRAW.state));
  const instances = f.let(i32.load(draw, DRAW.instances));
  const cornerCount = assemble(f, key, draw, f.let(i32.add(scratch, shares ? GEOMETRY.corners : GEOMETRY.vertexIds)));
  f.if(i32.eqz(cornerCount), () => f.return());

  const indices = key.sideEffects ? 'exact' : key.indexBytes === 0 ? 'gapless' : 'any';
  const shared = shares ? shareVertices(f, scratch, cornerCount, indices) : null;
  repeatForInstances(f, scratch, draw, shared?.count ?? cornerCount, instances);
  const vertexCount = f.let(i32.mul(shared?.count ?? cornerCount, instances));
  // Unused lanes must not depend on what this thread ran before.
  for (const list of [GEOMETRY.vertexIds, GEOMETRY.instanceIds]) {
    f.do(v128.store(i32.add(scratch, i32.shl(vertexCount, 2)), list, v128.load32Splat(scratch, list)));
  }
  const vertexBytes = f.let(i32.load(state, STATE.vertexBytes));
  const paddedBytes = i32.mul(i32.and(i32.add(vertexCount, 3), -4), vertexBytes);
  const vertices = key.rasterises ? takeFromArena(f, job, paddedBytes) : i32.const(0);
  const vertexKernel = tableEntry(i32.load(state, STATE.vertexKernel), VERTEX_SIGNATURE);
  f.call(vertexKernel, draw, vertexCount, vertices, scratch);
  if (!key.rasterises) return;

  addressCorners(f, scratch, { corners: cornerCount, instances, vertices, vertexBytes, shared });
  const perInstance = f.let(i32.divU(cornerCount, corners));
  const primitives = f.let(i32.mul(perInstance, instances));
  const clip = corners > 1 ? clipper(kernels) : null;
  cullPrimitives(f, { ...key, corners }, { batch, job, draw, state, scratch, vertices, perInstance, primitives, clip });
}

export function geometryKernel(kernels: Kernels, key: GeometryKey): Kernel {
  return kernels.shared(`geometry ${JSON.stringify(key)}`, (module) =>
    module.function('geometry', GEOMETRY_SIGNATURE, (f, ...operands) => shadeAndCull(kernels, f, key, operands)),
  );
}

/** A clear goes through the regions as one primitive that covers its bounds, which keeps it in order with draws. */
export function clearGeometryKernel(kernels: Kernels): Kernel {
  return kernels.shared('clear geometry', (module) =>
    module.function('clearGeometry', GEOMETRY_SIGNATURE, (f, draw, job, batch) => {
      const count = f.let(i32.load(job, JOB.count));
      const spans = f.let(packSpans(drawBounds(i32.load(draw, DRAW.state)), batch));
      const storeSpan = (list: number, half: number): void =>
        f.do(v128.store16Lane(i32.add(i32.load(job, list), i32.shl(count, 1)), 0, spans, half));
      storeSpan(JOB.bands, 0);
      f.if(i32.load(job, JOB.columns), () => storeSpan(JOB.columns, 1));
      const primitive = f.let(i32.add(i32.load(job, JOB.primitives), i32.mul(count, PRIMITIVE.BYTES)));
      f.do(
        v128.store(primitive, PRIMITIVE.corners, v128.zero),
        i32.store(primitive, PRIMITIVE.tag, draw),
        i32.store(job, JOB.count, i32.add(count, 1)),
      );
    }),
  );
}
