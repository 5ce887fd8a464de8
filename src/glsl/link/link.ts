/** Checks that compiled units make a program, and decides where everything in it lives. */
import { combineUnits } from '../combine';
import type { Stage } from '../ir/ir';
import { LinkError, type CombinedStage, type Global } from '../shader';
import { innermostElement } from '../types';
import { isActiveBlock, placeBlock, placeCounters } from './blocks';
import { placeDefaultBlock } from './default-block';
import { linkFeedback } from './feedback';
import { interfaceOf, reflectInterface, variablesOf, type InterfaceVariable } from './interface';
import { leavesOf } from './leaves';
import type { LinkedProgram, LinkRequest, Stages } from './linked-program';
import { placeAttributes, placeColours } from './locations';
import { STAGE_BITS, variableResource, type VariableResource } from './reflection';
import { shareGlobals, type SharedGlobal } from './shared-globals';
import { checkStageLimits } from './stage-limits';
import { StorageBuilder } from './storage-builder';
import { checkFragmentInputs, checkVaryings, checkVertexOutputs } from './varyings';

const STAGE_ORDER: readonly Stage[] = ['vertex', 'fragment', 'compute'];

function combineStages({ units, separable }: LinkRequest): Stages {
  if (units.length === 0) throw new LinkError('the program has no shaders attached');
  const [{ es, version }] = units;
  if (units.some((unit) => unit.es !== es)) throw new LinkError('GLSL ES and desktop GLSL shaders cannot be linked');
  const other = units.find((unit) => es && unit.version !== version);
  if (other)
    throw new LinkError(`GLSL ES shaders must have one version, and these have ${version} and ${other.version}`);

  const present = STAGE_ORDER.filter((stage) => units.some((unit) => unit.stage === stage));
  if (present.includes('compute')) {
    if (present.length > 1) throw new LinkError('a compute shader cannot be linked with other stages');
  } else if (es && !separable && present.length < 2) {
    throw new LinkError(`the program has no ${present[0] === 'vertex' ? 'fragment' : 'vertex'} shader`);
  }
  return Object.fromEntries(
    present.map((stage) => [stage, combineUnits(units.filter((unit) => unit.stage === stage))]),
  );
}

function placeStorage(stages: readonly CombinedStage[], webgl: boolean): StorageBuilder {
  const all = shareGlobals(stages, webgl);
  for (const stage of stages) checkStageLimits(stage, all, webgl);
  const isCounter = ({ global }: SharedGlobal): boolean => innermostElement(global.type).kind === 'counter';
  const storage = new StorageBuilder();
  placeDefaultBlock(
    storage,
    all.filter((shared) => !shared.global.block && !isCounter(shared)),
  );
  for (const shared of all) if (shared.global.block && isActiveBlock(shared)) placeBlock(storage, shared);
  placeCounters(storage, all.filter(isCounter));
  return storage;
}

const isSystemUniform = ({ name }: Global): boolean => name === 'gl_DepthRange' || name === 'gl_NumSamples';

function systemGlobals(stage: CombinedStage): Global[] {
  return stage.globals.filter((global) => global.storage === 'system' && stage.reachable.has(global));
}

function systemUniforms(stages: readonly CombinedStage[]): VariableResource[] {
  const byName = new Map<string, VariableResource>();
  for (const stage of stages) {
    for (const { name, type } of systemGlobals(stage).filter(isSystemUniform)) {
      for (const leaf of leavesOf(name, type)) {
        byName.set(
          leaf.name,
          variableResource(leaf, STAGE_BITS[stage.stage] | (byName.get(leaf.name)?.stages ?? 0), {}),
        );
      }
    }
  }
  return [...byName.values()];
}

function activeInterface(stage: CombinedStage, storage: 'in' | 'out'): InterfaceVariable[] {
  return interfaceOf(stage, storage).filter(({ global }) => stage.reachable.has(global));
}

/** Throws a `LinkError` whose message belongs in the program's log. */
export function linkUnits(request: LinkRequest): LinkedProgram {
  const stages = combineStages(request);
  const { vertex, fragment } = stages;
  const ordered = Object.values(stages);
  if (vertex) checkVertexOutputs(vertex);
  if (fragment) checkFragmentInputs(fragment, request.webgl);
  if (vertex && fragment) checkVaryings(vertex, fragment, true);

  const storage = placeStorage(ordered, request.webgl);
  const attributes = vertex ? placeAttributes(vertex, request) : [];
  const colours = fragment ? placeColours(fragment, request) : [];
  const { feedback, varyings, buffers } = linkFeedback(vertex, request);

  const [first, last] = [ordered[0], ordered.at(-1)!];
  const systemInputs = systemGlobals(first).filter((global) => !isSystemUniform(global));
  const inputs = [...(vertex ? attributes : activeInterface(first, 'in')), ...systemInputs.flatMap(variablesOf)];
  const outputs = [...colours, ...activeInterface(last, 'out').filter(({ global }) => !fragment || global.builtIn)];
  return {
    stages,
    separable: request.separable,
    storage,
    attributes,
    colours,
    feedback,
    separateFeedback: request.separateFeedback,
    reflection: {
      inputs: reflectInterface(first, inputs),
      outputs: reflectInterface(last, outputs),
      uniforms: [...storage.uniforms, ...systemUniforms(ordered)],
      bufferVariables: storage.bufferVariables,
      feedbackVaryings: varyings,
      uniformBlocks: storage.uniformBlocks,
      storageBlocks: storage.storageBlocks,
      counterBuffers: storage.counterBuffers,
      feedbackBuffers: buffers,
    },
  };
}
