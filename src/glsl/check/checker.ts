/** What the checker knows at one point of a shader. The rules are in the files beside this one. */
import { builtInVariable } from '../built-ins/variables';
import type { Language } from '../language';
import { ConstantEvaluator } from '../lower/constants';
import type { Packing } from '../qualifiers';
import { LinkError } from '../shader';
import { fail, type Source } from '../source';
import { type ConstantExpression, type Expression, NOT_CONSTANT, UserFunction, type Variable } from '../tree';
import { INT, type Type, UINT, VOID } from '../types';
import { type Meaning, Scopes } from './scopes';

export interface BlockDefaults {
  packing: Packing;
  rowMajor: boolean;
}

export class Checker {
  readonly scopes = new Scopes();
  /** In order of declaration; a built-in joins when it is first named. */
  readonly globals: Variable[] = [];
  readonly functions = new Map<string, UserFunction[]>();
  readonly initialisers = new UserFunction('', '', VOID, [], 0);
  /** The function whose body is being checked. */
  current = this.initialisers;
  expressionDepth = 0;
  /** How many calls of `length()` enclose the expression that is being checked. */
  openLengths = 0;
  readonly open = { loops: 0, switches: 0 };

  /** Each alone, and after its storage qualifier: blocks of different kinds may share a name. */
  readonly blockNames = new Set<string>();
  readonly blockDefaults: Record<'uniform' | 'buffer', BlockDefaults> = {
    uniform: { packing: 'shared', rowMajor: false },
    buffer: { packing: 'shared', rowMajor: false },
  };
  defaultXfbBuffer = 0;
  /** By binding, where the next atomic counter goes. */
  readonly counterOffsets = new Map<number, number>();
  readonly agreements = new Map<string, string>();
  readonly layout = {
    workGroupSize: null as [number, number, number] | null,
    earlyFragmentTests: false,
    originUpperLeft: false,
    pixelCentreInteger: false,
    precise: false,
    xfbStrides: new Map<number, number>(),
  };
  /** Null for one that a redeclaration of its block has left out. */
  readonly builtIns = new Map<string, Variable | null>();
  /** The built-ins that have been redeclared on their own, outside any block. */
  readonly redeclared = new Set<string>();
  /** Spares most shaders a check of every read. */
  hasWriteOnlyBuffers = false;
  private evaluator: ConstantEvaluator | null = null;

  constructor(
    readonly language: Language,
    readonly source: Source,
  ) {}

  /** Undefined if this version and stage have no such variable. */
  builtIn(name: string): Variable | undefined {
    if (this.builtIns.has(name)) return this.builtIns.get(name) ?? undefined;
    const variable = builtInVariable(name, this.language);
    if (!variable) return undefined;
    this.builtIns.set(name, variable);
    if (!variable.constant) this.globals.push(variable);
    return variable;
  }

  checkNewName(name: string, at: number): void {
    if (name.startsWith('gl_')) fail(at, `'${name}' cannot be declared: names that start with 'gl_' are reserved`);
    if (!this.language.webgl) return;
    if (name.includes('__')) fail(at, `'${name}' cannot be declared: WebGL reserves names that contain '__'`);
    if (/^_?webgl_/.test(name)) fail(at, `'${name}' cannot be declared: WebGL reserves 'webgl_' and '_webgl_'`);
  }

  declare(name: string, meaning: Meaning, at: number): void {
    this.checkNewName(name, at);
    const isBlock = this.scopes.atGlobalScope && this.blockNames.has(name);
    if (isBlock || this.scopes.findInInnermost(name)) fail(at, `'${name}' is already declared in this scope`);
    this.scopes.set(name, meaning);
  }

  /** The value of an expression that is known to be constant. */
  fold(expression: Expression): ConstantExpression {
    if (expression.kind === 'constant') return expression;
    return constant(expression.type, this.evaluate(expression), expression.at);
  }

  /** A copy of a constant expression's bits. The work counts towards one limit for the whole unit. */
  evaluate(expression: Expression): number[] {
    const evaluator = (this.evaluator ??= new ConstantEvaluator());
    return asCompileError(expression.at, () => evaluator.evaluate(expression));
  }

  /** `what` is the subject of "… must be a constant". */
  foldInteger(expression: Expression, what: string): number {
    const { type, traits, at } = expression;
    if (type !== INT && type !== UINT) fail(at, `${what} must be an integer, not '${type.name}'`);
    if (traits & NOT_CONSTANT) fail(at, `${what} must be a constant expression`);
    const [bits] = this.fold(expression).bits;
    return type === UINT ? bits >>> 0 : bits;
  }
}

export function constant(type: Type, bits: readonly number[], at: number): ConstantExpression {
  return { kind: 'constant', type, traits: 0, at, bits };
}

/** Runs code that is shared with linking. */
export function asCompileError<Result>(at: number, run: () => Result): Result {
  try {
    return run();
  } catch (error) {
    throw error instanceof LinkError ? fail(at, error.message) : error;
  }
}
