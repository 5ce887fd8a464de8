// Values at which shaders divide, compare or take a sign, so that being nearly right gives another picture.
import { expect, test } from 'vitest';
import { runCompute } from '../support/compute';
import { openContext } from '../support/context';

function evaluate(expression: string, inputs: number[]): number[] {
  const source = `layout(local_size_x = 1) in;
    void main() { float x = data[gl_WorkGroupID.x]; data[gl_WorkGroupID.x] = ${expression}; }`;
  return runCompute(openContext(), source, Float32Array.from(inputs), [inputs.length]);
}

const QUARTER_TURNS = [-4, -3, -2, -1, 0, 1, 2, 3, 4, 5, 6, 7, 8].map((count) => Math.fround((count * Math.PI) / 2));

test.each(['sin', 'cos', 'tan'])('%s at the quarter turns, computed and folded', (name) => {
  const folded = `float[](${QUARTER_TURNS.map((angle) => `${name}(${angle.toExponential(9)})`)})[gl_WorkGroupID.x]`;
  for (const expression of [`${name}(x)`, folded]) {
    for (const [at, value] of evaluate(expression, QUARTER_TURNS).entries()) {
      const exact = Math[name](QUARTER_TURNS[at]);
      if (Number.isInteger(Math.fround(exact)) && Math.abs(exact) <= 1) expect(value).toBe(Math.fround(exact));
      else expect(value / exact).toBeCloseTo(1, 5);
    }
  }
});

test.each([
  ['sin(radians(x))', [90, 180], [1, -8.74227766e-8]],
  ['cos(radians(x))', [90, 180], [-4.37113883e-8, -1]],
  ['asin(x)', [1, 1.0000001, -2], [Math.PI / 2, NaN, NaN]],
  ['atan(x, -1.0)', [0, -0], [Math.PI, -Math.PI]],
])('%s at %j', (expression, inputs, expected) => {
  expect(evaluate(expression, inputs)).toEqual(expected.map(Math.fround));
});
