import { bitsOf, fold } from './fold';
import { COMMUTATIVE, operationOf, simplify, withConstant } from './identities';
import type * as IR from './ir';
import { type Constant, type Node, type Operator, OPERATORS, type ScalarType, SYSTEM_INPUTS, type Value } from './ir';
import { KnownVariables, type MayStore } from './known-variables';
import { costOfSpeculating } from './speculation';

/** A region that is being built. */
export interface Label {
  readonly id: number;
  exits: number;
}

export type TextureFields = Pick<IR.TextureAccess, 'mode' | 'sampler'> & Partial<Omit<IR.TextureAccess, 'kind' | 'id'>>;
export type ImageFields = Omit<IR.ImageAccess, 'kind' | 'id'>;

interface Mark {
  readonly nodes: number;
  readonly numbered: number;
  readonly variables: number;
}

interface Closed {
  readonly body: Node[];
  readonly stored: Map<IR.Variable, Value | null>;
  readonly fallsThrough: boolean;
}

const SELECTS = { float: 'fselect', int: 'iselect', bool: 'bselect' } as const;
const LARGEST_DISPLACEMENT = 1 << 28;
/** The operations that an `if` may hold and still become selects. */
const SPECULATION_BUDGET = 10;

const idsOf = (values: readonly (Value | null)[]): string => values.map((value) => value?.id).join();
const keyOf = (memory: IR.Memory): string =>
  typeof memory === 'string' ? memory : `${memory.first}/${memory.count}/${memory.index?.id}`;

/**
 * Builds a shader in execution order, and keeps it small on the way: it folds constants, applies identities, reuses
 * equal values that are in scope, forwards stores to loads, and turns small branches into selects.
 */
export class Builder {
  /** False after an exit. Whatever is built then is dropped, though constants still fold. */
  reachable = true;
  private nextId = 0;
  private added = 0;
  /** Every open body, outermost first. Closing one cuts it off the end. */
  private readonly nodes: Node[] = [];
  private readonly constants: Record<ScalarType, Map<number, Constant>> = {
    float: new Map(),
    int: new Map(),
    bool: new Map(),
  };
  private readonly numbered = new Map<string, Node>();
  private readonly numberedKeys: string[] = [];
  private readonly known = new KnownVariables((variable) => this.zero(variable.type));
  /** Part of the key of every read that a write could change. */
  private writes = 0;

  /** The work that the shader will cost the passes: its nodes, and each variable once for each body that changes it. */
  get size(): number {
    return this.added;
  }

  constant(type: ScalarType, bits: number): Constant {
    let constant = this.constants[type].get(bits | 0);
    if (!constant) {
      constant = { kind: 'constant', id: this.nextId++, type, bits: bits | 0 };
      this.constants[type].set(bits | 0, constant);
    }
    return constant;
  }

  float(value: number): Constant {
    return this.constant('float', bitsOf(value));
  }

  int(value: number): Constant {
    return this.constant('int', value);
  }

  bool(value: boolean): Constant {
    return this.constant('bool', value ? 1 : 0);
  }

  zero(type: ScalarType): Constant {
    return this.constant(type, 0);
  }

  op(operator: Operator, ...operands: Value[]): Value {
    const type = OPERATORS[operator][0];
    if (operands.every((operand) => operand.kind === 'constant')) {
      const bits = operands.map((operand) => operand.bits);
      return this.constant(type, fold(operator, bits));
    }
    const [x, y, z] = operands;
    if (COMMUTATIVE.has(operator) && y.kind !== 'constant' && (x.kind === 'constant' || x.id > y.id)) {
      return this.op(operator, y, x);
    }
    return (
      simplify(this, operator, operands) ??
      this.share(`${operator} ${x.id} ${y?.id} ${z?.id}`, {
        kind: 'operation',
        id: this.nextId++,
        type,
        operator,
        operands,
      })
    );
  }

  select(condition: Value, yes: Value, no: Value): Value {
    return this.op(SELECTS[yes.type], condition, yes, no);
  }

  input(slot: number, type: ScalarType): Value {
    return this.share(`input ${slot} ${type}`, { kind: 'input', id: this.nextId++, type, slot });
  }

  interpolate(slot: number, at: IR.Interpolate['at'], operands: readonly Value[]): Value {
    const node = { kind: 'interpolate', id: this.nextId++, type: 'float', slot, at, operands } as const;
    return this.share(`${at} ${slot} ${idsOf(operands)}`, node);
  }

  system(name: IR.SystemInput, component = 0): Value {
    const node = { kind: 'system', id: this.nextId++, type: SYSTEM_INPUTS[name], name, component } as const;
    return this.share(`${name} ${component}`, node);
  }

  variable(type: ScalarType): IR.Variable {
    return { id: this.nextId++, type };
  }

  /** What the variable is sure to hold here, if that is known. */
  peek(variable: IR.Variable): Value | null {
    return this.known.get(variable);
  }

  load(variable: IR.Variable): Value {
    const known = this.known.get(variable);
    if (known) return known;
    const value = this.add({ kind: 'load', id: this.nextId++, type: variable.type, variable });
    if (this.reachable) this.known.set(variable, value, 'load');
    return value;
  }

