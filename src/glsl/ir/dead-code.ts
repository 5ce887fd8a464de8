import { type Definition, definitionsOfLoads, reach } from './definitions';
import type { Body, Exit, Load, LocalArray, Node, Shader, Store, StoreElement, Value, Variable } from './ir';
import { append } from './lists';
import { bodiesOf, mapBodies, operandsOf, writesMemory } from './walk';

export interface Pruned {
  readonly shader: Shader;
  /** Splits each variable into as many as it has unrelated uses. */
  readonly variableOf: (access: Load | Store) => Variable;
}

/** Loops stay even when they compute nothing, since an endless one must still be reported. */
const isRoot = (node: Node): boolean =>
  writesMemory(node) ||
  node.kind === 'loop' ||
  node.kind === 'discard' ||
  node.kind === 'barrier' ||
  node.kind === 'memoryBarrier';

/** Joins the definitions that flow into one another. */
function websOf(definitions: ReadonlySet<Definition>): (definition: Definition) => Variable {
  const parents = new Map<Definition, Definition>();
  const rootOf = (definition: Definition): Definition => {
    let root = definition;
    for (let parent = parents.get(root); parent; parent = parents.get(root)) {
      parents.set(root, parents.get(parent) ?? parent);
      root = parent;
    }
    return root;
  };
  for (const definition of definitions) {
    for (const source of definition.sources) {
      const [kept, joined] = [rootOf(definition), rootOf(source)];
      if (kept !== joined) parents.set(joined, kept);
    }
  }
  const variables = new Map<Definition, Variable>();
  return (definition) => {
    const root = rootOf(definition);
    if (!variables.has(root)) variables.set(root, { ...root.variable });
    return variables.get(root)!;
  };
}

/** Removes every node that no output and no side effect depends on. */
export function removeDeadCode(shader: Shader): Pruned {
  const ofLoad = definitionsOfLoads(shader.body);
  const parents = new Map<Node, Node>();
  const exits = new Map<number, Exit[]>();
  const elementStores = new Map<LocalArray, StoreElement[]>();
  const pending: (Node | Value)[] = shader.outputs.map((output) => output.value);

  const survey = (body: Body, parent: Node | null): void => {
    for (const node of body) {
      if (parent) parents.set(node, parent);
      if (isRoot(node)) pending.push(node);
      if (node.kind === 'exit') append(exits, node.region, node);
      if (node.kind === 'storeElement') append(elementStores, node.array, node);
      for (const inner of bodiesOf(node)) survey(inner, node);
    }
  };
  survey(shader.body, null);

  const live = new Set<Node>();
  const reached = new Set<Definition>();
  const ofStore = new Map<Store, Definition>();
  const keepStore = (definition: Definition): void => {
    if (!definition.store) return;
    ofStore.set(definition.store, definition);
    pending.push(definition.store);
  };
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (node.kind === 'constant' || live.has(node)) continue;
    live.add(node);
    const parent = parents.get(node);
    if (parent) pending.push(parent);
    for (const operand of operandsOf(node)) pending.push(operand);
    if (node.kind === 'result') pending.push(node.source);
    else if (node.kind === 'load') reach(ofLoad.get(node)!, reached, keepStore);
    else if (node.kind === 'block' || node.kind === 'loop') {
      for (const exit of exits.get(node.id) ?? []) pending.push(exit);
    } else if (node.kind === 'loadElement') {
      for (const store of elementStores.get(node.array) ?? []) pending.push(store);
      elementStores.delete(node.array);
    }
  }

  const sweep = (body: Body): Body => body.filter((node) => live.has(node)).map((node) => mapBodies(node, sweep));
  const webOf = websOf(reached);
  return {
    shader: { ...shader, body: sweep(shader.body) },
    variableOf: (access) => webOf((access.kind === 'load' ? ofLoad.get(access) : ofStore.get(access))!),
  };
}
