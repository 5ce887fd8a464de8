/** Loads and stores of words at byte offsets that a shader chose. No word outside the memory is seen or changed. */
import type { Stride } from '../../../glsl/ir/uniformity';
import {
  BLOCK_BYTES,
  BLOCK_LANES,
  blockSteps,
  i32,
  i32x4,
  laneAddresses,
  laneBits,
  LANES,
  loadVector,
  storeVector,
  transpose,
  v128,
} from '../../../kernel';
import type { FunctionBuilder, I32, Integers, Mask, Operand, V128 } from '../../../kernel';

/** At least `PADDING_BYTES` can be loaded on each side of it. */
export interface View {
  readonly base: I32;
  readonly size: Operand<'i32'>;
}

/** Every expression here may be evaluated more than once. */
export interface Offsets {
  readonly stride: Stride;
  /** The first lane, if the stride is known. */
  readonly first: Operand<'i32'>;
  readonly lanes: Integers;
  /** Added to every lane. */
  readonly displacement: number;
  /** The most that a lane can be without it. */
  readonly bound: number;
}

const PADDING_BYTES = 64;

/** Whether the lanes lie so close that one address, checked against the padding, serves them all. */
function isNear(f: FunctionBuilder, stride: Stride): stride is number {
  if (stride === null || stride < 0) return false;
  return (f.lanes - 1) * stride + (stride === 4 ? 4 : BLOCK_BYTES) <= PADDING_BYTES;
}

function addressesFrom(f: FunctionBuilder, start: I32, stride: number): I32[] {
  const starts = blockSteps(f, start, BLOCK_LANES * stride);
  return LANES.map((lane) => i32.add(starts, lane * stride));
}

const alwaysInside = ({ size }: View, { bound, displacement }: Offsets, words: number): boolean =>
  typeof size === 'number' && displacement >= 0 && bound + displacement + 4 * words <= size;

const splat = (value: Operand<'i32'>): V128 => (typeof value === 'number' ? i32x4.const(value) : i32x4.splat(value));
const plus = (lanes: Integers, amount: number): Integers => (amount === 0 ? lanes : i32x4.add(lanes, amount));

export function isInside({ size }: View, offsets: Offsets, word: number): Mask {
  return i32x4.ltU(plus(offsets.lanes, offsets.displacement + 4 * word), splat(size));
}

/** The first lane being inside does not show that the last is, nor the other way round: offsets wrap. */
function nearAndInside({ size }: View, { first, displacement }: Offsets, reach: number): I32 {
  const start = i32.add(first, displacement);
  return typeof size === 'number'
    ? i32.ltU(start, Math.max(size - reach, 0))
    : i32.ltU(start, i32.maxS(i32.sub(size, reach), 0));
}

function loadRows(f: FunctionBuilder, addresses: readonly I32[], offset: number, words: number): V128[] {
  if (words === 1) return [f.let(v128.gather32(addresses, offset))];
  const rows = addresses.map((address) => v128.load(address, offset));
  return transpose(f, rows).slice(0, words);
}

function loadNear(f: FunctionBuilder, start: I32, offset: number, stride: number, words: number): V128[] {
  if (stride === 0) return [f.let(v128.load32Splat(start, offset))];
  if (stride === 4) return [f.let(loadVector(f, start, offset))];
  return loadRows(f, addressesFrom(f, start, stride), offset, words);
}

