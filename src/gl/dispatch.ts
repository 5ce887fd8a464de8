/** Turns commands into the methods of the object that users hold. */
import * as GL from '../constants.generated';
import type { Context } from './context';
import { Detour } from './detour';
import { GLError } from './errors';
import { lossOf, noticeLoss, recordError } from './record-error';

export type Command = (gl: Context, ...args: never[]) => unknown;

/** A command as a method: without its first parameter, and with its documentation. */
export type Methods<Commands> = {
  readonly [Name in keyof Commands]: Commands[Name] extends (gl: Context, ...args: infer Args) => infer Result
    ? (...args: Args) => Result
    : never;
};

/** What the compatibility profile changes about a command. */
export interface LegacyRules {
  readonly allowedInPrimitive: boolean;
  /** Stands in for the command while a display list is being compiled; null for one that runs at once. */
  readonly compile: Command | null;
}

interface Entry extends LegacyRules {
  readonly name: string;
  readonly command: Command;
}

const CORE_RULES: LegacyRules = { allowedInPrimitive: false, compile: null };

/** These need no device, so they work after `destroy`. */
const STATUS_CALLS = /^get(Error|GraphicsResetStatus|DebugMessageLog)$/;
/** These work in a lost context, so that mappings end and loops that poll do too. */
const ENDING_CALLS = /^(unmap|getSyncParameter|getQueryParameter|getQueryObject)/;

/** These frequent calls wait for no draw, so they do not ask the device whether it still works. */
export const QUIET_CALLS =
  /^(bufferSubData|namedBufferSubData|bind|uniform|programUniform|use|active|enable|disable|vertex|normal|color|texCoord|multiTex)/;

const RESULTS_OF_REJECTED_CALLS: [RegExp, () => unknown][] = [
  [/^(is|unmap)/, () => false],
  [/^(gen|create)(?!Lists)[A-Z]\w*s$/, () => []],
  [/^(create|genLists|fenceSync|check\w+Status|getError)/, () => 0],
  [/^get\w+Location(Index)?$|^getFragDataIndex$/, () => -1],
  [/^get\w+Index$/, () => GL.INVALID_INDEX],
  [/^clientWaitSync$/, () => GL.WAIT_FAILED],
  [/^(get|map)/, () => null],
];

function reject(gl: Context, name: string, thrown: unknown, method: Function): unknown {
  const { code, rule } = recordError(gl, name, thrown);
  if (!gl.throwsErrors) return RESULTS_OF_REJECTED_CALLS.find(([pattern]) => pattern.test(name))?.[1]();
  const error = new GLError(code, name, rule);
  // The stack starts at the user's line.
  Error.captureStackTrace?.(error, method);
  throw error;
}

function runChecked(gl: Context, { name, command, compile, allowedInPrimitive }: Entry, args: never[]): unknown {
  if (gl.lostReason !== null) {
    if (STATUS_CALLS.test(name) || (ENDING_CALLS.test(name) && !gl.destroyed)) return command(gl, ...args);
    checkNotLost(gl);
  }
  if (!allowedInPrimitive) gl.legacy?.immediate.interrupt();
  const result = (compile !== null && gl.detours & Detour.COMPILING ? compile : command)(gl, ...args);
  if (gl.device.lostReason !== null) afterLoss(gl, name);
  return result;
}

export function checkNotLost(gl: Context): void {
  const loss = lossOf(gl);
  if (loss !== null) throw loss;
}

function takeDetour(gl: Context, entry: Entry, method: Function, ...args: never[]): unknown {
  const run = (): unknown => {
    try {
      return runChecked(gl, entry, args);
    } catch (thrown) {
      return reject(gl, entry.name, thrown, method);
    }
  };
  return gl.observer === null ? run() : gl.observer(entry.name, args, run);
}

/** A loss that a call brought to light is that call's error. */
function afterLoss(gl: Context, name: string): void {
  if (STATUS_CALLS.test(name) || ENDING_CALLS.test(name)) noticeLoss(gl, name);
  else checkNotLost(gl);
}

/** What users hold. Its subclasses' prototypes carry the constants and the methods. */
export class Facade {
  readonly #gl: Context;

  constructor(gl: Context) {
    this.#gl = gl;
  }

  /** Undefined for anything but a facade. */
  static contextOf(facade: unknown): Context | undefined {
    return typeof facade === 'object' && facade !== null && #gl in facade ? facade.#gl : undefined;
  }

  /**
   * V8 inlines the method into its caller, and then knows what it closes over as constants and drops `args`. What
   * is left of it is a test or two.
   */
  static methodFor(name: string, command: Command, rules = CORE_RULES): (this: Facade, ...args: never[]) => unknown {
    const entry: Entry = { name, command, ...rules };
    const detours =
      Detour.LOST |
      Detour.OBSERVED |
      (rules.compile ? Detour.COMPILING : 0) |
      (rules.allowedInPrimitive ? 0 : Detour.IN_PRIMITIVE | Detour.HOLDING_VERTICES);
    const watchesDevice = !QUIET_CALLS.test(name);
    return function method(...args) {
      const gl = this.#gl;
      if ((gl.detours & detours) !== 0) return takeDetour(gl, entry, method, ...args);
      try {
        const result = command(gl, ...args);
        if (watchesDevice && gl.device.lostReason !== null) afterLoss(gl, name);
        return result;
      } catch (thrown) {
        return reject(gl, name, thrown, method);
      }
    };
  }
}
