import type { Offset } from '../../../kernel';

export type RecordLayout<Field extends string> = Readonly<Record<Field, Offset<Field>> & { BYTES: number }>;

/** Lays out fields, given by their sizes in 32-bit words, and gives their byte offsets. */
export function record<Field extends string>(words: Record<Field, number>): RecordLayout<Field> {
  const offsets: [string, number][] = [];
  let bytes = 0;
  for (const [field, count] of Object.entries<number>(words)) {
    offsets.push([field, bytes]);
    bytes += 4 * count;
  }
  return Object.fromEntries([...offsets, ['BYTES', bytes]]) as RecordLayout<Field>;
}

export function alignUp(value: number, multiple: number): number {
  return Math.ceil(value / multiple) * multiple;
}
