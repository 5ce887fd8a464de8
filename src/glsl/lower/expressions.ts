/** Lowers expressions. What needs variables or functions is left to a subclass, so constant expressions need neither. */
import { Emitter, type Scalars } from '../emitter';
import type { SlotReference, Value } from '../ir/ir';
import { LinkError } from '../shader';
import { SHADER_LIMITS } from '../shader-limits';
import {
  type Assignment,
  type BuiltInCall,
  type ConstantExpression,
  type Expression,
  HAS_EFFECTS,
  READS_INPUTS,
  type UserCall,
  type Variable,
} from '../tree';
import { BOOL, type NumericType, partCount, type Type, UNSIZED } from '../types';
import { Computed, inVariables, type Reference, swizzle } from './references';
import type { InMemory } from './resources';

export abstract class ExpressionLowering extends Emitter {
  protected abstract readonly inFragmentShader: boolean;
  /** By the identity of their bits, so that a constant array is built once however often it is named. */
  private readonly aggregates = new Map<readonly number[], Reference>();
  private depth = 0;

  protected abstract variable(variable: Variable): Reference;
  protected abstract call(call: UserCall): Scalars;

  /** Bounds the stack; each call is matched by `leave`. */
  protected enter(levels = 1): void {
    this.depth += levels;
    if (this.depth > SHADER_LIMITS.inlinedDepth) {
      throw new LinkError(
        `with its calls inlined, the shader nests deeper than the limit of ${SHADER_LIMITS.inlinedDepth}`,
      );
    }
  }

  protected leave(levels = 1): void {
    this.depth -= levels;
  }

  protected value(expression: Expression): Scalars {
    this.enter();
    const values = this.compute(expression);
    this.spend(values.length);
    this.leave();
    return values;
  }

  protected reference(expression: Expression): Reference {
    this.enter();
    const reference = this.locate(expression);
    this.leave();
    return reference;
  }

  /** The expression's value as it is now, whatever is stored later. */
  protected snapshot(expression: Expression): Reference {
    const reference = this.reference(expression);
    if (reference.immutable) return reference;
    this.spend(reference.type.components);
    return new Computed(this, reference.type, reference.load());
  }

  private locate(expression: Expression): Reference {
    switch (expression.kind) {
      case 'variable':
        return this.variable(expression.variable);
      case 'member':
        return this.reference(expression.base).part(expression.member);
      case 'index':
        return this.reference(expression.base).element(this.value(expression.index)[0]);
      case 'swizzle':
        return swizzle(this, expression.type, this.reference(expression.base), expression.components);
      case 'constant':
        return this.constant(expression);
      case 'sequence':
        for (const item of expression.items.slice(0, -1)) this.value(item);
        return this.snapshot(expression.items.at(-1)!);
      default:
        return new Computed(this, expression.type, this.value(expression));
    }
  }

  private constant({ type, bits }: ConstantExpression): Reference {
    let reference = this.aggregates.get(bits);
    if (reference) return reference;
    this.spend(bits.length);
    reference = new Computed(this, type, this.constants(type, bits));
    if (type.kind !== 'numeric') this.aggregates.set(bits, reference);
    return reference;
  }

  private compute(expression: Expression): Scalars {
    const { type } = expression;
    switch (expression.kind) {
      case 'binary': {
        const { operator, left, right } = expression;
        return this.binary(operator, left.type, this.value(left), right.type, this.value(right));
      }
      case 'construct': {
        const { args } = expression;
        return this.construct(
          type,
          args.map((arg) => arg.type),
          args.map((arg) => this.value(arg)),
        );
      }
      case 'unary': {
        const negate = (type as NumericType).scalar === 'float' ? 'fneg' : 'ineg';
        const operator = expression.operator === '-' ? negate : expression.operator === '!' ? 'not' : 'inot';
        return this.value(expression.operand).map((value) => this.builder.op(operator, value));
      }
      case 'assign':
        return this.assign(expression);
      case 'step':
        return this.step(expression.target, expression.operator, expression.prefix);
      case 'call':
        return this.call(expression);
      case 'builtIn':
        return this.builtIn(expression);
      case 'logical':
        return this.logical(expression.operator === '&&', expression.left, expression.right);
      case 'conditional': {
        const { condition, whenTrue, whenFalse } = expression;
        return this.branch(
          type,
          this.value(condition)[0],
          () => this.value(whenTrue),
          () => this.value(whenFalse),
        );
      }
      case 'length':
        return [this.length(this.reference(expression.base))];
      default:
        return this.locate(expression).load();
    }
  }

  private assign({ operator, target, value }: Assignment): Scalars {
    const place = this.reference(target);
    let values = this.value(value);
    if (operator) values = this.binary(operator, target.type, place.load(), value.type, values);
    place.store(values);
    return values;
  }

  private step(target: Expression, operator: '+' | '-', prefix: boolean): Scalars {
    const place = this.reference(target);
    const before = place.load();
    const one = before[0].type === 'float' ? this.builder.float(1) : this.builder.int(1);
    const after = this.binary(operator, target.type, before, target.type, [one]);
    place.store(after);
    return prefix ? after : before;
  }

  private logical(isAnd: boolean, left: Expression, right: Expression): Scalars {
    const first = this.value(left);
    // An operand that only computes is cheaper to evaluate for all lanes than to branch around.
    if (!(right.traits & (HAS_EFFECTS | READS_INPUTS))) {
      return [this.builder.op(isAnd ? 'and' : 'or', first[0], this.value(right)[0])];
    }
    const second = (): Scalars => this.value(right);
    const decided = (): Scalars => [this.builder.bool(!isAnd)];
    return isAnd ? this.branch(BOOL, first[0], second, decided) : this.branch(BOOL, first[0], decided, second);
  }

  private branch(type: Type, condition: Value, whenTrue: () => Scalars, whenFalse: () => Scalars): Scalars {
    if (condition.kind === 'constant') return condition.bits ? whenTrue() : whenFalse();
    const result = inVariables(this, type);
    this.builder.if(
      condition,
      () => result.store(whenTrue()),
      () => result.store(whenFalse()),
    );
    return result.load();
  }

  private length(reference: Reference): Value {
    if (partCount(reference.type) !== UNSIZED) return this.builder.int(partCount(reference.type));
    const array = reference as InMemory;
    const bytes = this.op('isub', this.builder.memorySize(array.memory as SlotReference), array.address);
    return this.op('udiv', this.op('smax', bytes, 0), array.stride);
  }

  private builtIn({ overload, args }: BuiltInCall): Scalars {
    const places: Reference[] = [];
    const values = args.map((arg, i) => {
      if (overload.parameters[i].direction === 'in') return this.value(arg);
      places[i] = this.reference(arg);
      return [];
    });
    const store = (index: number, scalars: Scalars): void =>
      places[index].store(this.convertAll(scalars, overload.parameters[index].type, args[index].type));
    return overload.emit(
      { emitter: this, overload, places, store, inFragmentShader: this.inFragmentShader },
      ...values,
    );
  }
}
