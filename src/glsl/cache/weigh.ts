/** Rounded up from V8's layout on 64 bits. */
const BYTES = { object: 48, field: 8, entry: 40, string: 24, number: 8, view: 200 } as const;

/** About the bytes that a value keeps alive, apart from functions. It stops counting soon after `most`. */
export function weigh(root: object, most: number): number {
  let bytes = 0;
  const seen = new Set([root]);
  const add = (value: unknown): void => {
    bytes += BYTES.field;
    if (typeof value === 'string') bytes += value.length > 16 ? BYTES.string + 2 * value.length : BYTES.field;
    else if (typeof value === 'number' && (value | 0) !== value) bytes += BYTES.number;
    else if (typeof value === 'object' && value !== null) seen.add(value);
  };
  // A set's iterator also visits what is added on the way.
  for (const object of seen) {
    if ((bytes += BYTES.object) > most) break;
    if (ArrayBuffer.isView(object)) {
      bytes += BYTES.view + object.buffer.byteLength;
    } else if (object instanceof Map || object instanceof Set) {
      bytes += BYTES.entry * object.size;
      object.forEach((value: unknown, key: unknown) => (add(key), add(value)));
    } else {
      (Array.isArray(object) ? object : Object.values(object)).forEach(add);
    }
  }
  return bytes;
}
