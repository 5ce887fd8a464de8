import type { Body, Node } from './ir';
import { bodiesOf } from './walk';

/** Where a node stands. Positions rise in execution order. */
export interface Place {
  readonly node: Node;
  readonly start: number;
  /** Past everything that the node holds. */
  readonly end: number;
  readonly parent: Place | null;
  /** The innermost loop around the node. */
  readonly loop: Place | null;
  /** The body that the node stands in. */
  readonly body: { readonly end: number };
  /** Whether the node holds an exit from a region around it. */
  readonly escapes: boolean;
}

export type Outline = ReadonlyMap<Node, Place>;

/** The map is in execution order. */
export function outlineOf(shaderBody: Body): Outline {
  const places = new Map<Node, Place>();
  const regionStarts = new Map<number, number>();
  let position = 0;

  /** Gives the start of the outermost region that the body leaves. */
  const visit = (nodes: Body, parent: Place | null): number => {
    const loop = parent?.node.kind === 'loop' ? parent : (parent?.loop ?? null);
    const body = { end: 0 };
    let outermost = Infinity;
    for (const node of nodes) {
      const place = { node, start: position++, end: 0, parent, loop, body, escapes: false };
      places.set(node, place);
      if (node.kind === 'block' || node.kind === 'loop') regionStarts.set(node.id, place.start);
      let target = node.kind === 'exit' ? regionStarts.get(node.region)! : Infinity;
      for (const inner of bodiesOf(node)) target = Math.min(target, visit(inner, place));
      place.escapes = target < place.start;
      place.end = position++;
      outermost = Math.min(outermost, target);
    }
    body.end = position++;
    return outermost;
  };
  visit(shaderBody, null);
  return places;
}

/** The node after which something defined at `position` is no longer needed by a use: the use, or a loop around it. */
export function extendOverLoops(use: Place, position: number): Place {
  let last = use;
  while (last.loop && last.loop.start > position) last = last.loop;
  return last;
}
