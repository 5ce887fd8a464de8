/**
 * Cuts a compute shader at its barriers. A phase is all that can run from the start, or from one barrier, until the next
 * one. A work group runs one phase for all its invocations, and then the phase that they ask for.
 */
import type { Label } from '../../../glsl/ir/builder';
import { isExpanded } from '../../../glsl/ir/expansions';
import type { Body, LoadElement, LocalArray, Memory, Node, Shader, SlotReference } from '../../../glsl/ir/ir';
import type { StoreElement, Value, Variable } from '../../../glsl/ir/ir';
import { variableLifetimes } from '../../../glsl/ir/lifetimes';
import { optimise } from '../../../glsl/ir/optimise';
import { extendOverLoops, type Outline, outlineOf, type Place } from '../../../glsl/ir/outline';
import { Rebuilder } from '../../../glsl/ir/rebuild';
import { type Stride, type StrideOfSource, Uniformity } from '../../../glsl/ir/uniformity';
import { bodiesOf, operandsOf } from '../../../glsl/ir/walk';

/** What four invocations keep across barriers, 16 bytes to a value. Stores to it ignore masks. */
export const FRAME: SlotReference = { first: -1, count: 1, index: null };
/** Their arrays, 16 bytes to an element. Input 0 is a lane's byte offset within an element. */
export const ARRAYS: SlotReference = { first: -2, count: 1, index: null };

export const isFrame = (memory: Memory): boolean => typeof memory !== 'string' && memory.first === FRAME.first;

export interface Phases {
  /** Each one's `varying` 0 is the number of the next, or 0 once the invocation has ended. */
  readonly shaders: readonly Shader[];
  /** Of each value in the frame. */
  readonly frameStrides: readonly Stride[];
  readonly arrayBytes: number;
  readonly repeats: boolean;
}

/** Code after a barrier that may be skipped belongs to several phases. This bounds the nodes in all the copies. */
const MOST_NODES = 400_000;
/** A value this few steps from uniforms and ids is computed again instead of kept. */
const LONGEST_RECOMPUTATION = 6;

type Kept = Value | Variable;

/** What is live at each barrier, and where it is kept. */
class Crossings {
  readonly outline: Outline;
  readonly barriers: Place[];
  readonly frameStrides: Stride[] = [];
  readonly recomputed = new Map<Value, number>();
  readonly arrayOffsets = new Map<LocalArray, number>();
  arrayBytes = 0;
  private readonly spans = new Map<Kept, { start: number; end: number }>();
  private readonly offsets = new Map<Kept, number>();
  private readonly uniformity: Uniformity;

  constructor(body: Body, strideOfSource: StrideOfSource) {
    const outline = (this.outline = outlineOf(body));
    const lifetimes = variableLifetimes(body, outline);
    this.uniformity = new Uniformity(body, outline, lifetimes, strideOfSource);
    this.barriers = [...outline.values()].filter(({ node }) => node.kind === 'barrier');
    for (const [variable, { first, last }] of lifetimes) {
      this.spans.set(variable, { start: first.start, end: last.end });
    }
    for (const [node, place] of outline) {
      this.noteIfRecomputed(node);
      if ('array' in node && !node.array.constant && !this.arrayOffsets.has(node.array)) {
        this.arrayOffsets.set(node.array, this.arrayBytes);
        this.arrayBytes += 16 * node.array.length;
      }
      for (const value of operandsOf(node)) {
        if (value.kind === 'constant') continue;
        const { start } = outline.get(value)!;
        const use = extendOverLoops(place, start);
        const end = use === place ? use.start : use.end;
        this.spans.set(value, { start, end: Math.max(end, this.spans.get(value)?.end ?? 0) });
      }
    }
  }

  liveAt(barrier: Place): Kept[] {
    const live: Kept[] = [];
    for (const [kept, { start, end }] of this.spans) if (start < barrier.start && barrier.start < end) live.push(kept);
    return live;
  }

  offsetOf(kept: Kept): number {
    if (!this.offsets.has(kept)) {
      this.offsets.set(kept, 16 * (this.frameStrides.push(this.uniformity.strideOf(kept)) - 1));
    }
    return this.offsets.get(kept)!;
  }

  private noteIfRecomputed(node: Node): void {
    const cheap = node.kind === 'operation' && !isExpanded(node.operator);
    if (!cheap && node.kind !== 'system' && !(node.kind === 'loadMemory' && node.memory === 'uniforms')) return;
    const stepsTo = (value: Value): number =>
      value.kind === 'constant' ? 0 : (this.recomputed.get(value) ?? Infinity);
    const steps = 1 + Math.max(0, ...operandsOf(node).map(stepsTo));
    if (steps <= LONGEST_RECOMPUTATION) this.recomputed.set(node, steps);
  }
}

