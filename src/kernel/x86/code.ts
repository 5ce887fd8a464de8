/** The instructions of one function as they are made. A pure one that repeats an earlier one is that one. */
import type { Target } from '../ir';
import { compareWith, COMPARISONS, negated, SET } from './general-forms';
import { Bank, type Condition, CONSTANT, type Form, Instruction, isConstant, type Join } from './machine';

/** A condition with the operands that it tests. */
export type Test = readonly [condition: Condition, ...operands: Instruction[]];

const formNumbers = new Map<Form, number>();

export class Code {
  readonly instructions: Instruction[] = [];
  private count = 0;
  private readonly constants = new Map<string | number, Instruction>();
  private readonly known = new Map<string, Instruction>();
  /** The keys of `known`, oldest first. */
  private readonly learnt: string[] = [];

  constructor(readonly target: Target) {}

  /** One that stands nowhere in the code. */
  value(form: Form, operands: Instruction[] = [], immediate = 0): Instruction {
    return new Instruction(this.count++, form, operands, immediate);
  }

  add(form: Form, operands: Instruction[] = [], immediate = 0, condition: Condition | null = null): Instruction {
    let key = '';
    if (form.order === 'pure') {
      if (!formNumbers.has(form)) formNumbers.set(form, formNumbers.size);
      key = `${formNumbers.get(form)} ${immediate}`;
      for (const { id } of operands) key += ` ${id}`;
      if (condition) key += `${condition.name} ${condition.code}`;
      const earlier = this.known.get(key);
      if (earlier) return earlier;
    }
    const made = this.value(form, operands, immediate);
    made.condition = condition;
    this.instructions.push(made);
    if (key === '') return made;
    this.known.set(key, made);
    this.learnt.push(key);
    return made;
  }

  /** The first operand is an address. */
  access(form: Form, operands: Instruction[], offset: number, immediate = 0): Instruction {
    if (!(offset >= 0 && offset < 2 ** 31)) throw new RangeError(`An address cannot have the offset ${offset}`);
    const made = this.add(form, operands, immediate);
    made.addressAt = 0;
    made.offset = offset;
    return made;
  }

  /** Its last operands are those of the test. */
  conditional(form: Form, operands: Instruction[], [condition, ...tested]: Test): Instruction {
    return this.add(form, [...operands, ...tested], 0, condition);
  }

  /** A comparison is made again where it is needed, since the flags do not last. */
  whether(value: Instruction, holds = true): Test {
    const [condition, ...operands]: Test =
      value.form === SET ? [value.condition!, ...value.operands] : [compareWith(COMPARISONS.ne, 0), value];
    return [holds ? condition : negated(condition), ...operands];
  }

  mark(form: Form, join: Join, test: Test | null = null): Instruction {
    const made = test ? this.conditional(form, [], test) : this.add(form);
    made.join = join;
    return made;
  }

  scalar(value: number): Instruction {
    if (!this.constants.has(value)) this.constants.set(value, this.value(CONSTANT[Bank.GENERAL], [], value));
    return this.constants.get(value)!;
  }

  /** The words are repeated until they fill a vector. */
  vector(pattern: ArrayLike<number>): Instruction {
    const words = Array.from({ length: 4 * this.target.blocks }, (_, lane) => pattern[lane % pattern.length] | 0);
    const key = words.join();
    if (!this.constants.has(key)) this.constants.set(key, Object.assign(this.value(CONSTANT[Bank.VECTOR]), { words }));
    return this.constants.get(key)!;
  }

  /** What is made inside may not have run by the time that code after it does, so it is forgotten. */
  within(body: () => void): void {
    const { known, learnt } = this;
    const before = learnt.length;
    body();
    while (learnt.length > before) known.delete(learnt.pop()!);
  }
}

export const constantOf = (value: Instruction): number | null => (isConstant(value) ? value.immediate : null);
export const isZero = (value: Instruction): boolean => value.words?.every((word) => word === 0) ?? false;
