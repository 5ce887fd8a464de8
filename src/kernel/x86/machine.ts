/** Machine instructions in static single assignment form: each is also the one value that it makes. */
import { type Assembler, Label, type Memory, type Place } from './assembler';

export const Bank = { GENERAL: 0, VECTOR: 1 } as const;
export type Bank = (typeof Bank)[keyof typeof Bank];

/** What the code of one function may refer to. */
export interface Site {
  readonly a: Assembler;
  /** Code that ends the job. */
  readonly trapped: Label;
  /** Where each of the module's functions starts. */
  readonly functions: readonly Label[];
}

/** The result's register may be that of any operand. RAX and the last vector register are free for the taking. */
export type Emit = (site: Site, result: number, operands: readonly Place[], instruction: Instruction) => void;

/** A kind of instruction: one of the machine's, or a few that are always together. */
export interface Form {
  readonly id: number;
  readonly name: string;
  readonly result: Bank | null;
  readonly emit: Emit;
  /** A `pure` one may be shared, moved or dropped; a `load` may not pass a `fixed` one; a `call` ends all registers. */
  readonly order: 'pure' | 'load' | 'fixed' | 'call';
  /** Whether the last operand may be, or must be, in memory. */
  readonly last: 'register' | 'either' | 'memory';
  readonly commutes: boolean;
}

let formCount = 0;

export function form(name: string, result: Bank | null, emit: Emit, traits: Partial<Form> = {}): Form {
  const { order = 'pure', last = 'register', commutes = false } = traits;
  return { id: formCount++, name, result, emit, order, last, commutes };
}

/** Sets the flags from its operands, which are the last of an instruction's. */
export interface Condition {
  readonly name: string;
  /** The low four bits of the opcodes that test it. The lowest negates. */
  readonly code: number;
  readonly arity: number;
  test(a: Assembler, first: number, second: number): void;
}

/** Thrown, before much time or memory is spent, for a kernel that had better stay WebAssembly. */
export class TooLarge extends Error {}

export const NO_REGISTER = -1;

const NONE: readonly never[] = [];

export class Instruction {
  readonly bank: Bank;
  /** The operand that is an address in the heap, to which `offset` is added; -1 for none. */
  addressAt = -1;
  offset = 0;
  condition: Condition | null = null;
  /** A vector constant's words. */
  words: readonly number[] | null = null;
  /** Where a jump goes, or the place that this is, or whose phi it is. */
  join: Join | null = null;
  /** What a jump gives to each phi of its join. */
  passed: readonly Instruction[] = NONE;
  /** For a pure one: the one before it that has the same hash. */
  sameHash: Instruction | undefined = undefined;

  isLive = false;
  useCount = 0;
  /** Whether it is being held back until something uses it. */
  isWaiting = false;
  /** Positions in the function: where the value is made, where it is used, and until where it is needed. */
  start = 0;
  uses: number[] | null = null;
  end = 0;
  /** A phi that it is given to, whose register it would best have. */
  hint: Instruction | null = null;
  register = NO_REGISTER;
  /** A phi's register at its join. */
  registerAtJoin = NO_REGISTER;
  /** Where it can be loaded from for as long as it is needed, if it ever has to be. */
  home: Memory | null = null;

  constructor(
    readonly id: number,
    readonly form: Form,
    public operands: Instruction[],
    readonly immediate: number,
  ) {
    this.bank = form.result!;
  }
}

/** A place that jumps go to. */
export class Join {
  readonly label = new Label();
  readonly jumps: Instruction[] = [];
  phis: Instruction[] = [];
  position = 0;
  /** For the start of a loop, where the loop ends. */
  end = 0;
  /** What each register of each bank holds here; the first jump decides. */
  holders: (Instruction | null)[][] | null = null;

  constructor(readonly isLoop: boolean) {}
}

const nothing: Emit = () => {};
const marker = (name: string): Form => form(name, null, nothing, { order: 'fixed' });
const ofEachBank = (name: string): Form[] => [Bank.GENERAL, Bank.VECTOR].map((bank) => form(name, bank, nothing));

/** These have no code of their own, and the allocator knows each. */
export const JOIN = marker('join');
export const JUMP = marker('jump');
export const LOOP_END = marker('loopEnd');
export const PHI = ofEachBank('phi');
export const CONSTANT = ofEachBank('constant');
export const PARAMETER = ofEachBank('parameter');

export const isConstant = (value: Instruction): boolean => value.form === CONSTANT[value.bank];
