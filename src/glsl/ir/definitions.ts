/** Finds the stores that each load can see, as static single assignment would, without changing the shader. */
import type { Body, Load, Region, Store, Variable } from './ir';

/** A store, the zero that a variable starts as, or a point where several of these meet. */
export interface Definition {
  readonly variable: Variable;
  readonly store: Store | null;
  readonly sources: Definition[];
  /** Set where the value from before a loop meets the value from its last round. */
  readonly loop: Region | null;
  readonly loopDepth: number;
}

interface OpenRegion {
  /** How much of the log the exits so far have seen. */
  seen: number;
  exits: number;
  readonly arrivals: Map<Variable, Definition[]>;
  /** Variables that had been stored to by the first exit. The others may leave as they came in. */
  readonly alwaysStored: Set<Variable>;
}

interface OpenLoop {
  readonly region: Region;
  readonly headers: Map<Variable, Definition>;
}

type Stored = Map<Variable, Definition>;

class Tracker {
  readonly ofLoad = new Map<Load, Definition>();
  private readonly current = new Map<Variable, Definition>();
  private readonly log: { variable: Variable; before: Definition }[] = [];
  private readonly regions = new Map<number, OpenRegion>();
  private readonly loops: OpenLoop[] = [];

  /** Says whether the body's end is reached. */
  visit(body: Body): boolean {
    for (const node of body) {
      if (node.kind === 'load') this.ofLoad.set(node, this.get(node.variable));
      else if (node.kind === 'store') this.set(this.define(node.variable, [], node));
      else if (node.kind === 'if') {
        if (!this.visitBranches(node.whenTrue, node.whenFalse)) return false;
      } else if (node.kind === 'block' || node.kind === 'loop') this.visitRegion(node);
      else if (node.kind === 'exit') {
        this.arrive(this.regions.get(node.region)!);
        return false;
      }
    }
    return true;
  }

  private define(variable: Variable, sources: Definition[], store: Store | null = null): Definition {
    return { variable, store, sources, loop: null, loopDepth: this.loops.length };
  }

  private latest(variable: Variable): Definition {
    let definition = this.current.get(variable);
    if (!definition) this.current.set(variable, (definition = { ...this.define(variable, []), loopDepth: 0 }));
    return definition;
  }

  private get(variable: Variable): Definition {
    let definition = this.latest(variable);
    while (definition.loopDepth < this.loops.length) {
      const { region, headers } = this.loops[definition.loopDepth];
      const loopDepth = definition.loopDepth + 1;
      definition = headers.get(variable) ?? { variable, store: null, sources: [definition], loop: region, loopDepth };
      headers.set(variable, definition);
    }
    return definition;
  }

  private set(definition: Definition): void {
    const { variable } = definition;
    this.log.push({ variable, before: this.latest(variable) });
    this.current.set(variable, definition);
  }

  private rewind(mark: number): Stored {
    const stored: Stored = new Map();
    if (mark === this.log.length) return stored;
    for (const { variable, before } of this.log.splice(mark).toReversed()) {
      if (!stored.has(variable)) stored.set(variable, this.latest(variable));
      this.current.set(variable, before);
    }
    for (const region of this.regions.values()) region.seen = Math.min(region.seen, mark);
    return stored;
  }

  private arrive(region: OpenRegion): void {
    for (const { variable } of this.log.slice(region.seen)) {
      const arrivals = region.arrivals.get(variable) ?? [];
      region.arrivals.set(variable, arrivals);
      arrivals.push(this.get(variable));
      if (region.exits === 0) region.alwaysStored.add(variable);
    }
    region.seen = this.log.length;
    region.exits++;
  }

  private visitBranches(...bodies: Body[]): boolean {
    const mark = this.log.length;
    const branches = bodies.map((body) => ({ fallsThrough: this.visit(body), stored: this.rewind(mark) }));
    const arrivals = branches.filter((branch) => branch.fallsThrough);
    for (const variable of new Set(branches.flatMap(({ stored }) => [...stored.keys()]))) {
      const sources = arrivals.map(({ stored }) => stored.get(variable) ?? this.get(variable));
      this.set(this.define(variable, sources));
    }
    return arrivals.length > 0;
  }

  private visitRegion(node: Region): void {
    const mark = this.log.length;
    const region: OpenRegion = { seen: mark, exits: 0, arrivals: new Map(), alwaysStored: new Set() };
    const isLoop = node.kind === 'loop';
    this.regions.set(node.id, region);
    if (isLoop) this.loops.push({ region: node, headers: new Map() });
    const fallsThrough = this.visit(node.body);
    if (fallsThrough && !isLoop) this.arrive(region);
    this.regions.delete(node.id);

    const results = Array.from(this.rewind(mark), ([variable, last]) => {
      const entry = this.get(variable);
      if (isLoop && fallsThrough) entry.sources.push(last);
      const sources = region.arrivals.get(variable) ?? [];
      if (!region.alwaysStored.has(variable)) sources.push(entry);
      return { variable, sources };
    });
    if (isLoop) this.loops.pop();
    for (const { variable, sources } of results) this.set(this.define(variable, sources));
  }
}

export function definitionsOfLoads(body: Body): Map<Load, Definition> {
  const tracker = new Tracker();
  tracker.visit(body);
  return tracker.ofLoad;
}

/** Adds a definition and all that flow into it to `reached`, and visits those that were not there yet. */
export function reach(first: Definition, reached: Set<Definition>, visit: (definition: Definition) => void): void {
  const pending = [first];
  for (let definition = pending.pop(); definition; definition = pending.pop()) {
    if (reached.has(definition)) continue;
    reached.add(definition);
    visit(definition);
    for (const source of definition.sources) pending.push(source);
  }
}
