/** Rough costs of nodes, for fuel, for the size of jobs, and for choosing how to run a shader. */
import type { Node, Operation, Operator } from '../../../glsl/ir/ir';
import { isSlow } from '../../../glsl/ir/speculation';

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
const lengthOf = (node: Node): number => (node.kind === 'texture' ? 16 : weightOf(node));

export const lengthOfAll = (nodes: readonly Node[]): number => nodes.reduce((sum, node) => sum + lengthOf(node), 0);
