/** What the commands of `npx anygl` have in common. */
import { accessSync, constants, statSync } from 'node:fs';
import path from 'node:path';
import { parseArgs, type ParseArgsConfig } from 'node:util';

export interface Command {
  readonly usage: string;
  /** Checks what follows the command's name, and gives what carries it out. What it throws is shown with the usage. */
  prepare(args: string[]): () => void;
}

type Options = NonNullable<ParseArgsConfig['options']>;
type Values<Own extends Options> = ReturnType<typeof parseArgs<{ options: Own }>>['values'];

/** `rest` is for the script. */
export function readArguments<const Own extends Options>(
  args: string[],
  options: Own,
): { script: string; rest: string[]; values: Values<Own> } {
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const [script, ...rest] = positionals;
  if (script === undefined) throw new Error('no script was given');
  if (!statSync(script, { throwIfNoEntry: false })?.isFile()) throw new Error(`there is no file ${script}`);
  return { script, rest, values };
}

/** A long run must not be lost to a mistyped folder. */
export const checkWritable = (file: string): void => accessSync(path.dirname(file), constants.W_OK);
