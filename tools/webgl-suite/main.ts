// Runs the Khronos WebGL conformance suite on the built package, under jsdom.
import { fork, type ChildProcess } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { listPages, whyLeftOut } from './pages';
import type { Outcome } from './run-page';

const USAGE = `usage: tsx tools/webgl-suite/main.ts SUITE [PAGE | FOLDER | @LIST]... [options]
  SUITE is the folder sdk/tests of KhronosGroup/WebGL. With no more arguments, conformance/ and conformance2/ run.
  A page that is named, alone or in a list, runs even if it would be left out.
  --device native   --timeout SECONDS   --failures FILE (writes a list)   --verbose (shows each failure and anygl's log)`;

/** A process is replaced after this many pages, since jsdom's windows leave garbage behind. */
const PAGES_PER_PROCESS = 60;

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    device: { type: 'string', default: 'software' },
    timeout: { type: 'string', default: '300' },
    failures: { type: 'string' },
    verbose: { type: 'boolean', default: false },
  },
});
if (positionals.length === 0) {
  console.error(USAGE);
  process.exit(2);
}
const root = path.resolve(positionals[0]);
const wanted = positionals
  .slice(1)
  .flatMap((item) => (item.startsWith('@') ? (readFileSync(item.slice(1), 'utf8').match(/^\S+/gm) ?? []) : [item]));
const all = ['conformance', 'conformance2'].flatMap((folder) => listPages(root, `${folder}/00_test_list.txt`));
const pages =
  wanted.length === 0
    ? all
    : wanted.flatMap((item) => (item.endsWith('.html') ? [item] : all.filter((page) => page.startsWith(item))));

let child: ChildProcess | null = null;
let pagesInChild = 0;

function stopChild(): void {
  child?.removeAllListeners().kill('SIGKILL');
  child = null;
  pagesInChild = 0;
}

function run(page: string): Promise<Outcome> {
  if (pagesInChild++ === PAGES_PER_PROCESS) stopChild();
  const stdio = ['ignore', 'ignore', options.verbose ? 'inherit' : 'ignore', 'ipc'] as const;
  const runner = (child ??= fork(new URL('run-page.ts', import.meta.url), [root, options.device], {
    stdio: [...stdio],
  }));
  return new Promise((resolve) => {
    const settle = (outcome: Outcome) => {
      clearTimeout(timer);
      runner.removeAllListeners();
      // What an aborted page left running must not reach the next one.
      if (!outcome.needs && outcome.messages.some((message) => /^(uncaught|stopped)/.test(message))) stopChild();
      resolve(outcome);
    };
    const stopped = (why: string) => settle({ passed: 0, failed: 1, messages: [`stopped: ${why}`] });
    const timer = setTimeout(() => stopped(`not finished in ${options.timeout} s`), 1000 * Number(options.timeout));
    runner.once('message', settle).once('exit', (code, signal) => stopped(`the process ended with ${signal ?? code}`));
    runner.send(page);
  });
}

const tally = new Map<string, number>();
const count = (what: string) => tally.set(what, (tally.get(what) ?? 0) + 1);
const failures: string[] = [];

for (const page of new Set(pages)) {
  const named = wanted.includes(page);
  const reason = named ? undefined : whyLeftOut(root, page);
  const outcome = reason ? null : await run(page);
  const leftOut = reason ?? (named ? undefined : outcome!.needs);
  if (leftOut) count(`left out: ${leftOut}`);
  else if (outcome!.failed === 0 && outcome!.lacksExtension) count('skipped itself: the extension is not offered');
  else if (outcome!.failed === 0 && outcome!.passed > 0) count('passed');
  else {
    count('failed');
    const { failed, passed, messages } = outcome!;
    failures.push(
      `${page} (${failed} of ${failed + passed}) ${(messages[0] ?? '').replace(/\s+/g, ' ').slice(0, 220)}`,
    );
    console.log(
      options.verbose ? [`${page} (${failed} of ${failed + passed})`, ...messages].join('\n    ') : failures.at(-1),
    );
    if (options.failures) writeFileSync(options.failures, failures.join('\n') + '\n');
  }
}
stopChild();
if (options.failures) writeFileSync(options.failures, failures.map((line) => `${line}\n`).join(''));
for (const [what, pagesCounted] of [...tally].sort()) console.log(`${what}: ${pagesCounted}`);
process.exitCode = failures.length > 0 ? 1 : 0;
