import type { Body, Node, Shader } from './ir';

/** Past this depth a run of early returns stays flat, so that nesting does not grow with its length. */
const DEEPEST_NESTING = 24;
const NO_BLOCKS: ReadonlySet<number> = new Set();

function alwaysLeaves(body: Body, blocks: ReadonlySet<number>): boolean {
  const last = body.at(-1);
  if (last?.kind === 'if') return alwaysLeaves(last.whenTrue, blocks) && alwaysLeaves(last.whenFalse, blocks);
  return last?.kind === 'exit' && blocks.has(last.region);
}

/** `ending` holds the blocks that end where this body does. */
function simplifyBody(body: Body, ending: ReadonlySet<number>, depth: number): Body {
  const result: Node[] = [];
  for (const [index, node] of body.entries()) {
    const endingWithNode = index === body.length - 1 ? ending : NO_BLOCKS;
    if (node.kind === 'if') {
      const branches = [node.whenTrue, node.whenFalse];
      const leaving = depth < DEEPEST_NESTING ? branches.findIndex((branch) => alwaysLeaves(branch, ending)) : -1;
      if (leaving >= 0) branches[1 - leaving] = branches[1 - leaving].concat(body.slice(index + 1));
      const [whenTrue, whenFalse] = branches.map((branch) =>
        simplifyBody(branch, leaving >= 0 ? ending : endingWithNode, depth + 1),
      );
      result.push({ ...node, whenTrue, whenFalse });
      if (leaving >= 0) break;
    } else if (node.kind === 'block' || node.kind === 'loop') {
      const inner = node.kind === 'block' ? new Set(endingWithNode).add(node.id) : NO_BLOCKS;
      result.push({ ...node, body: simplifyBody(node.body, inner, depth + 1) });
    } else if (node.kind !== 'exit' || !ending.has(node.region)) result.push(node);
  }
  return result;
}

/** Turns `if (c) { a; return; } b;` into `if (c) a; else b;`, after which the block around it is not needed. */
export function simplifyExits(shader: Shader): Shader {
  return { ...shader, body: simplifyBody(shader.body, NO_BLOCKS, 0) };
}
