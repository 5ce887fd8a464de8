import { appendCode, type Code, sized, unsigned, vector } from './encoding';
import { i32 } from './scalar';
import { type Effect, type Expression, type I32, type Operand, TYPE_CODES, type ValueType } from './values';

export interface Local<Type extends ValueType = ValueType> extends Expression<Type> {
  readonly index: number;
}

/** Where a branch goes: the end of a block, or the start of a loop. */
export interface Label {
  readonly depth: number;
}

/** Something to call: a function of this module, or an entry of the table. */
export interface Callee {
  readonly code: Code;
  readonly results: readonly ValueType[];
}

/** Writes one function's statements, in the order in which its methods are called. */
export class FunctionBuilder {
  private readonly localTypes: ValueType[] = [];
  private readonly bytes: number[] = [];
  private readonly spare: Record<ValueType, Local[]> = { i32: [], i64: [], f32: [], f64: [], v128: [] };
  private scoped: Local[] | null = null;
  private depth = 0;

  constructor(private readonly parameterCount: number) {}

  /** A local that is zero on entry to the function. */
  local<Type extends ValueType>(type: Type): Local<Type> {
    return localAt(this.parameterCount + this.localTypes.push(type) - 1, type);
  }

  /** A local with undefined contents. Reuse matters: V8 allows 50,000 locals, and each slows its optimiser. */
  borrow<Type extends ValueType>(type: Type): Local<Type> {
    return (this.spare[type].pop() as Local<Type> | undefined) ?? this.local(type);
  }

  giveBack(local: Local): void {
    this.spare[local.type].push(local);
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
  let<Type extends ValueType>(value: Expression<Type>): Local<Type> {
    const local = this.temporary(value.type);
    this.set(local, value);
    return local;
  }

  set<Type extends ValueType>(local: Local<Type>, value: Expression<Type>): void {
    this.write(value.code, 0x21, unsigned(local.index));
  }

  increase(local: Local<'i32'>, amount: Operand<'i32'>): void {
    this.set(local, i32.add(local, amount));
  }

  /** Runs stores, or expressions for their effects alone. */
  do(...effects: (Effect | Expression)[]): void {
    for (const { type, code } of effects) this.write(code, type === 'effect' ? [] : 0x1a);
  }

  block(body: (end: Label) => void): void {
    this.nest(0x02, body);
  }

  /** Runs once, unless the body branches to `again`. */
  loop(body: (again: Label) => void): void {
    this.nest(0x03, body);
  }

  if(condition: I32, whenTrue: () => void, whenFalse?: () => void): void {
    this.nest([condition.code, 0x04], () => {
      whenTrue();
      if (!whenFalse) return;
      this.write(0x05);
      whenFalse();
    });
  }

  branch(label: Label): void {
    this.write(0x0c, unsigned(this.depth - label.depth));
  }

  branchIf(label: Label, condition: I32): void {
    this.write(condition.code, 0x0d, unsigned(this.depth - label.depth));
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

  /** Gives the results in new locals. `Results` must repeat the callee's result types. */
  call<Results extends Local[] = Local[]>(callee: Callee, ...operands: Expression[]): Results {
    this.write(
      operands.map((operand) => operand.code),
      callee.code,
    );
    const results = callee.results.map((type) => this.temporary(type));
    for (const result of results.toReversed()) this.write(0x21, unsigned(result.index));
    return results as Results;
  }

  return(...results: Expression[]): void {
    this.write(
      results.map((result) => result.code),
      0x0f,
    );
  }

  trap(): void {
    this.write(0x00);
  }

  encode(): Code {
    return sized([vector(this.localTypes.map((type) => [1, TYPE_CODES[type]])), this.bytes, 0x0b]);
  }

  private temporary<Type extends ValueType>(type: Type): Local<Type> {
    const local = this.borrow(type);
    this.scoped?.push(local);
    return local;
  }

  private nest(opening: Code, body: (label: Label) => void): void {
    this.write(opening, 0x40);
    body({ depth: ++this.depth });
    this.depth--;
    this.write(0x0b);
  }

  private write(...code: Code[]): void {
    appendCode(this.bytes, code);
  }
}

export function localAt<Type extends ValueType>(index: number, type: Type): Local<Type> {
  return { type, index, code: [0x20, unsigned(index)] };
}
