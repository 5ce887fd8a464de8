import type { Clear, RenderTarget } from '../../state';
import { arenaBytesFor, clearGeometryKernel } from '../geometry/geometry-kernel';
import { type ClearedSurface, clearKernel } from '../raster/clear-kernel';
import type { Stream } from '../runtime';
import type { Batch, Traits } from './batch';
import { formatOf, isSameImage } from './fragment-plan';
import { keyText } from './pipeline';
import { CLEAR, DRAW, Flags } from '../layout/records';
import { writeBounds } from './state-record';

const CLEAR_TRAITS: Traits = { rasterises: true, loops: false, counts: false, instructions: 0 };

function surfacesToClear(target: RenderTarget, clear: Clear): ClearedSurface[] {
  const surfaces = target.colours.flatMap((surface, drawBuffer): ClearedSurface[] => {
    const writeMask = clear.colours[drawBuffer]?.writeMask;
    if (!surface || !writeMask) return [];
    const format = formatOf(surface);
    return [{ format, drawBuffer, writeMask, srgb: format.srgb && clear.srgb }];
  });
  const stencilMask = (target.stencil && clear.stencil?.writeMask) ?? 0;
  let stencil: 'none' | 'some-bits' | 'all-bits' =
    stencilMask === 0 ? 'none' : stencilMask === 255 ? 'all-bits' : 'some-bits';
  if (target.depth && clear.depth !== null) {
    const packed = isSameImage(target.depth, target.stencil);
    surfaces.push({ format: formatOf(target.depth), depth: true, stencil: packed ? stencil : 'none' });
    if (packed) stencil = 'none';
  }
  if (stencil !== 'none') surfaces.push({ format: formatOf(target.stencil!), depth: false, stencil });
  return surfaces;
}

export function recordClear(stream: Stream, batch: Batch, target: RenderTarget, clear: Clear): void {
  const surfaces = surfacesToClear(target, clear);
  if (surfaces.length === 0) return;
  const { heap, kernels } = stream;
  const kernel = kernels.shared(keyText(`clear ${target.samples}`, surfaces), clearKernel(surfaces, target.samples));
  batch.makeRoom(target, arenaBytesFor(1, 0, 0));
  const record = stream.allocate(CLEAR.BYTES);
  const draw = stream.allocate(DRAW.BYTES);
  if (!writeBounds(heap, record, target, clear.scissor, null)) return;

  const { i32, f32 } = heap;
  i32[(record + CLEAR.rasterKernel) >>> 2] = kernel.slot;
  i32[(record + CLEAR.testKernel) >>> 2] = 0;
  i32[(record + CLEAR.flags) >>> 2] = Flags.IMMEDIATE;
  f32[(record + CLEAR.depth) >>> 2] = clear.depth ?? 0;
  i32[(record + CLEAR.stencil) >>> 2] = (clear.stencil?.value ?? 0) & 255;
  i32[(record + CLEAR.stencilMask) >>> 2] = clear.stencil?.writeMask ?? 0;
  for (const surface of surfaces) {
    if (!('drawBuffer' in surface)) continue;
    const words = surface.format.numberClass === 'float' ? f32 : i32;
    words.set(clear.colours[surface.drawBuffer]!.value, (record + CLEAR.colours + 16 * surface.drawBuffer) >>> 2);
  }
  i32[(draw + DRAW.geometryKernel) >>> 2] = clearGeometryKernel(kernels).slot;
  i32[(draw + DRAW.state) >>> 2] = record;
  batch.add(draw, 1, CLEAR_TRAITS);
}
