/** Decides which nodes of a fragment shader each phase runs, and where in a frame the values between phases lie. */
import { Dependencies, type Part } from '../../../glsl/ir/dependencies';
import type { Input, Node, Shader, System, TextureAccess, Value } from '../../../glsl/ir/ir';
import { append } from '../../../glsl/ir/lists';
import { costOfOperator } from '../../../glsl/ir/speculation';
import { isSizeQuery } from '../../../glsl/ir/uniformity';
import { isFiltering, operandsOf } from '../../../glsl/ir/walk';

/** Lookups that wait for more than this many others in a row are not batched. */
const MOST_ROUNDS = 6;
/** In instructions. In a longer loop V8 spills nearly every value, and the processor overlaps no rounds. */
const PIECE_LENGTH = 64;
/** A shorter shader gains less from pieces than it pays for passing values between them. */
const SHORTEST_CUT = 256;
/** About as many as a shader is cut into, however long it is. */
const MOST_PIECES = 24;

const isBatchable = (node: Node): node is TextureAccess =>
  node.kind === 'texture' && isFiltering(node) && !node.sampler.index;

export const isSource = (node: Node | Value): node is Input | System => node.kind === 'input' || node.kind === 'system';

/** Vectors of the frame, from the phase that writes them to the last that reads them. */
interface Tenancy {
  readonly vectors: number;
  readonly first: number;
  last: number;
}

export class Schedule {
  readonly phases: Set<Part>[] = [];
  /** Of the batched lookups, and of the values that a later phase reads. */
  readonly slots = new Map<Node | Value, number>();
  frameVectors = 0;
  readonly inPieces: boolean;
  private readonly dependencies: Dependencies;
  private readonly invariants = new Set<Node | Value>();
  private readonly firstPhases = new Map<Part, number>();
  private readonly tenancies = new Map<Node, Tenancy>();
  private readonly pieceLength: number;

  /** `nodes` are all the shader's, in order. */
  constructor(
    private readonly nodes: readonly Node[],
    { body, outputs }: Shader,
  ) {
    const dependencies = (this.dependencies = new Dependencies(body));
    const { inRegions } = dependencies;
    for (const node of nodes) if (this.isInvariant(node)) this.invariants.add(node);
    const length = this.lengthOf(nodes);
    this.inPieces = length >= SHORTEST_CUT;
    this.pieceLength = this.inPieces ? Math.max(PIECE_LENGTH, length / MOST_PIECES) : Infinity;
    const discards = nodes.filter(({ kind }) => kind === 'discard');
    // Every later phase repeats a discard, which it cannot do for one in a region.
    const unrepeatable = discards.filter((node) => inRegions.has(node));
    let waiting = nodes.filter(isBatchable).filter((node) => !inRegions.has(node));

    for (let round = 0; round < MOST_ROUNDS && waiting.length > 0; round++) {
      const pending = new Set<Node>(waiting);
      const results = nodes.filter((node) => node.kind === 'result' && pending.has(node.source));
      const blocked = dependencies.dependingOn([...results, ...unrepeatable]);
      const ready = waiting.filter((access) => !blocked.has(access));
      if (ready.length === 0) break;
      this.addInPieces([...ready, ...discards.filter((node) => !blocked.has(node))], unrepeatable, ready);
      waiting = waiting.filter((access) => blocked.has(access));
    }
    const loops = nodes.filter(({ kind }) => kind === 'loop');
    const values = outputs.flatMap(({ value }) => (value.kind === 'constant' ? [] : [value]));
    this.addInPieces([...values, ...discards, ...loops], unrepeatable, []);
    this.assignSlots();
  }

  /** A vector that all phases may use. */
  reserve(): number {
    return this.frameVectors++;
  }

  slotOf(value: Value): number {
    const batched = value.kind === 'result' && this.slots.has(value.source);
    return batched ? this.slots.get(value.source)! + value.component : this.slots.get(value)!;
  }