  store(variable: IR.Variable, value: Value): void {
    if (!this.reachable || this.known.get(variable) === value) return;
    this.add({ kind: 'store', variable, value });
    this.known.set(variable, value, 'store');
  }

  array(type: ScalarType, length: number, constant: Int32Array | null = null): IR.LocalArray {
    return { id: this.nextId++, type, length, constant };
  }

  loadElement(array: IR.LocalArray, index: Value): Value {
    const { type, constant } = array;
    if (constant && index.kind === 'constant') return this.constant(type, constant[clampIndex(index, array.length)]);
    const key = `element ${array.id} ${index.id} ${constant ? 0 : this.writes}`;
    return this.share(key, { kind: 'loadElement', id: this.nextId++, type, array, index });
  }

  storeElement(array: IR.LocalArray, index: Value, value: Value): void {
    this.write({ kind: 'storeElement', array, index, value });
  }

  loadMemory(type: ScalarType, memory: IR.Memory, offset: Value, displacement = 0): Value {
    const place = this.place(memory, offset, displacement);
    const writes = memory === 'uniforms' ? 0 : this.writes;
    const key = `${keyOf(place.memory)} ${type} ${place.offset.id} ${place.displacement} ${writes}`;
    return this.share(key, { kind: 'loadMemory', id: this.nextId++, type, ...place });
  }

  storeMemory(memory: IR.Memory, offset: Value, displacement: number, value: Value): void {
    this.write({ kind: 'storeMemory', ...this.place(memory, offset, displacement), value });
  }

  memorySize(slot: IR.SlotReference): Value {
    const memory = resolveSlot(slot);
    return this.share(`size ${keyOf(memory)}`, { kind: 'memorySize', id: this.nextId++, type: 'int', memory });
  }

  atomic(
    operator: IR.AtomicOperator,
    target: IR.Memory,
    offset: Value,
    value: Value,
    expected: Value | null = null,
  ): Value {
    const memory = typeof target === 'string' ? target : resolveSlot(target);
    const { type } = value;
    return this.write({ kind: 'atomic', id: this.nextId++, type, operator, memory, offset, value, expected });
  }

  /** Gives the first `count` components. */
  texture(fields: TextureFields, type: ScalarType, count: number): Value[] {
    return this.results(this.textureAccess(fields), type, count);
  }

  image(fields: ImageFields, type: ScalarType, count: number): Value[] {
    return this.results(this.imageAccess(fields), type, count);
  }

  textureAccess(fields: TextureFields): IR.TextureAccess {
    const { mode, coordinates = [], level = null, reference = null, gradients = [], offsets = [] } = fields;
    const { gatherComponent = 0 } = fields;
    const sampler = resolveSlot(fields.sampler);
    const operands = [coordinates, [level, reference], gradients, offsets].map(idsOf).join(' ');
    return this.share(`texture ${mode} ${keyOf(sampler)} ${operands} ${gatherComponent}`, {
      kind: 'texture',
      id: this.nextId++,
      mode,
      sampler,
      coordinates,
      level,
      reference,
      gradients,
      offsets,
      gatherComponent,
    });
  }

  imageAccess({ mode, image, coordinates, data }: ImageFields): IR.ImageAccess {
    return this.write({ kind: 'image', id: this.nextId++, mode, image: resolveSlot(image), coordinates, data });
  }

  result(source: IR.TextureAccess | IR.ImageAccess, component: number, type: ScalarType): Value {
    return this.share(`result ${source.id} ${component}`, {
      kind: 'result',
      id: this.nextId++,
      type,
      source,
      component,
    });
  }

  mark(kind: IR.Marker['kind']): void {
    this.write({ kind });
  }

  /** A constant condition builds only the branch that it takes. */
  if(condition: Value, buildTrue: () => void, buildFalse: () => void = () => {}): void {
    if (condition.kind === 'constant') return condition.bits ? buildTrue() : buildFalse();
    const firstInner = this.nextId;
    const [yes, no] = [buildTrue, buildFalse].map((build) => {
      const { reachable } = this;
      const start = this.open();
      build();
      const closed = this.close(start);
      this.reachable = reachable;
      return closed;
    });
    if (!this.reachable) return;
    if (costOfSpeculating(yes.body) + costOfSpeculating(no.body) <= SPECULATION_BUDGET) {
      return this.speculate(condition, yes, no);
    }

    const opposite = yes.body.length === 0 ? undefined : operationOf(condition, 'not');
    if (opposite && no.body.length > 0) {
      this.add({ kind: 'if', condition: opposite.operands[0], whenTrue: no.body, whenFalse: yes.body });
    } else if (yes.body.length === 0) {
      this.add({ kind: 'if', condition: this.op('not', condition), whenTrue: no.body, whenFalse: [] });
    } else this.add({ kind: 'if', condition, whenTrue: yes.body, whenFalse: no.body });

    const arrivals = [yes, no].filter((branch) => branch.fallsThrough);
    this.reachable = arrivals.length > 0;
    for (const variable of new Set([...yes.stored.keys(), ...no.stored.keys()])) {
      const held = arrivals.map(({ stored }) => (stored.has(variable) ? stored.get(variable) : this.peek(variable)));
      const value = held[0] === held.at(-1) ? held[0] : null;
      const visible = value && (value.kind === 'constant' || value.id < firstInner);
      this.known.set(variable, visible ? value : null, 'store');
    }
  }

