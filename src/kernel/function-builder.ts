import { widestOf } from './instructions';
import { BLOCK_BYTES, BLOCK_LANES, LOCAL } from './ir';
import type { Callee, Effect, Expression, I32, KernelFunction, Local, Meaning, Operand, Region } from './ir';
import type { Signature, Statement, Target, ValueType } from './ir';
import { i32 } from './scalar';

/** Where a branch goes: the end of a block, or the start of a loop. */
export type Label = Region;

export type Locals<Types extends readonly ValueType[]> = { -readonly [Index in keyof Types]: Local<Types[Index]> };
export type Expressions<Types extends readonly ValueType[]> = {
  -readonly [Index in keyof Types]: Expression<Types[Index]>;
};

const NONE: readonly never[] = [];

function checkTypes(what: string, given: readonly Expression[], wanted: readonly ValueType[]): void {
  if (given.length === wanted.length && given.every(({ type }, index) => type === wanted[index])) return;
  throw new TypeError(`${what} must be (${wanted.join(', ')}), and are (${given.map(({ type }) => type).join(', ')})`);
}

function sameInAllBlocks(condition: I32): I32 {
  if (condition.blocks > 1) throw new TypeError('A branch cannot depend on a value that differs between blocks');
  return condition;
}

/** Writes one function's statements, in the order in which its methods are called. */
export class FunctionBuilder {
  readonly function: KernelFunction;
  /** How many blocks the vectors of the code being written have. */
  blocks: number;
  private statements: Statement[] = [];
  private readonly spare: Record<ValueType, Local[][]> = { i32: [], i64: [], f32: [], f64: [], v128: [] };
  private scoped: Local[] | null = null;

  constructor(
    name: string,
    signature: Signature,
    readonly target: Target,
  ) {
    this.function = { name, signature, locals: [], body: this.statements };
    this.blocks = [...signature.parameters, ...signature.results].includes('v128') ? target.blocks : 1;
    for (const type of signature.parameters) this.local(type);
  }

  get lanes(): number {
    return this.blocks * BLOCK_LANES;
  }

  get vectorBytes(): number {
    return this.blocks * BLOCK_BYTES;
  }

  /** Writes code whose vectors have this many blocks. */
  widened<Result>(blocks: number, body: () => Result): Result {
    const outer = this.blocks;
    this.blocks = blocks;
    const result = body();
    this.blocks = outer;
    return result;
  }

  /** A local that is zero on entry to the function. */
  local<Type extends ValueType>(type: Type, blocks = type === 'v128' ? this.blocks : 1): Local<Type> {
    const { locals } = this.function;
    const local = { type, operation: LOCAL, operands: NONE, immediate: locals.length, list: NONE, blocks };
    locals.push(local as unknown as Local);
    return local as unknown as Local<Type>;
  }

  /** A local with undefined contents. Reuse matters: V8 allows 50,000 locals, and each slows its optimiser. */
  borrow<Type extends ValueType>(type: Type, blocks = type === 'v128' ? this.blocks : 1): Local<Type> {
    return (this.spare[type][blocks]?.pop() as Local<Type> | undefined) ?? this.local(type, blocks);
  }

  giveBack(local: Local): void {
    (this.spare[local.type][local.blocks] ??= []).push(local);
  }

  /** The locals that `let` and `call` make during the body are reused after it. */
  scope(body: () => void): void {
    const outer = this.scoped;
    const inner: Local[] = (this.scoped = []);
    body();
    this.scoped = outer;
    for (const local of inner) this.giveBack(local);
  }

  /** Evaluates an expression here, into a new local. */
  let<Value extends Expression>(value: Value): Local<Value['type']> & Meaning<Value> {
    const local = this.temporary(value.type, value.type === 'v128' ? this.blocks : value.blocks);
    this.set<Local>(local, value);
    return local as Local<Value['type']> & Meaning<Value>;
  }

  set<Variable extends Local>(local: Variable, value: NoInfer<Expression<Variable['type']> & Meaning<Variable>>): void {
    if (value.blocks > local.blocks) throw new TypeError(`A local of ${local.blocks} blocks is given ${value.blocks}`);
    this.statements.push({ kind: 'set', local, value });
  }

  increase(local: Local<'i32'>, amount: Operand<'i32'>): void {
    this.set(local, i32.add(local, amount));
  }

  /** Runs stores, or expressions for their effects alone. */
  do(...nodes: (Effect | Expression)[]): void {
    for (const node of nodes) this.statements.push({ kind: 'do', node });
  }

  block(body: (end: Label) => void): void {
    this.region('block', body);
  }

  /** Runs once, unless the body branches to `again`. */
  loop(body: (again: Label) => void): void {
    this.region('loop', body);
  }

  if(condition: I32, whenTrue: () => void, whenFalse?: () => void): void {
    const statement = { kind: 'if' as const, condition: sameInAllBlocks(condition), whenTrue: [], whenFalse: [] };
    this.statements.push(statement);
    this.writeInto(statement.whenTrue, whenTrue);
    if (whenFalse) this.writeInto(statement.whenFalse, whenFalse);
  }

  branch(target: Label): void {
    this.statements.push({ kind: 'branch', target, condition: null });
  }

  branchIf(target: Label, condition: I32): void {
    this.statements.push({ kind: 'branch', target, condition: sameInAllBlocks(condition) });
  }

  while(condition: I32, body: (end: Label) => void): void {
    this.block((end) => {
      this.branchIf(end, i32.eqz(condition));
      this.loop((again) => {
        body(end);
        this.branchIf(again, condition);
      });
    });
  }

  /** Counts from `from` while below `to`, unsigned. `to` and `step` are evaluated on every round. */
  for(
    from: Operand<'i32'>,
    to: Operand<'i32'>,
    step: Operand<'i32'>,
    body: (counter: Local<'i32'>, next: Label, end: Label) => void,
  ): void {
    const counter = this.let(i32.of(from));
    this.while(i32.ltU(counter, to), (end) => {
      this.block((next) => body(counter, next, end));
      this.increase(counter, step);
    });
  }

  /** Gives the results in new locals. */
  call<Called extends Signature>(
    callee: Callee<Called>,
    ...operands: Expressions<Called['parameters']>
  ): Locals<Called['results']> {
    checkTypes('The operands of a call', operands, callee.signature.parameters);
    const blocks = Math.max(this.blocks, widestOf(operands));
    const results = callee.signature.results.map((type) => this.temporary(type, type === 'v128' ? blocks : 1));
    this.statements.push({ kind: 'call', callee, operands, results });
    return results as Locals<Called['results']>;
  }

  return(...values: Expression[]): void {
    checkTypes('The results', values, this.function.signature.results);
    this.statements.push({ kind: 'return', values });
  }

  /** Ends the job, and everything that it has called. */
  trap(): void {
    this.statements.push({ kind: 'trap' });
  }

  settle(locals: readonly Local<'v128'>[], never: I32): void {
    if (locals.length > 0) this.statements.push({ kind: 'settle', locals, never });
  }

  private temporary<Type extends ValueType>(type: Type, blocks: number): Local<Type> {
    const local = this.borrow(type, blocks);
    this.scoped?.push(local);
    return local;
  }

  private region(kind: Region['kind'], body: (label: Label) => void): void {
    const region: Region = { kind, body: [] };
    this.statements.push(region);
    this.writeInto(region.body, () => body(region));
  }

  private writeInto(statements: Statement[], body: () => void): void {
    const outer = this.statements;
    this.statements = statements;
    body();
    this.statements = outer;
  }
}
