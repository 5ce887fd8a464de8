/** What must run before each node of a shader that writes no memory, if the shader is to be run in parts. */
import type { Body, LocalArray, Node, Region, Variable } from './ir';
import { append } from './lists';
import { bodiesOf, operandsOf } from './walk';

export type Part = Node | Variable | LocalArray;

/** A variable needs all its accesses and a region all its nodes, as each of those needs it, so they stay together. */
export class Dependencies {
  /** The nodes that stand in a block or a loop. */
  readonly inRegions = new Set<Node>();
  private readonly needed = new Map<Part, Part[]>();
  private readonly needing = new Map<Part, Part[]>();
  private lastDiscard: Node | null = null;

  constructor(body: Body) {
    this.visit(body, null, null);
  }

  /** The roots and all that they need, leaving out what `isWanted` refuses and what only that needs. */
  neededBy(roots: readonly Part[], isWanted: (part: Part) => boolean): Set<Part> {
    return reachable(this.needed, roots, isWanted);
  }

  /** The roots and all that needs them. */
  dependingOn(roots: readonly Part[]): Set<Part> {
    return reachable(this.needing, roots, () => true);
  }

  private visit(body: Body, parent: Node | null, region: Region | null): void {
    for (const node of body) {
      for (const operand of operandsOf(node)) if (operand.kind !== 'constant') this.link(node, operand);
      if (parent) this.link(node, parent);
      if (region) {
        this.link(region, node);
        this.inRegions.add(node);
      }
      if (node.kind === 'result') this.link(node, node.source);
      const storage = 'variable' in node ? node.variable : 'array' in node && !node.array.constant && node.array;
      if (storage) {
        this.link(node, storage);
        this.link(storage, node);
      }
      // A loop may be endless for the fragments that were discarded before it.
      if ((node.kind === 'loop' || node.kind === 'discard') && this.lastDiscard) this.link(node, this.lastDiscard);
      if (node.kind === 'discard') this.lastDiscard = node;
      const outermost = region ?? (node.kind === 'block' || node.kind === 'loop' ? node : null);
      for (const inner of bodiesOf(node)) this.visit(inner, node, outermost);
    }
  }

  private link(part: Part, needed: Part): void {
    append(this.needed, part, needed);
    append(this.needing, needed, part);
  }
}

function reachable(edges: Map<Part, Part[]>, roots: readonly Part[], isWanted: (part: Part) => boolean): Set<Part> {
  const found = new Set(roots.filter(isWanted));
  for (const part of found) for (const next of edges.get(part) ?? []) if (isWanted(next)) found.add(next);
  return found;
}
