/** Jest runs each test file in a sandbox, with globals and a registry of modules of its own. This reaches past them. */
import { runInThisContext } from 'node:vm';

const outside = runInThisContext('globalThis') as typeof globalThis;
/** A page's worker hides the global, and gives each file a `process` of its own. */
const outsideProcess = outside.process ?? process;

/** It tells installed copies apart, which may be of different versions. A bundle in ES module form has none. */
const thisCopy = typeof __dirname === 'string' ? __dirname : null;

/** One value for each name, however many registries load this copy of anygl in this thread. */
export function oncePerThread<Value>(name: string, make: () => Value): Value {
  const key = thisCopy === null ? Symbol(name) : Symbol.for(`anygl ${name} ${thisCopy}`);
  if (!(key in outside)) Object.defineProperty(outside, key, { value: make() });
  return Reflect.get(outside, key) as Value;
}

/** Node's own `require`, which outlives a sandbox's. Undefined where the usual one will do, and before Node 20.16. */
export function lastingRequire(): NodeJS.Require | undefined {
  if (outside === globalThis || thisCopy === null) return undefined;
  return outsideProcess.getBuiltinModule?.('node:module').createRequire(`${thisCopy}/`);
}

/** Once a sandbox's test file has ended, its modules can load no others. */
export const isSandboxed: boolean = outside !== globalThis;

/** `isLast` says that no other listener is still to run. */
type ExitAction = (isLast: boolean) => void;

const atExit = oncePerThread('exit', () => ({ action: null as ExitAction | null }));

/** For when this thread ends by itself or the process exits. There is one such action, and a new one replaces it. */
export function setExitAction(action: ExitAction): void {
  const listener = (): void => atExit.action!(outsideProcess.listeners('exit').at(-1) === listener);
  const stayLast = (event: string, added: unknown): void => {
    if (event !== 'exit' || added === listener) return;
    void Promise.resolve().then(() => outsideProcess.off('exit', listener).on('exit', listener));
  };
  if (!atExit.action) outsideProcess.on('exit', listener).on('newListener', stayLast);
  atExit.action = action;
}

const testFile = oncePerThread('test file', () => ({ global: null as object | null, endings: new Set<() => void>() }));

/**
 * What is to be done once this test file's environment has ended; null outside a test runner's sandbox. A runner does
 * not say when that is, but it runs a thread's files one after another, so asking from the next one ends the last.
 */
export function testFileEndings(): Set<() => void> | null {
  const { JEST_WORKER_ID, VITEST_WORKER_ID } = outsideProcess.env;
  if (outside === globalThis || !(JEST_WORKER_ID ?? VITEST_WORKER_ID)) return null;
  if (testFile.global !== globalThis) {
    const ended = testFile.endings;
    Object.assign(testFile, { global: globalThis, endings: new Set() });
    for (const end of ended) end();
  }
  return testFile.endings;
}
