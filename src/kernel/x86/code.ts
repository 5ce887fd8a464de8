/** The instructions of one function as they are made. A pure one that repeats an earlier one is that one. */
import { BLOCK_LANES, type Target } from '../ir';
import { compareWith, COMPARISONS, negated, SET } from './general-forms';
import { Bank, type Condition, CONSTANT, type Form, Instruction, isConstant, type Join } from './machine';

/** A condition with the operands that it tests. */
export type Test = readonly [condition: Condition, ...operands: Instruction[]];

const mix = (hash: number, value: number): number => (Math.imul(hash, 1_000_003) + value) & 0x3fffffff;

function isSame(
  made: Instruction,
  form: Form,
  operands: Instruction[],
  immediate: number,
  condition: Condition | null,
): boolean {
  if (made.form !== form || made.immediate !== immediate || made.operands.length !== operands.length) return false;
  for (let index = 0; index < operands.length; index++) if (made.operands[index] !== operands[index]) return false;
  return made.condition?.name === condition?.name && made.condition?.code === condition?.code;
}

function repeatsAfter(pattern: ArrayLike<number>, period: number): boolean {
  for (let lane = period; lane < pattern.length; lane++) if (pattern[lane] !== pattern[lane - period]) return false;
  return true;
}

export class Code {
  readonly instructions: Instruction[] = [];
  private count = 0;
  private readonly constants = new Map<string | number, Instruction>();
  /** The latest pure instruction of each hash. */
  private readonly known = new Map<number, Instruction | undefined>();
  /** The keys of `known`, oldest first. */
  private readonly learnt: number[] = [];

  constructor(readonly target: Target) {}

  /** One that stands nowhere in the code. */
  value(form: Form, operands: Instruction[] = [], immediate = 0): Instruction {
    return new Instruction(this.count++, form, operands, immediate);
  }

  add(form: Form, operands: Instruction[] = [], immediate = 0, condition: Condition | null = null): Instruction {
    let hash = -1;
    let sameHash: Instruction | undefined;
    if (form.order === 'pure') {
      hash = mix(form.id, immediate);
      for (let index = 0; index < operands.length; index++) hash = mix(hash, operands[index].id);
      sameHash = this.known.get(hash);
      for (let earlier = sameHash; earlier; earlier = earlier.sameHash) {
        if (isSame(earlier, form, operands, immediate, condition)) return earlier;
      }
    }
    const made = new Instruction(this.count++, form, operands, immediate);
    made.condition = condition;
    this.instructions.push(made);
    if (hash < 0) return made;
    made.sameHash = sameHash;
    this.known.set(hash, made);
    this.learnt.push(hash);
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
  conditional(form: Form, operands: Instruction[], test: Test): Instruction {
    return this.add(form, operands.concat(test.slice(1) as Instruction[]), 0, test[0]);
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
    let period = pattern.length;
    while (period % 2 === 0 && repeatsAfter(pattern, period / 2)) period /= 2;
    let key = '';
    for (let lane = 0; lane < period; lane++) key += `${pattern[lane] | 0} `;
    let constant = this.constants.get(key);
    if (!constant) {
      const words: number[] = [];
      for (let lane = 0; lane < BLOCK_LANES * this.target.blocks; lane++) words.push(pattern[lane % period] | 0);
      this.constants.set(key, (constant = this.value(CONSTANT[Bank.VECTOR])));
      constant.words = words;
    }
    return constant;
  }

  /** What is made inside may not have run by the time that code after it does, so it is forgotten. */
  within(body: () => void): void {
    const { known, learnt } = this;
    const before = learnt.length;
    body();
    while (learnt.length > before) {
      const hash = learnt.pop()!;
      known.set(hash, known.get(hash)!.sameHash);
    }
  }
}

export const constantOf = (value: Instruction): number | null => (isConstant(value) ? value.immediate : null);
export const isZero = (value: Instruction): boolean => value.words !== null && value.words.every((word) => word === 0);
