import initWabt from 'wabt';
import { expect, test } from 'vitest';
import { i32, ModuleBuilder, signature, TARGETS } from '../../src/kernel';
import { node, operation } from '../../src/kernel/instructions';
import { encodeWebAssembly } from '../../src/kernel/wasm';
import { Bytes } from '../../src/kernel/wasm/bytes';
import { OF_A_LANE, OF_MEMORY, PLAIN } from '../../src/kernel/wasm/opcodes';

const wabt = await initWabt();

/** Drops what WebAssembly's text names add to ours: lane types of operands, and separators. */
const essence = (name: string) =>
  name
    .replace(/^i(32|64)\.atomic\.(rmw\.)?(.*)/, (_, bits, __, rest) => `atomic.${rest}${bits === '64' ? bits : ''}`)
    .replace(/(convert.*_i32)x4/, '$1')
    .replace(/_(i8x16|i16x8|i32x4)/, '')
    .replace(/_(f32|f64)x\d(_[su])?(_zero)?/, '$1$2')
    .replace('dot_s', 'dot')
    .replace('cmpxchg', 'compareexchange')
    .replace('xchg', 'exchange')
    .replaceAll('_', '');

test('each instruction has the opcode that wabt knows by its name', () => {
  const names = Object.keys({ ...PLAIN, ...OF_A_LANE, ...OF_MEMORY });
  const found = names.map((name) => {
    const module = new ModuleBuilder(TARGETS.wasm);
    const lane = /(load|store)\d+Lane/.test(name) ? [0] : [];
    module.function('one', signature([]), (f) => f.do(node('effect', operation(name), [i32.const(0)], 0, lane)));
    const text = wabt.readWasm(encodeWebAssembly(module, {}), { threads: true, check: false } as never).toText({});
    return essence(/i32\.const 0\s+([\w.]+)/.exec(text)![1]);
  });
  const spelt = (name: string) => name.replace(/^\w+\.select$/, 'select').replace('choose', 'bitselect');
  expect(found).toEqual(names.map((name) => spelt(name).toLowerCase()));
});

test('integers take the fewest bytes that LEB128 allows', () => {
  const written = (kind: 'signed' | 'unsigned') => (value: number) => {
    const bytes = new Bytes();
    bytes[kind](value);
    return bytes.written;
  };
  expect([0, 127, 128, 2 ** 32 - 1].map(written('unsigned'))).toEqual([[0], [127], [128, 1], [255, 255, 255, 255, 15]]);
  expect([63, 64, -64, -65].map(written('signed'))).toEqual([[63], [192, 0], [64], [191, 127]]);
});

test('labels lead to the right blocks, and calls give their results in order', () => {
  const module = new ModuleBuilder(TARGETS.wasm);
  const divide = module.function('divide', signature(['i32'], ['i32', 'i32']), (f, value) =>
    f.return(i32.divU(value, 3), i32.remU(value, 3)),
  );
  const run = module.function('run', signature(['i32'], ['i32']), (f, limit) => {
    const sum = f.local('i32');
    f.for(0, 100, 1, (value, next, end) => {
      const [quotient, remainder] = f.call(divide, value);
      f.if(remainder, () => f.branch(next));
      f.branchIf(end, i32.gtU(value, limit));
      f.increase(sum, quotient);
    });
    f.return(sum);
  });
  const memory = new WebAssembly.Memory({ initial: 1, maximum: 1, shared: true });
  const compiled = new WebAssembly.Module(encodeWebAssembly(module, { run }));
  expect((new WebAssembly.Instance(compiled, { env: { memory } }).exports.run as Function)(12)).toBe(1 + 2 + 3 + 4);
});