  private lengthOf(nodes: readonly Node[]): number {
    const lengthOfOne = (node: Node): number =>
      node.kind === 'operation' && !this.invariants.has(node) ? costOfOperator(node.operator) : 0;
    return nodes.reduce((sum, node) => sum + lengthOfOne(node), 0);
  }

  private addInPieces(roots: readonly Part[], unrepeatable: readonly Node[], batched: readonly TextureAccess[]): void {
    const needed = this.dependencies.neededBy(roots, (part) => !this.firstPhases.has(part));
    const last = this.dependencies.dependingOn(unrepeatable);
    const isWork = (node: Node): boolean =>
      node.kind === 'operation' || (node.kind === 'result' && !this.tenancies.has(node.source));
    const work = this.nodes.filter(
      (node) => isWork(node) && needed.has(node) && !last.has(node) && !this.invariants.has(node),
    );
    const total = this.lengthOf(work);
    const pieces = Math.round(total / this.pieceLength);
    const discards = this.nodes.filter((node) => node.kind === 'discard');
    let [piece, length, cuts] = [[] as Node[], 0, 1];
    for (const node of work) {
      length += this.lengthOf([node]);
      if (!this.firstPhases.has(node)) piece.push(node);
      if (cuts >= pieces || length < (cuts * total) / pieces) continue;
      if (piece.length > 0) this.addPhase([...piece, ...discards.filter((each) => this.firstPhases.has(each))]);
      [piece, cuts] = [[], cuts + 1];
    }
    const first = this.addPhase(roots);
    for (const access of batched) {
      this.tenancies.set(access, { vectors: Math.max(4, operandsOf(access).length), first, last: first });
    }
  }

  private addPhase(roots: readonly Part[]): number {
    const index = this.phases.length;
    const phase = this.dependencies.neededBy(roots, (part) => !('kind' in part) || !this.comesFromEarlier(part));
    for (const part of phase) if (!this.firstPhases.has(part)) this.firstPhases.set(part, index);
    this.phases.push(phase);
    return index;
  }

  /** Whether the phase being added can leave the node out. If it is a value, the frame keeps it until then. */
  private comesFromEarlier(node: Node): boolean {
    const last = this.phases.length;
    const kept = this.tenancies.get(node.kind === 'result' && this.tenancies.has(node.source) ? node.source : node);
    if (kept) {
      kept.last = last;
      return true;
    }
    const first = isSource(node) ? 0 : this.firstPhases.get(node);
    if (first === undefined || first === last || this.isRepeated(node)) return false;
    if ('type' in node) this.tenancies.set(node, { vectors: 1, first, last });
    return true;
  }

  /**
   * A lookup that is not batched is made again for a component that no earlier phase wanted. Bits that are only moved
   * would, as inputs, be taken for computed ones, whose NaNs are made canonical.
   */
  private isRepeated(node: Node): boolean {
    if (['if', 'discard', 'texture', 'loadMemory'].includes(node.kind)) return true;
    return this.invariants.has(node) || (node.kind === 'operation' && node.operator === 'bitsToFloat');
  }

  private isInvariant(node: Node): boolean {
    if (node.kind === 'result') return this.invariants.has(node.source);
    if (!['operation', 'loadMemory', 'memorySize'].includes(node.kind) && !isSizeQuery(node)) return false;
    return operandsOf(node).every((value) => value.kind === 'constant' || this.invariants.has(value));
  }

  /** Room is used again from the phase after its last reader, by a tenancy of the same size. */
  private assignSlots(): void {
    const vacant = new Map<number, number[]>();
    for (let phase = 0; phase < this.phases.length; phase++) {
      for (const [node, { vectors, first }] of this.tenancies) {
        if (first === phase)
          this.slots.set(node, vacant.get(vectors)?.pop() ?? (this.frameVectors += vectors) - vectors);
      }
      for (const [node, { vectors, last }] of this.tenancies) {
        if (last === phase) append(vacant, vectors, this.slots.get(node)!);
      }
    }
  }
}
