import type { AtomicOperator } from '../../../glsl/ir/ir';
import { atomic, firstLane, i32, i32x4, laneBits, loadVector, storeVector, v128 } from '../../../kernel';
import type { FunctionBuilder, I32, Integers, Mask, V128 } from '../../../kernel';
import { SCALAR_OPERATORS } from './scalar';

export interface AtomicRequest {
  readonly operator: AtomicOperator;
  /** False for memory that only this thread uses. */
  readonly contended: boolean;
  readonly addresses: Integers;
  readonly sameAddress: boolean;
  readonly values: V128;
  readonly expected: V128;
  /** The lanes to act for, whose addresses are valid. */
  readonly mask: Mask;
  /** Room for four vectors. */
  readonly staging: I32;
}

const COMBINERS = { add: 'iadd', and: 'iand', or: 'ior', xor: 'ixor' } as const;

function combine(operator: AtomicOperator, old: I32, value: I32, expected: I32): I32 {
  if (operator === 'exchange') return value;
  if (operator === 'compare') return i32.select(i32.eq(old, expected), value, old);
  const name = operator in COMBINERS ? COMBINERS[operator as keyof typeof COMBINERS] : (operator as 'smin');
  return SCALAR_OPERATORS[name]!(old, value, 0);
}

/** Gives the old word. */
export function modifyWord(
  f: FunctionBuilder,
  request: Pick<AtomicRequest, 'operator' | 'contended'>,
  address: I32,
  value: I32,
  expected: I32,
): I32 {
  const { operator } = request;
  if (!request.contended) {
    const old = f.let(i32.load(address));
    f.do(i32.store(address, 0, combine(operator, old, value, expected)));
    return old;
  }
  if (operator === 'compare') return f.let(atomic.compareExchange(address, 0, expected, value));
  if (operator === 'exchange' || operator === 'add') return f.let(atomic[operator](address, 0, value));

  // An extreme or a set of bits seldom changes, and a word that is only read can stay in every core's cache.
  const old = f.let(atomic.load(address));
  f.loop((again) => {
    const wanted = f.let(combine(operator, old, value, expected));
    f.if(i32.ne(wanted, old), () => {
      const assumed = f.let(old);
      f.set(old, atomic.compareExchange(address, 0, assumed, wanted));
      f.branchIf(again, i32.ne(old, assumed));
    });
  });
  return old;
}

/** One addition serves all lanes, each of which then sees the sum of those before it. */
function addTogether(f: FunctionBuilder, request: AtomicRequest): V128 {
  const own = f.let(v128.and(request.values, request.mask));
  const pairs = f.let(i32x4.add(own, i32x4.shuffle(v128.zero, own, [3, 4, 5, 6])));
  const sums = f.let(i32x4.add(pairs, i32x4.shuffle(v128.zero, pairs, [2, 3, 4, 5])));
  const ofBlocks = f.let(i32x4.extractLane(sums, 3));
  const before: I32[] = [i32.const(0)];
  for (let block = 0; block < f.blocks; block++)
    before.push(f.let(i32.add(before[block], i32.ofBlock(ofBlocks, block))));
  const total = before.pop()!;
  const results = f.let(i32x4.add(i32x4.sub(sums, own), i32x4.splat(i32.perBlock(before))));
  f.if(v128.anyTrue(request.mask), () => {
    const address = f.let(firstLane(request.addresses));
    f.set(results, i32x4.add(results, i32x4.splat(modifyWord(f, request, address, total, total))));
  });
  return v128.and(results, request.mask);
}

/** Acts for each lane in turn. Gives the old words, and zero in the other lanes. */
export function emitAtomic(f: FunctionBuilder, request: AtomicRequest): V128 {
  if (request.operator === 'add' && request.sameAddress) return addTogether(f, request);
  const staging = f.let(request.staging);
  const [addresses, values, expected, results] = [0, 1, 2, 3].map((index) => index * f.vectorBytes);
  storeVector(f, staging, addresses, request.addresses);
  storeVector(f, staging, values, request.values);
  if (request.operator === 'compare') storeVector(f, staging, expected, request.expected);
  const pending = f.let(laneBits(f, request.mask));
  f.while(pending, () => {
    const lane = f.let(i32.add(staging, i32.shl(i32.ctz(pending), 2)));
    const [address, value] = [addresses, values].map((offset) => f.let(i32.load(lane, offset)));
    f.do(i32.store(lane, results, modifyWord(f, request, address, value, i32.load(lane, expected))));
    f.set(pending, i32.and(pending, i32.sub(pending, 1)));
  });
  return v128.and(loadVector(f, staging, results), request.mask);
}
