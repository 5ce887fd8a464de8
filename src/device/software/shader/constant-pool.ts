import type { Heap } from '../memory/heap';

const CHUNK_BYTES = 1024;

/** A program's constants, in memory: V8 builds a vector constant in three instructions, and loads one in one. */
export class ConstantPool {
  private readonly addresses = new Map<number | Int32Array, number>();
  private readonly blocks: number[] = [];
  private cursor = 0;
  private end = 0;

  constructor(private readonly heap: Heap) {}

  addressOf(constant: number | Int32Array): number {
    const known = this.addresses.get(constant);
    if (known !== undefined) return known;
    const words = typeof constant === 'number' ? [constant] : constant;
    const bytes = 4 * words.length;
    if (this.cursor + bytes > this.end) {
      const blockBytes = Math.max(bytes, CHUNK_BYTES);
      this.cursor = this.heap.allocate(blockBytes);
      this.end = this.cursor + blockBytes;
      this.blocks.push(this.cursor);
    }
    const address = this.cursor;
    this.cursor += bytes;
    this.heap.i32.set(words, address / 4);
    this.addresses.set(constant, address);
    return address;
  }

  free(): void {
    for (const block of this.blocks.splice(0)) this.heap.free(block);
  }
}
