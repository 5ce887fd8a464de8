/** A recursive-descent parser: whole shaders and statements here, declarations and expressions beside it. */
import type { Preprocessed } from '../preprocess/preprocessor';
import { Cursor } from './cursor';
import { parseConditionVariable, parseDeclaration, startsDeclaration } from './declarations';
import { parseExpression } from './expressions';
import type { Declaration, Expression, Statement, Variables } from './syntax';

export function parse({ tokens, language }: Preprocessed): Declaration[] {
  const cursor = new Cursor(tokens, language);
  const declarations: Declaration[] = [];
  while (cursor.token.kind !== 'end') {
    if (language.es || !cursor.accept(';')) declarations.push(parseDeclaration(cursor, parseBraces));
  }
  return declarations;
}

function parseBraces(cursor: Cursor): Statement[] {
  const body: Statement[] = [];
  cursor.expect('{');
  while (!cursor.accept('}')) {
    if (cursor.token.kind === 'end') cursor.unexpected("'}'");
    body.push(parseStatement(cursor));
  }
  return body;
}

function parseStatement(cursor: Cursor): Statement {
  const { kind, text, at } = cursor.token;
  cursor.enter();
  if (text === '{') return cursor.leave({ kind: 'compound', at, body: parseBraces(cursor) });
  return cursor.leave((kind === 'keyword' && parseControl(cursor)) || parseSimple(cursor));
}

/** A declaration, an expression or nothing, with its semicolon. */
function parseSimple(cursor: Cursor): Statement {
  const { at } = cursor.token;
  if (cursor.accept(';')) return { kind: 'compound', at, body: [] };
  if (startsDeclaration(cursor)) return parseDeclaration(cursor, null);
  return { kind: 'expression', at, expression: parseUpTo(cursor, ';') };
}

function parseUpTo(cursor: Cursor, end: string): Expression {
  const expression = parseExpression(cursor);
  cursor.expect(end);
  return expression;
}

function parseBracketed(cursor: Cursor): Expression {
  cursor.expect('(');
  return parseUpTo(cursor, ')');
}

function parseLoopCondition(cursor: Cursor, end: string): Expression | Variables {
  const condition = startsDeclaration(cursor) ? parseConditionVariable(cursor) : parseExpression(cursor);
  cursor.expect(end);
  return condition;
}

/** Null if the keyword starts some other kind of statement. */
function parseControl(cursor: Cursor): Statement | null {
  const { text: kind, at } = cursor.token;
  if (kind === 'struct' || kind === 'precision' || kind === 'true' || kind === 'false') return null;
  if (kind === 'else') cursor.unexpected('a statement');
  cursor.take();
  switch (kind) {
    case 'if': {
      const condition = parseBracketed(cursor);
      const whenTrue = parseStatement(cursor);
      return { kind, at, condition, whenTrue, whenFalse: cursor.accept('else') ? parseStatement(cursor) : null };
    }
    case 'for': {
      cursor.expect('(');
      const initial = parseSimple(cursor);
      const condition = cursor.accept(';') ? null : parseLoopCondition(cursor, ';');
      const step = cursor.accept(')') ? null : parseUpTo(cursor, ')');
      return { kind, at, initial, condition, step, body: parseStatement(cursor) };
    }
    case 'while': {
      cursor.expect('(');
      const condition = parseLoopCondition(cursor, ')');
      return { kind, at, initial: null, condition, step: null, body: parseStatement(cursor) };
    }
    case 'do': {
      const body = parseStatement(cursor);
      cursor.expect('while');
      const condition = parseBracketed(cursor);
      cursor.expect(';');
      return { kind, at, initial: null, condition, step: null, body };
    }
    case 'switch':
      return { kind, at, selector: parseBracketed(cursor), body: parseBraces(cursor) };
    case 'case':
      return { kind, at, label: parseUpTo(cursor, ':') };
    case 'default':
      cursor.expect(':');
      return { kind: 'case', at, label: null };
    case 'return':
      return { kind, at, value: cursor.accept(';') ? null : parseUpTo(cursor, ';') };
    default:
      cursor.expect(';');
      return { kind: kind as 'break' | 'continue' | 'discard', at };
  }
}
