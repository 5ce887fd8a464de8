import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { describePlace, type Place, renderPage, type Report, startInspecting } from '../inspect';
import { milliseconds, nextTurn } from '../platform/waiting';
import { checkWritable, type Command, readArguments } from './command';
import { runScript } from './run-script';

const USAGE = `Usage: anygl inspect <script> [--out report.html] [-- <arguments for the script>]

Runs the script, and writes a page that shows each draw, and each mistake that was found.
A name that ends in .json gets the same report as data.`;
const LONGEST_LINE = 200;
const DEAF_MILLISECONDS = 2000;

const startFolder = process.cwd();
const sources = new Map<string, string[]>();

function readSource(place: Place): { file: string; text: string } {
  const file = place.file.startsWith('file:') ? fileURLToPath(place.file) : place.file;
  if (!sources.has(file)) sources.set(file, existsSync(file) ? readFileSync(file, 'utf8').split('\n') : []);
  const text = sources.get(file)![place.line - 1] ?? '';
  return { file: path.relative(startFolder, file), text: text.trim().slice(0, LONGEST_LINE) };
}

function write(report: Report, out: string): void {
  writeFileSync(
    path.resolve(startFolder, out),
    /\.json$/i.test(out) ? JSON.stringify(report) : renderPage(report, readSource),
  );
  for (const { place, text } of report.findings) console.error(`${describePlace(place, readSource)}: ${text}`);
  if (report.contexts === 0) {
    console.error('anygl: the script used no context. It must use this copy of anygl, on its main thread.');
  }
  const errors = report.events.filter(({ kind }) => kind === 'error').length;
  console.error(
    `anygl: wrote ${out} (draws: ${report.drawCount}, findings: ${report.findings.length}, errors: ${errors})`,
  );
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

function inspect(script: string, rest: string[], out: string): void {
  const finish = startInspecting(exitOnInterrupt());
  // However the script ends: by itself, by process.exit, by an exception, or by Ctrl-C in an endless animation.
  process.once('exit', () => write(finish(script), out));
  runScript(script, rest);
}

export const command: Command = {
  usage: USAGE,
  prepare(args) {
    const { script, rest, values } = readArguments(args, { out: { type: 'string', default: 'report.html' } });
    if (!/\.(html?|json)$/i.test(values.out))
      throw new Error(`--out must name an .html or .json file, and is ${values.out}`);
    checkWritable(values.out);
    return () => inspect(script, rest, values.out);
  },
};
