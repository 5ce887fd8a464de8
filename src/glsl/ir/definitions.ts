/** Finds the stores that each load can see, as static single assignment would, without changing the shader. */
import type { Body, Load, Region, Store, Variable } from './ir';
import { append } from './lists';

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
  /** Variables that have gone back to an earlier definition since the last exit. */
  readonly rewound: Variable[];
  exits: number;
  /** How many loops are open directly inside it. */
  readonly loopDepth: number;
  readonly arrivals: Map<Variable, Definition[]>;
  /** Variables that had been stored to by the first exit. The others may leave as they came in. */
  readonly alwaysStored: Set<Variable>;
}

interface OpenLoop {
  readonly region: Region;
  readonly headers: Map<Variable, Definition>;
  /** The regions around it that it has exits to. These may be taken in any round, so they see all that it stores. */
  readonly leavesFor: Set<OpenRegion>;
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
    for (const region of this.regions.values()) {
      if (region.seen <= mark) continue;
      region.seen = mark;
      for (const variable of stored.keys()) region.rewound.push(variable);
    }
    return stored;
  }

  private arrive(region: OpenRegion): void {
    const changed = this.log.slice(region.seen).map(({ variable }) => variable);
    for (const variable of changed.concat(region.rewound.splice(0))) {
      append(region.arrivals, variable, this.get(variable));
      if (region.exits === 0) region.alwaysStored.add(variable);
    }
    region.seen = this.log.length;
    region.exits++;
    for (const loop of this.loops.slice(region.loopDepth)) loop.leavesFor.add(region);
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
    const loop: OpenLoop | null =
      node.kind === 'loop' ? { region: node, headers: new Map(), leavesFor: new Set() } : null;
    if (loop) this.loops.push(loop);
    const loopDepth = this.loops.length;
    const region: OpenRegion = {
      seen: mark,
      rewound: [],
      exits: 0,
      loopDepth,
      arrivals: new Map(),
      alwaysStored: new Set(),
    };
    this.regions.set(node.id, region);
    const fallsThrough = this.visit(node.body);
    if (fallsThrough && !loop) this.arrive(region);
    this.regions.delete(node.id);

    const results = Array.from(this.rewind(mark), ([variable, last]) => {
      const entry = this.get(variable);
      if (loop && fallsThrough) entry.sources.push(last);
      for (const outer of loop?.leavesFor ?? []) append(outer.arrivals, variable, entry);
      const sources = region.arrivals.get(variable) ?? [];
      if (!region.alwaysStored.has(variable)) sources.push(entry);
      return { variable, sources };
    });
    if (loop) this.loops.pop();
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
