/** Finds the memory accesses that are made together: one bounds check, and one instruction for each lane. */
import type { Body, LoadMemory, Memory, Node, StoreMemory } from '../../../glsl/ir/ir';
import type { Uniformity } from '../../../glsl/ir/uniformity';
import { bodiesOf, writesMemory } from '../../../glsl/ir/walk';

/** Loads are made where the first of a group stands, and stores where the last does. */
export interface AccessGroups {
  readonly loads: Map<LoadMemory, LoadMemory[]>;
  readonly stores: Map<StoreMemory, StoreMemory[]>;
}

const keyOf = (memory: Memory): string => (typeof memory === 'string' ? memory : `${memory.first} ${memory.index?.id}`);

const isOrdering = (node: Node): boolean =>
  writesMemory(node) ||
  bodiesOf(node).length > 0 ||
  ['exit', 'discard', 'barrier', 'memoryBarrier', 'image'].includes(node.kind);

function continuesRun(run: readonly StoreMemory[], store: StoreMemory): boolean {
  const last = run.at(-1);
  if (!last || run.length === 4 || keyOf(last.memory) !== keyOf(store.memory)) return false;
  return last.offset === store.offset && last.displacement + 4 === store.displacement;
}

export function groupAccesses(shaderBody: Body, uniformity: Uniformity): AccessGroups {
  const groups: AccessGroups = { loads: new Map(), stores: new Map() };
  // Lanes that share a word, or whose words are adjacent, take one instruction anyway.
  const isScattered = ({ offset }: LoadMemory | StoreMemory): boolean => ![0, 4].includes(uniformity.strideOf(offset)!);

  const visit = (body: Body): void => {
    const openLoads = new Map<string, LoadMemory[]>();
    let run: StoreMemory[] = [];
    for (const node of body) {
      if (node.kind === 'loadMemory') {
        const key = `${keyOf(node.memory)} ${node.offset.id} ${node.displacement >> 4}`;
        const group = (isScattered(node) && openLoads.get(key)) || [];
        group.push(node);
        openLoads.set(key, group);
        groups.loads.set(node, group);
        if (node.memory !== 'uniforms') run = [];
      } else if (node.kind === 'storeMemory') {
        if (!isScattered(node) || !continuesRun(run, node)) run = [];
        run.push(node);
        groups.stores.set(node, run);
      } else if (isOrdering(node)) run = [];
      if (openLoads.size > 0 && isOrdering(node)) openLoads.clear();
      for (const inner of bodiesOf(node)) visit(inner);
    }
  };
  visit(shaderBody);
  return groups;
}
