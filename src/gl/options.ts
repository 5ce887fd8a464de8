import { DEFAULT_FUEL, LIMITS } from '../limits';
import { machineThreads } from '../platform/workers';
import { describeValue } from './errors';

/** What every kind of context is made from. */
export interface Settings {
  /** The default framebuffer's size at creation. */
  readonly width: number;
  readonly height: number;
  readonly device: 'software' | 'native';
  readonly threads: number;
  readonly fuel: number;
}

const MOST_THREADS = 256;

function wholeOption(name: string, value: unknown, most: number): number {
  if (typeof value === 'number' && Number.isInteger(value) && value >= 1 && value <= most) return value;
  const Fault = typeof value === 'number' ? RangeError : TypeError;
  throw new Fault(`The option ${name} must be a whole number from 1 to ${most}, and is ${describeValue(value)}`);
}

/** The first choice is the default. */
export function choiceOption<const Choice extends string>(name: string, value: unknown, choices: Choice[]): Choice {
  const choice = value === undefined ? choices[0] : choices.find((each) => each === value);
  if (choice !== undefined) return choice;
  const listed = choices.map((each) => `'${each}'`).join(' or ');
  throw new TypeError(`The option ${name} must be ${listed}, and is ${describeValue(value)}`);
}

/** Checks the options and fills in the defaults. */
export function settingsFrom(options: Partial<Settings>): Settings {
  const { width = 1, height = 1, threads = Math.min(machineThreads(), MOST_THREADS), fuel = DEFAULT_FUEL } = options;
  // Libraries make their own contexts, so only the environment can send an unchanged program to the GPU.
  const { device = globalThis.process?.env.ANYGL_DEVICE || undefined } = options;
  return {
    width: wholeOption('width', width, LIMITS.textureSize),
    height: wholeOption('height', height, LIMITS.textureSize),
    device: choiceOption(options.device === undefined ? 'device, set by ANYGL_DEVICE,' : 'device', device, [
      'software',
      'native',
    ]),
    threads: wholeOption('threads', threads, MOST_THREADS),
    fuel: wholeOption('fuel', fuel, 2 ** 31 - 1),
  };
}
