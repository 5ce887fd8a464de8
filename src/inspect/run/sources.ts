import type { Place, Report } from '../data/report';

/** Takes a place's file, and gives its name as it should be shown, and its lines; none if it cannot be read. */
export type SourceReader = (file: string) => { readonly name: string; readonly lines: readonly string[] };

const LINES_AROUND = 3;
const LONGEST_LINE = 200;

export function excerptsOf(places: Place[], read: SourceReader): Report['sources'] {
  const sources: Report['sources'] = {};
  for (const { file, line } of places) {
    const { name, lines } = read(file);
    sources[file] ??= { name, lines: {} };
    for (let at = Math.max(1, line - LINES_AROUND); at <= Math.min(lines.length, line + LINES_AROUND); at++) {
      sources[file].lines[at] = lines[at - 1].slice(0, LONGEST_LINE);
    }
  }
  return sources;
}
