import initWabt from 'wabt';
import { expect, test } from 'vitest';
import * as wasm from '../../src/wasm';
import { flatten, signed, unsigned } from '../../src/wasm/encoding';

const wabt = await initWabt();
const { i32, ModuleBuilder } = wasm;

const GROUPS = ['i32', 'i64', 'f32', 'f64', 'v128', 'i8x16', 'i16x8', 'i32x4', 'i64x2', 'f32x4', 'f64x2'];
/** Helpers that are not one instruction of that name. */
const COMPOSITE = /^(const|of|lanes|zero|ones|select|shuffle)$/;

/** Drops what WebAssembly's text names add to ours: lane types of operands, and separators. */
const essence = (name: string) =>
  name
    .replace(/^(convert.*_i32)x4/, '$1')
    .replace(/_(i8x16|i16x8|i32x4)/, '')
    .replace(/(f32|f64)x\d(_[su])?(_zero)?/, '$1$2')
    .replace('dot_s', 'dot')
    .replaceAll('_', '');

test('each instruction has the opcode that wabt knows by its name', () => {
  const operand = { type: 'i32', code: [] };
  const mismatches: string[] = [];
  let checked = 0;
  for (const group of GROUPS) {
    for (const [name, build] of Object.entries<Function>(Reflect.get(wasm, group))) {
      if (COMPOSITE.test(name) || (group === 'i32' && /^(min|max)/.test(name))) continue;
      const usesMemory = /^(load|store)/.test(name);
      const operands = usesMemory ? [operand, 0, operand, 0] : [operand, /Lane/.test(name) ? 0 : operand, operand];
      const module = new ModuleBuilder();
      module.function('one', [], [], (f) => f.do({ type: 'effect', code: build(...operands).code }));
      const text = wabt.readWasm(module.encode(), { threads: true, check: false } as never).toText({});
      const [, prefix, mnemonic] = /\n\s+(\w+)\.(\w+)/.exec(text)!;
      if (prefix !== group || essence(mnemonic) !== name.toLowerCase())
        mismatches.push(`${group}.${name} is ${prefix}.${mnemonic}`);
      checked++;
    }
  }
  expect(mismatches).toEqual([]);
  expect(checked).toBeGreaterThan(300);
});

test('integers take the fewest bytes that LEB128 allows', () => {
  expect([0, 127, 128, 2 ** 32 - 1].map((value) => flatten(unsigned(value)))).toEqual([
    [0],
    [127],
    [128, 1],
    [255, 255, 255, 255, 15],
  ]);
  expect([63, 64, -64, -65].map((value) => flatten(signed(value)))).toEqual([[63], [192, 0], [64], [191, 127]]);
});

test('labels lead to the right blocks, and calls give their results in order', () => {
  const module = new ModuleBuilder();
  const divide = module.function('divide', ['i32'], ['i32', 'i32'], (f, value) =>
    f.return(i32.divU(value, 3), i32.remU(value, 3)),
  );
  const run = module.function('run', ['i32'], ['i32'], (f, limit) => {
    const sum = f.local('i32');
    f.for(0, 100, 1, (value, next, end) => {
      const [quotient, remainder] = f.call(divide, value);
      f.if(remainder as never, () => f.branch(next));
      f.branchIf(end, i32.gtU(value, limit));
      f.increase(sum, quotient as never);
    });
    f.return(sum);
  });
  module.export('run', run);
  const memory = new WebAssembly.Memory({ initial: 1, maximum: 1, shared: true });
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(module.encode()), { env: { memory } });
  expect((exports.run as Function)(12)).toBe(1 + 2 + 3 + 4);
});
