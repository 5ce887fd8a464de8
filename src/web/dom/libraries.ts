/** Tells the placeholders of jsdom and happy-dom from members that work, which are left alone. */
import { testFileEndings } from '../../platform/realm';
import type { Global } from '../webidl/members';

/** Both libraries keep an object's inner side under a symbol. */
function inner(object: object, description: string): Record<string, unknown> | undefined {
  for (let owner = object; owner; owner = Object.getPrototypeOf(owner) as object) {
    const key = Object.getOwnPropertySymbols(owner).find((symbol) => symbol.description === description);
    if (key) return Reflect.get(object, key);
  }
  return undefined;
}

interface HappyWindow {
  happyDOM?: { settings: { canvasAdapter?: unknown } };
}

export const isHappyDOM = (window: Global): boolean => Boolean((window as HappyWindow).happyDOM);

/** Without an adapter, happy-dom's canvases and bitmaps hold no pixels. */
export const hasCanvasAdapter = (window: Global): boolean =>
  Boolean((window as HappyWindow).happyDOM?.settings.canvasAdapter);

/** Vitest's globals are a copy of it, and an assignment to them does not reach it. */
export const happyWindowOf = (window: Global): Record<string, unknown> | undefined =>
  isHappyDOM(window) ? inner(window.document, 'window') : undefined;

/** Whether a member is as happy-dom made it, and not something that a test has put in its place. */
export function isHappyDOMs(window: Global, name: string): boolean {
  if (!isHappyDOM(window)) return false;
  const original = happyWindowOf(window)?.[name] as Function | undefined;
  const current = Reflect.get(window, name) as Function | undefined;
  // Vitest binds the functions that it copies.
  return current === original || current?.name === `bound ${original?.name}`;
}

/** Whether a canvas's method is the DOM's own, with no library behind it: jsdom's only logs "not implemented". */
export function isPlaceholder(window: Global, canvas: object, method: Function): boolean {
  const source = Function.prototype.toString.call(method);
  if (source.includes('canvasAdapter')) return !hasCanvasAdapter(window);
  const jsdomCanvas = inner(canvas, 'impl') as { _getCanvas?(): unknown } | undefined;
  return source.includes('implSymbol') && !jsdomCanvas?._getCanvas?.();
}

/** Jest runs its `setupFiles` before it puts its matchers in the sandbox. */
export const isSettingUpTests = (window: Global): boolean =>
  testFileEndings() !== null && !(Symbol.for('$$jest-matchers-object') in window);

/** Jest and Vitest mark their mock functions alike. */
export const isMock = (value: unknown): boolean => typeof value === 'function' && '_isMockFunction' in value;

export const jsdomBlobContents = (blob: Blob): Uint8Array | undefined => inner(blob, 'impl')?._buffer as Uint8Array;
