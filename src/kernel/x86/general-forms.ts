/** The instructions on general registers. A 32-bit value always has zeros above it, so it can serve as an address. */
import { type Assembler, at, type Label, type Memory, opcode, type Place } from './assembler';
import { RAX, RCX, RDI, RDX, RSI, RSP } from './assembler';
import { Bank, type Condition, type Emit, type Form, form } from './machine';

const { GENERAL } = Bank;

export const Code = { below: 2, notBelow: 3, equal: 4, notEqual: 5, notAbove: 6, above: 7 } as const;
const SignedCode = { less: 12, notLess: 13, notGreater: 14, greater: 15 } as const;

export function move(a: Assembler, to: Place, from: Place, wide = true): void {
  if (typeof to !== 'number') a.general(0x89, from as number, to, wide);
  else if (to !== from) a.general(0x8b, to, from, wide);
}

export function moveImmediate(a: Assembler, to: number, value: number): void {
  if (to >= 8) a.raw(0x41);
  a.raw(0xb8 | (to & 7));
  a.word(value);
}

export function jump(a: Assembler, label: Label, code: number | null = null): void {
  if (code === null) a.raw(0xe9);
  else a.raw(0x0f, 0x80 | code);
  a.distanceTo(label);
}

/** `digit` picks among add, or, and, sub, xor and cmp. */
export function withImmediate(a: Assembler, digit: number, place: Place, value: number, wide = false): void {
  const isShort = value >= -128 && value < 128;
  a.general(isShort ? 0x83 : 0x81, digit, place, wide, isShort ? 1 : 4);
  if (isShort) a.raw(value & 255);
  else a.word(value);
}

export const Digit = { add: 0, or: 1, and: 4, sub: 5, xor: 6, compare: 7 } as const;

/** The machine's own instruction overwrites its first operand. */
function arithmetic(name: string, code: number, commutes: boolean, wide = false): Form {
  const emit: Emit = ({ a }, result, [left, right]) => {
    if (result === right && commutes) [left, right] = [right, left];
    const work = result === right && result !== left ? RAX : result;
    move(a, work, left);
    a.general(code, work, right, wide);
    move(a, result, work);
  };
  return form(name, GENERAL, emit, { last: 'either', commutes });
}

const bitwiseImmediate = (name: keyof typeof Digit): Form =>
  form(`${name}Immediate`, GENERAL, ({ a }, result, [value], { immediate }) => {
    move(a, result, value);
    withImmediate(a, Digit[name], result, immediate);
  });

const shiftImmediate = (name: string, digit: number): Form =>
  form(`${name}Immediate`, GENERAL, ({ a }, result, [value], { immediate }) => {
    move(a, result, value);
    a.general(0xc1, digit, result);
    a.raw(immediate & 31);
  });

function shift(name: string, text: string): Form {
  const code = opcode(text);
  return form(name, GENERAL, ({ a }, result, [value, count]) => a.vex(code, result, count as number, value));
}

const counting = (name: string, code: number): Form =>
  form(name, GENERAL, ({ a }, result, [value]) => {
    a.raw(0xf3);
    a.general(code, result, value);
  });

/** The stack has 128 bytes below its pointer that nothing else may touch. */
const [SAVED, DIVISOR] = [at(RSP, -8), at(RSP, -16)];

/** A signed one is done in 64 bits, where no quotient overflows: the processor would end the process for that. */
function division(name: string, kind: 'signed' | 'unsigned' | 'wide', answer: number): Form {
  return form(name, GENERAL, ({ a, trapped }, result, [dividend, divisor]) => {
    const widen = (value: Place): void => a.general(kind === 'signed' ? 0x63 : 0x8b, RAX, value, true);
    widen(divisor);
    a.general(0x85, RAX, RAX, true);
    jump(a, trapped, Code.equal);
    move(a, DIVISOR, RAX);
    widen(dividend);
    move(a, SAVED, RDX);
    if (kind === 'signed') a.raw(0x48, 0x99);
    else moveImmediate(a, RDX, 0);
    a.general(0xf7, kind === 'signed' ? 7 : 6, DIVISOR, kind !== 'unsigned');
    move(a, RAX, answer);
    move(a, RDX, SAVED);
    a.general(0x8b, result, RAX, kind === 'wide');
  });
}

const load = (name: string, code: number, wide = false, order: Form['order'] = 'load'): Form =>
  form(name, GENERAL, ({ a }, result, [address]) => a.general(code, result, address, wide), { order });

function store(name: string, bytes: 2 | 4 | 8): Form {
  const emit: Emit = ({ a }, _, [address, value]) => {
    if (bytes === 2) a.raw(0x66);
    move(a, address, value, bytes === 8);
  };
  return form(name, null, emit, { order: 'fixed' });
}

/** RAX takes the first value, and gets the old word. */
function atomic(name: string, code: number, wide = false): Form {
  const emit: Emit = ({ a }, result, [address, first, replacement]) => {
    move(a, RAX, first);
    a.raw(0xf0);
    a.general(code, (replacement as number | undefined) ?? RAX, address, wide);
    move(a, result, RAX);
  };
  return form(name, GENERAL, emit, { order: 'fixed' });
}

