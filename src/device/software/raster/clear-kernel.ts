/** Clears a region's share of a rectangle, just before the region is drawn, while its rows are wanted in the cache anyway. */
import type { Format } from '../../../formats';
import { i16x8, i32, i32x4, i64x2, i8x16, LANES, v128 } from '../../../kernel';
import type { FunctionBuilder, I32, V128 } from '../../../kernel';
import { BATCH, CLEAR, DRAW, SURFACE } from '../layout/records';
import { RASTER } from '../layout/scratch';
import { RASTER_SIGNATURE } from './raster-kernel';
import type { KernelBuilder } from '../runtime';
import { encodeColour, encodeDepth, linearToSrgb, mapRgb, wordCount } from '../texel';
import { shiftLeft } from '../texel/decode';
import { storeBytes } from '../texel/elements';
import { channelMasks, colourMasks } from '../output/channel-masks';
import { loadSurface } from '../output/quad-memory';

export type ClearedSurface =
  | { readonly format: Format; readonly drawBuffer: number; readonly writeMask: number; readonly srgb: boolean }
  | { readonly format: Format; readonly depth: boolean; readonly stencil: 'none' | 'some-bits' | 'all-bits' };

interface Fill {
  readonly surface: number;
  readonly words: readonly V128[];
  /** Null when every bit is replaced. */
  readonly masks: readonly V128[] | null;
}

function fillFor(f: FunctionBuilder, cleared: ClearedSurface, clear: I32): Fill {
  const { format } = cleared;
  const constants = (masks: number[]): V128[] | null =>
    masks.every((bits) => bits === -1) ? null : masks.map(i32x4.const);
  if ('drawBuffer' in cleared) {
    const colour = LANES.map((component) =>
      v128.load32Splat(clear, CLEAR.colours + 16 * cleared.drawBuffer + 4 * component),
    );
    return {
      surface: BATCH.colours + cleared.drawBuffer * SURFACE.BYTES,
      words: encodeColour(f, format, cleared.srgb ? mapRgb(f, colour, linearToSrgb) : colour),
      masks: constants(colourMasks(format, cleared.writeMask)),
    };
  }
  const words = Array.from({ length: wordCount(format) }, () => v128.zero);
  const wholeChannels = channelMasks(format, [
    cleared.depth ? format.depth : null,
    cleared.stencil === 'all-bits' ? format.stencil : null,
  ]);
  const masks = constants(wholeChannels);
  if (cleared.depth) words[0] = encodeDepth(f, format.depth!, v128.load32Splat(clear, CLEAR.depth));
  if (cleared.stencil !== 'none') {
    const { offset } = format.stencil!;
    const placed = (field: number): V128 => shiftLeft(v128.load32Splat(clear, field), offset & 31);
    words[offset >> 5] = v128.or(words[offset >> 5], placed(CLEAR.stencil));
    if (masks) masks[offset >> 5] = v128.or(masks[offset >> 5], placed(CLEAR.stencilMask));
  }
  return { surface: cleared.depth ? BATCH.depth : BATCH.stencil, words, masks };
}

/** From words that are the same in every lane to a vector of as many pixels as fit. */
function repeated(bytes: number, words: readonly V128[]): V128 {
  if (bytes <= 2) return (bytes === 1 ? i8x16 : i16x8).splat(i32x4.extractLane(words[0], 0));
  if (bytes === 4) return words[0];
  const pair = (first: number): V128 => i32x4.shuffle(words[first], words[first + 1], [0, 4, 1, 5]);
  return bytes === 8 ? pair(0) : i64x2.shuffle(pair(0), pair(2), [0, 2]);
}

function fillRow(
  f: FunctionBuilder,
  start: I32,
  rowBytes: I32,
  pixelBytes: number,
  pattern: V128,
  mask: V128 | null,
): void {
  const cursor = f.let(start);
  const end = f.let(i32.add(cursor, rowBytes));
  for (const step of new Set([64, 16, pixelBytes])) {
    f.while(i32.geU(i32.sub(end, cursor), step), () => {
      for (let offset = 0; offset < step; offset += 16) {
        const value = mask ? f.let(v128.bitselect(pattern, v128.load(cursor, offset), mask)) : pattern;
        f.do(...storeBytes(cursor, offset, value, 0, Math.min(step, 16)));
      }
      f.increase(cursor, step);
    });
  }
}

export function clearKernel(surfaces: readonly ClearedSurface[], samples: number): KernelBuilder {
  return (module) =>
    module.function('clear', RASTER_SIGNATURE, (f, draw, _list, _count, scratch) => {
      const clear = f.let(i32.load(draw, DRAW.state));
      const batch = f.let(i32.load(scratch, RASTER.batch));
      const least = (own: number, region: number): I32 =>
        f.let(i32.maxS(i32.load(clear, own), i32.load(scratch, region)));
      const end = (own: number, region: number): I32 =>
        f.let(i32.add(i32.minS(i32.load(clear, own), i32.load(scratch, region)), 1));
      const [minX, minY] = [least(CLEAR.minX, RASTER.minX), least(CLEAR.minY, RASTER.minY)];
      const width = f.let(i32.sub(end(CLEAR.maxX, RASTER.maxX), minX));
      const endY = end(CLEAR.maxY, RASTER.maxY);
      for (const cleared of surfaces) {
        const { bytes } = cleared.format;
        const { surface, words, masks } = fillFor(f, cleared, clear);
        const pattern = f.let(repeated(bytes, words));
        const mask = masks && f.let(repeated(bytes, masks));
        const { address, rowBytes, sampleBytes } = loadSurface(f, batch, surface, bytes);
        f.for(0, samples, 1, (sample) => {
          const left = f.let(i32.add(i32.add(address, i32.mul(sample, sampleBytes)), i32.mul(minX, bytes)));
          f.for(minY, endY, 1, (y) =>
            fillRow(f, i32.add(left, i32.mul(y, rowBytes)), i32.mul(width, bytes), bytes, pattern, mask),
          );
        });
      }
    });
}
