import { describe, expect, test } from 'vitest';
import { Builder } from '../../src/glsl/ir/builder';
import { dump } from '../../src/glsl/ir/dump';
import type { Value } from '../../src/glsl/ir/ir';
import { variableLifetimes } from '../../src/glsl/ir/lifetimes';
import { optimise } from '../../src/glsl/ir/optimise';
import { outlineOf } from '../../src/glsl/ir/outline';
import { splitIntoPhases } from '../../src/device/software/phases/compute-phases';
import { Uniformity } from '../../src/glsl/ir/uniformity';

function build(body: (b: Builder) => Value) {
  const b = new Builder();
  const value = body(b);
  return b.finish('fragment', [{ name: 'colour', index: 0, value }]);
}

const optimised = (body: (b: Builder) => Value) => `\n${dump(optimise(build(body)))}\n`;

function forLoop(b: Builder, bound: Value, body: (i: Value, end) => void) {
  const counter = b.variable('int');
  b.store(counter, b.int(0));
  b.loop((end) => {
    const i = b.load(counter);
    b.if(b.op('sle', bound, i), () => b.exit(end));
    body(i, end);
    b.store(counter, b.op('iadd', i, b.int(1)));
  });
  return counter;
}

describe('the optimiser', () => {
  test('moves what no round changes out of a loop, but not out of a branch in it', () => {
    const text = optimised((b) => {
      const sum = b.variable('float');
      forLoop(b, b.input(1, 'int'), () => {
        const x = b.input(0, 'float');
        b.store(sum, b.op('fadd', b.load(sum), b.op('sin', x)));
        b.if(b.op('flt', b.load(sum), x), () => b.store(sum, b.op('cos', x)));
      });
      return b.load(sum);
    });
    expect(text).toMatch(/sin[^]*loop[^]*fadd[^]*if[^]*cos/);
  });

  test('folds constants, shares equal values and drops what is not used', () => {
    const text = optimised((b) => {
      const [x, y] = [b.input(0, 'float'), b.input(1, 'float')];
      b.op('sin', y);
      const one = b.op('exp2', b.float(0));
      return b.op('fadd', b.op('fmul', b.op('fmul', x, one), y), b.op('fmul', y, x));
    });
    expect(text).toMatchInlineSnapshot(`
      "
      %0 = input 0
      %1 = input 1
      %2 = fmul %0 %1
      %3 = fadd %2 %2
      colour 0 = %3
      "
    `);
  });

  test('keeps a product with zero, which may be NaN', () => {
    expect(optimised((b) => b.op('fmul', b.input(0, 'float'), b.float(0)))).toContain('fmul');
  });

  test('turns an early return into a select', () => {
    const text = optimised((b) => {
      const [x, result] = [b.input(0, 'float'), b.variable('float')];
      b.block((end) => {
        b.if(b.op('flt', x, b.float(0)), () => {
          b.store(result, b.float(2));
          b.exit(end);
        });
        b.store(result, b.op('sqrt', x));
      });
      return b.load(result);
    });
    expect(text).toMatchInlineSnapshot(`
      "
      %0 = input 0
      %1 = flt %0 0f
      %2 = sqrt %0
      %3 = fselect %1 2f %2
      colour 0 = %3
      "
    `);
  });

  test('unrolls a loop, and then needs no array', () => {
    const text = optimised((b) => {
      const array = b.array('int', 3);
      forLoop(b, b.int(3), (i) => b.storeElement(array, i, b.op('iadd', b.input(0, 'int'), i)));
      return b.loadElement(array, b.int(2));
    });
    expect(text).toMatchInlineSnapshot(`
      "
      %0 = input 0
      %1 = iadd %0 2
      colour 0 = %1
      "
    `);
  });

  test('moves the constant part of an index into the displacement', () => {
    const text = optimised((b) => {
      const index = b.op('iadd', b.input(0, 'int'), b.int(3));
      return b.loadMemory('float', 'uniforms', b.op('imul', index, b.int(16)), 4);
    });
    expect(text).toMatchInlineSnapshot(`
      "
      %0 = input 0
      %1 = shl %0 4
      %2 = loadMemory uniforms+52 %1
      colour 0 = %2
      "
    `);
  });

  test('keeps one store for each round of a loop, and a loop that computes nothing', () => {
    const text = optimised((b) => {
      const sum = b.variable('int');
      forLoop(b, b.input(0, 'int'), (i) => {
        for (const operator of ['iadd', 'ixor'] as const) b.store(sum, b.op(operator, b.load(sum), i));
      });
      const result = b.load(sum);
      b.if(b.op('slt', result, b.int(0)), () => b.loop(() => {}));
      return result;
    });
    expect(text).toMatchInlineSnapshot(`
      "
      %0 = input 0
      loop L0
        %1 = load v0
        %2 = sle %0 %1
        if %2
          exit L0
        %3 = load v1
        %4 = iadd %1 %3
        %5 = ixor %1 %4
        store v1 %5
        %6 = iadd %1 1
        store v0 %6
      %7 = load v1
      %8 = slt %7 0
      if %8
        loop L1
      colour 0 = %7
      "
    `);
  });
});

test.each([
  [false, 0],
  [true, null],
])('where lanes leave a loop one by one, a counter that is read afterwards (%s) has stride %s', (read, stride) => {
  let counter;
  const { body } = build((b) => {
    counter = forLoop(b, b.int(100), (i, end) => b.if(b.op('ieq', i, b.input(0, 'int')), () => b.exit(end)));
    return read ? b.load(counter) : b.int(0);
  });
  const outline = outlineOf(body);
  const uniformity = new Uniformity(body, outline, variableLifetimes(body, outline), () => undefined);
  expect(uniformity.strideOf(counter)).toBe(stride);
});

test('a barrier in a loop makes two phases, which pass the counter in the frame', () => {
  const shader = build((b) => {
    forLoop(b, b.loadMemory('int', 'uniforms', b.int(0)), () => b.mark('barrier'));
    return b.int(0);
  });
  const phases = splitIntoPhases(optimise(shader), () => undefined)!;
  expect(new Set(phases.frameStrides)).toEqual(new Set([0]));
  expect(`\n${phases.shaders.map(dump).join('\n\n')}\n`).toMatchInlineSnapshot(`
    "
    %0 = loadMemory uniforms+0 0
    %1 = slt 0 %0
    if %1
      storeMemory slot-1+0 0 0
      storeMemory slot-1+16 0 0
      store v0 1
    %2 = load v0
    varying 0 = %2

    %0 = loadMemory uniforms+0 0
    %1 = loadMemory slot-1+16 0
    %2 = iadd %1 1
    %3 = slt %2 %0
    if %3
      storeMemory slot-1+0 0 %2
      storeMemory slot-1+16 0 %2
      store v0 1
    %4 = load v0
    varying 0 = %4
    "
  `);
});
