import type { Constant } from '../ir/ir';
import type { Expression } from '../tree';
import { ExpressionLowering } from './expressions';

/** Evaluates constant expressions by lowering them: the builder folds every operator, so no arithmetic is written twice. */
export class ConstantEvaluator extends ExpressionLowering {
  protected readonly inFragmentShader = false;

  evaluate(expression: Expression): number[] {
    return this.value(expression).map((value) => (value as Constant).bits);
  }

  protected variable(): never {
    throw new Error('a constant expression names a variable');
  }

  protected call(): never {
    throw new Error('a constant expression calls a function');
  }
}
