/** The vertex stage computes only what the fragment stage, the rasteriser and transform feedback will read. */
import { LIMITS } from '../../limits';
import type { Builder } from '../ir/builder';
import type { Output, Shader, Value } from '../ir/ir';
import { walk } from '../ir/walk';
import type { NumberClass } from '../program-code';
import type { Varying } from './fragment-code';
import { scalarsOf } from './interface';
import type { Scalar } from './linked-program';
import { outputsOf, scalarTypeOf, stageCode, type OutputValues, type PlacedProgram } from './stage-code';
import { clipPlaneDistances, saturate, type PlacedVariant } from './variant';
import { TWO_SIDED_INPUTS } from './varyings';

export interface VertexCode {
  readonly shader: Shader;
  readonly attributes: readonly (NumberClass | null)[];
}

const CLAMPED = new Set([...TWO_SIDED_INPUTS.values()].flat());

function scalarOutputs(b: Builder, values: OutputValues, name: Output['name'], sources: readonly Scalar[]): Output[] {
  return sources.flatMap(({ global, index }, slot) => {
    const value: Value | undefined = values.of(global)[index];
    return value ? [{ name, index: slot, value: CLAMPED.has(global!.name) ? saturate(b, value) : value }] : [];
  });
}

function clipOutputs(b: Builder, values: OutputValues, variant: PlacedVariant | null): Output[] {
  const distances = values.named('gl_ClipDistance');
  if (distances.length > 0 || !variant) return outputsOf('clipDistance', distances);
  const vertex = [values.named('gl_ClipVertex'), values.named('gl_Position')].find(({ length }) => length > 0);
  return vertex ? clipPlaneDistances(b, variant, vertex) : [];
}

export function vertexCode(
  program: PlacedProgram,
  varyings: readonly Varying[],
  variant: PlacedVariant | null,
): VertexCode {
  const { stages, attributes: variables, feedback } = program.linked;
  const classes = new Map<number, NumberClass>();
  const { shader } = stageCode(program, stages.vertex!, {
    input: (b, global) =>
      scalarsOf(variables.find((variable) => variable.global === global)!).map(({ type, position }) => {
        classes.set(position >> 2, type.scalar as NumberClass);
        return b.input(position, scalarTypeOf(type));
      }),
    outputs(b, values) {
      const outputs = [
        ...outputsOf('position', values.named('gl_Position')),
        ...outputsOf('pointSize', values.named('gl_PointSize')),
        ...clipOutputs(b, values, variant),
        ...outputsOf('cullDistance', values.named('gl_CullDistance')),
        ...scalarOutputs(
          b,
          values,
          'varying',
          varyings.map(({ source }) => source),
        ),
      ];
      const captured = variant?.effect?.captures?.values(b, outputs, values);
      return outputs.concat(
        captured ? outputsOf('feedback', captured) : scalarOutputs(b, values, 'feedback', feedback?.sources ?? []),
      );
    },
  });

  const attributes = Array.from<unknown, NumberClass | null>({ length: LIMITS.vertexAttributes }, () => null);
  walk(shader.body, (node) => {
    if (node.kind === 'input') attributes[node.slot >> 2] = classes.get(node.slot >> 2)!;
  });
  return { shader, attributes };
}
