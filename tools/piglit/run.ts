import { fork } from 'node:child_process';
import { createHash } from 'node:crypto';
import { fileURLToPath } from 'node:url';

export interface Outcome {
  status: 'passed' | 'failed' | 'skipped';
  /** Why it failed or was skipped. */
  detail: string;
}

export type Results = Record<string, Outcome>;

export interface RunOptions {
  root: string;
  target: 'software' | 'native' | 'mesa';
  jobs: number;
  /** For one test. */
  timeoutSeconds: number;
  onOutcome?: (test: string, outcome: Outcome) => void;
}

const WORKER = fileURLToPath(new URL('worker.ts', import.meta.url));

/** Resolves with the number of tests that have an outcome. A test that ends the process fails. */
function runUntilExit(tests: string[], options: RunOptions, record: (test: string, outcome: Outcome) => void) {
  const child = fork(WORKER, [options.root, options.target], {
    // Thousands of throwaway shaders do not belong in the user's cache.
    env: { ...process.env, MESA_SHADER_CACHE_DISABLE: 'true' },
    execArgv: ['--import', 'tsx'],
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
  });
  let done = 0;
  let hasStarted = false;
  let errors = '';
  const timer = setTimeout(() => {
    errors = `no result after ${options.timeoutSeconds} s`;
    child.kill('SIGKILL');
  }, 1000 * options.timeoutSeconds);
  child.stderr!.on('data', (text) => (errors = (errors + text).slice(-1000)));
  child.on('message', (message: 'ready' | { outcome: Outcome | null }) => {
    timer.refresh();
    errors = '';
    hasStarted = true;
    if (message === 'ready') child.send(tests);
    else if (message.outcome) record(tests[done++], message.outcome);
    else done++;
  });
  return new Promise<number>((resolve, reject) => {
    child.on('close', (code, signal) => {
      clearTimeout(timer);
      if (!hasStarted) return reject(new Error(`The ${options.target} target did not start:\n${errors}`));
      if (done < tests.length)
        record(tests[done++], {
          status: 'failed',
          detail: `ended with ${signal ?? code}: ${errors.replace(/\s+/g, ' ')}`,
        });
      resolve(done);
    });
  });
}

export async function runTests(tests: string[], options: RunOptions): Promise<Results> {
  const results: Results = {};
  const record = (test: string, outcome: Outcome) => {
    results[test] = outcome;
    options.onOutcome?.(test, outcome);
  };
  const shares = Array.from({ length: options.jobs }, (_, job) => tests.filter((_, i) => i % options.jobs === job));
  await Promise.all(
    shares.map(async (share) => {
      while (share.length > 0) share = share.slice(await runUntilExit(share, options, record));
    }),
  );
  return results;
}

/** The same seed gives the same tests, in their original order. */
export function sample(tests: string[], count: number, seed: number): string[] {
  const rank = (test: string) => createHash('sha1').update(`${seed} ${test}`).digest().readUInt32BE();
  const ranked = tests.map((test) => ({ test, rank: rank(test) })).sort((a, b) => a.rank - b.rank);
  return ranked
    .slice(0, count)
    .map(({ test }) => test)
    .sort();
}
