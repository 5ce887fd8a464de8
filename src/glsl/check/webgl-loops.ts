/** The one form of loop that Appendix A of GLSL ES 1.00 guarantees, and so the only one that WebGL 1 allows. */
import type * as Syntax from '../parse/syntax';
import { fail } from '../source';
import { type Expression, NOT_CONSTANT, type Statement, type Variable } from '../tree';
import { FLOAT, INT } from '../types';

const isConstant = (expression: Expression | null): boolean =>
  expression !== null && !(expression.traits & NOT_CONSTANT);

export function countedLoopIndex(
  { kind, at }: Syntax.Loop,
  initial: readonly Statement[],
  condition: Expression | null,
  step: Expression | null,
): Variable {
  const refuse = (rule: string): never => fail(at, `in WebGL 1 shaders a loop must ${rule}`);
  if (kind !== 'for') refuse("be a 'for' loop");
  const [start] = initial;
  if (initial.length !== 1 || start.kind !== 'declare' || !isConstant(start.value)) {
    return refuse('declare one index, with a constant value');
  }
  const { variable } = start;
  if (variable.type !== INT && variable.type !== FLOAT) refuse('have an int or float index');
  const isIndex = (expression: Expression): boolean =>
    expression.kind === 'variable' && expression.variable === variable;

  if (condition?.kind !== 'binary' || !isIndex(condition.left) || !isConstant(condition.right)) {
    refuse('compare its index with a constant expression');
  }
  const adds = step?.kind === 'assign' && (step.operator === '+' || step.operator === '-') && isConstant(step.value);
  if (!(adds || step?.kind === 'step') || !isIndex(step.target)) refuse('step its index by a constant');
  return variable;
}
