/** Rough costs of nodes, for fuel, for the size of jobs, and for choosing how to run a shader. */
import type { Node, Operation, Operator, Value, Variable } from '../../../glsl/ir/ir';
import { isSlow } from '../../../glsl/ir/speculation';
import { operandsOf } from '../../../glsl/ir/walk';

/** A processor overlaps one vector with the next by itself, up to about this many instructions. */
const OVERLAPPED_INSTRUCTIONS = 120;
/** Past this, doubling the code costs more in compile time than it gains. */
const MOST_PAIRED_INSTRUCTIONS = 3000;

const SHIFTS: ReadonlySet<Operator> = new Set<Operator>(['shl', 'sshr', 'ushr']);

function weightOfOperation({ operator, operands }: Operation): number {
  if (isSlow(operator)) return 16;
  if (SHIFTS.has(operator) && operands[1].kind !== 'constant') return 8;
  return operator === 'fdiv' || operator === 'sqrt' ? 4 : 1;
}

/** In instructions. */
export function weightOf(node: Node): number {
  if (node.kind === 'operation') return weightOfOperation(node);
  if (node.kind === 'texture') return 256;
  if (node.kind === 'image' || node.kind === 'atomic') return 64;
  if (node.kind === 'loadMemory' && node.offset.kind === 'constant') return 1;
  return 'memory' in node || 'array' in node || node.kind === 'interpolate' || node.kind === 'loop' ? 8 : 1;
}

/** The instructions that stand in the kernel itself: a lookup is a call. */
export const lengthOf = (node: Node): number => (node.kind === 'texture' ? 16 : weightOf(node));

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
