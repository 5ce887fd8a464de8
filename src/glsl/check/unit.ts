/** Checks one compilation unit, and applies the rules that need to see all of it. */
import { LIMITS } from '../../limits';
import { perVertexBlock, perVertexMembers } from '../built-ins/variables';
import { orderCalls } from '../call-graph';
import { COMPUTE, type Language } from '../language';
import type * as Syntax from '../parse/syntax';
import type { CompiledShader } from '../shader';
import { fail, type Source } from '../source';
import type { Statement, UserFunction, Variable } from '../tree';
import { elementCount } from '../types';
import { Checker } from './checker';
import { redeclarationOf } from './redeclarations';
import { checkStatements } from './statements';

export function checkShader(
  declarations: readonly Syntax.Declaration[],
  language: Language,
  source: Source,
): CompiledShader {
  const { stage, version, es, extensions } = language;
  const checker = new Checker(language, source);
  const { initialisers, globals, layout, agreements } = checker;
  const end = source.text.trimEnd().length;
  if (stage === 'compute') language.require(COMPUTE, 0, 'a compute shader');
  const body: Statement[] = [];
  checkStatements(checker, declarations, body);
  initialisers.body = body;

  const functions = [...checker.functions.values()].flat();
  if (es) checkCalls(language, functions, end);
  if (stage === 'fragment') checkFragmentOutputs(language, globals);
  noteUnchangedBuiltIns(checker);
  for (const variable of language.allInvariant ? globals : []) {
    if (variable.storage === 'out') variable.qualifiers = { ...variable.qualifiers, invariant: true };
  }
  const code = { variables: globals, functions, initialisers, agreements };
  return { stage, version, es, extensions, globals: globals.filter(({ constant }) => !constant), layout, code };
}

/** A unit that uses one of these as it is cannot be linked to one that redeclares it. */
function noteUnchangedBuiltIns({ language, builtIns, agreements }: Checker): void {
  const note = (topic: string, names: readonly string[]): void => {
    if (!agreements.has(topic) && names.some((name) => builtIns.get(name)?.used)) agreements.set(topic, 'none');
  };
  note(redeclarationOf('gl_FragCoord'), ['gl_FragCoord']);
  note(redeclarationOf(perVertexBlock(language)), perVertexMembers(language));
}

/** A GLSL ES stage has one unit, so these faults need not wait for the link. */
function checkCalls(language: Language, functions: readonly UserFunction[], end: number): void {
  const { recursive } = orderCalls(functions, (callee) => callee);
  if (recursive) fail(recursive.at, `${recursive.signature} calls itself, and GLSL has no recursion`);
  if (!language.webgl) return;
  if (!functions.some(({ name, body }) => name === 'main' && body)) fail(end, 'the shader has no main()');
  const missing = functions.flatMap(({ callees }) => callees).find(({ body }) => !body);
  if (missing) fail(missing.at, `${missing.signature} is called, but never defined`);
}

function checkFragmentOutputs(language: Language, globals: readonly Variable[]): void {
  const outputs = globals.filter(({ storage }) => storage === 'out');
  const declared = outputs.filter(({ builtIn }) => !builtIn);
  const ways = [
    outputs.filter(({ name }) => name === 'gl_FragColor' || name === 'gl_SecondaryFragColorEXT'),
    outputs.filter(({ name }) => name === 'gl_FragData' || name === 'gl_SecondaryFragDataEXT'),
    declared,
  ].flatMap((way) => way.find(({ written, used }) => (language.webgl ? used : written)) ?? []);
  if (ways.length > 1)
    fail(Math.max(ways[0].at, ways[1].at), `a shader cannot write both '${ways[0].name}' and '${ways[1].name}'`);
  if (!language.es) return;

  const taken = new Map<number, string>();
  for (const { name, type, qualifiers, at } of declared) {
    const { location, index = 0 } = qualifiers.layout;
    if (location === undefined && declared.length > 1 && !language.extensions.has('GL_EXT_blend_func_extended')) {
      fail(at, `'${name}' needs a location, since the shader has several outputs`);
    }
    if (location === undefined) continue;
    const last = location + elementCount(type) - 1;
    if (last >= LIMITS.drawBuffers)
      fail(at, `'${name}' reaches location ${last}, past the ${LIMITS.drawBuffers} draw buffers`);
    for (let slot = 2 * location + index; slot <= 2 * last + index; slot += 2) {
      if (taken.has(slot)) fail(at, `'${name}' and '${taken.get(slot)}' share a location`);
      taken.set(slot, name);
    }
  }
}
