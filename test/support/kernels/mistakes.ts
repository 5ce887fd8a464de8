// Mistakes in a generator that must not compile, each after its right form. This file is checked, and never run.
import { POINTER } from '../../../src/device/software/layout/pointers';
import { DRAW, STATE } from '../../../src/device/software/layout/records';
import { asFloats, f32x4, i32, i32x4, type ModuleBuilder, signature, tableEntry, v128 } from '../../../src/kernel';

const CALLED = signature([POINTER.draw, POINTER.scratch]);

export const mistakes = (module: ModuleBuilder): unknown =>
  module.function('mistakes', CALLED, (f, draw, scratch) => {
    const bits = v128.load(draw);
    const [floats, integers, mask] = [f.let(f32x4.abs(bits)), f.let(i32x4.abs(bits)), f.let(f32x4.lt(bits, 0))];

    f32x4.add(floats, asFloats(integers));
    // @ts-expect-error integers are no floats
    f32x4.add(floats, integers);
    i32x4.add(integers, mask);
    // @ts-expect-error floats are no integers
    i32x4.add(integers, floats);
    v128.choose(floats, bits, mask);
    // @ts-expect-error the mask comes last
    v128.choose(mask, floats, floats);
    // @ts-expect-error integers are no mask
    v128.choose(floats, floats, integers);
    f.set(floats, i32x4.shuffle(floats, floats, [1, 0, 3, 2]));
    // @ts-expect-error a shuffle keeps its kind, and so does a local
    f.set(floats, i32x4.shuffle(integers, integers, [1, 0, 3, 2]));

    const slot = i32.load(draw, DRAW.geometryKernel);
    // @ts-expect-error the field is another record's
    i32.load(draw, STATE.shadeKernel);
    f.call(tableEntry(slot, CALLED), draw, f.let(scratch));
    // @ts-expect-error the pointers are swapped
    f.call(tableEntry(slot, CALLED), f.let(scratch), draw);
  });
