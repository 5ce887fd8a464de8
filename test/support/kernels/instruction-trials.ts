// Kernels that put every pair of edge values through one operation, with its operands in each place that they can be.
import { blockSteps, type FunctionBuilder, i32, i32x4, i64, loadVector, signature } from '../../../src/kernel';
import { storeVector, v128 } from '../../../src/kernel';
import { type Kind, ROOM_BYTES, type Use } from './operations';
import { EDGES, INPUT_WORDS, inputList, OUTPUT, type Trial } from './rig';

interface Layout {
  /** The operands that are used again afterwards. The result takes the register of one that is not. */
  kept?: number[];
  /** How many other values of each bank hold registers meanwhile. */
  crowd?: number;
  /** A call ends all registers, so the operands come from the stack. */
  afterCall?: boolean;
  /** They come straight from the heap. */
  unloaded?: boolean;
  /** An operand, and the edge that it is. */
  constants?: [operand: number, edge: number][];
  /** Operands of one kind are one value. */
  twice?: boolean;
  /** An operand that has one block. */
  narrow?: number;
}

function layoutsFor({ operands, isOneOfMany }: Use, blocks: number): Layout[] {
  const all = operands.map((_, index) => index);
  const allBut = (left: number) => all.filter((index) => index !== left);
  const few: Layout[] = [
    { unloaded: true },
    { afterCall: true },
    { twice: true },
    { kept: all, crowd: blocks === 1 ? 26 : 0 },
    ...all.map((index): Layout => ({ constants: [[index, 0]] })),
  ];
  if (isOneOfMany) return few;
  // The rules treat 0, 1 and −1 apart, and each width takes its share of the other edges.
  const edges = [1, 2, ...EDGES.map((_, edge) => edge).filter((edge) => edge > 2 && 2 ** (edge % 4) === blocks)];
  return [
    ...few,
    ...all.map((index) => ({ kept: allBut(index), crowd: [0, 7, 15, 3][Math.log2(blocks)] })),
    ...all.map((narrow) => ({ narrow })),
    ...edges.flatMap((edge) => all.map((index): Layout => ({ constants: [[index, edge]] }))),
    ...[2, 7, 15].map((edge): Layout => ({ constants: all.map((index) => [index, edge + 3 * index]) })),
  ];
}

const BYTES = { v128: 16, i32: 4, i64: 8 };

export function loadOperand(f: FunctionBuilder, kind: Kind, address) {
  if (kind === 'v128') return loadVector(f, address);
  if (kind === 'common') return i32.load(address);
  return (kind === 'i32' ? i32 : i64).load(blockSteps(f, address, 4));
}

function constant(f: FunctionBuilder, kind: Kind, edge: number) {
  if (kind === 'i64') return i64.add(EDGES[edge] >>> 0, 0).operands[0];
  if (kind !== 'v128') return i32.const(EDGES[edge]);
  if (edge < 16) return i32x4.const(EDGES[edge]);
  return i32x4.lanes(...Array.from({ length: f.lanes }, (_, lane) => EDGES[(edge + lane) % EDGES.length]));
}

/** Gives the bytes that it took. */
export function storeResult(f: FunctionBuilder, address, value): number {
  f.widened(value.blocks, () => {
    if (value.type === 'v128') storeVector(f, address, 0, value);
    else f.do((value.type === 'i32' ? i32 : i64).store(blockSteps(f, address, BYTES[value.type]), 0, value));
  });
  return BYTES[value.type] * value.blocks;
}

/** Folds the room into the sums after it, so that any number of results take little space. */
function absorb(f: FunctionBuilder, room): void {
  f.widened(1, () => {
    for (let offset = 0; offset < ROOM_BYTES; offset += 16) {
      const sum = i32x4.add(i32x4.mul(v128.load(room, ROOM_BYTES + offset), 0x9e3779b1), v128.load(room, offset));
      f.do(v128.store(room, ROOM_BYTES + offset, v128.xor(sum, i32x4.shrU(sum, 15))));
    }
  });
}

export function trialOf(use: Use, blocks: number): Trial {
  const layouts = layoutsFor(use, blocks);
  const step = use.operands.includes('common') ? 4 : blocks * (use.operands.every((kind) => kind === 'v128') ? 16 : 4);
  const build = (module) => {
    const gather = module.function('absorb', signature(['i32']), absorb);
    const nothing = module.function('nothing', signature([]), () => {});
    const tryLayout = (f: FunctionBuilder, row, room, layout: Layout) => {
      const { kept = [], crowd = 0, constants = [], narrow } = layout;
      const others = Array.from({ length: crowd }, (_, index) =>
        f.widened(1, () => [f.let(v128.load(row, index)), ...(index < 9 ? [f.let(i32.load(row, index))] : [])]),
      ).flat();
      const loaded = use.operands.map((kind, index) => {
        const edge = constants.find(([operand]) => operand === index)?.[1];
        if (edge !== undefined) return constant(f, kind, edge);
        return f.widened(index === narrow ? 1 : blocks, () => {
          const value = loadOperand(f, kind, i32.add(row, inputList(index)));
          return layout.unloaded ? value : f.let(value);
        });
      });
      const operands = layout.twice ? use.operands.map((kind) => loaded[use.operands.indexOf(kind)]) : loaded;
      // No load is moved past a store.
      if (layout.afterCall) f.call(nothing);
      else f.do(i32.store(room, 0, 0));
      const result = use.apply({ f, room }, ...operands);
      if (result) storeResult(f, room, result);
      for (const value of [...kept.map((index) => operands[index]), ...others]) {
        storeResult(f, i32.add(room, 2 * ROOM_BYTES), value);
        f.do(i32.store(room, ROOM_BYTES - 4, i32.add(i32.load(room, ROOM_BYTES - 4), i32.load(room, 2 * ROOM_BYTES))));
      }
      f.call(gather, room);
    };
    return module.function('run', signature([]), (f) =>
      f.for(0, 4 * INPUT_WORDS, step, (row) => {
        for (const [index, layout] of layouts.entries()) {
          const room = i32.const(OUTPUT + 1024 * index);
          f.scope(() => f.widened(blocks, () => tryLayout(f, row, room, layout)));
        }
      }),
    );
  };
  return { name: `${use.name} of ${blocks} blocks`, kernels: [build] };
}
