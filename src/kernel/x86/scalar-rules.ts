/** Picks the instructions for the operations on scalars. */
import type { Node } from '../ir';
import { type Code, constantOf } from './code';
import { CALL_FORMS } from './convention';
import { compare, compareWith, COMPARISONS, GENERAL_FORMS as G, SELECT, SET } from './general-forms';
import { Bank, type Form, type Instruction } from './machine';

/** For one block of a scalar, or one machine vector of a vector. */
export type Rule = (code: Code, operands: Instruction[], node: Node) => Instruction;

const plain =
  (form: Form): Rule =>
  (code, operands) =>
    code.add(form, operands);

const access =
  (form: Form): Rule =>
  (code, operands, { immediate }) =>
    code.access(form, operands, immediate);

/** `neutral` on the right changes nothing. */
function arithmetic(form: Form, immediateForm: Form, neutral: number, fold: (a: number, b: number) => number): Rule {
  return (code, operands) => {
    const [left, right] = form.commutes && constantOf(operands[0]) !== null ? operands.toReversed() : operands;
    const [first, second] = [constantOf(left), constantOf(right)];
    if (second === null) return code.add(form, [left, right]);
    if (first !== null) return code.scalar(fold(first, second) | 0);
    return second === neutral ? left : code.add(immediateForm, [left], second);
  };
}

const add = arithmetic(G.add, G.addImmediate, 0, (a, b) => a + b);

function comparison(condition: number): Rule {
  return (code, [left, right]) => {
    const limit = constantOf(right);
    return code.conditional(
      SET,
      [],
      limit === null ? [compare(condition, false), left, right] : [compareWith(condition, limit), left],
    );
  };
}

const select: Rule = (code, [yes, no, condition]) => code.conditional(SELECT, [yes, no], code.whether(condition));

function bulk(form: Form): Rule {
  return (code, operands) => {
    operands.forEach((operand, index) => code.add(CALL_FORMS.pass[Bank.GENERAL], [operand], index));
    return code.add(form);
  };
}

export const SCALAR_RULES: Readonly<Record<string, Rule | undefined>> = {
  'i32.const': (code, _, { immediate }) => code.scalar(immediate),
  'i32.add': add,
  'i32.sub': (code, [left, right], node) => {
    const taken = constantOf(right);
    return taken === null ? code.add(G.sub, [left, right]) : add(code, [left, code.scalar(-taken | 0)], node);
  },
  'i32.mul': arithmetic(G.mul, G.mulImmediate, 1, Math.imul),
  'i32.and': arithmetic(G.and, G.andImmediate, -1, (a, b) => a & b),
  'i32.or': arithmetic(G.or, G.orImmediate, 0, (a, b) => a | b),
  'i32.xor': arithmetic(G.xor, G.xorImmediate, 0, (a, b) => a ^ b),
  'i32.shl': arithmetic(G.shl, G.shlImmediate, 0, (a, b) => a << b),
  'i32.shrS': arithmetic(G.shrS, G.shrSImmediate, 0, (a, b) => a >> b),
  'i32.shrU': arithmetic(G.shrU, G.shrUImmediate, 0, (a, b) => a >>> b),
  'i32.divS': plain(G.divS),
  'i32.divU': plain(G.divU),
  'i32.remS': plain(G.remS),
  'i32.remU': plain(G.remU),
  'i32.ctz': plain(G.ctz),
  'i32.popcnt': plain(G.popcnt),
  'i32.eqz': (code, [value]) => code.conditional(SET, [], code.whether(value, false)),
  ...Object.fromEntries(Object.entries(COMPARISONS).map(([name, condition]) => [`i32.${name}`, comparison(condition)])),
  'i32.select': select,
  'i32.wrapI64': plain(G.wrap),
  'i32.load': access(G.load),
  'i32.load8U': access(G.load8U),
  'i32.load16U': access(G.load16U),
  'i32.store': access(G.store),
  'i32.store16': access(G.store16),

  'i64.const': (code, _, { immediate }) => {
    if (immediate !== immediate >>> 0) throw new Error('Machine code has no constants of more than 32 bits');
    return code.scalar(immediate | 0);
  },
  'i64.extendI32U': (_, [value]) => value,
  'i64.add': plain(G.add64),
  'i64.mul': plain(G.mul64),
  'i64.divU': plain(G.divU64),
  'i64.remU': plain(G.remU64),
  'i64.ltU': (code, [left, right]) => code.conditional(SET, [], [compare(COMPARISONS.ltU, true), left, right]),
  'i64.select': select,
  'i64.load': access(G.load64),
  'i64.store': access(G.store64),

  'atomic.load': access(G.atomicLoad),
  'atomic.add': access(G.atomicAdd),
  'atomic.add64': access(G.atomicAdd64),
  'atomic.exchange': access(G.exchange),
  'atomic.compareExchange': access(G.compareExchange),
  'atomic.fence': plain(G.fence),
  'memory.copy': bulk(CALL_FORMS.copy),
  'memory.fill': bulk(CALL_FORMS.fill),
};
