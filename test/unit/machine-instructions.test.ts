// Each x86-64 rule against WebAssembly. Every target that this processor has is run, and the others are only encoded.
import { expect, test } from 'vitest';
import { f32, i32, i64, memory, signature, tableEntry, TARGETS } from '../../src/kernel';
import { bodiesOf, type Node, type Statement } from '../../src/kernel/ir';
import { EXPANSIONS } from '../../src/kernel/x86/vector-rules';
import { trialOf } from '../support/kernels/instruction-trials';
import { COMPUTING_USES, RULE_NAMES, STORING_USES } from '../support/kernels/operations';
import { buildFor, differenceIn, encodeTrial, OUTPUT, runAsWebAssembly } from '../support/kernels/rig';

const USES = [...COMPUTING_USES, ...STORING_USES];

test.each(USES.map((use) => [use.name, use] as const))('%s', (_, use) => {
  for (const blocks of [1, 2, 4, 8]) {
    const trial = trialOf(use, blocks);
    const wanted = runAsWebAssembly(trial);
    expect(wanted.trapped).toBe(false);
    expect(differenceIn(trial, wanted)).toBeNull();
  }
});

test('every rule has a case', () => {
  const missing = new Set(RULE_NAMES);
  const visitNode = ({ operation: { name }, operands }: Node) => {
    missing.delete(name);
    operands.forEach(visitNode);
    if (EXPANSIONS[name]) visitNode(EXPANSIONS[name](...(operands as never[])));
  };
  const visit = (statement: Statement) => {
    if (statement.kind === 'set') visitNode(statement.value);
    if (statement.kind === 'do') visitNode(statement.node);
    bodiesOf(statement).flat().forEach(visit);
  };
  for (const use of USES) {
    const [module, { index }] = buildFor(TARGETS.avx2, trialOf(use, 2).kernels[0]);
    module.functions[index].body.forEach(visit);
  }
  expect([...missing]).toEqual([]);
});

const NOTHING = signature([]);
const zero = i32.load(OUTPUT, 64);
const callSlot =
  (slot: number, called = NOTHING) =>
  (f) =>
    f.call(tableEntry(i32.add(zero, slot), called));
const dividing = (name: string) => (f) => f.do(i32.store(OUTPUT, 4, i32[name](7, zero)));
const dividing64 = (name: string) => (f) => f.do(i64.store(OUTPUT, 8, i64[name](7, i64.extendI32U(zero))));

const TRAPS = {
  'a trap': (f) => f.trap(),
  ...Object.fromEntries(['divS', 'divU', 'remS', 'remU'].map((name) => [`i32.${name} by zero`, dividing(name)])),
  ...Object.fromEntries(['divU', 'remU'].map((name) => [`i64.${name} by zero`, dividing64(name)])),
  'a call of an empty slot': callSlot(5),
  'a call past the table': callSlot(2 ** 18),
  'a call of slot −1': callSlot(-1),
  'a call with the wrong signature': callSlot(1, signature([], ['i32']) as never),
  'a fill that runs past 32 bits': (f) => f.do(memory.fill(OUTPUT, 1, -1)),
  'a copy to past 32 bits': (f) => f.do(memory.copy(-16, 0, 32)),
  'a copy from past 32 bits': (f) => f.do(memory.copy(OUTPUT, -16, 32)),
};

test.each(Object.entries(TRAPS))('%s ends the kernel, from inside a call', (name, body) => {
  const run = (module) => {
    const inner = module.function('inner', NOTHING, body);
    return module.function('run', NOTHING, (f) => {
      f.do(i32.store(OUTPUT, 0, 1));
      f.call(inner);
      f.do(i32.store(OUTPUT, 0, 2));
    });
  };
  const trial = { name, kernels: [run, (module) => module.function('nothing', NOTHING, () => {})] };
  const wanted = runAsWebAssembly(trial);
  expect([wanted.trapped, wanted.output[0]]).toEqual([true, 1]);
  expect(differenceIn(trial, wanted)).toBeNull();
});

test('an operation that machine code lacks is named', () => {
  const run = (module) => module.function('run', NOTHING, (f) => f.do(f32.abs(1.5)));
  expect(() => encodeTrial(TARGETS.avx2, { name: '', kernels: [run] })).toThrow(/Machine code has no f32/);
});
