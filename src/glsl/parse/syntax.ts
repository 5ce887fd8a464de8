/** The syntax tree: a shader as written, with no names resolved. */
import type { NumericType, Type } from '../types';
import type { ArithmeticOperator, BinaryOperator, LogicalOperator, UnaryOperator } from './operators';

interface At<Kind extends string> {
  readonly kind: Kind;
  /** An offset into the source. */
  readonly at: number;
}

type Node<Kind extends string, Fields> = At<Kind> & Readonly<Fields>;

export type Call = Node<'call', { callee: TypeSpecifier; args: readonly Expression[] }>;
export type Index = Node<'index', { base: Expression; index: Expression }>;
export type Field = Node<'field', { base: Expression; name: string }>;
export type Assignment = Node<'assign', { operator: ArithmeticOperator | null; target: Expression; value: Expression }>;
export type Conditional = Node<'conditional', { condition: Expression; whenTrue: Expression; whenFalse: Expression }>;

export type Expression =
  | Node<'name', { name: string }>
  | Node<'literal', { type: NumericType; value: number }>
  | Node<'length', { base: Expression }>
  | Node<'unary', { operator: UnaryOperator; operand: Expression }>
  | Node<'step', { operator: '+' | '-'; prefix: boolean; target: Expression }>
  | Node<'binary', { operator: BinaryOperator | LogicalOperator; left: Expression; right: Expression }>
  | Node<'sequence', { items: readonly Expression[] }>
  | Call
  | Index
  | Field
  | Assignment
  | Conditional;

export type Initializer = Expression | Node<'list', { items: readonly Initializer[] }>;

/** Outermost first; null for `[]`. */
export type Dimensions = readonly (Expression | null)[];

export type Structure = Node<'structure', { name: string | null; members: readonly Variables[] }>;

export interface TypeSpecifier {
  readonly at: number;
  /** A type that a keyword names, a name to look up, or a definition. */
  readonly base: Type | string | Structure;
  readonly dimensions: Dimensions;
}

export interface LayoutItem {
  readonly at: number;
  readonly name: string;
  readonly value: Expression | null;
}

export interface Qualifier {
  readonly at: number;
  readonly word: string;
  /** Empty unless the word is `layout`. */
  readonly items: readonly LayoutItem[];
}

export interface Declarator {
  readonly at: number;
  readonly name: string;
  readonly dimensions: Dimensions;
  readonly initializer: Initializer | null;
}

export interface Parameter {
  readonly at: number;
  readonly qualifiers: readonly Qualifier[];
  readonly type: TypeSpecifier;
  readonly name: string | null;
  readonly dimensions: Dimensions;
}

type Qualified<Kind extends string, Fields> = Node<Kind, { qualifiers: readonly Qualifier[] } & Fields>;

export type Variables = Qualified<'variables', { type: TypeSpecifier; declarators: readonly Declarator[] }>;
export type Block = Qualified<'block', { name: string; members: readonly Variables[]; instance: Declarator | null }>;
/** As in `invariant gl_Position;`. Without names it sets defaults, as in `layout(std140) uniform;`. */
export type Requalification = Qualified<'requalify', { names: readonly Declarator[] }>;
export type PrecisionDefault = Qualified<'precision', { type: TypeSpecifier }>;
export type FunctionDeclaration = Qualified<
  'function',
  { result: TypeSpecifier; name: string; parameters: readonly Parameter[]; body: readonly Statement[] | null }
>;

export type Declaration = Variables | Block | Requalification | PrecisionDefault | FunctionDeclaration;

export type Loop = Node<
  'for' | 'while' | 'do',
  { initial: Statement | null; condition: Expression | Variables | null; step: Expression | null; body: Statement }
>;
export type Switch = Node<'switch', { selector: Expression; body: readonly Statement[] }>;

export type Statement =
  | Declaration
  | Loop
  | Switch
  | Node<'compound', { body: readonly Statement[] }>
  | Node<'expression', { expression: Expression }>
  | Node<'if', { condition: Expression; whenTrue: Statement; whenFalse: Statement | null }>
  | Node<'case', { label: Expression | null }>
  | Node<'return', { value: Expression | null }>
  | At<'break' | 'continue' | 'discard'>;
