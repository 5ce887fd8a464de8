/** What the commands of `npx anygl` have in common. */
import { accessSync, constants, statSync } from 'node:fs';
import path from 'node:path';
import { parseArgs, type ParseArgsConfig } from 'node:util';
import { findChunk } from '../platform/page-threads';
import type { Size } from '../player/protocol';
import { checkRunnable } from './run-script';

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
  checkRunnable(script);
  return { script, rest, values };
}

/** A long run must not be lost to a mistyped folder. */
export const checkWritable = (file: string): void => accessSync(path.dirname(file), constants.W_OK);

export function numberOption(name: string, text: string, least: number, most: number, isWhole = true): number {
  const value = Number(text);
  if (text.trim() !== '' && value >= least && value <= most && (!isWhole || Number.isInteger(value))) return value;
  throw new Error(`--${name} must be a ${isWhole ? 'whole ' : ''}number from ${least} to ${most}, and is ${text}`);
}

export const findPlayer = (): string => findChunk('./player-process')!;

export const FPS_OPTION = { type: 'string', default: '60' } as const;

export const readFps = (text: string): number => numberOption('fps', text, 0.01, 240, false);

export function sizeOption(name: string, text: string): Size {
  const [, width, height] = /^([1-9]\d{0,4})[x×]([1-9]\d{0,4})$/i.exec(text)?.map(Number) ?? [];
  if (!width) throw new Error(`--${name} must be a width and a height such as 640x360, and is ${text}`);
  return { width, height };
}
