// Has the fresh build draw a picture, and prepares the code that it ran for a quick start.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import type { Profiler } from 'node:inspector';
import { fileURLToPath } from 'node:url';

const DIRECTIVE = '"use strict";';
/** After the end of a statement, so that it is no function expression. */
const DECLARATION = /(?<=[;}]\n?)function\s([\w$]+)\(/y;

/**
 * V8 skims each function as a file loads, and parses it again at its first call, unless it stands in parentheses. These
 * go round the declarations that ran, which move to the top of the file, to where they were hoisted anyway.
 */
function withEagerFunctions(code: string, functions: Profiler.FunctionCoverage[]): string {
  const [eager, rest]: string[][] = [[DIRECTIVE], []];
  let [copied, outerEnd] = [DIRECTIVE.length, 0];
  // They come in the order of the source, after the file itself.
  for (const [{ startOffset, endOffset, count }] of functions.slice(1).map(({ ranges }) => ranges)) {
    if (startOffset < outerEnd) continue;
    outerEnd = endOffset;
    DECLARATION.lastIndex = startOffset;
    const name = count > 0 && DECLARATION.exec(code)?.[1];
    if (!name) continue;
    eager.push(`var ${name}=(function(${code.slice(DECLARATION.lastIndex, endOffset)});`);
    rest.push(code.slice(copied, startOffset));
    copied = endOffset;
  }
  return [...eager, ...rest, code.slice(copied)].join('');
}

function outputOf(program: string): string {
  const file = fileURLToPath(new URL(program, import.meta.url));
  // No setting of the user's may change what is built.
  return execFileSync(process.execPath, [file], { env: {}, encoding: 'utf8', maxBuffer: Infinity });
}

export function trainOnFirstPicture(): void {
  for (const { url, functions } of JSON.parse(outputOf('list-functions.cjs')) as Profiler.ScriptCoverage[]) {
    const file = fileURLToPath(url);
    writeFileSync(file, withEagerFunctions(readFileSync(file, 'utf8'), functions));
  }
  outputOf('write-caches.cjs');
}
