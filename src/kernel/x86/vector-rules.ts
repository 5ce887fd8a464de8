/** Picks the instructions for the operations that go from vectors to a vector. */
import { node, operation } from '../instructions';
import type { Expression, I32, Operand, V128 } from '../ir';
import { i32 } from '../scalar';
import { f32x4, i16x8, i32x4, i8x16, v128 } from '../vector';
import { isZero } from './code';
import type { Form } from './machine';
import type { Rule } from './scalar-rules';
import { bitselect, shuffle } from './shuffles';
import { VECTOR_FORMS as V } from './vector-forms';

const plain =
  (form: Form, immediate = 0): Rule =>
  (code, operands) =>
    code.add(form, operands, immediate);

const reversed =
  (form: Form): Rule =>
  (code, operands) =>
    code.add(form, operands.toReversed());

/** A zero on the right changes nothing, nor does one on the left if the operands commute. */
const unlessZero =
  (form: Form): Rule =>
  (code, operands) =>
    isZero(operands[1]) ? operands[0] : form.commutes && isZero(operands[0]) ? operands[1] : code.add(form, operands);

const Rounding = { nearest: 8, floor: 9, ceil: 10, trunc: 11 } as const;
const Predicate = { eq: 0, lt: 1, le: 2, ne: 4, ge: 13, gt: 14 } as const;

const each = (group: string, form: Form, immediates: Record<string, number>): Record<string, Rule> =>
  Object.fromEntries(Object.entries(immediates).map(([name, value]) => [`${group}.${name}`, plain(form, value)]));

const byImmediate =
  (form: Form): Rule =>
  (code, operands, { immediate }) =>
    immediate === 0 ? operands[0] : code.add(form, operands, immediate);

export const VECTOR_RULES: Readonly<Record<string, Rule | undefined>> = {
  'v128.and': (code, [left, right]) =>
    right.words?.every((word) => word === -1) ? left : code.add(V.pand, [left, right]),
  'v128.or': unlessZero(V.por),
  'v128.xor': unlessZero(V.pxor),
  'v128.andnot': (code, [kept, dropped]) =>
    dropped.words
      ? code.add(V.pand, [kept, code.vector(dropped.words.map((word) => ~word))])
      : code.add(V.pandn, [dropped, kept]),
  'v128.bitselect': (code, [yes, no, mask]) => bitselect(code, yes, no, mask),
  'v128.choose': (code, [yes, no, mask]) =>
    code.target.name === 'avx512' ? bitselect(code, yes, no, mask) : code.add(V.blendvps, [mask, no, yes]),
  'i8x16.shuffle': (code, operands, { list }) => shuffle(code, operands, list),
  'i8x16.subSatU': plain(V.psubusb),
  'i16x8.add': plain(V.paddw),
  'i16x8.sub': plain(V.psubw),
  'i16x8.mul': plain(V.pmullw),
  'i32x4.add': unlessZero(V.paddd),
  'i32x4.sub': unlessZero(V.psubd),
  'i32x4.mul': plain(V.pmulld),
  'i32x4.abs': plain(V.pabsd),
  'i32x4.minS': plain(V.pminsd),
  'i32x4.minU': plain(V.pminud),
  'i32x4.maxS': plain(V.pmaxsd),
  'i32x4.maxU': plain(V.pmaxud),
  'i32x4.eq': plain(V.pcmpeqd),
  'i32x4.gtS': plain(V.pcmpgtd),
  'i32x4.ltS': reversed(V.pcmpgtd),
  'i32x4.dot': plain(V.pmaddwd),
  'f32x4.add': plain(V.addps),
  'f32x4.sub': plain(V.subps),
  'f32x4.mul': plain(V.mulps),
  'f32x4.div': plain(V.divps),
  // The machine's give their second operand when either is NaN.
  'f32x4.pmin': reversed(V.minps),
  'f32x4.pmax': reversed(V.maxps),
  'f32x4.sqrt': plain(V.sqrtps),
  'f32x4.convertI32S': plain(V.cvtdq2ps),
  ...each('f32x4', V.roundps, Rounding),
  ...each('f32x4', V.cmpps, Predicate),

  // Only the expansions below use these.
  ...Object.fromEntries(
    (['cvttps2dq', 'demote', 'pmuldq', 'pmuludq', 'psllvd', 'psrlvd', 'psravd'] as const).map((name) => [
      name,
      plain(V[name]),
    ]),
  ),
  ...Object.fromEntries(
    (['paddusb', 'pshufb', 'punpcklbw', 'punpcklwd'] as const).map((name) => [name, plain(V[name])]),
  ),
  ...Object.fromEntries(
    (['pslld', 'psrld', 'psrad', 'psllw', 'psrlw'] as const).map((name) => [name, byImmediate(V[name])]),
  ),
};

function machine(name: keyof typeof V, operands: readonly Operand<'v128'>[], immediate = 0): V128 {
  const vectors = operands.map((operand) => (typeof operand === 'number' ? i32x4.const(operand) : operand));
  return node('v128', operation(name), vectors, immediate);
}

const countOf = (count: I32): number | null => (count.operation.name === 'i32.const' ? count.immediate : null);

