/**
 * Cuts a fragment shader at its filtered lookups, so that each can be made for many quads at a time. A phase computes
 * the operands of the lookups that wait for no other, and leaves all else to later ones. Each quad has a frame of
 * vectors, which phases write through `FRAME`. The first phase reads the shader's inputs; in the others, an `input` is
 * the vector of that number in the frame.
 */
import { Dependencies, type Part } from './dependencies';
import type { Body, Input, Node, Output, Shader, System, TextureAccess, Value } from './ir';
import { FRAME } from './phases';
import { Rebuilder } from './rebuild';
import { shaderTraits } from './traits';
import { isSizeQuery } from './uniformity';
import { operandsOf, walk } from './walk';

export const MOST_PHASES = 4;
export const MOST_FRAME_VECTORS = 512;

/** Its operands lie in the frame from `slot` on, and its four components take their place. */
export interface BatchedLookup {
  readonly access: TextureAccess;
  readonly slot: number;
}

/** Lookups that the same quads reach. Those set the vector `guard`, if there is one, which must be cleared first. */
export interface Batch {
  readonly guard: number | null;
  readonly lookups: BatchedLookup[];
}

export interface Phase {
  readonly shader: Shader;
  /** To be made after the shader. */
  readonly batches: readonly Batch[];
}

export interface LookupPhases {
  readonly phases: readonly Phase[];
  readonly frameVectors: number;
}

const isFiltered = (node: Node): node is TextureAccess =>
  node.kind === 'texture' && ['sample', 'lod', 'gradient'].includes(node.mode) && !node.sampler.index;

const isSource = (node: Node | Value): node is Input | System => node.kind === 'input' || node.kind === 'system';

/** Which nodes each phase runs, and where what passes between phases lies. */
class Schedule {
  readonly phases: Set<Part>[] = [];
  /** Of the batched lookups, their results, and the values that a later phase reads. */
  readonly slots = new Map<Node | Value, number>();
  frameVectors = 0;
  private readonly dependencies: Dependencies;
  private readonly invariants = new Set<Node | Value>();
  private readonly placed = new Set<Part>();

  constructor(nodes: readonly Node[], { body, outputs }: Shader) {
    const dependencies = (this.dependencies = new Dependencies(body));
    const { inRegions } = dependencies;
    for (const node of nodes) if (this.isInvariant(node)) this.invariants.add(node);
    const discards = nodes.filter(({ kind }) => kind === 'discard');
    // Every later phase repeats a discard, which it cannot do for one in a region.
    const unrepeatable = discards.filter((node) => inRegions.has(node));
    let waiting = nodes.filter(isFiltered).filter((node) => !inRegions.has(node));

    while (this.phases.length < MOST_PHASES - 1) {
      const pending = new Set<Node>(waiting);
      const results = nodes.filter((node) => node.kind === 'result' && pending.has(node.source));
      const blocked = dependencies.dependingOn([...results, ...unrepeatable]);
      const ready = waiting.filter((access) => !blocked.has(access));
      if (ready.length === 0) break;
      this.addPhase([...ready, ...discards.filter((node) => !blocked.has(node))]);
      for (const access of ready) this.slots.set(access, this.reserve(Math.max(4, operandsOf(access).length)));
      waiting = waiting.filter((access) => blocked.has(access));
    }
    const loops = nodes.filter((node) => node.kind === 'loop' && !this.placed.has(node));
    const values = outputs.flatMap(({ value }) => (value.kind === 'constant' ? [] : [value]));
    this.addPhase([...values, ...discards, ...loops]);
  }

  reserve(vectors: number): number {
    return (this.frameVectors += vectors) - vectors;
  }

  private addPhase(roots: readonly Part[]): void {
    const phase = this.dependencies.neededBy(roots, (part) => !('kind' in part) || !this.takeFromFrame(part));
    for (const part of phase) this.placed.add(part);
    this.phases.push(phase);
  }

  /** Gives a slot to a value that an earlier phase provides, and says whether this is one. */
  private takeFromFrame(node: Node): boolean {
    if (this.slots.has(node)) return true;
    if (node.kind === 'result' && isFiltered(node.source) && this.slots.has(node.source)) {
      this.slots.set(node, this.slots.get(node.source)! + node.component);
      return true;
    }
    const provided = isSource(node) ? this.phases.length > 0 : this.placed.has(node) && !this.isRepeated(node);
    if (provided) this.slots.set(node, this.reserve(1));
    return provided;
  }

