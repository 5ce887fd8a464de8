/**
 * Cuts a fragment shader into phases, each of which is run for many quads before the next. A phase ends where it has the
 * operands of the filtered lookups that wait for no other, or where it has grown long. Each quad has a frame of vectors,
 * which phases write through `FRAME`. The first phase reads the shader's inputs; in the others, an `input` is the vector
 * of that number in the frame.
 */
import type { Part } from '../../../glsl/ir/dependencies';
import type { Body, Node, Output, Shader, TextureAccess, Value } from '../../../glsl/ir/ir';
import { MOST_FRAME_VECTORS } from '../layout/scratch';
import { isSource, Schedule } from './schedule';
import { FRAME } from './compute-phases';
import { Rebuilder } from '../../../glsl/ir/rebuild';
import { shaderTraits } from '../../../glsl/ir/traits';
import { operandsOf, walk } from '../../../glsl/ir/walk';

/** Phases repeat some nodes. So many fit in a kernel whatever they are; with more, the shader stays whole. */
const MOST_NODES = 8000;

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

export interface FragmentPhases {
  readonly phases: readonly Phase[];
  readonly frameVectors: number;
  /** Whether it was cut for its length too, so that the phases are short. */
  readonly inPieces: boolean;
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
    return this.b.input(this.schedule.slotOf(value), value.type);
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
      const guard = this.hurdles > 1 ? this.schedule.reserve() : null;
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

const nodesIn = ({ phases, slots }: Schedule): number => phases.reduce((sum, { size }) => sum + size, slots.size);

function split(shader: Shader): FragmentPhases {
  const whole = { phases: [{ shader, batches: [] }], frameVectors: 0, inPieces: false };
  const nodes: Node[] = [];
  walk(shader.body, (node) => nodes.push(node));
  if (nodes.length > MOST_NODES || shaderTraits(shader).sideEffects) return whole;
  if (nodes.some(({ kind }) => kind === 'interpolate' || kind === 'image')) return whole;
  const schedule = new Schedule(nodes, shader);
  const last = schedule.phases.length - 1;
  if (last === 0 || nodesIn(schedule) > MOST_NODES) return whole;
  const phases = schedule.phases.map((_, index) =>
    new PhaseBuilder(schedule, index).build(shader.body, index === last ? shader.outputs : []),
  );
  const { frameVectors, inPieces } = schedule;
  return frameVectors > MOST_FRAME_VECTORS ? whole : { phases, frameVectors, inPieces };
}

const known = new WeakMap<Shader, FragmentPhases>();

/** A lookup in a block or a loop stays where it is. A shader that is short and has nothing to batch is its own only phase. */
export function splitFragmentShader(shader: Shader): FragmentPhases {
  if (!known.has(shader)) known.set(shader, split(shader));
  return known.get(shader)!;
}
