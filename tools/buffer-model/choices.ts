// Seeded arguments: mostly legal, and now and then just past a rule.
import * as GL from '../../src/constants.generated';

export const constant = (name: string): number => Reflect.get(GL, name);
const named = (names: string) => names.split(/\s+/).map(constant);

export const TARGET_NAMES = `ARRAY ELEMENT_ARRAY COPY_READ COPY_WRITE PIXEL_PACK PIXEL_UNPACK QUERY TEXTURE UNIFORM
  TRANSFORM_FEEDBACK DRAW_INDIRECT DISPATCH_INDIRECT ATOMIC_COUNTER SHADER_STORAGE PARAMETER`
  .split(/\s+/)
  .map((name) => `${name}_BUFFER`);
export const INDEXED_NAMES = ['UNIFORM', 'SHADER_STORAGE', 'ATOMIC_COUNTER', 'TRANSFORM_FEEDBACK'].map(
  (name) => `${name}_BUFFER`,
);
export const USAGES = ['STATIC', 'DYNAMIC', 'STREAM'].flatMap((often) =>
  named(`${often}_DRAW ${often}_READ ${often}_COPY`),
);

export const BUFFER_PARAMETERS = named(`BUFFER_SIZE BUFFER_USAGE BUFFER_ACCESS BUFFER_ACCESS_FLAGS BUFFER_MAPPED
  BUFFER_IMMUTABLE_STORAGE BUFFER_STORAGE_FLAGS BUFFER_MAP_OFFSET BUFFER_MAP_LENGTH`);
export const ATTRIBUTE_PARAMETERS = named(`VERTEX_ATTRIB_ARRAY_ENABLED VERTEX_ATTRIB_ARRAY_SIZE VERTEX_ATTRIB_ARRAY_TYPE
  VERTEX_ATTRIB_ARRAY_STRIDE VERTEX_ATTRIB_ARRAY_NORMALIZED VERTEX_ATTRIB_ARRAY_INTEGER VERTEX_ATTRIB_ARRAY_LONG
  VERTEX_ATTRIB_ARRAY_DIVISOR VERTEX_ATTRIB_RELATIVE_OFFSET`);
export const INTEGER_TYPES = named('BYTE UNSIGNED_BYTE SHORT UNSIGNED_SHORT INT UNSIGNED_INT');
export const ATTRIBUTE_TYPES = INTEGER_TYPES.concat(
  named('FLOAT HALF_FLOAT DOUBLE FIXED INT_2_10_10_10_REV UNSIGNED_INT_2_10_10_10_REV UNSIGNED_INT_10F_11F_11F_REV'),
);

/** A buffer format, its size, and a value whose conversion to it has one right answer. */
export const CLEARS: [internalFormat: number, bytes: number, format: number, type: number, value: ArrayBufferView][] = [
  [GL.R8, 1, GL.RED, GL.UNSIGNED_BYTE, Uint8Array.of(77)],
  [GL.RG8, 2, GL.RGBA, GL.FLOAT, Float32Array.of(0.2, 9, 0, 0)],
  [GL.RGBA8, 4, GL.BGRA, GL.UNSIGNED_BYTE, Uint8Array.of(1, 2, 3, 4)],
  [GL.RGBA16, 8, GL.RG, GL.UNSIGNED_BYTE, Uint8Array.of(1, 200)],
  [GL.RGBA16F, 8, GL.RGB, GL.FLOAT, Float32Array.of(0.5, -2, 1024)],
  [GL.R32F, 4, GL.RED, GL.HALF_FLOAT, Uint16Array.of(0xc500)],
  [GL.RGB32F, 12, GL.RGB, GL.FLOAT, Float32Array.of(1.5, 2.5, -3)],
  [GL.RG16I, 4, GL.RG_INTEGER, GL.BYTE, Int8Array.of(-5, 6)],
  [GL.R8UI, 1, GL.RED_INTEGER, GL.UNSIGNED_INT, Uint32Array.of(1000)],
  [GL.RGBA32UI, 16, GL.RGB_INTEGER, GL.UNSIGNED_SHORT, Uint16Array.of(1, 2, 65535)],
];

