/** How built-in functions are described. A name's overloads are made when a shader first calls it. */
import { componentOf, type Emitter, type Scalars } from '../emitter';
import type { Stage, Value } from '../ir/ir';
import { ALWAYS, type Language, type Since } from '../language';
import type { Reference } from '../lower/references';
import { keywords } from '../parse/keywords';
import { numericType, type ScalarKind, type Type } from '../types';

/** Marks an argument that the checker has more rules for. */
export type Role = 'offset' | 'gatherOffset' | 'gatherOffsets' | 'component' | 'interpolant' | 'memory' | 'image';

export interface BuiltInParameter {
  readonly type: Type;
  /** `place` passes where the argument lives, not a copy of it. */
  readonly direction: 'in' | 'out' | 'place';
  readonly role?: Role;
}

export interface CallSite {
  readonly emitter: Emitter;
  readonly overload: Overload;
  /** By position, for the arguments that are not `in`. */
  readonly places: readonly Reference[];
  readonly inFragmentShader: boolean;
  /** Assigns to the `out` argument at this position. */
  readonly store: (index: number, values: Scalars) => void;
}

export type Emit = (site: CallSite, ...args: Scalars[]) => Scalars;

export interface Conditions {
  readonly since: Since;
  readonly stage: Stage | null;
  /** Gone from GLSL ES 3.00, and from the core profile in 4.20. */
  readonly deprecated: boolean;
  /** Only a `pure` function can be part of a constant expression. */
  readonly purity: 'pure' | 'reads' | 'writes';
}

export interface Overload extends Conditions {
  readonly name: string;
  readonly result: Type;
  readonly parameters: readonly BuiltInParameter[];
  readonly emit: Emit;
}

export const UNCONDITIONAL: Conditions = { since: ALWAYS, stage: null, deprecated: false, purity: 'pure' };

export function isAvailable({ since, stage, deprecated }: Conditions, language: Language): boolean {
  return (
    language.has(since) && (stage === null || stage === language.stage) && (!deprecated || language.keepsDeprecated)
  );
}

/**
 * Signatures that share one implementation, such as `'F = F float, I = I out:I'`: the result, then the parameters.
 * `F`, `I`, `U` and `B` stand for one to four floats, ints, uints or bools; `vec`, `ivec`, `uvec` and `bvec` for two to four.
 */
export type Family = readonly [signatures: string, emit: Emit, conditions?: Partial<Conditions>];

/** Each entry is a function so that nothing is built for the names that no shader uses. */
export type FunctionTable = Readonly<Record<string, () => readonly Family[]>>;

const ANY_SIZE: Readonly<Record<string, ScalarKind>> = { F: 'float', I: 'int', U: 'uint', B: 'bool' };
const VECTORS: Readonly<Record<string, ScalarKind>> = { vec: 'float', ivec: 'int', uvec: 'uint', bvec: 'bool' };

function parameterOf(word: string, size: number): BuiltInParameter {
  const [name, prefix] = word.split(':').toReversed();
  const scalar = ANY_SIZE[name] ?? VECTORS[name];
  const type = scalar ? numericType(scalar, size) : keywords().get(name)!.type!;
  if (prefix === undefined || prefix === 'out') return { type, direction: prefix ?? 'in' };
  return { type, direction: 'place', role: prefix === 'place' ? undefined : (prefix as Role) };
}

export function expandFamilies(name: string, families: readonly Family[]): Overload[] {
  const overloads: Overload[] = [];
  for (const [signatures, emit, conditions] of families) {
    for (const signature of signatures.split(', ')) {
      const words = signature.split(' ').filter((word) => word !== '=');
      const sizes = /\b[FIUB]\b/.test(signature) ? [1, 2, 3, 4] : /vec\b/.test(signature) ? [2, 3, 4] : [0];
      for (const size of sizes) {
        const [result, ...parameters] = words.map((word) => parameterOf(word, size));
        overloads.push({ ...UNCONDITIONAL, ...conditions, name, result: result.type, parameters, emit });
      }
    }
  }
  return overloads;
}

/** Applies a function of scalars to each component. */
export function each(apply: (emitter: Emitter, ...operands: Value[]) => Value): Emit {
  return ({ emitter, overload }, ...args) => {
    const values: Value[] = [];
    for (let i = 0; i < overload.result.components; i++)
      values.push(apply(emitter, ...args.map((arg) => componentOf(arg, i))));
    return values;
  };
}
