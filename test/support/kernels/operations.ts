// A way to use each operation that machine code has, on any operands at all.
import * as kernel from '../../../src/kernel';
import { atomic, f32x4, type FunctionBuilder, i16x8, i32, i32x4, i64, i64x2, i8x16 } from '../../../src/kernel';
import { lastBlockFirst, loadVector, memory, storeVector, v128 } from '../../../src/kernel';
import { BLOCK_RULES } from '../../../src/kernel/x86/block-rules';
import { SCALAR_RULES } from '../../../src/kernel/x86/scalar-rules';
import { EXPANSIONS, VECTOR_RULES } from '../../../src/kernel/x86/vector-rules';
import { EDGES } from './rig';

/** `common` is an `i32` that is the same in all blocks. */
export type Kind = 'v128' | 'i32' | 'i64' | 'common';

export interface Site {
  f: FunctionBuilder;
  /** The address of `ROOM_BYTES` that a use may write to. */
  room: kernel.I32;
}

export interface Use {
  name: string;
  operands: Kind[];
  /** One that gives nothing leaves its results in the room. */
  apply(site: Site, ...operands): kernel.Expression | void;
  /** It is one of many that differ only in a number, so fewer ways of giving it operands will do. */
  isOneOfMany?: boolean;
}

export const ROOM_BYTES = 160;
export const RULE_NAMES = Object.keys({ ...SCALAR_RULES, ...VECTOR_RULES, ...BLOCK_RULES, ...EXPANSIONS });

const use = (name: string, operands: string, apply: Use['apply']): Use => ({
  name,
  operands: operands.split(' ') as Kind[],
  apply,
});
const forEach = <Item>(name: string, items: Item[], operands: string, make: (item: Item) => Use['apply']): Use[] =>
  items.map((item) => ({ ...use(`${name} ${item}`, operands, make(item)), isOneOfMany: true }));
const upTo = (count: number) => Array.from({ length: count }, (_, index) => index);
const builderOf = (name: string) => name.split('.').reduce((group, key) => group[key], kernel);

/** Which NaN comes out is left open. */
const withOneNaN = (value) => v128.choose(value, 0x7fc00000, f32x4.eq(value, value));
const MAKES_NAN = /^f32x4\.(add|sub|mul|div|sqrt|ceil|floor|trunc|nearest|demoteF64)$/;
const NEEDS_CARE = /load|store|gather|atomic|memory|const|Block|shuffle|extract|choose|\.of$|div[SU]|rem|i16x8\.sh/;

const plain = RULE_NAMES.filter((name) => name.includes('.') && !NEEDS_CARE.test(name)).map((name) => {
  const build = name.endsWith('select') ? (yes, no, test) => builderOf(name)(test, yes, no) : builderOf(name);
  const { operands } = build(v128.zero, v128.zero, v128.zero).operation;
  const finish = MAKES_NAN.test(name) ? withOneNaN : (value) => value;
  return use(name, operands.join(' '), (_, ...given) => finish(build(...given)));
});

const nonzero = (word) => i32.select(word, word, 1);
const divisions = [
  ...['divU', 'remU', 'remS'].map((name) => use(`i32.${name}`, 'i32 i32', (_, a, b) => i32[name](a, nonzero(b)))),
  // WebAssembly traps on the one quotient that overflows, so no kernel asks for it.
  use('i32.divS', 'i32 i32', (_, a, b) =>
    i32.divS(a, i32.select(i32.and(i32.eq(a, 1 << 31), i32.eq(b, -1)), 1, nonzero(b))),
  ),
  ...['divU', 'remU'].map((name) =>
    use(`i64.${name}`, 'i64 i64', (_, a, b) => i64[name](a, i64.select(i64.ltU(0, b), b, 1))),
  ),
];

/** For one source and for two: each way in which the encoder may choose to move lanes. */
const LANE_ORDERS = '0123 4567 2301 5555 0145 6732 0415 2637 4051 0527 4163 0124 3614 7034 1537'.split(' ');
const BYTE_ORDERS = [upTo(16).reverse(), upTo(16).map((n) => 31 - n), upTo(16).map((n) => (7 * n + 3) % 32)];
const HALF_ORDERS = [
  [0, 9, 2, 11, 4, 13, 6, 15],
  [8, 1, 10, 3, 12, 5, 14, 7],
  [1, 2, 3, 4, 5, 6, 7, 8],
];