export const GENERAL_FORMS = {
  add: form(
    'add',
    GENERAL,
    ({ a }, result, [left, right]) => a.general(0x8d, result, at(left as number, 0, right as number)),
    { commutes: true },
  ),
  addImmediate: form('addImmediate', GENERAL, ({ a }, result, [value], { immediate }) =>
    a.general(0x8d, result, at(value as number, immediate)),
  ),
  sub: arithmetic('sub', 0x2b, false),
  mul: arithmetic('mul', 0x0faf, true),
  mulImmediate: form('mulImmediate', GENERAL, ({ a }, result, [value], { immediate }) => {
    a.general(0x69, result, value);
    a.word(immediate);
  }),
  and: arithmetic('and', 0x23, true),
  andImmediate: bitwiseImmediate('and'),
  or: arithmetic('or', 0x0b, true),
  orImmediate: bitwiseImmediate('or'),
  xor: arithmetic('xor', 0x33, true),
  xorImmediate: bitwiseImmediate('xor'),
  shl: shift('shl', '66 0F38 F7'),
  shlImmediate: shiftImmediate('shl', 4),
  shrU: shift('shrU', 'F2 0F38 F7'),
  shrUImmediate: shiftImmediate('shrU', 5),
  shrS: shift('shrS', 'F3 0F38 F7'),
  shrSImmediate: shiftImmediate('shrS', 7),
  ctz: counting('ctz', 0x0fbc),
  popcnt: counting('popcnt', 0x0fb8),
  divS: division('divS', 'signed', RAX),
  remS: division('remS', 'signed', RDX),
  divU: division('divU', 'unsigned', RAX),
  remU: division('remU', 'unsigned', RDX),
  add64: arithmetic('add64', 0x03, true, true),
  mul64: arithmetic('mul64', 0x0faf, true, true),
  divU64: division('divU64', 'wide', RAX),
  remU64: division('remU64', 'wide', RDX),
  wrap: form('wrap', GENERAL, ({ a }, result, [value]) => a.general(0x8b, result, value)),

  load: load('load', 0x8b),
  load8U: load('load8U', 0x0fb6),
  load16U: load('load16U', 0x0fb7),
  load64: load('load64', 0x8b, true),
  store: store('store', 4),
  store16: store('store16', 2),
  store64: store('store64', 8),
  atomicLoad: load('atomicLoad', 0x8b, false, 'fixed'),
  atomicAdd: atomic('atomicAdd', 0x0fc1),
  atomicAdd64: atomic('atomicAdd64', 0x0fc1, true),
  exchange: atomic('exchange', 0x87),
  compareExchange: atomic('compareExchange', 0x0fb1),
  fence: form('fence', null, ({ a }) => a.raw(0x0f, 0xae, 0xf0), { order: 'fixed' }),
};

export function testOperands(a: Assembler, { test, arity }: Condition, operands: readonly Place[]): void {
  test(a, operands[operands.length - arity] as number, operands.at(-1) as number);
}

/** 1 if the condition holds, and otherwise 0. */
export const SET = form('set', GENERAL, ({ a }, result, operands, { condition }) => {
  testOperands(a, condition!, operands);
  a.general(0x0f90 | condition!.code, 0, RAX);
  a.general(0x0fb6, result, RAX);
});

export const SELECT = form('select', GENERAL, ({ a }, result, operands, { condition }) => {
  const [yes, no] = operands;
  testOperands(a, condition!, operands);
  if (result === yes) return a.general(0x0f40 | (condition!.code ^ 1), result, no, true);
  move(a, result, no);
  a.general(0x0f40 | condition!.code, result, yes, true);
});

export const COMPARISONS = {
  eq: Code.equal,
  ne: Code.notEqual,
  ltU: Code.below,
  leU: Code.notAbove,
  gtU: Code.above,
  geU: Code.notBelow,
  ltS: SignedCode.less,
  leS: SignedCode.notGreater,
  gtS: SignedCode.greater,
  geS: SignedCode.notLess,
};

export const compare = (code: number, wide: boolean): Condition => ({
  name: `compare${wide ? 64 : 32}`,
  code,
  arity: 2,
  test: (a, left, right) => a.general(0x3b, left, right, wide),
});

export const compareWith = (code: number, value: number): Condition => ({
  name: `compare with ${value}`,
  code,
  arity: 1,
  test: (a, left) => withImmediate(a, Digit.compare, left, value),
});

export const negated = (condition: Condition): Condition => ({ ...condition, code: condition.code ^ 1 });

/** Takes its three operands from `places`, and ends the job if a range runs past 32 bits. */
export function bulk(name: 'copy' | 'fill', heap: number, places: (a: Assembler) => Memory[]): Form {
  const emit: Emit = ({ a, trapped }) => {
    const [to, source, bytes] = places(a);
    move(a, RCX, bytes, false);
    const locate = (register: number, address: Memory): void => {
      move(a, register, address, false);
      move(a, RAX, register);
      a.general(0x03, RAX, RCX);
      jump(a, trapped, Code.below);
      a.general(0x03, register, heap, true);
    };
    locate(RDI, to);
    if (name === 'fill') {
      move(a, RAX, source, false);
      return a.raw(0xf3, 0xaa);
    }
    locate(RSI, source);
    move(a, RAX, RDI);
    a.general(0x2b, RAX, RSI, true);
    a.general(0x3b, RAX, RCX, true);
    // Unless the target starts inside the source, skip what makes the copy run from the last byte down.
    a.raw(0x70 | Code.notBelow, 11);
    for (const register of [RDI, RSI]) a.general(0x8d, register, at(register, -1, RCX), true);
    a.raw(0xfd, 0xf3, 0xa4, 0xfc);
  };
  return form(name, null, emit, { order: 'call' });
}
