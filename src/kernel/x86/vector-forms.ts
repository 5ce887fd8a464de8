/** The vector instructions. Most are the same in AVX2 and AVX-512 but for their prefix, so one table serves both. */
import { type Assembler, type Memory, NO_IMMEDIATE, opcode, type Place } from './assembler';
import { Code } from './general-forms';
import { Bank, type Condition, type Emit, type Form, form } from './machine';

const { GENERAL, VECTOR } = Bank;

/** The length of one block. */
const LOW_BLOCK = 0;
/** AVX-512 compares into a mask register. This one holds no value for longer than a form. */
const SPARE_MASK = 1;

const LOAD = opcode('0F 10');
const STORE = opcode('0F 11');
const XOR = opcode('66 0F EF');
const TO_VECTOR = opcode('66 0F 6E');
const BROADCAST_32 = opcode('66 0F38 58');
const MASK_TO_LANES = opcode('F3 0F38 38');

export function moveVector(a: Assembler, to: Place, from: Place): void {
  if (typeof to !== 'number') a.vector(STORE, from as number, 0, to);
  else if (to !== from) a.vector(LOAD, to, 0, from);
}

export const clearVector = (a: Assembler, register: number): void =>
  a.vector(XOR, register, register, register, NO_IMMEDIATE, LOW_BLOCK);

type Traits = Partial<Form> & { readonly immediate?: true };

/** With `immediate`, the instruction's own follows its operands. */
function plain(name: string, text: string, traits: Traits = {}): Form {
  const code = opcode(text);
  const emit: Emit = ({ a }, result, operands, { immediate }) => {
    const first = operands.length > 1 ? (operands[0] as number) : 0;
    a.vector(code, result, first, operands[operands.length - 1], traits.immediate ? immediate : NO_IMMEDIATE);
  };
  return form(name, VECTOR, emit, { last: 'either', ...traits });
}

const commuting = (name: string, text: string): Form => plain(name, text, { commutes: true });
const withImmediate = (name: string, text: string): Form => plain(name, text, { immediate: true });
const loading = (name: string, text: string): Form => plain(name, text, { order: 'load', last: 'register' });

function shift(name: string, text: string, digit: number): Form {
  const code = opcode(text);
  return form(name, VECTOR, ({ a }, result, [value], { immediate }) => a.vector(code, digit, result, value, immediate));
}

/** The lanes that pass become all ones. */
function comparison(name: string, text: string, traits: Traits): Form {
  const code = opcode(text);
  const emit: Emit = ({ a }, result, [left, right], { immediate }) => {
    const predicate = traits.immediate ? immediate : NO_IMMEDIATE;
    a.vector(code, a.hasAvx512 ? SPARE_MASK : result, left as number, right, predicate);
    if (a.hasAvx512) a.vector(MASK_TO_LANES, result, 0, SPARE_MASK);
  };
  return form(name, VECTOR, emit, { last: 'either', ...traits });
}

/** From the low block of its second operand, at the lane that its immediate gives. */
function storing(name: string, text: string, takesLane: boolean): Form {
  const code = opcode(text);
  const emit: Emit = ({ a }, _, [address, value], { immediate }) =>
    a.vector(code, value as number, 0, address, takesLane ? immediate : NO_IMMEDIATE, LOW_BLOCK);
  return form(name, null, emit, { order: 'fixed' });
}

const EXTRACT_BLOCK = opcode('66 0F3A 19');
const PERMUTE_HALVES = opcode('66 0F3A 06');
const SHUFFLE_BLOCKS = opcode('66 0F3A 23');
const BLEND_BY_SIGNS = opcode('66 0F3A 4A');
const TERNARY = opcode('66 0F3A 25');
const FROM_VECTOR = opcode('66 0F 7E');
const SIGNS = opcode('0F 50');
const SIGNS_TO_MASK = opcode('F3 0F38 39');
const FROM_MASK = opcode('0F 93');
const DEMOTE = opcode('66 0F 5A W1');
const SPREAD_WORDS = opcode('66 0F38 35');

function blendByMask(name: string, text: string): Form {
  const code = opcode(text);
  const emit: Emit = ({ a }, result, [no, yes], { immediate }) =>
    a.vector(code, result, no as number, yes, NO_IMMEDIATE, a.whole, immediate);
  return form(name, VECTOR, emit, { last: 'either' });
}

