import { expect, test } from 'vitest';
import { SHADER_LIMITS } from '../../../src/glsl/shader-limits';
import { build } from './front-end';
import { GROWING, PAST_A_LIMIT } from './hostile-shaders';

test.each(Object.entries(PAST_A_LIMIT))('refuses %s', (_, [source, message]) => {
  const { log } = build(`#version 450\n${source()}`);
  expect(log).toContain(message);
  expect(log).toContain('limit');
});

test.each(Object.entries(GROWING))('accepts thousands of %s', (_, source) => {
  expect(build(`#version 450\n${source(2000)}`).log).toBe('');
});

test('the deepest code that the limits allow fits on the stack', () => {
  const depth = SHADER_LIMITS.nesting - 4;
  const bodies = [
    `o = ${'sin('.repeat(depth)}u${')'.repeat(depth)};`,
    `o = u${' + o'.repeat(SHADER_LIMITS.expressionDepth - 2)};`,
    `o = ${'u > o ? u : '.repeat(depth)}u;`,
    `bool b = true${' && o++ < u'.repeat(SHADER_LIMITS.expressionDepth - 4)};`,
    `${'while (o < u) '.repeat(depth)}o++;`,
  ];
  for (const body of bodies) {
    expect(build(`#version 450\nuniform float u; out float o; void main() { ${body} }`).log).toBe('');
  }
});
