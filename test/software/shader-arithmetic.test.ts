import { describe, expect, test } from 'vitest';
import { runCompute } from '../support/compute';
import { openContext } from '../support/context';

const EACH = 'layout(local_size_x = 4) in; void main() { uint i = gl_GlobalInvocationID.x;';

function evaluate(expression: string, inputs: number[]): number[] {
  const source = `${EACH} float x = data[i]; data[i] = ${expression}; }`;
  return runCompute(openContext(), source, Float32Array.from(inputs), [Math.ceil(inputs.length / 4)]);
}

const between = (low: number, high: number) =>
  Array.from({ length: 4001 }, (_, step) => Math.fround(low + ((high - low) * step) / 4000));

describe('accuracy', () => {
  test.each([
    ['sin(x)', Math.sin, -100, 100, 3e-7],
    ['cos(x)', Math.cos, -100, 100, 3e-7],
    ['sin(x)', Math.sin, -99_999.9, 1e5, 3e-7],
    ['cos(x)', Math.cos, -99_999.9, 1e5, 3e-7],
    ['sin(x)', Math.sin, -999_999.9, 1e6, 1e-6],
    ['cos(x)', Math.cos, -999_999.9, 1e6, 1e-6],
    ['log2(x)', Math.log2, 0.5, 2, 2 ** -22],
    ['asin(x)', Math.asin, -1, 1, 1e-6],
    ['acos(x)', Math.acos, -1, 1, 1.2e-6],
    ['atan(x)', Math.atan, -50, 50, 1e-6],
    ['atan(x, -0.5)', (x) => Math.atan2(x, -0.5), -3, 3, 1.2e-6],
  ])('%s, absolutely', (expression, exact, low, high, tolerance) => {
    const inputs = between(low, high);
    const errors = evaluate(expression, inputs).map((value, at) => Math.abs(value - exact(inputs[at])));
    expect(Math.max(...errors)).toBeLessThan(tolerance);
  });

  test.each([
    ['exp2(x)', (x) => 2 ** x, -126, 127.9, 3],
    ['log2(x)', Math.log2, 2, 1e6, 3],
    ['sin(x)', Math.sin, 1e-6, 1, 2],
    ['inversesqrt(x)', (x) => 1 / Math.sqrt(x), 1e-3, 1e3, 2],
    ['pow(x, 2.5)', (x) => x ** 2.5, 0.1, 4, 8],
  ])('%s, in units of the last place', (expression, exact, low, high, units) => {
    const inputs = between(low, high);
    const errors = evaluate(expression, inputs).map((value, at) => Math.abs(value / exact(inputs[at]) - 1));
    expect(Math.max(...errors) * 2 ** 23).toBeLessThan(units);
  });

  test.each([
    ['exp2(x)', [0, 10, -3, 128, -200], [1, 1024, 0.125, Infinity, 0]],
    ['log2(x)', [1, 8, 0.25, 0, -1, Infinity], [0, 3, -2, -Infinity, NaN, Infinity]],
    ['pow(x, 0.3)', [0, 1], [0, 1]],
    ['4.0 * atan(x)', [1, -1], [Math.fround(Math.PI), -Math.fround(Math.PI)]],
    ['cos(x)', between(-2e-4, 2e-4), Array(4001).fill(1)],
    ['cos(x) - sin(x)', [0, Infinity], [1, NaN]],
    ['float(abs(sin(x)) <= 1.0)', [1e10, -3e38], [1, 1]],
    ['clamp(x, 0.0, 1.0)', [NaN, -Infinity, Infinity], [0, 0, 1]],
  ])('%s at special values', (expression, inputs, expected) => {
    expect(evaluate(expression, inputs)).toEqual(expected);
  });
});

