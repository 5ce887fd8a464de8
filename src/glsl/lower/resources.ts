/** References to what the program is given: uniforms, blocks, counters, samplers and images, and shared memory. */
import { type Emitter, irType, type Scalars } from '../emitter';
import type { Memory, SlotReference, Value } from '../ir/ir';
import type { Global } from '../shader';
import { Holds, holds } from '../type-traits';
import { isScalar, type NumericType, partCount, partType, type Type, UNSIZED } from '../types';
import type { MemoryLayout, MemoryPlace, Placement } from './placement';
import { flatIndex, Reference } from './references';

/** What all parts of one variable share. */
interface Region {
  readonly memory: Memory;
  readonly immutable: boolean;
}

export class InMemory extends Reference {
  /** The address is `offset + displacement`. `step` is the distance between a vector's components. */
  constructor(
    emitter: Emitter,
    type: Type,
    private readonly region: Region,
    private readonly layout: MemoryLayout,
    private readonly offset: Value,
    private readonly displacement: number,
    private readonly step = 4,
  ) {
    super(emitter, type);
  }

  override get immutable(): boolean {
    return this.region.immutable;
  }

  get memory(): Memory {
    return this.region.memory;
  }

  get address(): Value {
    return this.emitter.op('iadd', this.offset, this.displacement);
  }

  /** The distance between the parts of an array, a matrix or a vector. */
  get stride(): number {
    const { type, layout } = this;
    if (type.kind !== 'numeric') return layout.stride;
    return type.columns === 1 ? this.step : layout.rowMajor ? 4 : layout.stride;
  }

  part(index: number): Reference {
    const { type } = this;
    if (type.kind !== 'struct') return this.partAt(this.offset, this.displacement + index * this.stride);
    const { offset, layout } = this.layout.members[index];
    return new InMemory(
      this.emitter,
      partType(type, index),
      this.region,
      layout,
      this.offset,
      this.displacement + offset,
    );
  }

  override element(index: Value): Reference {
    const { emitter } = this;
    const count = partCount(this.type);
    const clamped = count === UNSIZED ? index : emitter.op('umin', index, count - 1);
    return this.partAt(emitter.op('iadd', this.offset, emitter.op('imul', clamped, this.stride)), this.displacement);
  }

  override load(): Scalars {
    if (this.type.kind !== 'numeric' || this.type.columns > 1) return super.load();
    const { emitter, type } = this;
    const values: Value[] = [];
    for (let i = 0; i < type.rows; i++) {
      const displacement = this.displacement + i * this.step;
      const word = emitter.builder.loadMemory(irType(wordOf(type)), this.memory, this.offset, displacement);
      values.push(emitter.convert(word, wordOf(type), type.scalar));
    }
    return values;
  }

  override store(values: Scalars): void {
    const { emitter, type } = this;
    if (!isScalar(type)) return super.store(values);
    emitter.builder.storeMemory(
      this.memory,
      this.offset,
      this.displacement,
      emitter.convert(values[0], type.scalar, wordOf(type)),
    );
  }

  private partAt(offset: Value, displacement: number): Reference {
    const { type, layout } = this;
    const step = type.kind === 'numeric' && layout.rowMajor ? layout.stride : 4;
    return new InMemory(
      this.emitter,
      partType(type, 0),
      this.region,
      layout.element ?? layout,
      offset,
      displacement,
      step,
    );
  }
}

const wordOf = ({ scalar }: NumericType): NumericType['scalar'] => (scalar === 'bool' ? 'int' : scalar);

export function inMemory(
  emitter: Emitter,
  type: Type,
  { memory, layout, offset }: MemoryPlace,
  immutable: boolean,
): Reference {
  return new InMemory(emitter, type, { memory, immutable }, layout, emitter.builder.int(0), offset);
}

/** Each block of an array has a buffer slot of its own. */
class BlockArray extends Reference {
  constructor(
    emitter: Emitter,
    type: Type,
    private readonly global: Global,
    private readonly place: MemoryPlace,
    private readonly instance: Value,
  ) {
    super(emitter, type);
  }

  part(index: number): Reference {
    return this.element(this.emitter.builder.int(index));
  }

  override element(index: Value): Reference {
    const { emitter, global, place } = this;
    const type = partType(this.type, 0);
    const instance = flatIndex(emitter, this.instance, partCount(this.type), index);
    if (type.kind === 'array') return new BlockArray(emitter, type, global, place, instance);
    const memory = { ...(place.memory as SlotReference), index: instance };
    return inMemory(emitter, type, { ...place, memory }, global.storage === 'uniform');
  }
}

/** Which of a uniform's opaque members is meant, and which of the `count` instances that arrays make of it. */
interface OpaquePath {
  readonly slotOf: (members: readonly number[]) => number;
  readonly members: readonly number[];
  readonly instance: Value;
  readonly count: number;
}

/** A sampler or image, or a value that holds some. `plain` is the same value's share of the default block. */
export class Opaque extends Reference {
  constructor(
    emitter: Emitter,
    type: Type,
    private readonly path: OpaquePath,
    private readonly plain: Reference | null,
  ) {
    super(emitter, type);
  }

  override get immutable(): boolean {
    return true;
  }

  get slot(): SlotReference {
    const { slotOf, members, instance, count } = this.path;
    return { first: slotOf(members), count, index: instance };
  }

  part(index: number): Reference {
    const { emitter, path } = this;
    if (this.type.kind !== 'struct') return this.element(emitter.builder.int(index));
    const type = partType(this.type, index);
    const plain = this.plain && this.plain.part(index);
    if (!(holds(type) & Holds.opaque)) return plain!;
    return new Opaque(emitter, type, { ...path, members: [...path.members, index] }, plain);
  }

  override element(index: Value): Reference {
    const { emitter, path } = this;
    const length = partCount(this.type);
    const inner = { ...path, instance: flatIndex(emitter, path.instance, length, index), count: path.count * length };
    return new Opaque(emitter, partType(this.type, 0), inner, this.plain && this.plain.element(index));
  }

  /** A handle is passed on as a reference, and has no scalars. */
  override load(): Scalars {
    return [];
  }
}

/** For a global of `uniform` or `buffer` storage. */
export function resourceReference(emitter: Emitter, global: Global, placement: Placement): Reference {
  const { type } = global;
  const zero = emitter.builder.int(0);
  if (global.block && type.kind === 'array')
    return new BlockArray(emitter, type, global, placement.memory(global), zero);
  const parts = holds(type);
  const hasWords = parts & (Holds.float | Holds.int | Holds.bool | Holds.counter);
  const plain = hasWords ? inMemory(emitter, type, placement.memory(global), global.storage === 'uniform') : null;
  if (!(parts & (Holds.sampler | Holds.image))) return plain!;
  const slotOf = (members: readonly number[]): number => placement.opaqueSlot(global, members);
  return new Opaque(emitter, type, { slotOf, members: [], instance: zero, count: 1 }, plain);
}