class PhaseBuilder extends Rebuilder {
  private readonly next = this.b.variable('int');
  private readonly restored = new Map<Kept, Value>();
  private end!: Label;

  constructor(private readonly crossings: Crossings) {
    super();
  }

  get size(): number {
    return this.b.size;
  }

  build(body: Body, from: Place | null): Shader {
    const { b } = this;
    b.block((end) => {
      this.end = end;
      const path: Node[] = [];
      for (let place = from; place; place = place.parent) path.push(place.node);
      if (from) for (const kept of this.crossings.liveAt(from)) this.restore(kept);
      this.resume(body, path);
    });
    return b.finish('compute', [{ name: 'varying', index: 0, value: b.load(this.next) }]);
  }

  protected override copyBody(body: Body): void {
    // A work group runs on one thread, where a barrier orders memory by itself.
    const isNeeded = (node: Node, index: number): boolean =>
      node.kind !== 'memoryBarrier' || body[index + 1]?.kind !== 'barrier';
    super.copyBody(body.filter(isNeeded));
  }

  protected override copyNode(node: Node): Value | void {
    if (node.kind === 'barrier') return this.suspend(this.crossings.outline.get(node)!);
    if (!('array' in node) || node.array.constant) return super.copyNode(node);
    const place = [ARRAYS, this.elementOffset(node), this.crossings.arrayOffsets.get(node.array)!] as const;
    if (node.kind === 'loadElement') return this.b.loadMemory(node.type, ...place);
    return this.b.storeMemory(...place, this.map(node.value));
  }

  private elementOffset({ array, index }: LoadElement | StoreElement): Value {
    const { b } = this;
    const clamped = b.op('umin', this.map(index), b.int(array.length - 1));
    return b.op('iadd', b.op('shl', clamped, b.int(4)), b.input(0, 'int'));
  }

  private restore(kept: Kept): void {
    const { b, crossings } = this;
    if ('kind' in kept && crossings.recomputed.has(kept)) return this.recompute(kept);
    const value = b.loadMemory(kept.type, FRAME, b.int(0), crossings.offsetOf(kept));
    this.restored.set(kept, value);
    if ('kind' in kept) this.values.set(kept, value);
    else b.store(this.variable(kept), value);
  }

  private recompute(value: Value): void {
    if (value.kind === 'constant' || this.values.has(value)) return;
    for (const operand of operandsOf(value)) this.recompute(operand);
    this.values.set(value, super.copyNode(value)!);
  }

  private suspend(barrier: Place): void {
    const { b, crossings } = this;
    for (const kept of crossings.liveAt(barrier)) {
      if ('kind' in kept && crossings.recomputed.has(kept)) continue;
      const value = 'kind' in kept ? this.map(kept) : b.load(this.variable(kept));
      if (value !== this.restored.get(kept)) b.storeMemory(FRAME, b.int(0), crossings.offsetOf(kept), value);
    }
    b.store(this.next, b.int(crossings.barriers.indexOf(barrier) + 1));
    b.exit(this.end);
  }

  /** `path` leads to the barrier, outermost node last. */
  private resume(body: Body, path: Node[]): void {
    const node = path.pop();
    if (node?.kind === 'if') {
      this.resume(
        bodiesOf(node).find((branch) => branch.includes(path.at(-1)!))!,
        path,
      );
    } else if (node?.kind === 'block' || node?.kind === 'loop') {
      this.b.block((end) => {
        this.labels.set(node.id, end);
        this.resume(node.body, path);
        if (node.kind === 'loop') this.copyBody([node]);
      });
    }
    this.copyBody(node ? body.slice(body.indexOf(node) + 1) : body);
  }
}

/** Gives null if the phases would be too large. */
export function splitIntoPhases({ body }: Shader, strideOfSource: StrideOfSource): Phases | null {
  const crossings = new Crossings(body, strideOfSource);
  const shaders: Shader[] = [];
  let nodes = 0;
  for (const from of [null, ...crossings.barriers]) {
    const builder = new PhaseBuilder(crossings);
    const phase = builder.build(body, from);
    nodes += builder.size + crossings.outline.size / 64;
    if (nodes > MOST_NODES) return null;
    shaders.push(optimise(phase));
  }
  const { frameStrides, arrayBytes, barriers } = crossings;
  return { shaders, frameStrides, arrayBytes, repeats: barriers.some((barrier) => barrier.loop) };
}
