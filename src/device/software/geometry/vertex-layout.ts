import type { ProgramCode } from '../../../glsl/program-code';
import { VERTEX } from '../layout/records';
import { alignUp } from '../layout/record';

/**
 * Byte offsets within a shaded vertex. A `noperspective` varying is stored times w, which lets clipping and
 * interpolation treat it like any other.
 */
export interface VertexLayout {
  readonly bytes: number;
  readonly flatStart: number;
  readonly flatEnd: number;
  readonly pointSizeOffset: number;
  readonly distanceOffset: number;
}

export const varyingOffset = (slot: number): number => VERTEX.BYTES + 4 * slot;

export function vertexLayout({ varyings }: ProgramCode, hasPointSize: boolean, clipDistances: number): VertexLayout {
  const flatEnd = varyingOffset(varyings.length);
  const distanceOffset = flatEnd + (hasPointSize ? 4 : 0);
  return {
    bytes: alignUp(distanceOffset + 4 * (32 - Math.clz32(clipDistances)), 16),
    flatStart: varyingOffset(varyings.filter((slot) => slot.interpolation !== 'flat').length),
    flatEnd,
    pointSizeOffset: flatEnd,
    distanceOffset,
  };
}
