/**
 * Algebra that makes an operation cheaper. Results stay the same, NaN and infinity included, with exceptions that
 * GLSL allows: a zero's sign may change, a constant bound wins over NaN, and small whole powers become products.
 */
import type { Builder } from './builder';
import { floatOf } from './fold';
import type { Operation, Operator, Value } from './ir';
import { upperBound } from './upper-bound';

export const COMMUTATIVE: ReadonlySet<Operator> = new Set<Operator>([
  ...(['fadd', 'fmul', 'feq', 'fne', 'iadd', 'imul', 'smulHigh', 'umulHigh', 'smin', 'smax', 'umin', 'umax'] as const),
  ...(['iand', 'ior', 'ixor', 'ieq', 'ine', 'and', 'or', 'xor'] as const),
]);

const LARGEST_EXPANDED_POWER = 8;

/** `not(a op b)` is `b opposite a`. Ordered float comparisons have none, because of NaN. */
const OPPOSITES: Partial<Record<Operator, Operator>> = {
  feq: 'fne',
  fne: 'feq',
  ieq: 'ine',
  ine: 'ieq',
  slt: 'sle',
  sle: 'slt',
  ult: 'ule',
  ule: 'ult',
};

export function operationOf(value: Value, operator: Operator): Operation | null {
  return value.kind === 'operation' && value.operator === operator ? value : null;
}

/** Matches `x operator constant`. */
export function withConstant(value: Value, operator: Operator): [x: Value, bits: number] | null {
  const operands = operationOf(value, operator)?.operands;
  return operands?.[1].kind === 'constant' ? [operands[0], operands[1].bits] : null;
}

const isPowerOfTwo = (bits: number): boolean => bits !== 0 && (bits & (bits - 1)) === 0;
const exponentOf = (powerOfTwo: number): number => 31 - Math.clz32(powerOfTwo);

function wholePower(b: Builder, x: Value, exponent: number): Value {
  if (exponent === 1) return x;
  const root = wholePower(b, x, exponent >> 1);
  const square = b.op('fmul', root, root);
  return exponent & 1 ? b.op('fmul', square, x) : square;
}

function floatByConstant(b: Builder, operator: Operator, x: Value, bits: number): Value | null {
  const k = floatOf(bits);
  switch (operator) {
    case 'fadd':
    case 'fsub':
      return k === 0 ? x : null;
    case 'fmul':
      return k === 1 ? x : k === -1 ? b.op('fneg', x) : null;
    case 'fdiv':
      return (bits & 0x7fffff) === 0 && k !== 0 && Math.abs(k) < 1e37 ? b.op('fmul', x, b.float(1 / k)) : null;
    case 'fmin':
    case 'fmax':
      // The first operand wins over NaN, so `max(NaN, 0.0)` is 0, as shaders written on GPUs expect.
      return b.op(operator, b.constant('float', bits), x);
    case 'pow':
      return Number.isInteger(k) && k >= 1 && k <= LARGEST_EXPANDED_POWER ? wholePower(b, x, k) : null;
    default:
      return null;
  }
}

/** Constant terms move outwards, where they merge, and end as the displacement of an address. */
function intByConstant(b: Builder, operator: Operator, x: Value, k: number): Value | null {
  const sum = withConstant(x, 'iadd');
  switch (operator) {
    case 'iadd':
      return k === 0 ? x : sum && b.op('iadd', sum[0], b.int(sum[1] + k));
    case 'isub':
      return b.op('iadd', x, b.int(-k));
    case 'imul':
      if (k === 0) return b.int(0);
      if (isPowerOfTwo(k)) return b.op('shl', x, b.int(exponentOf(k)));
      return sum && b.op('iadd', b.op('imul', sum[0], b.int(k)), b.int(Math.imul(sum[1], k)));
    case 'shl': {
      if ((k & 31) === 0) return x;
      if (sum) return b.op('iadd', b.op('shl', sum[0], b.int(k)), b.int(sum[1] << k));
      const inner = withConstant(x, 'shl');
      const count = (k & 31) + ((inner?.[1] ?? 0) & 31);
      return inner && (count < 32 ? b.op('shl', inner[0], b.int(count)) : b.int(0));
    }
    case 'sshr':
    case 'ushr':
      return (k & 31) === 0 ? x : null;
    case 'sdiv':
      return k === 1 ? x : null;
    case 'udiv':
      return isPowerOfTwo(k) ? b.op('ushr', x, b.int(exponentOf(k))) : null;
    case 'urem':
      return isPowerOfTwo(k) ? b.op('iand', x, b.int(k - 1)) : null;
    case 'umin':
      return upperBound(x, () => null) <= k >>> 0 ? x : null;
    case 'iand':
      return k === 0 ? b.int(0) : k === -1 ? x : null;
    case 'ior':
    case 'ixor':
      return k === 0 ? x : null;
    case 'ieq':
    case 'ine': {
      const [condition, yes, no] = operationOf(x, 'iselect')?.operands ?? [];
      if (yes?.kind !== 'constant' || no.kind !== 'constant') return null;
      return b.select(condition, b.op(operator, yes, b.int(k)), b.op(operator, no, b.int(k)));
    }
    case 'and':
      return k ? x : b.bool(false);
    case 'or':
      return k ? b.bool(true) : x;
    case 'xor':
      return k ? b.op('not', x) : x;
    default:
      return null;
  }
}

