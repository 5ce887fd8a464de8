/**
 * How machine code is entered, and how its functions call one another.
 *
 * R15 holds the heap's base, and RBP the frame of the way in, to which a trap returns at once. A call keeps no other
 * register. Operands and then results lie at the bottom of the caller's frame, a whole vector apart.
 */
import { Entry, MACHINE_SLOTS, type Signature, type Target } from '../ir';
import { Assembler, at, inCaller, Label, type Memory, opcode, type Place } from './assembler';
import { R8, R12, R13, R14, R15, RAX, RBP, RBX, RCX, RDI, RDX, RSI, RSP } from './assembler';
import { bulk, Code, Digit, jump, move, moveImmediate, withImmediate } from './general-forms';
import { Bank, type Emit, type Form, form } from './machine';
import { LASTING_MASKS, moveVector } from './vector-forms';

export const HEAP = R15;
export const STACK_ALIGNMENT = 64;
const ENTRY_OPERANDS = 4;

/** The System V convention has the way in keep these. */
const KEPT = [RBX, R12, R13, R14, R15];
/** Where the way in keeps the address of the table, which has that of each slot's code, or 0. */
const TABLE = at(RBP, -8 * (KEPT.length + 1));

export const outgoing = (a: Assembler, index: number): Memory => at(RSP, index * a.vectorBytes);
export const incoming = (a: Assembler, index: number): Memory => inCaller(index * a.vectorBytes);

export function moveIn(a: Assembler, bank: Bank, to: Place, from: Place): void {
  (bank === Bank.VECTOR ? moveVector : move)(a, to, from);
}

/** The word before each function, which a call through the table checks as WebAssembly's does. */
export function signatureWord({ parameters, results }: Signature): number {
  return (
    [...`${parameters.join()}>${results.join()}`].reduce(
      (hash, letter) => Math.imul(hash, 31) + letter.charCodeAt(0),
      7,
    ) | 0
  );
}

function pushOrPop(a: Assembler, code: number, register: number): void {
  if (register >= 8) a.raw(0x41);
  a.raw(code | (register & 7));
}

export function moveFrame(a: Assembler, digit: number): void {
  a.general(0x81, digit, RSP, true);
  a.frameSize();
}

/** Returns to whoever came in, from any depth. */
export function leave(a: Assembler, status: number): void {
  moveImmediate(a, RAX, status);
  a.general(0x8d, RSP, at(RBP, -8 * KEPT.length), true);
  for (const register of [...KEPT.toReversed(), RBP]) pushOrPop(a, 0x58, register);
  // Code that knows no AVX would otherwise be slowed by the vectors' upper halves.
  a.raw(0xc5, 0xf8, 0x77, 0xc3);
}

/** From the slot in RAX to the address of its code. */
function findKernel(a: Assembler, trapped: Label): void {
  withImmediate(a, Digit.compare, RAX, MACHINE_SLOTS);
  jump(a, trapped, Code.notBelow);
  move(a, RCX, TABLE);
  move(a, RAX, at(RCX, 0, RAX, 3));
  a.general(0x85, RAX, RAX, true);
  jump(a, trapped, Code.equal);
}

const callRax = (a: Assembler): void => a.general(0xff, 2, RAX);
const ofEachBank = <Made>(make: (bank: Bank) => Made): Made[] => [Bank.GENERAL, Bank.VECTOR].map(make);

function storing(name: string, place: typeof outgoing, bank: Bank): Form {
  const emit: Emit = ({ a }, _, [value], { immediate }) => moveIn(a, bank, place(a, immediate), value);
  return form(name, null, emit, { order: 'fixed' });
}

const threeOperands = (a: Assembler): Memory[] => [0, 1, 2].map((index) => outgoing(a, index));

/** The immediate of the first three is a position among the operands and results. */
export const CALL_FORMS = {
  pass: ofEachBank((bank) => storing('pass', outgoing, bank)),
  give: ofEachBank((bank) => storing('give', incoming, bank)),
  take: ofEachBank((bank) =>
    form('take', bank, ({ a }, result, _, { immediate }) => moveIn(a, bank, result, outgoing(a, immediate)), {
      order: 'load',
    }),
  ),
  /** The immediate is the function's number. */
  direct: form(
    'call',
    null,
    ({ a, functions }, _, __, { immediate }) => {
      a.raw(0xe8);
      a.distanceTo(functions[immediate]);
    },
    { order: 'call' },
  ),
  /** The immediate is the signature's word. */
  throughTable: form(
    'callSlot',
    null,
    ({ a, trapped }, _, [slot], { immediate }) => {
      move(a, RAX, slot);
      findKernel(a, trapped);
      withImmediate(a, Digit.compare, at(RAX, -4), immediate);
      jump(a, trapped, Code.notEqual);
      callRax(a);
    },
    { order: 'call' },
  ),
  copy: bulk('copy', HEAP, threeOperands),
  fill: bulk('fill', HEAP, threeOperands),
  return: form(
    'return',
    null,
    ({ a }) => {
      moveFrame(a, Digit.add);
      a.raw(0xc3);
    },
    { order: 'fixed' },
  ),
  trap: form('trap', null, ({ a, trapped }) => jump(a, trapped), { order: 'fixed' }),
};

function moveAddress(a: Assembler, to: number, address: bigint): void {
  a.raw(0x48 | (to >> 3), 0xb8 | (to & 7), ...new Uint8Array(BigUint64Array.of(address).buffer));
}

const TO_MASK = opcode('F2 0F 92');

/** `int enter(unsigned slot, unsigned a, unsigned b, unsigned c, unsigned d)` gives an `Entry`. */
export function encodeEntrance(target: Target, heap: bigint, table: bigint): Uint8Array {
  const a = new Assembler(target);
  const missing = new Label();
  pushOrPop(a, 0x50, RBP);
  move(a, RBP, RSP);
  for (const register of KEPT) pushOrPop(a, 0x50, register);
  moveAddress(a, HEAP, heap);
  moveAddress(a, RAX, table);
  pushOrPop(a, 0x50, RAX);
  withImmediate(a, Digit.and, RSP, -STACK_ALIGNMENT, true);
  withImmediate(a, Digit.sub, RSP, ENTRY_OPERANDS * a.vectorBytes, true);
  for (const [index, register] of [RSI, RDX, RCX, R8].entries()) {
    move(a, RAX, register, false);
    move(a, outgoing(a, index), RAX);
  }
  for (const [lanes, register] of a.hasAvx512 ? LASTING_MASKS : []) {
    moveImmediate(a, RAX, lanes);
    a.vex(TO_MASK, register, 0, RAX);
  }
  move(a, RAX, RDI, false);
  findKernel(a, missing);
  callRax(a);
  leave(a, Entry.RETURNED);
  a.bind(missing);
  leave(a, Entry.NO_CODE);
  return a.finish();
}
