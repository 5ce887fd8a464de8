import { BUFFER_STEPS, compareEverything } from './buffer-steps';
import { Choices } from './choices';
import { Model } from './model';
import { type Open, Pair, type Tally } from './pair';
import { VERTEX_ARRAY_STEPS } from './vertex-array-steps';

const STEPS = [...BUFFER_STEPS, ...VERTEX_ARRAY_STEPS].flatMap(([weight, run]) =>
  Array(Math.round(weight * 10)).fill(run),
);
const CALLS_PER_SEQUENCE = 10_000;

export const emptyTally = (): Tally => ({ calls: 0, rejected: 0, bytes: 0, known: {} });

/** Runs the sequence of one seed on fresh contexts, and throws a Mismatch at the first unexplained difference. */
export function runSequence(openAnygl: Open, openMesa: Open, seed: number, tally: Tally): void {
  const pair = new Pair([openAnygl, openMesa], seed % 4 === 0 ? 'compatibility' : 'core', tally);
  const model = new Model(pair, new Choices(Math.imul(seed, 0x85ebca6b)));
  try {
    for (const end = tally.calls + CALLS_PER_SEQUENCE; tally.calls < end;) model.choices.pick(STEPS)(model);
    for (pair.current = 0; pair.current < 2; pair.current++) compareEverything(model);
  } finally {
    pair.destroy();
  }
}
