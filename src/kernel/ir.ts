/**
 * The kernel IR: structured statements over typed expression trees.
 *
 * A vector is made of blocks of four 32-bit lanes, and nearly every operation treats each block apart. An expression's
 * `blocks` says how many it has. One with a single block is the same in all of them, so the two kinds mix freely. An
 * `i32` may differ between blocks too, as the address of each block's quad does; nothing can branch on such a one.
 */

export type ValueType = 'i32' | 'i64' | 'f32' | 'f64' | 'v128';

export const BLOCK_BYTES = 16;
export const BLOCK_LANES = 4;

export interface Operation {
  /** WebAssembly's name where it has the instruction, in camel case. */
  readonly name: string;
  readonly operands: readonly ValueType[];
}

/** It is evaluated where it is used, each time it is used: `FunctionBuilder.let` evaluates it once. */
export interface Node<Type extends ValueType | 'effect' = ValueType | 'effect'> {
  readonly type: Type;
  readonly operation: Operation;
  readonly operands: readonly Expression[];
  /** A constant, a memory offset, a lane or a local's number. */
  readonly immediate: number;
  /** A vector constant's words, a shuffle's bytes, or the lane that a store takes. */
  readonly list: readonly number[];
  readonly blocks: number;
}

export type Expression<Type extends ValueType = ValueType> = Node<Type>;
/** A store. It is made for each block in turn, and must not change what a later block's operands load. */
export type Effect = Node<'effect'> & { readonly lastBlockFirst?: true };

export type I32 = Expression<'i32'>;
export type I64 = Expression<'i64'>;
export type F32 = Expression<'f32'>;
export type F64 = Expression<'f64'>;
export type V128 = Expression<'v128'>;

/**
 * What a vector's lanes hold. Only the type checker knows it, and refuses one kind where another belongs. A plain `V128`,
 * such as a load or a value of a shader, is bits that may be taken for any kind.
 */
export type Floats = V128 & { readonly holds?: 'floats' };
export type Integers = V128 & { readonly holds?: 'integers' | 'mask' };
/** Each lane is all ones or all zeros. It serves as integers too. */
export type Mask = V128 & { readonly holds?: 'mask' };

/**
 * An `i32` that is the address of a record with these fields, and the offset of one of them. Again only the type checker
 * knows, and a plain `I32` or number may be taken for any.
 */
export type PointerType<Field> = 'i32' & { readonly pointsTo?: Field };
export type Offset<Field> = number & { readonly among?: Field };

/** What the checker knows of a vector's lanes, for passing on to another. */
export type Meaning<Value> = Pick<Value, keyof Value & 'holds'>;

/** A number stands for a constant of the instruction's own type, in every lane. */
export type Operand<Type extends ValueType> = Expression<Type> | number;

export const LOCAL: Operation = { name: 'local', operands: [] };

export interface Local<Type extends ValueType = ValueType> extends Expression<Type> {
  readonly assignable: true;
}

export interface Signature<
  Parameters extends readonly ValueType[] = readonly ValueType[],
  Results extends readonly ValueType[] = readonly ValueType[],
> {
  readonly parameters: Parameters;
  readonly results: Results;
}

/**
 * A function of this module, the kernel in a slot of the table, or the JavaScript that runs the module. Vectors are
 * passed `Target.blocks` at a time, so a wider call is several calls.
 */
export type Callee<Called extends Signature = Signature> = { readonly signature: Called } & (
  | { readonly kind: 'function'; readonly index: number }
  | { readonly kind: 'table'; readonly slot: I32 }
  | { readonly kind: 'host' }
);

/** A branch to a block goes to its end, and one to a loop to its start. */
export interface Region {
  readonly kind: 'block' | 'loop';
  readonly body: Statement[];
}

export type Statement =
  | Region
  | { readonly kind: 'if'; readonly condition: I32; readonly whenTrue: Statement[]; readonly whenFalse: Statement[] }
  | { readonly kind: 'branch'; readonly target: Region; readonly condition: I32 | null }
  | { readonly kind: 'set'; readonly local: Local; readonly value: Expression }
  | { readonly kind: 'do'; readonly node: Effect | Expression }
  | {
      readonly kind: 'call';
      readonly callee: Callee;
      readonly operands: readonly Expression[];
      readonly results: readonly Local[];
    }
  | { readonly kind: 'return'; readonly values: readonly Expression[] }
  | { readonly kind: 'trap' }
  /** Asks that the locals be computed here, and not where they are used. `never` is 0, unknown to the compiler. */
  | { readonly kind: 'settle'; readonly locals: readonly Local<'v128'>[]; readonly never: I32 };

export interface KernelFunction {
  readonly name: string;
  readonly signature: Signature;
  /** The parameters come first. The others start as zero. */
  readonly locals: Local[];
  readonly body: Statement[];
}

export interface KernelModule {
  readonly target: Target;
  readonly functions: readonly KernelFunction[];
}

/** What a generator knows of the encoder that it writes for. */
export interface Target {
  readonly name: 'wasm' | 'avx2' | 'avx512';
  /** The blocks in one of the machine's vectors. */
  readonly blocks: number;
}

export const TARGETS = {
  wasm: { name: 'wasm', blocks: 1 },
  avx2: { name: 'avx2', blocks: 2 },
  avx512: { name: 'avx512', blocks: 4 },
} as const satisfies Record<Target['name'], Target>;

/** A mask of all of a vector's lanes fits in an `i32`. */
export const MOST_BLOCKS = 8;

/** Kernels in slots from here on stay WebAssembly. */
export const MACHINE_SLOTS = 2 ** 18;

/** How a call of a slot's machine code ended. */
export const Entry = { RETURNED: 0, TRAPPED: 1, NO_CODE: 2 } as const;

export function bodiesOf(statement: Statement): Statement[][] {
  if (statement.kind === 'if') return [statement.whenTrue, statement.whenFalse];
  return statement.kind === 'block' || statement.kind === 'loop' ? [statement.body] : [];
}
