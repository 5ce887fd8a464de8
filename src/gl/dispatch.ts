/** Turns commands into the methods of the object that users hold. */
import type { CommandGroup } from './command-table/traits';
import type { Context } from './context';
import { Detour } from './detour';
import { GLError } from './errors';
import { lossOf, noticeLoss, recordError } from './record-error';
import { translate } from './translate-c-call';

export type Command = (gl: Context, ...args: never[]) => unknown;

/** A command as a method: without its first parameter, and with its documentation. */
export type Methods<Commands> = {
  readonly [Name in keyof Commands]: Commands[Name] extends (gl: Context, ...args: infer Args) => infer Result
    ? (...args: Args) => Result
    : never;
};

/** One method of a context. */
export interface Entry {
  readonly name: string;
  readonly command: Command;
  readonly traits: Omit<CommandGroup, 'names'>;
  /** Stands in for the command while a display list is being compiled; null for one that runs at once. */
  readonly compile: Command | null;
}

function reject(gl: Context, { name, traits: { failure } }: Entry, thrown: unknown, method: Function): unknown {
  const { code, rule } = recordError(gl, name, thrown);
  if (!gl.throwsErrors) return Array.isArray(failure) ? [] : failure;
  const error = new GLError(code, name, rule);
  // The stack starts at the user's line.
  Error.captureStackTrace?.(error, method);
  throw error;
}

function runChecked(gl: Context, entry: Entry, args: never[]): unknown {
  const { command, compile, traits } = entry;
  if (gl.lostReason !== null) {
    if (traits.outlasts === 'destruction' || (traits.outlasts === 'loss' && !gl.destroyed)) return command(gl, ...args);
    checkNotLost(gl);
  }
  if (!traits.inPrimitive) gl.legacy?.immediate.interrupt();
  const result = (compile !== null && gl.detours & Detour.COMPILING ? compile : command)(gl, ...args);
  if (gl.device.lostReason !== null) afterLoss(gl, entry);
  return result;
}

export function checkNotLost(gl: Context): void {
  const loss = lossOf(gl);
  if (loss !== null) throw loss;
}

function runObserved(gl: Context, entry: Entry, method: Function, args: never[]): unknown {
  const run = (): unknown => {
    try {
      return gl.detours & Detour.TIMED
        ? gl.device.asOneCall(() => runChecked(gl, entry, args))
        : runChecked(gl, entry, args);
    } catch (thrown) {
      return reject(gl, entry, thrown, method);
    }
  };
  return gl.observer === null ? run() : gl.observer(entry.traits.runs ?? entry.name, args, run);
}

/** The call is translated first, so that display lists and the inspector know only one form of each command. */
function fromC(entry: Entry, given: never[]): [Entry, readonly unknown[]] {
  const { name, traits } = entry;
  try {
    const { args, deliver } = translate(name, traits.runs ?? name, given);
    if (!deliver) return [entry, args];
    const command: Command = (gl, ...own) => {
      const result = entry.command(gl, ...own);
      deliver(result as never);
      return result;
    };
    return [{ name, traits, command, compile: null }, args];
  } catch (thrown) {
    const command: Command = () => {
      throw thrown;
    };
    return [{ name, traits, command, compile: null }, given];
  }
}

function takeDetour(gl: Context, entry: Entry, method: Function, ...given: never[]): unknown {
  if (given.length <= entry.traits.mostArguments || entry.traits.leftOut) return runObserved(gl, entry, method, given);
  const [translated, args] = fromC(entry, given);
  return runObserved(gl, translated, method, args as never[]);
}

/** A loss that a call brought to light is that call's error. */
function afterLoss(gl: Context, { name, traits }: Entry): void {
  if (traits.outlasts) noticeLoss(gl, name);
  else checkNotLost(gl);
}

type Method = (this: Facade, ...args: never[]) => unknown;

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

  static methodFor(entry: Entry): Method {
    const { traits } = entry;
    const detours =
      Detour.LOST |
      Detour.OBSERVED |
      (traits.quiet ? 0 : Detour.TIMED) |
      (entry.compile ? Detour.COMPILING : 0) |
      (traits.inPrimitive ? 0 : Detour.IN_PRIMITIVE | Detour.HOLDING_VERTICES);
    return Facade.#method(entry, entry.command, traits.mostArguments, detours, !traits.quiet);
  }

  /**
   * V8 inlines the method into its caller, and then knows what it closes over as constants and drops `args`. What
   * is left of it is a test or two. Its bytecode counts against the caller's budget for inlining, so it closes over
   * parameters, which are read without the check that a `const` needs.
   */
  static #method(
    entry: Entry,
    command: Command,
    mostArguments: number,
    detours: number,
    watchesDevice: boolean,
  ): Method {
    return function method(...args) {
      const gl = this.#gl;
      if ((gl.detours & detours) !== 0 || args.length > mostArguments) return takeDetour(gl, entry, method, ...args);
      try {
        const result = command(gl, ...args);
        if (watchesDevice && gl.device.lostReason !== null) afterLoss(gl, entry);
        return result;
      } catch (thrown) {
        return reject(gl, entry, thrown, method);
      }
    };
  }
}
