/** What a script has written to `stderr`, as the page shows it. */
import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';

const MOST_CHARACTERS = 20_000;
/** The line that threw, which Node prints above an exception. */
const EXCERPT = /^(\S[^\n]*):\d+\n[^\n]*\n[ \t]*\^*\n\n?/gm;

const isInner = (text: string): boolean =>
  /\bnode:|\(<anonymous>\)|\banygl\/dist\/chunks\//.test(text) || text.includes(path.dirname(__dirname));

export const appendToLog = (log: string, text: string): string => (log + text).slice(-MOST_CHARACTERS);

/** Leaves out the insides of Node and of anygl, and makes paths short. */
export function tidyLog(log: string): string {
  const folder = process.cwd() + path.sep;
  return stripVTControlCharacters(log)
    .replace(EXCERPT, (excerpt, file: string) => (isInner(file) ? '' : excerpt))
    .replace(/^ +at .*?( \{)?\n/gm, (line, brace) => (isInner(line) ? (brace ? '{\n' : '') : line))
    .replace(/^Node\.js v[\d.]+$/m, '')
    .replaceAll(`file://${folder}`, '')
    .replaceAll(folder, '')
    .trim();
}
