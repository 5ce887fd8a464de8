import * as GL from '../../constants.generated';
import { LIMITS } from '../../limits';
import { checkList, checkString, checkUint, type GLboolean } from '../arguments';
import type { Context } from '../context';
import { describeValue, enumName, invalidEnum, invalidOperation, invalidValue, Rejection } from '../errors';
import { SEVERITIES, SOURCES, TYPES } from './filter';
import type { DebugCallback, DebugMessage } from './state';

function checkOneOf(value: number, legal: readonly number[], noun: string): void {
  if (!legal.includes(value)) invalidEnum(`${enumName(value)} is not a ${noun}`);
}

/** `limit` counts C's terminating zero. */
export function checkText(text: string, limit: number, what: string): void {
  checkString(text, what);
  if (text.length >= limit) invalidValue(`${what} must have fewer than ${limit} characters, and has ${text.length}`);
}

function checkOwnMessage(source: number, id: number, message: string): void {
  checkOneOf(source, [GL.DEBUG_SOURCE_APPLICATION, GL.DEBUG_SOURCE_THIRD_PARTY], 'source that a program may use');
  checkUint(id, 'the id');
  checkText(message, LIMITS.debugMessageLength, 'the message');
}

/** Sends each debug message to a function, during the call that causes it; null sends them to the log. */
export function debugMessageCallback<User = undefined>(
  gl: Context,
  callback: DebugCallback<User> | null,
  userParam?: User,
): void {
  if (callback !== null && typeof callback !== 'function') {
    invalidValue(`the callback must be a function or null, and is ${describeValue(callback)}`);
  }
  if (callback !== null && callback.length > 6) {
    invalidValue(
      "the callback has C's parameters, but is given no length. Write (source, type, id, severity, message, userParam)",
    );
  }
  gl.debug.callback = callback as DebugCallback | null;
  gl.debug.userParam = userParam;
}

/** Turns kinds of message on or off within the current debug group. DONT_CARE matches any; `ids` may be empty. */
export function debugMessageControl(
  gl: Context,
  source: number,
  type: number,
  severity: number,
  ids: ArrayLike<number> | 0 | null,
  enabled: GLboolean,
): void {
  if (source !== GL.DONT_CARE) checkOneOf(source, SOURCES, 'debug source');
  if (type !== GL.DONT_CARE) checkOneOf(type, TYPES, 'debug type');
  if (severity !== GL.DONT_CARE) checkOneOf(severity, SEVERITIES, 'debug severity');
  if (ids !== null && ids !== 0) checkList(ids, 'the list of ids');
  const list = Array.from(ids || [], (id) => (checkUint(id, 'an id'), id));
  if (list.length > 0 && (source === GL.DONT_CARE || type === GL.DONT_CARE || severity !== GL.DONT_CARE)) {
    invalidOperation('ids need one source, one type, and the severity DONT_CARE');
  }
  const { groups } = gl.debug;
  const group = groups.at(-1)!;
  if (group.filter === groups.at(-2)?.filter) group.filter = group.filter.copy();
  if (list.length > 0) group.filter.setIds(source, type, list, Boolean(enabled));
  else group.filter.setAll(source, type, severity, Boolean(enabled));
}

/** Adds the program's own message to the debug output. */
export function debugMessageInsert(
  gl: Context,
  source: number,
  type: number,
  id: number,
  severity: number,
  message: string,
): void {
  checkOneOf(type, TYPES, 'debug type');
  checkOneOf(severity, SEVERITIES, 'debug severity');
  checkOwnMessage(source, id, message);
  gl.debug.report(type, id, severity, message, source);
}

/** Takes up to `count` of the oldest messages from the log, which fills while there is no callback. */
export function getDebugMessageLog(gl: Context, count: number): DebugMessage[] {
  checkUint(count, 'the count');
  return gl.debug.log.splice(0, count);
}

/** Opens a named group of calls, with its own copy of the message controls. */
export function pushDebugGroup(gl: Context, source: number, id: number, message: string): void {
  checkOwnMessage(source, id, message);
  const { groups } = gl.debug;
  if (groups.length >= LIMITS.debugGroupDepth) {
    throw new Rejection(GL.STACK_OVERFLOW, `debug groups nest at most ${LIMITS.debugGroupDepth} deep`);
  }
  groups.push({ source, id, message, filter: groups.at(-1)!.filter });
  gl.debug.report(GL.DEBUG_TYPE_PUSH_GROUP, id, GL.DEBUG_SEVERITY_NOTIFICATION, message, source);
}

/** Closes the innermost debug group. */
export function popDebugGroup(gl: Context): void {
  const { groups } = gl.debug;
  if (groups.length === 1) throw new Rejection(GL.STACK_UNDERFLOW, 'no debug group has been pushed');
  const { source, id, message } = groups.pop()!;
  gl.debug.report(GL.DEBUG_TYPE_POP_GROUP, id, GL.DEBUG_SEVERITY_NOTIFICATION, message, source);
}