  /** Bits that are only moved would, as inputs, be taken for computed ones, whose NaNs are made canonical. */
  private isRepeated(node: Node): boolean {
    if (node.kind === 'if' || node.kind === 'discard' || node.kind === 'loadMemory') return true;
    return this.invariants.has(node) || (node.kind === 'operation' && node.operator === 'bitsToFloat');
  }

  private isInvariant(node: Node): boolean {
    if (node.kind === 'result') return this.invariants.has(node.source);
    if (!['operation', 'loadMemory', 'memorySize'].includes(node.kind) && !isSizeQuery(node)) return false;
    return operandsOf(node).every((value) => value.kind === 'constant' || this.invariants.has(value));
  }
}

class PhaseBuilder extends Rebuilder {
  private readonly parts: Set<Part>;
  private readonly batches: Batch[] = [];
  private batch: Batch | null = null;
  /** The branches around the node being copied, and the discards before it. */
  private hurdles = 0;

  constructor(
    private readonly schedule: Schedule,
    private readonly index: number,
  ) {
    super();
    this.parts = schedule.phases[index];
  }

  build(body: Body, outputs: readonly Output[]): Phase {
    if (this.index === 0) {
      for (const [node, slot] of this.schedule.slots) if (isSource(node)) this.save(slot, super.copyNode(node)!);
    }
    return { shader: this.copy({ stage: 'fragment', body, outputs }), batches: this.batches };
  }

  protected override map(value: Value): Value {
    if (value.kind === 'constant' || this.parts.has(value)) return super.map(value);
    return this.b.input(this.schedule.slots.get(value)!, value.type);
  }

  protected override copyNode(node: Node): Value | void {
    if (!this.parts.has(node)) return;
    const slot = this.schedule.slots.get(node);
    if (node.kind === 'texture' && slot !== undefined) return this.request({ access: node, slot });
    if (node.kind === 'discard') {
      this.hurdles++;
      this.batch = null;
    }
    const value = super.copyNode(node);
    if (value && slot !== undefined && !isSource(node)) this.save(slot, value);
    return value;
  }

  protected override copyBody(body: Body): void {
    const outer = this.batch;
    this.batch = null;
    this.hurdles++;
    super.copyBody(body);
    this.hurdles--;
    this.batch = outer;
  }

  private request(lookup: BatchedLookup): void {
    if (!this.batch) {
      const guard = this.hurdles > 1 ? this.schedule.reserve(1) : null;
      this.batches.push((this.batch = { guard, lookups: [] }));
      if (guard !== null) this.save(guard, this.b.bool(true));
    }
    this.batch.lookups.push(lookup);
    for (const [index, operand] of operandsOf(lookup.access).entries()) {
      this.save(lookup.slot + index, this.map(operand));
    }
  }

  private save(slot: number, value: Value): void {
    this.b.storeMemory(FRAME, this.b.int(0), 16 * slot, value);
  }
}

function split(shader: Shader): LookupPhases {
  const whole = { phases: [{ shader, batches: [] }], frameVectors: 0 };
  const nodes: Node[] = [];
  walk(shader.body, (node) => nodes.push(node));
  if (shaderTraits(shader).sideEffects || !nodes.some(isFiltered)) return whole;
  if (nodes.some(({ kind }) => kind === 'interpolate' || kind === 'image')) return whole;
  const schedule = new Schedule(nodes, shader);
  const last = schedule.phases.length - 1;
  if (last === 0) return whole;
  const phases = schedule.phases.map((_, index) =>
    new PhaseBuilder(schedule, index).build(shader.body, index === last ? shader.outputs : []),
  );
  return schedule.frameVectors > MOST_FRAME_VECTORS ? whole : { phases, frameVectors: schedule.frameVectors };
}

const known = new WeakMap<Shader, LookupPhases>();

/** A lookup in a block or a loop stays where it is. A shader with nothing to batch is its own only phase. */
export function splitAtLookups(shader: Shader): LookupPhases {
  if (!known.has(shader)) known.set(shader, split(shader));
  return known.get(shader)!;
}
