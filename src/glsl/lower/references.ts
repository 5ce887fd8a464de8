/** Where a value lives. Selecting a part of one emits no loads, so a single element of a large array costs little. */
import { type Emitter, irType, type Scalars, scalarTypes } from '../emitter';
import type { LocalArray, Value, Variable } from '../ir/ir';
import { structTraits } from '../type-traits';
import {
  elementCount,
  innermostElement,
  isScalar,
  type NumericType,
  partCount,
  partType,
  type StructType,
  type Type,
} from '../types';

function partStart(type: Type, index: number): number {
  return type.kind === 'struct' ? structTraits(type).starts[index] : index * partType(type, index).components;
}

export abstract class Reference {
  constructor(
    protected readonly emitter: Emitter,
    readonly type: Type,
  ) {}

  /** Nothing can change the value, so the reference can stand in for a copy. */
  get immutable(): boolean {
    return false;
  }

  /** An index that is known only at run time needs no choice among all the elements. */
  get indexesCheaply(): boolean {
    return true;
  }

  abstract part(index: number): Reference;

  /** An index outside the value selects one of its parts. */
  element(index: Value): Reference {
    const count = partCount(this.type);
    if (index.kind === 'constant') return this.part(Math.min(index.bits >>> 0, count - 1));
    this.emitter.spend(count);
    return new Choice(
      this.emitter,
      index,
      Array.from({ length: count }, (_, i) => this.part(i)),
    );
  }

  load(): Scalars {
    const values: Value[] = [];
    for (let i = 0; i < partCount(this.type); i++) for (const value of this.part(i).load()) values.push(value);
    return values;
  }

  store(values: Scalars): void {
    for (let i = 0; i < partCount(this.type); i++) {
      const part = this.part(i);
      const start = partStart(this.type, i);
      part.store(values.slice(start, start + part.type.components));
    }
  }
}

/** A value that has been computed. The checker sees to it that nothing stores to one. */
export class Computed extends Reference {
  private table: Reference | null = null;

  constructor(
    emitter: Emitter,
    type: Type,
    private readonly values: Scalars,
    private readonly start = 0,
  ) {
    super(emitter, type);
  }

  override get immutable(): boolean {
    return true;
  }

  override get indexesCheaply(): boolean {
    return this.asTable() !== null;
  }

  part(index: number): Reference {
    return new Computed(
      this.emitter,
      partType(this.type, index),
      this.values,
      this.start + partStart(this.type, index),
    );
  }

  override element(index: Value): Reference {
    if (index.kind === 'constant' || this.type.kind !== 'array') return super.element(index);
    return this.asTable()?.element(index) ?? super.element(index);
  }

  override load(): Scalars {
    const { values, start, type } = this;
    return values.length === type.components ? values : values.slice(start, start + type.components);
  }

  /** Null unless every scalar is a constant. */
  private asTable(): Reference | null {
    if (this.table) return this.table;
    const values = this.load();
    this.emitter.spend(values.length);
    if (!values.every((value) => value.kind === 'constant')) return null;
    return (this.table = inArrays(
      this.emitter,
      this.type,
      values.map((value) => value.bits),
    ));
  }
}

/** One IR variable for each scalar. */
class InVariables extends Reference {
  constructor(
    emitter: Emitter,
    type: Type,
    private readonly variables: readonly Variable[],
    private readonly start: number,
  ) {
    super(emitter, type);
  }

  part(index: number): Reference {
    return new InVariables(
      this.emitter,
      partType(this.type, index),
      this.variables,
      this.start + partStart(this.type, index),
    );
  }

  override load(): Scalars {
    const values: Value[] = [];
    for (let i = 0; i < this.type.components; i++)
      values.push(this.emitter.builder.load(this.variables[this.start + i]));
    return values;
  }

  override store(values: Scalars): void {
    for (let i = 0; i < values.length; i++) this.emitter.builder.store(this.variables[this.start + i], values[i]);
  }
}

export function inVariables(emitter: Emitter, type: Type): Reference {
  emitter.spend(type.components);
  return new InVariables(
    emitter,
    type,
    scalarTypes(type).map((scalar) => emitter.builder.variable(scalar)),
    0,
  );
}

/** A structure's members are kept apart, since an IR array holds one type of scalar. */
type ArrayTree = LocalArray | ArrayTree[];

/** `instance` counts values of this type from the start of the arrays. */
class InArrays extends Reference {
  constructor(
    emitter: Emitter,
    type: Type,
    private readonly arrays: ArrayTree,
    private readonly instance: Value,
    private readonly isTable: boolean,
  ) {
    super(emitter, type);
  }