const shift = (fixed: keyof typeof V, byLane: (value: V128, counts: V128) => V128) => (value: V128, count: I32) =>
  countOf(count) === null ? byLane(value, i32x4.splat(count)) : machine(fixed, [value], count.immediate & 31);

const shiftHalves = (name: keyof typeof V) => (value: V128, count: I32) => {
  if (countOf(count) === null) throw new Error('Machine code shifts 16-bit lanes only by constants');
  return machine(name, [value], count.immediate & 15);
};

const shiftLanes = (name: keyof typeof V) => (value: V128, counts: V128) =>
  machine(name, [value, v128.and(counts, 31)]);

const mulHigh = (name: keyof typeof V) => (a: V128, b: V128) => {
  const odd = [a, b].map((value) => i32x4.shuffle(value, value, [1, 1, 3, 3]));
  return i32x4.shuffle(machine(name, [a, b]), machine(name, odd), [1, 5, 3, 7]);
};

function countBits(bytes: V128): V128 {
  const table = i8x16.lanes(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4);
  const [low, high] = [bytes, i32x4.shrU(bytes, 4)].map((half) =>
    machine('pshufb', [table, v128.and(half, 0x0f0f0f0f)]),
  );
  return i32x4.add(low, high);
}

function toUnsigned(floats: V128): V128 {
  const positive = f32x4.pmax(0, floats);
  const isLarge = f32x4.ge(positive, 2 ** 31);
  const low = machine('cvttps2dq', [f32x4.sub(positive, v128.and(isLarge, f32x4.const(2 ** 31)))]);
  return v128.or(v128.or(low, i32x4.shl(isLarge, 31)), f32x4.ge(positive, 2 ** 32));
}

const SIGN = 1 << 31;

/** Operations that the machine lacks, in terms of those that it has. An operand is evaluated once however often it stands. */
export const EXPANSIONS: Readonly<Record<string, ((...operands: never[]) => Expression) | undefined>> = {
  'v128.not': (a: V128) => v128.xor(a, -1),
  'v128.select': (yes: V128, no: V128, condition: I32) =>
    v128.choose(yes, no, i32x4.splat(i32.select(condition, -1, 0))),
  // An index past 15 must have its top bit set to give zero.
  'i8x16.swizzle': (table: V128, indices: V128) =>
    machine('pshufb', [table, machine('paddusb', [indices, 0x70707070])]),
  'i8x16.popcnt': countBits,
  'i16x8.extaddPairwiseU': (a: V128) => i16x8.add(v128.and(a, 0x00ff00ff), i16x8.shrU(a, 8)),
  'i16x8.extendLowU': (a: V128) => machine('punpcklbw', [a, 0]),
  'i16x8.shl': shiftHalves('psllw'),
  'i16x8.shrU': shiftHalves('psrlw'),
  'i32x4.extaddPairwiseU': (a: V128) => i32x4.add(v128.and(a, 0xffff), i32x4.shrU(a, 16)),
  'i32x4.extendLowU': (a: V128) => machine('punpcklwd', [a, 0]),
  'i32x4.neg': (a: V128) => i32x4.sub(0, a),
  'i32x4.ne': (a: V128, b: V128) => v128.not(i32x4.eq(a, b)),
  'i32x4.leS': (a: V128, b: V128) => v128.not(i32x4.gtS(a, b)),
  'i32x4.leU': (a: V128, b: V128) => i32x4.eq(i32x4.minU(a, b), a),
  'i32x4.geU': (a: V128, b: V128) => i32x4.leU(b, a),
  'i32x4.ltU': (a: V128, b: V128) => v128.not(i32x4.leU(b, a)),
  'i32x4.shl': shift('pslld', i32x4.shlLanes),
  'i32x4.shrS': shift('psrad', i32x4.shrSLanes),
  'i32x4.shrU': shift('psrld', i32x4.shrULanes),
  'i32x4.shlLanes': shiftLanes('psllvd'),
  'i32x4.shrSLanes': shiftLanes('psravd'),
  'i32x4.shrULanes': shiftLanes('psrlvd'),
  'i32x4.mulHighS': mulHigh('pmuldq'),
  'i32x4.mulHighU': mulHigh('pmuludq'),
  'i32x4.allTrue': (a: V128) => i32.eqz(v128.anyTrue(i32x4.eq(a, 0))),
  // The machine gives the lowest integer for NaN and for whatever is out of range.
  'i32x4.truncSatF32S': (a: V128) =>
    v128.and(v128.xor(machine('cvttps2dq', [a]), f32x4.ge(a, 2 ** 31)), f32x4.eq(a, a)),
  'i32x4.truncSatF32U': toUnsigned,
  'f32x4.abs': (a: V128) => v128.and(a, ~SIGN),
  'f32x4.neg': (a: V128) => v128.xor(a, SIGN),
  // Both halves convert exactly, so the sum is the only rounding.
  'f32x4.convertI32U': (a: V128) =>
    f32x4.add(f32x4.mul(f32x4.convertI32S(i32x4.shrU(a, 16)), 65536), f32x4.convertI32S(v128.and(a, 0xffff))),
  'f32x4.demoteF64': (a: V128) => {
    const spread = machine('demote', [a]);
    return i32x4.shuffle(spread, spread, [0, 2, 1, 3]);
  },
};
