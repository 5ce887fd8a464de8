// Runs the Khronos WebGL conformance suite on the built package, under jsdom.
import { fork, type ChildProcess } from 'node:child_process';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { nextPage } from './order';
import { listPages, whyLeftOut } from './pages';
import { type Outcome, Results, verdict } from './results';

const USAGE = `usage: tsx tools/webgl-suite/main.ts SUITE [PAGE | FOLDER]... [options]
  SUITE is the folder sdk/tests of KhronosGroup/WebGL. With no more arguments, conformance/ and conformance2/ run.
  --results FILE     keeps each page's result, and runs only the pages that have none there
  --again            with --results: also runs the pages that failed
  --minutes N        starts no page after this long; 0 only prints the totals
  --timeout SECONDS  for one page (300)
  --device native    draws on the native device
  --verbose          shows each failure and anygl's log`;

/** A process is replaced after this many pages, since jsdom's windows leave garbage behind. */
const PAGES_PER_PROCESS = 60;

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    results: { type: 'string' },
    again: { type: 'boolean', default: false },
    minutes: { type: 'string', default: 'Infinity' },
    timeout: { type: 'string', default: '300' },
    device: { type: 'string', default: 'software' },
    verbose: { type: 'boolean', default: false },
  },
});
if (positionals.length === 0) {
  console.error(USAGE);
  process.exit(2);
}
const root = path.resolve(positionals[0]);
const wanted = positionals.length > 1 ? positionals.slice(1) : ['conformance'];
const pages = listPages(root).filter((page) => wanted.some((start) => page.startsWith(start)));
if (pages.length === 0) throw new Error(`the suite lists no page that starts with ${wanted.join(' or ')}`);

let child: ChildProcess | null = null;
let pagesInChild = 0;

function stopChild(): void {
  child?.removeAllListeners().kill('SIGKILL');
  child = null;
  pagesInChild = 0;
}

function run(page: string): Promise<Outcome> {
  if (pagesInChild++ === PAGES_PER_PROCESS) stopChild();
  const runner = (child ??= fork(new URL('run-page.ts', import.meta.url), [root, options.device], {
    // The suite's renderer makes an array for each step of arithmetic.
    execArgv: [...process.execArgv, '--max-semi-space-size=64'],
    stdio: ['ignore', 'ignore', options.verbose ? 'inherit' : 'ignore', 'ipc'],
  }));
  const start = Date.now();
  return new Promise((resolve) => {
    const settle = (outcome: Outcome) => {
      clearTimeout(timer);
      runner.removeAllListeners();
      // What an aborted page left running must not reach the next one.
      if (outcome.aborted) stopChild();
      resolve(outcome);
    };
    const stopped = (why: string) =>
      settle({ passed: 0, failed: 1, messages: [why], aborted: true, seconds: (Date.now() - start) / 1000 });
    const timer = setTimeout(() => stopped(`not finished in ${options.timeout} s`), 1000 * Number(options.timeout));
    runner.once('message', settle).once('exit', (code, signal) => stopped(`the process ended with ${signal ?? code}`));
    runner.send(page);
  });
}

function describeFailure(page: string, { failed, passed, messages }: Outcome): string {
  const heading = `${page} (${failed} of ${failed + passed})`;
  if (options.verbose) return [heading, ...messages].join('\n    ');
  return `${heading} ${messages[0].replace(/\s+/g, ' ').slice(0, 220)}`;
}

const results = new Results(options.results);
const leftOut = new Map(pages.map((page) => [page, whyLeftOut(root, page)]));
const toRun = options.again ? ['not reached', 'failed'] : ['not reached'];
const waiting = new Set(pages.filter((page) => !leftOut.get(page) && toRun.includes(verdict(results.get(page)))));
const end = Date.now() + 60_000 * Number(options.minutes);

while (waiting.size > 0 && Date.now() < end) {
  const page = nextPage([...waiting], results);
  waiting.delete(page);
  const outcome = await run(page);
  results.record(page, outcome);
  if (outcome.failed > 0) console.log(describeFailure(page, outcome));
}
stopChild();

const tally = new Map<string, number>();
for (const [page, reason] of leftOut) {
  const what = reason ? `left out: ${reason}` : verdict(results.get(page));
  tally.set(what, (tally.get(what) ?? 0) + 1);
}
for (const [what, count] of [...tally].sort()) console.log(`${what}: ${count}`);
process.exitCode = tally.has('failed') || tally.has('not reached') ? 1 : 0;
