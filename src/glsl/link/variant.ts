/** The compatibility profile's state that acts around any shader, compiled into the shader. */
import * as GL from '../../constants.generated';
import { LIMITS } from '../../limits';
import type { Builder } from '../ir/builder';
import type { Output, Value } from '../ir/ir';

export interface Variant {
  /** `gl_Color` and `gl_SecondaryColor` are flat unless the shader says how to interpolate them. */
  readonly flatColours: boolean;
  /** Back faces take `gl_BackColor` and `gl_BackSecondaryColor`. */
  readonly twoSided: boolean;
  /** One bit for each plane that clips `gl_ClipVertex`, or `gl_Position` if the shader writes no other. */
  readonly clipPlanes: number;
  /** ALWAYS for no alpha test. */
  readonly alphaFunc: number;
}

// A variant's own uniform floats: four for each clip plane, then the alpha reference.
export const CLIP_PLANES_WORD = 0;
export const ALPHA_REFERENCE_WORD = 4 * LIMITS.clipDistances;
export const VARIANT_WORDS = ALPHA_REFERENCE_WORD + 4;

/** A variant, and the byte at which its uniforms start in the default block. */
export interface PlacedVariant extends Variant {
  readonly offset: number;
}

function uniformOf(b: Builder, { offset }: PlacedVariant, word: number): Value {
  return b.loadMemory('float', 'uniforms', b.int(offset), 4 * word);
}

export const saturate = (b: Builder, value: Value): Value => b.op('fmin', b.op('fmax', b.float(0), value), b.float(1));

export function clipPlaneDistances(b: Builder, variant: PlacedVariant, vertex: readonly Value[]): Output[] {
  const planes = Array.from({ length: LIMITS.clipDistances }, (_, i) => i).filter((i) => variant.clipPlanes & (1 << i));
  return planes.map((index) => {
    const terms = vertex.map((value, i) =>
      b.op('fmul', value, uniformOf(b, variant, CLIP_PLANES_WORD + 4 * index + i)),
    );
    return { name: 'clipDistance', index, value: terms.reduce((sum, term) => b.op('fadd', sum, term)) };
  });
}

export function testAlpha(b: Builder, variant: PlacedVariant, alpha: Value): void {
  if (variant.alphaFunc === GL.ALWAYS) return;
  const [value, reference] = [saturate(b, alpha), uniformOf(b, variant, ALPHA_REFERENCE_WORD)];
  // The comparison functions' enums hold one bit each for less, equal and greater.
  const outcomes = [b.op('flt', value, reference), b.op('feq', value, reference), b.op('flt', reference, value)];
  const failing = outcomes.filter((_, bit) => !((variant.alphaFunc - GL.NEVER) & (1 << bit)));
  b.if(
    failing.reduce((any, outcome) => b.op('or', any, outcome)),
    () => b.mark('discard'),
  );
}
