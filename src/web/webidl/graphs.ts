import { isSandboxed } from '../../platform/node-values';
import { tagOf } from './members';

/** Calls `visit` once for each object that a structured clone of `value` would reach. */
export function forEachObject(value: unknown, visit: (object: object) => void): void {
  const seen = new Set<object>();
  const reach = (member: unknown): void => void (typeof member === 'object' && member !== null && seen.add(member));
  reach(value);
  for (const object of seen) {
    visit(object);
    if (ArrayBuffer.isView(object)) continue;
    if (Array.isArray(object)) object.forEach(reach);
    else if (/^(Map|Set)$/.test(tagOf(object)))
      for (const entry of (object as Set<unknown>).entries()) entry.forEach(reach);
    else Object.values(object).forEach(reach);
  }
}

const INTRINSIC = /^(Object|\w*Array|\w*ArrayBuffer|DataView|Map|Set|Date|RegExp)$/;

function adopt(object: object): void {
  const tag = tagOf(object);
  if (INTRINSIC.test(tag)) Object.setPrototypeOf(object, Reflect.get(globalThis, tag).prototype);
  if (ArrayBuffer.isView(object)) adopt(object.buffer);
}

/** Jest's sandbox has classes of its own, so that `instanceof ArrayBuffer` fails for the fresh data that Node gives. */
export function inThisRealm<Value>(value: Value): Value {
  if (isSandboxed()) forEachObject(value, adopt);
  return value;
}

/** Copies only if the view is a part of its buffer. */
export const wholeBuffer = (bytes: Uint8Array): ArrayBuffer =>
  (bytes.length === bytes.buffer.byteLength ? bytes : new Uint8Array(bytes)).buffer as ArrayBuffer;