function simplifyUnary(b: Builder, operator: Operator, x: Value): Value | null {
  if (x.kind !== 'operation') return null;
  const [inner, second] = x.operands;
  switch (operator) {
    case 'not': {
      const opposite = OPPOSITES[x.operator];
      return x.operator === 'not' ? inner : opposite ? b.op(opposite, second, inner) : null;
    }
    case 'fneg':
    case 'ineg':
    case 'inot':
      return x.operator === operator ? inner : null;
    case 'fabs':
      return x.operator === 'fneg' || x.operator === 'fabs' ? b.op('fabs', inner) : null;
    case 'floatToBits':
      return x.operator === 'bitsToFloat' ? inner : null;
    default:
      return null;
  }
}

function simplifyBinary(b: Builder, operator: Operator, x: Value, y: Value): Value | null {
  if (y.kind === 'constant') return (x.type === 'float' ? floatByConstant : intByConstant)(b, operator, x, y.bits);
  const negated = operationOf(y, 'fneg')?.operands[0];
  switch (operator) {
    case 'fadd': {
      const negatedFirst = operationOf(x, 'fneg')?.operands[0];
      return negated ? b.op('fsub', x, negated) : negatedFirst ? b.op('fsub', y, negatedFirst) : null;
    }
    case 'fsub':
      return negated ? b.op('fadd', x, negated) : null;
    case 'iadd': {
      const [left, right] = [withConstant(x, 'iadd'), withConstant(y, 'iadd')];
      if (!left && !right) return null;
      return b.op('iadd', b.op('iadd', left?.[0] ?? x, right?.[0] ?? y), b.int((left?.[1] ?? 0) + (right?.[1] ?? 0)));
    }
    case 'fmin':
    case 'fmax':
    case 'iand':
    case 'ior':
    case 'and':
    case 'or':
      return x === y ? x : null;
    case 'isub':
    case 'ixor':
      return x === y ? b.int(0) : null;
    case 'ieq':
    case 'sle':
    case 'ule':
      return x === y ? b.bool(true) : null;
    case 'ine':
    case 'slt':
    case 'ult':
    case 'xor':
      return x === y ? b.bool(false) : null;
    default:
      return null;
  }
}

function simplifySelect(b: Builder, condition: Value, yes: Value, no: Value): Value | null {
  if (condition.kind === 'constant') return condition.bits ? yes : no;
  if (yes === no) return yes;
  const opposite = operationOf(condition, 'not');
  if (opposite) return b.select(opposite.operands[0], no, yes);
  if (yes.type !== 'bool') return null;
  if (yes.kind === 'constant') return yes.bits ? b.op('or', condition, no) : b.op('and', b.op('not', condition), no);
  if (no.kind === 'constant') return no.bits ? b.op('or', b.op('not', condition), yes) : b.op('and', condition, yes);
  return null;
}

/** Not every operand is a constant, and a commutative operator has its constant second. */
export function simplify(b: Builder, operator: Operator, operands: readonly Value[]): Value | null {
  if (operands.length === 1) return simplifyUnary(b, operator, operands[0]);
  if (operands.length === 2) return simplifyBinary(b, operator, operands[0], operands[1]);
  return simplifySelect(b, operands[0], operands[1], operands[2]);
}
