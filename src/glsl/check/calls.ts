/** Function calls: which overload is meant, and whether its arguments suit it. */
import { builtInOverloads } from '../built-ins/functions';
import { isAvailable, type Overload } from '../built-ins/overloads';
import { GPU_SHADER_5, type Language } from '../language';
import type * as Syntax from '../parse/syntax';
import { MemoryQualifier } from '../qualifiers';
import { fail } from '../source';
import { type Expression, NOT_CONSTANT, READS_INPUTS, traitsOf, type UserFunction, VARIES } from '../tree';
import { identicalType, innermostElement, type Type } from '../types';
import { checkReadable, markWritten, memoryQualifiersOf, nameReference } from './access';
import { checkBuiltInArguments } from './built-in-arguments';
import type { Checker } from './checker';
import { construct } from './constructors';
import { converted, converts } from './conversions';
import { checkExpression, checkValue, WRITES } from './expressions';
import { binary } from './operators';
import { resolveType } from './type-specifiers';

type Candidate = UserFunction | Overload;

export function checkCall(checker: Checker, { callee, args: written, at }: Syntax.Call): Expression {
  const { language } = checker;
  const name = callee.base;
  const meaning = typeof name === 'string' ? checker.scopes.find(name) : undefined;
  if (typeof name !== 'string' || meaning?.kind === 'structure' || callee.dimensions.length > 0) {
    const type = resolveType(checker, callee);
    return construct(
      checker,
      type,
      written.map((arg) => checkValue(checker, arg)),
      at,
    );
  }
  // In GLSL 1.10, functions and variables have separate names.
  if (meaning && meaning.kind !== 'function' && language.version !== 110)
    fail(at, `'${name}' is a variable, not a function`);

  const args = written.map((arg) => checkExpression(checker, arg));
  const declared = checker.functions.get(name) ?? [];
  const exact = declared.find((candidate) => matchesExactly(candidate, args));
  if (exact) return userCall(checker, exact, args, at);
  if (name === 'ftransform' && args.length === 0 && language.stage === 'vertex' && !language.es) {
    const [matrix, vertex] = ['gl_ModelViewProjectionMatrix', 'gl_Vertex'].map((each) =>
      nameReference(checker, each, at),
    );
    return binary(language, '*', matrix, vertex, at);
  }

  const hidden = declared.length > 0 && !language.es && language.version < 130;
  const builtIns = hidden ? [] : builtInOverloads(name);
  const chosen =
    builtIns.find((overload) => matchesExactly(overload, args) && isAvailable(overload, language)) ??
    bestInexact(language, [...declared, ...builtIns.filter((overload) => isAvailable(overload, language))], args, at) ??
    fail(at, explainMismatch(language, name, declared, builtIns, args));
  return 'emit' in chosen ? builtInCall(checker, chosen, args, at) : userCall(checker, chosen, args, at);
}

export function matchesExactly({ parameters }: Candidate, args: readonly { readonly type: Type }[]): boolean {
  if (parameters.length !== args.length) return false;
  for (let i = 0; i < args.length; i++) if (!identicalType(parameters[i].type, args[i].type)) return false;
  return true;
}

function accepts(language: Language, { parameters }: Candidate, args: readonly Expression[]): boolean {
  if (parameters.length !== args.length) return false;
  return parameters.every(({ type, direction }, i) => {
    if (identicalType(type, args[i].type)) return true;
    if (direction === 'in') return converts(language, args[i].type, type);
    return direction === 'out' && converts(language, type, args[i].type);
  });
}

function bestInexact(
  language: Language,
  all: readonly Candidate[],
  args: readonly Expression[],
  at: number,
): Candidate | undefined {
  const candidates: Candidate[] = [];
  for (const candidate of all) {
    if (!accepts(language, candidate, args)) continue;
    if (!candidates.some((earlier) => matchesExactly(earlier, candidate.parameters))) candidates.push(candidate);
  }
  if (candidates.length < 2) return candidates[0];
  const isExact = (candidate: Candidate, i: number): boolean =>
    identicalType(candidate.parameters[i].type, args[i].type);
  const beats = (a: Candidate, b: Candidate): boolean =>
    args.every((_, i) => isExact(a, i) || !isExact(b, i)) && args.some((_, i) => isExact(a, i) && !isExact(b, i));
  const best = candidates.reduce((leader, rival) => (beats(rival, leader) ? rival : leader));
  const ranked = language.has(GPU_SHADER_5) || 'emit' in best;
  if (ranked && candidates.every((rival) => rival === best || beats(best, rival))) return best;
  return fail(at, `${describe(best.name, args)} could mean ${describeAll(candidates)}`);
}

export function describe(name: string, parameters: readonly { readonly type: Type }[]): string {
  return `${name}(${parameters.map(({ type }) => type.name).join(', ')})`;
}

function describeAll(candidates: readonly Candidate[]): string {
  const names = [...new Set(candidates.map(({ name, parameters }) => describe(name, parameters)))];
  return names.length > 8 ? `${names.slice(0, 8).join(' or ')} or others` : names.join(' or ');
}

function explainMismatch(
  language: Language,
  name: string,
  declared: readonly UserFunction[],
  builtIns: readonly Overload[],
  args: readonly Expression[],
): string {
  const call = describe(name, args);
  const unavailable = builtIns.findLast((overload) => accepts(language, overload, args));
  if (unavailable) {
    if (!language.has(unavailable.since)) return `${call} ${language.explainLack(unavailable.since)}`;
    const inOtherStage = unavailable.stage !== null && unavailable.stage !== language.stage;
    return inOtherStage
      ? `${call} exists only in ${unavailable.stage} shaders`
      : `${call} is no longer part of ${language.name}`;
  }
  const candidates = [...declared, ...builtIns.filter((overload) => isAvailable(overload, language))];
  if (candidates.length === 0) return `the function '${name}' is not declared`;
  return `there is no function ${call}; there is ${describeAll(candidates)}`;
}

function passArguments(checker: Checker, { parameters }: Candidate, args: readonly Expression[]): Expression[] {
  return args.map((arg, i) => {
    const { type, direction } = parameters[i];
    if (direction !== 'out') checkReadable(checker, arg);
    if (direction === 'in') return converted(arg, type);
    if (direction !== 'place') markWritten(arg, arg.at);
    return arg;
  });
}

function userCall(checker: Checker, callee: UserFunction, given: readonly Expression[], at: number): Expression {
  const args = passArguments(checker, callee, given);
  callee.parameters.forEach(({ type, variable }, i) => {
    if (innermostElement(type).kind !== 'image') return;
    const dropped = memoryQualifiersOf(args[i]) & ~variable.qualifiers.memory;
    for (const [word, bit] of Object.entries(MemoryQualifier)) {
      if (dropped & bit) fail(args[i].at, `this image is ${word}, and the parameter of '${callee.name}' is not`);
    }
  });
  checker.current.callees.push(callee);
  return { kind: 'call', type: callee.result, traits: WRITES, at, callee, args };
}

function builtInCall(checker: Checker, overload: Overload, given: readonly Expression[], at: number): Expression {
  const args = passArguments(checker, overload, given);
  checkBuiltInArguments(checker, overload, args);
  const own = overload.purity === 'writes' ? WRITES : overload.purity === 'reads' ? VARIES | READS_INPUTS : 0;
  // No call is a constant expression in GLSL 1.10.
  const never = checker.language.version === 110 ? NOT_CONSTANT : 0;
  return { kind: 'builtIn', type: overload.result, traits: traitsOf(args) | own | never, at, overload, args };
}