  override get immutable(): boolean {
    return this.isTable;
  }

  part(index: number): Reference {
    const { emitter, type, arrays } = this;
    if (type.kind !== 'struct') return this.element(emitter.builder.int(index));
    return new InArrays(emitter, partType(type, index), (arrays as ArrayTree[])[index], this.instance, this.isTable);
  }

  override element(index: Value): Reference {
    const { emitter, type } = this;
    const instance = flatIndex(emitter, this.instance, partCount(type), index);
    return new InArrays(emitter, partType(type, 0), this.arrays, instance, this.isTable);
  }

  override load(): Scalars {
    if (!isScalar(this.type)) return super.load();
    return [this.emitter.builder.loadElement(this.arrays as LocalArray, this.instance)];
  }

  override store(values: Scalars): void {
    if (!isScalar(this.type)) return super.store(values);
    this.emitter.builder.storeElement(this.arrays as LocalArray, this.instance, values[0]);
  }
}

/** Steps from one value among several into one of its `count` parts. */
export function flatIndex(emitter: Emitter, outer: Value, count: number, index: Value): Value {
  return emitter.op('iadd', emitter.op('imul', outer, count), emitter.op('umin', index, count - 1));
}

/** With `bits`, a table of constants. */
export function inArrays(emitter: Emitter, type: Type, bits: readonly number[] | null = null): Reference {
  /** `starts` says where each instance of the type begins in `bits`. */
  const allocate = (whole: Type, instances: number, starts: readonly number[]): ArrayTree => {
    const element = innermostElement(whole) as NumericType | StructType;
    const spread = (each: readonly number[], count: number, step: number): number[] =>
      each.flatMap((start) => Array.from({ length: count }, (_, i) => start + i * step));
    const count = instances * elementCount(whole);
    const elementStarts = spread(starts, elementCount(whole), element.components);
    if (element.kind === 'struct') {
      return element.members.map((member, i) =>
        allocate(
          member.type,
          count,
          elementStarts.map((start) => start + partStart(element, i)),
        ),
      );
    }
    const table = bits && Int32Array.from(spread(elementStarts, element.components, 1), (start) => bits[start]);
    return emitter.builder.array(irType(element.scalar), count * element.components, table);
  };
  return new InArrays(emitter, type, allocate(type, 1, bits ? [0] : []), emitter.builder.int(0), bits !== null);
}

export function swizzle(emitter: Emitter, type: Type, vector: Reference, components: readonly number[]): Reference {
  const selection = new Swizzle(emitter, type, vector, components);
  return components.length === 1 ? selection.part(0) : selection;
}

class Swizzle extends Reference {
  constructor(
    emitter: Emitter,
    type: Type,
    private readonly vector: Reference,
    private readonly components: readonly number[],
  ) {
    super(emitter, type);
  }

  override get immutable(): boolean {
    return this.vector.immutable;
  }

  part(index: number): Reference {
    return isScalar(this.vector.type) ? this.vector : this.vector.part(this.components[index]);
  }

  override element(index: Value): Reference {
    const { emitter, vector } = this;
    if (isScalar(vector.type)) return vector;
    const twoBitsEach = this.components.reduce((table, component, i) => table | (component << (2 * i)), 0);
    return vector.element(emitter.op('iand', emitter.op('ushr', twoBitsEach, emitter.op('shl', index, 1)), 3));
  }
}

/** The one of several references that an index picks at run time. */
class Choice extends Reference {
  constructor(
    emitter: Emitter,
    private readonly index: Value,
    private readonly options: readonly Reference[],
  ) {
    super(emitter, options[0].type);
  }

  override get immutable(): boolean {
    return this.options[0].immutable;
  }

  part(index: number): Reference {
    this.emitter.spend(this.options.length);
    return new Choice(
      this.emitter,
      this.index,
      this.options.map((option) => option.part(index)),
    );
  }

  override load(): Scalars {
    this.emitter.spend(this.options.length * this.type.components);
    return this.loadAmong(0, this.options.length);
  }

  override store(values: Scalars): void {
    const { emitter } = this;
    emitter.spend(this.options.length * values.length);
    this.options.forEach((option, i) =>
      emitter.builder.if(emitter.op('ieq', this.index, i), () => option.store(values)),
    );
  }

  private loadAmong(from: number, to: number): Scalars {
    if (to - from === 1) return this.options[from].load();
    const middle = (from + to) >> 1;
    const isBelow = this.emitter.op('slt', this.index, middle);
    const above = this.loadAmong(middle, to);
    return this.loadAmong(from, middle).map((below, i) => this.emitter.builder.select(isBelow, below, above[i]));
  }
}