/** It overwrites one of its operands, and its immediate is the truth table with that one as the highest bit. */
const bitselect: Emit = ({ a }, result, [yes, no, mask]) => {
  if (result === yes) a.vector(TERNARY, result, no as number, mask, 0xe4);
  else if (result === no) a.vector(TERNARY, result, yes as number, mask, 0xd8);
  else {
    moveVector(a, result, mask);
    a.vector(TERNARY, result, yes as number, no, 0xca);
  }
};

const partOf = (vector: Place, bytes: number): Memory => ({
  ...(vector as Memory),
  displacement: (vector as Memory).displacement + bytes,
});

export const VECTOR_FORMS = {
  addps: commuting('addps', '0F 58'),
  mulps: commuting('mulps', '0F 59'),
  subps: plain('subps', '0F 5C'),
  divps: plain('divps', '0F 5E'),
  minps: plain('minps', '0F 5D'),
  maxps: plain('maxps', '0F 5F'),
  sqrtps: plain('sqrtps', '0F 51'),
  roundps: withImmediate('roundps', '66 0F3A 08'),
  cvtdq2ps: plain('cvtdq2ps', '0F 5B'),
  cvttps2dq: plain('cvttps2dq', 'F3 0F 5B'),
  cmpps: comparison('cmpps', '0F C2', { immediate: true }),
  /** Leaves each block's two floats in its even lanes, and zeros between. */
  demote: form('demote', VECTOR, ({ a }, result, [doubles]) => {
    a.vector(DEMOTE, result, 0, doubles);
    a.vector(SPREAD_WORDS, result, 0, result);
  }),

  pand: commuting('pand', '66 0F DB'),
  por: commuting('por', '66 0F EB'),
  pxor: commuting('pxor', '66 0F EF'),
  pandn: plain('pandn', '66 0F DF'),
  paddd: commuting('paddd', '66 0F FE'),
  psubd: plain('psubd', '66 0F FA'),
  pmulld: commuting('pmulld', '66 0F38 40'),
  pmuldq: commuting('pmuldq', '66 0F38 28 W1'),
  pmuludq: commuting('pmuludq', '66 0F F4 W1'),
  pabsd: plain('pabsd', '66 0F38 1E'),
  pminsd: commuting('pminsd', '66 0F38 39'),
  pminud: commuting('pminud', '66 0F38 3B'),
  pmaxsd: commuting('pmaxsd', '66 0F38 3D'),
  pmaxud: commuting('pmaxud', '66 0F38 3F'),
  pcmpeqd: comparison('pcmpeqd', '66 0F 76', { commutes: true }),
  pcmpgtd: comparison('pcmpgtd', '66 0F 66', {}),
  pslld: shift('pslld', '66 0F 72', 6),
  psrld: shift('psrld', '66 0F 72', 2),
  psrad: shift('psrad', '66 0F 72', 4),
  psllvd: plain('psllvd', '66 0F38 47'),
  psrlvd: plain('psrlvd', '66 0F38 45'),
  psravd: plain('psravd', '66 0F38 46'),
  paddw: commuting('paddw', '66 0F FD'),
  psubw: plain('psubw', '66 0F F9'),
  pmullw: commuting('pmullw', '66 0F D5'),
  pmaddwd: commuting('pmaddwd', '66 0F F5'),
  psllw: shift('psllw', '66 0F 71', 6),
  psrlw: shift('psrlw', '66 0F 71', 2),
  paddusb: commuting('paddusb', '66 0F DC'),
  psubusb: plain('psubusb', '66 0F D8'),

  pshufb: plain('pshufb', '66 0F38 00'),
  pshufd: withImmediate('pshufd', '66 0F 70'),
  shufps: withImmediate('shufps', '0F C6'),
  unpcklps: plain('unpcklps', '0F 14'),
  unpckhps: plain('unpckhps', '0F 15'),
  punpcklbw: plain('punpcklbw', '66 0F 60'),
  punpcklwd: plain('punpcklwd', '66 0F 61'),

  // AVX2 only.
  pblendd: withImmediate('pblendd', '66 0F3A 02'),
  pblendw: withImmediate('pblendw', '66 0F3A 0E'),
  /** Its operands are the mask, and what lanes take without it and with it. */
  blendvps: form(
    'blendvps',
    VECTOR,
    ({ a }, result, [mask, no, yes]) => a.vector(BLEND_BY_SIGNS, result, no as number, yes, (mask as number) << 4),
    { last: 'either' },
  ),
  // AVX-512 only. The immediate of the first two is a mask register.
  pblendmd: blendByMask('pblendmd', '66 0F38 64'),
  pblendmw: blendByMask('pblendmw', '66 0F38 66 W1'),
  bitselect: form('bitselect', VECTOR, bitselect, { last: 'either' }),

  load: loading('loadVector', '0F 10'),
  broadcast32: loading('broadcast32', '66 0F38 58'),
  broadcast64: loading('broadcast64', '66 0F38 59 W1'),
  broadcast128: loading('broadcast128', '66 0F38 1A'),
  splat: form('splat', VECTOR, ({ a }, result, [word]) => {
    a.vector(TO_VECTOR, result, 0, word, NO_IMMEDIATE, LOW_BLOCK);
    a.vector(BROADCAST_32, result, 0, result);
  }),

  store: form('storeVector', null, ({ a }, _, [address, value]) => moveVector(a, address, value), { order: 'fixed' }),
  /** The immediate is the block. */
  storeBlock: form(
    'storeBlock',
    null,
    ({ a }, _, [address, value], { immediate }) => {
      if (immediate === 0) a.vector(STORE, value as number, 0, address, NO_IMMEDIATE, LOW_BLOCK);
      else a.vector(EXTRACT_BLOCK, value as number, 0, address, immediate);
    },
    { order: 'fixed' },
  ),
  store8: storing('pextrb', '66 0F3A 14', true),
  store16: storing('pextrw', '66 0F3A 15', true),
  store32: storing('pextrd', '66 0F3A 16', true),
  storeLow32: storing('movd', '66 0F 7E', false),
  storeLow64: storing('movlps', '0F 13', false),
  storeHigh64: storing('movhps', '0F 17', false),

  /** Only the result's low block counts. */
  block: form('block', VECTOR, ({ a }, result, [value], { immediate }) =>
    a.vector(EXTRACT_BLOCK, value as number, 0, result, immediate),
  ),
  /** The block that the immediate names, in every block. */
  spreadBlock: form('spreadBlock', VECTOR, ({ a }, result, [value], { immediate }) => {
    const [code, everyField] = a.hasAvx512 ? [SHUFFLE_BLOCKS, 0x55] : [PERMUTE_HALVES, 0x11];
    a.vector(code, result, value as number, value, immediate * everyField);
  }),
  firstLane: form('firstLane', GENERAL, ({ a }, result, [value]) =>
    a.vector(FROM_VECTOR, value as number, 0, result, NO_IMMEDIATE, LOW_BLOCK),
  ),
  /** By way of the stack: one store and a load for each lane beat the shuffles that it would take. */
  lane: form(
    'lane',
    GENERAL,
    ({ a }, result, [value], { immediate }) => a.general(0x8b, result, partOf(value, 4 * immediate)),
    {
      last: 'memory',
    },
  ),
  signs: form('signs', GENERAL, ({ a }, result, [value]) => {
    a.vector(a.hasAvx512 ? SIGNS_TO_MASK : SIGNS, a.hasAvx512 ? SPARE_MASK : result, 0, value);
    if (a.hasAvx512) a.vex(FROM_MASK, result, 0, SPARE_MASK);
  }),
};

const TEST = opcode('66 0F38 17');
const TEST_TO_MASK = opcode('66 0F38 27');
const TEST_MASK = opcode('0F 98');

export const ANY_BIT: Condition = {
  name: 'any bit',
  code: Code.notEqual,
  arity: 1,
  test(a, value) {
    if (!a.hasAvx512) return a.vector(TEST, value, 0, value);
    a.vector(TEST_TO_MASK, SPARE_MASK, value, value);
    a.vex(TEST_MASK, SPARE_MASK, 0, SPARE_MASK);
  },
};

/** AVX-512 has no blends by an immediate, so its other mask registers hold these lanes for as long as kernels run. */
export const LASTING_MASKS: ReadonlyMap<number, number> = new Map([
  [0x00f0, 2],
  [0x0f00, 3],
  [0xf000, 4],
  [0xaaaa, 5],
  [0xcccc, 6],
  [0xaaaaaaaa, 7],
]);
