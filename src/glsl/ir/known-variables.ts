import type { Value, Variable } from './ir';

/** Whether a loop may store to a variable. */
export type MayStore = (variable: Variable) => boolean;

interface Fact {
  /** Null when the variable must be loaded. */
  readonly value: Value | null;
  /** How many loops were open when this was learnt. */
  readonly loopDepth: number;
}

interface Change {
  readonly variable: Variable;
  readonly before: Fact | undefined;
  readonly stored: boolean;
}

/** What each variable holds at the point being built, with a log to go back to the start of a body. */
export class KnownVariables {
  readonly loops: MayStore[] = [];
  private readonly facts = new Map<Variable, Fact>();
  private readonly log: Change[] = [];

  constructor(private readonly initial: (variable: Variable) => Value) {}

  get mark(): number {
    return this.log.length;
  }

  get(variable: Variable): Value | null {
    const fact = this.facts.get(variable);
    const loopDepth = fact?.loopDepth ?? 0;
    if (loopDepth < this.loops.length && this.loops[loopDepth](variable)) return null;
    return fact ? fact.value : this.initial(variable);
  }

  set(variable: Variable, value: Value | null, cause: 'load' | 'store'): void {
    this.log.push({ variable, before: this.facts.get(variable), stored: cause === 'store' });
    this.facts.set(variable, { value, loopDepth: this.loops.length });
  }

  /** Forgets all since the mark. Gives the variables that were stored to, with what they last held. */
  rewind(mark: number): Map<Variable, Value | null> {
    const changes = this.log.splice(mark);
    const stored = new Map<Variable, Value | null>();
    for (const change of changes) if (change.stored) stored.set(change.variable, this.get(change.variable));
    for (const { variable, before } of changes.toReversed()) {
      if (before) this.facts.set(variable, before);
      else this.facts.delete(variable);
    }
    return stored;
  }
}
