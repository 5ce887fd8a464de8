/** WebAssembly's ways of writing numbers and lists. */
export class Bytes {
  /** A first picture is encoded before V8 optimises anything, and then one `push` beats any method of ours. */
  readonly written: number[] = [];

  raw(bytes: readonly number[]): void {
    this.written.push(...bytes);
  }

  byte(value: number): void {
    this.written.push(value);
  }

  /** A byte, and then an unsigned number. */
  pair(first: number, value: number): void {
    if (value < 0x80) this.written.push(first, value);
    else if (value < 0x4000) this.written.push(first, (value & 0x7f) | 0x80, value >> 7);
    else {
      this.written.push(first);
      this.unsigned(value);
    }
  }

  unsigned(value: number): void {
    for (; value >= 0x80; value >>>= 7) this.written.push((value & 0x7f) | 0x80);
    this.written.push(value);
  }

  /** For any safe integer. */
  signed(value: number): void {
    for (; value < -64 || value > 63; value = Math.floor(value / 128)) this.written.push((value & 0x7f) | 0x80);
    this.written.push(value & 0x7f);
  }

  word(value: number): void {
    this.written.push(value & 255, (value >> 8) & 255, (value >> 16) & 255, value >>> 24);
  }

  list<Item>(items: readonly Item[], write: (item: Item, index: number) => void): void {
    this.unsigned(items.length);
    items.forEach(write);
  }

  /** Names are ASCII. */
  text(name: string): void {
    this.unsigned(name.length);
    for (let at = 0; at < name.length; at++) this.written.push(name.charCodeAt(at));
  }

  /** Prefixes what is written with its length, in a form that always takes five bytes. */
  sized(write: () => void): void {
    const { written } = this;
    const start = written.push(0, 0, 0, 0, 0);
    write();
    const size = written.length - start;
    for (let at = 0; at < 5; at++) written[start - 5 + at] = ((size >>> (7 * at)) & 0x7f) | (at < 4 ? 0x80 : 0);
  }

  /** What has been written, and then what `rest` has. */
  finish(rest: Bytes): Uint8Array<ArrayBuffer> {
    const all = new Uint8Array(this.written.length + rest.written.length);
    all.set(this.written);
    all.set(rest.written, this.written.length);
    return all;
  }
}
