/**
 * The entries of every folder must have an order in which values are imported from earlier ones alone. A subfolder counts
 * as one entry. So does each of the folder's own files: `errors.ts` may lie below a subfolder and `context.ts` above it,
 * but no file both. Files alone may form a cycle, as the parts of a recursive parser do.
 */
import type { Import } from './imports';

/** For each entry, those beside it that it imports, each with one import that shows it. A folder's name ends in `/`. */
type Graph = Map<string, Map<string, Import>>;

/** The entries of the deepest folder that holds both files. */
function entriesHolding(...files: [string, string]): string[] {
  const [first, second] = files.map((file) => file.split(/(?<=\/)/));
  const depth = first.findIndex((part, at) => part !== second[at]);
  return [first, second].map((parts) => parts.slice(0, depth + 1).join(''));
}

function graphOf(imports: readonly Import[]): Graph {
  const graph: Graph = new Map();
  for (const each of imports) {
    if (each.typesOnly || each.target === null) continue;
    const [from, to] = entriesHolding(each.file, each.target);
    graph.set(from, (graph.get(from) ?? new Map()).set(to, each));
  }
  return graph;
}

/** Breadth first: a map's iterator also visits what is added on the way. */
function shortestCycle(graph: Graph, start: string): Map<string, Import> | null {
  const routes = new Map([[start, new Map<string, Import>()]]);
  for (const [entry, route] of routes) {
    for (const [next, step] of graph.get(entry) ?? []) {
      const longer = new Map(route).set(entry, step);
      if (next === start) return longer;
      if (!routes.has(next)) routes.set(next, longer);
    }
  }
  return null;
}

/** Every folder that is in a cycle is named by at least one fault. */
export function cycleFaults(imports: readonly Import[]): string[] {
  const graph = graphOf(imports);
  const named = new Set<string>();
  return [...graph.keys()].flatMap((entry) => {
    const cycle = entry.endsWith('/') && !named.has(entry) && shortestCycle(graph, entry);
    if (!cycle) return [];
    for (const member of cycle.keys()) named.add(member);
    const steps = [...cycle.values()].map(({ file, target }) => `\n  ${file} imports ${target}`);
    return [`values are imported in a cycle, ${[...cycle.keys(), entry].join(' → ')}:${steps.join('')}`];
  });
}
