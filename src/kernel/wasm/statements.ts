import { widestOf } from '../instructions';
import type { Callee, Expression, KernelFunction, Local, Region, Signature, Statement } from '../ir';
import { v128 } from '../vector';
import type { Bytes } from './bytes';
import { ExpressionWriter } from './expressions';
import { TYPE_CODES } from './opcodes';

/** The numbers by which a module knows what its functions call. */
export interface Numbering {
  ofType(signature: Signature): number;
  ofFunction(callee: Callee): number;
}

const Op = {
  trap: 0x00,
  block: 0x02,
  loop: 0x03,
  if: 0x04,
  else: 0x05,
  end: 0x0b,
  branch: 0x0c,
  branchIf: 0x0d,
  return: 0x0f,
  call: 0x10,
  callIndirect: 0x11,
  drop: 0x1a,
  set: 0x21,
  tee: 0x22,
  noResult: 0x40,
} as const;

export class FunctionWriter {
  private readonly expressions: ExpressionWriter;
  /** What encloses the statement being written, innermost last. */
  private readonly open: (Region | null)[] = [];

  constructor(
    private readonly bytes: Bytes,
    private readonly numbering: Numbering,
    private readonly source: KernelFunction,
  ) {
    let next = 0;
    this.expressions = new ExpressionWriter(
      bytes,
      source.locals.map(({ blocks }) => (next += blocks) - blocks),
    );
  }

  write(): void {
    const { bytes, source } = this;
    bytes.list(source.locals.slice(source.signature.parameters.length), ({ type, blocks }) =>
      bytes.pair(blocks, TYPE_CODES[type]),
    );
    this.writeBody(source.body);
    bytes.byte(Op.end);
  }

  private writeBody(body: readonly Statement[]): void {
    for (let index = 0; index < body.length; index++) {
      const statement = body[index];
      if (statement.kind === 'set') this.set(statement.local, statement.value);
      else this.writeStatement(statement);
    }
  }

  private writeStatement(statement: Statement): void {
    const { bytes, expressions } = this;
    switch (statement.kind) {
      case 'do': {
        const { node } = statement;
        for (let step = 0; step < node.blocks; step++) {
          expressions.write(node, 'lastBlockFirst' in node ? node.blocks - 1 - step : step);
          if (node.type !== 'effect') bytes.byte(Op.drop);
        }
        return;
      }
      case 'block':
      case 'loop':
        return this.nest(Op[statement.kind], statement, () => this.writeBody(statement.body));
      case 'if':
        expressions.write(statement.condition, 0);
        return this.nest(Op.if, null, () => {
          this.writeBody(statement.whenTrue);
          if (statement.whenFalse.length > 0) bytes.byte(Op.else);
          this.writeBody(statement.whenFalse);
        });
      case 'branch':
        if (statement.condition) expressions.write(statement.condition, 0);
        bytes.byte(statement.condition ? Op.branchIf : Op.branch);
        return bytes.unsigned(this.open.length - 1 - this.open.lastIndexOf(statement.target));
      case 'call':
        return this.call(statement.callee, statement.operands, statement.results);
      case 'return':
        for (const value of statement.values) expressions.write(value, 0);
        return bytes.byte(Op.return);
      case 'trap':
        return bytes.byte(Op.trap);
      case 'settle':
        // Node 20 moves a value that only a loop uses into that loop, but cannot once a branch may have changed it.
        expressions.write(statement.never, 0);
        return this.nest(Op.if, null, () => statement.locals.forEach((local) => this.set(local, v128.zero)));
    }
  }

  /** Every block is computed before any is set, since one may depend on the others. */
  private set(local: Local, value: Expression): void {
    for (let block = 0; block < value.blocks; block++) this.expressions.write(value, block);
    for (let block = local.blocks - 1; block >= 0; block--) {
      this.bytes.pair(block >= value.blocks ? Op.tee : Op.set, this.expressions.indexOf(local, block));
    }
  }

  private call(callee: Callee, operands: readonly Expression[], results: readonly Local[]): void {
    const { bytes, expressions, numbering } = this;
    for (let block = 0; block < widestOf([...operands, ...results]); block++) {
      for (const operand of operands) expressions.write(operand, block);
      if (callee.kind === 'table') {
        expressions.write(callee.slot, 0);
        bytes.byte(Op.callIndirect);
        bytes.unsigned(numbering.ofType(callee.signature));
        bytes.byte(0);
      } else {
        bytes.byte(Op.call);
        bytes.unsigned(numbering.ofFunction(callee));
      }
      for (const result of results.toReversed()) bytes.pair(Op.set, expressions.indexOf(result, block));
    }
  }

  private nest(opcode: number, region: Region | null, body: () => void): void {
    this.bytes.byte(opcode);
    this.bytes.byte(Op.noResult);
    this.open.push(region);
    body();
    this.open.pop();
    this.bytes.byte(Op.end);
  }
}
