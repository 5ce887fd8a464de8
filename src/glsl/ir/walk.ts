import type { Body, Memory, Node, TextureAccess, Value } from './ir';

/** Visits every node in execution order, each before those that it holds. */
export function walk(body: Body, visit: (node: Node, depth: number) => void, depth = 0): void {
  for (const node of body) {
    visit(node, depth);
    if (node.kind === 'if') {
      walk(node.whenTrue, visit, depth + 1);
      walk(node.whenFalse, visit, depth + 1);
    } else if (node.kind === 'block' || node.kind === 'loop') walk(node.body, visit, depth + 1);
  }
}

export function bodiesOf(node: Node): readonly Body[] {
  if (node.kind === 'if') return [node.whenTrue, node.whenFalse];
  return node.kind === 'block' || node.kind === 'loop' ? [node.body] : [];
}

/** A copy of a node with each of its bodies replaced. */
export function mapBodies(node: Node, map: (body: Body) => Body): Node {
  if (node.kind === 'if') return { ...node, whenTrue: map(node.whenTrue), whenFalse: map(node.whenFalse) };
  return node.kind === 'block' || node.kind === 'loop' ? { ...node, body: map(node.body) } : node;
}

const indexOf = (memory: Memory): Value | null => (typeof memory === 'string' ? null : memory.index);
const present = (...values: (Value | null)[]): Value[] => values.filter((value) => value !== null);

/** The values that a node reads. A `result` also depends on its source, which is no value. */
export function operandsOf(node: Node | Value): readonly Value[] {
  switch (node.kind) {
    case 'operation':
    case 'interpolate':
      return node.operands;
    case 'store':
      return [node.value];
    case 'loadElement':
      return [node.index];
    case 'storeElement':
      return [node.index, node.value];
    case 'loadMemory':
      return present(indexOf(node.memory), node.offset);
    case 'storeMemory':
      return present(indexOf(node.memory), node.offset, node.value);
    case 'memorySize':
      return present(node.memory.index);
    case 'atomic':
      return present(indexOf(node.memory), node.offset, node.value, node.expected);
    case 'texture': {
      const { sampler, coordinates, level, reference, gradients, offsets } = node;
      return present(sampler.index, ...coordinates, level, reference, ...gradients, ...offsets);
    }
    case 'image':
      return present(node.image.index, ...node.coordinates, ...node.data);
    case 'if':
      return [node.condition];
    default:
      return [];
  }
}

/** Whether the node changes a buffer, shared memory or an image. */
export function writesMemory(node: Node): boolean {
  if (node.kind === 'image') return node.mode !== 'load' && node.mode !== 'size';
  return node.kind === 'storeMemory' || node.kind === 'atomic';
}

/** Whether the lookup gives a filtered colour or comparison. */
export const isFiltering = ({ mode }: TextureAccess): boolean =>
  mode === 'sample' || mode === 'lod' || mode === 'gradient';

/** Whether the node compares neighbouring fragments. */
export function takesDerivatives(node: Node): boolean {
  if (node.kind === 'texture') return node.mode === 'sample' || node.mode === 'queryLod';
  return node.kind === 'operation' && node.operator.startsWith('dFd');
}
