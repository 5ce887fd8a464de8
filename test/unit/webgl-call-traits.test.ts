import { createCanvas } from 'anygl/webgl';
import { expect, test } from 'vitest';
import { CALL_TRAITS } from '../../src/webgl/call-traits.evaluated';

function callsOf(api: string): string[] {
  const gl = createCanvas(1, 1).getContext(api);
  const objects = [gl, ...gl.getSupportedExtensions().map((name) => gl.getExtension(name))];
  return objects.flatMap((object) =>
    Object.keys(Object.getPrototypeOf(object)).filter((key) => typeof object[key] === 'function'),
  );
}

test('only real calls are declared, and each that has a result says what it gives on failure', () => {
  const calls = [...callsOf('webgl'), ...callsOf('webgl2')];
  expect(Object.keys(CALL_TRAITS).filter((name) => !calls.includes(name))).toEqual([]);
  const withResults = calls.filter((name) => /^(is|get(?!BufferSubData)|create)/.test(name));
  expect(withResults.filter((name) => CALL_TRAITS[name]?.failure === undefined)).toEqual([]);
});