  /** Leaves no region behind unless it is left early. */
  block(build: (end: Label) => void): void {
    const label = { id: this.nextId++, exits: 0 };
    const start = this.open();
    build(label);
    const last = this.nodes.at(-1);
    if (last?.kind === 'exit' && last.region === label.id) {
      this.nodes.pop();
      label.exits--;
      this.reachable = true;
    }
    if (label.exits > 0) this.addRegion('block', label, this.close(start));
  }

  /** Without `mayStore`, nothing that is known of variables outside the loop holds inside it. */
  loop(build: (end: Label) => void, mayStore: MayStore = () => true): void {
    const { reachable } = this;
    const label = { id: this.nextId++, exits: 0 };
    const start = this.open();
    this.writes++;
    this.known.loops.push(mayStore);
    build(label);
    const closed = this.close(start);
    this.known.loops.pop();
    if (reachable) this.addRegion(closed.fallsThrough ? 'loop' : 'block', label, closed);
  }

  exit(label: Label): void {
    if (!this.reachable) return;
    this.add({ kind: 'exit', region: label.id });
    label.exits++;
    this.reachable = false;
  }

  finish(stage: IR.Stage, outputs: readonly IR.Output[]): IR.Shader {
    const unreached = (output: IR.Output): IR.Output => ({ ...output, value: this.zero(output.value.type) });
    return { stage, body: this.nodes, outputs: this.reachable ? outputs : outputs.map(unreached) };
  }

  private add<const Added extends Node>(node: Added): Added {
    this.added++;
    if (this.reachable) this.nodes.push(node);
    return node;
  }

  private write<const Added extends Node>(node: Added): Added {
    this.writes++;
    return this.add(node);
  }

  private share<const Shared extends Node>(key: string, node: Shared): Shared {
    const earlier = this.numbered.get(key);
    if (earlier) return earlier as Shared;
    if (this.reachable) {
      this.numbered.set(key, node);
      this.numberedKeys.push(key);
    }
    return this.add(node);
  }

  private results(source: IR.TextureAccess | IR.ImageAccess, type: ScalarType, count: number): Value[] {
    return Array.from({ length: count }, (_, component) => this.result(source, component, type));
  }

  /** Moves an offset's constant term into the displacement, so that neighbouring words share the rest. */
  private place(
    target: IR.Memory,
    offset: Value,
    displacement: number,
  ): Pick<IR.LoadMemory, 'memory' | 'offset' | 'displacement'> {
    const memory = typeof target === 'string' ? target : resolveSlot(target);
    const [rest, term] = offset.kind === 'constant' ? [this.int(0), offset.bits] : (withConstant(offset, 'iadd') ?? []);
    const total = displacement + (term ?? 0);
    return rest && total >= 0 && total < LARGEST_DISPLACEMENT
      ? { memory, offset: rest, displacement: total }
      : { memory, offset, displacement };
  }

  private open(): Mark {
    return { nodes: this.nodes.length, numbered: this.numberedKeys.length, variables: this.known.mark };
  }

  private close(start: Mark): Closed {
    for (const key of this.numberedKeys.splice(start.numbered)) this.numbered.delete(key);
    const stored = this.known.rewind(start.variables);
    this.added += stored.size;
    return { body: this.nodes.splice(start.nodes), stored, fallsThrough: this.reachable };
  }

  private addRegion(kind: IR.Region['kind'], label: Label, { body, stored }: Closed): void {
    this.reachable = true;
    this.add({ kind, id: label.id, body });
    this.reachable = label.exits > 0;
    for (const variable of stored.keys()) this.known.set(variable, null, 'store');
  }

  /** Runs both branches, and picks what each variable ends with. */
  private speculate(condition: Value, yes: Closed, no: Closed): void {
    for (const node of [...yes.body, ...no.body]) if (node.kind !== 'store') this.nodes.push(node);
    for (const variable of new Set([...yes.stored.keys(), ...no.stored.keys()])) {
      const [whenTrue, whenFalse] = [yes, no].map(({ stored }) => stored.get(variable) ?? this.load(variable));
      this.store(variable, this.select(condition, whenTrue, whenFalse));
    }
  }
}

/** Indices are unsigned, so a negative one reaches the last element. */
export function clampIndex(index: Constant, length: number): number {
  return Math.min(index.bits >>> 0, length - 1);
}

function resolveSlot(slot: IR.SlotReference): IR.SlotReference {
  const { first, count, index } = slot;
  if (index && index.kind !== 'constant' && count > 1) return slot;
  return { first: first + (index?.kind === 'constant' ? clampIndex(index, count) : 0), count: 1, index: null };
}
