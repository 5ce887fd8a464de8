/** The compatibility profile's state that acts around any shader, compiled into the shader. */
import * as GL from '../../constants.generated';
import { LIMITS } from '../../limits';
import type { Builder } from '../ir/builder';
import type { Output, SlotReference, Value } from '../ir/ir';
import type { SamplerSlot } from '../program-code';
import type { OutputValues } from './stage-code';

export interface EffectStorage {
  /** Reads the effect's own uniform word `word + index`. */
  load(type: 'float' | 'int', word: number, index?: Value): Value;
  readonly sampler: SlotReference;
}

/** Code for a feature that few programs use, such as stipple. It comes from the caller, so that it loads with the feature. */
export interface Effect {
  /** Effects of one name generate the same code. */
  readonly name: string;
  /** How many uniform words it has, a multiple of 4. */
  readonly words: number;
  /** Its slot follows those of the programs. */
  readonly sampler?: SamplerSlot;
  /** What transform feedback captures of each vertex, in place of the program's choice. */
  readonly captures?: {
    readonly words: number;
    values(b: Builder, outputs: readonly Output[], written: OutputValues): Value[];
  };
  /** What the fragment shader sees of the input `name`. */
  input?(b: Builder, name: string, values: Value[], storage: EffectStorage): Value[];
  /** Runs at the end of the fragment shader, and gives outputs for those that the shader has not written. */
  finish?(b: Builder, storage: EffectStorage): Output[];
}

export interface Variant {
  /** `gl_Color` and `gl_SecondaryColor` are flat unless the shader says how to interpolate them. */
  readonly flatColours: boolean;
  /** Back faces take `gl_BackColor` and `gl_BackSecondaryColor`. */
  readonly twoSided: boolean;
  /** One bit for each plane that clips `gl_ClipVertex`, or `gl_Position` if the shader writes no other. */
  readonly clipPlanes: number;
  /** ALWAYS for no alpha test. */
  readonly alphaFunc: number;
  readonly effect: Effect | null;
}

// A variant's own uniform words: four for each clip plane, the alpha reference, and then its effect's.
export const CLIP_PLANES_WORD = 0;
export const ALPHA_REFERENCE_WORD = 4 * LIMITS.clipDistances;
export const EFFECT_WORD = ALPHA_REFERENCE_WORD + 4;

export const wordsOf = (variant: Variant | null): number => (variant ? EFFECT_WORD + (variant.effect?.words ?? 0) : 0);

/** A variant, the byte at which its uniforms start in the default block, and its effect's sampler slot. */
export interface PlacedVariant extends Variant {
  readonly offset: number;
  readonly sampler: number;
}

export function effectStorage(b: Builder, { offset, sampler }: PlacedVariant): EffectStorage {
  return {
    load: (type, word, index = b.int(0)) =>
      b.loadMemory(type, 'uniforms', b.op('imul', index, b.int(4)), offset + 4 * (EFFECT_WORD + word)),
    sampler: { first: sampler, count: 1, index: null },
  };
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
