/** Evaluates operators on constants, which are 32-bit patterns held as signed integers. */
import { type Apply, type BasicOperator, expand, type ExpandedOperator, isExpanded } from './expansions';
import { type Operator, OPERATORS, type ScalarType } from './ir';

export const CANONICAL_NAN = 0x7fc00000;

const word = new Int32Array(1);
const wordAsFloat = new Float32Array(word.buffer);

export function floatOf(bits: number): number {
  word[0] = bits;
  return wordAsFloat[0];
}

export function bitsOf(float: number): number {
  if (Number.isNaN(float)) return CANONICAL_NAN;
  wordAsFloat[0] = float;
  return word[0];
}

function encode(type: ScalarType, value: number | boolean): number {
  return type === 'float' ? bitsOf(Number(value)) : Number(value) | 0;
}

function roundEven(x: number): number {
  const nearest = Math.round(x);
  return nearest - x === 0.5 ? 2 * Math.round(x / 2) : nearest;
}

const highWord = (a: number, b: number): number => Number((BigInt(a) * BigInt(b)) >> 32n);
const saturate = (x: number, low: number, high: number): number => Math.min(Math.max(x, low), high);
const flat = (): number => 0;

/** These move bits without reading them as numbers. */
const MOVES = { bitsToFloat: 0, floatToBits: 0, fselect: 0, iselect: 0, bselect: 0 };

type Evaluate = (a: number, b: number) => number | boolean;

/** A double holds enough bits that rounding its sum, product, quotient or root to a float is exact. */
const EVALUATORS: Record<Exclude<BasicOperator, keyof typeof MOVES>, Evaluate> = {
  fadd: (a, b) => a + b,
  fsub: (a, b) => a - b,
  fmul: (a, b) => a * b,
  fdiv: (a, b) => a / b,
  fmin: (a, b) => (b < a ? b : a),
  fmax: (a, b) => (a < b ? b : a),
  fneg: (a) => -a,
  fabs: Math.abs,
  floor: Math.floor,
  ceil: Math.ceil,
  trunc: Math.trunc,
  roundEven,
  sqrt: Math.sqrt,
  dFdxFine: flat,
  dFdyFine: flat,
  dFdxCoarse: flat,
  dFdyCoarse: flat,
  feq: (a, b) => a === b,
  fne: (a, b) => a !== b,
  flt: (a, b) => a < b,
  fle: (a, b) => a <= b,
  iadd: (a, b) => a + b,
  isub: (a, b) => a - b,
  imul: Math.imul,
  sdiv: (a, b) => (b === 0 ? -1 : a / b),
  udiv: (a, b) => (b === 0 ? -1 : (a >>> 0) / (b >>> 0)),
  srem: (a, b) => (b === 0 ? -1 : a % b),
  urem: (a, b) => (b === 0 ? -1 : (a >>> 0) % (b >>> 0)),
  smulHigh: highWord,
  umulHigh: (a, b) => highWord(a >>> 0, b >>> 0),
  smin: (a, b) => Math.min(a, b),
  smax: (a, b) => Math.max(a, b),
  umin: (a, b) => Math.min(a >>> 0, b >>> 0),
  umax: (a, b) => Math.max(a >>> 0, b >>> 0),
  iand: (a, b) => a & b,
  ior: (a, b) => a | b,
  ixor: (a, b) => a ^ b,
  shl: (a, b) => a << b,
  sshr: (a, b) => a >> b,
  ushr: (a, b) => a >>> b,
  ineg: (a) => -a,
  iabs: Math.abs,
  inot: (a) => ~a,
  bitCount: (a) => (a >>> 0).toString(2).replaceAll('0', '').length,
  ieq: (a, b) => a === b,
  ine: (a, b) => a !== b,
  slt: (a, b) => a < b,
  sle: (a, b) => a <= b,
  ult: (a, b) => a >>> 0 < b >>> 0,
  ule: (a, b) => a >>> 0 <= b >>> 0,
  and: (a, b) => a & b,
  or: (a, b) => a | b,
  xor: (a, b) => a ^ b,
  not: (a) => !a,
  floatToSigned: (a) => saturate(a, -0x80000000, 0x7fffffff),
  floatToUnsigned: (a) => saturate(a, 0, 0xffffffff),
  signedToFloat: (a) => a,
  unsignedToFloat: (a) => a >>> 0,
};

/** Gives an expansion's numbers the types of the operands that they stand for. */
export function withConstants<T>(operator: Operator, operands: readonly (T | number)[], of: (bits: number) => T): T[] {
  return operands.map((operand, index) =>
    typeof operand === 'number' ? of(encode(OPERATORS[operator][index + 1], operand)) : operand,
  );
}

export function constantsOfExpansion(expanded: ExpandedOperator): number[] {
  const constants: number[] = [];
  const collect: Apply<null> = (operator, ...operands) => {
    withConstants(operator, operands, (bits) => (constants.push(bits), null));
    return null;
  };
  expand(collect, expanded, [null, null]);
  return constants;
}

const applyToBits: Apply<{ bits: number }> = (operator, ...operands) => {
  const values = withConstants(operator, operands, (bits) => ({ bits })).map(({ bits }) => bits);
  return { bits: fold(operator, values) };
};

export function fold(operator: Operator, operands: readonly number[]): number {
  if (isExpanded(operator)) {
    const boxed = operands.map((bits) => ({ bits }));
    return expand(applyToBits, operator, boxed).bits;
  }
  const [a, b, c] = operands;
  if (operator in MOVES) return operands.length === 1 ? a : a ? b : c;
  const [resultType, operandType] = OPERATORS[operator];
  const evaluate = EVALUATORS[operator as keyof typeof EVALUATORS];
  return encode(resultType, operandType === 'float' ? evaluate(floatOf(a), floatOf(b)) : evaluate(a, b));
}
