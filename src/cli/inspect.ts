import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import {
  type Choice,
  describePlace,
  type Range,
  renderPage,
  type Report,
  type SourceReader,
  startInspecting,
} from '../inspect';
import { milliseconds, nextTurn } from '../platform/waiting';
import { checkWritable, type Command, readArguments } from './command';
import { runScript } from './run-script';

const USAGE = `Usage: anygl inspect <script> [--out report.html] [--frames 5-8] [--draws 700-799] [-- <arguments for the script>]

Runs the script, and writes a page that explains each draw, and each mistake that was found.
A name that ends in .json gets the same report as data. A page has room for about 5,000 draws:
of a longer run, --frames or --draws chooses one or a range, counted from 1.`;
const DEAF_MILLISECONDS = 2000;

const startFolder = process.cwd();
const sources = new Map<string, ReturnType<SourceReader>>();

const readSource: SourceReader = (place) => {
  if (!sources.has(place)) {
    const file = place.startsWith('file:') ? fileURLToPath(place) : place;
    const text = existsSync(file) ? new TextDecoder().decode(readFileSync(file)) : null;
    sources.set(place, { name: path.relative(startFolder, file), lines: text?.split(/\r\n?|\n/) ?? [] });
  }
  return sources.get(place)!;
};

function rangeOption(name: string, given: string | undefined): Range | undefined {
  if (given === undefined) return undefined;
  const [, first, last = first] = /^(\d+)(?:-(\d*))?$/.exec(given) ?? [];
  const range = [Number(first), last === '' ? Infinity : Number(last)] as const;
  if (range[0] >= 1 && range[1] >= range[0]) return range;
  throw new Error(`--${name} must be a number from 1, or a range such as 5-8 or 5-, and is ${given}`);
}

function write(report: Report, out: string): void {
  writeFileSync(path.resolve(startFolder, out), /\.json$/i.test(out) ? JSON.stringify(report) : renderPage(report));
  const { failures, findings, drawCount, leftOut } = report;
  for (const { place, text } of [...failures, ...findings])
    console.error(`${describePlace(place, report.sources)}: ${text}`);
  for (const note of leftOut) console.error(`anygl: ${note}`);
  if (report.contexts === 0 && failures.length === 0) {
    console.error('anygl: the script used no context. It must use this copy of anygl, on its main thread.');
  }
  console.error(`anygl: wrote ${out} (draws: ${drawCount}, findings: ${findings.length}, errors: ${failures.length})`);
}

/**
 * Makes Ctrl-C an ordinary exit. A listener runs only when the event loop turns, so it would make an endless drawing
 * loop unstoppable. The result, called from within such a loop, takes the listener off until the next turn.
 */
function exitOnInterrupt(): () => void {
  const exit = (): void => process.exit(130);
  let busySince: number | null = null;
  function listen(): void {
    busySince = null;
    if (!process.listeners('SIGINT').includes(exit)) process.on('SIGINT', exit);
  }
  listen();
  return () => {
    if (busySince === null) void nextTurn().then(listen);
    busySince ??= milliseconds();
    if (milliseconds() - busySince > DEAF_MILLISECONDS) process.off('SIGINT', exit);
  };
}

function inspect(script: string, rest: string[], out: string, choice: Choice): void {
  const inspection = startInspecting(choice, readSource, exitOnInterrupt());
  process.on('uncaughtExceptionMonitor', inspection.noteException);
  // However the script ends: by itself, by process.exit, by an exception, or by Ctrl-C in an endless animation.
  process.once('exit', () => write(inspection.finish(script), out));
  runScript(script, rest);
}

export const command: Command = {
  usage: USAGE,
  prepare(args) {
    const { script, rest, values } = readArguments(args, {
      out: { type: 'string', default: 'report.html' },
      frames: { type: 'string' },
      draws: { type: 'string' },
    });
    if (!/\.(html?|json)$/i.test(values.out))
      throw new Error(`--out must name an .html or .json file, and is ${values.out}`);
    checkWritable(values.out);
    const choice = { frames: rangeOption('frames', values.frames), draws: rangeOption('draws', values.draws) };
    return () => inspect(script, rest, values.out, choice);
  },
};
