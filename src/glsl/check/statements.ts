import { DESKTOP_420 } from '../language';
import type * as Syntax from '../parse/syntax';
import { fail } from '../source';
import type { Declare, Expression, Statement, Switch } from '../tree';
import { BOOL, identicalType, INT, UINT, VOID } from '../types';
import { checkNotBlock, variableReference } from './access';
import { declareBlock } from './blocks';
import type { Checker } from './checker';
import { convertTo, scalarConverts } from './conversions';
import { checkCondition, checkExpression, checkValue } from './expressions';
import { declareFunction } from './functions';
import { requalify } from './redeclarations';
import { declareDefaultPrecision } from './type-specifiers';
import { declareVariables } from './variables';
import { countedLoopIndex } from './webgl-loops';

/** Adds the checked statements to `out`. Scopes leave no trace there, since names are resolved. */
export function checkStatements(checker: Checker, statements: readonly Syntax.Statement[], out: Statement[]): void {
  for (const statement of statements) checkStatement(checker, statement, out);
}

function inNewScope(checker: Checker, statements: readonly Syntax.Statement[], out: Statement[] = []): Statement[] {
  checker.scopes.open();
  checkStatements(checker, statements, out);
  checker.scopes.close();
  return out;
}

function checkStatement(checker: Checker, syntax: Syntax.Statement, out: Statement[]): void {
  checker.current.nodes++;
  switch (syntax.kind) {
    case 'variables':
      return declareVariables(checker, syntax, out);
    case 'function':
      return declareFunction(checker, syntax);
    case 'block':
      return declareBlock(checker, syntax);
    case 'requalify':
      return requalify(checker, syntax);
    case 'precision':
      return declareDefaultPrecision(checker, syntax);
    case 'compound':
      inNewScope(checker, syntax.body, out);
      return;
    case 'for':
    case 'while':
    case 'do':
      return checkLoop(checker, syntax, out);
    default:
      out.push(checkSingle(checker, syntax));
  }
}

function checkSingle(
  checker: Checker,
  syntax: Exclude<Syntax.Statement, Syntax.Declaration | Syntax.Loop | { kind: 'compound' }>,
): Statement {
  const { kind, at } = syntax;
  switch (kind) {
    case 'expression':
      return { kind: 'evaluate', expression: checkNotBlock(checkExpression(checker, syntax.expression)) };
    case 'if': {
      const condition = checkCondition(checker, syntax.condition);
      const whenTrue = inNewScope(checker, [syntax.whenTrue]);
      return { kind, condition, whenTrue, whenFalse: syntax.whenFalse ? inNewScope(checker, [syntax.whenFalse]) : [] };
    }
    case 'switch':
      return checkSwitch(checker, syntax);
    case 'return':
      return { kind, value: checkReturn(checker, syntax.value, at) };
    case 'case':
      return fail(at, 'a label must stand directly inside a switch');
    case 'discard':
      return checker.language.stage === 'fragment' ? { kind } : fail(at, "'discard' is only for fragment shaders");
    case 'continue':
      return checker.open.loops > 0 ? { kind } : fail(at, "'continue' must be inside a loop");
    case 'break':
      return checker.open.loops + checker.open.switches > 0
        ? { kind }
        : fail(at, "'break' must be inside a loop or switch");
  }
}

function checkReturn(checker: Checker, syntax: Syntax.Expression | null, at: number): Expression | null {
  const { language, current } = checker;
  const { name, result } = current;
  current.returns++;
  if (!syntax) return result === VOID ? null : fail(at, `'${name}' must return '${result.name}'`);
  if (result === VOID) fail(at, `'${name}' is void, and cannot return a value`);
  const value = checkValue(checker, syntax);
  if (!language.has(DESKTOP_420) && !identicalType(value.type, result)) {
    fail(at, `'${name}' must return '${result.name}', not '${value.type.name}'`);
  }
  return convertTo(language, value, result, 'the value returned');
}

function checkLoop(checker: Checker, syntax: Syntax.Loop, out: Statement[]): void {
  const { scopes, language } = checker;
  const testsFirst = syntax.kind !== 'do';
  scopes.open();
  const initial: Statement[] = [];
  if (syntax.initial) checkStatement(checker, syntax.initial, initial);
  const prelude: Statement[] = [];
  const condition = syntax.condition && checkLoopCondition(checker, syntax.condition, prelude);
  const step = syntax.step && checkExpression(checker, syntax.step);
  if (language.webgl && language.es100) countedLoopIndex(syntax, initial, condition, step).loopIndex = true;

  checker.open.loops++;
  const body: Statement[] = [];
  // The body of a `for` or `while` shares the scope of the loop's own declarations.
  checkStatements(checker, testsFirst && syntax.body.kind === 'compound' ? syntax.body.body : [syntax.body], body);
  checker.open.loops--;
  scopes.close();
  for (const statement of initial) out.push(statement);
  out.push({ kind: 'loop', prelude, condition, testsFirst, step, body });
}

function checkLoopCondition(
  checker: Checker,
  syntax: Syntax.Expression | Syntax.Variables,
  prelude: Statement[],
): Expression {
  if (syntax.kind !== 'variables') return checkCondition(checker, syntax);
  declareVariables(checker, syntax, prelude);
  const [{ name, at }] = syntax.declarators;
  const { variable } = checker.scopes.find(name) as Pick<Declare, 'variable'>;
  return convertTo(checker.language, variableReference(checker, variable, at), BOOL, 'a condition');
}

function checkSwitch(checker: Checker, syntax: Syntax.Switch): Switch {
  const selector = checkValue(checker, syntax.selector);
  if (selector.type !== INT && selector.type !== UINT)
    fail(selector.at, `a switch needs an integer, not '${selector.type.name}'`);
  const cases: { labels: (number | null)[]; body: Statement[] }[] = [];
  const seen = new Set<number | null>();
  let afterLabel = false;
  checker.scopes.open();
  checker.open.switches++;
  for (const statement of syntax.body) {
    if (statement.kind === 'case') {
      const label = statement.label && caseLabel(checker, statement.label, selector);
      if (seen.has(label))
        fail(statement.at, `this switch already has ${label === null ? 'a default' : `case ${label}`}`);
      seen.add(label);
      if (!afterLabel) cases.push({ labels: [], body: [] });
      cases.at(-1)!.labels.push(label);
    } else {
      checkStatement(checker, statement, cases.at(-1)?.body ?? fail(statement.at, 'a switch must start with a label'));
    }
    afterLabel = statement.kind === 'case';
  }
  checker.open.switches--;
  checker.scopes.close();
  if (afterLabel) fail(syntax.body.at(-1)!.at, 'the last label of a switch needs a statement after it');
  // A later case can see a variable without having run its initialiser.
  for (const { body } of cases) for (const each of body) if (each.kind === 'declare') each.variable.written = true;
  return { kind: 'switch', selector, cases };
}

function caseLabel(checker: Checker, syntax: Syntax.Expression, selector: Expression): number {
  const label = checkValue(checker, syntax);
  const value = checker.foldInteger(label, 'a case label');
  if (label.type !== selector.type && !scalarConverts(checker.language, 'int', 'uint')) {
    fail(label.at, `this label must be '${selector.type.name}', like the value that is switched on`);
  }
  return value | 0;
}
