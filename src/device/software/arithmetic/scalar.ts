/** The operators on one int or bool (0 or 1), for values whose other lanes follow from the first. */
import type { Operator } from '../../../glsl/ir/ir';
import { i32, type I32, type Operand } from '../../../kernel';

type Scalar = Operand<'i32'>;
type ScalarOperator = (a: Scalar, b: Scalar, c: Scalar) => I32;

/** WebAssembly traps on dividing by 0, and on dividing the lowest int by -1. */
function division(divide: ScalarOperator, byMinusOne?: (a: Scalar) => Scalar): ScalarOperator {
  return (a, b, c) => {
    if (typeof b === 'number' && b !== 0 && b !== -1) return divide(a, b, c);
    const unsafe = byMinusOne ? i32.leU(i32.add(b, 1), 1) : i32.eqz(b);
    const special = byMinusOne ? i32.select(i32.of(b), byMinusOne(a), -1) : -1;
    return i32.select(unsafe, special, divide(a, i32.select(unsafe, 1, b), c));
  };
}

const negate = (a: Scalar): I32 => i32.sub(0, a);
const select: ScalarOperator = (condition, yes, no) => i32.select(i32.of(condition), yes, no);

/** Operands may be evaluated more than once. */
export const SCALAR_OPERATORS: Partial<Record<Operator, ScalarOperator>> = {
  iadd: i32.add,
  isub: i32.sub,
  imul: i32.mul,
  sdiv: division(i32.divS, negate),
  srem: division(i32.remS, () => 0),
  udiv: division(i32.divU),
  urem: division(i32.remU),
  smin: i32.minS,
  smax: i32.maxS,
  umin: i32.minU,
  umax: i32.maxU,
  iand: i32.and,
  ior: i32.or,
  ixor: i32.xor,
  shl: i32.shl,
  sshr: i32.shrS,
  ushr: i32.shrU,
  ineg: negate,
  inot: (a) => i32.xor(a, -1),
  ieq: i32.eq,
  ine: i32.ne,
  slt: i32.ltS,
  sle: i32.leS,
  ult: i32.ltU,
  ule: i32.leU,
  and: i32.and,
  or: i32.or,
  xor: i32.xor,
  not: i32.eqz,
  iselect: select,
  bselect: select,
};
