/** Turns implementations into the methods of contexts and extension objects. */
import { Detour } from '../gl/detour';
import { budgetState, retryWithRoom } from './budget';
import { CALL_TRAITS } from './call-traits.evaluated';
import { checkInternal } from './idl';
import type { Session } from './session';

/** Its parameters that have no default are the ones that a caller must give. */
export type Implementation = (session: Session, ...args: never[]) => unknown;

/** Some of a DOM interface's methods, as implementations. */
export type Implementations<Interface> = {
  readonly [Name in keyof Interface]?: Interface[Name] extends (...args: infer Args) => infer Result
    ? (session: Session, ...args: Args) => Result
    : never;
};

/** What a call gives when it is rejected, or the context is lost. */
function emptyResult(name: string, lost: boolean): unknown {
  const traits = CALL_TRAITS[name];
  return (lost ? traits?.whenLost : undefined) ?? traits?.failure;
}

/** Calls that do something of their own while the context is lost. */
const whileLost = new WeakMap<Implementation, Implementation>();

export function alsoWhenLost<Call extends Implementation>(call: Call, lost: Implementation = call): Call {
  whileLost.set(call, lost);
  return call;
}

/** A call that ran out of memory has changed nothing, so it is made again if other contexts can give some up. */
function rejected(session: Session, name: string, thrown: unknown, call: Implementation, ...args: never[]): unknown {
  try {
    return retryWithRoom(session.claim, thrown, () => call(session, ...args));
  } catch (lastThrown) {
    session.reject(name, lastThrown);
    return emptyResult(name, false);
  }
}

function takeDetour(session: Session, name: string, call: Implementation, ...args: never[]): unknown {
  session.noteUse();
  if (session.isLost) return whileLost.has(call) ? whileLost.get(call)!(session, ...args) : emptyResult(name, true);
  const run = (): unknown => {
    try {
      const { detours, device } = session.gl;
      const result = detours & Detour.TIMED ? device.asOneCall(() => call(session, ...args)) : call(session, ...args);
      session.noticeLoss();
      return result;
    } catch (thrown) {
      return rejected(session, name, thrown, call, ...args);
    }
  };
  return session.gl.observer ? session.gl.observer(name, args, run) : run();
}

export let sessionOf: (facade: unknown) => Session;
let methodFor: (name: string, call: Implementation) => (this: Facade, ...args: never[]) => unknown;

/** The base of contexts and extension objects. */
export class Facade {
  readonly #session: Session;

  constructor(proof: unknown, session: Session) {
    checkInternal(proof);
    this.#session = session;
  }

  static {
    sessionOf = (facade) => (facade as Facade).#session;
    // V8 inlines the method into its caller, and then knows `call` and `required` as constants and drops `args`.
    methodFor = (name, call) => {
      const required = call.length - 1;
      const watchesDevice = !CALL_TRAITS[name]?.quiet;
      const detours = watchesDevice ? -1 : ~Detour.TIMED;
      return function (...args) {
        const session = this.#session;
        if (args.length < required) throw new TypeError(`${name} needs ${required} arguments, and got ${args.length}`);
        const { gl } = session;
        if ((gl.detours & detours) !== 0 || (watchesDevice && gl.device.lostReason !== null))
          return takeDetour(session, name, call, ...args);
        if (watchesDevice) session.claim.usedAt = ++budgetState.uses;
        try {
          const result = call(session, ...args);
          if (watchesDevice && !gl.destroyed && gl.device.lostReason !== null) session.loseToDevice();
          return result;
        } catch (thrown) {
          return rejected(session, name, thrown, call, ...args);
        }
      };
    };
  }
}

export function defineMethods(prototype: object, calls: Readonly<Record<string, Implementation>>): void {
  for (const [name, call] of Object.entries(calls)) {
    Object.defineProperty(prototype, name, {
      value: methodFor(name, call),
      writable: true,
      enumerable: true,
      configurable: true,
    });
  }
}
