import { bitsOf } from '../ir/fold';
import type * as Syntax from '../parse/syntax';
import { SHADER_LIMITS } from '../shader-limits';
import { fail } from '../source';
import { type Expression, HAS_EFFECTS, READS_INPUTS, traitsOf, VARIES } from '../tree';
import { Holds, holds } from '../type-traits';
import { BOOL, FLOAT, identicalType, VOID } from '../types';
import { checkReadable, element, field, lengthOf, markWritten, nameReference } from './access';
import { checkCall } from './calls';
import { type Checker, constant } from './checker';
import { convertTo, unify } from './conversions';
import { binary, checkCopyable, isNumber, unary } from './operators';

export const WRITES = VARIES | HAS_EFFECTS | READS_INPUTS;

/** An expression whose value is read. */
export function checkValue(checker: Checker, syntax: Syntax.Expression): Expression {
  return checkReadable(checker, checkExpression(checker, syntax));
}

export function checkCondition(checker: Checker, syntax: Syntax.Expression): Expression {
  return convertTo(checker.language, checkValue(checker, syntax), BOOL, 'a condition');
}

export function checkExpression(checker: Checker, syntax: Syntax.Expression): Expression {
  checker.current.nodes++;
  if (++checker.expressionDepth > SHADER_LIMITS.expressionDepth) {
    fail(syntax.at, `this expression is deeper than the limit of ${SHADER_LIMITS.expressionDepth} operators`);
  }
  const expression = checkByKind(checker, syntax);
  checker.expressionDepth--;
  return expression;
}

function checkByKind(checker: Checker, syntax: Syntax.Expression): Expression {
  const { at } = syntax;
  switch (syntax.kind) {
    case 'name':
      return nameReference(checker, syntax.name, at);
    case 'literal':
      return constant(syntax.type, [syntax.type === FLOAT ? bitsOf(syntax.value) : syntax.value], at);
    case 'field':
      return field(checker, checkExpression(checker, syntax.base), syntax.name, at);
    case 'index':
      return element(checker, checkExpression(checker, syntax.base), checkValue(checker, syntax.index), at);
    case 'length': {
      checker.openLengths++;
      const base = checkExpression(checker, syntax.base);
      checker.openLengths--;
      return lengthOf(checker, base, at);
    }
    case 'call':
      return checkCall(checker, syntax);
    case 'unary':
      return unary(checker.language, syntax.operator, checkValue(checker, syntax.operand), at);
    case 'binary':
      return binary(
        checker.language,
        syntax.operator,
        checkValue(checker, syntax.left),
        checkValue(checker, syntax.right),
        at,
      );
    case 'step': {
      const { operator, prefix } = syntax;
      const target = checkValue(checker, syntax.target);
      if (!isNumber(target.type)) fail(at, `'${operator}${operator}' cannot be applied to '${target.type.name}'`);
      markWritten(target, at);
      return { kind: 'step', type: target.type, traits: WRITES, at, operator, prefix, target };
    }
    case 'assign':
      return checkAssignment(checker, syntax);
    case 'conditional':
      return checkConditional(checker, syntax);
    case 'sequence':
      return checkSequence(checker, syntax.items, at);
  }
}

function checkAssignment(checker: Checker, syntax: Syntax.Assignment): Expression {
  const { language } = checker;
  const { operator, at } = syntax;
  const target = (operator ? checkValue : checkExpression)(checker, syntax.target);
  const { type } = target;
  let value = checkValue(checker, syntax.value);
  markWritten(target, at);
  if (operator) {
    const operation = binary(language, operator, target, value, at);
    if (operation.type !== type || operation.left !== target) {
      fail(at, `'${operator}=' would store '${operation.type.name}' in '${type.name}'`);
    }
    value = operation.right;
  } else {
    checkCopyable(language, type, at, '=');
    if (type.kind !== 'numeric') checker.current.nodes += type.components;
    value = convertTo(language, value, type, 'the value assigned');
  }
  return { kind: 'assign', type, traits: WRITES, at, operator, target, value };
}

function checkConditional(checker: Checker, syntax: Syntax.Conditional): Expression {
  const { language } = checker;
  const { at } = syntax;
  const condition = checkCondition(checker, syntax.condition);
  const [whenTrue, whenFalse] = unify(
    language,
    checkValue(checker, syntax.whenTrue),
    checkValue(checker, syntax.whenFalse),
  );
  const { type } = whenTrue;
  if (!identicalType(type, whenFalse.type)) {
    fail(at, `the results of '?:' must have one type, not '${type.name}' and '${whenFalse.type.name}'`);
  }
  if (language.webgl && type.kind !== 'numeric') fail(at, `WebGL does not allow '?:' on '${type.name}'`);
  if (type !== VOID) checkCopyable(language, type, at, '?:');
  const traits = condition.traits | whenTrue.traits | whenFalse.traits;
  return { kind: 'conditional', type, traits, at, condition, whenTrue, whenFalse };
}

function checkSequence(checker: Checker, written: readonly Syntax.Expression[], at: number): Expression {
  const { language } = checker;
  const items = written.map((item) => checkValue(checker, item));
  if (language.options.api === 'webgl2') {
    const refused = items.find(({ type }) => holds(type) & (Holds.void | Holds.array));
    if (refused) fail(refused.at, `WebGL 2 does not allow ',' on '${refused.type.name}'`);
  }
  const neverConstant = language.version >= (language.es ? 300 : 430);
  const traits = traitsOf(items) | (neverConstant ? VARIES : 0);
  return { kind: 'sequence', type: items.at(-1)!.type, traits, at, items };
}
