// Random kernels with many live values, nested loops, branches and calls: work for the register allocator.
import { randomFrom } from '../../../bench/scene';
import { type FunctionBuilder, i32, i32x4, type ModuleBuilder, signature, tableEntry, v128 } from '../../../src/kernel';
import { loadOperand, storeResult } from './instruction-trials';
import { COMPUTING_USES, type Kind, ROOM_BYTES, STORING_USES } from './operations';
import { EDGES, OUTPUT, type Trial } from './rig';

const KINDS: Kind[] = ['v128', 'i32', 'i64', 'common'];
const CALLED = signature(['v128', 'i32', 'v128', 'v128'], ['v128', 'i32', 'v128']);

/** Each block's results depend on that block alone, since encoders pass different numbers of them at a time. */
const defineCallee = (module: ModuleBuilder, rounds: number) =>
  module.function(`callee ${rounds}`, CALLED, (f, a, word, b, c) => {
    f.for(0, i32.and(word, rounds), 1, () => {
      const first = f.let(a);
      f.set(a, b);
      f.set(b, i32x4.add(c, i32x4.splat(word)));
      f.set(c, first);
      f.if(i32.and(word, 4), () => f.return(c, word, a));
    });
    f.return(v128.xor(a, c), i32.mul(word, 77), b);
  });

function writeProgram(module: ModuleBuilder, f: FunctionBuilder, random: () => number): void {
  const below = (limit: number) => Math.floor(random() * limit);
  const pick = <Item>(items: readonly Item[]) => items[below(items.length)];
  const fresh = (kind: Kind) => loadOperand(f, kind, i32.const(below(16000)));
  const variables = Object.fromEntries(
    KINDS.map((kind) => [kind, Array.from({ length: 1 + below(pick([3, 12, 40])) }, () => f.let(fresh(kind)))]),
  );
  const room = () => i32.const(OUTPUT + ROOM_BYTES * below(64));

  const operand = (kind: Kind) => {
    const choice = below(12);
    if (choice === 0) return fresh(kind);
    if (choice > 1 || kind === 'i64') return pick(variables[kind === 'i32' && choice === 2 ? 'common' : kind]);
    return (kind === 'v128' ? i32x4 : i32).const(pick(EDGES));
  };
  const apply = (use) => use.apply({ f, room: room() }, ...use.operands.map(operand));
  const condition = () =>
    pick([
      () => i32.and(operand('common'), 1 << below(8)),
      () => i32.ltU(operand('common'), operand('common')),
      () => v128.anyTrue(v128.and(v128.ofBlock(operand('v128'), 0), i32x4.lanes(0, 1, 0, 0))),
      () => i32.const(below(2)),
    ])();

  const compute = () => {
    const value = apply(pick(COMPUTING_USES));
    const kind = value.type === 'i32' && value.blocks === 1 && below(2) ? 'common' : value.type;
    const variable = pick(variables[kind]);
    // Left alone, most values would soon be zeros.
    const mix = { v128: i32x4.add, i32: i32.add }[value.type];
    f.set(variable, mix && below(2) ? mix(variable, value) : value);
  };
  const rotate = () => {
    const all = variables[pick(KINDS)];
    const some = [...new Set(Array.from({ length: pick([2, 3, 20]) }, () => pick(all)))];
    const held = some.map((variable) => f.let(variable));
    some.forEach((variable, index) => f.set(variable, held.at(index - 1)));
  };
  const copy = (kind = pick(KINDS)) => f.set(pick(variables[kind]), operand(kind));
  const call = () => {
    const callee = below(2) ? defineCallee(module, pick([1, 3])) : tableEntry(i32.const(1), CALLED);
    const [a, word, b] = f.call(callee, operand('v128'), operand('common'), operand('v128'), operand('v128'));
    for (const [kind, value] of Object.entries({ v128: below(2) ? a : b, common: word })) {
      f.set(pick(variables[kind]), value);
    }
  };

  let left = pick([20, 60, 200]);
  const hasCalls = below(2) === 0;
  const body = (depth: number, exits: (() => void)[], length = 1 + below(8)) => {
    const inner = (...more: (() => void)[]) => body(depth + 1, [...exits, ...more]);
    const leave = (label) => () => (below(6) ? f.branchIf(label, condition()) : f.branch(label));
    const loop = () => {
      const rounds = f.let(i32.const(1 + below(4)));
      f.loop((again) => {
        f.increase(rounds, -1);
        const repeat = () => f.branchIf(again, i32.gtS(rounds, 0));
        inner(() => f.if(condition(), repeat));
        repeat();
      });
    };
    const nested = [
      loop,
      () => f.for(0, i32.and(f.let(operand('common')), 3), 1, (_, next, end) => inner(leave(next), leave(end))),
      () => f.block((end) => inner(leave(end))),
      () => f.if(condition(), inner),
      () => f.if(condition(), inner, inner),
    ];
    for (let count = 0; count < length && left-- > 0; count++) {
      const choice = below(20);
      if (choice < 5 && depth < 5) pick(nested)();
      else if (choice < 7 && exits.length > 0) pick(exits)();
      else if (choice === 7) apply(pick(STORING_USES));
      else if (choice === 8 && hasCalls) call();
      else if (choice === 9) rotate();
      else if (choice === 10) copy();
      else compute();
    }
  };
  body(0, [], Infinity);

  let address = OUTPUT + 64 * ROOM_BYTES;
  for (const variable of Object.values(variables).flat()) {
    if (below(4) > 0) address += storeResult(f, i32.const(address), variable);
  }
}

export function randomProgram(seed: number): Trial {
  const run = (module: ModuleBuilder) =>
    module.function('run', signature([]), (f) =>
      f.widened(2 ** (seed % 4), () => writeProgram(module, f, randomFrom(Math.imul(seed + 1, 0x2c1b3c6d)))),
    );
  return { name: `program ${seed}`, kernels: [run, (module) => defineCallee(module, 7)] };
}
