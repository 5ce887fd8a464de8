import { isExpanded } from './expansions';
import type { Body, Node, Operator } from './ir';

const DIVISIONS: ReadonlySet<Operator> = new Set<Operator>(['sdiv', 'udiv', 'srem', 'urem']);

/** Whether the operator takes some twenty instructions. */
export const isSlow = (operator: Operator): boolean => isExpanded(operator) || DIVISIONS.has(operator);

export const costOfOperator = (operator: Operator): number => (isSlow(operator) ? 20 : 1);

function costOf(node: Node): number {
  switch (node.kind) {
    case 'load':
      return 0;
    case 'store':
    case 'input':
    case 'system':
      return 1;
    case 'operation':
      return costOfOperator(node.operator);
    case 'loadMemory':
      return node.memory === 'uniforms' && node.offset.kind === 'constant' ? 0 : Infinity;
    default:
      return Infinity;
  }
}

/** Roughly the instructions that running a body needlessly would waste; infinite if that would be seen. */
export function costOfSpeculating(body: Body): number {
  return body.reduce((sum, node) => sum + costOf(node), 0);
}
