import { CONSTANTS } from '../constants.evaluated';
import * as GL from '../constants.generated';

/** What a rejected call throws when `errors` is `'throw'`. The call has changed nothing. */
export class GLError extends Error {
  override readonly name = 'GLError';

  constructor(
    /** The value that `getError` gives in C, such as `gl.INVALID_OPERATION`. */
    readonly code: number,
    /** The rejected call, such as `'bufferSubData'`. */
    readonly call: string,
    /** The rule that was broken, with the numbers. */
    readonly rule: string,
  ) {
    super(`${call}: ${enumName(code)}: ${rule}`);
  }
}

/** Thrown by validation and caught at the entry point, which knows the call and the error mode. It takes no stack. */
export class Rejection {
  constructor(
    readonly code: number,
    readonly rule: string,
  ) {}
}

export function invalidEnum(rule: string): never {
  throw new Rejection(GL.INVALID_ENUM, rule);
}

export function invalidValue(rule: string): never {
  throw new Rejection(GL.INVALID_VALUE, rule);
}

export function invalidOperation(rule: string): never {
  throw new Rejection(GL.INVALID_OPERATION, rule);
}

export function invalidFramebufferOperation(rule: string): never {
  throw new Rejection(GL.INVALID_FRAMEBUFFER_OPERATION, rule);
}

let enumNames: Map<unknown, string> | undefined;

/** For messages. Small values have many names, so they print as numbers. */
export function enumName(value: unknown): string {
  enumNames ??= new Map(
    Object.entries(CONSTANTS)
      .filter(([name, code]) => code >= 0x100 && !name.endsWith('_BIT'))
      .sort(([a], [b]) => b.length - a.length)
      .map(([name, code]) => [code, name]),
  );
  const unnamed = typeof value === 'number' && Number.isInteger(value) && value >= 0x100;
  return enumNames.get(value) ?? (unnamed ? `0x${value.toString(16)}` : describeValue(value));
}

/** For messages. It runs none of the value's own code. */
export function describeValue(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value.slice(0, 40));
  if (typeof value === 'function') return 'a function';
  if (ArrayBuffer.isView(value)) return 'a typed array or DataView';
  if (Array.isArray(value)) return 'a plain array';
  return typeof value === 'object' && value !== null ? 'an object' : String(value);
}

const MODE_NAMES = ['POINTS', 'LINES', 'LINE_LOOP', 'LINE_STRIP', 'TRIANGLES', 'TRIANGLE_STRIP', 'TRIANGLE_FAN'];

export const modeName = (mode: number): string => MODE_NAMES[mode] ?? enumName(mode);
