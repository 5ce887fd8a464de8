/** How values and control flow vary between invocations that run side by side, in lanes. */
import type {
  Body,
  If,
  Input,
  LoadMemory,
  Node,
  Operation,
  Region,
  Store,
  StoreMemory,
  System,
  Value,
  Variable,
} from './ir';
import type { Lifetime } from './lifetimes';
import type { Outline } from './outline';
import { operandsOf } from './walk';

/** What each lane adds to the lane before it: 0 where all agree, null where nothing is known. Only ints have others. */
export type Stride = number | null;

/** Undefined leaves a load to follow from its address. */
export type StrideOfSource = (source: Input | System | LoadMemory | StoreMemory) => Stride | undefined;

/** Passes that may find variables to vary one by one, before all are taken to. */
const MOST_PASSES = 8;

/** The innermost branch or region in which some lanes are paused. */
interface Divergence {
  readonly start: number;
  readonly end: number;
}

export class Uniformity {
  private readonly strides = new Map<Value | Variable, Stride>();
  private readonly regions = new Map<number, Region>();
  private readonly divergentRegions = new Set<Region>();
  private readonly regionsInDivergence = new Set<Region>();
  private readonly maskedStores = new Set<Store>();
  private changed = true;

  constructor(
    body: Body,
    private readonly outline: Outline,
    private readonly lifetimes: ReadonlyMap<Variable, Lifetime>,
    private readonly strideOfSource: StrideOfSource,
  ) {
    for (let passes = 0; this.changed; passes++) {
      if (passes === MOST_PASSES) for (const variable of lifetimes.keys()) this.strides.set(variable, null);
      this.changed = false;
      this.visit(body, null);
    }
  }

  /** Paused lanes follow it too. */
  strideOf(value: Value | Variable): Stride {
    const stride = this.strides.get(value);
    return stride === undefined ? 0 : stride;
  }

  /** Whether lanes may take different branches, or leave a region at different times. */
  diverges(node: If | Region): boolean {
    return node.kind === 'if' ? this.strideOf(node.condition) !== 0 : this.divergentRegions.has(node);
  }

  /** Whether some lanes may be paused when the others come to it. */
  isInDivergence(node: Region): boolean {
    return this.regionsInDivergence.has(node);
  }

  /** Whether a paused lane may still need what the variable held. */
  needsMask(store: Store): boolean {
    return this.maskedStores.has(store);
  }

  private visit(body: Body, divergence: Divergence | null): void {
    for (const node of body) {
      if (node.kind === 'store') this.visitStore(node, divergence);
      else if (node.kind === 'if') {
        for (const branch of [node.whenTrue, node.whenFalse]) {
          const first = branch.length > 0 && this.diverges(node) && this.outline.get(branch[0])!;
          this.visit(branch, first ? { start: first.start, end: first.body.end } : divergence);
        }
      } else if (node.kind === 'block' || node.kind === 'loop') {
        this.regions.set(node.id, node);
        if (divergence) this.regionsInDivergence.add(node);
        this.visit(node.body, this.diverges(node) ? this.outline.get(node)! : divergence);
      } else if (node.kind === 'exit') {
        const region = this.regions.get(node.region)!;
        if (!divergence || divergence.start <= this.outline.get(region)!.start || this.diverges(region)) continue;
        this.divergentRegions.add(region);
        this.changed = true;
      } else if ('type' in node) this.strides.set(node, this.compute(node));
    }
  }

  private visitStore(store: Store, divergence: Divergence | null): void {
    const masked = divergence && this.lifetimes.get(store.variable)!.last.end > divergence.end;
    if (masked) this.maskedStores.add(store);
    this.merge(store.variable, masked ? null : this.strideOf(store.value));
  }

  private merge(variable: Variable, stride: Stride): void {
    const known = this.strides.get(variable);
    if (known === stride || known === null) return;
    this.strides.set(variable, known === undefined ? stride : null);
    this.changed ||= known !== undefined;
  }

  private compute(node: Node & Value): Stride {
    const uniformOperands = (source: Node): Stride =>
      operandsOf(source).every((operand) => this.strideOf(operand) === 0) ? 0 : null;
    switch (node.kind) {
      case 'operation':
        return uniformOperands(node) ?? this.strideOfLinear(node);
      case 'load': {
        // Unless its lifetime starts with a store, a variable may still hold its first zero.
        const opening = this.lifetimes.get(node.variable)!.first.node;
        if (opening.kind !== 'store') this.merge(node.variable, 0);
        return this.strideOf(node.variable);
      }
      case 'input':
      case 'system':
        return this.strideOfSource(node) ?? null;
      case 'loadMemory': {
        const stride = this.strideOfSource(node);
        return stride === undefined ? uniformOperands(node) : stride;
      }
      case 'loadElement':
        return node.array.constant ? uniformOperands(node) : null;
      case 'memorySize':
        return uniformOperands(node);
      case 'result':
        return isSizeQuery(node.source) ? uniformOperands(node.source) : null;
      default:
        return null;
    }
  }

  private strideOfLinear({ operator, operands: [x, y] }: Operation): Stride {
    const [left, right] = [this.strideOf(x), y ? this.strideOf(y) : null];
    if (left === null || right === null) return null;
    if (operator === 'iadd') return (left + right) | 0;
    if (operator === 'isub') return (left - right) | 0;
    if (y.kind !== 'constant') return null;
    return operator === 'imul' ? Math.imul(left, y.bits) : operator === 'shl' ? left << y.bits : null;
  }
}

export function isSizeQuery(node: Node): boolean {
  if (node.kind !== 'texture' && node.kind !== 'image') return false;
  return node.mode === 'size' || node.mode === 'levels' || node.mode === 'samples';
}
