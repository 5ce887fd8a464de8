import type { System, Value } from './ir';

const UNBOUNDED = 0xffffffff;
const DEEPEST_LOOK = 6;

/** The most that an int can be, read as unsigned, whatever the shader's inputs hold. */
export function upperBound(value: Value, boundOfSystem: (system: System) => number | null, depth = 0): number {
  if (value.kind === 'constant') return value.bits >>> 0;
  if (value.kind === 'system') return boundOfSystem(value) ?? UNBOUNDED;
  if (value.kind !== 'operation' || depth === DEEPEST_LOOK) return UNBOUNDED;
  const bound = (index: number): number => upperBound(value.operands[index], boundOfSystem, depth + 1);
  const second = value.operands[1];
  const constant = second?.kind === 'constant' ? second.bits >>> 0 : null;
  switch (value.operator) {
    case 'iadd':
      return Math.min(bound(0) + bound(1), UNBOUNDED);
    case 'imul':
      return Math.min(bound(0) * bound(1), UNBOUNDED);
    case 'iand':
    case 'umin':
      return Math.min(bound(0), bound(1));
    case 'iselect':
      return Math.max(bound(1), bound(2));
    case 'shl':
      return constant === null ? UNBOUNDED : Math.min(bound(0) * ((1 << constant) >>> 0), UNBOUNDED);
    case 'ushr':
      return bound(0) >>> (constant ?? 0);
    case 'udiv':
      return constant ? Math.floor(bound(0) / constant) : UNBOUNDED;
    case 'urem':
      return constant ? constant - 1 : UNBOUNDED;
    default:
      return UNBOUNDED;
  }
}
