/** Wording that the findings and the page share. */
import type { Place, Report, Value } from './report';

export const counted = (count: number, noun: string, plural = `${noun}s`): string =>
  `${count.toLocaleString('en-US')} ${count === 1 ? noun : plural}`;

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export const listed = (items: readonly string[]): string => new Intl.ListFormat('en-GB').format(items);

export function bytesText(bytes: number): string {
  if (bytes < 10_000) return counted(bytes, 'byte');
  return bytes < 10 * 2 ** 20 ? `${Math.round(bytes / 1024)} KB` : `${Math.round(bytes / 2 ** 20)} MB`;
}

/** A float has about seven digits; more would only lengthen the report. */
export function valueOf(number: number): Value {
  if (!Number.isFinite(number)) return String(number) as Value;
  return Number.isInteger(number) ? number + 0 : Number(number.toPrecision(7));
}

export function valueText(value: Value): string {
  return String(typeof value === 'string' || Number.isSafeInteger(value) ? value : Number(value.toPrecision(5)));
}

export function describePlace(place: Place | null, sources: Report['sources']): string {
  return place ? `${sources[place.file].name}:${place.line}` : 'an unknown line';
}