test('every half survives unpacking and packing, and ties round to even', () => {
  const halves = Array.from({ length: 65536 }, (_, bits) => bits).filter((bits) => (bits & 0x7fff) <= 0x7c00);
  const source = `${EACH}
    float x = unpackHalf2x16(data[i]).x, next = unpackHalf2x16(data[i] + 1u).x;
    data[i] = packHalf2x16(vec2(x, isinf(x) ? x : 0.5 * (x + next)));
  }`;
  const packed = runCompute(openContext(), source, Uint32Array.from(halves), [Math.ceil(halves.length / 4)]);
  expect(packed).toEqual(halves.map((bits) => bits + 65536 * (bits + (bits & 1))));
});

test('a computed NaN has one bit pattern, and a copied one keeps its own', () => {
  const source = `layout(local_size_x = 1) in;
    layout(std430, binding = 0) buffer Floats { float floats[]; };
    void main() {
      floats[1] = floats[0];
      floats[2] = -floats[0] * 2.0;
      data[3] = floatBitsToUint(sqrt(floats[3]));
    }`;
  const words = runCompute(openContext(), source, Uint32Array.of(0xffc12345, 0, 0, 0xbf800000));
  expect(words).toEqual([0xffc12345, 0xffc12345, 0x7fc00000, 0x7fc00000]);
});

test('a barrier changes neither kind of NaN', () => {
  const source = `layout(local_size_x = 1) in;
    layout(std430, binding = 0) buffer Floats { float floats[]; };
    void main() {
      float copied = floats[0], computed = -floats[0] * 2.0, root = sqrt(floats[3]);
      barrier();
      floats[1] = copied;
      floats[2] = computed;
      data[3] = floatBitsToUint(root);
    }`;
  const words = runCompute(openContext(), source, Uint32Array.of(0xffc12345, 0, 0, 0xbf800000));
  expect(words).toEqual([0xffc12345, 0xffc12345, 0x7fc00000, 0x7fc00000]);
});

const WORDS = [
  0, 1, 7, 33, 0xffffffff, 0x80000000, 0x7fffffff, 0x3f000000, 0xc0200000, 0x4f800001, 0x7f800000, 0xbe99999a,
];
const call = (name: string, ...operands: string[]) =>
  `floatBitsToUint(${name}(${operands.map((operand) => `uintBitsToFloat(${operand})`).join()}))`;

test.each([
  ...['/', '%', '*', '<<', '>>'].map((operator) => `uint(int(A) ${operator} int(B)) ^ (A ${operator} B) * 3u`),
  'uint(uintBitsToFloat(A)) ^ uint(int(uintBitsToFloat(B)))',
  'floatBitsToUint(float(A) + float(int(B)))',
  'packHalf2x16(vec2(uintBitsToFloat(A), unpackHalf2x16(B).y * 2.0))',
  `${call('sin', 'A')} ^ ${call('cos', 'B')}`,
  `${call('exp2', 'A')} ^ ${call('log2', 'B')}`,
  `${call('asin', 'A')} ^ ${call('roundEven', 'B')}`,
  call('pow', 'A', 'B'),
  call('atan', 'A', 'B'),
])('%s has the same bits folded, on uniform operands and on varying ones', (expression) => {
  const pairs = WORDS.flatMap((a) => WORDS.map((b) => [a, b]));
  const source = `layout(local_size_x = 4) in;
    uint f(uint A, uint B) { return ${expression}; }
    void main() {
      uint at = 4u * gl_WorkGroupID.x, own = at + min(gl_LocalInvocationID.x, 1u);
      uint same = f(data[at], data[at + 1u]), varying_ = f(data[own], data[at + 1u]);
      if (gl_LocalInvocationID.x > 0u) return;
      data[at] = same;
      data[at + 1u] = varying_;
      if (at == 0u) { ${pairs.map(([a, b], pair) => `data[${4 * pair + 2}] = f(${a}u, ${b}u);`).join('\n')} }
    }`;
  const data = Uint32Array.from(pairs.flatMap((pair) => [...pair, 0, 0]));
  const results = runCompute(openContext(), source, data, [pairs.length]);
  const column = (index: number) => results.filter((_, at) => at % 4 === index);
  expect(column(0)).toEqual(column(2));
  expect(column(1)).toEqual(column(2));
});
