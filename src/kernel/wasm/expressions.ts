/** Writes one block of an expression at a time: a local of several blocks is as many of WebAssembly's. */
import { BLOCK_BYTES, BLOCK_LANES, LOCAL, type Local, type Node } from '../ir';
import type { Bytes } from './bytes';
import { ALIGNMENTS, FIXED, OF_A_LANE, OF_MEMORY, PLAIN, SHUFFLE, VECTOR_CONSTANT } from './opcodes';

const HIGH_WORDS = [4, 5, 6, 7, 12, 13, 14, 15, 20, 21, 22, 23, 28, 29, 30, 31];

export class ExpressionWriter {
  constructor(
    private readonly bytes: Bytes,
    /** Where each of the IR's locals starts among WebAssembly's. */
    private readonly starts: readonly number[],
  ) {}

  indexOf({ immediate, blocks }: Local | Node, block: number): number {
    return this.starts[immediate] + (block % blocks);
  }

  write(node: Node, block: number): void {
    const { operation, operands } = node;
    if (operation === LOCAL) return this.bytes.pair(0x20, this.starts[node.immediate] + (block % node.blocks));
    const opcode = PLAIN[operation.name];
    if (opcode === undefined || (node.type === 'i32' && operands[0].blocks > node.blocks)) {
      return this.writeSpecial(node, block);
    }
    for (let index = 0; index < operands.length; index++) this.write(operands[index], block);
    if (opcode < 0x100) this.bytes.written.push(opcode);
    else this.bytes.pair(opcode >> 8, opcode & 0xff);
  }

  private writeSpecial(node: Node, block: number): void {
    const { bytes } = this;
    const { operands, immediate, list } = node;
    const { name } = node.operation;
    if (OF_MEMORY[name] !== undefined) {
      for (let index = 0; index < operands.length; index++) this.write(operands[index], block);
      return this.access(name, immediate, list[0]);
    }
    switch (name) {
      case 'i32.const':
      case 'i64.const':
        bytes.byte(name === 'i32.const' ? 0x41 : 0x42);
        return bytes.signed(immediate);
      case 'f32.const':
      case 'f64.const':
        bytes.byte(name === 'f32.const' ? 0x43 : 0x44);
        return bytes.raw([
          ...new Uint8Array((name === 'f32.const' ? Float32Array : Float64Array).of(immediate).buffer),
        ]);
      case 'v128.const':
        this.opcode(VECTOR_CONSTANT);
        for (let lane = 0; lane < BLOCK_LANES; lane++) bytes.word(list[BLOCK_LANES * (block % node.blocks) + lane]);
        return;
      case 'i32.perBlock':
        return this.write(operands[block], 0);
      case 'i32.ofBlock':
      case 'v128.ofBlock':
        return this.write(operands[0], immediate);
      case 'v128.anyTrue':
      case 'i32x4.allTrue':
      case 'i32x4.bitmask':
        return this.writeSummary(name, operands[0]);
      case 'v128.gather32':
      case 'v128.gather64':
        return this.writeGather(node, block);
      case 'i32x4.of':
        return this.writeLanes((lane) => this.write(operands[lane], block));
      case 'i32x4.shlLanes':
      case 'i32x4.shrSLanes':
      case 'i32x4.shrULanes':
        return this.writeLanes((lane) => {
          for (const operand of operands) {
            this.write(operand, block);
            this.ofLane('i32x4.extractLane', lane);
          }
          this.plain(name.replace(/x4|Lanes/g, ''));
        });
      case 'i32x4.mulHighS':
      case 'i32x4.mulHighU':
        for (const half of ['Low', 'High']) {
          for (const operand of operands) this.write(operand, block);
          this.plain(`i64x2.extmul${half}${name.at(-1)}`);
        }
        return this.shuffle(HIGH_WORDS);
    }

    for (const operand of operands) this.write(operand, block);
    if (name === 'i8x16.shuffle') this.shuffle(list);
    else if (name === 'v128.loadBlocks') this.access('v128.load', immediate + BLOCK_BYTES * block);
    else if (name === 'v128.storeBlocks') this.access('v128.store', immediate + BLOCK_BYTES * block);
    else if (name in OF_A_LANE) this.ofLane(name, immediate);
    else bytes.raw(FIXED[name]!);
  }

  private writeSummary(name: string, vector: Node): void {
    for (let block = 0; block < vector.blocks; block++) {
      this.write(vector, block);
      if (name !== 'v128.anyTrue') this.plain(name);
      if (block === 0) continue;
      if (name === 'i32x4.bitmask') this.bytes.raw([0x41, BLOCK_LANES * block, PLAIN['i32.shl']!, PLAIN['i32.or']!]);
      else this.plain(name === 'v128.anyTrue' ? 'v128.or' : 'i32.and');
    }
    if (name === 'v128.anyTrue') this.plain(name);
  }

  /** A lane's load takes its address from under the vector so far, so the last address is written first. */
  private writeGather({ operands, immediate }: Node, block: number): void {
    const bits = 128 / operands.length;
    for (const address of operands.toReversed()) this.write(address, block);
    this.access(`v128.load${bits}Zero`, immediate);
    for (let lane = 1; lane < operands.length; lane++) this.access(`v128.load${bits}Lane`, immediate, lane);
  }

  private writeLanes(writeLane: (lane: number) => void): void {
    for (let lane = 0; lane < BLOCK_LANES; lane++) {
      writeLane(lane);
      if (lane === 0) this.plain('i32x4.splat');
      else this.ofLane('i32x4.replaceLane', lane);
    }
  }

  private shuffle(order: readonly number[]): void {
    this.opcode(SHUFFLE);
    this.bytes.raw(order);
  }

  private access(name: string, offset: number, lane?: number): void {
    this.opcode(OF_MEMORY[name]!);
    this.bytes.pair(ALIGNMENTS[name] ?? 0, offset);
    if (lane !== undefined) this.bytes.byte(lane);
  }

  private ofLane(name: string, lane: number): void {
    this.opcode(OF_A_LANE[name]!);
    this.bytes.byte(lane);
  }

  private plain(name: string): void {
    this.opcode(PLAIN[name]!);
  }

  private opcode(opcode: number): void {
    if (opcode < 0x100) return this.bytes.byte(opcode);
    this.bytes.pair(opcode >> 8, opcode & 0xff);
  }
}
