// Contexts for the target of the running Vitest project, and assertions on what they did.
import { expect, onTestFinished } from 'vitest';
import { comparePictures, errorOf, readPixel, type Picture } from './helpers';

export * from './helpers';

export const target = (process.env.ANYGL_TEST_TARGET ?? 'software') as 'software' | 'native' | 'mesa';

async function loadFactory() {
  if (target === 'mesa') return (await import('./mesa')).createMesaContext;
  const { createContext } = await import('anygl');
  return (options) => createContext({ device: target, ...options });
}

/** For a context that must not outlast part of a test, or must outlast the test: destroy it yourself. */
export const createTargetContext = await loadFactory();

/** Takes the options of `createContext`; 16×16 unless told. It is destroyed when the test ends. */
export function openContext(options: Record<string, unknown> = {}) {
  const gl = createTargetContext({ width: 16, height: 16, ...options });
  onTestFinished(() => gl.destroy());
  return gl;
}

const ERRORS = ['INVALID_ENUM', 'INVALID_VALUE', 'INVALID_OPERATION', 'STACK_OVERFLOW', 'STACK_UNDERFLOW'];
const errorName = (code: number) => (code === 0 ? 'NO_ERROR' : (ERRORS[code - 0x500] ?? `0x${code.toString(16)}`));

/** Works in both error modes. `message` is checked on anygl alone, and needs `errors: 'throw'`. */
export function expectGLError(gl, code: number, action: () => unknown, message?: RegExp | string): void {
  let text = '';
  const actual = errorOf(gl, () => {
    try {
      action();
    } catch (error) {
      text = (error as Error).message;
      throw error;
    }
  });
  expect(errorName(actual), text).toBe(errorName(code));
  if (message !== undefined && target !== 'mesa') expect(text).toMatch(message);
}

export function expectPixel(gl, x: number, y: number, rgba: readonly number[], tolerance = 1): void {
  const near = readPixel(gl, x, y).map((value, i) => (Math.abs(value - rgba[i]) <= tolerance ? rgba[i] : value));
  expect(near, `pixel (${x}, ${y})`).toEqual([...rgba]);
}

/** Equal within `tolerance`, except on edges, which may be up to `edgeShare` of the pixels. */
export function expectSamePicture(actual: Picture, expected: Picture, { tolerance = 2, edgeShare = 0.02 } = {}): void {
  const { wrong, edges } = comparePictures(actual, expected, tolerance);
  expect(wrong, 'pixels that differ away from any edge').toBe(0);
  expect(edges, 'pixels that differ on edges').toBeLessThanOrEqual(edgeShare * actual.width * actual.height);
}
