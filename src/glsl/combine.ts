/** Links the compilation units of one stage to each other. */
import { LIMITS } from '../limits';
import { orderCalls } from './call-graph';
import { mergeGlobals } from './merge-globals';
import { type CombinedStage, type CompiledShader, LinkError, type StageLayout } from './shader';
import { SHADER_LIMITS } from './shader-limits';
import type { UserFunction, Variable } from './tree';
import { elementCount, sameType } from './types';

export function combineUnits(units: readonly CompiledShader[]): CombinedStage {
  const [{ stage, es }] = units;
  if (units.length > 1 && units.some((unit) => unit.es)) {
    throw new LinkError(`a GLSL ES program can have only one ${stage} shader`);
  }
  checkAgreements(units);
  const layout = mergeLayouts(units);
  if (stage === 'compute' && !layout.workGroupSize) {
    throw new LinkError("the compute shader declares no work group size, such as 'layout(local_size_x = 64) in;'");
  }
  const merged = mergeGlobals(units);
  const globals = [...new Set(merged.values())].filter(({ constant }) => !constant);
  checkClipping(globals);

  const { entries, definitions, functions } = resolveCalls(units);
  const reachable = new Set<Variable>();
  for (const each of functions) for (const variable of each.globals) reachable.add(merged.get(variable)!);
  const version = Math.max(...units.map((unit) => unit.version));
  const extensions = new Set(units.flatMap((unit) => [...unit.extensions]));
  return { stage, version, es, extensions, globals, layout, reachable, code: { entries, definitions, merged } };
}

function checkAgreements(units: readonly CompiledShader[]): void {
  const agreed = new Map<string, string>();
  for (const { stage, code } of units) {
    for (const [topic, value] of code.agreements) {
      if ((agreed.get(topic) ?? value) !== value) throw new LinkError(`${topic} differs between the ${stage} shaders`);
      agreed.set(topic, value);
    }
  }
}

function mergeLayouts(units: readonly CompiledShader[]): StageLayout {
  const layouts = units.map((unit) => unit.layout);
  const xfbStrides = new Map<number, number>();
  for (const [buffer, stride] of layouts.flatMap((layout) => [...layout.xfbStrides])) {
    const earlier = xfbStrides.get(buffer) ?? stride;
    if (earlier !== stride) throw new LinkError(`feedback buffer ${buffer} has the strides ${earlier} and ${stride}`);
    xfbStrides.set(buffer, stride);
  }
  return {
    workGroupSize: layouts.find((layout) => layout.workGroupSize)?.workGroupSize ?? null,
    earlyFragmentTests: layouts.some((layout) => layout.earlyFragmentTests),
    originUpperLeft: layouts.some((layout) => layout.originUpperLeft),
    pixelCentreInteger: layouts.some((layout) => layout.pixelCentreInteger),
    precise: layouts.some((layout) => layout.precise),
    xfbStrides,
  };
}

function checkClipping(globals: readonly Variable[]): void {
  const distances = globals.filter(({ name }) => name === 'gl_ClipDistance' || name === 'gl_CullDistance');
  const written = distances.find((variable) => variable.written);
  if (written && globals.some((variable) => variable.name === 'gl_ClipVertex' && variable.written)) {
    throw new LinkError(`a shader cannot write both gl_ClipVertex and ${written.name}`);
  }
  const count = distances.reduce((sum, { type }) => sum + elementCount(type), 0);
  if (count > LIMITS.clipDistances) {
    throw new LinkError(`${count} clip and cull distances are past the limit of ${LIMITS.clipDistances}`);
  }
}

function resolveCalls(units: readonly CompiledShader[]): {
  entries: UserFunction[];
  definitions: Map<UserFunction, UserFunction>;
  functions: readonly UserFunction[];
} {
  const [{ stage }] = units;
  const bySignature = new Map<string, UserFunction>();
  for (const defined of units.flatMap(({ code }) => code.functions.filter(({ body }) => body))) {
    if (bySignature.has(defined.signature))
      throw new LinkError(`${defined.signature} is defined in two ${stage} shaders`);
    bySignature.set(defined.signature, defined);
  }
  const main = bySignature.get('main()');
  if (!main) throw new LinkError(`the ${stage} shader has no main()`);

  const { recursive } = orderCalls([...bySignature.values()], (callee) => bySignature.get(callee.signature) ?? callee);
  if (recursive) throw new LinkError(`${recursive.signature} calls itself, and GLSL has no recursion`);

  const definitions = new Map<UserFunction, UserFunction>();
  const entries = [...units.map(({ code }) => code.initialisers), main];
  const { calleesFirst } = orderCalls(entries, (callee) => {
    if (!definitions.has(callee)) definitions.set(callee, definitionOf(callee, bySignature));
    return definitions.get(callee)!;
  });

  const sizes = new Map<UserFunction, number>();
  const sizeOf = (functions: readonly UserFunction[]): number =>
    functions.reduce((sum, each) => sum + sizes.get(definitions.get(each) ?? each)!, 0);
  for (const each of calleesFirst) sizes.set(each, each.nodes + sizeOf(each.callees));
  if (sizeOf(entries) > SHADER_LIMITS.inlinedNodes) {
    throw new LinkError(
      `with its calls inlined, the ${stage} shader is past the limit of ${SHADER_LIMITS.inlinedNodes} statements and expressions`,
    );
  }
  return { entries, definitions, functions: calleesFirst };
}

function definitionOf(callee: UserFunction, bySignature: ReadonlyMap<string, UserFunction>): UserFunction {
  const defined = bySignature.get(callee.signature);
  // Lowering reports this, so that a call in a branch that is never taken does no harm, as on Mesa.
  if (!defined) return callee;
  const sameParameters = callee.parameters.every(
    ({ type, direction }, i) =>
      direction === defined.parameters[i].direction && sameType(type, defined.parameters[i].type),
  );
  if (!sameParameters || !sameType(callee.result, defined.result)) {
    throw new LinkError(`${callee.signature} is declared in one shader and defined differently in another`);
  }
  return defined;
}
