import { type Definition, definitionsOfLoads, reach } from './definitions';
import type { Body, Variable } from './ir';
import type { Outline, Place } from './outline';

/** From the start of one node to the end of another. The first one's body holds the last. */
export interface Lifetime {
  first: Place;
  last: Place;
}

export function extendLifetime<Key>(lifetimes: Map<Key, Lifetime>, key: Key, place: Place): void {
  const lifetime = lifetimes.get(key) ?? { first: place, last: place };
  lifetimes.set(key, lifetime);
  if (place.start < lifetime.first.start) lifetime.first = place;
  if (place.end > lifetime.last.end) lifetime.last = place;
  while (lifetime.first.body.end < lifetime.last.end) lifetime.first = lifetime.first.parent!;
}

/** Outside its lifetime, nothing that a variable holds is ever loaded. */
export function variableLifetimes(body: Body, outline: Outline): Map<Variable, Lifetime> {
  const lifetimes = new Map<Variable, Lifetime>();
  for (const [node, place] of outline) {
    if (node.kind === 'load' || node.kind === 'store') extendLifetime(lifetimes, node.variable, place);
  }
  const reached = new Set<Definition>();
  for (const definition of definitionsOfLoads(body).values()) {
    reach(definition, reached, ({ variable, loop }) => loop && extendLifetime(lifetimes, variable, outline.get(loop)!));
  }
  return lifetimes;
}
