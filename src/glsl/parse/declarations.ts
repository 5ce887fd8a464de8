import { fail } from '../source';
import { VOID } from '../types';
import type { Cursor } from './cursor';
import { parseAssignment, parseConditional, parseDimensions, parseNamedType } from './expressions';
import type {
  Declaration,
  Declarator,
  Initializer,
  LayoutItem,
  Parameter,
  Qualifier,
  Statement,
  TypeSpecifier,
  Variables,
} from './syntax';

/** No table of names is needed: only in a declaration does a name follow a type. */
export function startsDeclaration(cursor: Cursor): boolean {
  const { kind, text } = cursor.token;
  if (kind === 'type') return cursor.peekPastBrackets(1).text !== '(';
  if (kind === 'name') return ['name', 'type', 'reserved'].includes(cursor.peekPastBrackets(1).kind);
  return kind === 'qualifier' || (kind === 'keyword' && (text === 'struct' || text === 'precision'));
}

/** `parseBody` reads a function's braces; it is null where no function may be defined. */
export function parseDeclaration(cursor: Cursor, parseBody: ((cursor: Cursor) => Statement[]) | null): Declaration {
  const { at } = cursor.token;
  if (cursor.token.kind === 'keyword' && cursor.accept('precision')) {
    const declaration = {
      kind: 'precision',
      at,
      qualifiers: parseQualifiers(cursor),
      type: parseType(cursor),
    } as const;
    cursor.expect(';');
    return declaration;
  }

  const qualifiers = parseQualifiers(cursor);
  if (qualifiers.length > 0) {
    const after = cursor.token.kind === 'name' ? cursor.peek(1).text : null;
    if (after === '{') return parseBlock(cursor, qualifiers);
    if (after === ';' || after === ',' || cursor.sees(';')) {
      return { kind: 'requalify', at, qualifiers, names: parseDeclarators(cursor) };
    }
  }

  const type = parseType(cursor);
  if (cursor.token.kind !== 'name' || cursor.peek(1).text !== '(') {
    return { kind: 'variables', at, qualifiers, type, declarators: parseDeclarators(cursor) };
  }
  const name = cursor.take();
  const parameters = parseParameters(cursor);
  const body = cursor.sees('{')
    ? (parseBody ?? fail(name.at, 'a function cannot be defined inside another'))(cursor)
    : null;
  if (!body) cursor.expect(';');
  return { kind: 'function', at: name.at, qualifiers, result: type, name: name.text, parameters, body };
}

/** The `bool b = …` that a loop may have for a condition. */
export function parseConditionVariable(cursor: Cursor): Variables {
  const { at } = cursor.token;
  const qualifiers = parseQualifiers(cursor);
  const type = parseType(cursor);
  const declarator = parseDeclarator(cursor);
  if (!declarator.initializer) cursor.unexpected("'='");
  return { kind: 'variables', at, qualifiers, type, declarators: [declarator] };
}

function parseQualifiers(cursor: Cursor): Qualifier[] {
  const qualifiers: Qualifier[] = [];
  while (cursor.token.kind === 'qualifier') {
    const { text, at } = cursor.take();
    qualifiers.push({ at, word: text, items: text === 'layout' ? parseLayout(cursor) : [] });
  }
  return qualifiers;
}

function parseLayout(cursor: Cursor): LayoutItem[] {
  const items: LayoutItem[] = [];
  cursor.expect('(');
  do {
    const { text, at } = cursor.sees('shared') ? cursor.take() : cursor.name();
    items.push({ at, name: text, value: cursor.accept('=') ? parseConditional(cursor) : null });
  } while (cursor.accept(','));
  cursor.expect(')');
  return items;
}

function parseType(cursor: Cursor): TypeSpecifier {
  const { at } = cursor.token;
  if (!cursor.accept('struct')) return parseNamedType(cursor);
  const name = cursor.sees('{') ? null : cursor.name().text;
  return {
    at,
    base: { kind: 'structure', at, name, members: parseMembers(cursor) },
    dimensions: parseDimensions(cursor),
  };
}

function parseMembers(cursor: Cursor): Variables[] {
  const members: Variables[] = [];
  cursor.enter();
  cursor.expect('{');
  do {
    const { at } = cursor.token;
    const qualifiers = parseQualifiers(cursor);
    const type = parseType(cursor);
    if (cursor.token.kind !== 'name') cursor.unexpected('the name of a member');
    members.push({ kind: 'variables', at, qualifiers, type, declarators: parseDeclarators(cursor) });
  } while (!cursor.accept('}'));
  return cursor.leave(members);
}

function parseBlock(cursor: Cursor, qualifiers: Qualifier[]): Declaration {
  const { text, at } = cursor.take();
  const members = parseMembers(cursor);
  const instance = cursor.sees(';') ? null : parseDeclarator(cursor);
  if (instance?.initializer) fail(instance.at, 'a block cannot have an initialiser');
  cursor.expect(';');
  return { kind: 'block', at, qualifiers, name: text, members, instance };
}

/** Up to and including the semicolon. */
function parseDeclarators(cursor: Cursor): Declarator[] {
  const declarators = cursor.sees(';') || cursor.sees(',') ? [] : [parseDeclarator(cursor)];
  while (cursor.accept(',')) declarators.push(parseDeclarator(cursor));
  cursor.expect(';');
  return declarators;
}

function parseDeclarator(cursor: Cursor): Declarator {
  const { text, at } = cursor.name();
  const dimensions = parseDimensions(cursor);
  return { at, name: text, dimensions, initializer: cursor.accept('=') ? parseInitializer(cursor) : null };
}

function parseInitializer(cursor: Cursor): Initializer {
  const { at } = cursor.token;
  if (!cursor.accept('{')) return parseAssignment(cursor);
  cursor.enter();
  const items = [parseInitializer(cursor)];
  while (cursor.accept(',') && !cursor.sees('}')) items.push(parseInitializer(cursor));
  cursor.expect('}');
  return cursor.leave({ kind: 'list', at, items });
}

function parseParameters(cursor: Cursor): Parameter[] {
  const parameters: Parameter[] = [];
  cursor.expect('(');
  if (cursor.sees(VOID.name) && cursor.peek(1).text === ')') cursor.take();
  if (cursor.accept(')')) return parameters;
  do {
    const qualifiers = parseQualifiers(cursor);
    const type = parseType(cursor);
    const name = cursor.sees(',') || cursor.sees(')') ? null : cursor.name();
    const dimensions = parseDimensions(cursor);
    parameters.push({ at: name?.at ?? type.at, qualifiers, type, name: name?.text ?? null, dimensions });
  } while (cursor.accept(','));
  cursor.expect(')');
  return parameters;
}
