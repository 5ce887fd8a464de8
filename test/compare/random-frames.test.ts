// FUZZ_SEED, FUZZ_FRAMES and FUZZ_STEPS make a different or a longer run.
import { createContext } from 'anygl';
import { beforeAll, expect, test } from 'vitest';
import { createMesaContext } from '../support/mesa';
import { drawRandomFrame, type FrameOptions } from '../support/random-frames';
import { warmWorkers } from '../support/workers';

const FIRST = Number(process.env.FUZZ_SEED ?? 1);
const SEEDS = Array.from({ length: Number(process.env.FUZZ_FRAMES ?? 5) }, (_, i) => FIRST + i);
const STEPS = Number(process.env.FUZZ_STEPS ?? 150);

type Results = ReturnType<typeof drawRandomFrame>;

function draw(create, threads: number, options: Omit<FrameOptions, 'steps'>): Results {
  using gl = create({ width: 1, height: 1, threads });
  return drawRandomFrame(gl, { steps: STEPS, ...options });
}

/** The mean of four samples may be rounded either way. */
function differences(ours: Results, theirs: Results, resolveTolerance = 0): string[] {
  return [...theirs].flatMap(([name, expected]) => {
    const actual = ours.get(name)!;
    const tolerance = name.startsWith('resolved') ? resolveTolerance : 0;
    const at = Array.prototype.findIndex.call(expected, (value, i) => !(Math.abs(actual[i] - value) <= tolerance));
    return at < 0 ? [] : [`${name} has ${actual[at]} at ${at}, not ${expected[at]}`];
  });
}

beforeAll(async () => {
  const gl = createContext({ width: 64, height: 64, threads: 4 });
  await warmWorkers(gl, 3);
  return () => gl.destroy();
});

test.each(SEEDS)('frame %i has the same pixels, counts and captured vertices as on Mesa', (seed) => {
  const theirs = draw(createMesaContext, 1, { seed });
  expect(new Set(Array.from(theirs.get('buffer 0')!)).size).toBeGreaterThan(100);
  expect(differences(draw(createContext, 4, { seed }), theirs, 1)).toEqual([]);
});

test.each(SEEDS)('frame %i is the same on four threads as step by step on one', (seed) => {
  const stepwise = draw(createContext, 1, { seed, inexact: true, stepwise: true });
  expect(differences(draw(createContext, 4, { seed, inexact: true }), stepwise)).toEqual([]);
});
