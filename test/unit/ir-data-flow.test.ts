// Small random programs that are nothing but stores, loads and control flow, checked against every path through them.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { definitionsOfLoads, reach } from '../../src/glsl/ir/definitions';
import type { Body, Load, Node, Store } from '../../src/glsl/ir/ir';

const VARIABLES = [0, 1].map((id) => ({ id, type: 'int' }) as const);
const ANY = { kind: 'constant', id: 0, type: 'int', bits: 0 } as const;

function programFrom(choices: number[]): Body {
  let ids = 0;
  const choose = (limit: number) => (choices.pop() ?? 0) % limit;
  const load = (variable): Load => ({ kind: 'load', id: ids++, type: 'int', variable });
  const bodyIn = (regions: number[], depth: number): Body => {
    const body: Node[] = [];
    for (let length = choose(4); length > 0; length--) {
      const choice = choose(depth < 4 ? 8 : 3);
      const id = ids++;
      if (choice < 2) body.push({ kind: 'store', variable: VARIABLES[choose(2)], value: ANY });
      else if (choice === 2) body.push(load(VARIABLES[choose(2)]));
      else if (choice > 5)
        body.push({ kind: choice === 6 ? 'block' : 'loop', id, body: bodyIn([...regions, id], depth + 1) });
      else
        body.push({
          kind: 'if',
          condition: ANY,
          whenTrue: bodyIn(regions, depth + 1),
          whenFalse: bodyIn(regions, depth + 1),
        });
    }
    const leaves = regions.length > 0 && choose(3) === 1;
    return leaves ? [...body, { kind: 'exit', region: regions[choose(regions.length)] }] : body;
  };
  return [{ kind: 'block', id: -1, body: bodyIn([-1], 0) }, ...VARIABLES.map(load)];
}

/** Follows every path. A state is the last store to one variable, or null before any. */
function storesSeen(program: Body, variable): Map<Load, Set<Store | null>> {
  type States = Set<Store | null>;
  const seen = new Map<Load, States>();
  const leaving = new Map<number, States>();
  const union = (...sets: (States | undefined)[]) => new Set(sets.flatMap((set) => [...(set ?? [])]));
  const run = (body: Body, states: States): States => {
    for (const node of body) {
      if (states.size === 0) break;
      if (node.kind === 'store' && node.variable === variable) states = new Set([node]);
      else if (node.kind === 'load' && node.variable === variable) seen.set(node, union(seen.get(node), states));
      else if (node.kind === 'if') states = union(run(node.whenTrue, states), run(node.whenFalse, states));
      else if (node.kind === 'block') states = union(run(node.body, states), leaving.get(node.id));
      else if (node.kind === 'loop') {
        run(node.body, union(states, run(node.body, states)));
        states = union(leaving.get(node.id));
      } else if (node.kind === 'exit') {
        leaving.set(node.region, union(leaving.get(node.region), states));
        return new Set();
      }
    }
    return states;
  };
  run(program, new Set([null]));
  return seen;
}

test('a load is given every store that some path brings to it', () => {
  const property = fc.property(fc.array(fc.nat(839), { minLength: 80, maxLength: 80 }), (choices) => {
    const program = programFrom([...choices]);
    const definitions = definitionsOfLoads(program);
    for (const [load, stores] of VARIABLES.flatMap((variable) => [...storesSeen(program, variable)])) {
      const found = new Set<Store | null>();
      reach(definitions.get(load)!, new Set(), ({ store, sources }) => sources.length === 0 && found.add(store));
      expect([...stores].every((store) => found.has(store))).toBe(true);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 5000 });
});
