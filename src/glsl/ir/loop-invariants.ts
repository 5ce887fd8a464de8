import type { Body, Node, Shader, Value } from './ir';
import { mapBodies, operandsOf } from './walk';

/** Each stays alive throughout the loop, and a device has room for only so many. */
const MOST_MOVED = 128;

const isMovable = (node: Node): boolean =>
  node.kind === 'operation' ||
  node.kind === 'input' ||
  node.kind === 'system' ||
  (node.kind === 'loadMemory' && node.memory === 'uniforms');

function hoistFrom(body: Body): Body {
  return body.flatMap((original): Node[] => {
    const node = mapBodies(original, hoistFrom);
    if (node.kind !== 'loop') return [node];
    const staying = new Set<Node | Value>();
    const moved: Node[] = [];
    for (const inner of node.body) {
      const moves =
        moved.length < MOST_MOVED && isMovable(inner) && !operandsOf(inner).some((value) => staying.has(value));
      if (moves) moved.push(inner);
      else staying.add(inner);
    }
    return [...moved, { ...node, body: node.body.filter((inner) => staying.has(inner)) }];
  });
}

/** Moves what every round of a loop computes alike to just before it. What stands in a branch stays there. */
export function hoistLoopInvariants(shader: Shader): Shader {
  return { ...shader, body: hoistFrom(shader.body) };
}
