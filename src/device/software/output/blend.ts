import * as GL from '../../../constants.generated';
import { f32x4, type FunctionBuilder, LANES, v128, type V128 } from '../../../kernel';
import type { ColourState } from '../../state';

export interface BlendInputs {
  readonly source: readonly V128[];
  readonly secondSource: readonly V128[];
  readonly destination: readonly V128[];
  readonly constant: readonly V128[];
}

/** Each factor: which colour, whether its alpha, and whether one minus it. */
const FACTORS: Readonly<Record<number, readonly [keyof BlendInputs, 'colour' | 'alpha', 'plain' | 'inverse']>> = {
  [GL.SRC_COLOR]: ['source', 'colour', 'plain'],
  [GL.ONE_MINUS_SRC_COLOR]: ['source', 'colour', 'inverse'],
  [GL.SRC_ALPHA]: ['source', 'alpha', 'plain'],
  [GL.ONE_MINUS_SRC_ALPHA]: ['source', 'alpha', 'inverse'],
  [GL.DST_COLOR]: ['destination', 'colour', 'plain'],
  [GL.ONE_MINUS_DST_COLOR]: ['destination', 'colour', 'inverse'],
  [GL.DST_ALPHA]: ['destination', 'alpha', 'plain'],
  [GL.ONE_MINUS_DST_ALPHA]: ['destination', 'alpha', 'inverse'],
  [GL.CONSTANT_COLOR]: ['constant', 'colour', 'plain'],
  [GL.ONE_MINUS_CONSTANT_COLOR]: ['constant', 'colour', 'inverse'],
  [GL.CONSTANT_ALPHA]: ['constant', 'alpha', 'plain'],
  [GL.ONE_MINUS_CONSTANT_ALPHA]: ['constant', 'alpha', 'inverse'],
  [GL.SRC1_COLOR]: ['secondSource', 'colour', 'plain'],
  [GL.ONE_MINUS_SRC1_COLOR]: ['secondSource', 'colour', 'inverse'],
  [GL.SRC1_ALPHA]: ['secondSource', 'alpha', 'plain'],
  [GL.ONE_MINUS_SRC1_ALPHA]: ['secondSource', 'alpha', 'inverse'],
};

function weighted(value: V128, factor: number, component: number, inputs: BlendInputs): V128 {
  if (factor === GL.ZERO) return v128.zero;
  if (factor === GL.ONE || (factor === GL.SRC_ALPHA_SATURATE && component === 3)) return value;
  if (factor === GL.SRC_ALPHA_SATURATE) {
    return f32x4.mul(value, f32x4.pmin(inputs.source[3], f32x4.sub(1, inputs.destination[3])));
  }
  const [colour, part, sense] = FACTORS[factor];
  const weight = inputs[colour][part === 'alpha' ? 3 : component];
  return f32x4.mul(value, sense === 'inverse' ? f32x4.sub(1, weight) : weight);
}

export function blend(f: FunctionBuilder, state: ColourState, inputs: BlendInputs): V128[] {
  return LANES.map((component) => {
    const [equation, sourceFactor, destinationFactor] =
      component < 3
        ? [state.equationRgb, state.sourceRgb, state.destinationRgb]
        : [state.equationAlpha, state.sourceAlpha, state.destinationAlpha];
    const [source, destination] = [inputs.source[component], inputs.destination[component]];
    if (equation === GL.MIN) return f.let(f32x4.pmin(source, destination));
    if (equation === GL.MAX) return f.let(f32x4.pmax(source, destination));
    const terms = [
      weighted(source, sourceFactor, component, inputs),
      weighted(destination, destinationFactor, component, inputs),
    ];
    if (equation === GL.FUNC_REVERSE_SUBTRACT) terms.reverse();
    return f.let((equation === GL.FUNC_ADD ? f32x4.add : f32x4.sub)(terms[0], terms[1]));
  });
}

/** The low four bits of a logic operation's enum are its truth table. */
export function logicOperation(operation: number, source: V128, destination: V128): V128 {
  const cases = [
    v128.and(source, destination),
    v128.andnot(source, destination),
    v128.andnot(destination, source),
    v128.not(v128.or(source, destination)),
  ];
  return cases.filter((_, bit) => operation & (1 << bit)).reduce((a, b) => v128.or(a, b), v128.zero);
}
