/** Picks the instructions for the operations that treat blocks one by one: those between vectors and scalars or memory. */
import { BLOCK_BYTES, BLOCK_LANES, type Node } from '../ir';
import { type Code, constantOf } from './code';
import { GENERAL_FORMS as G, SET } from './general-forms';
import type { Form, Instruction } from './machine';
import { blend, inEachBlock } from './shuffles';
import { ANY_BIT, VECTOR_FORMS as V } from './vector-forms';

/**
 * A scalar has a part for each block. A vector has one for each of the machine's vectors; if it has fewer blocks than
 * one of those, they are repeated to fill it.
 */
export type Parts = readonly Instruction[];

export type BlockRule = (code: Code, operands: readonly Parts[], node: Node) => Parts;

export const partAt = (parts: Parts, index: number): Instruction => parts[index % parts.length];

export const vectorsIn = ({ target }: Code, blocks: number): number => Math.ceil(blocks / target.blocks);

export function counted<Item>(count: number, make: (index: number) => Item): Item[] {
  const items = new Array<Item>(count);
  for (let index = 0; index < count; index++) items[index] = make(index);
  return items;
}

/** Takes each block of one of the machine's vectors from a vector that `fill` makes for it. */
function joinBlocks(code: Code, blocks: number, part: number, fill: (block: number) => Instruction): Instruction {
  const width = code.target.blocks;
  const filled = counted(Math.min(blocks, width), (block) => fill(part * width + block));
  let joined = filled[0];
  for (let block = 1; block < width; block++) {
    const next = partAt(filled, block);
    if (next !== filled[0]) joined = blend(code, next, joined, 15 << (BLOCK_LANES * block));
  }
  return joined;
}

/** Each operand gives an equal share of each block. Broadcasts and blends leave the ports for shuffles free. */
function fromScalars(spread: (code: Code, scalar: Instruction, offset: number) => Instruction): BlockRule {
  return (code, operands, { blocks, immediate }) =>
    counted(vectorsIn(code, blocks), (part) => {
      const share = (index: number): Instruction => {
        const scalars = operands[index];
        return joinBlocks(code, scalars.length, part, (block) => spread(code, partAt(scalars, block), immediate));
      };
      const merge = (first: number, count: number): Instruction => {
        if (count === 1) return share(first);
        const [low, high] = [merge(first, count / 2), merge(first + count / 2, count / 2)];
        return blend(code, high, low, inEachBlock(count === operands.length ? 0b1100 : 0b1010));
      };
      return merge(0, operands.length);
    });
}

const loading = (form: Form): BlockRule => fromScalars((code, address, offset) => code.access(form, [address], offset));

const splatting = fromScalars((code, word) => {
  const known = constantOf(word);
  return known === null ? code.add(V.splat, [word]) : code.vector([known]);
});

const extended =
  (form: Form): BlockRule =>
  (code, operands, node) =>
    loading(V.broadcast64)(code, operands, node).map((part) => code.add(form, [part, code.vector([0])]));

/** The machine's vector that holds a block, and its place there. */
function locate({ target }: Code, parts: Parts, node: Node, block: number): [Instruction, number] {
  const own = block % node.blocks;
  return [parts[Math.floor(own / target.blocks)], own % target.blocks];
}

type Store = (code: Code, address: Instruction, vector: Instruction, block: number, node: Node) => void;

function storing(store: Store): BlockRule {
  return (code, [addresses, parts], node) => {
    for (let step = 0; step < node.blocks; step++) {
      const block = 'lastBlockFirst' in node ? node.blocks - 1 - step : step;
      store(code, partAt(addresses, block), ...locate(code, parts, node.operands[1], block), node);
    }
    return [];
  };
}

const storingLane = (formFor: (lane: number) => Form): BlockRule =>
  storing((code, address, vector, block, { immediate, list }) => {
    const low = block === 0 ? vector : code.add(V.block, [vector], block);
    code.access(formFor(list[0]), [address, low], immediate, list[0]);
  });

export const BLOCK_RULES: Readonly<Record<string, BlockRule | undefined>> = {
  'v128.const': (code, _, { blocks, list }) => {
    const lanes = BLOCK_LANES * code.target.blocks;
    return counted(vectorsIn(code, blocks), (part) => code.vector(list.slice(part * lanes, (part + 1) * lanes)));
  },
  'i32.perBlock': (_, operands) => operands.flat(),
  'i32.ofBlock': (_, [scalars], { immediate }) => [scalars[immediate]],
  'v128.ofBlock': (code, [parts], { operands, immediate }) => {
    const [vector, block] = locate(code, parts, operands[0], immediate);
    return [code.add(V.spreadBlock, [vector], block)];
  },

  'v128.load': loading(V.broadcast128),
  'v128.load32Splat': loading(V.broadcast32),
  'v128.load64Splat': loading(V.broadcast64),
  'v128.gather32': loading(V.broadcast32),
  'v128.gather64': loading(V.broadcast64),
  'v128.load8x8U': extended(V.punpcklbw),
  'v128.load16x4U': extended(V.punpcklwd),
  'i32x4.splat': splatting,
  'i32x4.of': splatting,
  'v128.loadBlocks': (code, [[address]], { blocks, immediate }) =>
    counted(vectorsIn(code, blocks), (part) => {
      const from = (block: number): number => immediate + block * BLOCK_BYTES;
      if (blocks >= code.target.blocks) return code.access(V.load, [address], from(part * code.target.blocks));
      return joinBlocks(code, blocks, 0, (block) => code.access(V.broadcast128, [address], from(block)));
    }),

  'v128.storeBlocks': (code, [[address], parts], { blocks, immediate }) => {
    const step = blocks >= code.target.blocks ? code.target.blocks : 1;
    for (let block = 0; block < blocks; block += step) {
      const operands = [address, partAt(parts, Math.floor(block / code.target.blocks))];
      code.access(step > 1 ? V.store : V.storeBlock, operands, immediate + block * BLOCK_BYTES, block);
    }
    return [];
  },
  'v128.store': storing((code, address, vector, block, { immediate }) =>
    code.access(V.storeBlock, [address, vector], immediate, block),
  ),
  'v128.store8Lane': storingLane(() => V.store8),
  'v128.store16Lane': storingLane(() => V.store16),
  'v128.store32Lane': storingLane((lane) => (lane === 0 ? V.storeLow32 : V.store32)),
  'v128.store64Lane': storingLane((lane) => (lane === 0 ? V.storeLow64 : V.storeHigh64)),

  'i32x4.extractLane': (code, [parts], node) =>
    counted(node.blocks, (block) => {
      const [vector, place] = locate(code, parts, node, block);
      const lane = BLOCK_LANES * place + node.immediate;
      if (vector.words) return code.scalar(vector.words[lane]);
      return lane === 0 ? code.add(V.firstLane, [vector]) : code.add(V.lane, [vector], lane);
    }),
  'v128.anyTrue': (code, [parts]) => [
    code.conditional(SET, [], [ANY_BIT, parts.reduce((a, b) => code.add(V.por, [a, b]))]),
  ],
  'i32x4.bitmask': (code, [parts], { operands: [{ blocks }] }) => {
    const [first, ...others] = parts.map((part) => code.add(V.signs, [part]));
    if (blocks < code.target.blocks) return [code.add(G.andImmediate, [first], 2 ** (BLOCK_LANES * blocks) - 1)];
    const shifted = others.map((signs, index) =>
      code.add(G.shlImmediate, [signs], BLOCK_LANES * code.target.blocks * (index + 1)),
    );
    return [shifted.reduce((a, b) => code.add(G.or, [a, b]), first)];
  },
};
