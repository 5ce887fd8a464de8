/** Declarations and definitions of functions. */
import { builtInOverloads } from '../built-ins/functions';
import { isAvailable } from '../built-ins/overloads';
import { GLSL_120, since } from '../language';
import type * as Syntax from '../parse/syntax';
import type { Precision } from '../qualifiers';
import { SHADER_LIMITS } from '../shader-limits';
import { fail } from '../source';
import { type Parameter, type Statement, UserFunction, Variable } from '../tree';
import { Holds, holds } from '../type-traits';
import { identicalType, innermostElement, type Type, VOID } from '../types';
import { describe, matchesExactly } from './calls';
import type { Checker } from './checker';
import { checkStatements } from './statements';
import { definesStructure, precisionOf, resolveType, withDimensions } from './type-specifiers';
import { readQualifiers, type Topic } from './written-qualifiers';

export function declareFunction(checker: Checker, syntax: Syntax.FunctionDeclaration): void {
  const { language, scopes } = checker;
  const { name, at } = syntax;
  if (!scopes.atGlobalScope && language.version !== 110) fail(at, 'a function can be declared only at global scope');
  const { result, precision } = resultOf(checker, syntax);
  const parameters = syntax.parameters.map((parameter) => checkParameter(checker, parameter));
  if (name === 'main' && (result !== VOID || parameters.length > 0)) fail(at, "main must be 'void main()'");
  if (language.es) checkAgainstBuiltIns(checker, name, parameters, at);

  const meaning = scopes.findInInnermost(name);
  if (meaning?.kind !== 'function' && !(meaning?.kind === 'variable' && language.version === 110)) {
    checker.declare(name, { kind: 'function' }, at);
  }
  const overloads = checker.functions.get(name) ?? [];
  checker.functions.set(name, overloads);
  let declared = overloads.find((overload) => matchesExactly(overload, parameters));
  if (declared) {
    checkAgainstEarlier(checker, declared, result, parameters, syntax);
    // Browsers overlook this.
    if (precision !== declared.precision && !language.webgl)
      fail(at, `${declared.signature} was declared to return ${declared.precision}`);
  } else {
    declared = new UserFunction(name, describe(name, parameters), result, parameters, at);
    declared.precision = precision;
    if (overloads.push(declared) > SHADER_LIMITS.overloads) {
      fail(at, `'${name}' is past the limit of ${SHADER_LIMITS.overloads} overloads`);
    }
  }
  if (syntax.body) define(checker, declared, parameters, syntax);
}

function checkPassable(type: Type, what: string, at: number): void {
  if (holds(type) & Holds.unsizedArray) fail(at, `${what} needs a size`);
  if (type.components > SHADER_LIMITS.variableScalars) {
    fail(at, `${what} is past the limit of ${SHADER_LIMITS.variableScalars} scalars in one value`);
  }
}

function resultOf(
  checker: Checker,
  { qualifiers, result, at }: Syntax.FunctionDeclaration,
): { result: Type; precision: Precision | null } {
  const { language } = checker;
  const written = readQualifiers(checker, qualifiers).permit(['precision', 'precise'], 'the result of a function');
  if (definesStructure(result) && language.es && !language.es100) fail(at, 'a structure cannot be defined in a result');
  const type = resolveType(checker, result);
  const precision = precisionOf(checker, type, written.precision, result.at);
  checkPassable(type, 'the result of a function', at);
  if (holds(type) & Holds.opaque) fail(at, `a function cannot return '${type.name}'`);
  if (language.es && holds(type) & Holds.array) language.require(GLSL_120, at, 'returning an array');
  return { result: type, precision };
}

function checkParameter(checker: Checker, syntax: Syntax.Parameter): Parameter {
  const { at } = syntax;
  if (definesStructure(syntax.type) && checker.language.es) fail(at, 'a structure cannot be defined in a parameter');
  const type = withDimensions(checker, resolveType(checker, syntax.type), syntax.dimensions, at);
  const topics: Topic[] = ['const', 'storage', 'precision', 'precise'];
  if (innermostElement(type).kind === 'image') topics.push('memory');
  const written = readQualifiers(checker, syntax.qualifiers).permit(topics, 'this parameter');
  const direction = written.storage ?? 'in';
  if (direction !== 'in' && direction !== 'out' && direction !== 'inout')
    fail(at, `a parameter cannot be '${direction}'`);
  if (type === VOID) fail(at, "a parameter cannot be 'void'");
  if (direction !== 'in' && written.has('const')) fail(at, `an '${direction}' parameter cannot be const`);
  if (direction !== 'in' && holds(type) & Holds.opaque)
    fail(at, `an '${direction}' parameter cannot be '${type.name}'`);
  if (direction !== 'in' && type.kind === 'array')
    checker.language.require(since(120, 100), at, `an array as an '${direction}' parameter`);
  checkPassable(type, 'a parameter', at);
  const qualifiers = written.resolved(precisionOf(checker, type, written.precision, syntax.type.at));
  const variable = new Variable(syntax.name ?? '', type, 'private', qualifiers);
  variable.readOnly = written.has('const');
  return { type, direction, variable };
}

function checkAgainstBuiltIns({ language }: Checker, name: string, parameters: readonly Parameter[], at: number): void {
  const builtIns = builtInOverloads(name).filter((overload) => isAvailable(overload, language));
  if (language.es100 ? builtIns.some((overload) => matchesExactly(overload, parameters)) : builtIns.length > 0) {
    fail(at, `${language.name} does not allow the built-in function '${name}' to be declared again`);
  }
}

function checkAgainstEarlier(
  { language }: Checker,
  earlier: UserFunction,
  result: Type,
  parameters: readonly Parameter[],
  { body, at }: Syntax.FunctionDeclaration,
): void {
  const { signature } = earlier;
  if (!identicalType(result, earlier.result)) fail(at, `${signature} was declared to return '${earlier.result.name}'`);
  parameters.forEach(({ direction, variable }, i) => {
    const before = earlier.parameters[i];
    const sameMemory = variable.qualifiers.memory === before.variable.qualifiers.memory;
    if (direction !== before.direction || variable.readOnly !== before.variable.readOnly || !sameMemory) {
      fail(at, `parameter ${i + 1} of ${signature} was declared with other qualifiers`);
    }
  });
  if (body && earlier.body) fail(at, `${signature} is already defined`);
  if (!body && !earlier.body && language.es100) fail(at, `${signature} is already declared`);
}

function define(
  checker: Checker,
  declared: UserFunction,
  parameters: readonly Parameter[],
  syntax: Syntax.FunctionDeclaration,
): void {
  const { scopes, language } = checker;
  declared.parameters = parameters;
  declared.at = syntax.at;
  checker.current = declared;
  scopes.open();
  parameters.forEach(({ variable }, i) => {
    const { at } = syntax.parameters[i];
    if (variable.name !== '') checker.declare(variable.name, { kind: 'variable', variable }, at);
    else if (!language.es) fail(at, 'in the definition of a function, every parameter needs a name');
  });

  const body: Statement[] = [];
  checkStatements(checker, syntax.body!, body);

  scopes.close();
  if (declared.result !== VOID && declared.returns === 0) {
    fail(syntax.at, `'${declared.name}' must return '${declared.result.name}', and has no return statement`);
  }
  declared.body = body;
  checker.current = checker.initialisers;
}
