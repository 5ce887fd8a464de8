/**
 * Gives values registers and writes the code, in one pass. When registers run out, the value that is needed last goes.
 * The first jump to a place decides what the registers hold there, and the other jumps move things to suit.
 */
import { at, Label, type Place, RBP, RSP } from './assembler';
import { HEAP, moveIn } from './convention';
import type { Frame, Move } from './frame';
import { jump, testOperands } from './general-forms';
import { demandOf, nextUse } from './lifetimes';
import { Bank, type Instruction, type Join, JOIN, JUMP, NO_REGISTER, type Site } from './machine';

type Holders = (Instruction | null)[];

const BANKS = [Bank.GENERAL, Bank.VECTOR];
/** Kept from values that pass through a join or a loop, for those that the next instructions load. */
const SPARE_REGISTERS = 2;
const LOOP_ALIGNMENT = 32;

export class Allocator {
  /** By bank. */
  private readonly registers: readonly (readonly number[])[];
  /** What each register of each bank last held. It is free once that has ended. */
  private holders: Holders[];
  private position = 0;

  constructor(
    private readonly site: Site,
    private readonly frame: Frame,
    private readonly instructions: readonly Instruction[],
  ) {
    const all = (count: number): number[] => Array.from({ length: count }, (_, register) => register);
    const reserved = [frame.scratch[Bank.GENERAL], RSP, RBP, HEAP];
    this.registers = [all(16).filter((each) => !reserved.includes(each)), all(frame.scratch[Bank.VECTOR])];
    this.holders = BANKS.map(noHolders);
  }

  run(): void {
    this.instructions.forEach((instruction) => {
      this.position = instruction.start;
      if (instruction.form === JOIN) this.enter(instruction.join!);
      else if (instruction.form === JUMP) this.jump(instruction);
      else this.write(instruction);
    });
  }

  private write(instruction: Instruction): void {
    const { form } = instruction;
    const places = this.placeOperands(instruction);
    const result = form.result === null ? NO_REGISTER : this.registerForResult(instruction);
    form.emit(this.site, result, places, instruction);
    if (form.order === 'call') this.adopt(BANKS.map(noHolders));
    if (form.result === null) return;
    this.hold(result, instruction);
    this.storeIfNeeded(instruction, result);
  }

  private placeOperands(instruction: Instruction): Place[] {
    const { form, operands, addressAt } = instruction;
    const last = operands.length - 1;
    if (form.commutes && addressAt < 0 && operands[0].register === NO_REGISTER) operands.reverse();
    const places = new Array<Place>(operands.length);
    for (let index = 0; index <= last; index++) {
      const operand = operands[index];
      const inMemory = form.last === 'memory' || (form.last === 'either' && operand.register === NO_REGISTER);
      if (index === addressAt) places[index] = at(HEAP, instruction.offset, this.load(operand, operands));
      else places[index] = (index === last && inMemory && this.frame.homeOf(operand)) || this.load(operand, operands);
    }
    return places;
  }

  private load(value: Instruction, kept: readonly Instruction[]): number {
    if (value.register === NO_REGISTER) {
      const register = this.findRegister(value.bank, this.position, kept);
      this.frame.copy({ value, from: this.frame.homeOf(value), to: register });
      this.hold(register, value);
    }
    return value.register;
  }

  private registerForResult({ bank, hint, operands }: Instruction): number {
    const after = this.position + 1;
    const holders = this.holders[bank];
    if (hint && hint.registerAtJoin !== NO_REGISTER && (holders[hint.registerAtJoin]?.end ?? 0) < after) {
      return hint.registerAtJoin;
    }
    for (let index = 0; index < operands.length; index++) {
      const operand = operands[index];
      if (operand.bank === bank && operand.register !== NO_REGISTER && operand.end < after) return operand.register;
    }
    return this.findRegister(bank, after, []);
  }

  /** One that is free from a position on, or else the best to take. */
  private findRegister(bank: Bank, from: number, kept: readonly Instruction[]): number {
    const holders = this.holders[bank];
    const registers = this.registers[bank];
    for (let index = 0; index < registers.length; index++) {
      if ((holders[registers[index]]?.end ?? 0) < from) return registers[index];
    }
    let best = NO_REGISTER;
    for (let index = 0, furthest = -1; index < registers.length; index++) {
      const holder = holders[registers[index]]!;
      // One that is in memory already costs no store.
      const distance = (nextUse(holder, from) - this.position) * (holder.home || holder.start === 0 ? 2 : 1);
      if (distance <= furthest || kept.includes(holder)) continue;
      best = registers[index];
      furthest = distance;
    }
    return best;
  }

