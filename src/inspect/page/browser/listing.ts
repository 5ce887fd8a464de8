/** Numbered source. */
import type { Place, Report } from '../../data/report';
import { describePlace } from '../../data/words';
import { type Content, detail, h } from './dom';

export function listing(lines: [number: number, text: string][], marked: number | null): HTMLElement {
  const rows = lines.map(([number, text]) =>
    h('div', number === marked ? 'line marked' : 'line', h('span', 'number', number), h('code', '', text)),
  );
  return h('div', 'listing', rows);
}

/** The indent that all the lines share would only push them off a narrow screen. */
function unindented(lines: [number, string][]): [number, string][] {
  const indent = Math.min(...lines.flatMap(([, text]) => (text.trim() ? [text.search(/\S/)] : [])));
  return lines.map(([number, text]) => [number, text.slice(indent)]);
}

export const numbered = (source: string): [number, string][] =>
  source.split(/\r\n?|\n/).map((text, at) => [at + 1, text]);

export function around(lines: [number, string][], line: number, reach: number): HTMLElement {
  return listing(unindented(lines.filter(([number]) => Math.abs(number - line) <= reach)), line);
}

export function lineOf(place: Place | null, { sources }: Report): Content {
  return (
    place &&
    h(
      'p',
      'place',
      detail(describePlace(place, sources)),
      ' ',
      h('code', '', sources[place.file].lines[place.line]?.trim()),
    )
  );
}

export function linesAround(place: Place | null, { sources }: Report, reach: number): Content {
  if (!place) return null;
  const lines = Object.entries(sources[place.file].lines).map(([number, text]): [number, string] => [
    Number(number),
    text,
  ]);
  return [h('p', 'detail', describePlace(place, sources)), lines.length > 0 && around(lines, place.line, reach)];
}