const FAULT_CHANCE = 0.025;

export class Choices {
  constructor(private state: number) {}

  /** From 0 to below `limit`. */
  below(limit: number): number {
    this.state = (this.state + 0x9e3779b9) | 0;
    let mixed = Math.imul(this.state ^ (this.state >>> 16), 0x21f0aaad);
    mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
    return Math.floor((((mixed ^ (mixed >>> 15)) >>> 0) / 2 ** 32) * limit);
  }

  chance(probability: number): boolean {
    return this.below(1e6) < probability * 1e6;
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)];
  }

  /** The legal value, or rarely one of the others. */
  mostly<Item>(legal: Item, ...faulty: Item[]): Item {
    return this.chance(FAULT_CHANCE) ? this.pick(faulty) : legal;
  }

  enumFrom(legal: readonly number[]): number {
    return this.mostly(this.pick(legal), GL.TEXTURE_2D, 0);
  }

  bytes(length: number): Uint8Array {
    const bytes = new Uint8Array(length);
    const start = this.below(251);
    for (let i = 0; i < length; i++) bytes[i] = (start + i * 7) % 251;
    return bytes;
  }

  /** Large ones make a write to a busy buffer take its turn, where small ones are renamed. */
  size(): number {
    return this.chance(0.2) ? 48 * (500 + this.below(1500)) : this.pick([48, 48, 96, 480, 1 + this.below(300)]);
  }

  /** An offset and a length within `size`, in whole units. */
  range(size: number, unit = 1): [number, number] {
    const units = Math.floor(size / unit);
    const first = this.chance(0.3) ? 0 : this.below(units + 1);
    const count = this.chance(0.3) ? units - first : this.below(Math.min(units - first, this.pick([16, 1e6])) + 1);
    const [offset, length] = [first * unit, count * unit];
    return [this.mostly(offset, -1, offset + 1, size + unit), this.mostly(length, size - offset + unit, length + 1)];
  }

  /** Each bit with its own chance. */
  bits(chances: [bit: number, chance: number][]): number {
    return chances.reduce((bits, [bit, chance]) => (this.chance(chance) ? bits | bit : bits), 0);
  }

  storageFlags(): number {
    const persistent = this.pick([0, GL.MAP_PERSISTENT_BIT, GL.MAP_PERSISTENT_BIT | GL.MAP_COHERENT_BIT]);
    const others = this.bits([
      [GL.MAP_READ_BIT, 0.8],
      [GL.MAP_WRITE_BIT, 0.8],
      [GL.DYNAMIC_STORAGE_BIT, 0.8],
      [GL.CLIENT_STORAGE_BIT, 0.2],
    ]);
    return others | this.mostly(persistent, GL.MAP_COHERENT_BIT, 0x8000);
  }

  access(storageFlags: number): number {
    const reads = this.chance(0.4);
    const rare = FAULT_CHANCE / 2;
    const persistent = this.chance(storageFlags & GL.MAP_PERSISTENT_BIT ? 0.7 : rare);
    return this.bits([
      [GL.MAP_READ_BIT, Number(reads)],
      [GL.MAP_WRITE_BIT, reads ? 0.5 : 1 - rare],
      [GL.MAP_INVALIDATE_RANGE_BIT, reads ? rare : 0.25],
      [GL.MAP_INVALIDATE_BUFFER_BIT, reads ? rare : 0.2],
      [GL.MAP_UNSYNCHRONIZED_BIT, reads ? rare : 0.15],
      [GL.MAP_FLUSH_EXPLICIT_BIT, 0.25],
      [GL.MAP_PERSISTENT_BIT, Number(persistent)],
      [GL.MAP_COHERENT_BIT, persistent ? 0.4 : rare],
      [0x8000, rare],
    ]);
  }

  /** The limits of the two sides differ, so an index is within both or beyond both. */
  index(common: number): number {
    return this.mostly(this.below(common), 1000);
  }
}
