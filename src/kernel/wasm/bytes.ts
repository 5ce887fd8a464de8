/** WebAssembly's ways of writing numbers and lists. */
export class Bytes {
  private buffer = new Uint8Array(1024);
  length = 0;

  byte(value: number): void {
    if (this.length === this.buffer.length) this.reserve(1);
    this.buffer[this.length++] = value;
  }

  raw(bytes: ArrayLike<number>): void {
    this.reserve(bytes.length);
    this.buffer.set(bytes, this.length);
    this.length += bytes.length;
  }

  unsigned(value: number): void {
    for (; value >= 0x80; value >>>= 7) this.byte((value & 0x7f) | 0x80);
    this.byte(value);
  }

  /** For any safe integer. */
  signed(value: number): void {
    for (; value < -64 || value > 63; value = Math.floor(value / 128)) this.byte((value & 0x7f) | 0x80);
    this.byte(value & 0x7f);
  }

  list<Item>(items: readonly Item[], write: (item: Item, index: number) => void): void {
    this.unsigned(items.length);
    items.forEach(write);
  }

  /** Names are ASCII. */
  text(name: string): void {
    this.list([...name], (character) => this.byte(character.charCodeAt(0)));
  }

  /** Prefixes what is written with its length, in a form that always takes five bytes. */
  sized(write: () => void): void {
    this.reserve(5);
    const start = (this.length += 5);
    write();
    const size = this.length - start;
    for (let at = 0; at < 5; at++) this.buffer[start - 5 + at] = ((size >>> (7 * at)) & 0x7f) | (at < 4 ? 0x80 : 0);
  }

  finish(): Uint8Array<ArrayBuffer> {
    return this.buffer.subarray(0, this.length);
  }

  private reserve(bytes: number): void {
    if (this.length + bytes <= this.buffer.length) return;
    const larger = new Uint8Array(4 * (this.length + bytes));
    larger.set(this.buffer);
    this.buffer = larger;
  }
}
