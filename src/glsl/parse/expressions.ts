import { BOOL } from '../types';
import type { Cursor } from './cursor';
import { keywords } from './keywords';
import { numberLiteral } from './literals';
import { type ArithmeticOperator, ASSIGNMENT_OPERATORS, BINARY_PRECEDENCE, type BinaryOperator } from './operators';
import type { Dimensions, Expression, TypeSpecifier } from './syntax';

export function parseExpression(cursor: Cursor): Expression {
  const first = parseAssignment(cursor);
  if (!cursor.sees(',')) return first;
  const { at } = cursor.token;
  const items = [first];
  while (cursor.accept(',')) items.push(parseAssignment(cursor));
  return { kind: 'sequence', at, items };
}

export function parseAssignment(cursor: Cursor): Expression {
  cursor.enter();
  const target = parseConditional(cursor);
  if (!ASSIGNMENT_OPERATORS.has(cursor.token.text)) return cursor.leave(target);
  const { text, at } = cursor.take();
  const operator = text === '=' ? null : (text.slice(0, -1) as ArithmeticOperator);
  return cursor.leave({ kind: 'assign', at, operator, target, value: parseAssignment(cursor) });
}

export function parseConditional(cursor: Cursor): Expression {
  const condition = parseBinary(cursor, 1);
  if (!cursor.sees('?')) return condition;
  const { at } = cursor.take();
  const whenTrue = parseExpression(cursor);
  cursor.expect(':');
  return { kind: 'conditional', at, condition, whenTrue, whenFalse: parseAssignment(cursor) };
}

const NO_DIMENSIONS: Dimensions = [];

export function parseDimensions(cursor: Cursor): Dimensions {
  if (!cursor.sees('[')) return NO_DIMENSIONS;
  const dimensions: (Expression | null)[] = [];
  while (cursor.accept('[')) {
    dimensions.push(cursor.sees(']') ? null : parseAssignment(cursor));
    cursor.expect(']');
  }
  return dimensions;
}

/** A type keyword or a name, with any dimensions. */
export function parseNamedType(cursor: Cursor): TypeSpecifier {
  const { kind, text, at } = cursor.token;
  if (kind !== 'type' && kind !== 'name') cursor.unexpected('a type');
  cursor.take();
  return { at, base: kind === 'type' ? keywords().get(text)!.type! : text, dimensions: parseDimensions(cursor) };
}

function parseBinary(cursor: Cursor, lowest: number): Expression {
  let left = parseUnary(cursor);
  for (;;) {
    const precedence = BINARY_PRECEDENCE.get(cursor.token.text);
    if (precedence === undefined || precedence < lowest) return left;
    const { text, at } = cursor.take();
    cursor.enter();
    const right = cursor.leave(parseBinary(cursor, precedence + 1));
    left = { kind: 'binary', at, operator: text as BinaryOperator, left, right };
  }
}

function parseUnary(cursor: Cursor): Expression {
  const { kind, text, at } = cursor.token;
  if (kind !== 'punctuator' || text === '(') return parsePostfix(cursor, parsePrimary(cursor));
  cursor.enter();
  switch (text) {
    case '+':
    case '-':
    case '!':
    case '~':
      cursor.take();
      return cursor.leave({ kind: 'unary', at, operator: text, operand: parseUnary(cursor) });
    case '++':
    case '--':
      cursor.take();
      return cursor.leave(step(text, at, true, parseUnary(cursor)));
    default:
      return cursor.unexpected('an expression');
  }
}

function step(text: string, at: number, prefix: boolean, target: Expression): Expression {
  return { kind: 'step', at, operator: text === '++' ? '+' : '-', prefix, target };
}

function parsePrimary(cursor: Cursor): Expression {
  const { kind, text, at } = cursor.token;
  if (kind === 'number') return numberLiteral(cursor.take(), cursor.language);
  if (kind === 'type' || (kind === 'name' && cursor.peekPastBrackets(1).text === '(')) {
    return { kind: 'call', at, callee: parseNamedType(cursor), args: parseArguments(cursor) };
  }
  if (kind === 'name') return { kind: 'name', at, name: cursor.take().text };
  if (cursor.accept('true') || cursor.accept('false')) {
    return { kind: 'literal', at, type: BOOL, value: Number(text === 'true') };
  }
  if (!cursor.accept('(')) cursor.unexpected('an expression');
  const inner = parseExpression(cursor);
  cursor.expect(')');
  return inner;
}

function parseArguments(cursor: Cursor): Expression[] {
  cursor.expect('(');
  const args: Expression[] = [];
  if (cursor.sees('void') && cursor.peek(1).text === ')') cursor.take();
  if (cursor.accept(')')) return args;
  do args.push(parseAssignment(cursor));
  while (cursor.accept(','));
  cursor.expect(')');
  return args;
}

function parsePostfix(cursor: Cursor, base: Expression): Expression {
  for (;;) {
    const { text, at } = cursor.token;
    if (text === '.') {
      cursor.take();
      const name = cursor.name();
      if (name.text === 'length' && cursor.accept('(')) {
        cursor.expect(')');
        base = { kind: 'length', at: name.at, base };
      } else {
        base = { kind: 'field', at: name.at, base, name: name.text };
      }
    } else if (text === '[') {
      cursor.take();
      base = { kind: 'index', at, base, index: parseExpression(cursor) };
      cursor.expect(']');
    } else if (text === '++' || text === '--') {
      cursor.take();
      base = step(text, at, false, base);
    } else {
      return base;
    }
  }
}
