/** Moves each block's four elements between memory and vectors, where `words[i]` holds the i-th 32-bit word of each. */
import { i32x4, i8x16, LANES, transpose, v128 } from '../../../kernel';
import type { Effect, FunctionBuilder, I32, V128 } from '../../../kernel';

const EVEN = [0, 2, 4, 6];
const ODD = [1, 3, 5, 7];

function splitPairs(f: FunctionBuilder, first: V128, second: V128): V128[] {
  const [low, high] = [f.let(first), f.let(second)];
  return [EVEN, ODD].map((lanes) => f.let(i32x4.shuffle(low, high, lanes)));
}

/** From four separate addresses. Reads up to 15 bytes past each element. */
export function gatherElements(f: FunctionBuilder, bytes: number, addresses: readonly I32[], offset = 0): V128[] {
  if (bytes <= 4) return [f.let(v128.gather32(addresses, offset))];
  if (bytes <= 8) {
    const pair = (lane: number): V128 => v128.gather64(addresses.slice(lane, lane + 2), offset);
    return splitPairs(f, pair(0), pair(2));
  }
  const rows = addresses.map((address) => v128.load(address, offset));
  return transpose(f, rows).slice(0, Math.ceil(bytes / 4));
}

/** Four neighbours. Reads up to 15 bytes past the last. */
export function loadRun(f: FunctionBuilder, bytes: number, address: I32): V128[] {
  if (bytes === 4) return [f.let(v128.load(address))];
  if (bytes === 2) return [f.let(v128.load16x4U(address))];
  if (bytes === 1) return [f.let(i32x4.extendLowU(v128.load8x8U(address)))];
  if (bytes === 8) return splitPairs(f, v128.load(address), v128.load(address, 16));
  if (bytes === 3) {
    const run = f.let(v128.load(address));
    return [f.let(i8x16.shuffle(run, run, [0, 1, 2, 3, 3, 4, 5, 6, 6, 7, 8, 9, 9, 10, 11, 12]))];
  }
  const rows = LANES.map((lane) => v128.load(address, lane * bytes));
  return transpose(f, rows).slice(0, Math.ceil(bytes / 4));
}

const STORES = { 8: v128.store64Lane, 4: v128.store32Lane, 2: v128.store16Lane, 1: v128.store8Lane };

/** Stores `count` bytes of a vector, from byte `first` on, and touches no others. */
export function storeBytes(address: I32, offset: number, value: V128, first: number, count: number): Effect[] {
  if (count === 16) return [v128.store(address, offset, value)];
  if (count === 0) return [];
  const size = ([8, 4, 2, 1] as const).find((candidate) => candidate <= count && first % candidate === 0)!;
  return [
    STORES[size](address, offset, value, first / size),
    ...storeBytes(address, offset + size, value, first + size, count - size),
  ];
}

/** For each lane, the code that stores its element at an address. */
export function elementStores(
  f: FunctionBuilder,
  bytes: number,
  words: readonly V128[],
): ((address: I32, offset?: number) => Effect[])[] {
  if (bytes <= 4) {
    const word = f.let(words[0]);
    return LANES.map(
      (lane) =>
        (address, offset = 0) =>
          storeBytes(address, offset, word, 4 * lane, bytes),
    );
  }
  const padded = LANES.map((index) => words[index] ?? v128.zero);
  return transpose(f, padded).map(
    (row) =>
      (address, offset = 0) =>
        storeBytes(address, offset, row, 0, bytes),
  );
}

/** Four neighbours, and no byte past them. */
export function storeRun(f: FunctionBuilder, bytes: number, address: I32, words: readonly V128[]): void {
  const [low, high] = words;
  if (bytes === 4) f.do(v128.store(address, 0, low));
  else if (bytes < 4) {
    const wanted = Array.from({ length: 16 }, (_, index) => (4 * Math.floor(index / bytes) + (index % bytes)) & 15);
    f.do(...storeBytes(address, 0, f.let(i8x16.shuffle(low, low, wanted)), 0, 4 * bytes));
  } else if (bytes === 8) {
    f.do(v128.store(address, 0, i32x4.shuffle(low, high, [0, 4, 1, 5])));
    f.do(v128.store(address, 16, i32x4.shuffle(low, high, [2, 6, 3, 7])));
  } else f.do(...elementStores(f, bytes, words).flatMap((store, lane) => store(address, lane * bytes)));
}