const rearrangements = [
  ...forEach('i32x4.shuffle', LANE_ORDERS, 'v128 v128', (order) => (_, a, b) => {
    return i32x4.shuffle(a, b, [...order].map(Number));
  }),
  ...forEach('i8x16.shuffle', BYTE_ORDERS, 'v128 v128', (order) => (_, a, b) => i8x16.shuffle(a, b, order)),
  ...forEach('i16x8.shuffle', HALF_ORDERS, 'v128 v128', (order) => (_, a, b) => i16x8.shuffle(a, b, order)),
  use('i64x2.shuffle', 'v128 v128', (_, a, b) => i64x2.shuffle(a, b, [3, 0])),
  use('v128.choose', 'v128 v128 v128', (_, yes, no, mask) => v128.choose(yes, no, i32x4.shrS(mask, 31))),
  use('i32x4.of', 'i32 i32 common i32', (_, ...lanes) => i32x4.of(lanes)),
  ...forEach('i32x4.extractLane', upTo(4), 'v128', (lane) => (_, a) => i32x4.extractLane(a, lane)),
  ...forEach('v128.ofBlock', upTo(8), 'v128', (block) => (_, a) => v128.ofBlock(a, block % a.blocks)),
  ...forEach('i32.ofBlock', [0, 1, 7], 'i32', (block) => (_, a) => i32.ofBlock(a, block % a.blocks)),
  ...['shl', 'shrU'].flatMap((name) =>
    forEach(`i16x8.${name}`, [0, 1, 15, 16, 17], 'v128', (count) => (_, a) => i16x8[name](a, count)),
  ),
  // Whole vectors of edges are seldom all zeros, or have no zero.
  ...forEach('v128.anyTrue of the edge', [0, 15, 31], 'v128', (edge) => (_, a) => {
    return v128.anyTrue(v128.and(i32x4.eq(a, EDGES[edge]), 1 << edge));
  }),
];

const source = (word) => i32.and(word, 0xfff);
const OFFSETS = [0, 5, 4100];
const LOADS = `i32.load i32.load8U i32.load16U i64.load v128.load v128.load32Splat v128.load64Splat v128.load8x8U
  v128.load16x4U`.split(/\s+/);

const loads = [
  ...LOADS.flatMap((name) => forEach(name, OFFSETS, 'i32', (offset) => (_, a) => builderOf(name)(source(a), offset))),
  use('v128.gather32', 'i32 i32 common i32', (_, ...words) => v128.gather32(words.map(source), 3)),
  use('v128.gather64', 'i32 i32', (_, ...words) => v128.gather64(words.map(source), 200)),
  use('v128.loadBlocks', 'common', ({ f }, a) => loadVector(f, source(a), 7)),
  use('atomic.load', 'common', (_, a) => atomic.load(i32.and(a, 0xffc), 8)),
];

/** The blocks' stores overlap, so their order shows. */
const place = (room, word) => i32.add(room, i32.and(word, 15));

function storing(name: string, kind: Kind, ...lane: number[]): Use[] {
  return forEach(`${name} ${lane}`, ['forwards', 'backwards'], `i32 ${kind}`, (order) => ({ f, room }, a, value) => {
    const store = builderOf(name)(place(room, a), 9, value, ...lane);
    f.do(order === 'forwards' ? store : lastBlockFirst(store));
  });
}

const modifying = (name: string, type: typeof i32 | typeof i64, operands: string) =>
  use(`atomic.${name}`, operands, ({ f, room }, old, ...given) => {
    const widen = (value) => (type === i64 ? i64.mul(i64.extendI32U(value), 0xfffffff1) : value);
    f.do(type.store(room, 8, widen(old)), atomic.fence);
    f.do(type.store(room, 16, f.let(atomic[name](room, 8, ...given.map(widen)))));
  });

export const STORING_USES = [
  ...storing('i32.store', 'i32'),
  ...storing('i32.store16', 'i32'),
  ...storing('i64.store', 'i64'),
  ...storing('v128.store', 'v128'),
  ...[8, 16, 32, 64].flatMap((bits) =>
    [0, 128 / bits - 1].flatMap((lane) => storing(`v128.store${bits}Lane`, 'v128', lane)),
  ),
  use('v128.storeBlocks', 'common v128', ({ f, room }, a, value) => storeVector(f, place(room, a), 3, value)),
  modifying('add', i32, 'common common'),
  modifying('add64', i64, 'common common'),
  modifying('exchange', i32, 'common common'),
  modifying('compareExchange', i32, 'common common common'),
  use('memory.fill', 'common common common', ({ f, room }, a, byte, bytes) =>
    f.do(memory.fill(place(room, a), byte, i32.and(bytes, 127))),
  ),
  use('memory.copy', 'common common common', ({ f, room }, a, b, bytes) => {
    f.do(memory.copy(room, source(bytes), ROOM_BYTES));
    f.do(memory.copy(place(room, a), place(room, b), i32.and(bytes, 127)));
  }),
];

export const COMPUTING_USES = [...plain, ...divisions, ...rearrangements, ...loads];
