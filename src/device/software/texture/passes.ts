/**
 * A lookup has two halves: finding the texels' addresses, and loading and filtering them. Each waits long for its own
 * results, so for many quads it is faster to finish the first half of all before starting the second.
 */
import {
  BLOCK_BYTES,
  chooseBranch,
  eachBlock,
  i32,
  laneAddresses,
  LANES,
  loadVector,
  storeVector,
} from '../../../kernel';
import type { FunctionBuilder, I32, V128 } from '../../../kernel';
import { MOST_CARRIED_BYTES } from '../layout/scratch';

/** Emits the second half. Of the first half's values it may use only those that were carried. */
export type Later<Input = void> = (input: Input) => V128[];

export interface Passes {
  carry(values: readonly V128[]): Later;
  carryAddresses(addresses: V128): () => I32[];
  /** The same in all blocks. */
  carryWord(word: I32): I32;
  /** Both halves take the same branch. */
  fork<Input = void>(condition: I32, whenTrue: () => Later<Input>, whenFalse: () => Later<Input>): Later<Input>;
}

/** For one vector, whose second half follows at once. */
export function onePass(f: FunctionBuilder): Passes {
  return {
    carry(values) {
      const held = values.map((value) => f.let(value));
      return () => held;
    },
    carryAddresses: (addresses) => () => laneAddresses(f, addresses),
    carryWord: (word) => f.let(word),
    fork: (condition, whenTrue, whenFalse) => (input) =>
      chooseBranch(
        f,
        condition,
        () => whenTrue()(input),
        () => whenFalse()(input),
      ),
  };
}

/** Carries values in memory, `bytes` for each vector, from `cursor` on. */
export class TwoPasses implements Passes {
  bytes = 0;

  constructor(
    private readonly f: FunctionBuilder,
    private readonly cursor: I32,
  ) {}

  carry(values: readonly V128[]): Later {
    const offsets = values.map((value) => this.store(value));
    return () => offsets.map((offset) => this.f.let(loadVector(this.f, this.cursor, offset)));
  }

  carryAddresses(addresses: V128): () => I32[] {
    const offset = this.store(addresses);
    const { f, cursor } = this;
    const inEachBlock = (lane: number): I32[] =>
      eachBlock(f, (block) => i32.load(cursor, offset + BLOCK_BYTES * block + 4 * lane));
    return () => LANES.map((lane) => f.let(i32.perBlock(inEachBlock(lane))));
  }

  carryWord(word: I32): I32 {
    const offset = this.reserve();
    this.f.do(i32.store(this.cursor, offset, word));
    return i32.load(this.cursor, offset);
  }

  fork<Input>(condition: I32, whenTrue: () => Later<Input>, whenFalse: () => Later<Input>): Later<Input> {
    const { f } = this;
    const held = f.let(condition);
    const taken = this.carryWord(held);
    const start = this.bytes;
    let end = start;
    const halves: Later<Input>[] = [];
    // The branches share their room.
    const [first, second] = [whenTrue, whenFalse].map((branch) => () => {
      this.bytes = start;
      halves.push(branch());
      end = Math.max(end, this.bytes);
    });
    f.if(held, first, second);
    this.bytes = end;
    return (input) =>
      chooseBranch(
        f,
        taken,
        () => halves[0](input),
        () => halves[1](input),
      );
  }

  private store(value: V128): number {
    const offset = this.reserve();
    storeVector(this.f, this.cursor, offset, value);
    return offset;
  }

  private reserve(): number {
    const { blocks, vectorBytes } = this.f;
    if (this.bytes === MOST_CARRIED_BYTES * blocks) throw new Error('A lookup carries more than there is room for');
    return (this.bytes += vectorBytes) - vectorBytes;
  }
}
