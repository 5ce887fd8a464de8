// Runs the tests that its parent names, one at a time, so that a crash or a hang costs only that test.
import { Failure, runCompileTest } from './programs';
import type { Outcome } from './run';
import { runShaderTest, windowSizeOf } from './shader-test';
import { contextSkipReason, skipReason } from './skips';
import { readTest, type TestFile } from './suite';

const [root, target] = process.argv.slice(2);

const createContext =
  target === 'mesa'
    ? (await import('../../test/support/mesa')).createMesaContext
    : (await import('anygl')).createContext;

function open(test: TestFile, [width, height]: number[]) {
  const profile = test.requirements.compatibility ? 'compatibility' : 'core';
  return createContext({ width, height, profile, ...(target !== 'mesa' && { device: target }) });
}

/** Compile tests leave nothing behind, so those of one profile share a context. */
const compilers = new Map<boolean, ReturnType<typeof open>>();

function compilerFor(test: TestFile) {
  const { compatibility } = test.requirements;
  if (!compilers.has(compatibility)) compilers.set(compatibility, open(test, [1, 1]));
  return compilers.get(compatibility);
}

/** Returns why the test was skipped, or throws why it failed. */
function run(test: TestFile): string | undefined {
  const reason = skipReason(test) ?? contextSkipReason(compilerFor(test), test);
  if (reason) return reason;
  if (!test.sections) return void runCompileTest(compilerFor(test), test);
  const gl = open(test, windowSizeOf(test));
  try {
    runShaderTest(gl, test);
  } finally {
    gl.destroy();
  }
}

function outcomeOf(name: string): Outcome | null {
  try {
    const test = readTest(root, name);
    if (!test) return null;
    const reason = run(test);
    return reason ? { status: 'skipped', detail: reason } : { status: 'passed', detail: '' };
  } catch (error) {
    const { name: kind, message, stack } = error as Error;
    const isExpected = error instanceof Failure || kind === 'GLError';
    const detail = isExpected
      ? message
      : `${kind}: ${message} ${stack?.split('\n').find((line) => line.includes(' at '))}`;
    return { status: 'failed', detail: detail.replace(/\s+/g, ' ').slice(0, 400) };
  }
}

/** Sending fails once the parent has gone. */
const send = (message: unknown) =>
  new Promise<void>((resolve) => process.send!(message, (error) => (error ? process.exit(1) : resolve())));

process.on('message', async (names: string[]) => {
  for (const name of names) await send({ outcome: outcomeOf(name) });
  process.exit(0);
});
await send('ready');
