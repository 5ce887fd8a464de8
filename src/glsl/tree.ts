/** The checked tree: every name resolved, every type known, every implicit conversion written out. */
import type { Overload } from './built-ins/overloads';
import type { ArithmeticOperator, BinaryOperator, LogicalOperator, UnaryOperator } from './parse/operators';
import { NO_QUALIFIERS, type Qualifiers } from './qualifiers';
import type { Global, GlobalStorage } from './shader';
import type { Type } from './types';

/** A global, a block, a local or a parameter; the last two have `private` storage. */
export class Variable implements Global {
  block: Global['block'] = null;
  builtIn = false;
  implicitlySized = false;
  initialValue: Int32Array | null = null;
  used = false;
  /** Not counting its initialiser. */
  written = false;
  isGlobal = false;
  /** Where it is declared, or for a built-in where it is first named. */
  at = 0;
  readOnly = false;
  /** The bits, in flat order, of a `const` whose initialiser is a constant expression. */
  constant: readonly number[] | null = null;
  /** An array within it is indexed by something other than a constant expression. */
  indexedAtRunTime = false;
  /**
   * The highest index used in an unsized array: by member in a block, and at `WHOLE` for the variable itself.
   * Infinity if one is not constant.
   */
  highestIndices: Map<number, number> | null = null;
  /** It counts a `for` loop of the one form that WebGL 1 allows. */
  loopIndex = false;

  constructor(
    readonly name: string,
    public type: Type,
    readonly storage: GlobalStorage,
    public qualifiers: Qualifiers = NO_QUALIFIERS,
  ) {}
}

export const WHOLE = -1;

export type Direction = 'in' | 'out' | 'inout';

export interface Parameter {
  readonly type: Type;
  readonly direction: Direction;
  readonly variable: Variable;
}

/** A function that the shader declares. The initialisers of its globals make up one too. */
export class UserFunction {
  body: readonly Statement[] | null = null;
  /** One entry for each call. */
  readonly callees: UserFunction[] = [];
  readonly globals = new Set<Variable>();
  /** Its own statements and expressions. */
  nodes = 0;
  returns = 0;
  /** Of the result. */
  precision: Qualifiers['precision'] = null;

  /** `signature` is the name with the parameters' types, and matches a declaration to its definition. */
  constructor(
    readonly name: string,
    readonly signature: string,
    readonly result: Type,
    public parameters: readonly Parameter[],
    public at: number,
  ) {}
}

/** Bits of an expression's `traits`, which hold for it if they hold for any operand. */
export const NOT_CONSTANT = 1;
/** It may write something. */
export const HAS_EFFECTS = 2;
/** It depends on more than constants and loop indices. */
export const NOT_LOOP_CONSTANT = 4;
/** It depends on more than constants, uniforms and private variables. */
export const READS_INPUTS = 8;
export const VARIES = NOT_CONSTANT | NOT_LOOP_CONSTANT;

type Node<Kind extends string, Fields = unknown> = { readonly kind: Kind } & Readonly<Fields>;
type Typed<Kind extends string, Fields> = Node<Kind, { type: Type; traits: number; at: number } & Fields>;

export type ConstantExpression = Typed<'constant', { bits: readonly number[] }>;
export type Access =
  | Typed<'index', { base: Expression; index: Expression }>
  | Typed<'member', { base: Expression; member: number }>
  | Typed<'swizzle', { base: Expression; components: readonly number[] }>;
export type Assignment = Typed<
  'assign',
  { operator: ArithmeticOperator | null; target: Expression; value: Expression }
>;
export type UserCall = Typed<'call', { callee: UserFunction; args: readonly Expression[] }>;
export type BuiltInCall = Typed<'builtIn', { overload: Overload; args: readonly Expression[] }>;
export type Conditional = Typed<'conditional', { condition: Expression; whenTrue: Expression; whenFalse: Expression }>;

export type Expression =
  | ConstantExpression
  | Access
  | Assignment
  | UserCall
  | BuiltInCall
  | Conditional
  | Typed<'variable', { variable: Variable }>
  /** Of an array whose size comes from linking, or from the buffer that is bound. */
  | Typed<'length', { base: Expression }>
  | Typed<'unary', { operator: Exclude<UnaryOperator, '+'>; operand: Expression }>
  | Typed<'step', { operator: '+' | '-'; prefix: boolean; target: Expression }>
  | Typed<'binary', { operator: BinaryOperator; left: Expression; right: Expression }>
  | Typed<'logical', { operator: LogicalOperator; left: Expression; right: Expression }>
  | Typed<'sequence', { items: readonly Expression[] }>
  /** A constructor or a conversion. */
  | Typed<'construct', { args: readonly Expression[] }>;

export interface SwitchCase {
  /** Null stands for `default`. */
  readonly labels: readonly (number | null)[];
  readonly body: readonly Statement[];
}

export type Declare = Node<'declare', { variable: Variable; value: Expression | null }>;

/** `prelude` declares the variable that `condition` reads. */
export type Loop = Node<
  'loop',
  {
    prelude: readonly Statement[];
    condition: Expression | null;
    testsFirst: boolean;
    step: Expression | null;
    body: readonly Statement[];
  }
>;
export type Switch = Node<'switch', { selector: Expression; cases: readonly SwitchCase[] }>;

export type Statement =
  | Declare
  | Loop
  | Switch
  | Node<'evaluate', { expression: Expression }>
  | Node<'if', { condition: Expression; whenTrue: readonly Statement[]; whenFalse: readonly Statement[] }>
  | Node<'return', { value: Expression | null }>
  | Node<'break' | 'continue' | 'discard'>;

export interface UnitCode {
  /** With the global constants, which `CompiledShader.globals` leaves out. */
  readonly variables: readonly Variable[];
  readonly functions: readonly UserFunction[];
  readonly initialisers: UserFunction;
  /** What the unit says, by topic, about things on which all units of a stage must agree. */
  readonly agreements: ReadonlyMap<string, string>;
}

export interface StageCode {
  /** Each unit's initialisers, and then `main`. */
  readonly entries: readonly UserFunction[];
  readonly definitions: ReadonlyMap<UserFunction, UserFunction>;
  /** The stage's global for each global of a unit. */
  readonly merged: ReadonlyMap<Variable, Variable>;
}

export function isAccess(expression: Expression): expression is Access {
  return expression.kind === 'index' || expression.kind === 'member' || expression.kind === 'swizzle';
}

/** The variable that the expression is, or is a part of. */
export function rootVariable(expression: Expression): Variable | null {
  while (isAccess(expression)) expression = expression.base;
  return expression.kind === 'variable' ? expression.variable : null;
}

export function traitsOf(expressions: readonly Expression[]): number {
  let traits = 0;
  for (const expression of expressions) traits |= expression.traits;
  return traits;
}
