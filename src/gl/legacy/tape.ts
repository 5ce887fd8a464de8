/** The calls of `begin`, `end` and the attributes, as a display list records them and turns them into buffers. */
import { doubled } from './geometry';
import type { Immediate } from './immediate';
import { cornersOf } from './primitives';
import { POSITION, SLOTS } from './slots';

/** An entry is a code and four words. The codes below these are slots. */
export const BEGIN = SLOTS;
export const END = SLOTS + 1;
const ENTRY_WORDS = 5;

/** Whole primitives, with each distinct vertex once. */
export interface Mesh {
  readonly slots: readonly number[];
  /** Four words for each slot. */
  readonly vertices: Int32Array;
  readonly runs: readonly { readonly mode: number; readonly indices: Uint32Array }[];
  /** The values that the slots are left with. */
  readonly last: Int32Array;
}

/** Makes the calls again, one by one. */
export function replay(entries: Int32Array, immediate: Immediate): void {
  for (let at = 0; at < entries.length; at += ENTRY_WORDS) {
    if (entries[at] === BEGIN) immediate.begin(entries[at + 1]);
    else if (entries[at] === END) immediate.end();
    else immediate.attributeWords(entries[at], entries, at + 1);
  }
}

/** Gives each distinct vertex a number. */
class VertexTable {
  readonly vertices: Int32Array;
  count = 0;
  private readonly numbers: Int32Array;

  constructor(
    private readonly size: number,
    most: number,
  ) {
    this.vertices = new Int32Array(size * most);
    this.numbers = new Int32Array(2 ** (33 - Math.clz32(most))).fill(-1);
  }

  numberOf(vertex: Int32Array): number {
    const { size, vertices, numbers } = this;
    let hash = 0;
    for (let i = 0; i < size; i++) hash = Math.imul(hash ^ (hash >>> 15) ^ vertex[i], 0x9e3779b1);
    for (let place = hash ^ (hash >>> 15); ; place++) {
      place &= numbers.length - 1;
      if (numbers[place] < 0) {
        vertices.set(vertex, size * this.count);
        return (numbers[place] = this.count++);
      }
      let same = 0;
      while (same < size && vertices[size * numbers[place] + same] === vertex[same]) same++;
      if (same === size) return numbers[place];
    }
  }
}

function meshOf(entries: Int32Array, slotBits: number, vertexCount: number): Mesh {
  const slots = Array.from({ length: SLOTS }, (_, slot) => slot).filter((slot) => slotBits & (1 << slot));
  const vertex = new Int32Array(4 * slots.length);
  const table = new VertexTable(vertex.length, vertexCount);
  const indices = new Uint32Array(vertexCount);
  const runs: { mode: number; start: number; end: number }[] = [];
  for (let at = 0, count = 0; at < entries.length; at += ENTRY_WORDS) {
    const code = entries[at];
    if (code === BEGIN) {
      const mode = entries[at + 1];
      if (runs.at(-1)?.mode !== mode || cornersOf(mode) === 0) runs.push({ mode, start: count, end: count });
    } else if (code === END) {
      const run = runs.at(-1)!;
      run.end = count -= (count - run.start) % (cornersOf(run.mode) || 1);
    } else {
      for (let i = 0, to = 4 * slots.indexOf(code); i < 4; i++) vertex[to + i] = entries[at + 1 + i];
      if (code === POSITION) indices[count++] = table.numberOf(vertex);
    }
  }
  return {
    slots,
    vertices: table.vertices.subarray(0, table.count * vertex.length),
    runs: runs.map(({ mode, start, end }) => ({ mode, indices: indices.subarray(start, end) })),
    last: vertex,
  };
}

/**
 * The whole primitives at the start of the entries that make a mesh: every attribute that they set must be set before
 * their first vertex, or that vertex would need the value that is current when the list is called.
 */
function leadingMesh(entries: Int32Array): { length: number; slotBits: number; vertexCount: number } {
  const found = { length: 0, slotBits: 0, vertexCount: 0 };
  let [slotBits, vertexCount, inPrimitive] = [1 << POSITION, 0, false];
  for (let at = 0; at < entries.length; at += ENTRY_WORDS) {
    const code = entries[at];
    if (code === BEGIN || code === END) {
      if (inPrimitive === (code === BEGIN)) break;
      inPrimitive = !inPrimitive;
      if (code === END) Object.assign(found, { length: at + ENTRY_WORDS, slotBits, vertexCount });
    } else if (code === POSITION) {
      if (!inPrimitive) break;
      vertexCount++;
    } else if (vertexCount === 0) slotBits |= 1 << code;
    else if ((slotBits & (1 << code)) === 0) break;
  }
  return found;
}

export class Tape {
  private words = new Int32Array(1024);
  private floats = new Float32Array(this.words.buffer);
  private length = 0;

  attribute(slot: number, x: number, y: number, z: number, w: number): void {
    const at = this.add(slot);
    const { floats } = this;
    floats[at] = x;
    floats[at + 1] = y;
    floats[at + 2] = z;
    floats[at + 3] = w;
  }

  attributeWords(slot: number, from: Int32Array, start: number): void {
    const at = this.add(slot);
    this.words.set(from.subarray(start, start + 4), at);
  }

  mark(code: typeof BEGIN | typeof END, mode = 0): void {
    const at = this.add(code);
    this.words[at] = mode;
  }

  /** Empties the tape into meshes, and entries that have to be replayed. */
  take(): (Mesh | Int32Array)[] {
    const pieces: (Mesh | Int32Array)[] = [];
    for (let rest = this.words.subarray(0, this.length); rest.length > 0;) {
      const { length, slotBits, vertexCount } = leadingMesh(rest);
      let end = length || ENTRY_WORDS;
      if (length === 0) while (end < rest.length && rest[end - ENTRY_WORDS] !== END) end += ENTRY_WORDS;
      pieces.push(length === 0 ? rest.slice(0, end) : meshOf(rest.subarray(0, end), slotBits, vertexCount));
      rest = rest.subarray(end);
    }
    this.length = 0;
    return pieces;
  }

  /** Gives the place of the entry's four words. */
  private add(code: number): number {
    if (this.length + ENTRY_WORDS > this.words.length) {
      this.words = doubled(this.words, "the display list's vertices");
      this.floats = new Float32Array(this.words.buffer);
    }
    this.words[this.length] = code;
    this.length += ENTRY_WORDS;
    return this.length - 4;
  }
}