/** Up to four neighbouring words in each lane; only one if the stride is 0 or 4. */
export function loadWords(f: FunctionBuilder, view: View, offsets: Offsets, words: number): V128[] {
  const { base, size } = view;
  const { stride, first, lanes, displacement } = offsets;
  if (alwaysInside(view, offsets, words)) {
    if (stride !== null) return loadNear(f, f.let(i32.add(base, first)), displacement, stride, words);
    return loadRows(f, laneAddresses(f, i32x4.add(lanes, splat(base))), displacement, words);
  }
  if (stride === 0) {
    const start = f.let(i32.add(first, displacement));
    return loadNear(f, i32.select(i32.ltU(start, size), i32.add(base, start), 0), 0, 0, 1);
  }

  // Addresses are clamped to where the last word is just inside or the first just outside, and words are masked after.
  const reach = 4 * (words - 1) + (isNear(f, stride) ? (f.lanes - 1) * stride : 0);
  const [origin, limit] = [i32.sub(base, reach), i32.add(size, reach)];
  let loaded: V128[];
  let strays: I32;
  if (isNear(f, stride)) {
    const last = f.let(i32.add(first, displacement + reach));
    loaded = loadNear(f, f.let(i32.add(origin, i32.minU(last, limit))), 0, stride, words);
    strays = i32.eqz(nearAndInside(view, offsets, reach));
  } else {
    const last = f.let(plus(lanes, displacement + reach));
    loaded = loadRows(f, laneAddresses(f, i32x4.add(i32x4.minU(last, splat(limit)), splat(origin))), 0, words);
    if (words === 1) return [f.let(v128.andnot(loaded[0], i32x4.geU(last, splat(size))))];
    strays = v128.anyTrue(i32x4.geU(i32x4.maxU(last, plus(lanes, displacement)), splat(size)));
  }
  const results = loaded.map((word) => f.let(word));
  f.if(strays, () => results.forEach((result, word) => f.set(result, v128.and(result, isInside(view, offsets, word)))));
  return results;
}

function storeRows(f: FunctionBuilder, addresses: readonly I32[], words: readonly V128[]): void {
  if (words.length === 1) return f.do(...LANES.map((lane) => v128.store32Lane(addresses[lane], 0, words[0], lane)));
  const columns = LANES.map((word) => words[word] ?? words[0]);
  for (const [lane, row] of transpose(f, columns).entries()) {
    f.do(words.length === 4 ? v128.store(addresses[lane], 0, row) : v128.store64Lane(addresses[lane], 0, row, 0));
    if (words.length === 3) f.do(v128.store32Lane(addresses[lane], 8, row, 2));
  }
}

/** Up to four neighbouring words in each lane. Lanes that must not store do so at `sink`. */
export function storeWords(
  f: FunctionBuilder,
  view: View,
  offsets: Offsets,
  values: readonly V128[],
  mask: Mask,
  sink: I32,
): void {
  const { stride, first, lanes, displacement } = offsets;
  const words = values.map((value) => f.let(value));
  const unchecked = alwaysInside(view, offsets, words.length);
  const addressesOf = (word: number): Integers => i32x4.add(lanes, splat(i32.add(view.base, displacement + 4 * word)));
  const storeWordByWord = (): void => {
    for (const [word, value] of words.entries()) {
      const storing = unchecked ? mask : v128.and(mask, isInside(view, offsets, word));
      storeRows(f, laneAddresses(f, v128.choose(addressesOf(word), splat(sink), storing)), [value]);
    }
  };

  if (isNear(f, stride) && stride > 0) {
    const inside = unchecked ? 1 : nearAndInside(view, offsets, (f.lanes - 1) * stride + 4 * (words.length - 1));
    const storeTogether = (): void => {
      const start = f.let(i32.add(i32.add(view.base, first), displacement));
      if (stride === 4) storeVector(f, start, 0, words[0]);
      else storeRows(f, addressesFrom(f, start, stride), words);
    };
    f.if(i32.and(i32.eq(laneBits(f, mask), 2 ** f.lanes - 1), inside), storeTogether, storeWordByWord);
  } else if (words.length > 1) {
    const inside = v128.and(isInside(view, offsets, 0), isInside(view, offsets, words.length - 1));
    const storeTogether = (): void => storeRows(f, laneAddresses(f, addressesOf(0)), words);
    f.if(i32x4.allTrue(unchecked ? mask : v128.and(mask, inside)), storeTogether, storeWordByWord);
  } else storeWordByWord();
}
