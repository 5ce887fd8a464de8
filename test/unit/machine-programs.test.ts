import { expect, test } from 'vitest';
import { i32, i32x4, signature, TARGETS, v128 } from '../../src/kernel';
import { TooLarge } from '../../src/kernel/x86/encoder';
import { shaderSeeds } from '../support/generated-shaders';
import { randomProgram } from '../support/kernels/random-programs';
import { differenceIn, encodeTrial, OUTPUT } from '../support/kernels/rig';

test.each(shaderSeeds(120))('random kernel %i does as machine code what it does as WebAssembly', (seed) => {
  expect(differenceIn(randomProgram(seed))).toBeNull();
});

function holding(count: number) {
  const run = (module) =>
    module.function('run', signature([]), (f) => {
      const values = Array.from({ length: count }, (_, index) => f.let(v128.load(index)));
      f.do(i32.store(OUTPUT, 0, 1));
      const sum = f.local('v128');
      for (const value of values) f.set(sum, i32x4.add(i32x4.mul(sum, 3), value));
      f.do(v128.store(OUTPUT, 0, sum));
    });
  return { name: `${count} values`, kernels: [run] };
}

test('a frame of many pages works, and one too large for the stack is refused', () => {
  expect(differenceIn(holding(2000))).toBeNull();
  expect(() => encodeTrial(TARGETS.avx2, holding(5000))).toThrow(TooLarge);
});
