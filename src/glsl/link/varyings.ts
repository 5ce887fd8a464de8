/** Matches a fragment shader's inputs with a vertex shader's outputs. */
import { LIMITS } from '../../limits';
import { LinkError, type CombinedStage, type Global } from '../shader';
import { innermostElement, sameType, type StructType, type Type } from '../types';
import { checkLocations, interfaceOf, type InterfaceVariable } from './interface';
import { fitsRows } from './packing';

/** The legacy inputs that come from one of two outputs, by the way the primitive faces. */
export const TWO_SIDED_INPUTS: ReadonlyMap<string, readonly [front: string, back: string]> = new Map([
  ['gl_Color', ['gl_FrontColor', 'gl_BackColor']],
  ['gl_SecondaryColor', ['gl_FrontSecondaryColor', 'gl_BackSecondaryColor']],
]);

const keyOf = ({ key, location, component }: InterfaceVariable): string =>
  location < 0 ? key : `${location}.${component}`;

/** A stage's outputs, to be found by the inputs that they feed. */
export class Outputs {
  private readonly byKey = new Map<string, InterfaceVariable>();

  constructor(stage: CombinedStage | undefined) {
    for (const output of stage ? interfaceOf(stage, 'out') : [])
      this.byKey.set(output.key, output).set(keyOf(output), output);
  }

  feeding(input: InterfaceVariable): InterfaceVariable | undefined {
    return this.byKey.get(keyOf(input));
  }

  named(name: string): InterfaceVariable | undefined {
    return this.byKey.get(name);
  }
}

const globalNamed = (stage: CombinedStage, name: string): Global | undefined =>
  stage.globals.find((global) => global.name === name);

function differ(input: InterfaceVariable, what: string): never {
  throw new LinkError(`the vertex and fragment shaders declare '${input.name}' with different ${what}`);
}

/** Variables that match by location may give their structures different names. */
function sameStructure(a: Type, b: Type): boolean {
  if (a.kind === 'array') return b.kind === 'array' && a.length === b.length && sameStructure(a.element, b.element);
  return sameType(a, a.kind === 'struct' && b.kind === 'struct' ? { ...b, name: a.name } : b);
}

function checkPair(output: InterfaceVariable, input: InterfaceVariable, { es, version }: CombinedStage): void {
  const [from, to] = [output.qualifiers, input.qualifiers];
  const { builtIn } = input.global;
  if (!builtIn && !(input.location < 0 ? sameType : sameStructure)(output.type, input.type)) {
    differ(
      input,
      output.type.name === input.type.name ? 'members' : `types: ${output.type.name} and ${input.type.name}`,
    );
  }
  // A legacy colour with no qualifier follows the shade model, so it differs from a smooth one.
  const unstated = builtIn ? 'none' : 'smooth';
  const interpolations = [from.interpolation ?? unstated, to.interpolation ?? unstated];
  if (version < 440 && interpolations[0] !== interpolations[1]) {
    differ(input, `interpolation: ${interpolations.join(' and ')}`);
  }
  if (!es && version < 430 && (from.sampling === 'sample') !== (to.sampling === 'sample')) differ(input, 'sampling');
  if (version < (es ? 300 : 420) && !builtIn && from.invariant !== to.invariant) differ(input, 'invariance');
}

function checkBlocks(vertex: CombinedStage, fragment: CombinedStage): void {
  const namesOf = ({ type }: Global): string => {
    const { members } = innermostElement(type) as StructType;
    return `${type.name} { ${members.map(({ name }) => name).join(', ')} }`;
  };
  const outputs = new Map(
    vertex.globals.filter(({ storage, block }) => storage === 'out' && block).map((global) => [global.name, global]),
  );
  for (const input of fragment.globals) {
    if (input.storage !== 'in' || !input.block || input.qualifiers.layout.location !== undefined) continue;
    const output = outputs.get(input.name);
    if (output && namesOf(output) !== namesOf(input)) {
      throw new LinkError(
        `the vertex shader's block ${namesOf(output)} is not the fragment shader's ${namesOf(input)}`,
      );
    }
  }
}

function checkBuiltInInvariance(vertex: CombinedStage, fragment: CombinedStage): void {
  for (const [input, output] of [
    ['gl_FragCoord', 'gl_Position'],
    ['gl_PointCoord', 'gl_PointSize'],
  ]) {
    if (globalNamed(fragment, input)?.qualifiers.invariant && !globalNamed(vertex, output)?.qualifiers.invariant) {
      throw new LinkError(`${input} can be invariant only if ${output} is`);
    }
  }
}

/** Between separable programs an input with no output is no error: it reads as zero. */
export function checkVaryings(vertex: CombinedStage, fragment: CombinedStage, sameProgram: boolean): void {
  const outputs = new Outputs(vertex);
  checkBlocks(vertex, fragment);
  if (fragment.es && fragment.version === 100) checkBuiltInInvariance(vertex, fragment);
  for (const input of interfaceOf(fragment, 'in')) {
    const { name, global, location } = input;
    if (global.builtIn && !global.used) continue;
    const sources = TWO_SIDED_INPUTS.get(name)?.map((side) => outputs.named(side)) ?? [outputs.feeding(input)];
    for (const output of sources) if (output) checkPair(output, input, fragment);
    if (global.builtIn || !global.used || !sameProgram) continue;
    if (!sources[0]) {
      const missing = location < 0 ? 'does not declare it' : `has no output at its location, ${location}`;
      throw new LinkError(`the fragment shader reads '${name}', but the vertex shader ${missing}`);
    }
    if (!fragment.es && fragment.version <= 120 && !sources[0].global.written && fragment.reachable.has(global)) {
      throw new LinkError(`the fragment shader reads '${name}', but the vertex shader never writes it`);
    }
  }
}

export function checkVertexOutputs(vertex: CombinedStage): void {
  checkLocations(interfaceOf(vertex, 'out'), LIMITS.varyingVectors, 'vertex output');
  if (!vertex.es && vertex.version < 140 && !globalNamed(vertex, 'gl_Position')?.written) {
    throw new LinkError('the vertex shader must write gl_Position in GLSL versions before 1.40');
  }
}

export function checkFragmentInputs(fragment: CombinedStage, webgl: boolean): void {
  const inputs = interfaceOf(fragment, 'in');
  checkLocations(inputs, LIMITS.varyingVectors, 'fragment input');
  const types = inputs.filter(({ global }) => global.used).map(({ type }) => type);
  if (webgl && !fitsRows(types, LIMITS.varyingVectors)) {
    throw new LinkError(`the varyings do not pack into ${LIMITS.varyingVectors} vectors`);
  }
}
