/** The operators on vectors. A true bool is a lane of ones. */
import { type Apply, type BasicOperator, expand, isExpanded } from '../../../glsl/ir/expansions';
import { bitsOf, CANONICAL_NAN, withConstants } from '../../../glsl/ir/fold';
import type { Operator } from '../../../glsl/ir/ir';
import { f32x4, type FunctionBuilder, i16x8, i32, i32x4, i8x16, type Operand, v128, type V128 } from '../../../kernel';
import { divide } from './vector-division';

/** An operand that is cheap to evaluate again. */
export interface Lanes {
  readonly vector: V128;
  /** Present when all lanes agree; a number for a constant. */
  readonly scalar?: Operand<'i32'>;
}

type VectorOperator = (a: V128, b: V128) => V128;
type Special = 'sdiv' | 'udiv' | 'srem' | 'urem' | 'shl' | 'sshr' | 'ushr' | 'fselect' | 'iselect' | 'bselect';

const difference =
  (to: readonly number[], from: readonly number[]): VectorOperator =>
  (a) =>
    f32x4.sub(i32x4.shuffle(a, a, to), i32x4.shuffle(a, a, from));

/** V8 builds the mask of its own `neg` and `abs` anew at each use. */
const SIGN_BIT = 1 << 31;

const same: VectorOperator = (a) => a;

const PLAIN: Record<Exclude<BasicOperator, Special>, VectorOperator> = {
  fadd: f32x4.add,
  fsub: f32x4.sub,
  fmul: f32x4.mul,
  fdiv: f32x4.div,
  fmin: f32x4.pmin,
  fmax: f32x4.pmax,
  fneg: (a) => v128.xor(a, SIGN_BIT),
  fabs: (a) => v128.andnot(a, SIGN_BIT),
  floor: f32x4.floor,
  ceil: f32x4.ceil,
  trunc: f32x4.trunc,
  roundEven: f32x4.nearest,
  sqrt: f32x4.sqrt,
  dFdxFine: difference([1, 1, 3, 3], [0, 0, 2, 2]),
  dFdyFine: difference([2, 3, 2, 3], [0, 1, 0, 1]),
  dFdxCoarse: difference([1, 1, 1, 1], [0, 0, 0, 0]),
  dFdyCoarse: difference([2, 2, 2, 2], [0, 0, 0, 0]),
  feq: f32x4.eq,
  fne: f32x4.ne,
  flt: f32x4.lt,
  fle: f32x4.le,
  iadd: i32x4.add,
  isub: i32x4.sub,
  imul: i32x4.mul,
  smulHigh: i32x4.mulHighS,
  umulHigh: i32x4.mulHighU,
  smin: i32x4.minS,
  smax: i32x4.maxS,
  umin: i32x4.minU,
  umax: i32x4.maxU,
  iand: v128.and,
  ior: v128.or,
  ixor: v128.xor,
  ineg: i32x4.neg,
  iabs: i32x4.abs,
  inot: v128.not,
  bitCount: (a) => i32x4.extaddPairwiseU(i16x8.extaddPairwiseU(i8x16.popcnt(a))),
  ieq: i32x4.eq,
  ine: i32x4.ne,
  slt: i32x4.ltS,
  sle: i32x4.leS,
  ult: i32x4.ltU,
  ule: i32x4.leU,
  and: v128.and,
  or: v128.or,
  xor: v128.xor,
  not: v128.not,
  floatToSigned: i32x4.truncSatF32S,
  floatToUnsigned: i32x4.truncSatF32U,
  floatToBits: same,
  signedToFloat: f32x4.convertI32S,
  unsignedToFloat: f32x4.convertI32U,
  bitsToFloat: same,
};

const SHIFTS_BY_LANE = { shl: i32x4.shlLanes, sshr: i32x4.shrSLanes, ushr: i32x4.shrULanes };
const SHIFTS = { shl: i32x4.shl, sshr: i32x4.shrS, ushr: i32x4.shrU };

export class VectorArithmetic {
  constructor(
    private readonly f: FunctionBuilder,
    private readonly splat: (bits: number) => V128,
  ) {}

  apply(operator: Operator, operands: readonly Lanes[]): V128 {
    if (isExpanded(operator)) return expand(this.applyInExpansion, operator, operands).vector;
    const [a, b, c] = operands;
    switch (operator) {
      case 'fselect':
      case 'iselect':
      case 'bselect':
        if (c.scalar === 0) return v128.and(a.vector, b.vector);
        return b.scalar === 0 ? v128.andnot(c.vector, a.vector) : v128.choose(b.vector, c.vector, a.vector);
      case 'shl':
      case 'sshr':
      case 'ushr':
        if (b.scalar === undefined) return SHIFTS_BY_LANE[operator](a.vector, b.vector);
        return SHIFTS[operator](a.vector, b.scalar);
      case 'sdiv':
      case 'srem':
      case 'udiv':
      case 'urem':
        return divide(this.f, operator, a.vector, typeof b.scalar === 'number' ? b.scalar : b.vector);
      default:
        return PLAIN[operator](a.vector, b?.vector);
    }
  }

  /** An exponent that all lanes share is often 2, as in a light's fall-off, and a branch for that costs little. */
  power(base: Lanes, exponent: Lanes): V128 {
    const { f } = this;
    if (exponent.scalar === undefined) return this.apply('pow', [base, exponent]);
    const result = f.let(f32x4.pmax(0, base.vector));
    f.if(
      i32.eq(exponent.scalar, bitsOf(2)),
      () => f.set(result, f32x4.mul(result, result)),
      () => f.set(result, this.apply('pow', [base, exponent])),
    );
    return result;
  }

  /** The bits of a computed NaN differ between CPUs, and between V8's compilers. */
  withCanonicalNaN(floats: V128): V128 {
    return v128.choose(floats, this.splat(CANONICAL_NAN), f32x4.eq(floats, floats));
  }

  private readonly applyInExpansion: Apply<Lanes> = (operator, ...operands) => {
    const lanes = withConstants(operator, operands, (bits) => ({ vector: this.splat(bits), scalar: bits }));
    return { vector: this.f.let(this.apply(operator, lanes)) };
  };
}