  private hold(register: number, value: Instruction): void {
    const holders = this.holders[value.bank];
    if (holders[register]) holders[register].register = NO_REGISTER;
    holders[register] = value;
    value.register = register;
  }

  private adopt(holders: readonly Holders[]): void {
    for (const bank of this.holders) bank.forEach((value) => value && (value.register = NO_REGISTER));
    this.holders = holders.map((bank) => bank.slice());
    for (const bank of holders) bank.forEach((value, register) => value && (value.register = register));
  }

  /** Whether the value will need its home is known only at the end. */
  private storeIfNeeded(value: Instruction, register: number): void {
    const { a } = this.site;
    a.later(() => value.home && moveIn(a, value.bank, value.home, register));
  }

  private enter(join: Join): void {
    const { a } = this.site;
    if (join.isLoop) a.align(LOOP_ALIGNMENT);
    a.bind(join.label);
    this.adopt(join.holders!);
    for (const phi of join.phis) if (phi.register !== NO_REGISTER) this.storeIfNeeded(phi, phi.register);
  }

  private jump(instruction: Instruction): void {
    const { a } = this.site;
    const { condition, passed } = instruction;
    const join = instruction.join!;
    if (condition) testOperands(a, condition, this.placeOperands(instruction));
    const given = new Map(join.phis.map((phi, index) => [phi, passed[index]]));
    join.holders ??= BANKS.map((bank) => this.chooseHolders(join, bank, given));
    const moves = BANKS.map((bank) => this.movesTo(join, bank, given));
    if (condition && moves.every(({ length }) => length === 0)) return jump(a, join.label, condition.code);

    const stay = new Label();
    if (condition) jump(a, stay, condition.code ^ 1);
    for (const each of moves) this.frame.copyAll(each);
    if (condition || join.position !== this.position + 1) jump(a, join.label);
    a.bind(stay);
  }

  private chooseHolders(join: Join, bank: Bank, given: ReadonlyMap<Instruction, Instruction>): Holders {
    const phis = join.phis.filter((phi) => phi.bank === bank);
    const most = this.registers[bank].length - SPARE_REGISTERS;
    const soonest = (values: Instruction[]): Instruction[] =>
      values
        .map((value) => ({ value, use: nextUse(value, join.position) }))
        .sort((a, b) => a.use - b.use)
        .slice(0, most)
        .map(({ value }) => value);
    let chosen: Instruction[];
    if (join.isLoop) {
      const demand = demandOf(this.instructions, join, bank);
      const room = demand ? Math.max(0, this.registers[bank].length - 1 - Math.max(demand.own, phis.length)) : 0;
      chosen = [...soonest(phis), ...(demand?.invariants.slice(0, room) ?? [])];
    } else {
      const passing = this.holders[bank].filter(
        (value): value is Instruction => value !== null && value.end > join.position,
      );
      chosen = soonest([...phis, ...passing]);
    }

    const holders = noHolders();
    const unplaced = chosen.filter((value) => {
      const { register } = given.get(value) ?? value;
      if (register === NO_REGISTER || holders[register]) return true;
      holders[register] = value;
    });
    const free = this.registers[bank].filter((register) => !holders[register]);
    for (const value of unplaced) holders[free.pop()!] = value;
    holders.forEach((value, register) => value && given.has(value) && (value.registerAtJoin = register));
    return holders;
  }

  private movesTo(join: Join, bank: Bank, given: ReadonlyMap<Instruction, Instruction>): Move[] {
    const { frame } = this;
    const moves: Move[] = [];
    const add = (wanted: Instruction, to: Place): void => {
      const value = given.get(wanted) ?? wanted;
      const from = value.register === NO_REGISTER ? frame.homeOf(value) : value.register;
      if (from !== to) moves.push({ value, from, to });
    };
    join.holders![bank].forEach((value, register) => value && add(value, register));
    for (const phi of join.phis)
      if (phi.bank === bank && phi.registerAtJoin === NO_REGISTER) add(phi, frame.homeOf(phi)!);
    return moves;
  }
}

const noHolders = (): Holders => Array<Instruction | null>(32).fill(null);
