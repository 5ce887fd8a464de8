/** Bytes as a tree, so that joining code copies nothing until the module is written. */
export type Code = number | readonly Code[];

export function unsigned(value: number): Code {
  if (value < 0x80) return value;
  const bytes: number[] = [];
  for (; value >= 0x80; value >>>= 7) bytes.push((value & 0x7f) | 0x80);
  bytes.push(value);
  return bytes;
}

export function signed(value: bigint | number): Code {
  if (typeof value === 'number' && value >= -64 && value < 64) return value & 0x7f;
  const bytes: number[] = [];
  for (let rest = BigInt(value); ;) {
    const low = Number(rest & 0x7fn);
    rest >>= 7n;
    if (rest === (low & 0x40 ? -1n : 0n)) return [bytes, low];
    bytes.push(low | 0x80);
  }
}

export function rawBytes(view: ArrayBufferView): Code {
  return Array.from(new Uint8Array(view.buffer, view.byteOffset, view.byteLength));
}

export function vector(items: readonly Code[]): Code {
  return [unsigned(items.length), items];
}

/** Names are ASCII. */
export function text(name: string): Code {
  return vector(Array.from(name, (character) => character.charCodeAt(0)));
}

export function appendCode(bytes: number[], code: Code): void {
  if (typeof code === 'number') bytes.push(code);
  else for (let index = 0; index < code.length; index++) appendCode(bytes, code[index]);
}

export function flatten(code: Code): number[] {
  const bytes: number[] = [];
  appendCode(bytes, code);
  return bytes;
}

/** Prefixes code with its length in bytes. */
export function sized(code: Code): Code {
  return vector(flatten(code));
}
