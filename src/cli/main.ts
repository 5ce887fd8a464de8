import type { Command } from './command';
import { Refusal } from './run-script';

/** Each loads only when it is used. */
const COMMANDS: Record<string, () => { command: Command }> = {
  view: () => require('./view'),
  record: () => require('./record'),
  inspect: () => require('./inspect'),
};

const [name, ...args] = process.argv.slice(2);
const isKnown = Object.hasOwn(COMMANDS, name);
const usage = (): string =>
  (isKnown ? [COMMANDS[name]] : Object.values(COMMANDS)).map((load) => load().command.usage).join('\n\n');

function prepare(): () => void {
  const own = [name, ...args.slice(0, args.includes('--') ? args.indexOf('--') : undefined)];
  if (own.includes('--help') || own.includes('-h')) return () => console.log(usage());
  try {
    if (!isKnown) throw new Error(name === undefined ? 'no command was given' : `"${name}" is not a command`);
    return COMMANDS[name]().command.prepare(args);
  } catch (error) {
    console.error(`anygl: ${(error as Error).message}${error instanceof Refusal ? '' : `\n\n${usage()}`}`);
    process.exit(2);
  }
}

export const main = (): void => prepare()();
