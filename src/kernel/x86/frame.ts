/** Where values lie when they are in no register. */
import { type Assembler, at, type Memory, type Place, RAX, RETURN_ADDRESS_BYTES, RSP } from './assembler';
import { isZero } from './code';
import { incoming, moveIn, STACK_ALIGNMENT } from './convention';
import { moveImmediate } from './general-forms';
import { Bank, type Instruction, isConstant, PARAMETER, PHI, TooLarge } from './machine';
import { clearVector } from './vector-forms';

/** No more than four functions are ever open, so the code needs half of a megabyte of stack at most. */
export const MOST_FRAME_BYTES = 128 * 1024;

interface Slot {
  readonly memory: Memory;
  busyUntil: number;
}

/** One of several copies that happen as if at once. A scalar constant comes from no place. */
export interface Move {
  readonly value: Instruction;
  from: Place | null;
  readonly to: Place;
}

export class Frame {
  private readonly slots: Slot[][] = [[], []];
  private readonly spares: (Memory | undefined)[] = [];
  private bytes: number;
  /** By bank. No value is ever given these. */
  readonly scratch: readonly number[];

  constructor(
    private readonly a: Assembler,
    outgoing: number,
  ) {
    this.bytes = outgoing * a.vectorBytes;
    this.scratch = [RAX, a.hasAvx512 ? 31 : 15];
  }

  /** With the return address, it keeps the stack aligned. */
  get size(): number {
    return Math.ceil((this.bytes + RETURN_ADDRESS_BYTES) / STACK_ALIGNMENT) * STACK_ALIGNMENT - RETURN_ADDRESS_BYTES;
  }

  /** Asking for it is what makes a value be stored there, as soon as it is made. Null for a scalar constant. */
  homeOf(value: Instruction): Memory | null {
    if (value.home) return value.home;
    if (isConstant(value)) return (value.home = value.words && this.a.constant(value.words));
    if (value.form === PARAMETER[value.bank]) return (value.home = incoming(this.a, value.immediate));
    // The jumps to a phi may write its home, from the first of them to the last.
    const jumps = value.form === PHI[value.bank] ? value.join!.jumps : [value];
    const slots = this.slots[value.bank];
    let slot = slots.find(({ busyUntil }) => busyUntil < jumps[0].start);
    if (!slot) slots.push((slot = { memory: this.reserve(value.bank), busyUntil: 0 }));
    slot.busyUntil = Math.max(value.end, jumps.at(-1)!.start);
    return (value.home = slot.memory);
  }

  copy({ value, from, to }: Move): void {
    const { a } = this;
    const { bank } = value;
    if (typeof from === 'number') return moveIn(a, bank, to, from);
    const register = typeof to === 'number' ? to : this.scratch[bank];
    if (from === null) moveImmediate(a, register, value.immediate);
    else if (isZero(value)) clearVector(a, register);
    else moveIn(a, bank, register, from);
    moveIn(a, bank, to, register);
  }

  /** The moves are of one bank. Each is made before its source is overwritten. */
  copyAll(moves: readonly Move[]): void {
    const byTarget = new Map(moves.map((move) => [move.to, move]));
    const readers = new Map<Place | null, number>();
    for (const { from } of moves) readers.set(from, (readers.get(from) ?? 0) + 1);
    const makeChain = (first: Move): void => {
      for (let move: Move | undefined = first; move && !readers.get(move.to); move = byTarget.get(move.from!)) {
        this.copy(move);
        byTarget.delete(move.to);
        readers.set(move.from, readers.get(move.from)! - 1);
      }
    };
    for (const move of byTarget.values()) makeChain(move);
    // What is left goes round in circles. Setting one value aside opens each.
    for (const move of byTarget.values()) {
      const { value, from } = move;
      const spare = (this.spares[value.bank] ??= this.reserve(value.bank));
      this.copy({ value, from, to: spare });
      move.from = spare;
      readers.set(from, 0).set(spare, 1);
      makeChain(byTarget.get(from!)!);
    }
  }

  private reserve(bank: Bank): Memory {
    const size = bank === Bank.VECTOR ? this.a.vectorBytes : 8;
    const start = Math.ceil(this.bytes / size) * size;
    this.bytes = start + size;
    if (this.bytes > MOST_FRAME_BYTES) throw new TooLarge('its frame would take too much of the stack');
    return at(RSP, start);
  }
}
