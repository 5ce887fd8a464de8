import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { parseArgs } from 'node:util';
import { report } from './report';
import { runTests, sample, type Results, type RunOptions } from './run';
import { findPiglit, listTests } from './suite';

const USAGE = `Runs the shader tests and compile tests of an installed piglit. Build anygl first.

  npx tsx tools/piglit/main.ts [options] [pattern…]

  pattern            run only the tests whose path matches one of these regular expressions
  --target NAME      software (the default), native, or mesa for the system's driver without anygl
  --results FILE     keep the outcomes in this JSON file, along with those already there
  --failures         run only the tests that failed in the results file
  --sample COUNT     choose this many tests at random, by --seed (default 1)
  --least COUNT      give a row to each folder in which this many tests ran (default 1)
  --jobs COUNT       processes (default: one for each core)
  --timeout SECONDS  for one test (default 60)`;

const text = (fallback?: string) => ({ type: 'string', default: fallback }) as const;
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    target: text('software'),
    results: text(),
    failures: { type: 'boolean' },
    sample: text(),
    seed: text('1'),
    least: text('1'),
    jobs: text(`${availableParallelism()}`),
    timeout: text('60'),
    help: { type: 'boolean' },
  },
});
const [jobs, timeoutSeconds, count] = [values.jobs, values.timeout, values.sample ?? Infinity].map(Number);
const isValid =
  ['software', 'native', 'mesa'].includes(values.target!) && jobs >= 1 && timeoutSeconds > 0 && count >= 1;
if (values.help || !isValid || (values.failures && !values.results)) {
  console.log(USAGE);
  process.exit(values.help ? 0 : 2);
}

const root = findPiglit();
const earlier: Results =
  values.results && existsSync(values.results) ? JSON.parse(readFileSync(values.results, 'utf8')) : {};
const pattern = new RegExp(positionals.join('|'), 'i');
const candidates = values.failures
  ? Object.keys(earlier).filter((test) => earlier[test].status === 'failed')
  : listTests(root);
const matching = candidates.filter((test) => pattern.test(test));
const tests = values.sample ? sample(matching, count, Number(values.seed)) : matching;

const results = { ...earlier };

// An interrupted run keeps what it has found.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));
process.on('exit', () => {
  if (values.results) writeFileSync(values.results, JSON.stringify(results));
  console.log(`\n${report(results, Number(values.least))}`);
});

await runTests(tests, {
  root,
  target: values.target as RunOptions['target'],
  jobs,
  timeoutSeconds,
  onOutcome(test, outcome) {
    results[test] = outcome;
    if (outcome.status !== 'failed') return;
    console.log(`FAIL ${test}: ${outcome.detail}`);
    process.exitCode = 1;
  },
});
