/** Gives uniform blocks, storage blocks and atomic counters their buffer slots, and lists their members. */
import { LIMITS } from '../../limits';
import { layoutBlock, layoutType, roundUp, type SizedLayout } from '../memory-layout';
import { LinkError } from '../shader';
import { elementCount, innermostElement, UNSIZED, type StructType } from '../types';
import { leafCount, leavesOf, subscriptsOf } from './leaves';
import { variableResource, type VariableResource } from './reflection';
import type { SharedGlobal } from './shared-globals';
import type { StorageBuilder } from './storage-builder';

/** In one storage block, whose arrays could otherwise make reflection list millions. */
const MOST_VARIABLES = 2 ** 16;

/** A `packed` block is the only kind that goes when nothing uses it. */
export const isActiveBlock = ({ stages, layout }: SharedGlobal): boolean => stages !== 0 || layout.packing !== 'packed';

function membersOf({ global, stages }: SharedGlobal, blockLayout: SizedLayout, blockIndex: number): VariableResource[] {
  const prefix = global.block!.instanceName === null ? '' : `${global.name}.`;
  let count = 0;
  return (innermostElement(global.type) as StructType).members.flatMap(({ name, type }, i) => {
    const { offset, layout } = blockLayout.members[i];
    // Only the first element of a storage block's own arrays is listed.
    const isTopLevel = global.storage === 'buffer' && type.kind === 'array' && type.element.kind !== 'numeric';
    const topLevel = isTopLevel ? { topLevelArraySize: type.length, topLevelArrayStride: layout.stride } : {};
    count += leafCount(isTopLevel ? type.element : type);
    if (count > MOST_VARIABLES)
      throw new LinkError(`the block '${global.name}' has more than ${MOST_VARIABLES} variables to list`);
    const leaves = isTopLevel
      ? leavesOf(`${prefix}${name}[0]`, type.element, layout.element!)
      : leavesOf(prefix + name, type, layout);
    return leaves.map((leaf) =>
      variableResource(leaf, stages, {
        blockIndex,
        offset: offset + leaf.offset,
        arrayStride: leaf.arrayStride,
        matrixStride: leaf.layout.stride,
        rowMajor: leaf.layout.rowMajor,
        ...topLevel,
      }),
    );
  });
}

export function placeBlock(storage: StorageBuilder, block: SharedGlobal): void {
  const { name, type } = block.global;
  const isUniform = block.global.storage === 'uniform';
  const kind = isUniform ? 'uniform' : 'storage';
  const [blocks, variables, mostBytes, bindings] = isUniform
    ? [storage.uniformBlocks, storage.uniforms, LIMITS.uniformBlockBytes, LIMITS.uniformBufferBindings]
    : [storage.storageBlocks, storage.bufferVariables, LIMITS.storageBlockBytes, LIMITS.storageBufferBindings];

  const struct = innermostElement(type) as StructType;
  // Where the layout is ours to choose, it is the one that a program which forgot to state any will have assumed.
  const packing = isUniform || block.layout.packing === 'std140' ? 'std140' : 'std430';
  const layout = layoutBlock(struct, packing, block.layout.align);
  const last = { type: struct.members.at(-1)!.type, ...layout.members.at(-1)! };
  const isOpenEnded = last.type.kind === 'array' && last.type.length === UNSIZED;
  const minimumBytes = isOpenEnded ? last.offset : layout.bytes;
  const bytes = roundUp(minimumBytes + (isOpenEnded ? last.layout.stride : 0), 16);
  if (bytes > mostBytes)
    throw new LinkError(`the ${kind} block '${name}' has ${bytes} bytes; the limit is ${mostBytes}`);

  const count = elementCount(type);
  if (blocks.length + count > bindings) throw new LinkError(`the program has more than ${bindings} ${kind} blocks`);
  const lastBinding = (block.layout.binding ?? 0) + count - 1;
  if (lastBinding >= bindings) {
    throw new LinkError(`the ${kind} block '${name}' reaches binding ${lastBinding}; the highest is ${bindings - 1}`);
  }
  storage.place(block, { memory: { first: storage.buffers.length, count, index: null }, offset: 0, layout });
  const indices = membersOf(block, layout, blocks.length).map((member) => variables.push(member) - 1);
  subscriptsOf(type).forEach((subscript, i) => {
    const element = {
      name: name + subscript,
      binding: block.layout.binding === undefined ? 0 : block.layout.binding + i,
    };
    const slot = storage.buffers.push({ ...element, kind, minimumBytes }) - 1;
    blocks.push({ ...element, stages: block.stages, bytes, variables: indices, slot });
  });
}

const startOf = (counter: SharedGlobal): number => counter.layout.offset!;
const endOf = (counter: SharedGlobal): number => startOf(counter) + 4 * counter.global.type.components;

function placeCounterBuffer(storage: StorageBuilder, binding: number, declared: readonly SharedGlobal[]): void {
  declared.forEach((counter, i) => {
    if (i === 0 || startOf(counter) >= endOf(declared[i - 1])) return;
    const names = `'${declared[i - 1].global.name}' and '${counter.global.name}'`;
    throw new LinkError(`the atomic counters ${names} overlap at offset ${startOf(counter)} of binding ${binding}`);
  });
  const counters = declared.filter(({ stages }) => stages !== 0);
  if (counters.length === 0) return;
  const bytes = endOf(counters.at(-1)!);
  if (bytes > LIMITS.counterBufferBytes) {
    const limit = LIMITS.counterBufferBytes;
    throw new LinkError(`the atomic counters of binding ${binding} need ${bytes} bytes; the limit is ${limit}`);
  }

  const slot =
    storage.buffers.push({ name: counters[0].global.name, binding, kind: 'counter', minimumBytes: bytes }) - 1;
  const counterBufferIndex = storage.counterBuffers.length;
  const variables = counters.flatMap((counter) => {
    const { name, type } = counter.global;
    const [offset, layout] = [startOf(counter), layoutType(type, 'tight')];
    storage.place(counter, { memory: { first: slot, count: 1, index: null }, offset, layout });
    return leavesOf(name, type, layout).map((leaf) => {
      const place = {
        counterBufferIndex,
        offset: offset + leaf.offset,
        arrayStride: leaf.arrayStride,
        matrixStride: 0,
      };
      return storage.uniforms.push(variableResource(leaf, counter.stages, place)) - 1;
    });
  });
  const stages = counters.reduce((bits, counter) => bits | counter.stages, 0);
  storage.counterBuffers.push({ name: '', stages, binding, bytes, variables, slot });
}

export function placeCounters(storage: StorageBuilder, counters: readonly SharedGlobal[]): void {
  const sorted = counters.toSorted((a, b) => startOf(a) - startOf(b));
  for (let binding = 0; binding < LIMITS.counterBufferBindings; binding++) {
    placeCounterBuffer(
      storage,
      binding,
      sorted.filter(({ layout }) => (layout.binding ?? 0) === binding),
    );
  }
}
