import { clampIndex } from './builder';
import { type Pruned, removeDeadCode } from './dead-code';
import { simplifyExits } from './exits';
import type { Body, LoadElement, LocalArray, Node, Region, Shader, StoreElement, Value, Variable } from './ir';
import { hoistLoopInvariants } from './loop-invariants';
import { Rebuilder } from './rebuild';
import { tripCount } from './trip-count';
import { walk } from './walk';

const MOST_ROUNDS = 4;
const MOST_UNROLLED_TRIPS = 33;
/** Nodes that one loop may unroll to; more where that may let an array become variables. */
const UNROLLED_SIZE = 600;
const UNROLLED_SIZE_WITH_ARRAYS = 2000;
/** Nodes that unrolling may add to a shader in one round. */
const UNROLLING_BUDGET = 4000;
/** A store to a variable costs the passes a step for each body around it; one to an array costs one in all. */
const SPLITTING_BUDGET = 50_000;

interface Summary {
  size: number;
  indexesArrays: boolean;
  readonly stored: Set<Variable | LocalArray>;
}

/** One copy of a shader, which also unrolls loops, splits variables, and breaks up arrays with constant indices. */
class Round extends Rebuilder {
  /** Whether another round would have new facts to work with. */
  restructured = false;
  private budget = UNROLLING_BUDGET;
  private readonly indexedArrays = new Set<LocalArray>();
  private readonly elements = new Map<LocalArray, Variable[]>();
  private readonly origins = new Map<Variable, Variable | LocalArray>();
  private readonly summaries = new Map<Region, Summary>();

  constructor(private readonly pruned: Pruned) {
    super();
    let steps = 0;
    walk(pruned.shader.body, (node, depth) => {
      if (node.kind === 'storeElement') steps += depth;
      if ('array' in node && (node.array.constant || node.index.kind !== 'constant' || steps > SPLITTING_BUDGET)) {
        this.indexedArrays.add(node.array);
      }
    });
  }

  protected override copyNode(node: Node): Value | void {
    const { b } = this;
    switch (node.kind) {
      case 'load':
        return b.load(this.variable(this.pruned.variableOf(node)));
      case 'store':
        return b.store(this.variable(this.pruned.variableOf(node)), this.map(node.value));
      case 'loadElement':
        return this.indexedArrays.has(node.array) ? super.copyNode(node) : b.load(this.element(node));
      case 'storeElement':
        if (this.indexedArrays.has(node.array)) return super.copyNode(node);
        return b.store(this.element(node), this.map(node.value));
      case 'loop':
        return this.copyLoop(node);
      default:
        return super.copyNode(node);
    }
  }

  protected override variable(original: Variable): Variable {
    const copy = super.variable(original);
    this.origins.set(copy, original);
    return copy;
  }

  private element({ array, index }: LoadElement | StoreElement): Variable {
    const variables = this.elements.get(array) ?? [];
    this.elements.set(array, variables);
    const position = index.kind === 'constant' ? clampIndex(index, array.length) : 0;
    variables[position] ??= this.b.variable(array.type);
    this.origins.set(variables[position], array);
    this.restructured = true;
    return variables[position];
  }

  private summarise(loop: Region): Summary {
    const known = this.summaries.get(loop);
    if (known) return known;
    const summary: Summary = { size: 0, indexesArrays: false, stored: new Set() };
    walk(loop.body, (node) => {
      summary.size++;
      summary.indexesArrays ||= 'array' in node && node.index.kind !== 'constant';
      if (node.kind === 'store') summary.stored.add(this.pruned.variableOf(node));
      if (node.kind === 'storeElement') summary.stored.add(node.array);
    });
    this.summaries.set(loop, summary);
    return summary;
  }

  private copyLoop(loop: Region): void {
    const { b } = this;
    const { size, indexesArrays, stored } = this.summarise(loop);
    const room = Math.min(indexesArrays ? UNROLLED_SIZE_WITH_ARRAYS : UNROLLED_SIZE, this.budget);
    const bitsOf = (value: Value | null): number | undefined => (value?.kind === 'constant' ? value.bits : undefined);
    const trips = tripCount(
      loop,
      {
        variableOf: this.pruned.variableOf,
        bitsOfVariable: (variable) => bitsOf(b.peek(this.variable(variable))),
        bitsOfOuterValue: (value) => bitsOf(this.map(value)),
      },
      // The last trip only tests the condition.
      Math.min(MOST_UNROLLED_TRIPS, Math.floor(room / size) + 2),
    );
    if (trips === null || (trips > 1 && this.budget <= 0)) {
      const mayStore = (variable: Variable): boolean => stored.has(this.origins.get(variable)!);
      return b.loop((end) => this.copyRegion(loop, end), mayStore);
    }

    this.budget -= size * (trips - 1);
    this.restructured = true;
    b.block((end) => {
      for (let trip = 0; trip < trips; trip++) this.copyRegion(loop, end);
    });
  }
}

function sizeOf(body: Body): number {
  let size = 0;
  walk(body, () => size++);
  return size;
}

/** Each round takes time in proportion to the shader's size, for a given depth of nesting. */
export function optimise(shader: Shader): Shader {
  let pruned = removeDeadCode(shader);
  for (let rounds = 0; rounds < MOST_ROUNDS; rounds++) {
    const before = sizeOf(pruned.shader.body);
    const round = new Round(pruned);
    pruned = removeDeadCode(round.copy(simplifyExits(pruned.shader)));
    // Another round costs as much as this one, and finds less.
    if (!round.restructured && sizeOf(pruned.shader.body) > 0.98 * before) break;
  }
  return hoistLoopInvariants(pruned.shader);
}
