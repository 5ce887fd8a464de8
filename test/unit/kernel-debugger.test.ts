import { expect, onTestFinished, test, vi } from 'vitest';
import { i32, i32x4, loadVector, ModuleBuilder, signature, tableEntry, TARGETS, v128 } from '../../src/kernel';
import { createDebugger } from '../../src/kernel/debug/debugger';
import { printFunction } from '../../src/kernel/debug/print';
import { verifyInstructions, verifyModule } from '../../src/kernel/debug/verify';
import { encodeMachineCode } from '../../src/kernel/x86/encoder';
import { lower } from '../../src/kernel/x86/lower';

function moduleOf(body) {
  const module = new ModuleBuilder(TARGETS.avx2);
  const entry = module.function('sample', signature(['i32']), (f, at) => f.widened(2, () => body(f, at)));
  return [module, entry] as const;
}

const sample = (f, at) => {
  const sum = f.let(loadVector(f, at, 16));
  f.loop((again) => {
    f.set(sum, i32x4.add(sum, 3));
    f.if(
      v128.anyTrue(sum),
      () => f.branchIf(again, at),
      () => f.trap(),
    );
  });
  f.call(tableEntry(at, signature(['v128'], ['v128'])), sum);
  f.return();
};

const perBlock = i32.perBlock([1, 2]);
const MISTAKES = {
  'it uses a local of another function': (f) => f.do(i32.eqz(moduleOf(() => {})[0].functions[0].locals[0])),
  'i32.add takes (i32,i32), and has (i32,v128)': (f, at) => f.do(i32.add(at, v128.zero as never)),
  'i32.perBlock has 3 blocks': (f) => f.do(i32.perBlock([1, 2, 3])),
  'i32.add of 4 blocks has an operand of 2': (f) => f.do(i32.add(perBlock, i32.perBlock([1, 2, 3, 4]))),
  'v128.loadBlocks of 2 blocks has an operand of 2': (f) => f.do(loadVector(f, perBlock)),
  'a local of i32 is given v128': (f, at) => f.set(at, v128.zero),
  'a local of 4 blocks is given 2': (f) => f.set(f.local('i32', 4), perBlock),
  'a call is given a scalar that differs': (f, at) => f.call(tableEntry(at, signature(['i32'])), perBlock),
  'it branches to a region that has ended': (f) => {
    let ended;
    f.block((end) => (ended = end));
    f.branch(ended);
  },
};

test.each(Object.entries(MISTAKES))('the verifier finds that %s', (fault, body) => {
  expect(() => verifyModule(moduleOf(body)[0])).toThrow(`The kernel function sample is not valid: ${fault}`);
});

test('the builder refuses a branch on a value that differs between blocks', () => {
  expect(() => moduleOf((f) => f.if(perBlock, () => {}))).toThrow(/differs between blocks/);
});

test('the verifier finds a pass that loses a value, or what a jump gives', () => {
  const { instructions } = lower(moduleOf(sample)[0].functions[0], TARGETS.avx2);
  verifyInstructions('sample', 'lower', instructions);
  expect(() => verifyInstructions('sample', 'lose', instructions.slice(1))).toThrow(/After lose.*not yet made/);
  instructions.find(({ passed }) => passed.length > 0)!.passed.pop();
  expect(() => verifyInstructions('sample', 'lose', instructions)).toThrow(/does not match the phis/);
});

test('the printer shows each statement', () => {
  expect(printFunction(moduleOf(sample)[0].functions[0]).split('\n')).toEqual([
    'function sample($0: i32)',
    '  $1: v128×2 = v128.loadBlocks($0, #16)',
    '  loop L0',
    '    $1: v128×2 = i32x4.add($1, [3 3 3 3])',
    '    if v128.anyTrue($1)',
    '      branch L0 if $0',
    '    else',
    '      trap',
    '  $2: v128×2 = call table[$0]($1)',
    '  return',
  ]);
});

test('only `dump` prints, and it shows both the IR and the machine instructions', () => {
  const printed = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(() => printed.mockRestore());
  const textOf = (mode: string) => {
    const [module, entry] = moduleOf(sample);
    const { checkModule, checkPass } = createDebugger(mode);
    checkModule(module);
    encodeMachineCode(module, entry, checkPass);
    return printed.mock.calls.join('\n');
  };
  expect(textOf('verify')).toBe('');
  expect(textOf('dump')).toMatch(/^for avx2:\nfunction sample[^]*machine code of sample[^]*= paddd %\d+, \[3 3 /);
  expect(() => createDebugger('yes')).toThrow('ANYGL_DEBUG_KERNELS must be verify or dump, and is "yes"');
});
