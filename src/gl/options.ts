import { DEFAULT_FUEL, LIMITS, MOST_THREADS } from '../limits';
import { environmentVariable, machineThreads } from '../platform/machine';
import { describeValue } from './errors';

/** What every kind of context is made from. */
export interface Settings {
  /** The default framebuffer's size at creation. */
  readonly width: number;
  readonly height: number;
  readonly samples: number;
  readonly srgb: boolean;
  readonly device: 'software' | 'native';
  readonly threads: number;
  readonly fuel: number;
  /** In milliseconds; Infinity for none. */
  readonly timeout: number;
}

/** More seldom help, and each takes memory. */
const MOST_DEFAULT_THREADS = 64;
const LONGEST_TIMEOUT = 10 ** 8;

function wholeOption(name: string, value: unknown, most: number): number {
  if (typeof value === 'number' && Number.isInteger(value) && value >= 1 && value <= most) return value;
  const Fault = typeof value === 'number' ? RangeError : TypeError;
  throw new Fault(`The option ${name} must be a whole number from 1 to ${most}, and is ${describeValue(value)}`);
}

/** Undefined where the variable is not set. */
export function wholeFromEnvironment(name: string, most: number): number | undefined {
  const text = environmentVariable(name)?.trim();
  return text ? wholeOption(name, /^\d+$/.test(text) ? Number(text) : text, most) : undefined;
}

const defaultThreads = (): number =>
  wholeFromEnvironment('ANYGL_THREADS', MOST_THREADS) ?? Math.min(machineThreads(), MOST_DEFAULT_THREADS);

/** The first choice is the default. */
export function choiceOption<const Choice extends string | number | boolean>(
  name: string,
  value: unknown,
  choices: Choice[],
): Choice {
  const choice = value === undefined ? choices[0] : choices.find((each) => each === value);
  if (choice !== undefined) return choice;
  const listed = choices.map((each) => (typeof each === 'string' ? `'${each}'` : each)).join(' or ');
  throw new TypeError(`The option ${name} must be ${listed}, and is ${describeValue(value)}`);
}

/** Checks the options and fills in the defaults. */
export function settingsFrom(options: Partial<Settings>): Settings {
  const { width = 1, height = 1, threads = defaultThreads(), fuel = DEFAULT_FUEL } = options;
  const { timeout = wholeFromEnvironment('ANYGL_TIMEOUT', LONGEST_TIMEOUT) ?? Infinity } = options;
  // Libraries make their own contexts, so only the environment can send an unchanged program to the GPU.
  const { device = environmentVariable('ANYGL_DEVICE') || undefined } = options;
  return {
    width: wholeOption('width', width, LIMITS.textureSize),
    height: wholeOption('height', height, LIMITS.textureSize),
    samples: choiceOption('samples', options.samples, [0, LIMITS.samples]),
    srgb: choiceOption('srgb', options.srgb, [true, false]),
    device: choiceOption(options.device === undefined ? 'device, set by ANYGL_DEVICE,' : 'device', device, [
      'software',
      'native',
    ]),
    threads: wholeOption('threads', threads, MOST_THREADS),
    fuel: wholeOption('fuel', fuel, 2 ** 31 - 1),
    timeout: timeout === Infinity ? timeout : wholeOption('timeout', timeout, LONGEST_TIMEOUT),
  };
}
