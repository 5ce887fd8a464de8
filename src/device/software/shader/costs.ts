/** Rough costs of nodes, for fuel, for the size of jobs, and for choosing how to run a shader. */
import { isExpanded } from '../../../glsl/ir/expansions';
import type { Node, Value, Variable } from '../../../glsl/ir/ir';
import { operandsOf } from '../../../glsl/ir/walk';

/** A processor overlaps one vector with the next by itself, up to about this many instructions. */
const OVERLAPPED_INSTRUCTIONS = 120;
/** Past this, doubling the code costs more in compile time than it gains. */
const MOST_PAIRED_INSTRUCTIONS = 3000;

/** In instructions. */
export function weightOf(node: Node): number {
  if (node.kind === 'operation') return isExpanded(node.operator) ? 16 : /div|rem|sqrt/.test(node.operator) ? 4 : 1;
  if (node.kind === 'texture' || node.kind === 'image' || node.kind === 'atomic') return 64;
  return node.kind === 'loadMemory' || node.kind === 'storeMemory' || 'array' in node ? 4 : 1;
}

/**
 * Whether the nodes, in execution order, would mostly wait for one another. An instruction's result takes about three
 * cycles, in which six or more could start: so they do when a sixth of them form one chain, as those of a loop often do.
 */
export function isLatencyBound(nodes: readonly Node[]): boolean {
  const chains = new Map<Node | Value | Variable, number>();
  let [total, longest] = [0, 0];
  for (const node of nodes) {
    const sources = node.kind === 'load' ? [node.variable] : operandsOf(node);
    const chain = weightOf(node) + Math.max(0, ...sources.map((source) => chains.get(source) ?? 0));
    chains.set(node.kind === 'store' ? node.variable : node, chain);
    total += weightOf(node);
    longest = Math.max(longest, chain);
  }
  if (total > MOST_PAIRED_INSTRUCTIONS) return false;
  return nodes.some(({ kind }) => kind === 'loop') || (total > OVERLAPPED_INSTRUCTIONS && 6 * longest > total);
}
