import type { Constant, ScalarType, Value, Variable } from '../../../glsl/ir/ir';
import type { Uniformity } from '../../../glsl/ir/uniformity';
import { firstLane, i32, i32x4, laneSteps, v128 } from '../../../kernel';
import type { FunctionBuilder, I32, Local, Operand, V128 } from '../../../kernel';
import { OutOfMemory } from '../../resources';
import type { ConstantPool } from './constant-pool';
import { type Lanes, VectorArithmetic } from '../arithmetic/vector';

export type Held = Value | Variable;

/** A word that all lanes share, and that is loaded at each use. */
export interface Word {
  readonly base: Operand<'i32'>;
  readonly offset: number;
}

const MOST_PRELOADED = 256;
/** Each takes 16 bytes of the thread's stack. */
const MOST_LOCALS = 16384;

const constantBits = ({ type, bits }: Constant): number => (type === 'bool' ? -bits | 0 : bits);
const asScalar = (type: ScalarType, word: I32): I32 => (type === 'bool' ? i32.and(word, 1) : word);

/** Keeps values and variables. An int or bool whose stride is known is kept as its first lane alone. */
export class Values {
  readonly arithmetic: VectorArithmetic;
  private readonly locals = new Map<Held, Local>();
  private preloads = 0;
  private readonly unsettled = new Set<Local<'v128'>>();
  private readonly words = new Map<Held, Word>();

  constructor(
    private readonly f: FunctionBuilder,
    private readonly uniformity: Uniformity,
    private readonly constants: ConstantPool,
    private readonly preloaded: Map<Held | number, V128>,
  ) {
    this.arithmetic = new VectorArithmetic(f, (bits) => this.splat(bits));
  }

  splat(bits: number): V128 {
    if (bits === 0) return v128.zero;
    if (bits === -1) return v128.ones;
    if (this.f.target.name !== 'wasm') return i32x4.const(bits);
    return this.preloaded.get(bits) ?? v128.load32Splat(this.constants.addressOf(bits));
  }

  /**
   * Loads a constant, or a value that is a word, ahead of the loop over vectors. V8 keeps loads in order but moves
   * arithmetic freely, so loads inside the loop end up far from their uses and are spilled. What it spills before the
   * loop, it reloads exactly where it is needed.
   */
  preload(invariant: Value | number): void {
    const key = typeof invariant !== 'number' && 'bits' in invariant ? constantBits(invariant) : invariant;
    if (this.f.target.name !== 'wasm') return;
    if (key === 0 || key === -1 || this.preloaded.has(key) || this.preloads === MOST_PRELOADED) return;
    this.preloads++;
    this.preloaded.set(key, this.f.let(typeof key === 'number' ? this.splat(key) : this.vector(key)));
  }

  isScalar(held: Held): boolean {
    return held.type !== 'float' && this.uniformity.strideOf(held) !== null;
  }

  has(held: Held): boolean {
    return this.locals.has(held) || this.words.has(held);
  }

  /** Evaluates either form here. */
  set(held: Held, expression: V128 | I32): void {
    const local = this.locals.get(held) ?? this.f.borrow(this.isScalar(held) ? 'i32' : 'v128');
    if (this.locals.set(held, local).size > MOST_LOCALS) {
      throw new OutOfMemory(
        `a shader needs more than the software device's limit of ${MOST_LOCALS} scalars at one time`,
      );
    }
    if ('kind' in held && local.type === 'v128') this.unsettled.add(local as Local<'v128'>);
    if (expression.type === local.type) this.f.set(local, expression);
    else if (expression.type === 'i32') this.f.set(local, this.spread(held, expression));
    else this.f.set(local, asScalar(held.type, firstLane(expression)));
  }

  /** Makes sure that the vectors set so far are computed here, and not in the loop that follows. */
  settle(never: I32): void {
    this.f.settle([...this.unsettled], never);
    this.unsettled.clear();
  }

  /** From now on the value is read from memory. */
  setWord(value: Value, word: Word): void {
    this.release(value);
    this.words.set(value, word);
  }

  release(held: Held): void {
    const local = this.locals.get(held);
    if (local) this.f.giveBack(local);
    this.unsettled.delete(local as Local<'v128'>);
    this.locals.delete(held);
  }

  /** Whichever form costs nothing. */
  get(held: Held): V128 | I32 {
    return this.isScalar(held) ? i32.of(this.scalar(held)) : this.vector(held);
  }

  vector(held: Held): V128 {
    if ('bits' in held) return this.splat(constantBits(held));
    const word = this.words.get(held);
    if (word) return this.preloaded.get(held) ?? v128.load32Splat(word.base, word.offset);
    const local = this.locals.get(held)!;
    return local.type === 'i32' ? this.spread(held, local as I32) : (local as V128);
  }

  /** The first lane. */
  scalar(held: Held): Operand<'i32'> {
    if ('bits' in held) return held.bits;
    const word = this.words.get(held);
    if (word) return asScalar(held.type, i32.load(word.base, word.offset));
    const local = this.locals.get(held)!;
    return local.type === 'i32' ? (local as I32) : asScalar(held.type, firstLane(local as V128));
  }

  lanes(value: Value): Lanes {
    const vector = this.vector(value);
    return this.uniformity.strideOf(value) === 0 ? { vector, scalar: this.scalar(value) } : { vector };
  }

  /** The lanes as they may be shown: bits that were only moved stay as they are, and computed NaNs are all one. */
  visibleBits(value: Value): V128 {
    const moved =
      value.kind === 'operation' ? value.operator === 'bitsToFloat' : ['constant', 'loadMemory'].includes(value.kind);
    return value.type !== 'float' || moved ? this.vector(value) : this.arithmetic.withCanonicalNaN(this.vector(value));
  }

  private spread(held: Held, first: I32): V128 {
    const stride = this.uniformity.strideOf(held);
    const all = i32x4.splat(held.type === 'bool' ? i32.sub(0, first) : first);
    return stride ? i32x4.add(all, laneSteps(this.f, stride)) : all;
  }
}
