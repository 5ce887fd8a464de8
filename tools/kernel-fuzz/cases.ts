// What a seed stands for, and how two outcomes of it are compared.
import { generateShader, runGeneratedShader } from '../../test/support/generated-shaders';
import { drawRandomFrame } from '../../test/support/random-frames';
import { Choices } from '../buffer-model/choices';
import { computeCase } from './dispatches';
import { drawCase, lookupCase, vertexCase } from './draws';
import type { Results } from './resources';
import { transferCase } from './transfers';

const WIDE_GROUPS = ['16,1,1', '32,1,1', '64,1,1', '8,8,1', '4,3,1'];

/** Each kind of case, and how many in a thousand are of it. */
const KINDS: Record<string, [share: number, run: (gl, choices: Choices, results: Results) => void]> = {
  draw: [300, drawCase],
  lookup: [200, lookupCase],
  vertex: [150, vertexCase],
  compute: [250, computeCase],
  transfer: [79, transferCase],
  integers: [
    20,
    (gl, choices, results) =>
      results.set('words', runGeneratedShader(gl, generateShader(choices.below(2 ** 30), WIDE_GROUPS))),
  ],
  frame: [
    1,
    (gl, choices, results) => {
      const options = { seed: choices.below(2 ** 30), steps: 60, inexact: true };
      drawRandomFrame(gl, options).forEach((values, name) => results.set(name, values));
    },
  ],
};

const DECK = Object.entries(KINDS).flatMap(([kind, [share]]) => Array<string>(share).fill(kind));

/** Any run of seeds gets a fair share of each kind. */
export const kindOf = (seed: number): string => DECK[(seed * 617) % DECK.length];

export interface Outcome {
  /** The shaders that were written for this case. */
  sources: string[];
  /** Null if the context ran out of fuel. */
  results: Results | null;
}

export function runCase(createContext, seed: number): Outcome {
  const choices = new Choices(Math.imul(seed, 0x2c1b3c6d));
  const fuel = choices.chance(0.3) ? { fuel: 1 + choices.below(choices.pick([10, 30, 200])) } : {};
  const gl = createContext({ device: 'software', width: 1, height: 1, threads: 1, ...fuel });
  const outcome: Outcome = { sources: [], results: new Map() };
  const { shaderSource } = gl;
  gl.shaderSource = (shader: number, source: string) => {
    outcome.sources.push(source);
    shaderSource.call(gl, shader, source);
  };
  try {
    KINDS[kindOf(seed)][1](gl, choices, outcome.results!);
    return outcome;
  } catch (error) {
    if (/`fuel` option/.test((error as Error).message)) return { ...outcome, results: null };
    throw error;
  } finally {
    gl.destroy();
  }
}

/** Null if there is none. */
export function differenceBetween(given: Results | null, wanted: Results | null): string | null {
  if (!given || !wanted) return given === wanted ? null : given ? 'did not run out of fuel' : 'ran out of fuel';
  for (const [name, right] of wanted) {
    const values = given.get(name)!;
    const at = Array.prototype.findIndex.call(right, (value, index) => !Object.is(value, values[index]));
    if (at >= 0) return `gave ${values[at].toString(16)} for ${right[at].toString(16)} at ${at} of ${name}`;
  }
  return null;
}
